//! Where secrets may go.

use std::fmt;

use url::{Host, Url};

use super::error::SecretError;

/// An origin together with its https and `www.` forms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    https: bool,
    /// Without a leading `www.`.
    host: String,
    /// `None` for the scheme's own port.
    port: Option<u16>,
}

impl Site {
    /// The site of an http or https URL.
    pub fn of(url: &Url) -> Option<Self> {
        let host = url.host_str().filter(|_| matches!(url.scheme(), "http" | "https"))?;
        // In `www.com` the `www` is the domain itself.
        let bare = host.strip_prefix("www.").filter(|rest| rest.contains('.') || *rest == "localhost");
        Some(Self { https: url.scheme() == "https", host: bare.unwrap_or(host).to_owned(), port: url.port() })
    }

    /// Whether the URL is on this site. Plain http is not, if the site is https.
    pub fn contains(&self, url: &Url) -> bool {
        Self::of(url)
            .is_some_and(|other| other.host == self.host && other.port == self.port && other.https >= self.https)
    }

    /// Whether the URL is this plain-http site's host over https, on whatever port.
    pub fn upgrades_to(&self, url: &Url) -> bool {
        !self.https && Self::of(url).is_some_and(|other| other.host == self.host && other.https)
    }

    /// Each of its origins, as a browser writes them.
    pub fn origins(&self) -> Vec<String> {
        let schemes: &[&str] = if self.https { &["https"] } else { &["http", "https"] };
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        let forms =
            schemes.iter().flat_map(|scheme| ["", "www."].map(|www| format!("{scheme}://{www}{}{port}", self.host)));
        forms.filter_map(|form| Url::parse(&form).ok()).map(|url| url.origin().ascii_serialization()).collect()
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", if self.https { "https" } else { "http" }, self.host)?;
        self.port.iter().try_for_each(|port| write!(f, ":{port}"))
    }
}

/// A site, and other hosts that the user has named.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    home: Option<Site>,
    hosts: Vec<String>,
}

impl Scope {
    /// The hosts, each on any port. People write them with a scheme, port or path too.
    pub fn of_hosts<'a>(hosts: impl IntoIterator<Item = &'a String>) -> Result<Self, SecretError> {
        let parse = |written: &String| {
            let text = written.trim();
            let url = if text.contains("://") { Url::parse(text) } else { Url::parse(&format!("https://{text}")) };
            match url.as_ref().ok().and_then(Url::host) {
                Some(Host::Domain(name)) if name.contains(['*', ',']) => None,
                host => host.map(|host| host.to_string()),
            }
            .ok_or_else(|| SecretError::BadHost(written.clone()))
        };
        Ok(Self { home: None, hosts: hosts.into_iter().map(parse).collect::<Result<_, _>>()? })
    }

    /// Makes the URL's site the home, unless there is one: a home never changes.
    pub fn set_home(&mut self, url: &Url) {
        self.home = self.home.take().or_else(|| Site::of(url));
    }

    /// The site that the credentials belong to.
    pub fn home(&self) -> Option<&Site> {
        self.home.as_ref()
    }

    /// Whether the URL is on the home site or on one of the hosts.
    pub fn contains(&self, url: &Url) -> bool {
        let named = Site::of(url).is_some() && self.hosts.iter().any(|host| Some(host.as_str()) == url.host_str());
        named || self.home.as_ref().is_some_and(|home| home.contains(url))
    }

    /// Adds the hosts of `newer`. The home stays.
    pub fn add_hosts(&mut self, newer: &Self) {
        self.hosts.extend_from_slice(&newer.hosts);
        self.hosts.sort();
        self.hosts.dedup();
    }

    /// Checks that a secret may be typed in a frame of this origin, into a form sent to `form_action`.
    pub fn admit(&self, origin: Option<&str>, form_action: &str) -> Result<(), SecretError> {
        let frame = origin.and_then(|origin| Url::parse(origin).ok()).filter(Url::has_host);
        let frame = frame.ok_or(SecretError::OpaqueOrigin)?;
        if self.home.as_ref().is_some_and(|home| home.https) {
            let action = Url::parse(form_action).ok();
            if let Some(plain) = [&frame].into_iter().chain(&action).find(|url| url.scheme() == "http") {
                return Err(SecretError::PlainHttp(plain.origin().ascii_serialization()));
            }
        }
        if self.contains(&frame) {
            return Ok(());
        }
        Err(SecretError::ForeignOrigin {
            origin: frame.origin().ascii_serialization(),
            host: frame.host_str().unwrap_or_default().to_owned(),
            home: self.home.as_ref().map_or_else(|| "no site, since no URL was given".to_owned(), Site::to_string),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Code;

    fn scope(home: &str, hosts: &[&str]) -> Scope {
        let hosts: Vec<String> = hosts.iter().map(ToString::to_string).collect();
        let mut scope = Scope::of_hosts(&hosts).unwrap();
        scope.set_home(&home.parse().unwrap());
        scope
    }

    #[test]
    fn a_site_includes_its_https_and_www_forms_and_nothing_else() {
        let scope = scope("http://example.com/admin", &[]);
        for origin in ["http://example.com", "https://example.com", "https://www.example.com"] {
            assert_eq!(scope.admit(Some(origin), ""), Ok(()), "{origin}");
        }
        for origin in ["http://example.com:81", "https://app.example.com", "https://example.com.test", "null"] {
            assert_eq!(scope.admit(Some(origin), "").unwrap_err().code(), Code::SecretForeignOrigin, "{origin}");
        }
    }

    #[test]
    fn a_trusted_host_counts_on_any_port_however_it_was_written() {
        let scope = scope("https://example.com", &[" HTTPS://SSO.example.net:8443/realm "]);
        assert_eq!(scope.admit(Some("https://sso.example.net:9"), ""), Ok(()));
    }

    #[test]
    fn an_https_target_rules_out_plain_http_frames_and_form_actions() {
        let scope = scope("https://example.com", &["sso.example.net"]);
        for (origin, action) in [("http://sso.example.net", ""), ("https://example.com", "http://example.com/login")] {
            assert_eq!(scope.admit(Some(origin), action).unwrap_err().code(), Code::SecretPlainHttp);
        }
    }
}
