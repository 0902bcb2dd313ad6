//! Where a list is.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use url::{Position, Url};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Source {
    /// `-` is stdin.
    File(PathBuf),
    Web(Url),
}

impl Source {
    pub fn named(name: &Path) -> Self {
        let url = name.to_str().and_then(|name| Url::parse(name).ok());
        url.filter(is_web).map_or_else(|| Self::File(name.to_owned()), Self::Web)
    }

    /// The sitemap that this index names. One on the web can't name a file.
    pub fn join(&self, name: &str) -> Option<Self> {
        match (self, Self::named(Path::new(name))) {
            (Self::Web(index), _) => index.join(name).ok().filter(is_web).map(Self::Web),
            (Self::File(index), Self::File(path)) => Some(Self::File(index.parent()?.join(path))),
            (Self::File(_), web) => Some(web),
        }
    }

    pub fn is_named_csv(&self) -> bool {
        let name = self.to_string().to_lowercase();
        matches!(name.trim_end_matches(".gz").rsplit('.').next(), Some("csv" | "tsv"))
    }
}

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

impl fmt::Display for Source {
    /// Without a password or a query, which may hold a key.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Web(url) => write!(f, "{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPath]),
        }
    }
}
