//! Tells which values are tokens: in cookies, headers and addresses.
//!
//! To mask an order number would garble the page, so a value counts only if its name and its looks agree. The surer
//! the name, the less is asked of the looks.

use std::ops::Range;

use super::names::{is_token_name, words};

/// A shorter value is no token, and is likely to stand in ordinary text.
pub(super) const SHORTEST: usize = 8;
const SHORTEST_RANDOM: usize = 16;

/// Parameters that hold a one-time key on some sites, and a country or a sort order on others.
const DOUBTFUL_NAMES: [&str; 6] = ["code", "key", "ticket", "nonce", "hash", "magic"];

/// Path segments after which a random one is a key, as in `/reset/3f9a…`.
const KEY_ROUTES: [&str; 18] = [
    "login",
    "signin",
    "sso",
    "auth",
    "magic",
    "magiclink",
    "passwordless",
    "verify",
    "reset",
    "confirm",
    "invite",
    "invitation",
    "activate",
    "token",
    "otp",
    "recover",
    "unlock",
    "unsubscribe",
];

/// What starts a parameter of a query, fragment or path, also in an address that is itself a parameter.
const SEPARATORS: [&str; 8] = ["?", "&", "#", ";", "%3F", "%3f", "%26", "%23"];

const PATH_MARKS: &str = "-_.~=";

/// Whether a cookie may be what keeps its holder signed in.
pub(super) fn is_secret_cookie(name: &str, value: &str, http_only: bool) -> bool {
    if http_only || is_token_name(name) { is_opaque(value) } else { is_random(value) && !is_uuid(value) }
}

/// The token in a request's or a response's header, without a scheme such as `Bearer`.
pub(super) fn in_header<'a>(name: &str, value: &'a str) -> Option<&'a str> {
    let token = value.rsplit(' ').next()?;
    (is_opaque(token) && is_token_name(name)).then_some(token)
}

/// The places in any text that hold a token of an address, or a JSON Web Token.
pub(super) fn in_text(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if text.len() > SHORTEST {
        found.extend(in_parameters(text).chain(in_paths(text)).chain(web_tokens(text)));
    }
    found
}

fn in_parameters(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices(['?', '&', '#', ';', '%']).filter_map(move |(at, _)| {
        let parameter = SEPARATORS.iter().find_map(|separator| text[at..].strip_prefix(separator))?;
        let name = start_of(parameter, "_-.[]");
        let rest = ["=", "%3D", "%3d"].iter().find_map(|sign| parameter[name.len()..].strip_prefix(sign))?;
        let is_sure = is_token_name(name);
        if !is_sure && !words(name).last().is_some_and(|word| DOUBTFUL_NAMES.contains(&word.as_str())) {
            return None;
        }
        let ends_value = |(at, letter): &(usize, char)| {
            !(letter.is_ascii_alphanumeric() || "_-.~+/=:*%".contains(*letter))
                || SEPARATORS.iter().any(|separator| rest[*at..].starts_with(separator))
        };
        let end = rest.char_indices().find(ends_value).map_or(rest.len(), |(at, _)| at);
        let (token, start) = (rest[..end].trim_end_matches(['.', ':']), text.len() - rest.len());
        (if is_sure { is_opaque(token) } else { is_random(token) }).then(|| start..start + token.len())
    })
}

/// The letters, digits and `marks` with which the text starts.
fn start_of<'a>(text: &'a str, marks: &str) -> &'a str {
    let end = text.find(|letter: char| !letter.is_ascii_alphanumeric() && !marks.contains(letter));
    &text[..end.unwrap_or(text.len())]
}

fn in_paths(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('/').filter_map(move |(slash, _)| {
        let segment = start_of(&text[slash + 1..], PATH_MARKS).trim_end_matches('.');
        if !is_random(segment) {
            return None;
        }
        // The route may be followed by a user's id, and only then by the key.
        let mut before = text[..slash].rsplit('/').take(2).take_while(|part| start_of(part, PATH_MARKS) == *part);
        let is_route = |part: &str| {
            let words = words(part);
            !part.contains('.') && words.iter().chain([&words.concat()]).any(|word| KEY_ROUTES.contains(&word.as_str()))
        };
        before.any(is_route).then(|| slash + 1..slash + 1 + segment.len())
    })
}

/// Three parts in base64url, of which the first two encode JSON objects.
fn web_tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    text.match_indices("eyJ").filter_map(move |(start, _)| {
        if start < done {
            return None;
        }
        let token = start_of(&text[start..], "-_.").trim_end_matches('.');
        done = start + token.len();
        (token.contains(".eyJ") && token.matches('.').count() == 2).then_some(start..done)
    })
}

/// Whether a value is made for programs: no word, number of few digits, address, path or date.
fn is_opaque(value: &str) -> bool {
    let is_readable = value.starts_with('/')
        || value.contains("://")
        || value.contains(|letter: char| letter.is_whitespace() || letter == '@');
    value.len() >= SHORTEST
        && !is_readable
        && (value.len() >= 2 * SHORTEST_RANDOM || switches(value) >= 2 || is_long_number(value))
}

fn is_long_number(value: &str) -> bool {
    value.len() >= SHORTEST_RANDOM && value.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a value looks drawn at random, unlike a slug or a name in camel case.
fn is_random(value: &str) -> bool {
    value.len() >= SHORTEST_RANDOM && switches(value) * 5 >= value.len().min(40) && is_opaque(value)
}

/// How often a digit meets a letter, or a capital follows a small letter.
fn switches(value: &str) -> usize {
    let is_switch = |pair: &&[u8]| match **pair {
        [first, second] if first.is_ascii_alphanumeric() && second.is_ascii_alphanumeric() => {
            first.is_ascii_digit() != second.is_ascii_digit()
                || (first.is_ascii_lowercase() && second.is_ascii_uppercase())
        }
        _ => false,
    };
    value.as_bytes().windows(2).filter(is_switch).count()
}

/// Under a name that says nothing, a UUID is more often the id of a record.
fn is_uuid(value: &str) -> bool {
    value.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "9f3b7c1e5a2d80465c1d";
    const UUID: &str = "3f2b8c1e-5a2d-4046-9c1d-7e5a2d80465c";

    #[test]
    fn tokens_in_addresses() {
        let texts = [
            "https://a.test/cb#access_token=KEY&expires_in=3600",
            "request failed: /api?page=2&api_key=KEY (500)",
            "https://a.test/cb?state=x&code=KEY",
            "/shop;jsessionid=KEY?x=1",
            "/login?next=%2Fcb%3Ftoken%3DKEY%26page%3D2",
            "go to https://a.test/magic-link/KEY.",
            "https://a.test/accounts/reset/MQ/KEY/",
            "https://a.test/sign-in/KEY",
        ];
        for text in texts {
            let text = text.replace("KEY", KEY);
            let found: Vec<&str> = in_text(&text).into_iter().map(|range| &text[range]).collect();
            assert_eq!(found, [KEY], "{text}");
        }
    }

    #[test]
    fn ids_and_words_in_addresses_are_no_tokens() {
        let texts = [
            "/orders/KEY?id=KEY",
            "https://auth.example.test/KEY",
            "/commit/KEY",
            "/browse?key=PROJECT-12345&code=united-kingdom",
            "/login/forgot-my-password-2024",
            "/cb?token_type=bearer&session=morning-keynote",
            "/x?token={{token}}",
        ];
        for text in texts {
            assert!(in_text(&text.replace("KEY", KEY)).is_empty(), "{text}");
        }
    }

    #[test]
    fn a_web_token_is_known_by_its_shape() {
        assert_eq!(in_text("is eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln.").first(), Some(&(3..43)));
        assert!(in_text("eyJwYWdlIjoyfQ is a cursor").is_empty());
    }

    #[test]
    fn cookies() {
        let cases = [
            ("sessionid", "a1b2c3d4", false, true),
            ("s", UUID, true, true),
            ("s", KEY, false, true),
            ("project", UUID, false, false),
            ("tz", "Europe/Amsterdam", true, false),
            ("last_order", "ORD-2024-000123", false, false),
            ("auth_user", "ada1@example.test", true, false),
            ("session_next", "/orders/12/items/a1b2", true, false),
            ("session", "administrator", true, false),
        ];
        for (name, value, http_only, is_secret) in cases {
            assert_eq!(is_secret_cookie(name, value, http_only), is_secret, "{name}={value}");
        }
    }
}
