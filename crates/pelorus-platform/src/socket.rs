//! How commands reach a process that outlives them, and that no other user can reach.
//!
//! An address is a file in a private folder. On Unix it is a socket, and on Windows it holds the name of a pipe.

use std::{
    io::{self, Read, Write},
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use tokio::io::{AsyncRead, AsyncWrite};

use crate::native::socket as native;

/// Why a name has no address.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum AddressError {
    #[error("{} is not a folder of yours with mode 700, so its sockets can't be trusted; remove it, or set {}", .0.display(), native::FOLDER_VARIABLE)]
    NotPrivate(PathBuf),
    #[error("could not keep a browser at {}: {cause}; set {} to a folder that you can write to", path.display(), native::FOLDER_VARIABLE)]
    Unusable { path: PathBuf, cause: io::Error },
}

/// Where the server of one name listens.
pub struct Address(PathBuf);

/// What a caller found at an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// A server.
    Server,
    /// Nothing, so a server was started.
    Nothing,
    /// What a server that died had left, so another was started.
    Remains,
}

impl Address {
    /// The address of this name. Its folder exists and is private.
    pub fn named(name: &str) -> Result<Self, AddressError> {
        let path = native::path(name).map_err(|cause| AddressError::Unusable { path: name.into(), cause })?;
        let folder = path.parent().unwrap_or(&path).to_owned();
        match crate::files::create_private_folder(&folder).and_then(|()| native::is_private(&folder)) {
            Ok(true) => Ok(Self(path)),
            Ok(false) => Err(AddressError::NotPrivate(folder)),
            Err(cause) => Err(AddressError::Unusable { path: folder, cause }),
        }
    }

    /// Connects to the server, if there is one.
    pub fn connect(&self) -> Option<Connection> {
        native::connect(&self.0).ok().map(Connection)
    }

    /// Connects, after starting `server` if there is none. That program must call [`Listener::inherit`].
    pub fn connect_or_start(&self, server: Command) -> Result<(Connection, Found), AddressError> {
        if let Some(connection) = self.connect() {
            return Ok((connection, Found::Server));
        }
        self.start(server).map_err(|cause| AddressError::Unusable { path: self.0.clone(), cause })
    }

    fn start(&self, server: Command) -> io::Result<(Connection, Found)> {
        // Of two first callers, the one that gets the lock second finds the other's server.
        let lock = native::open_lock(self.0.parent().unwrap_or(&self.0))?;
        lock.lock()?;
        if let Some(connection) = self.connect() {
            return Ok((connection, Found::Server));
        }
        let found = if native::remove(&self.0).is_ok() { Found::Remains } else { Found::Nothing };
        Ok((Connection(native::start(&self.0, server)?), found))
    }

    /// The present server's hold on this address.
    pub fn claim(&self) -> Option<Claim> {
        Claim::at(&self.0).ok()
    }
}

/// One server's hold on an address. The address may be free later, or be another server's.
pub struct Claim {
    path: PathBuf,
    identity: native::Identity,
}

impl Claim {
    fn at(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.to_owned(), identity: native::identity(path)? })
    }

    /// Whether callers still find that server.
    pub fn holds(&self) -> bool {
        native::identity(&self.path).is_ok_and(|identity| identity == self.identity)
    }

    /// Frees the address, unless it is another server's by now.
    pub fn release(&self) {
        if self.holds() {
            drop(native::remove(&self.path));
        }
    }
}

/// A caller's end. It blocks, so that a command needs no async runtime of its own.
pub struct Connection(native::Connection);

impl Connection {
    /// A read or a write that waits longer than this fails as `TimedOut` or `WouldBlock`.
    pub fn set_timeout(&mut self, timeout: Duration) -> io::Result<()> {
        native::set_timeout(&mut self.0, timeout)
    }
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for Connection {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The server's side. Callers queue until they are accepted.
pub struct Listener(native::Listener);

/// What one caller sends.
pub type Reader = Box<dyn AsyncRead + Send + Unpin>;
/// What one caller receives.
pub type Writer = Box<dyn AsyncWrite + Send + Unpin>;

impl Listener {
    /// Listens at the address for which this process was started, out of reach of its starter's terminal.
    pub fn inherit() -> io::Result<(Self, Claim)> {
        let (listener, path) = native::inherit()?;
        Ok((Self(listener), Claim::at(&path)?))
    }

    /// The next caller. Dropping the future loses none.
    pub async fn accept(&mut self) -> io::Result<(Reader, Writer)> {
        let (reader, writer) = native::accept(&mut self.0).await?;
        Ok((Box::new(reader), Box::new(writer)))
    }
}
