//! Why a request got no answer, or a navigation no page.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::remedy::{Remedy, Term};

/// What kept a request from being answered. An HTTP error status is an answer, and none of these.
///
/// A variant that holds text stands for several of Chromium's errors, and holds the name of one, to search for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NetError {
    /// Nothing listens on the port.
    ConnectionRefused,
    /// The server closed or reset the connection without an answer.
    ConnectionClosed(String),
    /// There is no route to the server, or it never accepted the connection.
    Unreachable(String),
    /// The host name is unknown.
    NameNotResolved,
    /// The browser has no network, or emulates that.
    Offline,
    /// The server's redirects never end.
    TooManyRedirects,
    /// The page's scripts keep loading another page.
    ScriptRedirectLoop,
    /// The certificate's authority is not trusted.
    UntrustedCertificate,
    /// The certificate has expired, or is for another name.
    InvalidCertificate(String),
    /// The two sides could not agree on TLS.
    TlsHandshake(String),
    /// The proxy can't be reached, or refused the request.
    Proxy(String),
    /// The server asks for HTTP authentication.
    AuthenticationRequired,
    /// Browsers refuse to connect to this port.
    UnsafePort,
    /// The page gave the request up or was left, or the answer was a 204.
    Aborted,
    /// A rule of the browser, such as CORS or a content security policy, stopped the request or hid its answer.
    Blocked(String),
    /// The server sent nothing for this many seconds.
    NoAnswer(u64),
    /// The browser can't parse the address.
    InvalidAddress,
    /// The answer is a file to save.
    Download,
    /// Any other error.
    Other(String),
}

impl NetError {
    /// The error that Chromium calls `name`, such as `net::ERR_CONNECTION_REFUSED`.
    pub fn from_chromium(name: &str) -> Self {
        let named = |variant: fn(String) -> Self| variant(name.to_owned());
        match name.trim_start_matches("net::ERR_") {
            "CONNECTION_REFUSED" => Self::ConnectionRefused,
            "EMPTY_RESPONSE" | "CONNECTION_RESET" | "CONNECTION_CLOSED" => named(Self::ConnectionClosed),
            "CONNECTION_TIMED_OUT" | "TIMED_OUT" | "ADDRESS_UNREACHABLE" => named(Self::Unreachable),
            "NAME_NOT_RESOLVED" => Self::NameNotResolved,
            "INTERNET_DISCONNECTED" => Self::Offline,
            "TOO_MANY_REDIRECTS" => Self::TooManyRedirects,
            "CERT_AUTHORITY_INVALID" => Self::UntrustedCertificate,
            "PROXY_CONNECTION_FAILED" | "TUNNEL_CONNECTION_FAILED" => named(Self::Proxy),
            "INVALID_AUTH_CREDENTIALS" => Self::AuthenticationRequired,
            "UNSAFE_PORT" => Self::UnsafePort,
            "ABORTED" => Self::Aborted,
            other if other.starts_with("CERT_") => named(Self::InvalidCertificate),
            other if other.starts_with("SSL_") => named(Self::TlsHandshake),
            other if other.starts_with("BLOCKED_") => named(Self::Blocked),
            _ => named(Self::Other),
        }
    }

    /// Whether a server that is still starting can cause it, so that it is worth asking again.
    pub fn may_pass(&self) -> bool {
        matches!(
            self,
            Self::ConnectionRefused
                | Self::ConnectionClosed(_)
                | Self::Unreachable(_)
                | Self::NameNotResolved
                | Self::Offline
                | Self::Proxy(_)
                | Self::NoAnswer(_)
                | Self::Other(_)
        )
    }

    /// What to do next, where that takes a setting.
    pub fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::UntrustedCertificate => Some(Remedy::Allow(Term::CaFile, None)),
            _ => None,
        }
    }
}

impl fmt::Display for NetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (words, name): (_, &str) = match self {
            Self::ConnectionRefused => {
                ("the connection was refused; check that the server is running", "net::ERR_CONNECTION_REFUSED")
            }
            Self::ConnectionClosed(name) => ("the server closed the connection without an answer", name),
            Self::Unreachable(name) => ("the server can't be reached", name),
            Self::NameNotResolved => ("the host name was not found; check its spelling", "net::ERR_NAME_NOT_RESOLVED"),
            Self::Offline => ("the browser is offline", "net::ERR_INTERNET_DISCONNECTED"),
            Self::TooManyRedirects => ("it is a redirect loop", "net::ERR_TOO_MANY_REDIRECTS"),
            Self::UntrustedCertificate => {
                ("its certificate is not from a trusted authority", "net::ERR_CERT_AUTHORITY_INVALID")
            }
            Self::InvalidCertificate(name) => ("its certificate is not valid", name),
            Self::TlsHandshake(name) => ("the TLS handshake failed; check whether the server speaks plain http", name),
            Self::Proxy(name) => ("the proxy can't be reached or refused the request", name),
            Self::AuthenticationRequired => {
                ("the server asks for HTTP authentication", "net::ERR_INVALID_AUTH_CREDENTIALS")
            }
            Self::UnsafePort => ("browsers refuse this port; serve it on another", "net::ERR_UNSAFE_PORT"),
            Self::Aborted => ("it was cancelled, or the server sent no page to show", "net::ERR_ABORTED"),
            Self::Blocked(name) => ("the browser blocked it", name),
            Self::ScriptRedirectLoop => return f.write_str("it is a redirect loop: the page keeps loading another"),
            Self::NoAnswer(seconds) => return write!(f, "the server did not answer within {seconds} s"),
            Self::InvalidAddress => return f.write_str("it is not a valid address"),
            Self::Download => return f.write_str("it is a download, not a page"),
            Self::Other(name) => return f.write_str(name),
        };
        write!(f, "{words} ({name})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_error_keeps_its_name_and_knows_whether_waiting_may_help() {
        let passing = ["CONNECTION_REFUSED", "CONNECTION_RESET", "NAME_NOT_RESOLVED", "TIMED_OUT", "SOMETHING_NEW"];
        let lasting =
            ["CERT_AUTHORITY_INVALID", "CERT_DATE_INVALID", "SSL_PROTOCOL_ERROR", "TOO_MANY_REDIRECTS", "UNSAFE_PORT"];
        for name in passing.iter().chain(&lasting) {
            let error = NetError::from_chromium(&format!("net::ERR_{name}"));
            assert!(error.to_string().contains(&format!("net::ERR_{name}")), "{error}");
            assert_eq!(error.may_pass(), passing.contains(name), "{name}");
        }
    }
}
