//! The steps that `act` takes: commands and plain instructions, set apart by semicolons or lines.

use pelorus_aria::{Layout, Ref, Role, Snapshot};
use pelorus_core::{Action, Code, Failure, Locator, Match, locating};
use serde_json::{Map, Value};

use super::items::Items;
use crate::{
    page::words,
    picker::{is_key, locate, pick_match},
};

/// Commands that are no steps, and that hardly start an instruction.
const NO_STEPS: [&str; 9] = ["screenshot", "snapshot", "js", "console", "requests", "tabs", "pdf", "mock", "emulate"];

/// One step of a script.
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptStep {
    /// As it was written, less any `try`.
    pub text: String,
    /// What it asks for.
    pub kind: StepKind,
    /// It starts with `try`, and is skipped if what it names is absent or disabled.
    pub is_optional: bool,
}

/// What a [`ScriptStep`] asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum StepKind {
    /// An action, written as its command is: `fill "First name" Ada`.
    Command(Action<Locator>),
    /// An instruction in plain words: `type Ada into First name`. With unquoted words it may read as a command too.
    Instruction(Option<Action<Locator>>),
    /// `find TEXT`.
    Find(String),
    /// `read` or `read TARGET`.
    Read(Option<Locator>),
}

/// A word of a step, without its quotes.
#[derive(Clone, Debug)]
struct Word {
    text: String,
    is_quoted: bool,
    /// Where it starts in its step.
    start: usize,
}

impl ScriptStep {
    /// The steps of a script.
    pub fn all_of(script: &str) -> Vec<Self> {
        let steps = |part: &str| {
            if let Some(step) = Self::optional(part) {
                return vec![step];
            }
            // The picker knows no escapes, and so can't tell where such a quotation ends.
            let is_whole =
                part.contains(['\\', '\n']) || ["find ", "read ", "wait "].iter().any(|verb| part.starts_with(verb));
            let items = if is_whole { None } else { Items::of(part) };
            let texts = items.map_or_else(|| vec![part.to_owned()], |items| items.texts);
            texts.into_iter().map(|text| Self { kind: kind_of(&text), text, is_optional: false }).collect()
        };
        split(script).into_iter().flat_map(steps).collect()
    }

    /// `try` and a command. Before any other words it is a part of a name, as in "try again".
    fn optional(part: &str) -> Option<Self> {
        let text = part.strip_prefix("try ")?.trim_start();
        let kind = kind_of(text);
        (kind != StepKind::Instruction(None)).then(|| Self { text: text.to_owned(), kind, is_optional: true })
    }

    /// The step without the text that it enters, which may be a password.
    pub fn without_value(&self) -> String {
        match &self.kind {
            StepKind::Command(action @ (Action::Fill { r#ref, .. } | Action::Type { r#ref, .. }))
            | StepKind::Instruction(Some(action @ (Action::Fill { r#ref, .. } | Action::Type { r#ref, .. }))) => {
                format!("{} {ref} …", action.verb())
            }
            _ => self.text.clone(),
        }
    }

    /// The words by which it names an element, if it is written as a command.
    pub fn target(&self) -> Option<&str> {
        let (StepKind::Command(action) | StepKind::Instruction(Some(action))) = &self.kind else { return None };
        action.targets().into_iter().find_map(|target| match target {
            Locator::Words(words) => Some(words.as_str()),
            _ => None,
        })
    }

    /// The element's name, unless the step has its ref or one of its texts in full, and so its writer knows which it got.
    pub fn fuller_name(&self, element: Ref, page: &Snapshot) -> Option<String> {
        let position = page.position(element)?;
        let node = &page.nodes[position];
        // More words may change what a button does, but not what a field, a box or a row is.
        let holds_value = node.role.is_field() || node.role.is_checkable() || node.role == Role::Listbox;
        if holds_value || self.text.contains(&element.to_string()) {
            return None;
        }
        let (layout, said) = (Layout::new(page), words::split(&self.text));
        let (title, texts) = (layout.title(position), layout.texts_in(position));
        let own = [Some(title), node.label.as_deref(), node.icon_name(), layout.caption(position)];
        let is_said = |name: &str| {
            let mut name = words::split(name);
            name.retain(|word| word.contains(char::is_alphabetic));
            !name.is_empty() && name.iter().all(|word| said.contains(word))
        };
        let is_known = layout.is_item(position)
            || (texts.len() > 2 && !node.role.is_control())
            || self.text.contains(title)
            || own.into_iter().flatten().chain(texts).any(is_said);
        let label = node.label.as_deref().filter(|_| !node.name.contains(char::is_alphanumeric));
        (!is_known).then(|| node.icon_name().or(label).map_or_else(|| layout.short_title(position), str::to_owned))
    }

    /// The action that a plain instruction means on this page. `command` is its other reading.
    pub fn pick(&self, command: Option<&Action<Locator>>, page: &Snapshot) -> Result<Match<Action>, Failure> {
        let as_command = command.map(|command| {
            let mut is_exact = true;
            let value = command.clone().try_map(|locator| match locator {
                Locator::Ref(reference) => Ok(reference),
                words => {
                    let found = locate(&words.to_string(), command.target_use(), page)?;
                    is_exact &= found.is_exact;
                    locating::ref_at(page, found.value)
                }
            })?;
            Ok::<_, Failure>(Match { value, is_exact })
        });
        match as_command {
            Some(Ok(found)) if found.is_exact => Ok(found),
            Some(Err(failure)) if failure.code != Code::NoMatch => Err(failure),
            // "Select all" and "check out" may be the names of buttons.
            Some(near) => pick_match(&self.text, page).ok().filter(|it| it.is_exact || near.is_err()).map_or(near, Ok),
            None => pick_match(&self.text, page).map_err(|abstention| {
                match self.text.split(' ').next().filter(|verb| NO_STEPS.contains(verb)) {
                    Some(verb) => {
                        Failure::new(Code::Usage, format!("`{verb}` can't be a step; run it as a command of its own"))
                    }
                    None => abstention.into_failure(&self.without_value(), &Layout::new(page)),
                }
            }),
        }
    }
}

/// The parts of a script between the semicolons and line breaks that are outside quotes.
fn split(script: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let (mut start, mut at) = (0, 0);
    while let Some(c) = script[at..].chars().next() {
        let may_quote = script[..at].chars().next_back().is_none_or(|before| !before.is_alphanumeric());
        at += match quotation(&script[at..]) {
            Some((_, length)) if may_quote => length,
            _ if matches!(c, ';' | '\n') => {
                parts.push(&script[start..at]);
                start = at + 1;
                1
            }
            _ => c.len_utf8(),
        };
    }
    parts.push(&script[start..]);
    parts.into_iter().map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// The quotation that `text` opens with, and its length. In double quotes, a backslash escapes as in JSON.
fn quotation(text: &str) -> Option<(String, usize)> {
    let close = match text.chars().next()? {
        quote @ ('"' | '\'') => quote,
        '“' => '”',
        '‘' => '’',
        _ => return None,
    };
    let mut inside = String::new();
    let mut chars = text.char_indices().skip(1).peekable();
    while let Some((at, c)) = chars.next() {
        let escaped = |(_, next): &(usize, char)| c == '\\' && close == '"' && "\"\\nt".contains(*next);
        match chars.next_if(escaped) {
            Some((_, 'n')) => inside.push('\n'),
            Some((_, 't')) => inside.push('\t'),
            Some((_, next)) => inside.push(next),
            // An apostrophe inside a word closes nothing.
            None if c == close && chars.peek().is_none_or(|(_, next)| !next.is_alphanumeric()) => {
                return Some((inside, at + c.len_utf8()));
            }
            None => inside.push(c),
        }
    }
    None
}

fn words_of(step: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut rest = step.trim_start();
    while !rest.is_empty() {
        let start = step.len() - rest.len();
        let quoted = quotation(rest);
        let is_quoted = quoted.is_some();
        let bare = rest.split(char::is_whitespace).next().unwrap_or(rest);
        let (text, length) = quoted.unwrap_or_else(|| (bare.to_owned(), bare.len()));
        words.push(Word { text, is_quoted, start });
        rest = rest[length..].trim_start();
    }
    words
}

fn kind_of(step: &str) -> StepKind {
    let words = words_of(step);
    let Some((verb, arguments)) = words.split_first().filter(|(verb, _)| !verb.is_quoted) else {
        return StepKind::Instruction(None);
    };
    let verb = verb.text.to_lowercase();
    // Other tools have commands of these names.
    let flag = match verb.as_str() {
        "dblclick" | "doubleclick" => Some("--double"),
        "rightclick" => Some("--button right"),
        _ => None,
    };
    if let (Some(flag), Some(target)) = (flag, arguments.first()) {
        return kind_of(&format!("click {flag} {}", &step[target.start..]));
    }
    match verb.as_str() {
        "find" => StepKind::Find(joined(step, arguments, step.len())),
        "read" => StepKind::Read(joined(step, arguments, step.len()).parse().ok()),
        _ => match command(step, &verb, arguments) {
            Some((action, true)) => StepKind::Command(action),
            other => StepKind::Instruction(other.map(|(action, _)| action)),
        },
    }
}

/// Several words as they were written up to `end`, or one without its quotes.
fn joined(step: &str, words: &[Word], end: usize) -> String {
    match words {
        [] => String::new(),
        [word] => word.text.clone(),
        [first, ..] => step[first.start..end].trim_end().to_owned(),
    }
}

/// The step as a command, and whether it can be nothing else.
fn command(step: &str, verb: &str, mut words: &[Word]) -> Option<(Action<Locator>, bool)> {
    let mut arguments = Map::new();
    let mut end = step.len();
    while verb == "click"
        && let Some((before, after, flag)) = take_flag(words, &mut arguments)
    {
        (words, end) = if before.is_empty() { (after, end) } else { (before, end.min(flag)) };
        let mut rest = if before.is_empty() { &[] } else { after };
        while let Some((_, after, _)) = take_flag(rest, &mut arguments) {
            rest = after;
        }
    }
    let is_sure = |word: &Word| word.is_quoted || !matches!(word.text.parse(), Ok(Locator::Words(_)));
    let is_joint =
        |word: &Word| !word.is_quoted && (words::is_preposition(&word.text) || ["=", "onto"].contains(&&*word.text));
    let text = |word: &Word| Value::from(word.text.clone());
    let rest = |words: &[Word]| Value::from(joined(step, words, end));
    let mut is_command = words.len() <= 1 && words.iter().all(is_sure);
    let values: Vec<(&str, Value)> = match (verb, words) {
        ("back" | "forward" | "reload", []) => Vec::new(),
        ("tab", [number]) => vec![("number", number.text.parse::<usize>().ok()?.into())],
        ("press", [key]) if is_key(&key.text) => vec![("key", text(key))],
        ("open", [url]) if is_address(&url.text) => vec![("url", text(url))],
        ("dialog", [answer]) => vec![("answer", text(answer))],
        ("dialog", [answer, reply @ ..]) => vec![("answer", text(answer)), ("text", rest(reply))],
        ("wait", [first, ..]) if first.is_quoted || !["for", "until"].contains(&&*first.text) => {
            vec![("text", rest(words))]
        }
        ("scroll", [to]) if to.text.parse::<pelorus_core::Scroll>().is_ok() => {
            vec![("ref", "page".into()), ("to", text(to))]
        }
        ("scroll", [target @ .., to]) if to.text.parse::<pelorus_core::Scroll>().is_ok() => {
            vec![("ref", joined(step, target, to.start).into()), ("to", text(to))]
        }
        ("click" | "hover" | "check" | "uncheck" | "scroll", [_, ..]) => vec![("ref", rest(words))],
        ("drag", [from, onto]) => vec![("ref", text(from)), ("onto", text(onto))],
        ("drag", [from, onto, then @ ..]) if words.iter().all(|word| word.text.starts_with("at=")) => {
            let then = then.iter().map(|word| word.text.parse().ok()).collect::<Option<_>>()?;
            return Some((Action::Drag { r#ref: from.text.parse().ok()?, onto: onto.text.parse().ok()?, then }, true));
        }
        ("drag", _) => {
            let at = words.iter().position(|word| !word.is_quoted && ["to", "onto"].contains(&&*word.text))?;
            vec![("ref", joined(step, &words[..at], words[at].start).into()), ("onto", rest(&words[at + 1..]))]
        }
        ("fill", [target]) if is_sure(target) => vec![("ref", text(target))],
        ("fill" | "type" | "select" | "upload", [first, others @ ..]) if !others.is_empty() => {
            // The values are the quoted words at the end. With none, the target is one word.
            let values = words.iter().rposition(|word| !word.is_quoted).map_or(1, |last| (last + 1).max(1));
            let (target, values) = words.split_at(if values < words.len() { values } else { 1 });
            let is_sentence = target.last().is_some_and(is_joint) || is_joint(first) || is_joint(&values[0]);
            let is_unclear = !values[0].is_quoted && values.len() > 1 && !is_sure(first);
            if is_sentence && !(verb == "fill" && is_sure(first) && !first.is_quoted) || is_unclear {
                return None;
            }
            let values = if is_joint(&values[0]) && values.len() > 1 { &values[1..] } else { values };
            let target = if target.len() > 1 && target.last().is_some_and(is_joint) {
                &target[..target.len() - 1]
            } else {
                target
            };
            is_command = target.len() == 1 && is_sure(first) || values[0].is_quoted;
            let list = || {
                Value::from(if values[0].is_quoted || verb == "upload" {
                    values.iter().map(text).collect()
                } else {
                    vec![rest(values)]
                })
            };
            let value = match verb {
                "select" => ("options", list()),
                "upload" => ("files", list()),
                _ if values[0].is_quoted && values.len() > 1 => return None,
                _ => ("text", rest(values)),
            };
            vec![("ref", joined(step, target, words[target.len()].start).into()), value]
        }
        _ => return None,
    };
    arguments.extend(values.into_iter().map(|(name, value)| (name.to_owned(), value)));
    let action = Action::from_tool_with_locators(verb, arguments.into()).ok()?;
    let is_css = action.targets().iter().any(|target| matches!(target, Locator::Css(_)));
    let is_command =
        is_command || is_css || !matches!(verb, "click" | "hover" | "check" | "uncheck" | "fill" | "type" | "select");
    Some((action, is_command))
}

/// Reads the first of `--double`, `--right`, `--button B` and `--modifier KEY`. Returns the words around it, and where it starts.
fn take_flag<'w>(words: &'w [Word], arguments: &mut Map<String, Value>) -> Option<(&'w [Word], &'w [Word], usize)> {
    let at = words
        .iter()
        .position(|word| !word.is_quoted && ["--double", "--right", "--button", "--modifier"].contains(&&*word.text))?;
    let value = || words.get(at + 1).map(|word| Value::from(word.text.to_lowercase()));
    let length = match words[at].text.as_str() {
        "--double" => {
            arguments.insert("double".to_owned(), true.into());
            1
        }
        // Who has seen `--double` guesses at this.
        "--right" => {
            arguments.insert("button".to_owned(), "right".into());
            1
        }
        "--button" => {
            arguments.insert("button".to_owned(), value()?);
            2
        }
        _ => {
            arguments.entry("modifiers").or_insert(Value::Array(Vec::new())).as_array_mut()?.push(value()?);
            2
        }
    };
    Some((&words[..at], &words[at + length..], words[at].start))
}

/// Whether "open" means an address by this, and not a link: a URL, a path, or a host with a port.
fn is_address(word: &str) -> bool {
    let has_port = word
        .split('/')
        .next()
        .and_then(|host| host.rsplit_once(':'))
        .is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    word.contains("://") || word.starts_with('/') || has_port
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(step: &str) -> (Value, bool) {
        match kind_of(step) {
            StepKind::Command(action) => (json!(action), true),
            StepKind::Instruction(action) => (json!(action), false),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_script_splits_outside_quotes_only() {
        let steps = ScriptStep::all_of("click A;fill B \"x; y\nz\" ;; click Ada's row\r\nclick C, then click D;");
        let texts: Vec<_> = steps.iter().map(|step| step.text.as_str()).collect();
        assert_eq!(texts, ["click A", "fill B \"x; y\nz\"", "click Ada's row", "click C", "then click D"]);
    }

    #[test]
    fn commands_take_targets_and_values_with_or_without_quotes() {
        for (step, target, key, value) in [
            (r#"fill "First name" Ada"#, "First name", "text", json!("Ada")),
            (r#"fill First name "a \"b\"\nc""#, "First name", "text", json!("a \"b\"\nc")),
            ("fill e5 Ada Byron", "e5", "text", json!("Ada Byron")),
            ("fill e5 with Ada", "e5", "text", json!("Ada")),
            (r#"fill Qty in the Rope row "3""#, "Qty in the Rope row", "text", json!("3")),
            (r#"fill "Notes" """#, "Notes", "text", json!("")),
            (r#"select Due date "Next week""#, "Due date", "options", json!(["Next week"])),
            (r#"select "Labels" "bug" "ui""#, "Labels", "options", json!(["bug", "ui"])),
            ("select e4 Port Ellen", "e4", "options", json!(["Port Ellen"])),
            ("click --double e7", "e7", "double", json!(true)),
            ("click e7 --button right --modifier shift", "e7", "modifiers", json!(["shift"])),
            ("click --right 'Berth 4'", "Berth 4", "button", json!("right")),
            ("click css=li > a", "css=li > a", "verb", json!("click")),
            ("scroll down", "page", "to", json!("down")),
            ("drag Card one to Done", "Card one", "onto", json!("Done")),
        ] {
            let (action, is_command) = read(step);
            assert_eq!((&action["ref"], &action[key], is_command), (&json!(target), &value, true), "{step}");
        }
    }

    #[test]
    fn sentences_are_left_to_the_picker() {
        for step in
            ["type Ada into Name", r#"type "Ada" in "Name""#, "select Large from Size", "press Save", "open Settings"]
        {
            assert_eq!(read(step), (Value::Null, false), "{step}");
        }
        assert_eq!(read("check out"), (json!({"verb": "check", "ref": "out"}), false));
    }

    #[test]
    fn try_makes_a_command_optional_and_is_else_a_word() {
        let steps = ScriptStep::all_of("try click Save; try  find Total; try again; click try it");
        let read: Vec<_> = steps.iter().map(|step| (step.text.as_str(), step.is_optional)).collect();
        assert_eq!(read, [("click Save", true), ("find Total", true), ("try again", false), ("click try it", false)]);
    }

    #[test]
    fn find_and_read_take_the_rest_of_their_step() {
        assert_eq!(kind_of("find total due"), StepKind::Find("total due".to_owned()));
        assert_eq!(kind_of("read"), StepKind::Read(None));
        assert_eq!(kind_of("read 'Order history'"), StepKind::Read("Order history".parse().ok()));
    }
}
