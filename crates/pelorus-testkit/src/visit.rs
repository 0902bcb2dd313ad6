//! A site with a kept-open browser on one of its pages.

use crate::{Output, Pelorus, Site};

/// A site with a kept-open browser on it. Elements are named by a text that their snapshot line holds.
pub struct Visit {
    /// The site.
    pub site: Site,
    /// The binary, whose browser is open.
    pub pelorus: Pelorus,
}

impl Visit {
    /// Serves and opens one page.
    #[track_caller]
    pub fn page(body: &str) -> Self {
        Self::site(Site::page(body))
    }

    /// Opens the site's root.
    #[track_caller]
    pub fn site(site: Site) -> Self {
        Self::at(site, "/")
    }

    /// Opens a path of the site.
    #[track_caller]
    pub fn at(site: Site, path: &str) -> Self {
        let pelorus = Pelorus::new();
        pelorus.ok(&["open", &site.url(path)]);
        Self { site, pelorus }
    }

    /// Runs `verb REF arguments…` on the first element whose line holds `target`.
    #[track_caller]
    pub fn attempt(&self, verb: &str, target: &str, arguments: &[&str]) -> Output {
        self.pelorus.run(&[&[verb, &self.pelorus.find_ref(target)], arguments].concat())
    }

    /// The same, for an action that must exit 0.
    #[track_caller]
    pub fn act(&self, verb: &str, target: &str, arguments: &[&str]) -> Output {
        self.attempt(verb, target, arguments).exits(0)
    }

    /// A click that must exit 0.
    #[track_caller]
    pub fn click(&self, target: &str) -> Output {
        self.act("click", target, &[])
    }

    /// Any command that must exit 0.
    #[track_caller]
    pub fn command(&self, arguments: &[&str]) -> Output {
        self.pelorus.run(arguments).exits(0)
    }

    /// A snapshot, taken with these flags.
    #[track_caller]
    pub fn snapshot(&self, flags: &[&str]) -> String {
        self.pelorus.ok(&[&["snapshot"], flags].concat())
    }

    /// What the site's pages have reported; see [`Site::events`].
    pub fn events(&self) -> Vec<String> {
        self.site.events()
    }
}
