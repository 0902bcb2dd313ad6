//! A passkey, as Playwright keeps one under `credentials` in a session file.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A `WebAuthn` credential with its private key. All binary values are in base64url. It has no `Debug`.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Passkey {
    /// The credential's id.
    pub id: String,
    /// The domain that it belongs to.
    pub rp_id: String,
    /// The site's id for the user.
    #[serde(default)]
    pub user_handle: String,
    /// In PKCS #8.
    pub private_key: String,
    /// As a `SubjectPublicKeyInfo`.
    #[serde(default)]
    pub public_key: String,
    /// How often it has signed. A site may refuse a count that has not grown.
    #[serde(default)]
    pub sign_count: u32,
    /// The keys that pelorus does not know, which other tools may need.
    #[serde(flatten)]
    pub unknown: Map<String, Value>,
}

impl Passkey {
    /// Adds it to a list. Of two copies of one passkey, the higher count stays.
    pub fn add_to(self, passkeys: &mut Vec<Self>) {
        let plain = |id: &str| id.trim_end_matches('=').replace('+', "-").replace('/', "_");
        match passkeys.iter_mut().find(|known| plain(&known.id) == plain(&self.id)) {
            Some(known) => known.sign_count = known.sign_count.max(self.sign_count),
            None => passkeys.push(self),
        }
    }
}
