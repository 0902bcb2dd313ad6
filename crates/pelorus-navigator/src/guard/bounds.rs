//! The addresses that a planner may open, and the files that it may upload.

use std::path::{Path, PathBuf};

use pelorus_core::{Action, Scope, Site};
use url::Url;

use super::refusal::Refusal;

/// What the user has opened up to planners.
#[derive(Clone, Debug, Default)]
pub struct Bounds {
    /// The allowed and the trusted hosts.
    pub hosts: Scope,
    /// Files, and folders of files.
    pub files: Vec<PathBuf>,
}

impl Bounds {
    /// The action with its address made absolute, if a planner may take it. `sites` are the job's
    /// own, and `user_words` are what the user wrote, which may name addresses and files.
    pub(crate) fn admit(
        &self,
        action: Action,
        page: &Url,
        sites: &[Site],
        user_words: &str,
    ) -> Result<Action, Refusal> {
        let Action::Open { url } = &action else { return self.admit_files(action, user_words) };
        let url = page.join(url.trim()).map_err(|_| Refusal::NotWeb(url.clone())).and_then(on_the_web)?;
        let named = mentions(user_words).filter_map(|word| Site::of(&Url::parse(word).ok()?));
        if self.hosts.contains(&url) || sites.iter().cloned().chain(named).any(|site| site.contains(&url)) {
            return Ok(Action::Open { url: url.into() });
        }
        Err(Refusal::ForeignHost {
            origin: url.origin().ascii_serialization(),
            host: url.host_str().unwrap_or_default().to_owned(),
        })
    }

    /// The action, if a program that calls on the user's behalf may take it: that one chooses its own hosts.
    pub fn admit_from_caller(&self, action: Action) -> Result<Action, Refusal> {
        match action {
            Action::Open { url } => {
                let url = Url::parse(&url).map_err(|_| Refusal::NotWeb(url)).and_then(on_the_web)?;
                Ok(Action::Open { url: url.into() })
            }
            action => self.admit_files(action, ""),
        }
    }

    fn admit_files(&self, action: Action, user_words: &str) -> Result<Action, Refusal> {
        let Action::Upload { files, .. } = &action else { return Ok(action) };
        // Real paths, so that neither `..` nor a link leads out of an allowed folder.
        let real = |path: &Path| path.canonicalize().ok();
        let allowed: Vec<PathBuf> = self.files.iter().filter_map(|path| real(path)).collect();
        let named: Vec<PathBuf> =
            mentions(user_words).filter_map(|word| real(Path::new(word))).filter(|path| path.is_file()).collect();
        let is_allowed = |file: &PathBuf| match real(file) {
            Some(file) => named.contains(&file) || allowed.iter().any(|allowed| file.starts_with(allowed)),
            // The upload will say that the user's file is missing.
            None => mentions(user_words).any(|word| Path::new(word) == file),
        };
        match files.iter().find(|file| !is_allowed(file)) {
            Some(file) => Err(Refusal::UnnamedFile(file.clone())),
            None => Ok(action),
        }
    }
}

fn on_the_web(url: Url) -> Result<Url, Refusal> {
    if Site::of(&url).is_some() { Ok(url) } else { Err(Refusal::NotWeb(url.into())) }
}

/// The words and the quoted phrases of a text, with and without the punctuation around them.
pub(super) fn mentions(text: &str) -> impl Iterator<Item = &str> {
    let quoted = ['"', '\'', '`'].into_iter().flat_map(|quote| text.split(quote).skip(1).step_by(2));
    let curly = text.split('“').skip(1).filter_map(|rest| rest.split('”').next());
    let words = text.split_whitespace().flat_map(|word| {
        let bare = word.trim_start_matches(['(', '<', '"', '\'', '`']);
        [word, bare.trim_end_matches([')', '>', '"', '\'', '`', '.', ',', ';', ':'])]
    });
    quoted.chain(curly).chain(words).filter(|word| !word.is_empty())
}
