//! The session that a browser works with, and the file that it is kept in.

use std::{
    io,
    path::{self, Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use jiff::Timestamp;
use pelorus_core::{FileError, PageError, StorageState};

use super::{
    file,
    lock::SessionLock,
    merge,
    tokens::{has_rotated, tokens},
};
use crate::error::Error;

#[derive(Default)]
pub(crate) struct SessionStore {
    file: Option<SessionFile>,
    /// The last state that is known to work. New contexts and tabs start from it.
    state: Option<Arc<StorageState>>,
    lock: Option<SessionLock>,
}

struct SessionFile {
    /// As the user named it.
    name: PathBuf,
    /// The working folder may change while a browser stays open.
    path: PathBuf,
    /// What it held when it was last read or written here.
    contents: Option<Arc<StorageState>>,
}

impl SessionStore {
    /// Reads the file, if one is named.
    pub fn open(name: Option<&Path>) -> Result<Self, Error> {
        let Some(name) = name else { return Ok(Self::default()) };
        let state = file::read(name)?.map(Arc::new);
        let path = path::absolute(name).unwrap_or_else(|_| name.to_owned());
        Ok(Self { file: Some(SessionFile { name: name.to_owned(), path, contents: state.clone() }), state, lock: None })
    }

    /// The same, but after any other run that may replace the session's tokens, and keeping later ones waiting until
    /// [`unlock`](Self::unlock). With `will_log_in`, runs that find no session also take turns, and share one login.
    pub async fn open_in_turn(
        name: Option<&Path>,
        will_log_in: bool,
        patience: Duration,
        on_wait: impl FnOnce(&Path),
    ) -> Result<Self, Error> {
        let store = Self::open(name)?;
        let Some(name) = name else { return Ok(store) };
        let needs_turn = |store: &Self| store.has_tokens() || (will_log_in && store.state.is_none());
        if !needs_turn(&store) {
            return Ok(store);
        }
        let lock = match SessionLock::take(name, patience, || on_wait(name)).await {
            Ok(lock) => lock,
            Err(error) if error.kind() == io::ErrorKind::TimedOut => {
                return Err(
                    PageError::Timeout(format!("another run that uses {}, and is stopped", name.display())).into()
                );
            }
            // Where no lock can be made, as in a read-only folder, no run can write the file either.
            Err(_) => return Ok(store),
        };
        let store = Self::open(Some(name))?;
        Ok(Self { lock: needs_turn(&store).then_some(lock), ..store })
    }

    pub fn unlock(&mut self) {
        self.lock = None;
    }

    /// The file, as the user named it.
    pub fn name(&self) -> Option<&Path> {
        self.file.as_ref().map(|file| file.name.as_path())
    }

    /// Whether `name` is its file.
    pub fn is_kept_in(&self, name: &Path) -> bool {
        self.file.as_ref().is_some_and(|file| path::absolute(name).is_ok_and(|path| path == file.path))
    }

    pub fn state(&self) -> Option<&Arc<StorageState>> {
        self.state.as_ref()
    }

    /// Whether the session has anything that looks like a token which a site may replace on use.
    pub fn has_tokens(&self) -> bool {
        self.state.as_ref().is_some_and(|state| !tokens(state).is_empty())
    }

    pub fn has_refresh_token(&self) -> bool {
        self.state.as_ref().is_some_and(|state| tokens(state).values().flatten().any(|token| token.is_refresh))
    }

    /// Takes the state after a new login, whole.
    pub fn replace(&mut self, state: StorageState) {
        self.state = Some(Arc::new(state));
    }

    /// Takes as much of the browser's state as can be trusted, and tells whether the site has replaced a token.
    pub fn update(&mut self, now: StorageState, is_logged_in: bool) -> bool {
        let Some(known) = &self.state else {
            self.replace(now);
            return false;
        };
        let time = Timestamp::now().as_second();
        let kept =
            if is_logged_in { merge::while_logged_in(known, now, time) } else { merge::while_in_doubt(known, &now) };
        let rotated = has_rotated(known, &kept);
        self.replace(kept);
        rotated
    }

    /// Whether the file holds a session whose tokens have been replaced since.
    pub fn is_file_spent(&self) -> bool {
        let contents = self.file.as_ref().and_then(|file| file.contents.as_ref());
        contents.zip(self.state.as_ref()).is_some_and(|(contents, state)| has_rotated(contents, state))
    }

    /// Writes the session. Unless it comes from a new login, it gives way to one that another run has written meanwhile.
    /// Tells whether it was written.
    pub fn save(&mut self, is_new_login: bool) -> Result<bool, FileError> {
        let (Some(file), Some(state)) = (&mut self.file, &self.state) else { return Ok(false) };
        let on_disk = file::read_if_usable(&file.path);
        if !is_new_login && on_disk.is_some() && on_disk.as_ref() != file.contents.as_deref() {
            return Ok(false);
        }
        file.contents = Some(Arc::new(file::write(&file.path, StorageState::clone(state), on_disk.as_ref())?));
        Ok(true)
    }

    /// The error of loading the session into a browser, with the file's name if the file is at fault.
    pub fn blame(&self, error: PageError) -> Error {
        match (self.name(), error) {
            (Some(path), PageError::Session(cause)) => Error::SessionRefused { path: path.to_owned(), cause },
            (_, error) => error.into(),
        }
    }
}
