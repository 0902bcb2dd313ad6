//! Tells the secret filter of the cookies and headers that go over the wire, among which are the site's tokens.

use std::collections::BTreeMap;

use pelorus_core::SecretFilter;
use serde::Deserialize;

use crate::cdp::Incoming;

/// The fields of the events that have a request's or a response's real headers.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OnWire {
    headers: BTreeMap<String, String>,
    #[serde(default)]
    associated_cookies: Vec<AssociatedCookie>,
}

#[derive(Deserialize)]
struct AssociatedCookie {
    cookie: Cookie,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cookie {
    name: String,
    value: String,
    http_only: bool,
}

pub(super) fn note(filter: &dyn SecretFilter, event: &Incoming) -> Option<()> {
    let OnWire { headers, associated_cookies } = event.parse()?;
    for AssociatedCookie { cookie } in associated_cookies {
        filter.note_cookie(&cookie.name, &cookie.value, cookie.http_only);
    }
    for (name, value) in headers {
        if name.eq_ignore_ascii_case("set-cookie") {
            // The browser joins the values of a repeated header by newlines.
            for cookie in value.lines().filter_map(parse_set_cookie) {
                filter.note_cookie(&cookie.name, &cookie.value, cookie.http_only);
            }
        } else if !name.eq_ignore_ascii_case("cookie") {
            filter.note_header(&name, &value);
        }
    }
    Some(())
}

fn parse_set_cookie(header: &str) -> Option<Cookie> {
    let mut parts = header.split(';').map(str::trim);
    let (name, value) = parts.next()?.split_once('=')?;
    let http_only = parts.any(|attribute| attribute.eq_ignore_ascii_case("httponly"));
    Some(Cookie { name: name.trim().to_owned(), value: value.trim().to_owned(), http_only })
}
