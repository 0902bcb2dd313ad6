//! pelorus's browser commands, a process for each.

use pelorus_testkit::Pelorus;

use super::Tool;
use crate::error::{Result, succeeded};

pub struct KeptOpen(pub Pelorus);

impl KeptOpen {
    pub fn start() -> Self {
        Self(super::sandbox())
    }

    /// What any command prints.
    pub fn run(&self, args: &[&str]) -> Result<String> {
        Ok(succeeded(self.0.run(args))?.stdout)
    }
}

impl Tool for KeptOpen {
    fn name(&self) -> &'static str {
        "pelorus"
    }

    fn open(&mut self, url: &str) -> Result<()> {
        self.run(&["open", url]).map(drop)
    }

    fn snapshot(&mut self) -> Result<String> {
        self.run(&["snapshot"])
    }

    fn step(&mut self, reference: &str) -> Result<String> {
        self.run(&["click", reference])
    }

    fn js(&mut self, code: &str) -> Result<()> {
        self.run(&["js", code]).map(drop)
    }
}
