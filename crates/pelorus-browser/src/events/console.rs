//! Console calls and uncaught errors, as the browser reports them.

use std::sync::Arc;

use pelorus_core::{ConsoleMessage, Level, Realm, SourceLocation};
use serde::Deserialize;

use crate::{
    cdp::{Exception, Incoming, RemoteValue, StackTrace},
    state::{LoggedMessage, TabState, milliseconds_since},
};

const DEEPEST_STACK: usize = 12;
const LONGEST_SCRIPT_URL: usize = 2048;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ConsoleCall {
    r#type: String,
    args: Vec<RemoteValue>,
    execution_context_id: Option<i64>,
    #[serde(default)]
    stack_trace: StackTrace,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Thrown {
    exception_details: Exception,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Revoked {
    exception_id: i64,
}

#[derive(Deserialize)]
struct EntryAdded {
    entry: BrowserMessage,
}

/// What the browser itself writes to the console, as when CORS or a content security policy blocks something.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BrowserMessage {
    source: String,
    level: String,
    text: String,
    #[serde(default)]
    stack_trace: StackTrace,
}

impl BrowserMessage {
    /// `None` for hints, and for what the log of requests and the workers' own sessions tell already.
    fn level(&self) -> Option<Level> {
        let is_news =
            !matches!(self.source.as_str(), "network" | "worker") && matches!(self.level.as_str(), "error" | "warning");
        if is_news { level_of(&self.level) } else { None }
    }
}

pub(super) fn apply(tab: &mut TabState, event: &Incoming) -> Option<()> {
    let id_here = |id| (Arc::clone(&event.session.id), id);
    let (level, text, stack, context, exception) = match event.method {
        "Runtime.consoleAPICalled" => {
            let call: ConsoleCall = event.parse()?;
            let level = level_of(&call.r#type)?;
            (level, format_arguments(&call.args), call.stack_trace, call.execution_context_id, None)
        }
        "Runtime.exceptionThrown" => {
            let thrown = event.parse::<Thrown>()?.exception_details;
            let level = if thrown.is_rejection() { Level::Rejection } else { Level::Exception };
            (level, thrown.message(), thrown.stack(), thrown.execution_context_id, Some(id_here(thrown.id)))
        }
        "Log.entryAdded" => {
            let entry = event.parse::<EntryAdded>()?.entry;
            let level = entry.level()?;
            (level, entry.text, entry.stack_trace, None, None)
        }
        _ => {
            tab.console.revoke(&id_here(event.parse::<Revoked>()?.exception_id));
            return Some(());
        }
    };
    let realm = match tab.realm_of(&event.session) {
        Realm::Page if context.is_some_and(|context| tab.is_child_context(&event.session, context)) => Realm::Frame,
        realm => realm,
    };
    let message = ConsoleMessage { level, text, realm, stack: locations(stack), at_ms: milliseconds_since(tab.opened) };
    tab.console.push(LoggedMessage { message, epoch: tab.epoch, exception, is_reported: false, is_told: false });
    Some(())
}

/// `None` for the calls that print nothing.
fn level_of(call: &str) -> Option<Level> {
    match call {
        "endGroup" | "clear" | "profile" | "profileEnd" => None,
        "debug" => Some(Level::Debug),
        "warning" => Some(Level::Warning),
        "error" | "assert" => Some(Level::Error),
        _ => Some(Level::Log),
    }
}

/// Leaves out the calls that have no address, which our own hooks are among.
fn locations(stack: StackTrace) -> Vec<SourceLocation> {
    let calls = stack.call_frames.into_iter().filter(|call| (1..=LONGEST_SCRIPT_URL).contains(&call.url.len()));
    let counted_from_one = |index: i64| u32::try_from(index + 1).unwrap_or_default();
    calls
        .take(DEEPEST_STACK)
        .map(|call| SourceLocation {
            line: counted_from_one(call.line_number),
            column: counted_from_one(call.column_number),
            url: call.url,
        })
        .collect()
}

/// Joins the arguments as a console does: a first one that is a string may hold `%s` and the like.
fn format_arguments(arguments: &[RemoteValue]) -> String {
    let mut parts = arguments.iter().map(RemoteValue::describe);
    let mut text = parts.next().unwrap_or_default();
    if arguments.len() > 1 && arguments[0].is_string() {
        text = substitute(&text, &mut parts);
    }
    parts.fold(text, |text, part| text + " " + &part).trim().to_owned()
}

fn substitute(template: &str, values: &mut impl Iterator<Item = String>) -> String {
    let (mut text, mut characters) = (String::new(), template.chars().peekable());
    while let Some(character) = characters.next() {
        match characters.next_if(|next| character == '%' && "sdifoOc%".contains(*next)) {
            None => text.push(character),
            Some('%') => text.push('%'),
            Some('c') => drop(values.next()),
            Some(letter) => text += &values.next().unwrap_or_else(|| format!("%{letter}")),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_specifiers_take_their_values_and_styles_are_dropped() {
        let cases = [
            ("%s has %d", vec!["cart", "3"], "cart has 3"),
            ("%cbold%c", vec!["font-weight: bold", ""], "bold"),
            ("100%% of %s and %s", vec!["one"], "100% of one and %s"),
            ("50% off", vec![], "50% off"),
        ];
        for (template, values, text) in cases {
            assert_eq!(substitute(template, &mut values.into_iter().map(str::to_owned)), text);
        }
    }
}
