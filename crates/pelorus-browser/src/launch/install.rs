//! Fetches Chrome for Testing into the user's cache.

use std::{
    env::consts,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use pelorus_core::{Code, Failure, root_cause};
use reqwest::{Client, StatusCode};
use serde::{Deserialize, Serialize};
use url::{Position, Url};
use zip::ZipArchive;

use super::{
    downloads,
    find::FULL_BROWSERS,
    program::HEADLESS_SHELLS,
    release::{Entry, Release},
};

const PUBLISHED_INDEX: &str = "https://googlechromelabs.github.io/chrome-for-testing";
const LONGEST_SILENCE: Duration = Duration::from_mins(1);
const LARGEST_INDEX: u64 = 16 << 20;
/// For an archive, and for what it holds. A full Chrome is less than half of this.
const LARGEST_BROWSER: u64 = 2 << 30;

/// Which browser to fetch, and from where.
#[derive(Clone, Debug, Default)]
pub struct InstallOptions {
    /// The stable one by default.
    pub release: Release,
    /// Fetch the full browser, which can show a window, and not the headless shell.
    pub headed: bool,
    /// A mirror of the folder in which Chrome for Testing publishes its index.
    pub index: Option<Url>,
    /// A proxy to use in place of the system's.
    pub proxy: Option<Url>,
}

/// A browser in the cache.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Installed {
    /// Such as `152.0.7977.54`.
    pub version: String,
    /// The program.
    pub path: PathBuf,
    /// Whether it was fetched now, and not before.
    pub fetched: bool,
    #[serde(skip)]
    others: Vec<PathBuf>,
}

/// Why no browser was fetched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum InstallError {
    #[error("could not fetch {address}: {cause}; check the network, and HTTPS_PROXY if it needs a proxy")]
    Fetch { address: String, cause: String },
    #[error("{address} answered with the status {status}; check the release, and the mirror if one is named")]
    Status { address: String, status: u16 },
    #[error("{address} is larger than the limit of {} MB", limit >> 20)]
    TooLarge { address: String, limit: u64 },
    #[error("{address} is not an index of Chrome for Testing: {cause}")]
    Index { address: String, cause: serde_json::Error },
    #[error("{address} does not list the release {release}")]
    NoRelease { address: String, release: Release },
    #[error(
        "Chrome for Testing {version} has no {product} for {} on {}; install your system's Chromium",
        consts::OS,
        consts::ARCH
    )]
    NoBuild { version: String, product: &'static str },
    #[error("could not unpack {address}: {cause}")]
    Archive { address: String, cause: String },
    #[error("this user has no home folder to keep a browser in; set HOME")]
    NoHome,
    #[error("could not write to {}: {cause}", folder.display())]
    Write { folder: PathBuf, cause: io::Error },
}

impl From<InstallError> for Failure {
    fn from(error: InstallError) -> Self {
        Self::new(Code::InstallFailed, error)
    }
}

/// Fetches a browser unless the cache has it. It is found from then on, before any other of its kind on the machine.
///
/// `progress` is told how many bytes of the archive have come, and how many it has if that is known.
pub async fn install_browser(
    options: &InstallOptions,
    progress: impl Fn(u64, Option<u64>),
) -> Result<Installed, InstallError> {
    let (product, names) =
        if options.headed { ("chrome", FULL_BROWSERS) } else { ("chrome-headless-shell", HEADLESS_SHELLS) };
    let folder = downloads::own_folder().ok_or(InstallError::NoHome)?;
    let source = Source::new(options)?;
    let entry = source.look_up(&options.release).await?;
    let version = entry.version.to_string();
    let build = folder.join(format!("{product}-{version}"));
    let others = downloads::entries(&folder)
        .filter(|other| *other != build && downloads::program_in(other, names).is_some())
        .collect();
    if let Some(path) = downloads::program_in(&build, names) {
        return Ok(Installed { version, path, fetched: false, others });
    }

    let address = entry.archive(product).ok_or_else(|| InstallError::NoBuild { version: version.clone(), product })?;
    let unwritable = |cause| InstallError::Write { folder: folder.clone(), cause };
    let unusable = |cause| InstallError::Archive { address: shown(address), cause };
    fs::create_dir_all(&folder).map_err(unwritable)?;
    let mut archive = tempfile::tempfile_in(&folder).map_err(unwritable)?;
    let keep = |bytes: &[u8]| archive.write_all(bytes).map_err(unwritable);
    source.fetch(address, LARGEST_BROWSER, keep, progress).await?;

    // The folder gets its name only when it is whole.
    let draft = tempfile::tempdir_in(&folder).map_err(unwritable)?;
    unpack(archive, draft.path()).map_err(|cause| unusable(root_cause(&cause)))?;
    let no_browser = || unusable(format!("it holds no {product}"));
    downloads::program_in(draft.path(), names).ok_or_else(no_browser)?;
    // Another process may have put the same release there meanwhile. Anything else of that name is damaged.
    if downloads::program_in(&build, names).is_none() {
        fs::remove_dir_all(&build).ok();
        fs::rename(draft.path(), &build).map_err(unwritable)?;
    }
    let path = downloads::program_in(&build, names).ok_or_else(no_browser)?;
    Ok(Installed { version, path, fetched: true, others })
}

impl Installed {
    /// Removes the other fetched releases of its kind. Until then, the newest of them all is found first.
    pub fn remove_others(&self) {
        for other in &self.others {
            if let Err(cause) = fs::remove_dir_all(other) {
                tracing::warn!("could not remove {}: {cause}", other.display());
            }
        }
    }
}

/// The library checks each file's checksum, and refuses paths and links that lead out of the folder.
fn unpack(archive: File, folder: &Path) -> io::Result<()> {
    let mut archive = ZipArchive::new(archive)?;
    if archive.decompressed_size().is_some_and(|size| size > LARGEST_BROWSER.into()) {
        return Err(io::Error::other(format!("it holds more than the limit of {} MB", LARGEST_BROWSER >> 20)));
    }
    Ok(archive.extract(folder)?)
}

/// An address without the password or token that a mirror's may have.
fn shown(address: &Url) -> String {
    format!("{}://{}", address.scheme(), &address[Position::BeforeHost..Position::AfterPath])
}

struct Source {
    client: Client,
    index: Url,
}

impl Source {
    fn new(options: &InstallOptions) -> Result<Self, InstallError> {
        let create = || -> Result<Self, Box<dyn std::error::Error>> {
            let index = options.index.clone().map_or_else(|| PUBLISHED_INDEX.parse(), Ok)?;
            // The index has no checksums, so TLS is all that vouches for the program.
            let mut client = Client::builder().https_only(index.scheme() != "http").read_timeout(LONGEST_SILENCE);
            if let Some(proxy) = &options.proxy {
                client = client.proxy(reqwest::Proxy::all(proxy.clone())?);
            }
            Ok(Self { client: client.connect_timeout(LONGEST_SILENCE).build()?, index })
        };
        create().map_err(|cause| InstallError::Fetch { address: "the index".to_owned(), cause: root_cause(&*cause) })
    }

    async fn look_up(&self, release: &Release) -> Result<Entry, InstallError> {
        let mut address = self.index.clone();
        address.set_path(&format!("{}/{}", self.index.path().trim_end_matches('/'), release.file()));
        let mut text = Vec::new();
        let keep = |bytes: &[u8]| {
            text.extend_from_slice(bytes);
            Ok(())
        };
        self.fetch(&address, LARGEST_INDEX, keep, |_, _| {}).await?;
        let invalid = |cause| InstallError::Index { address: shown(&address), cause };
        let file = serde_json::from_slice(&text).map_err(invalid)?;
        let unlisted = || InstallError::NoRelease { address: shown(&address), release: release.clone() };
        Entry::deserialize(release.within(&file).ok_or_else(unlisted)?).map_err(invalid)
    }

    async fn fetch(
        &self,
        address: &Url,
        limit: u64,
        mut keep: impl FnMut(&[u8]) -> Result<(), InstallError>,
        progress: impl Fn(u64, Option<u64>),
    ) -> Result<(), InstallError> {
        let failed = |error: reqwest::Error| InstallError::Fetch {
            address: shown(address),
            cause: root_cause(&error.without_url()),
        };
        let mut response = self.client.get(address.clone()).send().await.map_err(failed)?;
        if response.status() != StatusCode::OK {
            return Err(InstallError::Status { address: shown(address), status: response.status().as_u16() });
        }
        let (mut received, total) = (0, response.content_length());
        while let Some(bytes) = response.chunk().await.map_err(failed)? {
            received += bytes.len() as u64;
            if received.max(total.unwrap_or(0)) > limit {
                return Err(InstallError::TooLarge { address: shown(address), limit });
            }
            keep(&bytes)?;
            progress(received, total);
        }
        Ok(())
    }
}
