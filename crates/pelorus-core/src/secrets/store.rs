//! What a vault holds, and the one function that finds it in text.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
    hash::BuildHasher,
};

use pelorus_aria::Snapshot;
use rustc_hash::FxBuildHasher;
use secrecy::{ExposeSecret, SecretString};

use super::{
    issued::Issued,
    mask::{Mask, replace},
    one_time::OneTimeCodes,
    placeholder::{PASSWORD, placeholder},
    source::SharedSource,
    tokens,
};

/// What stands in the place of a token that a site has issued.
pub(super) const TOKEN: &str = "{{token}}";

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

#[derive(Default)]
pub(super) struct Store {
    pub values: BTreeMap<String, Value>,
    pub codes: OneTimeCodes,
    /// Where values come from that are fetched when they are first needed.
    pub sources: BTreeMap<String, SharedSource>,
    /// The domains that the session has a passkey for.
    pub passkey_domains: HashSet<String>,
    /// Whether the user name and the password have answered a challenge for HTTP authentication.
    pub has_answered_challenge: bool,
    /// Longest first, since one secret may hold another. A replaced value stays here.
    pub masks: Vec<Mask>,
    pub issued: Issued,
    /// Passwords that a caller or planner has spelt out. They are looked for last, so that a guess which overlaps
    /// another secret neither uncovers it nor shows whether it was right.
    pub spelt_out: Vec<Mask>,
    /// Addresses that the user wrote with a token in them: masked, and as written.
    pub addresses: Vec<(url::Url, url::Url)>,
    /// Whether a secret has ever gone to a page. It is never cleared, since a page may echo one at any later time.
    pub has_been_typed: bool,
    /// Counts additions, so that text which was masked earlier is known to be out of date.
    pub revision: u64,
    /// Digests of the public values.
    public: HashSet<u64>,
}

impl Store {
    pub fn set_value(&mut self, name: &str, value: Value) {
        let text = value.text.expose_secret();
        if value.kind == Kind::Public {
            self.public.insert(FxBuildHasher.hash_one(text));
            if let Ok(position) = self.position_of(text) {
                self.masks[position].treat_as_public();
            }
        }
        self.values.insert(name.to_owned(), value);
    }

    /// A value from another source is dropped.
    pub fn set_source(&mut self, name: &str, source: SharedSource) {
        if self.sources.get(name).is_none_or(|known| known.id() != source.id()) {
            self.values.remove(name);
            self.sources.insert(name.to_owned(), source);
        }
    }

    pub fn add_mask(&mut self, mut mask: Mask) {
        let Err(position) = self.position_of(mask.value()) else { return };
        if self.is_public(mask.value()) {
            mask.treat_as_public();
        }
        if !mask.value().is_empty() {
            self.masks.insert(position, mask);
            self.revision += 1;
        }
    }

    /// Masks a password that was spelt out for this page, and returns its placeholder: `{{password}}` if that is free.
    pub fn add_spelt_out(&mut self, password: &str, page: &Snapshot) -> String {
        let password = password.trim();
        if let Some(known) = self.spelt_out.iter().find(|known| known.value() == password) {
            return known.placeholder().to_owned();
        }
        let number = 1 + self.spelt_out.len() + usize::from(self.values.contains_key(PASSWORD));
        let written = placeholder(&if number == 1 { PASSWORD.to_owned() } else { format!("{PASSWORD}_{number}") });
        let mut mask = Mask::new(password, written.clone());
        mask.treat_as_public_if_word_of(page.nodes.iter().map(|node| node.name.as_str()));
        if self.is_public(password) {
            mask.treat_as_public();
        }
        let position = self.spelt_out.partition_point(|known| known.value().len() > password.len());
        self.spelt_out.insert(position, mask);
        self.revision += 1;
        written
    }

    pub fn add_token(&mut self, token: &str) {
        if !self.is_public(token) && self.issued.add(token) {
            self.revision += 1;
        }
    }

    fn is_public(&self, text: &str) -> bool {
        self.public.contains(&FxBuildHasher.hash_one(text))
    }

    fn position_of(&self, value: &str) -> Result<usize, usize> {
        self.masks
            .binary_search_by(|mask| (Reverse(mask.value().len()), mask.value()).cmp(&(Reverse(value.len()), value)))
    }

    /// Replaces each secret with its placeholder, and returns whether there was one.
    pub fn mask(&self, text: &mut String) -> bool {
        let mut had_any = false;
        for mask in &self.masks {
            had_any |= mask.apply(text);
        }
        let tokens = [self.issued.find(text), tokens::in_text(text)].concat();
        had_any |= replace(text, tokens, TOKEN);
        for mask in &self.spelt_out {
            had_any |= mask.apply(text);
        }
        had_any
    }
}
