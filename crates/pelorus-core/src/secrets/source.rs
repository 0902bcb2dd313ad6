//! Secrets that are asked for only when they are first needed, as from a password manager.

use std::sync::Arc;

use async_trait::async_trait;
use secrecy::SecretString;

/// Where a secret comes from.
#[async_trait]
pub trait SecretSource: Send + Sync {
    /// Tells it from other sources. A value is fetched again only if its source has changed.
    fn id(&self) -> &str;

    /// The secret, or why there is none.
    async fn fetch(&self) -> Result<SecretString, String>;
}

pub(super) type SharedSource = Arc<dyn SecretSource>;
