//! The tools, and the request that a call stands for. The library decides what an agent may request.

use std::sync::LazyLock;

use pelorus::{Action, Expectations, Failure, Locator, Paging, Request, SnapshotOptions, Trust};
use pelorus_core::tools::ToolSpec;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::{cli::Command, config::Config, exit::usage};

/// The actions that are tools of their own. Rarer ones go through `command`, to keep the list short.
const ACTIONS: [&str; 11] =
    ["click", "fill", "type", "select", "check", "uncheck", "press", "hover", "scroll", "dialog", "wait"];
/// The tools that change nothing, and that a client may therefore run without asking.
pub const READ_ONLY: [&str; 5] = ["find", "read", "snapshot", "screenshot", "wait"];
/// One page of a snapshot. Clients commonly refuse a result of more than 25,000 tokens, and some one of 40,000 characters.
const PAGE_TOKENS: usize = 9_900;

static OWN_TOOLS: LazyLock<Vec<ToolSpec>> = LazyLock::new(ToolSpec::all_of::<OwnTool>);

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "verb", rename_all = "snake_case")]
enum OwnTool {
    /// Go to a URL and show the page in brief
    Open {
        url: String,
        /// Show nothing of it
        #[serde(default)]
        quiet: bool,
    },
    /// Many steps in one call, e.g. `click New; fill "Title" "Hi"; select "Status" "Open"; click Save; find Total`
    Act {
        steps: String,
        /// Show no diff
        #[serde(default)]
        quiet: bool,
        /// Show only the last change, or the page if a name is wrong. Cheapest: guess a whole task
        #[serde(default)]
        terse: bool,
    },
    /// The rows and lines that hold a text, with refs
    Find { text: String },
    /// The main content or one part, as Markdown
    Read {
        #[schemars(with = "Option<String>")]
        r#ref: Option<Locator>,
        offset: Option<usize>,
    },
    /// Reach a URL, logging in with the user's stored credentials if needed
    Navigate { url: String, expect_text: Option<String> },
    /// The whole page with refs. Long: prefer find or read
    Snapshot {
        /// Only this ref or CSS
        scope: Option<String>,
        /// Only what can be acted on
        #[serde(default)]
        interactive: bool,
        /// Where the last part of a long page said to go on
        offset: Option<usize>,
    },
    /// Picture the viewport, one element or the page
    Screenshot {
        #[schemars(with = "Option<String>")]
        r#ref: Option<Locator>,
        #[serde(default)]
        full_page: bool,
        /// Draw the refs
        #[serde(default)]
        refs: bool,
    },
    /// Run code in the page; with a ref, a function of that element
    Js {
        code: String,
        #[schemars(with = "Option<String>")]
        r#ref: Option<Locator>,
    },
    #[schemars(description = COMMANDS)]
    Command { line: String },
}

const COMMANDS: &str = "One of: console, requests [GLOB] [--failed], request N|GLOB, \
    mock GLOB --status N --body TEXT --delay MS|--abort|--clear, \
    emulate --viewport WxH --device NAME --color-scheme dark --locale L --timezone Z --offline|--reset, \
    back, forward, reload, tabs, tab N|new [URL]|close, drag REF REF..., upload REF FILE..., pdf";

/// Every tool takes this argument.
const BROWSER: &str = "browser";

pub fn list(with_script: bool) -> Vec<ToolSpec> {
    let actions = Action::tools().into_iter().filter(|tool| ACTIONS.contains(&tool.name.as_str()));
    let own = OWN_TOOLS.iter().filter(|tool| with_script || tool.name != "js").cloned();
    let mut tools: Vec<_> = own.chain(actions).collect();
    for properties in tools.iter_mut().filter_map(|tool| tool.parameters.get_mut("properties")) {
        properties[BROWSER] = json!({"type": "string"});
    }
    tools
}

/// Takes the name of the browser out of a call's arguments.
pub fn take_browser(arguments: &mut Map<String, Value>) -> Result<Option<String>, Failure> {
    let name: Option<String> = serde_json::from_value(arguments.remove(BROWSER).unwrap_or_default())
        .map_err(|cause| usage(format!("{BROWSER} is a name: {cause}")))?;
    Ok(name.filter(|name| !name.is_empty()))
}

/// The request, and whether the caller wants only notices and errors.
pub fn read(name: &str, arguments: Value, config: &Config) -> Result<(Request, bool), Failure> {
    let Some(tool) = OWN_TOOLS.iter().find(|tool| tool.name == name) else {
        return Ok((Request::Action(Action::from_tool_with_locators(name, arguments).map_err(usage)?), false));
    };
    let call = tool.read(arguments).map_err(usage)?;
    let quiet = matches!(call, OwnTool::Open { quiet: true, .. } | OwnTool::Act { quiet: true, .. });
    let request = match call {
        OwnTool::Open { url, .. } => Request::open(url),
        OwnTool::Act { steps, terse, .. } => Request::Act { steps, terse },
        OwnTool::Find { text } => Request::Find { text },
        OwnTool::Read { r#ref, offset } => {
            Request::Read { target: r#ref, paging: Paging { offset: offset.unwrap_or(0), ..Paging::default() } }
        }
        OwnTool::Navigate { url, expect_text } => {
            let expect = Expectations { expect_text: expect_text.into_iter().collect(), ..Expectations::default() };
            Request::Navigate { urls: vec![url], expect }
        }
        OwnTool::Snapshot { scope, interactive, offset } => {
            let configured = config.snapshot();
            Request::Snapshot(Box::new(SnapshotOptions {
                scope: scope.or(configured.scope),
                interactive: interactive || configured.interactive,
                offset: offset.unwrap_or(configured.offset),
                max_tokens: Some(PAGE_TOKENS),
                ..configured
            }))
        }
        OwnTool::Screenshot { r#ref, full_page, refs } => Request::Screenshot { target: r#ref, full_page, refs },
        OwnTool::Js { code, r#ref } => Request::Js { code, target: r#ref },
        // The command line's form names a file, which a caller may not.
        OwnTool::Command { line } if line.trim() == "pdf" => Request::Pdf,
        OwnTool::Command { line } => {
            let words = Command::words_of(&line).ok_or_else(|| usage("a quote is not closed"))?;
            Command::from_words(words).map_err(usage)?.into_call(config, Trust::Agent, false)?.request
        }
    };
    Ok((request, quiet))
}
