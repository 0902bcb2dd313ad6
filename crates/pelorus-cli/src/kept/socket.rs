//! Where a kept-open browser listens: a socket in a folder that only its owner can enter.

use std::{
    env,
    fs::{self, DirBuilder},
    hash::{DefaultHasher, Hash, Hasher},
    io,
    os::unix::fs::{DirBuilderExt, MetadataExt},
    path::{self, Path, PathBuf},
};

use super::error::KeptError;

/// The shortest limit on a socket's path, that of macOS; Linux allows 107 bytes.
const LONGEST_PATH: usize = 103;

/// The socket of the browser with this name. Its folder exists and is private.
pub fn path(name: &str) -> Result<PathBuf, KeptError> {
    let user = rustix::process::geteuid().as_raw();
    let is_own = |folder: &PathBuf| fs::metadata(folder).is_ok_and(|folder| folder.uid() == user);
    let shared_name = format!("pelorus-{user}");
    let mut folder = match env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from).filter(is_own) {
        Some(runtime) => runtime.join("pelorus"),
        None => env::temp_dir().join(&shared_name),
    };
    folder = path::absolute(&folder).unwrap_or(folder);
    let mut socket = folder.join(format!("{name}.sock"));
    if socket.as_os_str().len() > LONGEST_PATH {
        let mut hasher = DefaultHasher::new();
        socket.hash(&mut hasher);
        folder = Path::new("/tmp").join(shared_name);
        socket = folder.join(format!("{:016x}.sock", hasher.finish()));
    }
    match private_folder(&folder, user) {
        Ok(true) => Ok(socket),
        Ok(false) => Err(KeptError::NotPrivate(folder)),
        Err(cause) => Err(KeptError::Socket { path: folder, cause }),
    }
}

/// Makes the folder if it is missing, and tells whether it is this user's alone.
fn private_folder(folder: &Path, user: u32) -> io::Result<bool> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = fs::symlink_metadata(folder)?;
    Ok(found.is_dir() && found.uid() == user && found.mode() & 0o777 == 0o700)
}

/// One socket file. Its path may be gone later, or be another keeper's.
pub struct Identity {
    path: PathBuf,
    inode: u64,
}

impl Identity {
    pub fn of(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.to_owned(), inode: fs::metadata(path)?.ino() })
    }

    /// Whether callers can still find it.
    pub fn is_in_place(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|file| file.ino() == self.inode)
    }

    pub fn remove(&self) {
        if self.is_in_place() {
            drop(fs::remove_file(&self.path));
        }
    }
}
