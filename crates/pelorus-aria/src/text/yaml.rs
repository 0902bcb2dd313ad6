//! Writes nodes as YAML, one a line.

use std::iter;

use super::{budget, key, scalar};
use crate::{Node, Role, SnapshotOptions, view::Shown};

/// YAML allows a key 1,024 characters.
const LONGEST_KEY: usize = 1000;

/// Writes single nodes.
struct Writer<'a> {
    pub options: &'a SnapshotOptions,
}

impl Writer<'_> {
    /// Appends the node that `view` starts with. Returns how many nodes that took: two if its text fits on its line.
    pub fn write(&self, out: &mut String, view: &[Shown<'_>]) -> usize {
        let [first @ Shown { node, .. }, rest @ ..] = view else { return 1 };
        let depth = if self.options.flat { 0 } else { first.depth };
        self.start_line(out, depth);
        if node.is_text() {
            write_text(out, &node.name);
            out.push('\n');
            return 1;
        }
        let mut below = rest.iter().take_while(|shown| shown.depth > first.depth);
        let (child, second) = (below.next(), below.next());
        let only_text = child
            .filter(|child| child.node.is_text() && second.is_none() && node.role != Role::Root)
            .map(|child| &*child.node.name);
        let has_children = child.is_some() && only_text.is_none() && !self.options.flat;

        // A heading that is all one link would say the same twice.
        let is_echo = node.name_is_text
            && node.reference.is_none()
            && second.is_none()
            && child.is_some_and(|child| child.node.name == node.name);
        let (key, cut_text) = self.key(node, if is_echo { "" } else { &node.name });
        let url = node.url.as_deref().filter(|_| self.options.urls);
        let entries = [("/url", url), ("value", node.value.as_deref()), ("", cut_text.as_deref()), ("", only_text)];
        let entries: Vec<_> = entries.into_iter().filter_map(|(word, text)| Some((word, text?))).collect();
        let inline_word = if node.role.has_value() { "value" } else { "" };
        out.push_str(&key);
        match entries[..] {
            [] if !has_children => {}
            [(word, text)] if word == inline_word && !has_children => {
                out.push_str(": ");
                scalar::write(out, text);
            }
            _ => {
                out.push(':');
                for (word, text) in entries {
                    out.push('\n');
                    self.write_entry(out, depth + 1, word, text);
                }
            }
        }
        out.push('\n');
        1 + usize::from(only_text.is_some())
    }

    fn start_line(&self, out: &mut String, depth: u32) {
        out.extend(iter::repeat_n(' ', self.options.indent.width(depth)));
        out.push_str("- ");
    }

    fn write_entry(&self, out: &mut String, depth: u32, word: &str, text: &str) {
        self.start_line(out, depth);
        if word.is_empty() {
            write_text(out, text);
        } else {
            out.extend([word, ": "]);
            scalar::write(out, text);
        }
    }

    /// The key, and the page text that there was no room for in its name.
    fn key(&self, node: &Node, name: &str) -> (String, Option<String>) {
        let mut limit = if self.options.max_name_length == 0 { LONGEST_KEY } else { self.options.max_name_length };
        loop {
            let (name, text) = match key::split(name, limit) {
                (_, rest) if rest.is_empty() || !node.name_is_text => (name, None),
                // Nothing has to be known by this name, so its text stays in one piece.
                _ if node.reference.is_none() => ("", Some(name.to_owned())),
                (_, rest) => (name, Some(format!("…{}", rest.trim_start()))),
            };
            let mut key = key::write(node, name, limit, self.options.states);
            if scalar::has_syntax(&key) {
                key = format!("'{}'", key.replace('\'', "''"));
            }
            if key.len() <= LONGEST_KEY || key.chars().count() <= LONGEST_KEY || limit <= 1 {
                return (key, text);
            }
            limit = limit.min(LONGEST_KEY) * 3 / 4;
        }
    }
}

fn write_text(out: &mut String, text: &str) {
    if key::looks_like_one(text) { scalar::write_quoted(out, text) } else { scalar::write(out, text) }
}

impl Node {
    /// Its line without the dash, its children or a line break, as in `textbox "Email" [ref=e3]: ada@example.test`.
    pub fn line(&self, options: &SnapshotOptions) -> String {
        let mut line = String::new();
        if self.is_text() {
            write_text(&mut line, &self.name);
            return line;
        }
        let (key, cut_text) = Writer { options }.key(self, &self.name);
        line.push_str(&key);
        if let Some(text) = self.value.as_deref().or(cut_text.as_deref()) {
            line.push_str(": ");
            scalar::write(&mut line, text);
        }
        line
    }
}

/// Writes the view from `options.offset` on, as far as `options.max_tokens` allows.
pub(super) fn render(view: &[Shown<'_>], options: &SnapshotOptions) -> String {
    let writer = Writer { options };
    let mut out = String::with_capacity(view.len() * 48);
    let mut at = options.offset.min(view.len());
    for above in ancestors(view, at) {
        // Followed by itself one level down, it is written as a parent with no text of its own.
        writer.write(&mut out, &[above, Shown { depth: above.depth + 1, ..above }]);
    }
    let mut budget = budget::Budget::new(options, &out);
    while at < view.len() {
        let start = out.len();
        let taken = writer.write(&mut out, &view[at..]);
        if !budget.admits(&out[start..]) {
            out.truncate(start);
            out.extend(["# ", &budget::left_out(view, at), "\n"]);
            break;
        }
        at += taken;
    }
    if out.is_empty() { "[]\n".to_owned() } else { out }
}

/// The ancestors of the node at `at`, from the top.
fn ancestors<'a>(view: &[Shown<'a>], at: usize) -> Vec<Shown<'a>> {
    let mut depth = view.get(at).map_or(0, |shown| shown.depth);
    let mut path = Vec::new();
    for shown in view[..at].iter().rev() {
        if shown.depth < depth {
            depth = shown.depth;
            path.push(*shown);
        }
    }
    path.reverse();
    path
}
