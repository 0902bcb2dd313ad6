//! Keeps the headers in which a page's scripts send tokens, as a part of the session.

use std::collections::BTreeMap;

use pelorus_core::{RequestHeader, is_token_name};
use serde::Deserialize;
use url::{Position, Url};

use crate::{cdp::Incoming, state::State};

const MOST_HEADERS: usize = 100;

/// A request as the page made it, and so without the headers of the user's own settings.
#[derive(Deserialize)]
struct Sent {
    #[serde(rename = "documentURL")]
    page: String,
    request: Request,
}

#[derive(Deserialize)]
struct Request {
    url: String,
    headers: BTreeMap<String, String>,
}

pub(super) fn note(state: &mut State, event: &Incoming) -> Option<()> {
    let Sent { page, request } = event.parse()?;
    for (name, value) in request.headers.into_iter().filter(|(name, value)| holds_token(name, value)) {
        let origin = Url::parse(&request.url).ok()?.origin().ascii_serialization();
        let page = Url::parse(&page).map(|page| page[..Position::AfterPath].to_owned()).unwrap_or_default();
        let header = RequestHeader { origin, name, value, page };
        let context = state.tab_of(&event.session)?.context.clone();
        let known = &mut state.contexts.get_mut(&context)?.request_headers;
        known.retain(|older| !older.has_place_of(&header));
        if known.len() == MOST_HEADERS {
            known.remove(0);
        }
        known.push(header);
    }
    Some(())
}

/// `Basic` holds a password, which no file may. A script that has no token often sends `Bearer null`.
fn holds_token(name: &str, value: &str) -> bool {
    let is_one_of = |word: Option<&str>, words: &[&str]| words.contains(&&*word.unwrap_or_default().to_lowercase());
    is_token_name(name)
        && !is_one_of(value.split_whitespace().next(), &["basic"])
        && !is_one_of(value.split_whitespace().next_back(), &["", "null", "undefined", "bearer"])
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_real_token_is_kept() {
        for (name, value, is_kept) in [
            ("authorization", "Bearer abc", true),
            ("X-Auth-Token", "abc", true),
            ("Authorization", "Basic YTpi", false),
            ("Authorization", "Bearer undefined", false),
            ("Authorization", "Bearer", false),
            ("Accept", "text/html", false),
        ] {
            assert_eq!(super::holds_token(name, value), is_kept, "{name}: {value}");
        }
    }
}
