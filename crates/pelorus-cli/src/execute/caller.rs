//! Who gave a command, and how they are answered.

use std::sync::Arc;

use pelorus::Pelorus;

use crate::{
    cli::Command,
    config::Config,
    failure::Failure,
    output::{Printer, Steps, Stream},
    runs, stop_prompt,
};

pub struct Caller {
    pub config: Config,
    pub printer: Printer,
    pub way: Way,
}

/// The way in by which a command came.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    CommandLine,
    Shell,
    /// The caller is a model, which a page may have talked into anything.
    Mcp,
}

impl Caller {
    /// The runtime with this caller's settings for `command`.
    pub fn runtime(&self, command: &Command) -> Result<Pelorus, Failure> {
        Ok(self.equip(Pelorus::new(self.settings(command)?)?, command))
    }

    pub fn settings(&self, command: &Command) -> Result<pelorus::Settings, Failure> {
        Ok(match command {
            Command::Navigate(job) => job.expectations.apply(self.config.settings()?),
            Command::Run(job) => job.expectations.apply(self.config.settings()?),
            _ if command.is_planned() => self.config.settings()?,
            _ => self.config.unplanned_settings()?,
        })
    }

    fn equip(&self, runtime: Pelorus, command: &Command) -> Pelorus {
        if !command.is_planned() {
            return runtime;
        }
        let is_act = matches!(command, Command::Act { .. });
        let steps = Steps {
            printer: self.printer.clone(),
            // The diff is the result of `act`, as of any other action.
            stream: if is_act && !self.printer.json { Stream::Out } else { Stream::Err },
            diffs: is_act || self.config.verbose || self.way == Way::Shell,
        };
        let runtime = runtime.with_events(runs::recording(&self.config, vec![Arc::new(steps)]));
        if self.way == Way::Shell { stop_prompt::attach(runtime, &self.printer) } else { runtime }
    }
}
