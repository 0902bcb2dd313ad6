//! One request with its answer in full, and the masking of the credentials in them.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use crate::{
    secrets::{PASSWORD, Raw, Vault, is_password_name, is_token_name, placeholder},
    traffic::NetRequest,
};

/// A name and its value: in JSON, in a form or a query, in a multipart body, and in a hidden input or a `<meta>`.
static NAMED_VALUES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let patterns = [
        r#"(?<before>"(?<name>[^"\\]{1,80})"\s*:\s*")(?<value>(?:[^"\\]|\\.)+)"#,
        r"(?<before>(?:^|[&?])(?<name>[\w.%\[\]-]{1,80})=)(?<value>[^&\s\x22']+)",
        r#"(?<before>; name="(?<name>[^"]{1,80})"\r\n\r\n)(?<value>[^\r]+)"#,
        r#"(?<before>\sname="(?<name>[^"]{1,80})"\s+(?:value|content)=")(?<value>[^"]+)"#,
    ];
    patterns.into_iter().filter_map(|pattern| Regex::new(pattern).ok()).collect()
});

/// A shorter value under a token's name is a kind or a state, as in `"token_type": "Bearer"`.
const SHORTEST_TOKEN: usize = 8;

/// A request with its headers, bodies and timing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exchange {
    /// What the list of requests has of it.
    #[serde(flatten)]
    pub request: NetRequest,
    /// When it began, in milliseconds since 1970.
    pub started_unix_ms: u64,
    /// Names and values.
    pub request_headers: Vec<(String, String)>,
    /// What was sent.
    pub request_body: Body,
    /// Names and values.
    pub response_headers: Vec<(String, String)>,
    /// What came back.
    pub response_body: Body,
    /// The latest messages of a WebSocket or an event stream.
    pub messages: Vec<SocketMessage>,
}

/// The body of a request or a response.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub enum Body {
    /// There was none.
    #[default]
    None,
    /// Text, of which this many bytes at the end are left out.
    Text { text: String, left_out: usize },
    /// This many bytes that are no text.
    Binary { size: usize },
    /// The browser does not have it: it is too large, too old, or has not ended.
    Unavailable,
}

/// One message of a WebSocket or an event stream.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SocketMessage {
    /// Whether the page sent it.
    pub sent: bool,
    /// What it holds.
    pub body: Body,
}

impl Body {
    /// The body that has these bytes.
    pub fn of(bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(text) if text.is_empty() => Self::None,
            Ok(text) if !text.contains('\0') => Self::Text { text, left_out: 0 },
            Ok(text) => Self::Binary { size: text.len() },
            Err(error) => Self::Binary { size: error.as_bytes().len() },
        }
    }

    /// Masks first, since a cut could leave half a secret.
    fn redact(&mut self, vault: &Vault, limit: usize) {
        if let Self::Text { text, left_out } = self {
            *text = mask_named_values(&vault.masked(text.as_str()), vault);
            let kept = text.floor_char_boundary(limit);
            *left_out += text.len() - kept;
            text.truncate(kept);
        }
    }
}

impl Exchange {
    /// Masks every secret, and whatever has the name of a credential. Cuts each body to `limit` bytes.
    pub(crate) fn redact(mut self, vault: &Vault, limit: usize) -> Self {
        self.request_body.redact(vault, limit);
        self.response_body.redact(vault, limit);
        self.messages.iter_mut().for_each(|message| message.body.redact(vault, limit / 10));
        for (name, value) in self.request_headers.iter_mut().chain(&mut self.response_headers) {
            *value = mask_header(name, &vault.masked(value.as_str()));
            vault.mask(name);
        }
        self.request = vault.redact(Raw::new(self.request));
        self.request.url = mask_named_values(&self.request.url, vault);
        self
    }
}

/// The vault learns each token, so that it stays masked wherever the page shows it.
fn mask_named_values(text: &str, vault: &Vault) -> String {
    let mask = |found: &Captures| {
        let (name, value) = (&found["name"], &found["value"]);
        let shown = if value.starts_with("{{") {
            value.to_owned()
        } else if is_password_name(name) {
            placeholder(PASSWORD)
        } else if is_token_name(name) && value.len() >= SHORTEST_TOKEN {
            vault.note_named_value(name, value);
            placeholder("token")
        } else {
            value.to_owned()
        };
        format!("{}{shown}", &found["before"])
    };
    NAMED_VALUES.iter().fold(text.to_owned(), |text, pattern| pattern.replace_all(&text, mask).into_owned())
}

/// The names of cookies and the scheme of an authorization stay, since they are what a developer looks for.
fn mask_header(name: &str, value: &str) -> String {
    let token = placeholder("token");
    let mask_cookie = |cookie: &str| format!("{}={token}", cookie.split_once('=').unwrap_or_default().0);
    match name.to_lowercase().as_str() {
        "cookie" => value.split(';').map(mask_cookie).collect::<Vec<_>>().join(";"),
        "set-cookie" => {
            let (cookie, attributes) = value.split_at(value.find(';').unwrap_or(value.len()));
            mask_cookie(cookie) + attributes
        }
        "authorization" | "proxy-authorization" => {
            value.split_once(' ').map_or(token.clone(), |(scheme, _)| format!("{scheme} {token}"))
        }
        name if name.starts_with("access-control-") => value.to_owned(),
        name if is_token_name(name) || is_password_name(name) => token,
        _ => value.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_under_the_name_of_a_credential_are_masked_in_each_kind_of_body() {
        let cases = [
            (r#"{"user": "ada", "password": "a \" b"}"#, r#"{"user": "ada", "password": "{{password}}"}"#),
            (
                r#"{"access_token":"abcdefgh","token_type":"Bearer"}"#,
                r#"{"access_token":"{{token}}","token_type":"Bearer"}"#,
            ),
            ("user=ada&user%5Bpassword%5D=x&n=1", "user=ada&user%5Bpassword%5D={{password}}&n=1"),
            ("form-data; name=\"pwd\"\r\n\r\nx y\r\n--", "form-data; name=\"pwd\"\r\n\r\n{{password}}\r\n--"),
            (r#"<input name="csrf" value="abcdefgh">"#, r#"<input name="csrf" value="{{token}}">"#),
            (r#"{"author": "Ada Lovelace", "quantity": "2"}"#, r#"{"author": "Ada Lovelace", "quantity": "2"}"#),
        ];
        for (body, masked) in cases {
            assert_eq!(mask_named_values(body, &Vault::default()), masked);
        }
    }

    #[test]
    fn headers_keep_what_is_no_credential() {
        let cases = [
            ("Cookie", "a=1; sid=2", "a={{token}}; sid={{token}}"),
            ("set-cookie", "sid=2; Path=/; HttpOnly", "sid={{token}}; Path=/; HttpOnly"),
            ("Authorization", "Basic YTpi", "Basic {{token}}"),
            ("X-Api-Key", "k", "{{token}}"),
            ("Access-Control-Allow-Credentials", "true", "true"),
            ("Content-Type", "text/html", "text/html"),
        ];
        for (name, value, masked) in cases {
            assert_eq!(mask_header(name, value), masked);
        }
    }

    #[test]
    fn a_secret_across_the_limit_is_masked_before_the_cut() {
        let vault = Vault::default();
        vault.hide("key", "tide-Table-4471");
        let mut body = Body::of(b"echo tide-Table-4471 end".to_vec());
        body.redact(&vault, 12);
        assert_eq!(body, Body::Text { text: "echo {{key}}".to_owned(), left_out: 4 });
    }
}
