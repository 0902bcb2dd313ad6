//! `pelorus shell`, fed through a pipe.

use pelorus_testkit::{Pelorus, Running};

use super::Tool;
use crate::error::Result;

pub struct Shell {
    process: Running,
    _sandbox: Pelorus,
}

impl Shell {
    pub fn start() -> Self {
        let sandbox = super::sandbox();
        Self { process: sandbox.command(&["shell"]).spawn(), _sandbox: sandbox }
    }

    /// A piped shell shows no prompt, so a second command marks the end of the answer. Unlike `js`,
    /// `tabs` can't change the page, and so does not make the next step read it again.
    fn enter(&mut self, line: &str) -> String {
        self.process.send(&format!("{line}\ntabs\n"));
        let lines = std::iter::repeat_with(|| self.process.wait_for_stdout(""));
        lines
            .take_while(|line| !(line.starts_with("1: ") && line.ends_with("(current)")))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl Tool for Shell {
    fn name(&self) -> &'static str {
        "pelorus shell"
    }

    fn open(&mut self, url: &str) -> Result<()> {
        self.enter(&format!("open {url}"));
        Ok(())
    }

    fn snapshot(&mut self) -> Result<String> {
        Ok(self.enter("snapshot"))
    }

    fn step(&mut self, reference: &str) -> Result<String> {
        Ok(self.enter(&format!("click {reference}")))
    }
}
