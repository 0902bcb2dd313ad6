//! Why there is no browser.

use std::{io, path::PathBuf};

const INSTALL: &str = "install one with `sudo apt-get install chromium-headless-shell chromium` (Debian) or \
                       `npx playwright install chromium`, or set PELORUS_BROWSER to its path";

/// Why a browser could not be started or reached.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum LaunchError {
    #[error("no Chromium or Chrome was found; {INSTALL}")]
    NotFound,
    #[error("could not run the browser {}: {cause}; {INSTALL}", program.display())]
    Spawn { program: PathBuf, cause: io::Error },
    #[error("could not make a browser profile in {}: {cause}; point TMPDIR at a folder with room to write", folder.display())]
    Profile { folder: PathBuf, cause: io::Error },
    #[error("the browser {} did not start{said}; run `pelorus doctor`, or {INSTALL}", program.display())]
    Exited { program: PathBuf, said: String },
    #[error("a visible window needs a display; set DISPLAY, run under xvfb-run, or leave out --headed")]
    NoDisplay,
    #[error("could not trust the certificate authority in {}: {cause}", file.display())]
    Authority { file: PathBuf, cause: String },
    #[error("--ca-file works only in a browser that pelorus starts; add the authority where that browser runs")]
    ForeignAuthority,
    #[error(
        "could not attach to the browser at {host}: {cause}; check that it runs and that the address is its debugging address"
    )]
    Attach { host: String, cause: String },
}
