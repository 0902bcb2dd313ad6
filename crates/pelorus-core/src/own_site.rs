//! Tells a site's own addresses from those of third parties.

use url::{Host, Url};

/// The registrable domains of the target and of the page, each with all its subdomains and ports.
#[derive(Clone, Debug)]
pub struct OwnSite(Vec<String>);

impl OwnSite {
    /// The site of these addresses.
    pub fn of<'a>(urls: impl IntoIterator<Item = &'a Url>) -> Self {
        Self(urls.into_iter().filter_map(domain).collect())
    }

    /// Whether the address is on the site.
    pub fn contains(&self, address: &str) -> bool {
        Url::parse(address).ok().as_ref().and_then(domain).is_some_and(|domain| self.0.contains(&domain))
    }
}

fn domain(url: &Url) -> Option<String> {
    Some(match url.host()? {
        // It is no public suffix, but the list's default rule would take it for one.
        Host::Domain(name) if name.ends_with(".localhost") => "localhost".to_owned(),
        Host::Domain(name) => psl::domain_str(name).unwrap_or(name).to_owned(),
        address => address.to_string(),
    })
}
