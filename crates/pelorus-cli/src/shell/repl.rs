//! The shell's loop.

use std::{sync::Arc, time::Duration};

use pelorus::{Failure, Pelorus, Trust};
use pelorus_aria::{Node, Snapshot};
use pelorus_core::{Action, Locator, is_placeholder};

use super::{input::Input, line::Line};
use crate::{
    cli::{Call, Command, Globals},
    config::Config,
    events::Views,
    executor::Executor,
    exit::{Exit, usage},
    offline,
    output::{Printer, Stream, render},
    signals, stop_prompt,
};

/// A page that takes longer to read goes without completion, rather than hold up the prompt.
const COMPLETION_TIME: Duration = Duration::from_secs(1);

pub async fn run(url: Option<String>, config: Config, printer: &Printer) -> Result<Exit, Failure> {
    let input = Input::new(!config.options.incognito)?;
    let mut shell = Shell { config, printer: printer.clone(), input, executor: Executor::new(Trust::User, None)? };
    let result = if shell.input.is_terminal() {
        signals::until_termination(shell.converse(url)).await
    } else {
        signals::until_signal(shell.converse(url)).await
    };
    shell.executor.session.close().await;
    result
}

struct Shell {
    config: Config,
    printer: Printer,
    input: Input,
    executor: Executor,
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
            Some(url) => self.execute(Command::Open { url, sign_in: false }, None).await,
            None => Exit::Done,
        };
        loop {
            let page = if is_terminal { self.page_for_completion().await } else { Arc::default() };
            let Some(mut text) = self.input.next(Arc::clone(&page)).await? else { break };
            match Line::parse(&text) {
                Ok(Line::Blank) => {}
                Ok(Line::Quit) => break,
                Ok(Line::Help(help)) => {
                    self.printer.plain(if self.printer.json { Stream::Err } else { Stream::Out }, &help);
                }
                Ok(Line::Command(line)) => {
                    let (command, globals) = *line;
                    let has_private_flag = globals.as_ref().is_some_and(|globals| globals.options.has_private());
                    let is_private = has_private_flag || may_hold_secret(&command, &page);
                    worst = worst.max(self.execute(command, globals).await);
                    // Unless a browser is open, nothing here knows the secrets.
                    if !is_private && self.executor.session.is_open() {
                        self.executor.session.mask(&mut text);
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
        printer.quiet |= globals.as_ref().is_some_and(|globals| globals.quiet);
        printer.json |= globals.as_ref().is_some_and(|globals| globals.json);
        let result = signals::until_interrupt(self.carry_out(command, globals, &printer)).await;
        printer.conclude(result)
    }

    async fn carry_out(
        &mut self,
        command: Command,
        globals: Option<Globals>,
        printer: &Printer,
    ) -> Result<Exit, Failure> {
        if let Some(flag) = globals.as_ref().and_then(Globals::only_for_start) {
            return Err(usage(format!("{flag} can't be given on a line; pass it to `pelorus shell`")));
        }
        let config = self.config.under(globals.map(|globals| globals.options).unwrap_or_default());
        if let Command::Snapshot { from: Some(file), flags } = &command {
            return offline::snapshot(file, &flags.apply(config.snapshot()), printer);
        }
        let Call { request, file } = command.into_call(&config, Trust::User, printer.json)?;
        let events = Views::of_request(&request, true, &config, printer);
        let equip = |pelorus: Pelorus| stop_prompt::attach(pelorus.with_events(events), printer);
        render(self.executor.execute(request, &config, equip).await?, file.as_deref(), printer)
    }

    async fn page_for_completion(&mut self) -> Arc<Snapshot> {
        tokio::time::timeout(COMPLETION_TIME, self.executor.session.page()).await.ok().flatten().unwrap_or_default()
    }
}

/// Whether the line may spell out a secret that pelorus has not been told of, and so can't mask.
fn may_hold_secret(command: &Command, page: &Snapshot) -> bool {
    let has_user_info = |url: &String| url.contains('@');
    let asks_password = || page.nodes.iter().any(Node::is_password);
    match command {
        Command::Action(Action::Fill { r#ref, text } | Action::Type { r#ref, text }) => {
            let is_password = match r#ref {
                Locator::Ref(reference) => page.target(*reference).is_none_or(|target| target.node().is_password()),
                _ => asks_password(),
            };
            !is_placeholder(text) && is_password
        }
        Command::Action(Action::Dialog { text, .. }) => text.is_some(),
        Command::Open { url, .. } => has_user_info(url),
        Command::Navigate(job) => job.urls.iter().any(has_user_info),
        Command::Run(job) => job.url.iter().any(has_user_info) || asks_password(),
        Command::Act { .. } | Command::Js { .. } => asks_password(),
        _ => false,
    }
}
