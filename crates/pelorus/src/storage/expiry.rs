//! When a session ends, as far as the browser can tell.

use jiff::Timestamp;
use pelorus_core::{Cookie, StorageState, is_token_name};
use url::Url;

use super::tokens::{Slot, is_csrf, jwt_claims, names_refresh, tokens};

/// How surely a credential decides the length of the session; the surest come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// It gets new credentials when the others have run out.
    Renews,
    /// It is named as a session or a token.
    Named,
    /// It is merely hidden from scripts.
    HttpOnly,
}

/// When the first of the deciding credentials for `url` runs out, unless one of them does not say.
/// A server may end a session sooner.
pub(crate) fn expiry(state: &StorageState, url: &Url) -> Option<Timestamp> {
    let cookies = state.cookies.iter().filter(|cookie| cookie.is_for_host_of(url)).filter_map(of_cookie);
    let own_origin = url.origin().ascii_serialization();
    let stored = tokens(state).into_iter().filter(|(slot, _)| {
        matches!(slot, Slot::Local { origin, .. } | Slot::Session { origin, .. } | Slot::Database { origin, .. }
            if *origin == own_origin)
    });
    // An opaque value beside a JWT is mostly an id, unless it is a refresh token.
    let stored = stored.flat_map(|(_, found)| found).filter_map(|token| match jwt_expiry(&token.value) {
        expiry if token.is_refresh => Some((Rank::Renews, expiry)),
        expiry => expiry.is_some().then_some((Rank::Named, expiry)),
    });
    let all: Vec<_> = cookies.chain(stored).collect();
    let best = all.iter().map(|(rank, _)| *rank).min()?;
    // `None` is the least, so one unknown end makes the whole unknown.
    all.into_iter().filter(|(rank, _)| *rank == best).map(|(_, expiry)| expiry).min()?
}

fn of_cookie(cookie: &Cookie) -> Option<(Rank, Option<Timestamp>)> {
    let rank = match &cookie.name {
        name if is_csrf(name) => return None,
        name if names_refresh(name) || name.to_lowercase().contains("remember") => Rank::Renews,
        name if is_token_name(name) => Rank::Named,
        _ if cookie.http_only => Rank::HttpOnly,
        _ => return None,
    };
    let own = cookie.expiry().and_then(|second| Timestamp::from_second(second).ok());
    Some((rank, own.into_iter().chain(jwt_expiry(&cookie.value)).min()))
}

pub(super) fn jwt_expiry(text: &str) -> Option<Timestamp> {
    Timestamp::from_second(jwt_claims(text)?["exp"].as_i64()?).ok()
}

#[cfg(test)]
mod tests {
    use super::{super::tokens::tests::state, *};

    /// Its claims are `{"exp":500}`.
    const JWT: &str = "eyJhbGciOiJub25lIn0.eyJleHAiOjUwMH0.c2ln";

    #[test]
    fn the_credential_that_keeps_the_session_decides() {
        let cases: [(&[(&str, f64)], _); 9] = [
            (&[("http-only sessionid=1", 900.0), ("cookie csrftoken=1", 50.0), ("cookie _ga=1", 60.0)], Some(900)),
            (&[("http-only sessionid=1", 900.0), ("http-only __cf_bm=1", 50.0)], Some(900)),
            (&[("http-only sessionid=1", -1.0), ("http-only device=1", 50.0)], None),
            (&[("http-only sessionid=1", -1.0), ("http-only remember_me=1", 700.0)], Some(700)),
            (&[("http-only member=1", 800.0)], Some(800)),
            (&[("http-only token=JWT", 900.0)], Some(500)),
            (&[("local user=JWT", 0.0)], Some(500)),
            (&[("local access_token=JWT", 0.0), ("local refresh_token=opaque-1", 0.0)], None),
            (&[("cookie theme=dark", 900.0)], None),
        ];
        for (entries, second) in cases {
            let texts: Vec<_> = entries.iter().map(|(entry, _)| entry.replace("JWT", JWT)).collect();
            let mut state = state(&texts.iter().map(String::as_str).collect::<Vec<_>>());
            state.cookies.iter_mut().zip(entries).for_each(|(cookie, (_, expires))| cookie.expires = *expires);
            let at = |url: &str| expiry(&state, &url.parse().unwrap()).map(Timestamp::as_second);
            assert_eq!((at("https://app.test/a"), at("https://other.test/")), (second, None), "{entries:?}");
        }
    }
}
