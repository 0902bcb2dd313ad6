//! Why a secret was not accepted, or not typed.

use super::{PASSWORD, TOTP, USERNAME};

/// Why a secret was not accepted, or not typed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum SecretError {
    #[error("there is no value for {{{{{0}}}}}; {advice}", advice = how_to_supply(.0))]
    Unknown(String),
    #[error(
        "the field is on {origin}, and the credentials belong to {home}; if it may have them, pass --trust-host {host}"
    )]
    ForeignOrigin { origin: String, host: String, home: String },
    #[error("the field is in a frame with no origin, such as a sandboxed one, which no --trust-host can admit")]
    OpaqueOrigin,
    #[error("{0} is plain http and the target is https, so no secret goes there, even with --trust-host")]
    PlainHttp(String),
    #[error("{{{{{name}}}}} is typed only into a password field, and {target} is not one")]
    NotPasswordField { name: String, target: String },
    #[error("this one-time code has been submitted already; run again when there is a new one")]
    CodeSpent,
    #[error("PELORUS_TOTP_SECRET is neither a base32 key nor an otpauth:// URL; it is the key, not a code")]
    BadTotpKey,
    #[error("{0:?} is not a host; give a name such as sso.example.com")]
    BadHost(String),
}

impl SecretError {
    /// A name for the kind of error that programs can rely on.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unknown(_) => "secret-unknown",
            Self::ForeignOrigin { .. } | Self::OpaqueOrigin => "secret-foreign-origin",
            Self::PlainHttp(_) => "secret-plain-http",
            Self::NotPasswordField { .. } => "secret-wrong-field",
            Self::CodeSpent => "code-spent",
            Self::BadTotpKey => "totp-key-invalid",
            Self::BadHost(_) => "host-invalid",
        }
    }
}

fn how_to_supply(name: &str) -> String {
    match name {
        USERNAME => "set PELORUS_USERNAME".to_owned(),
        PASSWORD => "set PELORUS_PASSWORD".to_owned(),
        TOTP => "set PELORUS_TOTP_SECRET".to_owned(),
        name => format!("pass it with --secret {name}"),
    }
}
