//! The caller's side. It runs for every command, so it has no async runtime and reads no settings.

use std::{
    env,
    fs::{self, File, Permissions},
    io::{self, Write},
    os::{
        fd::OwnedFd,
        unix::{
            fs::PermissionsExt,
            net::{UnixListener, UnixStream},
        },
    },
    path::Path,
    process::{Command, Stdio},
};

use serde_json::json;

use super::{
    KeptError, socket,
    wire::{Frame, Request},
};
use crate::{
    config::Environment,
    failure::Exit,
    output::{Colors, Printer, stdio},
};

/// A keeper may end just as it is called, and then the next attempt starts another.
const ATTEMPTS: usize = 3;

/// Has this process's command line carried out by the browser of that name, starting it if need be.
pub fn call(name: &str, is_close: bool, printer: &Printer) -> Result<Exit, KeptError> {
    let path = socket::path(name)?;
    let socket_error = |cause| KeptError::Socket { path: path.clone(), cause };
    let request = request().map_err(KeptError::Folder)?;
    for _ in 0..ATTEMPTS {
        let mut keeper = match UnixStream::connect(&path) {
            Ok(keeper) => keeper,
            Err(_) if is_close => {
                printer.result(&format!("no browser named {name} is open"), &json!({"outcome": "done"}));
                return Ok(Exit::Done);
            }
            Err(_) => start_keeper(&path, printer).map_err(socket_error)?,
        };
        if keeper.write_all(&request).and_then(|()| Frame::read(&mut keeper)).is_ok() {
            return relay(&mut keeper);
        }
    }
    Err(KeptError::Gone)
}

fn request() -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(&Request {
        arguments: env::args_os().collect(),
        folder: env::current_dir()?.into(),
        environment: Environment::of_process(),
        colors: Colors::detect(),
    })?;
    line.push(b'\n');
    Ok(line)
}

fn relay(keeper: &mut UnixStream) -> Result<Exit, KeptError> {
    loop {
        match Frame::read(keeper).map_err(|_| KeptError::Gone)? {
            Frame::Begun => {}
            Frame::Text(stream, text) => stdio::write(stream, &String::from_utf8_lossy(&text)),
            Frame::Ended(exit) => return Ok(exit),
        }
    }
}

/// Binds the socket here and hands it to the keeper as its stdin, so nobody has to wait for it to listen.
fn start_keeper(path: &Path, printer: &Printer) -> io::Result<UnixStream> {
    // Of two first commands, the one that gets the lock second finds the other's socket.
    let folder = File::open(path.parent().unwrap_or(path))?;
    folder.lock()?;
    if let Ok(keeper) = UnixStream::connect(path) {
        return Ok(keeper);
    }
    if fs::remove_file(path).is_ok() {
        printer.note(crate::execute::STARTING_AFRESH);
    }
    let listener = UnixListener::bind(path)?;
    fs::set_permissions(path, Permissions::from_mode(0o600))?;
    let keeper = UnixStream::connect(path)?;
    Command::new(env::current_exe()?)
        .arg("keep")
        .stdin(OwnedFd::from(listener))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    Ok(keeper)
}
