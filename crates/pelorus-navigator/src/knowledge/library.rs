//! All the notes, and those that bear on a page.

use std::{
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
};

use pelorus_aria::Snapshot;
use pelorus_core::{Account, PASSWORD, TOTP, USERNAME, Vault, read_text};
use secrecy::SecretString;
use url::Url;
use walkdir::WalkDir;

use super::{KnowledgeError, note::Note, values::Values};

const LARGEST_FILE: u64 = 1 << 20;
const MOST_FILES: usize = 5000;

/// Where the user's notes are, and what they may refer to.
#[derive(Clone, Debug, Default)]
pub struct KnowledgeSources {
    /// A folder whose `*.md` files are read at any depth, or one file. It may be missing.
    pub folder: Option<PathBuf>,
    /// Files or folders that must exist.
    pub files: Vec<PathBuf>,
    /// A note for every page.
    pub text: Option<String>,
    /// All that `${env.NAME}` may read.
    pub variables: BTreeMap<String, SecretString>,
    /// All that `${config.a.b}` may read.
    pub config: BTreeMap<String, String>,
}

/// The user's notes on a site.
#[derive(Default)]
pub struct Knowledge {
    notes: Vec<Note>,
    /// The placeholders that only notes have given a value, and that hold only on those notes' pages.
    noted_only: Vec<&'static str>,
}

impl fmt::Debug for Knowledge {
    /// A note's prose may hold a secret.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Knowledge").finish_non_exhaustive()
    }
}

impl Knowledge {
    /// Reads the notes, and moves their secrets into `secrets`.
    pub fn load(sources: &KnowledgeSources, secrets: &Vault) -> Result<Self, KnowledgeError> {
        let missing: Vec<&str> = [USERNAME, PASSWORD].into_iter().filter(|name| !secrets.has(name)).collect();
        let mut values = Values::new(sources, secrets);
        let mut notes = Vec::new();
        for source in sources.folder.iter().filter(|folder| folder.exists()).chain(&sources.files) {
            for path in files_of(source)? {
                notes.push(Note::parse(&path.display().to_string(), &read_text(&path, LARGEST_FILE)?, &mut values)?);
            }
        }
        if let Some(text) = &sources.text {
            notes.push(Note::parse("the knowledge text", text, &mut values)?);
        }
        Ok(Self { notes, noted_only: missing.into_iter().filter(|name| secrets.has(name)).collect() })
    }

    fn about<'a>(&'a self, urls: &'a [&Url], snapshot: &'a Snapshot) -> impl Iterator<Item = &'a Note> {
        self.notes.iter().filter(|note| urls.iter().any(|url| note.is_about(url, snapshot)))
    }

    /// The notes on any of these addresses.
    pub(crate) fn text(&self, urls: &[&Url], snapshot: &Snapshot, secrets: &Vault) -> String {
        // One note may spell out what another gives under a key. To mask all notes ahead would cost their square.
        secrets.masked(self.about(urls, snapshot).map(|note| note.body.as_str()).collect::<Vec<_>>().join("\n\n"))
    }

    /// The credentials for these addresses: the user's own, or else those of the first note that has any.
    pub(crate) fn account(&self, urls: &[&Url], snapshot: &Snapshot, secrets: &Vault, supplied: &[String]) -> Account {
        let own = |name: &str| {
            let is_own = !self.noted_only.contains(&name) || supplied.iter().any(|supplied| supplied == name);
            (secrets.has(name) && is_own).then(|| name.to_owned())
        };
        let accounts = || self.about(urls, snapshot).map(|note| &note.account);
        let complete = accounts().find(|account| account.password.is_some());
        Account {
            username: own(USERNAME)
                .or_else(|| complete.into_iter().chain(accounts()).find_map(|account| account.username.clone())),
            password: own(PASSWORD).or_else(|| complete?.password.clone()),
            code: own(TOTP),
        }
    }

    /// Whether any note gives a password.
    pub fn has_password(&self) -> bool {
        self.notes.iter().any(|note| note.account.password.is_some())
    }
}

fn files_of(source: &Path) -> Result<Vec<PathBuf>, KnowledgeError> {
    if !source.is_dir() {
        return Ok(vec![source.to_owned()]);
    }
    let mut files = Vec::new();
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(source).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let entry = entry?;
        if entry.file_type().is_file()
            && entry.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"))
        {
            files.push(entry.into_path());
        }
        if files.len() > MOST_FILES {
            return Err(KnowledgeError::TooMany { folder: source.display().to_string(), limit: MOST_FILES });
        }
    }
    Ok(files)
}
