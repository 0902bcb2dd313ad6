//! The keeper's side: it runs one command at a time, each in its caller's folder and environment.

use std::{
    env, fs, io,
    os::{fd::AsFd, unix::fs::MetadataExt},
    path::PathBuf,
    time::{Duration, Instant},
};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{UnixListener, UnixStream, unix::OwnedWriteHalf},
    sync::mpsc,
    task::JoinHandle,
    time::timeout,
};

use super::{
    KeptError,
    wire::{Frame, Request},
};
use crate::{
    cli::{Cli, Mode},
    config::Config,
    execute::{Caller, Way, Workbench},
    failure::{Exit, Failure},
    output::{Printer, logs},
    signals,
};

const DEFAULT_IDLE_LIMIT: Duration = Duration::from_mins(30);
/// How often it asks itself whether it is still wanted.
const PULSE: Duration = Duration::from_secs(1);
/// How long a caller may take to send its request, or to read the last answer.
const CALLER_TIME: Duration = Duration::from_secs(5);
const LARGEST_REQUEST: u64 = 32 << 20;

/// Serves the socket on stdin until the browser is closed, idle or out of reach.
pub async fn serve() -> Result<Exit, Failure> {
    let socket = Socket::from_stdin().map_err(KeptError::NoSocket)?;
    // Out of the first caller's session, its Ctrl-C and hang-up no longer come here.
    let _ = rustix::process::setsid();
    let mut keeper = Keeper { socket, workbench: Workbench::default(), idle_limit: DEFAULT_IDLE_LIMIT };
    let result = signals::until_signal(keeper.serve_callers()).await;
    keeper.socket.remove();
    keeper.workbench.close().await;
    result
}

struct Keeper {
    socket: Socket,
    workbench: Workbench,
    idle_limit: Duration,
}

impl Keeper {
    async fn serve_callers(&mut self) -> Result<Exit, Failure> {
        let mut last_used = Instant::now();
        loop {
            if let Ok(Ok((stream, _))) = timeout(PULSE, self.socket.listener.accept()).await {
                let sending = self.serve_caller(stream).await;
                last_used = Instant::now();
                if let Some(sending) = sending.filter(|_| !self.workbench.is_open()) {
                    drop(timeout(CALLER_TIME, sending).await);
                    return Ok(Exit::Done);
                }
            } else if !self.socket.is_in_place()
                || (!self.idle_limit.is_zero() && last_used.elapsed() > self.idle_limit)
            {
                return Ok(Exit::Done);
            }
        }
    }

    /// Gives the task that is still sending the answer, so that a slow reader holds nobody up.
    async fn serve_caller(&mut self, stream: UnixStream) -> Option<JoinHandle<()>> {
        let (reader, mut writer) = stream.into_split();
        let mut reader = BufReader::new(reader).take(LARGEST_REQUEST);
        let mut line = Vec::new();
        timeout(CALLER_TIME, reader.read_until(b'\n', &mut line)).await.ok()?.ok()?;
        let request: Request = serde_json::from_slice(&line).ok()?;
        writer.write_all(&Frame::Begun.into_bytes()).await.ok()?;

        let (frames, outbox) = mpsc::unbounded_channel();
        let sending = tokio::spawn(send(outbox, writer));
        let texts = frames.clone();
        let mut printer =
            Printer::new(false, request.colors, move |stream, text| drop(texts.send(Frame::Text(stream, text.into()))));
        let result = tokio::select! {
            result = self.run(request, &mut printer) => result,
            // A caller sends nothing more, so this ends only when it has been interrupted.
            _ = reader.read_u8() => Ok(Exit::Interrupted),
        };
        let exit = printer.conclude(result);
        if !self.workbench.is_open() {
            // Before the answer, so that the caller's next command starts a new keeper.
            self.socket.remove();
        }
        drop(frames.send(Frame::Ended(exit)));
        Some(sending)
    }

    async fn run(&mut self, request: Request, printer: &mut Printer) -> Result<Exit, Failure> {
        let Ok(Cli { globals, mode: Mode::Command(command) }) = Cli::read(request.arguments) else {
            return Err(Failure::usage("another version of pelorus opened this browser; run `pelorus close` first"));
        };
        printer.json = globals.json;
        if command.is_close() {
            return Ok(self.workbench.close_for(printer).await);
        }
        logs::send_to(printer, globals.verbose);
        env::set_current_dir(request.folder).map_err(KeptError::Folder)?;
        let config = Config::load(&globals, request.environment)?;
        self.idle_limit = config.options.idle_timeout.map_or(self.idle_limit, |seconds| seconds.0);
        self.workbench.execute(command, &Caller { config, printer: printer.clone(), way: Way::CommandLine }).await
    }
}

async fn send(mut outbox: mpsc::UnboundedReceiver<Frame>, mut writer: OwnedWriteHalf) {
    while let Some(frame) = outbox.recv().await {
        let is_last = matches!(frame, Frame::Ended(_));
        if writer.write_all(&frame.into_bytes()).await.is_err() || is_last {
            return;
        }
    }
}

struct Socket {
    listener: UnixListener,
    path: PathBuf,
    inode: u64,
}

impl Socket {
    fn from_stdin() -> io::Result<Self> {
        let listener = std::os::unix::net::UnixListener::from(io::stdin().as_fd().try_clone_to_owned()?);
        let path = listener.local_addr()?.as_pathname().ok_or(io::ErrorKind::AddrNotAvailable)?.to_owned();
        listener.set_nonblocking(true)?;
        // A browser that inherited the socket would keep it open, unanswered, after this process.
        rustix::stdio::dup2_stdin(fs::File::open("/dev/null")?)?;
        Ok(Self { listener: UnixListener::from_std(listener)?, inode: fs::metadata(&path)?.ino(), path })
    }

    /// Whether callers can still find it. The path may be gone, or be another keeper's by now.
    fn is_in_place(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|file| file.ino() == self.inode)
    }

    fn remove(&self) {
        if self.is_in_place() {
            drop(fs::remove_file(&self.path));
        }
    }
}
