//! Fills the vault from its sources.

use std::{
    sync::Arc,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use secrecy::{ExposeSecret, SecretString};

use super::{
    error::SecretError,
    placeholder::{PASSWORD, Piece, TOTP, USERNAME, code_position, pieces, placeholder},
    source::{SecretSource, SharedSource},
    vault::Vault,
};

/// How long a one-time code lasts, where only the code is known. Nearly every site uses this period.
const USUAL_PERIOD: u64 = 30;
/// In digits. Anything longer is a key.
const LONGEST_CODE: usize = 10;

impl Vault {
    /// Makes `{{name}}` available, to be fetched when it is first typed. Under `totp`, the source may give a key or a code.
    pub fn insert_source(&self, name: &str, source: impl SecretSource + 'static) {
        self.write().set_source(name, Arc::new(source));
    }

    /// The user name and the password, to answer a challenge for HTTP authentication.
    pub async fn answer_challenge(&self) -> Result<(SecretString, SecretString), SecretError> {
        self.fetch(&[USERNAME, PASSWORD].map(placeholder).concat()).await?;
        let value = |name: &str| self.value(name).ok_or_else(|| SecretError::Unknown(name.to_owned()));
        let answer = (value(USERNAME)?, value(PASSWORD)?);
        self.write().has_answered_challenge = true;
        Ok(answer)
    }

    /// Whether they have answered one.
    pub fn has_answered_challenge(&self) -> bool {
        self.read().has_answered_challenge
    }

    /// Fetches the placeholders in `text` that have a source and no value yet.
    pub async fn fetch(&self, text: &str) -> Result<(), SecretError> {
        for piece in pieces(text) {
            match self.unfetched(&piece) {
                Some((TOTP, source)) => self.fetch_code(source.as_ref()).await?,
                Some((name, source)) => self.insert(name, self.ask(name, source.as_ref()).await?),
                None => {}
            }
        }
        Ok(())
    }

    fn unfetched<'a>(&self, piece: &Piece<'a>) -> Option<(&'a str, SharedSource)> {
        let Piece::Placeholder { name, .. } = *piece else { return None };
        let name = if code_position(name).is_some() { TOTP } else { name };
        let store = self.read();
        let has_value = if name == TOTP {
            store.codes.is_available() && !store.codes.is_given_spent()
        } else {
            store.values.contains_key(name)
        };
        if has_value { None } else { Some((name, Arc::clone(store.sources.get(name)?))) }
    }

    async fn ask(&self, name: &str, source: &dyn SecretSource) -> Result<SecretString, SecretError> {
        source
            .fetch()
            .await
            .map_err(|cause| SecretError::NotFetched { name: name.to_owned(), cause: self.masked(cause) })
    }

    /// The source may give the key, or a code, which serves one submission.
    async fn fetch_code(&self, source: &dyn SecretSource) -> Result<(), SecretError> {
        let value = self.ask(TOTP, source).await?;
        let digits: String = value.expose_secret().split_whitespace().collect();
        if !(digits.len() <= LONGEST_CODE && digits.bytes().all(|byte| byte.is_ascii_digit())) {
            return self.set_totp_key(&value);
        }
        self.insert(TOTP, value);
        Ok(())
    }

    /// How long it takes until the source has another code, if it has given one that is spent.
    pub(super) fn wait_for_source(&self) -> Option<Duration> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let store = self.read();
        (store.sources.contains_key(TOTP) && store.codes.is_given_spent())
            .then(|| Duration::from_secs(USUAL_PERIOD - now % USUAL_PERIOD))
    }
}
