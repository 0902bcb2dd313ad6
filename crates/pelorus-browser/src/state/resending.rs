//! Knows a login request again. A page's "retry" button can send a login once more after its form has gone, and only
//! the request shows that.
//!
//! A request is known by its shape, since a page may hash the password, or add a nonce or a time.

use std::{
    collections::{BTreeSet, VecDeque},
    hash::BuildHasher,
};

use pelorus_core::SecretFilter;
use rustc_hash::FxBuildHasher;
use serde_json::Value;
use url::form_urlencoded;

/// The longest body that the browser reports. A login's is far shorter.
pub(crate) const LONGEST_BODY: i64 = 16 << 10;
const REMEMBERED: usize = 64;
/// Where one address serves many operations, the value of one of these keys says which is meant.
const OPERATION_KEYS: &[&str] = &["operationName", "method", "action", "op", "cmd", "do"];

/// The parts of a request that are compared.
#[derive(Clone, Copy)]
pub(crate) struct Outgoing<'a> {
    pub method: &'a str,
    pub url: &'a str,
    pub body: &'a str,
}

/// The requests of one tab that have carried a secret, or that a login form has made.
#[derive(Default)]
pub(crate) struct SecretRequests {
    /// The current step may submit a login form.
    pub is_submitting: bool,
    /// Digests of each one's endpoint and shape.
    known: VecDeque<(u64, u64)>,
}

impl SecretRequests {
    /// `is_from_form` says that it is no beacon, and comes from the document on which the step began.
    pub fn note(&mut self, filter: &dyn SecretFilter, request: Outgoing, is_from_form: bool) {
        if (self.is_submitting && is_from_form && request.method != "GET") || request.carries_secret(filter) {
            self.known.push_front((request.endpoint(), request.shape()));
            self.known.truncate(REMEMBERED);
        }
    }

    /// Whether the request goes where a known one went, and has its shape or carries a secret.
    pub fn has(&self, filter: &dyn SecretFilter, request: Outgoing) -> bool {
        let endpoint = request.endpoint();
        let mut shapes = self.known.iter().filter(|(known, _)| *known == endpoint).map(|(_, shape)| *shape).peekable();
        shapes.peek().is_some() && (request.carries_secret(filter) || shapes.any(|shape| shape == request.shape()))
    }
}

impl Outgoing<'_> {
    fn carries_secret(&self, filter: &dyn SecretFilter) -> bool {
        filter.carries_typed_secret(self.url) || filter.carries_typed_secret(self.body)
    }

    fn address_and_query(&self) -> (&str, &str) {
        self.url.split_once('?').unwrap_or((self.url, ""))
    }

    fn endpoint(&self) -> u64 {
        FxBuildHasher.hash_one((self.method, self.address_and_query().0))
    }

    /// A digest of the keys of its query and body.
    fn shape(&self) -> u64 {
        let mut keys = BTreeSet::new();
        add_form_keys(self.address_and_query().1, &mut keys);
        match serde_json::from_str(self.body) {
            Ok(json) => add_json_keys(&json, &mut keys),
            // Any other body, such as an encrypted or a multipart one, has no keys to tell it by.
            Err(_) if is_form_encoded(self.body) => add_form_keys(self.body, &mut keys),
            Err(_) => {}
        }
        FxBuildHasher.hash_one(keys)
    }
}

fn is_form_encoded(body: &str) -> bool {
    !body.contains(char::is_whitespace) && body.trim_end_matches('=').contains('=')
}

fn add_key(key: &str, value: &str, keys: &mut BTreeSet<String>) {
    keys.insert(if OPERATION_KEYS.contains(&key) { format!("{key}={value}") } else { key.to_owned() });
}

fn add_form_keys(form: &str, keys: &mut BTreeSet<String>) {
    form_urlencoded::parse(form.as_bytes()).for_each(|(key, value)| add_key(&key, &value, keys));
}

/// The parser has limited the depth.
fn add_json_keys(json: &Value, keys: &mut BTreeSet<String>) {
    match json {
        Value::Array(items) => items.iter().for_each(|item| add_json_keys(item, keys)),
        Value::Object(fields) => {
            for (key, value) in fields {
                add_key(key, value.as_str().unwrap_or(""), keys);
                add_json_keys(value, keys);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_keeps_its_shape_when_only_its_values_change() {
        let shape = |body| Outgoing { method: "POST", url: "https://example.com/api", body }.shape();
        for (one, other, is_same) in [
            ("user=ada&hash=9f&nonce=1", "nonce=2&user=ada&hash=c3", true),
            (r#"{"user": "ada", "proof": {"at": 1}}"#, r#"{"proof": {"at": 2}, "user": "ada"}"#, true),
            ("3q2+7w==", "yv66vg==", true),
            ("user=ada&hash=9f", "user=ada", false),
            (r#"{"method": "login", "params": []}"#, r#"{"method": "news", "params": []}"#, false),
        ] {
            assert_eq!(shape(one) == shape(other), is_same, "{one} {other}");
        }
    }
}
