//! The caller's side. It runs for every command, so it has no async runtime.

use std::{
    env,
    io::{self, BufRead, BufReader, ErrorKind, Write},
    process::Command,
    sync::Arc,
    time::{Duration, SystemTime},
};

use pelorus::{EventSink, Failure, Request, Response, Session};
use pelorus_platform::socket::{Address, Claim, Connection, Found};
use serde_json::json;

use super::{
    error::KeptError,
    wire::{self, Message, PULSE, Reply},
};
use crate::{
    cli::Call,
    config::Config,
    events::Views,
    exit::{Exit, usage},
    output::{Printer, Stream, render},
};

/// A keeper may end just as it is called, and then the next attempt starts another.
const ATTEMPTS: usize = 3;

/// Has the browser of that name carry out the call, starting it if need be, and prints the result.
pub fn call(name: &str, call: Call, config: Config, verbosity: u8, printer: &Printer) -> Result<Exit, Failure> {
    let address = Address::named(name).map_err(KeptError::Address)?;
    let exchange = Exchange::new(call.request, config, verbosity, printer)?;
    for _ in 0..ATTEMPTS {
        match exchange.run(reach_keeper(&address, printer)?) {
            Err(KeptError::Refused) => {}
            result => return render(result??, call.file.as_deref(), printer),
        }
    }
    Err(KeptError::Refused.into())
}

/// Ends the browser of that name, even if its keeper is stuck or of another version.
pub fn close(name: &str, config: Config, printer: &Printer) -> Result<Exit, Failure> {
    let address = Address::named(name).map_err(KeptError::Address)?;
    let Some(keeper) = address.connect() else {
        printer.result(&format!("no browser named {name} is open"), &json!({"outcome": "done"}));
        return Ok(Exit::Done);
    };
    let claim = address.claim();
    match Exchange::new(Request::Close, config, 0, printer)?.run(keeper) {
        Ok(result) => drop(result?),
        Err(KeptError::Silent(_)) => {
            claim.iter().for_each(Claim::release);
            printer.note("the browser does not answer, so its name has been freed; it ends when it is next idle");
        }
        // A keeper of any version ends when it finds that its socket is gone.
        Err(_) => claim.iter().for_each(Claim::release),
    }
    render(Response::Closed, None, printer)
}

/// One request, and where its replies go.
struct Exchange<'a> {
    message: Vec<u8>,
    /// How long the keeper may say nothing: it is then busy with other callers, or stopped.
    patience: Duration,
    views: Arc<Views>,
    printer: &'a Printer,
}

impl<'a> Exchange<'a> {
    fn new(request: Request, config: Config, verbosity: u8, printer: &'a Printer) -> Result<Self, Failure> {
        let views = Views::of_request(&request, false, &config, printer);
        let patience = config.time_limit(&request) + 2 * PULSE;
        let folder = env::current_dir().map_err(KeptError::Folder)?.into();
        let message = wire::line(&Message { request, config, folder, verbosity, sent: SystemTime::now() });
        Ok(Self { message: message.map_err(usage)?, patience, views, printer })
    }

    fn run(&self, mut keeper: Connection) -> Result<Result<Response, Failure>, KeptError> {
        let broken = |error: io::Error, otherwise| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => KeptError::Silent(self.patience),
            _ => otherwise,
        };
        keeper
            .set_timeout(self.patience)
            .and_then(|()| keeper.write_all(&self.message))
            .map_err(|error| broken(error, KeptError::Refused))?;
        let mut replies = BufReader::with_capacity(1 << 16, keeper);
        read(&mut replies).map_err(|error| broken(error, KeptError::Refused))?;
        loop {
            match read(&mut replies).map_err(|error| broken(error, KeptError::Gone))? {
                Reply::Working => {}
                Reply::Event(event) => self.views.emit(0, &event),
                Reply::Log(line) => self.printer.plain(Stream::Err, &line),
                Reply::Ended(result) => return Ok(result),
            }
        }
    }
}

fn read(replies: &mut impl BufRead) -> io::Result<Reply> {
    let mut line = Vec::new();
    replies.read_until(b'\n', &mut line)?;
    Ok(serde_json::from_slice(&line)?)
}

fn reach_keeper(address: &Address, printer: &Printer) -> Result<Connection, KeptError> {
    let mut keeper = Command::new(env::current_exe().map_err(KeptError::NoProgram)?);
    keeper.arg("keep");
    let (connection, found) = address.connect_or_start(keeper)?;
    if found == Found::Remains {
        printer.note(Session::RESTARTED);
    }
    Ok(connection)
}
