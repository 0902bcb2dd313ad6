//! The one reader of snapshot text: Playwright's AI snapshots, and our own.

use rustc_hash::FxHashSet;

use super::{key, scalar};
use crate::{Node, Ref, Role, Snapshot};

/// The deepest nesting that is read.
const DEEPEST: usize = 5000;

/// A line that is not part of a snapshot.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {fault}")]
pub struct ParseError {
    /// The line's number, from 1.
    pub line: usize,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("expected a line such as `- button \"Save\" [ref=e1]`")]
    Dash,
    #[error("the snapshot is empty")]
    Empty,
    #[error("this is JSON; write the snapshot as YAML")]
    Json,
    #[error("a quoted string is not closed, has an unknown escape, or is followed by more text")]
    Quotes,
    #[error("expected a role, such as `button`; text with a colon needs double quotes")]
    Role,
    #[error("expected attributes such as `[checked]` or `[ref=e1]` after the role and the quoted name")]
    Attribute,
    #[error("expected one ref, such as `[ref=e12]` or `[ref=f1e3]`")]
    Ref,
    #[error("the ref {0} is on an earlier line too")]
    RepeatedRef(Ref),
    #[error("the indentation fits no line above; a line with children ends in a colon")]
    Indentation,
    #[error("nested more than {DEEPEST} levels deep")]
    TooDeep,
}

impl Snapshot {
    /// Reads a snapshot written by Playwright in its AI mode, or by [`Snapshot::render`] as YAML.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            return Err(ParseError { line: 1, fault: Fault::Empty });
        }
        let mut reader = Reader::default();
        for (index, line) in text.lines().flat_map(|line| line.split('\r')).enumerate() {
            reader.read_line(line).map_err(|fault| ParseError { line: index + 1, fault })?;
        }
        let mut nodes = reader.nodes;
        let title = nodes.first().filter(|root| root.role == Role::Root).map(|root| root.name.clone());
        for node in nodes.iter_mut().filter(|node| node.reference.is_some() && !node.role.is_control()) {
            match title {
                Some(_) => {
                    node.clickable = !(node.role == Role::Root || node.role == Role::Region || node.states.scrollable);
                }
                None => node.passive = !node.clickable,
            }
        }
        Ok(Self { title: title.unwrap_or_default(), nodes, ..Self::default() })
    }
}

/// A list of siblings that may get more lines.
struct Level {
    indent: usize,
    parent: Option<usize>,
}

#[derive(Default)]
struct Reader {
    nodes: Vec<Node>,
    levels: Vec<Level>,
    /// The node on the line above, if that line ended in a colon.
    opened: Option<usize>,
    refs: FxHashSet<Ref>,
}

impl Reader {
    fn read_line(&mut self, line: &str) -> Result<(), Fault> {
        let content = line.trim_start_matches([' ', '\t']);
        let indent = line.len() - content.len();
        let content = content.trim_end_matches([' ', '\t']);
        // Comments, and the fences that a snapshot copied from a chat comes in.
        if content.trim().is_empty() || content.starts_with(['#', '`']) || matches!(content, "[]" | "---") {
            return Ok(());
        }
        let item =
            content.strip_prefix("- ").ok_or(if content.starts_with('{') { Fault::Json } else { Fault::Dash })?;
        let parent = self.enter(indent)?;
        self.read_item(item.trim_start_matches(' '), parent)
    }

    /// Finds the list that a line with this indent belongs to, and returns its parent.
    fn enter(&mut self, indent: usize) -> Result<Option<usize>, Fault> {
        let opened = self.opened.take();
        match self.levels.last() {
            None => self.levels.push(Level { indent, parent: None }),
            Some(_) if self.levels.len() > DEEPEST => return Err(Fault::TooDeep),
            Some(level) if indent > level.indent && opened.is_some() => {
                self.levels.push(Level { indent, parent: opened });
            }
            Some(_) => while self.levels.pop_if(|level| level.indent > indent).is_some() {},
        }
        self.levels.last().filter(|level| level.indent == indent).map(|level| level.parent).ok_or(Fault::Indentation)
    }

    fn read_item(&mut self, item: &str, parent: Option<usize>) -> Result<(), Fault> {
        let depth = parent.map_or(0, |parent| self.nodes[parent].depth + 1);
        let (key, after_colon) = match split(item)? {
            Item::Text(text) => {
                self.nodes.push(Node::text(text, depth));
                return Ok(());
            }
            Item::Keyed(key, after_colon) => (key, after_colon),
        };
        let inline = after_colon.filter(|text| !text.is_empty()).map(read_scalar).transpose()?;
        match (&*key, parent.map(|parent| &mut self.nodes[parent])) {
            // Playwright has no word for a value.
            ("text", Some(parent))
                if matches!(parent.role, Role::Textbox | Role::Searchbox | Role::SpinButton)
                    && parent.value.is_none() =>
            {
                parent.value = inline;
            }
            ("text", _) => self.nodes.extend(inline.map(|text| Node::text(text, depth))),
            ("value", Some(parent)) => parent.value = inline,
            ("/url", Some(parent)) => parent.url = inline,
            ("/placeholder", Some(parent)) => parent.placeholder = inline,
            (property, Some(_)) if property.starts_with('/') => {}
            _ => {
                self.opened = (after_colon == Some("")).then_some(self.nodes.len());
                self.add(Node { depth, ..key::read(&key)? }, inline)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, mut node: Node, mut inline: Option<String>) -> Result<(), Fault> {
        if node.is_text() {
            return Err(Fault::Role);
        }
        if let Some(repeated) = node.reference.filter(|reference| !self.refs.insert(*reference)) {
            return Err(Fault::RepeatedRef(repeated));
        }
        if node.role.has_value() {
            node.value = inline.take();
        }
        let text = inline.map(|text| Node::text(text, node.depth + 1));
        self.nodes.push(node);
        self.nodes.extend(text);
        Ok(())
    }
}

enum Item<'a> {
    Text(String),
    /// A key, and what follows its colon if it has one.
    Keyed(String, Option<&'a str>),
}

fn split(item: &str) -> Result<Item<'_>, Fault> {
    if item.starts_with('"') {
        return read_scalar(item).map(Item::Text);
    }
    if item.starts_with('\'') {
        let (key, rest) = scalar::read_single_quoted(item).ok_or(Fault::Quotes)?;
        let rest = without_comment(rest);
        return match rest.strip_prefix(':') {
            Some(rest) => Ok(Item::Keyed(key, Some(rest.trim_start_matches(' ')))),
            None if !rest.is_empty() => Err(Fault::Quotes),
            None if key::looks_like_one(&key) => Ok(Item::Keyed(key, None)),
            None => Ok(Item::Text(key)),
        };
    }
    // A name typed by hand may hold a colon and lack the single quotes that YAML wants for that.
    let quoted_name = item.split_once(' ').filter(|(word, _)| !word.ends_with(':'));
    let after_name = quoted_name.and_then(|(_, rest)| scalar::read_double_quoted(rest)).map_or(item, |(_, rest)| rest);
    let before_name_end = item.len() - after_name.len();
    let after_name = without_comment(after_name);
    let item = &item[..before_name_end + after_name.len()];
    let colon = after_name.find(": ").or(after_name.strip_suffix(':').map(str::len));
    Ok(match colon.map(|colon| item.split_at(before_name_end + colon)) {
        Some((key, rest)) => Item::Keyed(key.to_owned(), Some(rest[1..].trim_start_matches(' '))),
        None if key::looks_like_one(item) => Item::Keyed(item.to_owned(), None),
        None => Item::Text(item.to_owned()),
    })
}

/// Cuts off a comment. A `#` in a quoted value starts none.
fn without_comment(text: &str) -> &str {
    let Some(hash) = text.find(" #") else { return text };
    let start = &text[..hash];
    if start.contains(": \"") || start.contains(": '") { text } else { start.trim_end_matches(' ') }
}

fn read_scalar(text: &str) -> Result<String, Fault> {
    let read = match text.chars().next() {
        Some('"') => scalar::read_double_quoted(text),
        Some('\'') => scalar::read_single_quoted(text),
        _ => return Ok(text.to_owned()),
    };
    read.filter(|(_, rest)| without_comment(rest).is_empty()).map(|(text, _)| text).ok_or(Fault::Quotes)
}
