//! The user's secrets, and the other values that a planner may name.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    fmt,
    time::Duration,
};

use pelorus_aria::NodeId;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::{
    Scope, SecretError, TOTP, USERNAME,
    mask::Mask,
    one_time::OneTimeCodes,
    placeholder,
    placeholder::{Piece, code_position, pieces, sole_name},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Typed only where a secret may be, but not masked.
    Public,
    Secret,
    /// Typed only into a password field.
    Password,
}

#[derive(Clone)]
pub(super) struct Value {
    pub text: SecretString,
    pub kind: Kind,
}

/// The user's secrets, and the rules for where they may be typed.
#[derive(Clone, Default)]
pub struct Secrets {
    pub(super) values: BTreeMap<String, Value>,
    pub(super) codes: OneTimeCodes,
    /// Longest first, since one secret may hold another. A replaced value stays here.
    pub(super) masks: Vec<Mask>,
    pub(super) scope: Scope,
    /// The fields that got a secret, with the text as the planner wrote it.
    pub(super) typed: HashMap<NodeId, String>,
}

impl Secrets {
    /// No secrets yet; those to come may be typed within `scope`.
    pub fn within(scope: Scope) -> Self {
        Self { scope, ..Self::default() }
    }

    /// Makes `value` available as `{{name}}`. Under `totp` it is one code, good for one submission.
    pub fn insert(&mut self, name: &str, value: SecretString) {
        match name {
            USERNAME => self.insert_public(name, value),
            TOTP => self.codes.give(value.expose_secret()),
            _ => self.insert_masked(name, value, if is_password_name(name) { Kind::Password } else { Kind::Secret }),
        }
    }

    /// Makes a password available as `{{name}}`, whatever that name is.
    pub fn insert_password(&mut self, name: &str, value: SecretString) {
        self.insert_masked(name, value, Kind::Password);
    }

    fn insert_masked(&mut self, name: &str, value: SecretString, kind: Kind) {
        self.hide(name, value.expose_secret());
        self.values.insert(name.to_owned(), Value { text: value, kind });
    }

    /// Makes a value such as a user name available as `{{name}}`, without masking it.
    pub fn insert_public(&mut self, name: &str, value: SecretString) {
        self.values.insert(name.to_owned(), Value { text: value, kind: Kind::Public });
        self.spare_public_values();
    }

    /// Computes `{{totp}}` from this base32 key or `otpauth:` URL.
    pub fn set_totp_key(&mut self, key: &SecretString) -> Result<(), SecretError> {
        self.hide("totp_secret", key.expose_secret());
        self.codes.set_key(key.expose_secret())
    }

    /// Masks `value` as `{{label}}`, without letting any planner type it.
    pub fn hide(&mut self, label: &str, value: &str) {
        self.add_mask(Mask::new(value.trim(), placeholder(label)));
    }

    /// Takes over the values and trusted hosts of `newer`. The home and the spent codes stay.
    pub fn update(&mut self, newer: Self) {
        self.values.extend(newer.values);
        self.codes.take_key(newer.codes);
        self.scope.add_hosts(newer.scope);
        newer.masks.into_iter().for_each(|mask| self.add_mask(mask));
    }

    /// Whether [`update`](Self::update) with `newer` would change nothing.
    pub fn includes(&self, newer: &Self) -> bool {
        let has_value = |(name, value): (&String, &Value)| {
            self.value(name).is_some_and(|own| own.expose_secret() == value.text.expose_secret())
        };
        let has_mask = |mask: &Mask| self.masks.iter().any(|own| own.value() == mask.value());
        newer.values.iter().all(has_value) && newer.masks.iter().all(has_mask) && self.scope.has_hosts_of(&newer.scope)
    }

    /// Whether any secret has been typed into a page.
    pub fn were_typed(&self) -> bool {
        !self.typed.is_empty()
    }

    fn add_mask(&mut self, mask: Mask) {
        if !mask.value().is_empty() && self.masks.iter().all(|known| known.value() != mask.value()) {
            self.masks.push(mask);
            self.masks.sort_by_key(|mask| Reverse(mask.value().len()));
            self.spare_public_values();
        }
    }

    fn spare_public_values(&mut self) {
        let is_public = |text: &str| {
            self.values.values().any(|value| value.kind == Kind::Public && value.text.expose_secret() == text)
        };
        self.masks.iter_mut().filter(|mask| is_public(mask.value())).for_each(Mask::spare);
    }

    /// Binds the secrets to this URL's site, unless they are bound already.
    pub fn set_home(&mut self, url: &Url) {
        self.scope.settle_at(url);
        self.masks.iter_mut().for_each(|mask| mask.spare_if_word_of([url.host_str().unwrap_or_default(), url.path()]));
    }

    /// Where the secrets may be typed.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// The names that have a value.
    pub fn names(&self) -> Vec<String> {
        self.values.keys().cloned().chain(self.codes.is_available().then(|| TOTP.to_owned())).collect()
    }

    /// Whether `{{name}}` has a value.
    pub fn has(&self, name: &str) -> bool {
        self.values.contains_key(name) || (name == TOTP && self.codes.is_available())
    }

    /// The value of `{{name}}`.
    pub fn value(&self, name: &str) -> Option<&SecretString> {
        self.values.get(name).map(|value| &value.text)
    }

    /// Whether `{{totp}}` now stands for a code that has not been submitted.
    pub fn has_fresh_code(&self) -> bool {
        self.codes.clone().issue(None).is_ok()
    }

    /// Whether the user has given a one-time code that is still unspent.
    pub fn has_given_code(&self) -> bool {
        self.codes.is_given()
    }

    /// The value of a text that is exactly one secret's placeholder.
    pub fn secret_named_by(&self, text: &str) -> Option<&SecretString> {
        self.values.get(sole_name(text)?).filter(|value| value.kind != Kind::Public).map(|value| &value.text)
    }

    /// Whether the text stands for the one-time code, or for one of its characters.
    pub fn names_code(text: &str) -> bool {
        pieces(text).any(|piece| matches!(piece, Piece::Placeholder { name, .. } if code_position(name).is_some()))
    }

    /// How long to wait before typing `text`, so that the code that it begins does not expire on its way.
    pub fn code_wait(&self, text: &str) -> Duration {
        let begins_code = sole_name(text).and_then(code_position).is_some_and(|position| position <= 1);
        if begins_code { self.codes.wait() } else { Duration::ZERO }
    }

    /// Records that the code last typed has been submitted. It is never typed again.
    pub fn spend_code(&mut self) {
        self.codes.spend();
    }
}

fn is_password_name(name: &str) -> bool {
    let name = name.to_lowercase();
    name.contains("passw") || name.contains("passphrase")
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secrets").field("names", &self.names()).field("scope", &self.scope).finish_non_exhaustive()
    }
}
