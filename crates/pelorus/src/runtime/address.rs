//! Turns an address as people type it into a URL.

use pelorus_core::{Site, parse_address};
use url::Url;

use crate::{Error, Pelorus};

/// The schemes that are written without `//`, and so look like a host and port.
const OPAQUE_SCHEMES: [&str; 7] = ["about:", "data:", "blob:", "file:", "javascript:", "mailto:", "view-source:"];

impl Pelorus {
    /// The URL that `text` stands for. A path is resolved against the base URL. With no scheme, a
    /// local host, an IP address or an unusual port gets `http`, and anything else `https`.
    pub fn resolve(&self, text: &str) -> Result<Url, Error> {
        let text = text.trim();
        let url = if OPAQUE_SCHEMES.iter().any(|scheme| text.to_lowercase().starts_with(scheme)) {
            Url::parse(text)
        } else if text.starts_with('/') && !text.starts_with("//") {
            let no_base = || self.invalid_url(text, "a path needs base_url in pelorus.toml, or --base-url");
            below(self.settings().base_url.as_ref().ok_or_else(no_base)?, text)
        } else if let Some(base) = self.settings().base_url.as_ref().filter(|base| is_relative(text, base)) {
            below(base, &format!("/{}", text.trim_start_matches("./")))
        } else {
            parse_address(text.trim_start_matches('/'))
        };
        url.map_err(|error| self.invalid_url(text, &error.to_string()))
    }

    /// The same for a job's target, which must be on the web or be a file.
    pub(crate) fn resolve_target(&self, text: &str) -> Result<Url, Error> {
        let url = self.resolve(text)?;
        if Site::of(&url).is_some() || matches!(url.scheme(), "file" | "data" | "about") {
            return Ok(url);
        }
        Err(self.invalid_url(text, "it must start with http:// or https://"))
    }

    fn invalid_url(&self, text: &str, cause: &str) -> Error {
        Error::Url { text: self.vault().masked(text), cause: cause.to_owned() }
    }
}

/// Whether text such as `orders/7` is a path that lacks its slash, rather than a host with no dot in its name.
fn is_relative(text: &str, base: &Url) -> bool {
    let first = text.split(['/', '?', '#']).next().unwrap_or_default().to_lowercase();
    let is_host = first.is_empty() || first.contains(['.', ':']) || first == "localhost";
    first == "." || !is_host && base.host_str() != Some(&first)
}

/// `path` under the base's own path, unless it starts with that already.
fn below(base: &Url, path: &str) -> Result<Url, url::ParseError> {
    let prefix = base.path().trim_end_matches('/');
    let has_prefix = path.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']));
    base.join(&if has_prefix { path.to_owned() } else { format!("{prefix}{path}") })
}
