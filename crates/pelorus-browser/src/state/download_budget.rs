//! Keeps a context's downloads from filling the disk.

use std::{fs, path::PathBuf};

use rustc_hash::FxHashMap;

use crate::options::ContextOptions;

/// Dropping it removes the parts of unfinished downloads, which a browser that is ended leaves behind.
pub(crate) struct DownloadBudget {
    folder: Option<PathBuf>,
    /// The bytes that the finished ones have left over.
    left: u64,
    /// The size of each unfinished one, by its id.
    under_way: FxHashMap<String, u64>,
}

impl DownloadBudget {
    pub fn new(options: &ContextOptions) -> Self {
        Self { folder: options.downloads.clone(), left: options.download_limit, under_way: FxHashMap::default() }
    }

    pub fn has(&self, id: &str) -> bool {
        self.under_way.contains_key(id)
    }

    /// Notes a download's size as far as it is known, and tells whether it fits beside the others.
    pub fn admit(&mut self, id: &str, size: u64) -> bool {
        self.under_way.insert(id.to_owned(), size);
        self.under_way.values().fold(0, |sum: u64, size| sum.saturating_add(*size)) <= self.left
    }

    pub fn keep(&mut self, id: &str) {
        self.left = self.left.saturating_sub(self.under_way.remove(id).unwrap_or_default());
    }

    pub fn discard(&mut self, id: &str) {
        self.under_way.remove(id);
        self.remove_files(id);
    }

    fn remove_files(&self, id: &str) {
        // A remote browser chooses the id, which must not lead out of the folder.
        let is_plain = id.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-');
        if let Some(folder) = self.folder.as_ref().filter(|_| is_plain) {
            for name in [id.to_owned(), format!("{id}.crdownload")] {
                drop(fs::remove_file(folder.join(name)));
            }
        }
    }
}

impl Drop for DownloadBudget {
    fn drop(&mut self) {
        self.under_way.keys().for_each(|id| self.remove_files(id));
    }
}
