//! pelorus and its peers behind one trait, each with a browser that stays open, all on the same executable.

mod agent_browser;
mod kept_open;
mod library;
mod mcp;
mod playwright;
mod shell;

pub use agent_browser::AgentBrowser;
pub use kept_open::KeptOpen;
pub use library::Library;
pub use mcp::{McpServer, PelorusMcp, PlaywrightMcp};
use pelorus_testkit::{Invocation, Pelorus, refs_on_lines_with, tools};
pub use playwright::{Playwright, playwright_crawl, playwright_job};
pub use shell::Shell;

use crate::error::{Error, Result};

/// A way to drive a browser, used as its documentation says.
pub trait Tool {
    fn name(&self) -> &'static str;

    fn open(&mut self, url: &str) -> Result<()>;

    /// The default snapshot of the whole page.
    fn snapshot(&mut self) -> Result<String>;

    /// Clicks, and gives the new state: the click's own answer, or a snapshot if the tool needs one for that.
    fn step(&mut self, reference: &str) -> Result<String>;

    /// Evaluates an expression in the page.
    fn js(&mut self, _code: &str) -> Result<()> {
        Err(Error::Wrong(format!("{} runs no script", self.name())))
    }

    /// The ref of the first line that holds `needle` in a new snapshot.
    fn find_ref(&mut self, needle: &str) -> Result<String> {
        // agent-browser lists a ref among other attributes: `[expanded=false, ref=e1]`.
        let found = refs_on_lines_with(&self.snapshot()?.replace(", ref=", "] [ref="), needle).into_iter().next();
        found.ok_or_else(|| Error::Wrong(format!("{} shows no ref for {needle}", self.name())))
    }
}

/// Private folders and a clean environment, in which every tool finds the same browser.
pub fn sandbox() -> Pelorus {
    Pelorus::new().env("PELORUS_BROWSER", tools::browser())
}

/// Gives a job of many pages more time than one page gets.
pub fn patient(job: Invocation) -> Invocation {
    job.limit(std::time::Duration::from_mins(30))
}

/// Chromium does not start as root without this flag, and some peers don't add it themselves.
pub fn root_flag() -> Option<&'static str> {
    rustix::process::geteuid().is_root().then_some("--no-sandbox")
}
