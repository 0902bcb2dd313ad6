//! Why there is no browser.

use std::{io, path::PathBuf};

use pelorus_core::{Code, Failure, Remedy, Term};
use pelorus_platform::system;

/// How much of what a browser printed goes into a message.
const LONGEST_QUOTE: usize = 600;

const HOW_TO_ALLOW: &str = "start Chrome 144 or newer, turn remote debugging on at chrome://inspect/#remote-debugging";

/// Why a browser could not be started or reached.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum LaunchError {
    #[error("no Chromium, Chrome or Edge{} was found", if *headed { " with a window" } else { "" })]
    NotFound { headed: bool },
    #[error("{}", tried.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))]
    NotStarted { tried: Vec<FailedStart>, headed: bool },
    #[error("could not make a browser profile in {}: {cause}; point TMPDIR at a folder with room to write", folder.display())]
    Profile { folder: PathBuf, cause: io::Error },
    #[error("a visible window needs a display; set DISPLAY, or run under xvfb-run")]
    NoDisplay,
    #[error("could not trust the certificate authority in {}: {cause}", file.display())]
    Authority { file: PathBuf, cause: String },
    #[error(
        "a certificate authority can be added only to a browser that pelorus starts; add it where that browser runs"
    )]
    ForeignAuthority,
    #[error(
        "could not attach to the browser at {host}: {cause}; check that it runs and that the address is its debugging address"
    )]
    Attach { host: String, cause: String },
    #[error("no running Chrome takes connections; {HOW_TO_ALLOW}")]
    NoOwnBrowser,
    #[error("could not attach to your Chrome: {0}; {HOW_TO_ALLOW}, and allow the connection when it asks")]
    NoConsent(String),
    #[error("your own Chrome keeps its own proxy and certificate authorities; set them there")]
    OwnNetwork,
    #[error("a profile is only for a browser on this machine, and not for one at a debugging address or on a grid")]
    RemoteProfile,
    #[error("could not use {} as a profile: {cause}", folder.display())]
    LastingProfile { folder: PathBuf, cause: io::Error },
    #[error("another pelorus is using the profile {}; close its browser, or name another folder", .0.display())]
    ProfileInUse(PathBuf),
}

/// A program that gave no working browser.
#[derive(Debug, thiserror::Error)]
#[error("the browser {} {cause}", program.display())]
pub struct FailedStart {
    /// What was run.
    pub program: PathBuf,
    /// What went wrong.
    pub cause: StartError,
}

/// Why one program gave no working browser. Each message continues a sentence about that program.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum StartError {
    #[error("could not be run: {0}")]
    Spawn(io::Error),
    #[error(
        "has no usable sandbox, because AppArmor denies it user namespaces, as on Ubuntu since 23.10 \
         (Google Chrome's own package has a profile that allows them)"
    )]
    AppArmor,
    #[error("has no usable sandbox, which needs user namespaces or, on Debian, the package chromium-sandbox")]
    NoSandbox,
    #[error("needs the library {0}, which is not installed (a distribution's own Chromium brings all that it needs)")]
    MissingLibrary(String),
    #[error("is a snap, which did not start{}", quoted(.0))]
    Snap(String),
    #[error("is a snap, to which no certificate authority can be added")]
    SnapAuthority,
    #[error("did not start{}", quoted(.0))]
    Exited(String),
}

fn quoted(said: &str) -> String {
    if said.is_empty() { String::new() } else { format!(" and said {said:?}") }
}

impl StartError {
    /// The cause, from what the browser printed. It tells in no other way.
    pub(super) fn diagnose(printed: &str, is_snap: bool) -> Self {
        let about_sandbox = ["No usable sandbox", "SUID sandbox helper binary", "Failed to move to new namespace"];
        if about_sandbox.iter().any(|words| printed.contains(words)) && !is_snap {
            return if system::apparmor_restricts_namespaces() { Self::AppArmor } else { Self::NoSandbox };
        }
        let after_loader = printed.split_once("error while loading shared libraries: ");
        if let Some((library, _)) = after_loader.and_then(|(_, rest)| rest.split_once(':')) {
            return Self::MissingLibrary(library.to_owned());
        }
        // Harmless complaints come before a fatal one, and a stack trace after it.
        let fatal = printed.lines().find(|line| line.contains(":FATAL:"));
        let said = fatal.unwrap_or(printed).trim().chars().take(LONGEST_QUOTE).collect();
        if is_snap { Self::Snap(said) } else { Self::Exited(said) }
    }
}

impl From<LaunchError> for Failure {
    fn from(error: LaunchError) -> Self {
        let named = Remedy::set(Term::Browser);
        let remedy = match &error {
            LaunchError::NotFound { headed } => Some(Remedy::AnyOf(vec![install(*headed), named])),
            LaunchError::NotStarted { tried, headed } => Some(match tried.first().map(|first| &first.cause) {
                // A fetched browser would fail in the same way.
                Some(StartError::AppArmor | StartError::NoSandbox) => Remedy::AnyOf(vec![named, Remedy::GiveUpSandbox]),
                Some(StartError::MissingLibrary(_)) => return Self::new(Code::NoBrowser, error),
                _ => Remedy::AnyOf(vec![install(*headed), named]),
            }),
            LaunchError::NoDisplay => Some(Remedy::LeaveOut(Term::Headed)),
            LaunchError::ForeignAuthority => Some(Remedy::LeaveOut(Term::CaFile)),
            _ => None,
        };
        Self::new(Code::NoBrowser, error).with_remedy(remedy)
    }
}

fn install(headed: bool) -> Remedy {
    Remedy::InstallBrowser(if headed { Term::InstallHeaded } else { Term::Install })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_is_picked_out_of_what_the_browser_printed() {
        let cases = [
            (
                "[9:9:FATAL:zygote_host_impl_linux.cc:129] No usable sandbox! If you…\n#0 0x55",
                false,
                "no usable sandbox",
            ),
            ("The SUID sandbox helper binary was found, but is not configured correctly.", false, "no usable sandbox"),
            (
                "shell: error while loading shared libraries: libnss3.so: cannot open shared object file",
                false,
                "needs the library libnss3.so,",
            ),
            ("[9:ERROR:bus.cc] no bus\n[9:FATAL:a.cc] Too long\n#0 0x55", false, "said \"[9:FATAL:a.cc] Too long\""),
            ("snap install chromium\n", true, "is a snap, which did not start and said \"snap install chromium\""),
        ];
        for (printed, is_snap, words) in cases {
            let cause = StartError::diagnose(printed, is_snap).to_string();
            assert!(cause.contains(words), "{cause}");
        }
        assert_eq!(StartError::diagnose("\n", false).to_string(), "did not start");
    }
}
