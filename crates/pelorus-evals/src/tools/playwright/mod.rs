//! Playwright as a library, in Node.js.

use pelorus_testkit::{Invocation, Pelorus, Running, tools};
use serde_json::json;

use super::Tool;
use crate::error::{Error, Result};

/// A whole Playwright script, from launch to close; `job.mjs` lists the arguments.
pub fn playwright_job(sandbox: &Pelorus, args: &[&str]) -> Invocation {
    script(sandbox, "job.mjs").args(args)
}

/// A whole Playwright script for the Django admin; `crawl.mjs` lists the arguments.
pub fn playwright_crawl(sandbox: &Pelorus) -> Invocation {
    script(sandbox, "crawl.mjs")
}

fn script(sandbox: &Pelorus, name: &str) -> Invocation {
    tools::installed("node_modules/playwright-core");
    sandbox
        .program("node", &[])
        .args([tools::repository().join("crates/pelorus-evals/src/tools/playwright").join(name)])
}

/// A script that stays running, so that no call pays for starting Node.js.
pub struct Playwright {
    script: Running,
    _sandbox: Pelorus,
}

impl Playwright {
    pub fn start() -> Self {
        let sandbox = super::sandbox();
        Self { script: script(&sandbox, "commands.mjs").spawn(), _sandbox: sandbox }
    }

    fn call(&mut self, command: &str, argument: &str) -> Result<String> {
        self.script.send(&format!("{}\n", json!([command, argument])));
        let answer: std::result::Result<String, String> = serde_json::from_str(&self.script.wait_for_stdout(""))?;
        answer.map_err(Error::Wrong)
    }
}

impl Tool for Playwright {
    fn name(&self) -> &'static str {
        "Playwright"
    }

    fn open(&mut self, url: &str) -> Result<()> {
        self.call("open", url).map(drop)
    }

    fn snapshot(&mut self) -> Result<String> {
        self.call("snapshot", "")
    }

    fn step(&mut self, reference: &str) -> Result<String> {
        self.call("step", reference)
    }

    fn js(&mut self, code: &str) -> Result<()> {
        self.call("js", code).map(drop)
    }
}
