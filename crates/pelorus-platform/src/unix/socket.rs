use std::{
    env,
    fs::{self, File, Permissions},
    hash::{DefaultHasher, Hash, Hasher},
    io,
    os::{
        fd::{AsFd, OwnedFd},
        unix::{
            fs::{MetadataExt, PermissionsExt},
            net::{UnixListener, UnixStream},
        },
    },
    path::{self, Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};

use super::files::SHORT_TEMP_FOLDER;

pub const FOLDER_VARIABLE: &str = "XDG_RUNTIME_DIR";
/// The shortest limit on a socket's path, that of macOS; Linux allows 107 bytes.
const LONGEST_PATH: usize = 103;

pub type Connection = UnixStream;
pub type Listener = tokio::net::UnixListener;
/// The socket's inode.
pub type Identity = u64;

fn user() -> u32 {
    rustix::process::geteuid().as_raw()
}

pub fn path(name: &str) -> io::Result<PathBuf> {
    let is_own = |folder: &PathBuf| fs::metadata(folder).is_ok_and(|folder| folder.uid() == user());
    let shared_name = format!("pelorus-{}", user());
    let folder = match env::var_os(FOLDER_VARIABLE).map(PathBuf::from).filter(is_own) {
        Some(runtime) => runtime.join("pelorus"),
        None => env::temp_dir().join(&shared_name),
    };
    let socket = path::absolute(folder)?.join(format!("{name}.sock"));
    if socket.as_os_str().len() <= LONGEST_PATH {
        return Ok(socket);
    }
    let mut hasher = DefaultHasher::new();
    socket.hash(&mut hasher);
    Ok(Path::new(SHORT_TEMP_FOLDER).join(shared_name).join(format!("{:016x}.sock", hasher.finish())))
}

pub fn is_private(folder: &Path) -> io::Result<bool> {
    let found = fs::symlink_metadata(folder)?;
    Ok(found.is_dir() && found.uid() == user() && found.mode() & 0o777 == 0o700)
}

pub fn open_lock(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

pub fn identity(path: &Path) -> io::Result<Identity> {
    Ok(fs::metadata(path)?.ino())
}

pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

pub fn connect(path: &Path) -> io::Result<Connection> {
    UnixStream::connect(path)
}

pub fn set_timeout(connection: &mut Connection, timeout: Duration) -> io::Result<()> {
    connection.set_read_timeout(Some(timeout))?;
    connection.set_write_timeout(Some(timeout))
}

/// Binds the socket here and hands it to the server as its stdin, so nobody has to wait for it to listen.
pub fn start(path: &Path, mut server: Command) -> io::Result<Connection> {
    let listener = UnixListener::bind(path)?;
    fs::set_permissions(path, Permissions::from_mode(0o600))?;
    let connection = connect(path)?;
    server.stdin(OwnedFd::from(listener)).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    Ok(connection)
}

pub fn inherit() -> io::Result<(Listener, PathBuf)> {
    let listener = UnixListener::from(io::stdin().as_fd().try_clone_to_owned()?);
    let path = listener.local_addr()?.as_pathname().ok_or(io::ErrorKind::AddrNotAvailable)?.to_owned();
    listener.set_nonblocking(true)?;
    // A child that inherited the socket would keep it open, unanswered, after this process.
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    // Out of the starter's session, its Ctrl-C and hang-up no longer come here.
    rustix::process::setsid().ok();
    Ok((Listener::from_std(listener)?, path))
}

pub async fn accept(listener: &mut Listener) -> io::Result<(OwnedReadHalf, OwnedWriteHalf)> {
    Ok(listener.accept().await?.0.into_split())
}
