//! Which parts of a session are tokens that a site may replace on use, ending the old ones.
//!
//! Taking a value for such a token costs only speed. Missing one may cost the session.

use std::collections::{BTreeMap, BTreeSet};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use pelorus_core::{Cookie, StorageItem, StorageState, is_token_name};
use serde_json::Value;

const SHORTEST_NAMED: usize = 6;
const SHORTEST_UNNAMED: usize = 16;

/// One place in a session.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Cookie((String, String, String, Option<String>)),
    Local { origin: String, name: String },
    Session { origin: String, name: String },
    Database { origin: String, name: String },
}

impl Slot {
    pub fn of_cookie(cookie: &Cookie) -> Self {
        Self::Cookie(cookie.key())
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Token {
    pub value: String,
    pub is_refresh: bool,
}

/// The slots that hold tokens.
pub(super) type Tokens = BTreeMap<Slot, BTreeSet<Token>>;

/// The tokens in storage, and the cookies that are named as tokens.
pub(super) fn tokens(state: &StorageState) -> Tokens {
    let mut all = Tokens::new();
    for stored in &state.origins {
        let origin = || stored.origin.clone();
        for item in &stored.local_storage {
            all.insert(Slot::Local { origin: origin(), name: item.name.clone() }, in_item(item));
        }
        for item in &stored.session_storage {
            all.insert(Slot::Session { origin: origin(), name: item.name.clone() }, in_item(item));
        }
        for database in &stored.indexed_db {
            let slot = Slot::Database { origin: origin(), name: database_name(database).to_owned() };
            let found = all.entry(slot).or_default();
            for store in database["stores"].as_array().into_iter().flatten() {
                let name = store["name"].as_str().unwrap_or_default();
                collect(name, &store["records"], names_token(database_name(database)), found);
            }
        }
    }
    // `sid` is a server's own session, which it replaces when that has ended.
    let is_named = |cookie: &&Cookie| names_token(&cookie.name) && !cookie.name.to_lowercase().ends_with("sid");
    for cookie in state.cookies.iter().filter(|cookie| may_rotate(cookie)).filter(is_named) {
        let token = Token { value: cookie.value.clone(), is_refresh: names_refresh(&cookie.name) };
        all.insert(Slot::of_cookie(cookie), BTreeSet::from([token]));
    }
    all.retain(|_, found| !found.is_empty());
    all
}

/// Whether anything in the session may keep its holder logged in.
pub(crate) fn has_credentials(state: &StorageState) -> bool {
    let is_credential = |cookie: &Cookie| {
        (cookie.http_only || is_token_name(&cookie.name)) && !is_csrf(&cookie.name) && !cookie.value.is_empty()
    };
    state.cookies.iter().any(is_credential) || !tokens(state).is_empty()
}

/// An item that is one long random word is a token under any name.
fn in_item(StorageItem { name, value }: &StorageItem) -> BTreeSet<Token> {
    let is_random = value.len() >= SHORTEST_UNNAMED && is_opaque(value) && value.contains(|c: char| c.is_ascii_digit());
    let mut found = BTreeSet::new();
    collect(name, &value.as_str().into(), is_random, &mut found);
    found
}

pub(super) fn database_name(database: &Value) -> &str {
    database["name"].as_str().unwrap_or_default()
}

/// Whether a token of `before` has been replaced by another.
pub(crate) fn has_rotated(before: &StorageState, after: &StorageState) -> bool {
    fn values(state: &StorageState) -> BTreeSet<String> {
        let hidden = state.cookies.iter().filter(|cookie| cookie.http_only && may_rotate(cookie));
        let stored = tokens(state).into_values().flatten().map(|token| token.value);
        hidden.map(|cookie| cookie.value.clone()).chain(stored).collect()
    }
    let (before, after) = (values(before), values(after));
    !before.is_subset(&after) && !after.is_subset(&before)
}

/// Many frameworks write a session cookie or a CSRF token anew with each response, and the old one goes on working.
fn may_rotate(cookie: &Cookie) -> bool {
    let is_rewritten = is_csrf(&cookie.name) || cookie.name.to_lowercase().contains("sess");
    !cookie.value.is_empty() && (names_refresh(&cookie.name) || !is_rewritten)
}

pub(super) fn is_csrf(name: &str) -> bool {
    let name = name.to_lowercase();
    ["csrf", "xsrf", "forgery"].iter().any(|part| name.contains(part))
}

pub(super) fn names_refresh(name: &str) -> bool {
    name.eq_ignore_ascii_case("rt") || name.to_lowercase().contains("refresh")
}

fn names_token(name: &str) -> bool {
    names_refresh(name) || (is_token_name(name) && !is_csrf(name))
}

/// Finds the tokens in a value, which may be JSON inside a string. `is_below_token` is whether an outer key names one.
fn collect(name: &str, value: &Value, is_below_token: bool, found: &mut BTreeSet<Token>) {
    let is_named = is_below_token || names_token(name);
    match value {
        Value::String(text) => match serde_json::from_str::<Value>(text) {
            // A timestamp or a counter.
            Ok(Value::Number(_)) if text.len() < SHORTEST_UNNAMED => {}
            Ok(inner @ (Value::Object(_) | Value::Array(_) | Value::String(_))) => {
                collect(name, &inner, is_named, found);
            }
            _ if is_csrf(name) => {}
            _ if (is_named && is_opaque(text)) || jwt_claims(text).is_some() => {
                found.insert(Token { value: text.clone(), is_refresh: names_refresh(name) });
            }
            _ => {}
        },
        Value::Array(items) => items.iter().for_each(|item| collect(name, item, is_named, found)),
        Value::Object(fields) => fields.iter().for_each(|(key, field)| collect(key, field, is_named, found)),
        _ => {}
    }
}

/// Whether the text is one word, and not a time or an address.
fn is_opaque(text: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_.~+/=|%".contains(letter);
    text.len() >= SHORTEST_NAMED && text.chars().all(is_plain)
}

/// The claims of a JSON Web Token, unverified.
pub(super) fn jwt_claims(text: &str) -> Option<Value> {
    let claims = text.strip_prefix("eyJ")?.split('.').nth(1)?;
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(claims.trim_end_matches('=')).ok()?).ok()
}

#[cfg(test)]
pub(super) mod tests {
    use serde_json::json;

    use super::*;

    /// A session from entries such as `cookie sid=1`, `http-only sid=1`, `local token=1`, `tab token=1` or `db auth=1`.
    pub fn state(entries: &[&str]) -> StorageState {
        let mut json = json!({"cookies": [], "origins": [
            {"origin": "https://app.test", "localStorage": [], "sessionStorage": [], "indexedDB": []},
        ]});
        for entry in entries {
            let (place, (name, value)) = entry.split_once(' ').map(|(a, b)| (a, b.split_once('=').unwrap())).unwrap();
            let item = json!({"name": name, "value": value});
            let (list, item) = match place {
                "local" => ("/origins/0/localStorage", item),
                "tab" => ("/origins/0/sessionStorage", item),
                "db" => (
                    "/origins/0/indexedDB",
                    json!({"name": name, "stores": [{"name": "s", "records": [{"value": value}]}]}),
                ),
                _ => (
                    "/cookies",
                    json!({"name": name, "value": value, "domain": "app.test", "path": "/", "httpOnly": place == "http-only"}),
                ),
            };
            json.pointer_mut(list).unwrap().as_array_mut().unwrap().push(item);
        }
        serde_json::from_value(json).unwrap()
    }

    #[test]
    fn a_replaced_token_is_a_rotation_and_other_changes_are_not() {
        let cases = [
            ("local token=token-X", true),
            ("tab rt=abcdefX", true),
            ("local k=9f3b7c1e5a2d804X", true),
            (r#"local oidc.user={"profile": {"name": "Ada"}, "refresh_token": "abcdefX"}"#, true),
            (r#"local persist:root={"auth": "{\"key\": \"abcdefX\"}"}"#, true),
            ("db auth=abcdefX", true),
            ("cookie refresh_token=X", true),
            ("http-only jid=X", true),
            ("http-only _app_session=X", false),
            ("http-only next-auth.session-token=X", false),
            ("cookie xsrf-TOKEN=X", false),
            ("cookie _ga=X", false),
            ("local last_page=/orders/X", false),
            (r#"local session={"started": "179000000X", "csrf": "abcdefX"}"#, false),
        ];
        for (entry, rotates) in cases {
            let (before, after) = (state(&[&entry.replace('X', "1")]), state(&[&entry.replace('X', "2")]));
            assert_eq!(has_rotated(&before, &after), rotates, "{entry}");
        }
        let (none, one) = (state(&[]), state(&["local token=token-1"]));
        assert!(!has_rotated(&none, &one) && !has_rotated(&one, &none) && !has_rotated(&one, &one));
    }
}
