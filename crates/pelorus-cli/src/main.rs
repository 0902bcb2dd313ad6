//! The `pelorus` command. Each way in parses a [`pelorus::Request`] and renders the [`pelorus::Response`].

mod cli;
mod config;
mod doctor;
mod events;
mod executor;
mod exit;
mod export;
mod install;
mod jobs;
mod kept;
mod mcp;
mod offline;
mod output;
mod runs;
mod shell;
mod signals;
mod stop_prompt;
mod url_list;
mod vocabulary;

use std::{env, process::ExitCode};

use pelorus::{Code, Failure, Trust};

use crate::{
    cli::{Cli, Command, Mode},
    config::{Config, Environment},
    exit::{Exit, usage},
    output::{Printer, logs, stdio},
};

/// A snapshot is tens of thousands of small strings.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = Cli::read(env::args_os()).unwrap_or_else(|error| error.exit());
    let mut printer = Printer::stdio(cli.globals.json);
    printer.quiet = cli.globals.quiet;
    let exit = printer.conclude(dispatch(cli, &printer));
    match stdio::lost_result() {
        Some(cause) => printer.conclude(Err(Failure::new(Code::File, format!("could not write the result: {cause}")))),
        None => exit,
    }
    .into()
}

fn dispatch(Cli { globals, mode }: Cli, printer: &Printer) -> Result<Exit, Failure> {
    if let Some(folder) = &globals.path {
        let refused = |cause| usage(format!("could not work in {}: {cause}", folder.display()));
        env::set_current_dir(folder).map_err(refused)?;
    }
    let config = || {
        logs::print_with(printer, globals.verbose);
        Config::load(&globals, Environment::of_process())
    };
    let config_without_files = || Config::without_files(&globals, Environment::of_process());
    match mode {
        Mode::Command(Command::Navigate(job)) => block_on(jobs::navigate(job, &config()?, printer)),
        Mode::Command(Command::Run(job)) => block_on(jobs::run(job, &config()?, printer)),
        Mode::Command(Command::Snapshot { from: Some(file), flags }) => {
            offline::snapshot(&file, &flags.apply(config()?.snapshot()), printer)
        }
        Mode::Command(Command::Close) => kept::close(&globals.name()?, config_without_files(), printer),
        Mode::Command(command) => {
            let config = config()?;
            let call = command.into_call(&config, Trust::User, printer.json)?;
            kept::call(&globals.name()?, call, config, globals.verbose, printer)
        }
        Mode::Keep => block_on(kept::serve()),
        Mode::Shell { url } => block_on(shell::run(url, config()?, printer)),
        Mode::Mcp { url } => block_on(mcp::serve(url, config()?)),
        Mode::Plan { instruction, snapshot } => offline::plan(&instruction, &snapshot, printer),
        Mode::Export(arguments) => block_on(export::run(arguments, &config()?, printer)),
        Mode::Report { run, output } => runs::report(run.as_deref(), output, printer),
        Mode::Doctor => block_on(doctor::examine(config(), config_without_files(), printer)),
        Mode::Install { release, index } => block_on(install::run(release, index, &config()?, printer)),
        Mode::Skill => Ok(offline::skill(printer)),
        Mode::Completions { shell } => Ok(offline::completions(shell, printer)),
    }
}

fn block_on(work: impl Future<Output = Result<Exit, Failure>>) -> Result<Exit, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| Failure::new(Code::System, format!("could not start: {cause}")))?;
    let result = runtime.block_on(work);
    // A thread that waits on stdin must not keep the process alive.
    runtime.shutdown_background();
    result
}
