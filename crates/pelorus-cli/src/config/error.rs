//! What can be wrong with the configuration. No message repeats a value, since it may be a secret.

use std::path::PathBuf;

use pelorus::Failure;
use pelorus_core::{Code, FileError};

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{}, line {line}: {cause}", path.display())]
    Line { path: PathBuf, line: usize, cause: String },
    #[error("{setting}: {cause}")]
    Value { setting: String, cause: String },
    #[error(
        "{file} sets {what}, which a file that is merely found in the working folder may not; \
         if you trust the file, name it with `{flag} {file}`"
    )]
    Untrusted { file: &'static str, what: String, flag: &'static str },
    #[error("--secret {0} names a variable that is unset or empty; export it, or put it in .env")]
    SecretUnset(String),
}

impl ConfigError {
    pub fn value(setting: &str, cause: impl Into<String>) -> Self {
        Self::Value { setting: setting.to_owned(), cause: cause.into() }
    }
}

impl From<ConfigError> for Failure {
    fn from(error: ConfigError) -> Self {
        Self::new(Code::Config, error)
    }
}
