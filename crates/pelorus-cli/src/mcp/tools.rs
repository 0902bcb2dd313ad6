//! The tools, and the [`Command`] that a call stands for.
//!
//! A caller is a model that a page may have talked into anything. So no tool names a file to read or
//! write, runs script or changes a setting, and none takes a task, whose words could name a file.

use std::sync::LazyLock;

use pelorus_core::{
    Action,
    tools::{InvalidCall, ToolSpec},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::{
    cli::{Command, Expectations, NavigateJob},
    failure::Failure,
};

/// The actions that are tools of their own. Rarer ones go through `command`, to keep the list short.
const ACTIONS: [&str; 12] =
    ["open", "click", "fill", "type", "select", "check", "uncheck", "press", "hover", "scroll", "dialog", "wait"];
/// One page of a snapshot. Clients commonly refuse a result of more than 25,000 tokens.
const PAGE_TOKENS: usize = 10_000;

static OWN_TOOLS: LazyLock<Vec<ToolSpec>> = LazyLock::new(ToolSpec::all_of::<OwnTool>);

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "verb", rename_all = "snake_case")]
enum OwnTool {
    /// Reach a URL, signing in with the user's stored credentials if needed
    Navigate { url: String, expect_text: Option<String> },
    /// Read the page, with refs to act on
    Snapshot {
        /// Only this ref or CSS
        scope: Option<String>,
        /// Only what can be acted on
        #[serde(default)]
        interactive: bool,
        /// Where the last part of a long page said to go on
        offset: Option<usize>,
    },
    /// Picture the viewport
    Screenshot {
        /// Draw the refs
        #[serde(default)]
        refs: bool,
    },
    /// One of: back, forward, reload, tabs, tab N, drag REF REF, upload REF FILE...
    Command { line: String },
}

pub enum Call {
    Command(Box<Command>),
    /// A screenshot that goes back to the caller, and into no file.
    Picture {
        refs: bool,
    },
}

pub fn list() -> Vec<ToolSpec> {
    let actions = Action::tools().into_iter().filter(|tool| ACTIONS.contains(&tool.name.as_str()));
    actions.chain(OWN_TOOLS.iter().cloned()).collect()
}

pub fn read(name: &str, arguments: Value) -> Result<Call, Failure> {
    let Some(tool) = OWN_TOOLS.iter().find(|tool| tool.name == name) else {
        return Ok(Call::Command(Box::new(Command::Action(Action::from_tool(name, arguments)?))));
    };
    let command = match tool.read(arguments)? {
        OwnTool::Screenshot { refs } => return Ok(Call::Picture { refs }),
        OwnTool::Navigate { url, expect_text } => {
            let expectations =
                Expectations { expect_text: expect_text.into_iter().collect(), ..Expectations::default() };
            Command::Navigate(NavigateJob { urls: vec![url], expectations, ..NavigateJob::default() })
        }
        // Whether `[value^="a"]` matches would spell out a typed secret, letter by letter.
        OwnTool::Snapshot { scope: Some(scope), .. } if scope.contains('=') => {
            return Err(Failure::usage("a scope can't test an attribute's value here; use a ref, tag, id or class"));
        }
        OwnTool::Snapshot { scope, interactive, offset } => {
            let flags = [
                Some(format!("--max-tokens={PAGE_TOKENS}")),
                scope.map(|scope| format!("--scope={scope}")),
                interactive.then(|| "--interactive".to_owned()),
                offset.map(|offset| format!("--offset={offset}")),
            ];
            Command::from_words(["snapshot".to_owned()].into_iter().chain(flags.into_iter().flatten()))?
        }
        OwnTool::Command { line } => {
            match Command::from_words(shlex::split(&line).ok_or_else(|| Failure::usage("a quote is not closed"))?)? {
                command @ (Command::Action(_) | Command::Tabs) => command,
                _ => {
                    return Err(Failure::usage(
                        "only back, forward, reload, tabs, tab, drag and upload are open to MCP",
                    ));
                }
            }
        }
    };
    Ok(Call::Command(Box::new(command)))
}

impl From<InvalidCall> for Failure {
    fn from(error: InvalidCall) -> Self {
        Self::usage(error)
    }
}
