//! Why a secret was not accepted, or not typed.

use super::placeholder::TOTP;
use crate::{Code, Failure, Remedy, Term};

/// Why a secret was not accepted, or not typed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum SecretError {
    #[error("there is no value for {{{{{0}}}}}")]
    Unknown(String),
    #[error("the field is on {origin}, and the credentials belong to {home}")]
    ForeignOrigin { origin: String, host: String, home: String },
    #[error("the field is in a frame with no origin, such as a sandboxed one, which can't be trusted with a secret")]
    OpaqueOrigin,
    #[error("{0} is plain http and the target is https, so no secret goes there, even if its host is trusted")]
    PlainHttp(String),
    #[error("{{{{{name}}}}} is typed only into a password field, and {target} is not one")]
    NotPasswordField { name: String, target: String },
    #[error("this one-time code has been submitted already; run again when there is a new one")]
    CodeSpent,
    #[error("the key for one-time codes is neither a base32 key nor an otpauth:// URL; it is the key, not a code")]
    BadTotpKey,
    #[error("the command for {{{{{name}}}}} gave no secret: {cause}")]
    NotFetched { name: String, cause: String },
    #[error("{0:?} is not a host; give a name such as sso.example.com")]
    BadHost(String),
}

impl SecretError {
    /// A name for the kind of error that programs can rely on.
    pub fn code(&self) -> Code {
        match self {
            Self::Unknown(_) => Code::SecretUnknown,
            Self::ForeignOrigin { .. } | Self::OpaqueOrigin => Code::SecretForeignOrigin,
            Self::PlainHttp(_) => Code::SecretPlainHttp,
            Self::NotPasswordField { .. } => Code::SecretWrongField,
            Self::CodeSpent => Code::CodeSpent,
            Self::BadTotpKey => Code::TotpKeyInvalid,
            Self::NotFetched { .. } => Code::SecretCommandFailed,
            Self::BadHost(_) => Code::HostInvalid,
        }
    }
}

impl From<SecretError> for Failure {
    fn from(error: SecretError) -> Self {
        let remedy = match &error {
            SecretError::Unknown(name) => Some(Remedy::set(Term::Secret(name.clone()))),
            SecretError::ForeignOrigin { host, .. } => Some(Remedy::Allow(Term::TrustHost, Some(host.clone()))),
            SecretError::NotFetched { .. } => Some(Remedy::Check(vec![Term::SecretCommand])),
            SecretError::BadTotpKey => Some(Remedy::Check(vec![Term::Secret(TOTP.to_owned())])),
            _ => None,
        };
        Self::new(error.code(), error).with_remedy(remedy)
    }
}
