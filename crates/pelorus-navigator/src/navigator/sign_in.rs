//! What the user has to log in with, and how a login page is put to planners.

use pelorus_aria::Snapshot;
use pelorus_core::{Account, Observation, SignInForm};
use url::Url;

use super::{
    obstacle::Obstacle,
    route::{Choice, Means},
    state::Navigator,
    stops::Explanation,
    view::View,
};
use crate::{
    assess::{choose_login_link, dismiss_buttons, is_logout_address},
    target::Place,
};

/// Every link of the document with its text, whether or not it is shown.
const ALL_LINKS: &str =
    "Array.from(document.links, (link) => [link.textContent.trim().slice(0, 60), link.href]).slice(0, 2000)";

impl Navigator<'_> {
    /// The addresses whose notes apply: the page's, and on the way in also the target's and the last login form's.
    pub(super) fn pages_in_play<'v>(&'v self, view: &'v View) -> Vec<&'v Url> {
        let mut pages = vec![&view.url];
        if self.route.is_heading_for_target || view.wall().is_some() {
            pages.extend(self.job.url.iter().chain(self.route.last_form.as_ref().map(|form| &form.url)));
        }
        pages
    }

    pub(super) fn account_at(&self, pages: &[&Url], snapshot: &Snapshot) -> Account {
        self.rules.knowledge.account(pages, snapshot, self.driver.vault(), &self.transcript.supplied)
    }

    fn account(&self, view: &View) -> Account {
        self.account_at(&self.pages_in_play(view), &view.snapshot)
    }

    /// Whether the user means to be logged in here.
    pub(super) fn wants_in(&self, view: &View) -> bool {
        self.rules.wants_in || !self.transcript.supplied.is_empty() || self.account(view).password.is_some()
    }

    fn obstacle(&self, view: &View) -> Option<Obstacle> {
        Obstacle::of(view.login_form()?, &view.snapshot, &self.account(view), self.attempts, self.driver.vault())
    }

    /// The provider, method or consent to click on this page.
    pub(super) fn choice(&self, view: &View) -> Option<Choice> {
        if view.wall().is_none() || !self.wants_in(view) {
            return None;
        }
        let means = Means {
            via: self.rules.login.via.as_deref(),
            has_passkey: self.rules.login.has_passkey,
            is_trusted: view.address.judge(|address| self.driver.scope().contains(address)),
        };
        self.route.choice(self.attempts.state(), view, means)
    }

    /// The login page as planners see it.
    pub(super) fn sign_in_form(&self, view: &View) -> Option<SignInForm> {
        let reference = |position: usize| view.snapshot.nodes.get(position)?.reference;
        let choice = self.choice(view).map(|choice| choice.position);
        let page = if let Some(form) = view.login_form() {
            let account = self.obstacle(view).is_none().then(|| self.account(view));
            SignInForm { account, ..form.describe(&view.snapshot) }
        } else {
            let closers = dismiss_buttons(&view.snapshot, choice?..choice? + 1);
            SignInForm { closers: closers.into_iter().filter_map(reference).collect(), ..SignInForm::default() }
        };
        let choices = u32::try_from(self.route.choices.len()).unwrap_or(0);
        let round = self.attempts.submissions() + choices;
        Some(SignInForm { state: self.attempts.state(), round, choice: choice.and_then(reference), ..page })
    }

    /// A link to the login that the page does not show, as in a closed menu. A link to log out there overrules it.
    pub(super) async fn hidden_login_link(&mut self, view: &View) -> Option<Url> {
        let found = self.driver.evaluate(ALL_LINKS).await.ok()?;
        let links =
            found.as_array()?.iter().filter_map(|link| Some((link[0].as_str()?, Url::parse(link[1].as_str()?).ok()?)));
        let links: Vec<(&str, Url)> =
            links.filter(|(_, address)| matches!(address.scheme(), "http" | "https")).collect();
        if links.iter().any(|(_, address)| is_logout_address(address)) {
            return None;
        }
        choose_login_link(&links, &view.url)
    }

    /// Takes the page as proof that the login got in, if one is under way.
    pub(super) fn confirm_sign_in(&mut self, at_target: bool) {
        self.attempts.observe(Observation::Admitted { at_target });
    }

    /// The facts that explain an ending on this page.
    pub(super) fn explain<'v>(&'v self, view: &'v View) -> Explanation<'v> {
        Explanation {
            view,
            rules: self.rules,
            attempts: self.attempts,
            route: &self.route,
            last_step: self.transcript.steps.last(),
            obstacle: self.obstacle(view),
            wants_in: self.wants_in(view),
            was_form_at_target: self
                .route
                .last_form
                .as_ref()
                .is_some_and(|form| self.place(&form.url) == Place::Target),
        }
    }
}
