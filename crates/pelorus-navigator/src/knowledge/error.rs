//! Why the knowledge files can't be used.

use pelorus_core::{FileError, SecretError};

/// Why the knowledge files can't be used. Every message names the file.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum KnowledgeError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("could not read the knowledge folder: {0}")]
    Folder(#[from] walkdir::Error),
    #[error("{folder} holds more than {limit} knowledge files; check that it is the right folder")]
    TooMany { folder: String, limit: usize },
    #[error("{source_name}: its front matter can't be read: {cause}")]
    FrontMatter { source_name: String, cause: String },
    #[error(
        "{source_name} uses ${{env.{name}}}, which has no value here; set {name} in .env, or set it and pass --secret {name}"
    )]
    Unset { source_name: String, name: String },
    #[error("{source_name}: {cause}")]
    Secret { source_name: String, cause: SecretError },
}
