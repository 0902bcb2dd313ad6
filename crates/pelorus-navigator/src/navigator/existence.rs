//! Compares a doubtful page with what its site shows at a made-up address.
//!
//! That is loaded in the page's own tab, since another would lack its `sessionStorage`, or spend a token in it.

use pelorus_core::{Code, Raw};
use tokio::time::timeout;
use url::Url;

use super::{
    checkup::Checkup,
    ending::Ending,
    state::{CrawlRole, Navigator},
};
use crate::{
    health::{Appearance, Likeness, MadeUpPage, Route, Span, has_content, may_be_missing},
    target::Place,
};

impl Navigator<'_> {
    /// Fails if the page is the site's way to say that there is none.
    pub(super) async fn check_existence(&mut self, page: &Checkup) -> Result<(), Ending> {
        let Checkup { view, surface, appearance, health } = page;
        let is_vouched_for = !self.rules.expect_text.is_empty() || view.is_at_expected_url.is_some();
        if self.rules.health.is_for_proof
            || self.role == CrawlRole::LinksOnly
            || is_vouched_for
            || view.login_page().is_some()
            || surface.is_file
        {
            return Ok(());
        }
        // A root may lead to any page, and what a form has answered can't be loaded again.
        let may_compare = view.place != Place::BelowRoot && !self.shows_answer_to_form();
        let Some(shown) = Route::of(&view.url).filter(|_| may_compare) else { return Ok(()) };
        let link = self.job.url.as_ref().filter(|_| self.role.is_link() && view.place == Place::Elsewhere);
        let link = link.filter(|link| !link.as_str().starts_with(view.url.as_str())).and_then(Route::of);
        let gives_cause = |route: &&Route| may_be_missing(&view.snapshot, *appearance, &health.problems, route);
        let (link, route) = (link.as_ref().filter(gives_cause), Some(&shown).filter(gives_cause));
        if link.is_none() && route.is_none() {
            return Ok(());
        }

        let likeness = Likeness::of(&view.snapshot, surface.media);
        let (notes, location) = (self.transcript.notes.len(), self.driver.location());
        let time = self.clock.left() * 3 / 4;
        let comparison = async {
            if let Some(link) = link
                && self.is_catch_all(link, &shown).await
            {
                return Some(false);
            }
            self.compare(route?, &likeness).await
        };
        let is_home = timeout(time, comparison).await;
        if self.driver.location() != location {
            // The verdict stands whatever comes of this.
            drop(timeout(self.clock.left() / 2, self.open_afresh(&view.address)).await);
            self.transcript.location = Some(location);
        }
        self.transcript.notes.truncate(notes);
        match is_home {
            Err(_) => self.transcript.notes.push("there was no time left to tell it from a made-up address".to_owned()),
            Ok(None) => {}
            Ok(Some(true)) => self.transcript.notes.push("the site shows this home page at any address".to_owned()),
            Ok(Some(false)) => {
                let reason = "the site has no such page: it shows the same at a made-up address beside it";
                return Err(Ending::failed(Code::NotFound, reason));
            }
        }
        Ok(())
    }

    /// `None` if the page differs from the made-up one, and otherwise whether both are just the home page.
    async fn compare(&mut self, route: &Route, likeness: &Likeness) -> Option<bool> {
        let part = self.rules.health.made_up_pages.beside(route);
        let made_up = part.made_up.get_or_init(|| self.load_made_up(route.made_up())).await.as_ref()?;
        if !likeness.is_like(route, &made_up.likeness, &made_up.route) {
            return None;
        }
        Some(*part.is_home.get_or_init(|| self.is_home_page(made_up)).await)
    }

    /// Whether the page that a link has led to is where the site sends any made-up address, and is not its home page.
    async fn is_catch_all(&mut self, link: &Route, page: &Route) -> bool {
        let part = self.rules.health.made_up_pages.beside(link);
        let find_out = async {
            let end = Route::of(&self.load(link.made_up().url()).await?.view.url)?;
            let home = self.load(link.root()).await.and_then(|home| Route::of(&home.view.url));
            (home.as_ref() != Some(&end)).then_some(end)
        };
        part.leads_to.get_or_init(|| find_out).await.as_ref() == Some(page)
    }

    async fn load_made_up(&mut self, route: Route) -> Option<MadeUpPage> {
        // Most servers tell by their status, which costs no load.
        if !route.is_in_fragment() && self.is_refused(&route).await {
            return None;
        }
        let page = self.load(route.url()).await?;
        let has_stayed = Route::of(&page.view.url).as_ref() == Some(&route) && page.view.login_page().is_none();
        has_stayed.then(|| MadeUpPage { route, likeness: Likeness::of(&page.view.snapshot, page.surface.media) })
    }

    async fn is_home_page(&mut self, made_up: &MadeUpPage) -> bool {
        let is_alike = |home: Checkup| {
            (home.appearance > Appearance::Placeholder || (has_content(&home.view.snapshot) && !home.is_busy()))
                && Likeness::of(&home.view.snapshot, home.surface.media) == made_up.likeness
        };
        if self.load(made_up.route.root()).await.is_some_and(is_alike) {
            return true;
        }
        // An application that answers any address only within a folder has its home there.
        let Some(folder) = made_up.route.first_folder() else { return false };
        self.is_refused(&folder.made_up()).await
            && self.load(folder.url()).await.is_some_and(|home| folder.may_hold(&home.view.snapshot) && is_alike(home))
    }

    /// Whether the server answers with a redirect or an error.
    async fn is_refused(&mut self, route: &Route) -> bool {
        let Some(url) = route.url() else { return true };
        matches!(self.driver.status_of(&Raw::new(url)).await, Ok(Some(300..)) | Err(_))
    }

    async fn load(&mut self, url: Option<Url>) -> Option<Checkup> {
        let view = self.open_afresh(&Raw::new(url?)).await.ok().filter(|view| view.error_status().is_none())?;
        self.examine(view, Span::Load).await.ok()
    }
}
