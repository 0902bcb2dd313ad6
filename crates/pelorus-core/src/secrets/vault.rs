//! The one store of secrets, which all tabs, jobs and outputs share.

use std::{
    collections::BTreeSet,
    fmt,
    sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard},
    time::Duration,
};

use pelorus_aria::Snapshot;
use percent_encoding::percent_decode_str;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::{
    error::SecretError,
    mask::{Mask, replace},
    names::is_password_name,
    placeholder::{TOTP, USERNAME, code_position, placeholder, sole_name},
    raw::{PageText, Raw},
    spelt,
    store::{Kind, Store, Value},
    tokens,
};
use crate::{address::parse_address, storage::StorageState};

const HIDDEN: &str = "(hidden)";

/// The user's secrets, and the tokens that sites have issued. A clone is another handle to the same store.
/// It only grows: what has been secret once stays masked.
#[derive(Clone, Default)]
pub struct Vault(Arc<RwLock<Store>>);

/// Putting secrets in.
impl Vault {
    /// Makes `value` available as `{{name}}`. Under `totp` it is one code, good for one submission.
    pub fn insert(&self, name: &str, value: SecretString) {
        match name {
            USERNAME => self.insert_public(name, value),
            TOTP => self.write().codes.give(value.expose_secret()),
            _ => self.insert_masked(name, value, if is_password_name(name) { Kind::Password } else { Kind::Secret }),
        }
    }

    /// Makes a password available as `{{name}}`, whatever that name is.
    pub fn insert_password(&self, name: &str, value: SecretString) {
        self.insert_masked(name, value, Kind::Password);
    }

    fn insert_masked(&self, name: &str, text: SecretString, kind: Kind) {
        self.hide(name, text.expose_secret());
        self.write().set_value(name, Value { text, kind });
    }

    /// Makes a value such as a user name available as `{{name}}`, without masking it.
    pub fn insert_public(&self, name: &str, text: SecretString) {
        self.write().set_value(name, Value { text, kind: Kind::Public });
    }

    /// Computes `{{totp}}` from this base32 key or `otpauth:` URL.
    pub fn set_totp_key(&self, key: &SecretString) -> Result<(), SecretError> {
        self.hide("totp_secret", key.expose_secret());
        self.write().codes.set_key(key.expose_secret())
    }

    /// Masks `value` as `{{label}}`, without letting any planner type it.
    pub fn hide(&self, label: &str, value: &str) {
        self.write().add_mask(Mask::new(value.trim(), placeholder(label)));
    }

    /// Masks the password and the tokens of an address, wherever else they may show.
    pub fn note_address(&self, url: &Url) {
        if let Some(password) = url.password() {
            self.hide("url_password", &percent_decode_str(password).decode_utf8_lossy());
        }
        for place in tokens::in_text(url.as_str()) {
            self.write().add_token(&url.as_str()[place]);
        }
    }

    /// Masks the value of a cookie, if it may be what keeps its holder signed in.
    pub fn note_cookie(&self, name: &str, value: &str, http_only: bool) {
        let value = value.trim_matches('"');
        if tokens::is_secret_cookie(name, value, http_only) {
            self.write().add_token(value);
        }
    }

    /// Masks the token of a header such as `Authorization`, or of a stored item such as `access_token`.
    pub fn note_named_value(&self, name: &str, value: &str) {
        if let Some(token) = tokens::in_header(name, value.trim_matches('"')) {
            self.write().add_token(token);
        }
    }

    /// Masks the cookies and the stored tokens of a session.
    pub fn note_session(&self, session: &StorageState) {
        for passkey in &session.passkeys {
            self.write().passkey_domains.insert(passkey.rp_id.to_lowercase());
        }
        for cookie in &session.cookies {
            self.note_cookie(&cookie.name, &cookie.value, cookie.http_only);
        }
        for item in session.origins.iter().flat_map(|origin| origin.local_storage.iter().chain(&origin.session_storage))
        {
            self.note_named_value(&item.name, &item.value);
        }
    }

    /// Takes the words of this address as public. To mask a word that a site uses anyway would garble the site.
    pub fn note_home(&self, url: &Url) {
        let texts = [url.host_str().unwrap_or_default(), url.path()];
        self.write().masks.iter_mut().for_each(|mask| mask.treat_as_public_if_word_of(texts));
    }

    /// Takes over all that `newer` holds. The codes that are spent here stay spent.
    pub fn absorb(&self, newer: &Self) {
        if Arc::ptr_eq(&self.0, &newer.0) {
            return;
        }
        let (mut store, newer) = (self.write(), newer.read());
        newer.values.iter().for_each(|(name, value)| store.set_value(name, value.clone()));
        newer.masks.iter().for_each(|mask| store.add_mask(mask.clone()));
        newer.issued.all().for_each(|token| store.add_token(token));
        store.codes.take_key(&newer.codes);
        newer.sources.iter().for_each(|(name, source)| store.set_source(name, Arc::clone(source)));
    }
}

/// Taking secrets out of text.
impl Vault {
    /// Replaces every secret in `text` with its placeholder.
    pub fn mask(&self, text: &mut String) {
        self.read().mask(text);
    }

    /// `text` with every secret replaced by its placeholder.
    pub fn masked(&self, text: impl Into<String>) -> String {
        self.redact(Raw::new(text.into()))
    }

    /// What came from a page, with every secret replaced by its placeholder.
    pub fn redact<T: PageText>(&self, raw: Raw<T>) -> T {
        let (mut value, store) = (raw.into_inner(), self.read());
        value.edit_text(&mut |text| {
            store.mask(text);
        });
        value
    }

    /// The user's task, masked. An address in it that has lost a token that way can still be opened.
    pub fn masked_task(&self, task: &str) -> String {
        let words = task.split(|letter: char| letter.is_whitespace() || "\"'<>".contains(letter));
        for word in words.map(|word| word.trim_end_matches(['.', ',', ';', ')'])) {
            let has_token = !tokens::in_text(word).is_empty();
            if has_token && let (Ok(masked), Ok(written)) = (parse_address(&self.masked(word)), parse_address(word)) {
                self.note_address(&written);
                self.write().addresses.push((masked, written));
            }
        }
        self.masked(task)
    }

    /// A task as a recipe keeps it: with a placeholder for each password that was spelt out, however short.
    pub fn task_for_recipe(&self, task: &str) -> String {
        let mut task = self.masked(task);
        for mask in &self.read().spelt_out {
            mask.as_whole_word().apply(&mut task);
        }
        task
    }

    /// A task as a log or report shows it. Whatever reads as a password is left out, whether or not it was typed.
    pub fn task_for_display(&self, task: &str) -> String {
        let mut task = self.task_for_recipe(task);
        let passwords = spelt::passwords_in(&task);
        replace(&mut task, passwords, HIDDEN);
        task
    }

    /// Masks a message about `task`, which may quote a password that no page has been given yet.
    pub fn mask_about_task(&self, task: &str, message: &mut String) {
        self.mask(message);
        for place in spelt::passwords_in(task) {
            Mask::new(task[place].trim_matches(['"', '\'', '`']), HIDDEN.to_owned()).as_whole_word().apply(message);
        }
    }

    /// The placeholder of a password that is spelt out for a field of this page.
    pub(crate) fn note_spelt_out(&self, password: &str, page: &Snapshot) -> String {
        self.write().add_spelt_out(password, page)
    }

    /// The address as the user wrote it, if this is its masked form. No other address is given a token, so a
    /// planner can't send one elsewhere.
    pub(crate) fn address_as_written(&self, masked: &Url) -> Option<Url> {
        self.read().addresses.iter().rfind(|(known, _)| known == masked).map(|(_, written)| written.clone())
    }
}

/// What a planner may name.
impl Vault {
    /// The names that have a value.
    pub fn names(&self) -> Vec<String> {
        let store = self.read();
        let known = store.values.keys().chain(store.sources.keys()).cloned();
        known.chain(store.codes.is_available().then(|| TOTP.to_owned())).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Whether `{{name}}` has a value.
    pub fn has(&self, name: &str) -> bool {
        let store = self.read();
        store.values.contains_key(name)
            || store.sources.contains_key(name)
            || (name == TOTP && store.codes.is_available())
    }

    /// Whether a session has brought a passkey that this host may ask for.
    pub fn has_passkey_for(&self, host: &str) -> bool {
        let covers =
            |domain: &String| host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        self.read().passkey_domains.iter().any(covers)
    }

    /// Whether `{{name}}` stands for a secret, even one that no planner may type.
    pub fn knows(&self, name: &str) -> bool {
        let written = placeholder(name);
        self.has(name)
            || code_position(name).is_some()
            || self.read().spelt_out.iter().any(|mask| mask.placeholder() == written)
    }

    /// Whether any of its secrets has ever been typed into a page.
    pub fn has_been_typed(&self) -> bool {
        self.read().has_been_typed
    }

    /// The value of `{{name}}`.
    pub fn value(&self, name: &str) -> Option<SecretString> {
        self.read().values.get(name).map(|value| value.text.clone())
    }

    /// The value of a text that is exactly one secret's placeholder.
    pub fn secret_named_by(&self, text: &str) -> Option<SecretString> {
        let store = self.read();
        store.values.get(sole_name(text)?).filter(|value| value.kind != Kind::Public).map(|value| value.text.clone())
    }

    /// Whether `{{totp}}` now stands for a code that has not been submitted.
    pub fn has_fresh_code(&self) -> bool {
        self.read().codes.clone().issue(None).is_ok()
    }

    /// Whether the user has given a one-time code that is still unspent.
    pub fn has_given_code(&self) -> bool {
        self.read().codes.is_given()
    }

    /// How long to wait before typing `text`, so that the code that it begins does not expire on its way.
    pub fn code_wait(&self, text: &str) -> Duration {
        let begins_code = sole_name(text).and_then(code_position).is_some_and(|position| position <= 1);
        if begins_code { self.wait_for_source().unwrap_or_else(|| self.read().codes.wait()) } else { Duration::ZERO }
    }

    /// Records that the code last typed has been submitted. It is never typed again.
    pub fn spend_code(&self) {
        self.write().codes.spend();
    }

    /// Grows with each new secret, so that text which was masked earlier is known to be out of date.
    pub(crate) fn revision(&self) -> u64 {
        self.read().revision
    }

    pub(super) fn read(&self) -> RwLockReadGuard<'_, Store> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn write(&self) -> RwLockWriteGuard<'_, Store> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Vault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vault").field("names", &self.names()).finish_non_exhaustive()
    }
}
