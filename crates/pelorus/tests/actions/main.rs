//! Actions land on the right element, or are refused, and return with their result.
#![cfg(test)]

mod dialogs;
mod dragging;
mod editing;
mod frames;
mod pointing;
mod refusals;
mod settling;
mod tabs;

use pelorus_testkit::{Output, Pelorus, Site};

/// A site with a kept-open browser on its first page.
struct Visit {
    site: Site,
    pelorus: Pelorus,
}

impl Visit {
    fn page(body: &str) -> Self {
        Self::site(Site::page(body))
    }

    fn site(site: Site) -> Self {
        let pelorus = Pelorus::new();
        pelorus.ok(&["open", &site.url("/")]);
        Self { site, pelorus }
    }

    /// Runs `verb REF arguments…` on the first element whose line holds `target`.
    #[track_caller]
    fn attempt(&self, verb: &str, target: &str, arguments: &[&str]) -> Output {
        let reference = self.pelorus.find_ref(target);
        self.pelorus.run(&[&[verb, &reference], arguments].concat())
    }

    #[track_caller]
    fn act(&self, verb: &str, target: &str, arguments: &[&str]) -> Output {
        self.attempt(verb, target, arguments).exits(0)
    }

    #[track_caller]
    fn click(&self, target: &str) -> Output {
        self.act("click", target, &[])
    }

    #[track_caller]
    fn command(&self, arguments: &[&str]) -> Output {
        self.pelorus.run(arguments).exits(0)
    }

    fn events(&self) -> Vec<String> {
        self.site.events()
    }
}
