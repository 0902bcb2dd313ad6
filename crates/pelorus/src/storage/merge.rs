//! What to keep of a browser's state, given the last one that was known to work.

use std::collections::BTreeSet;

use pelorus_core::{OriginState, RequestHeader, StorageItem, StorageState};

use super::tokens::{Slot, Tokens, database_name, tokens};

/// For a browser that is still logged in: all of `now`. But if it has only lost credentials, and got no new token,
/// those are kept, since an application may drop them on a mere outage. `time` is in Unix seconds.
pub(super) fn while_logged_in(known: &StorageState, mut now: StorageState, time: i64) -> StorageState {
    let (old, new) = (tokens(known), tokens(&now));
    let old_values: BTreeSet<_> = old.values().flatten().collect();
    if new.values().flatten().any(|token| !old_values.contains(token)) {
        return carry_over_headers(known, now);
    }
    let present: BTreeSet<_> =
        now.cookies.iter().filter(|cookie| !cookie.value.is_empty()).map(Slot::of_cookie).collect();
    let lost_cookies = known.cookies.iter().filter_map(|cookie| {
        let slot = Slot::of_cookie(cookie);
        let is_credential = cookie.http_only || old.contains_key(&slot);
        let has_expired = cookie.expiry().is_some_and(|expiry| expiry < time);
        (is_credential && !has_expired && !present.contains(&slot)).then_some(slot)
    });
    let lost_items = old.keys().filter(|slot| !matches!(slot, Slot::Cookie(_)) && !new.contains_key(slot));
    for slot in lost_cookies.chain(lost_items.cloned()) {
        copy(&slot, known, &mut now);
    }
    carry_over_headers(known, now)
}

/// For a browser that may have been logged out: `known`, with only the tokens that the site has replaced since.
pub(super) fn while_in_doubt(known: &StorageState, now: &StorageState) -> StorageState {
    let (old, mut kept) = (tokens(known), known.clone());
    kept.add_passkeys_of(now);
    for (slot, new) in tokens(now) {
        if old.get(&slot).is_some_and(|old| !new.is_subset(old)) {
            copy(&slot, now, &mut kept);
            kept.request_headers.clone_from(&now.request_headers);
        }
    }
    carry_over_headers(known, kept)
}

/// A browser knows only the headers that its own pages have sent. Earlier ones hold, unless their token was replaced.
fn carry_over_headers(known: &StorageState, mut kept: StorageState) -> StorageState {
    let (old, new) = (tokens(known), tokens(&kept));
    let has = |tokens: &Tokens, header: &RequestHeader| {
        tokens.values().flatten().any(|token| header.value.ends_with(&token.value))
    };
    for header in &known.request_headers {
        if kept.request_headers.iter().all(|newer| !newer.has_place_of(header)) {
            kept.request_headers.push(header.clone());
        }
    }
    kept.request_headers.retain(|header| has(&new, header) || !has(&old, header));
    kept
}

fn copy(slot: &Slot, from: &StorageState, to: &mut StorageState) {
    let (Slot::Local { origin, name } | Slot::Session { origin, name } | Slot::Database { origin, name }) = slot else {
        return replace(&from.cookies, &mut to.cookies, |cookie| Slot::of_cookie(cookie) == *slot);
    };
    let Some(source) = from.origins.iter().find(|stored| stored.origin == *origin) else { return };
    if to.origins.iter().all(|stored| stored.origin != *origin) {
        to.origins.push(OriginState { origin: origin.clone(), ..OriginState::default() });
    }
    let Some(target) = to.origins.iter_mut().find(|stored| stored.origin == *origin) else { return };
    let is_item = |item: &StorageItem| item.name == *name;
    match slot {
        Slot::Local { .. } => replace(&source.local_storage, &mut target.local_storage, is_item),
        Slot::Session { .. } => replace(&source.session_storage, &mut target.session_storage, is_item),
        _ => replace(&source.indexed_db, &mut target.indexed_db, |database| database_name(database) == name),
    }
}

fn replace<T: Clone>(from: &[T], to: &mut Vec<T>, is_it: impl Fn(&T) -> bool) {
    to.retain(|item| !is_it(item));
    to.extend(from.iter().filter(|item| is_it(item)).cloned());
}

#[cfg(test)]
mod tests {
    use super::{super::tokens::tests::state, *};

    type Entries<'a> = &'a [&'a str];

    #[test]
    fn a_logged_in_state_is_kept_with_the_credentials_that_it_merely_lost() {
        let cases: [(Entries, Entries, Entries); 6] = [
            (&["http-only sessionid=1"], &["http-only sessionid=2"], &["http-only sessionid=2"]),
            (&["http-only sessionid=1", "cookie hint=1"], &[], &["http-only sessionid=1"]),
            (&["local token=token-1", "local theme=dark"], &[], &["local token=token-1"]),
            (&["tab token=token-1"], &["tab token="], &["tab token=token-1"]),
            (&["db auth=token-1"], &["cookie seen=1"], &["cookie seen=1", "db auth=token-1"]),
            (&["local token.a=token-1"], &["local token.b=token-2"], &["local token.b=token-2"]),
        ];
        for (known, now, kept) in cases {
            assert!(while_logged_in(&state(known), state(now), 100) == state(kept), "{known:?} then {now:?}");
        }
        let mut expired = state(&["http-only sessionid=1"]);
        expired.cookies[0].expires = 99.0;
        assert!(while_logged_in(&expired, state(&[]), 100) == state(&[]));
    }

    #[test]
    fn a_header_lasts_as_long_as_its_token() {
        let (origin, name, value) = ("https://app.test".into(), "Authorization".into(), "Bearer token-1".into());
        let request_headers = vec![RequestHeader { origin, name, value, page: String::new() }];
        let known = StorageState { request_headers, ..state(&["local token=token-1"]) };
        for (now, count) in [("local token=token-1", 1), ("local theme=dark", 1), ("local token=token-2", 0)] {
            assert_eq!(while_logged_in(&known, state(&[now]), 0).request_headers.len(), count, "{now}");
            assert_eq!(while_in_doubt(&known, &state(&[now])).request_headers.len(), count, "{now}");
        }
    }

    #[test]
    fn of_a_doubtful_state_only_replaced_tokens_are_kept() {
        let cases: [(Entries, Entries, Entries); 5] = [
            (&["http-only sessionid=1"], &["http-only sessionid=anonymous"], &["http-only sessionid=1"]),
            (&["http-only connect.sid=1"], &["http-only connect.sid=anonymous"], &["http-only connect.sid=1"]),
            (&["local token=token-1"], &[], &["local token=token-1"]),
            (&["local token=token-1"], &["local token=token-2", "cookie seen=1"], &["local token=token-2"]),
            (&["http-only refresh=1"], &["http-only refresh=2"], &["http-only refresh=2"]),
        ];
        for (known, now, kept) in cases {
            assert!(while_in_doubt(&state(known), &state(now)) == state(kept), "{known:?} then {now:?}");
        }
    }
}
