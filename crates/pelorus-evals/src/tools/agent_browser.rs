//! agent-browser, through its native binary, which is faster than its Node.js launcher.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use pelorus_testkit::{Invocation, Output, Pelorus, tools};

use super::Tool;
use crate::error::{Result, succeeded};

pub struct AgentBrowser {
    sandbox: Pelorus,
    binary: PathBuf,
    closed: bool,
}

impl AgentBrowser {
    pub fn start() -> Self {
        let platform = format!("{OS}-{ARCH}").replace("macos", "darwin");
        let platform = platform.replace("x86_64", "x64").replace("aarch64", "arm64");
        let sandbox = super::sandbox()
            .env("AGENT_BROWSER_NO_VERSION_CHECK", "1")
            .env("AGENT_BROWSER_EXECUTABLE_PATH", tools::browser());
        let binary = tools::installed(&format!("node_modules/agent-browser/bin/agent-browser-{platform}"));
        Self { sandbox, binary, closed: false }
    }

    /// Runs the commands and closes the browser, all in one call, which is its fastest way.
    pub fn job(mut self, commands: &[&str]) -> Output {
        let output = self.command(&["batch", "--bail"]).args(commands).args(["close"]).run();
        self.closed = output.code == Some(0);
        output
    }

    fn command(&self, args: &[&str]) -> Invocation {
        self.sandbox.program(&self.binary, args)
    }

    fn run(&self, args: &[&str]) -> Result<String> {
        Ok(succeeded(self.command(args).run())?.stdout)
    }
}

impl Tool for AgentBrowser {
    fn name(&self) -> &'static str {
        "agent-browser"
    }

    fn open(&mut self, url: &str) -> Result<()> {
        self.run(&["open", url]).map(drop)
    }

    fn snapshot(&mut self) -> Result<String> {
        self.run(&["snapshot"])
    }

    fn step(&mut self, reference: &str) -> Result<String> {
        self.run(&["click", &format!("@{reference}")])?;
        self.snapshot()
    }

    fn js(&mut self, code: &str) -> Result<()> {
        self.run(&["eval", code]).map(drop)
    }
}

impl Drop for AgentBrowser {
    fn drop(&mut self) {
        if !self.closed {
            self.command(&["close"]).run();
        }
    }
}
