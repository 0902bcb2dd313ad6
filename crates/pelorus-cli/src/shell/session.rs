//! The shell's loop.

use std::{sync::Arc, time::Duration};

use pelorus_aria::{Node, Snapshot};
use pelorus_core::{Action, is_placeholder};

use super::{input::Input, line::Line};
use crate::{
    cli::{Command, Globals},
    config::Config,
    execute::{Caller, Way, Workbench},
    failure::{Exit, Failure},
    output::{Printer, Stream},
    signals,
};

/// A page that takes longer to read goes without completion, rather than hold up the prompt.
const GLANCE: Duration = Duration::from_secs(1);

pub async fn run(url: Option<String>, config: Config, printer: &Printer) -> Result<Exit, Failure> {
    let input = Input::new(!config.options.incognito)?;
    let mut shell = Shell { config, printer: printer.clone(), input, workbench: Workbench::default() };
    let result = if shell.input.is_terminal() {
        signals::until_termination(shell.converse(url)).await
    } else {
        signals::until_signal(shell.converse(url)).await
    };
    shell.workbench.close().await;
    result
}

struct Shell {
    config: Config,
    printer: Printer,
    input: Input,
    workbench: Workbench,
}

impl Shell {
    /// A person has seen each error already; a script gets the worst status of its lines.
    async fn converse(&mut self, url: Option<String>) -> Result<Exit, Failure> {
        let is_terminal = self.input.is_terminal();
        if is_terminal {
            self.printer
                .plain(Stream::Err, "Type a command, or say what to do in plain words. `help` lists the commands.");
        }
        let mut worst = match url {
            Some(url) => self.execute(Command::Open { url }, None).await,
            None => Exit::Done,
        };
        loop {
            let page = if is_terminal { self.glance().await } else { Arc::default() };
            let Some(mut text) = self.input.next(Arc::clone(&page)).await? else { break };
            match Line::parse(&text) {
                Ok(Line::Blank) => {}
                Ok(Line::Quit) => break,
                Ok(Line::Help(help)) => {
                    self.printer.plain(if self.printer.json { Stream::Err } else { Stream::Out }, &help);
                }
                Ok(Line::Command(line)) => {
                    let (command, globals) = *line;
                    let is_private = may_hold_secret(&command, globals.as_ref(), &page);
                    worst = worst.max(self.execute(command, globals).await);
                    // Unless a browser is open, nothing here knows the secrets.
                    if !is_private && self.workbench.is_open() {
                        self.workbench.mask(&mut text).await;
                        self.input.remember(&text);
                    }
                }
                Err(failure) => worst = worst.max(self.printer.conclude(Err(failure))),
            }
        }
        Ok(if is_terminal { Exit::Done } else { worst })
    }

    async fn execute(&mut self, command: Command, globals: Option<Globals>) -> Exit {
        let mut printer = self.printer.clone();
        printer.json |= globals.as_ref().is_some_and(|globals| globals.json);
        if let Some(flag) = globals.as_ref().and_then(Globals::only_for_start) {
            return printer
                .conclude(Err(Failure::usage(format!("{flag} can't be given on a line; pass it to `pelorus shell`"))));
        }
        let config = self.config.under(globals.map(|globals| globals.options).unwrap_or_default());
        let caller = Caller { config, printer, way: Way::Shell };
        let result = signals::until_interrupt(self.workbench.execute(command, &caller)).await;
        caller.printer.conclude(result)
    }

    async fn glance(&mut self) -> Arc<Snapshot> {
        tokio::time::timeout(GLANCE, self.workbench.page()).await.ok().flatten().unwrap_or_default()
    }
}

/// Whether the line may spell out a secret that pelorus has not been told of, and so can't mask.
fn may_hold_secret(command: &Command, globals: Option<&Globals>, page: &Snapshot) -> bool {
    let gives_access = globals.map(|globals| &globals.options).is_some_and(|flags| {
        flags.basic_auth.is_some()
            || !flags.headers.is_empty()
            || flags.proxy.is_some()
            || flags.cdp_url.is_some()
            || flags.grid.is_some()
    });
    let is_typed_near_password = match command {
        Command::Action(Action::Fill { r#ref, text } | Action::Type { r#ref, text }) => {
            !is_placeholder(text) && page.target(*r#ref).is_none_or(|target| target.node().is_password())
        }
        Command::Action(Action::Dialog { text, .. }) => text.is_some(),
        Command::Run(_) | Command::Act { .. } | Command::Js { .. } => page.nodes.iter().any(Node::is_password),
        _ => false,
    };
    gives_access || is_typed_near_password || command.first_url().is_some_and(|url| url.contains('@'))
}
