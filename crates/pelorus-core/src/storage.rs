//! A signed-in session, in the format of Playwright's `storageState`.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, error::Category, value::RawValue};
use url::Url;

use crate::passkey::Passkey;

/// Cookies and per-origin storage. It has no `Debug`, because all of it is secret.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StorageState {
    /// Every cookie.
    #[serde(default)]
    pub cookies: Vec<Cookie>,
    /// The origins that store something.
    #[serde(default)]
    pub origins: Vec<OriginState>,
    /// The tokens that the application's scripts last sent, for tools that run no script.
    #[serde(default, rename = "requestHeaders", skip_serializing_if = "Vec::is_empty")]
    pub request_headers: Vec<RequestHeader>,
    /// The passkeys.
    #[serde(default, rename = "credentials", skip_serializing_if = "Vec::is_empty")]
    pub passkeys: Vec<Passkey>,
    /// The keys that pelorus does not know, which other tools may need.
    #[serde(flatten)]
    pub unknown: Map<String, Value>,
}

/// Why a text is not a session. It never quotes the text, all of which is secret.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum InvalidSession {
    #[error("it is not valid JSON at line {line}, column {column}")]
    Syntax { line: usize, column: usize },
    #[error("it is JSON, but not an object with `cookies` or `origins`")]
    OtherJson,
    #[error("a cookie, origin or passkey lacks a field, or has one of the wrong type, at line {line}, column {column}")]
    Shape { line: usize, column: usize },
}

impl StorageState {
    /// The text of its file.
    pub fn to_json(&self) -> Result<String, serde_json::Error> {
        serde_json::to_string_pretty(self).map(|text| crate::surrogates::without_stand_ins(&text))
    }

    /// Reads a session written by pelorus, Playwright or agent-browser.
    pub fn parse(text: &str) -> Result<Self, InvalidSession> {
        let text = &*crate::surrogates::with_stand_ins(text);
        let keys: HashMap<String, &RawValue> = serde_json::from_str(text).map_err(|error| match error.classify() {
            Category::Data => InvalidSession::OtherJson,
            _ => InvalidSession::Syntax { line: error.line(), column: error.column() },
        })?;
        if !keys.is_empty() && ["cookies", "origins", "credentials"].iter().all(|key| !keys.contains_key(*key)) {
            return Err(InvalidSession::OtherJson);
        }
        serde_json::from_str(text).map_err(|error| InvalidSession::Shape { line: error.line(), column: error.column() })
    }

    /// The part that belongs to a tab and not to its context, so that each new tab needs its own copy.
    #[must_use]
    pub fn per_tab(&self) -> Self {
        let origins = self.origins.iter().filter(|origin| !origin.session_storage.is_empty());
        let part = |origin: &OriginState| OriginState {
            origin: origin.origin.clone(),
            session_storage: origin.session_storage.clone(),
            ..OriginState::default()
        };
        Self { origins: origins.map(part).collect(), ..Self::default() }
    }

    /// Takes over the passkeys of `other` too. One that is lost can't be made again.
    pub fn add_passkeys_of(&mut self, other: &Self) {
        other.passkeys.iter().cloned().for_each(|passkey| passkey.add_to(&mut self.passkeys));
    }

    /// Takes over the unknown keys of `old`, and those of each of its origins and of the cookies that are still there.
    pub fn inherit_unknown_keys(&mut self, old: &Self) {
        self.unknown.clone_from(&old.unknown);
        let cookies: HashMap<_, _> = old.cookies.iter().map(|cookie| (cookie.key(), &cookie.unknown)).collect();
        for cookie in &mut self.cookies {
            cookie.unknown = cookies.get(&cookie.key()).map_or_else(Map::new, |unknown| Map::clone(unknown));
        }
        for OriginState { origin, unknown, .. } in old.origins.iter().filter(|stored| !stored.unknown.is_empty()) {
            let (origin, unknown) = (origin.clone(), unknown.clone());
            match self.origins.iter_mut().find(|stored| stored.origin == origin) {
                Some(stored) => stored.unknown = unknown,
                None => self.origins.push(OriginState { origin, unknown, ..OriginState::default() }),
            }
        }
    }
}

/// One cookie.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "the fields are those of a cookie")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    pub domain: String,
    pub path: String,
    /// Unix seconds, or -1 for a session cookie.
    #[serde(default = "session_expiry")]
    pub expires: f64,
    #[serde(default)]
    pub http_only: bool,
    #[serde(default)]
    pub secure: bool,
    /// `Strict`, `Lax` or `None`.
    #[serde(default = "lax")]
    pub same_site: String,
    /// The top-level site of a partitioned cookie.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<String>,
    #[serde(default, rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    pub has_cross_site_ancestor: Option<bool>,
    /// The keys that pelorus does not know, which other tools may need.
    #[serde(flatten)]
    pub unknown: Map<String, Value>,
}

impl Cookie {
    /// What tells it from every other cookie: its name, domain, path and partition.
    pub fn key(&self) -> (String, String, String, Option<String>) {
        (self.name.clone(), self.domain.clone(), self.path.clone(), self.partition_key.clone())
    }

    /// When it runs out, in Unix seconds. A session cookie has no such time.
    #[expect(clippy::cast_possible_truncation, reason = "the cast drops the fraction, and saturates")]
    pub fn expiry(&self) -> Option<i64> {
        (self.expires > 0.0).then_some(self.expires as i64)
    }

    /// Whether its domain covers the URL's host. A domain with a leading dot covers subdomains too.
    pub fn is_for_host_of(&self, url: &Url) -> bool {
        let (host, domain) = (url.host_str().unwrap_or_default(), self.domain.to_lowercase());
        host == domain.trim_start_matches('.') || (domain.starts_with('.') && host.ends_with(&domain))
    }
}

fn session_expiry() -> f64 {
    -1.0
}

fn lax() -> String {
    "Lax".to_owned()
}

/// What one origin stores.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OriginState {
    /// Such as `https://example.com`.
    pub origin: String,
    /// Its `localStorage`.
    #[serde(default)]
    pub local_storage: Vec<StorageItem>,
    /// Its `sessionStorage`, which Playwright ignores.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub session_storage: Vec<StorageItem>,
    /// Its databases. Only the page can decode their records, so they stay JSON here.
    #[serde(default, rename = "indexedDB", skip_serializing_if = "Vec::is_empty")]
    pub indexed_db: Vec<Value>,
    /// The keys that pelorus does not know, which other tools may need.
    #[serde(flatten)]
    pub unknown: Map<String, Value>,
}

/// A header with a token in it, such as `Authorization`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequestHeader {
    /// Where it was sent.
    pub origin: String,
    /// Its name, as the script spelled it.
    pub name: String,
    /// Its value.
    pub value: String,
    /// The page that sent it, without query or fragment.
    pub page: String,
}

impl RequestHeader {
    /// Whether one of the two replaces the other.
    pub fn has_place_of(&self, other: &Self) -> bool {
        self.origin == other.origin && self.name.eq_ignore_ascii_case(&other.name)
    }
}

/// One entry of `localStorage` or `sessionStorage`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StorageItem {
    /// Its key.
    pub name: String,
    /// Its value.
    pub value: String,
}
