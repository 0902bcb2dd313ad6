//! Pipes share one namespace among all users. So a server's pipe has a random name, which it writes into a private
//! file, and callers believe that file only while the server holds it open. By default, only a pipe's owner may write
//! to it or add an instance of it.

use std::{
    env,
    fs::{self, File},
    hash::{BuildHasher, RandomState},
    io::{self, BufRead, BufReader, ErrorKind, Read, Write},
    os::windows::process::CommandExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use etcetera::BaseStrategy;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, ReadHalf, WriteHalf},
    net::windows::named_pipe::{ClientOptions, NamedPipeClient, NamedPipeServer, ServerOptions},
    runtime::{self, Runtime},
    sync::mpsc::{self, UnboundedReceiver, UnboundedSender},
    time::{sleep, timeout},
};
use windows_sys::Win32::{
    Foundation::{ERROR_PIPE_BUSY, ERROR_SHARING_VIOLATION, WIN32_ERROR},
    System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW},
};

use super::calls::{create_private_file, set_inheritable};

pub const FOLDER_VARIABLE: &str = "LOCALAPPDATA";
/// Tells a new server its address.
const ADDRESS_VARIABLE: &str = "_PELORUS_ADDRESS";
/// What a server prints once it listens. No text that it may print before has this byte.
const LISTENING: u8 = 0;
const BETWEEN_TRIES: Duration = Duration::from_millis(2);

/// The pipe's name.
pub type Identity = String;

fn is(error: &io::Error, code: WIN32_ERROR) -> bool {
    error.raw_os_error() == Some(code.cast_signed())
}

fn random() -> u64 {
    RandomState::new().hash_one(())
}

pub fn path(name: &str) -> io::Result<PathBuf> {
    let local = etcetera::choose_base_strategy().map_err(io::Error::other)?.cache_dir();
    Ok(local.join("pelorus").join("run").join(format!("{name}.pipe")))
}

/// The folder is inside the user's profile, where no other user can have made it first.
pub fn is_private(folder: &Path) -> io::Result<bool> {
    Ok(fs::symlink_metadata(folder)?.is_dir())
}

pub fn open_lock(folder: &Path) -> io::Result<File> {
    File::create(folder.join("lock"))
}

pub fn identity(path: &Path) -> io::Result<Identity> {
    fs::read_to_string(path)
}

/// On some file systems a removed file keeps its name while it is open, so it is renamed first.
pub fn remove(path: &Path) -> io::Result<()> {
    let aside = path.with_extension(format!("{:x}", random()));
    fs::rename(path, &aside)?;
    fs::remove_file(aside)
}

/// A pipe has no time limit of its own, so it is driven by a runtime.
pub struct Connection {
    name: String,
    /// Unset while the server has had no instance free, as a socket's caller waits in the backlog.
    pipe: Option<NamedPipeClient>,
    timeout: Duration,
    runtime: Runtime,
}

pub fn connect(path: &Path) -> io::Result<Connection> {
    match File::options().write(true).open(path) {
        Err(error) if is(&error, ERROR_SHARING_VIOLATION) => {}
        unheld => return Err(unheld.err().unwrap_or(ErrorKind::ConnectionRefused.into())),
    }
    let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
    let name = identity(path)?;
    let pipe = runtime.block_on(async { try_open(&name) })?;
    Ok(Connection { name, pipe, timeout: Duration::MAX, runtime })
}

fn try_open(name: &str) -> io::Result<Option<NamedPipeClient>> {
    match ClientOptions::new().open(name) {
        Err(error) if is(&error, ERROR_PIPE_BUSY) => Ok(None),
        opened => opened.map(Some),
    }
}

#[expect(clippy::unnecessary_wraps, reason = "it can fail on Unix")]
pub fn set_timeout(connection: &mut Connection, timeout: Duration) -> io::Result<()> {
    connection.timeout = timeout;
    Ok(())
}

impl Connection {
    fn run<T>(&mut self, work: impl AsyncFnOnce(&mut NamedPipeClient) -> io::Result<T>) -> io::Result<T> {
        let when_open = async {
            loop {
                if let Some(pipe) = &mut self.pipe {
                    return work(pipe).await;
                }
                sleep(BETWEEN_TRIES).await;
                self.pipe = try_open(&self.name)?;
            }
        };
        self.runtime.block_on(async { timeout(self.timeout, when_open).await? })
    }
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.run(async |pipe| pipe.read(buffer).await)
    }
}

impl Write for Connection {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.run(async |pipe| pipe.write(bytes).await)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn start(path: &Path, mut server: Command) -> io::Result<Connection> {
    // A child gets every inheritable handle, and whoever reads this command's output would wait for the server's end.
    set_inheritable(&io::stdin(), false).ok();
    set_inheritable(&io::stdout(), false).ok();
    set_inheritable(&io::stderr(), false).ok();
    server.env(ADDRESS_VARIABLE, path).creation_flags(CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP);
    let mut server = server.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    BufReader::new(server.stdout.take().ok_or(ErrorKind::BrokenPipe)?).skip_until(LISTENING)?;
    connect(path)
}

pub struct Listener {
    callers: UnboundedReceiver<NamedPipeServer>,
    _address: File,
}

pub fn inherit() -> io::Result<(Listener, PathBuf)> {
    let path = PathBuf::from(env::var_os(ADDRESS_VARIABLE).ok_or(ErrorKind::AddrNotAvailable)?);
    let name = format!(r"\\.\pipe\pelorus-{:016x}{:016x}", random(), random());
    let first = ServerOptions::new().first_pipe_instance(true).create(&name)?;
    let mut address = create_private_file(&path)?;
    address.write_all(name.as_bytes())?;
    let (queue, callers) = mpsc::unbounded_channel();
    tokio::spawn(queue_callers(name, first, queue));
    io::stdout().write_all(&[LISTENING, b'\n'])?;
    Ok((Listener { callers, _address: address }, path))
}

/// An instance of a pipe serves one caller, so a new one is made for each.
async fn queue_callers(name: String, mut free: NamedPipeServer, queue: UnboundedSender<NamedPipeServer>) {
    loop {
        let connected = free.connect().await;
        let Ok(next) = ServerOptions::new().create(&name) else { return };
        let caller = std::mem::replace(&mut free, next);
        if connected.is_ok() && queue.send(caller).is_err() {
            return;
        }
    }
}

pub async fn accept(listener: &mut Listener) -> io::Result<(ReadHalf<NamedPipeServer>, WriteHalf<NamedPipeServer>)> {
    match listener.callers.recv().await {
        Some(caller) => Ok(tokio::io::split(caller)),
        None => std::future::pending().await,
    }
}
