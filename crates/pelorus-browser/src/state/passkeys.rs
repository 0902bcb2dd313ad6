//! The passkeys of a context. Chromium's virtual authenticator belongs to one tab, so each tab gets a copy of them.

use std::{
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

use aws_lc_rs::{
    encoding::AsDer,
    signature::{ECDSA_P256_SHA256_ASN1_SIGNING, EcdsaKeyPair, Ed25519KeyPair, KeyPair, RsaKeyPair},
};
use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use chromiumoxide::cdp::browser_protocol::web_authn::{
    AddCredentialParams, AddVirtualAuthenticatorParams, AuthenticatorId, AuthenticatorProtocol, AuthenticatorTransport,
    Credential, EnableParams, RemoveCredentialParams, VirtualAuthenticatorOptions,
};
use pelorus_core::{PageError, Passkey};
use serde::Deserialize;
use tokio::sync::OnceCell;

use crate::cdp::Session;

/// The start of 2020, in Unix seconds. Counted from here, the seconds fit the browser's 31 bits for decades.
const COUNT_EPOCH: u64 = 1_577_836_800;

/// The virtual authenticator of one tab, made on first use.
#[derive(Clone, Default)]
pub(crate) struct Authenticator(Arc<OnceCell<String>>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Added {
    authenticator_id: String,
}

/// A credential as the browser reports it, in standard base64.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Reported {
    credential_id: String,
    #[serde(default)]
    rp_id: String,
    #[serde(default)]
    user_handle: String,
    private_key: String,
    sign_count: u32,
}

impl Authenticator {
    /// Gives the tab an authenticator that holds these passkeys, and that answers without asking anyone.
    pub async fn hold(&self, session: &Session, passkeys: &[Passkey]) -> Result<(), PageError> {
        let id = self.0.get_or_try_init(|| add_authenticator(session)).await?;
        for passkey in passkeys {
            let refused = || PageError::Session(format!("the passkey for {:?} is not valid", passkey.rp_id));
            let standard = |text| decode(text).map(|bytes| BASE64_STANDARD.encode(bytes)).ok_or_else(refused);
            let (id, credential_id) = (AuthenticatorId::new(id.clone()), standard(&passkey.id)?);
            // The tab may hold it already, with an older count.
            session.post(RemoveCredentialParams::new(id.clone(), credential_id.clone()));
            let has_user = !passkey.user_handle.is_empty();
            let credential = Credential {
                rp_id: Some(passkey.rp_id.clone()),
                user_handle: if has_user { Some(standard(&passkey.user_handle)?.into()) } else { None },
                ..Credential::new(credential_id, has_user, standard(&passkey.private_key)?, next_count(passkey))
            };
            session.send(AddCredentialParams::new(id, credential)).await.map_err(|error| match error {
                PageError::Protocol { .. } => refused(),
                error => error,
            })?;
        }
        Ok(())
    }
}

async fn add_authenticator(session: &Session) -> Result<String, PageError> {
    session.post(EnableParams { enable_ui: Some(false) });
    let options = VirtualAuthenticatorOptions {
        has_resident_key: Some(true),
        has_user_verification: Some(true),
        is_user_verified: Some(true),
        automatic_presence_simulation: Some(true),
        ..VirtualAuthenticatorOptions::new(AuthenticatorProtocol::Ctap2, AuthenticatorTransport::Internal)
    };
    let added: Added = session.ask(AddVirtualAuthenticatorParams::new(options)).await?;
    Ok(added.authenticator_id)
}

/// Sites refuse a count that has not grown. Taking it from the clock keeps a session file usable that is never
/// written back, as one from a CI secret is not.
fn next_count(passkey: &Passkey) -> u32 {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    passkey.sign_count.max(u32::try_from(now.saturating_sub(COUNT_EPOCH)).unwrap_or(0))
}

impl Reported {
    pub fn into_passkey(self) -> Option<Passkey> {
        let url_safe = |text: &str| Some(BASE64_URL_SAFE_NO_PAD.encode(decode(text)?));
        Some(Passkey {
            id: url_safe(&self.credential_id)?,
            user_handle: url_safe(&self.user_handle)?,
            private_key: url_safe(&self.private_key)?,
            public_key: BASE64_URL_SAFE_NO_PAD.encode(public_key(&decode(&self.private_key)?).unwrap_or_default()),
            rp_id: self.rp_id,
            sign_count: self.sign_count,
            ..Passkey::default()
        })
    }
}

/// Reads base64 in either alphabet, with or without its padding.
fn decode(text: &str) -> Option<Vec<u8>> {
    BASE64_URL_SAFE_NO_PAD.decode(text.trim_end_matches('=').replace('+', "-").replace('/', "_")).ok()
}

/// The browser tells only the private key, and Playwright ignores a passkey that has no public one.
fn public_key(pkcs8: &[u8]) -> Option<Vec<u8>> {
    let der = if let Ok(key) = EcdsaKeyPair::from_pkcs8(&ECDSA_P256_SHA256_ASN1_SIGNING, pkcs8) {
        key.public_key().as_der()
    } else if let Ok(key) = Ed25519KeyPair::from_pkcs8_maybe_unchecked(pkcs8) {
        key.public_key().as_der()
    } else {
        RsaKeyPair::from_pkcs8(pkcs8).ok()?.public_key().as_der()
    };
    Some(der.ok()?.as_ref().to_vec())
}
