//! A session in the forms that HTTP clients take.

use std::{cmp::Reverse, collections::BTreeSet};

use jiff::Timestamp;
use pelorus_core::{Cookie, OwnSite, RequestHeader, StorageState, is_loopback};
use url::Url;

use super::{
    expiry::jwt_expiry,
    tokens::{Slot, tokens},
};

/// Netscape's format, unless there is no cookie. It has no `#HttpOnly_` marks, since wget takes those for comments.
pub(crate) fn cookies_txt(state: &StorageState, now: Timestamp) -> Option<String> {
    let flag = |is_set| if is_set { "TRUE" } else { "FALSE" };
    let line = |cookie: &Cookie| {
        let Cookie { name, value, domain, path, secure, .. } = cookie;
        let (host, has_subdomains) = (domain.trim_matches(['[', ']']), flag(domain.starts_with('.')));
        let expiry = cookie.expiry().unwrap_or(0);
        format!("{host}\t{has_subdomains}\t{path}\t{}\t{expiry}\t{name}\t{value}\n", flag(*secure))
    };
    // The format has no way to write a cookie that has no name.
    let lines: String = usable_cookies(state, now).filter(|cookie| !cookie.name.is_empty()).map(line).collect();
    (!lines.is_empty()).then(|| format!("# Netscape HTTP Cookie File\n{lines}"))
}

/// The cookies that a browser would send to `url`, and the tokens that the application has sent to its origin.
pub(crate) fn headers(state: &StorageState, url: &Url, now: Timestamp) -> Vec<(String, String)> {
    let mut cookies: Vec<_> = usable_cookies(state, now).filter(|cookie| is_sent_to(cookie, url)).collect();
    cookies.sort_by_key(|cookie| Reverse(cookie.path.len()));
    let pair =
        |Cookie { name, value, .. }: &Cookie| if name.is_empty() { value.clone() } else { format!("{name}={value}") };
    let cookie = cookies.into_iter().map(pair).reduce(|line, pair| format!("{line}; {pair}"));
    let sent = sent_to(state, url).filter(|header| !has_expired(header, now)).map(|header| {
        let is_authorization = header.name.eq_ignore_ascii_case("authorization");
        (if is_authorization { "Authorization" } else { &header.name }.to_owned(), header.value.clone())
    });
    cookie.map(|line| ("Cookie".to_owned(), line)).into_iter().chain(sent).collect()
}

/// The pages that may send a token to `url` which the session lacks, the likeliest first.
pub(crate) fn pages_to_ask(state: &StorageState, url: &Url, now: Timestamp) -> Vec<Url> {
    if sent_to(state, url).next().is_some() {
        let expired = sent_to(state, url).find(|header| has_expired(header, now));
        return expired.and_then(|header| header.page.parse().ok()).into_iter().collect();
    }
    let origins = tokens(state).into_keys().filter_map(|slot| match slot {
        Slot::Local { origin, .. } | Slot::Session { origin, .. } | Slot::Database { origin, .. } => {
            origin.parse().ok()
        }
        Slot::Cookie(_) => None,
    });
    let site = OwnSite::of([url]);
    let roots: BTreeSet<Url> = origins.filter(|root: &Url| site.contains(root.as_str())).collect();
    let has_own_storage = roots.iter().any(|root| root.origin() == url.origin() && root != url);
    has_own_storage.then(|| url.clone()).into_iter().chain(roots).collect()
}

fn sent_to<'a>(state: &'a StorageState, url: &Url) -> impl Iterator<Item = &'a RequestHeader> {
    let origin = url.origin().ascii_serialization();
    state
        .request_headers
        .iter()
        .filter(move |header| header.origin == origin && is_plain([&header.name, &header.value]))
}

fn has_expired(header: &RequestHeader, now: Timestamp) -> bool {
    header.value.rsplit(' ').next().and_then(jwt_expiry).is_some_and(|expiry| expiry <= now)
}

/// Those that have not run out, and are not kept for an iframe in another site.
fn usable_cookies(state: &StorageState, now: Timestamp) -> impl Iterator<Item = &Cookie> {
    state.cookies.iter().filter(move |cookie| {
        let own_url = format!("https://{}", cookie.domain.trim_start_matches('.'));
        cookie.expiry().is_none_or(|expiry| expiry > now.as_second())
            && cookie
                .partition_key
                .as_ref()
                .is_none_or(|site| OwnSite::of(site.parse::<Url>().ok().as_ref()).contains(&own_url))
            && is_plain([&cookie.name, &cookie.value, &cookie.domain, &cookie.path])
    })
}

/// No browser takes a control character here, and one would add a line or a field to the export.
fn is_plain<const N: usize>(texts: [&str; N]) -> bool {
    texts.iter().all(|text| !text.contains(char::is_control))
}

fn is_sent_to(cookie: &Cookie, url: &Url) -> bool {
    let rest = url.path().strip_prefix(&cookie.path);
    cookie.is_for_host_of(url)
        && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || cookie.path.ends_with('/'))
        && (!cookie.secure || matches!(url.scheme(), "https" | "wss") || is_loopback(url))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const NOW: Timestamp = Timestamp::constant(1000, 0);

    fn with_cookie(changes: &Value) -> StorageState {
        let mut cookie = json!({"name": "id", "value": "7", "domain": "app.test", "path": "/"});
        cookie.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        serde_json::from_value(json!({"cookies": [cookie]})).unwrap()
    }

    #[test]
    fn a_cookie_goes_where_a_browser_would_send_it() {
        let cases = [
            (json!({}), "http://app.test:8000/a", true),
            (json!({}), "http://api.app.test/", false),
            (json!({"domain": ".app.test"}), "http://api.app.test/", true),
            (json!({"domain": ".app.test"}), "http://myapp.test/", false),
            (json!({"path": "/admin"}), "http://app.test/admin/users", true),
            (json!({"path": "/admin"}), "http://app.test/administration", false),
            (json!({"secure": true}), "http://app.test/", false),
            (json!({"secure": true, "domain": "localhost"}), "http://localhost/", true),
            (json!({"expires": 999}), "http://app.test/", false),
            (json!({"partitionKey": "https://app.test"}), "https://app.test/", true),
            (json!({"partitionKey": "https://other.test"}), "https://app.test/", false),
            (json!({"value": "7\r\nHost: other.test"}), "http://app.test/", false),
        ];
        for (changes, url, is_sent) in cases {
            let expected = Vec::from_iter(is_sent.then(|| ("Cookie".to_owned(), "id=7".to_owned())));
            assert_eq!(headers(&with_cookie(&changes), &url.parse().unwrap(), NOW), expected, "{changes} {url}");
        }
    }

    #[test]
    fn a_cookie_is_one_line_of_seven_fields() {
        let cases = [
            (json!({"httpOnly": true}), "app.test\tFALSE\t/\tFALSE\t0\tid\t7"),
            (
                json!({"domain": ".app.test", "secure": true, "expires": 2000.5}),
                ".app.test\tTRUE\t/\tTRUE\t2000\tid\t7",
            ),
            (json!({"domain": "[::1]"}), "::1\tFALSE\t/\tFALSE\t0\tid\t7"),
        ];
        for (changes, line) in cases {
            assert_eq!(
                cookies_txt(&with_cookie(&changes), NOW),
                Some(format!("# Netscape HTTP Cookie File\n{line}\n"))
            );
        }
    }

    #[test]
    fn a_token_that_has_run_out_is_asked_for_again() {
        // Its claims are `{"exp":500}`.
        let value = "Bearer eyJhbGciOiJub25lIn0.eyJleHAiOjUwMH0.c2ln";
        let header = json!({"origin": "https://api.test", "name": "authorization", "value": value, "page": "https://app.test/a"});
        let state = serde_json::from_value(json!({"requestHeaders": [header]})).unwrap();
        let (url, earlier) = ("https://api.test/orders".parse().unwrap(), Timestamp::UNIX_EPOCH);
        assert_eq!(headers(&state, &url, earlier), [("Authorization".to_owned(), value.to_owned())]);
        assert_eq!(pages_to_ask(&state, &url, earlier), []);
        assert_eq!(headers(&state, &url, NOW), []);
        assert_eq!(pages_to_ask(&state, &url, NOW), ["https://app.test/a".parse().unwrap()]);
    }
}
