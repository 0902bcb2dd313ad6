//! What the user has to log in with, and how a login page is put to planners.

use pelorus_aria::Snapshot;
use pelorus_core::{Account, Observation, Raw, SignInForm};
use url::Url;

use super::{
    obstacle::Obstacle,
    route::{Choice, ChoiceKind, Means},
    state::Navigator,
    stops::Explanation,
    view::View,
};
use crate::{
    assess::{choose_login_link, dismiss_buttons, is_logout_address},
    target::Place,
};

impl Navigator<'_> {
    /// The addresses whose notes apply: the page's, and on the way in also the target's and the last login form's.
    pub(super) fn pages_in_play<'v>(&'v self, view: &'v View) -> Vec<&'v Url> {
        let mut pages = vec![&view.url];
        if self.route.is_heading_for_target || view.login_page().is_some() {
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
        let (form, vault) = (view.login_form()?, self.driver.vault());
        let has_other_proof = self.rules.login.inbox.is_some() || self.has_passkey(view);
        Obstacle::of(form, &view.snapshot, &self.account(view), self.attempts, vault, has_other_proof)
    }

    fn has_passkey(&self, view: &View) -> bool {
        view.url.host_str().is_some_and(|host| self.driver.vault().has_passkey_for(host))
    }

    /// The provider, method or consent to click on this page.
    pub(super) fn choice(&self, view: &View) -> Option<Choice> {
        if !self.attempts.state().is_under_way() || !self.wants_in(view) {
            return None;
        }
        let means = Means {
            via: self.rules.login.via.as_deref(),
            has_passkey: self.has_passkey(view),
            has_password: self.account(view).password.is_some(),
            is_trusted: view.address.judge(|address| self.driver.scope().contains(address)),
        };
        self.route.choice(self.attempts.state(), view, means)
    }

    /// The login page as planners see it.
    pub(super) fn sign_in_form(&self, view: &View) -> Option<SignInForm> {
        let reference = |position: usize| view.snapshot.nodes.get(position)?.reference;
        let choice = self.choice(view);
        let page = match (view.login_form(), &choice) {
            (Some(form), None) => {
                let account = self.obstacle(view).is_none().then(|| self.account(view));
                SignInForm { account, ..form.describe(&view.snapshot) }
            }
            // A passkey, or a method that the form itself offers, may need to know whose account it is.
            (Some(form), Some(choice)) => {
                let needs_name = choice.kind == ChoiceKind::Passkey || form.holds(&view.snapshot, choice.position);
                let account =
                    needs_name.then(|| Account { username: self.account(view).username, ..Account::default() });
                SignInForm { account, ..form.describe(&view.snapshot) }
            }
            (None, Some(choice)) => {
                let closers = dismiss_buttons(&view.snapshot, choice.position..choice.position + 1);
                SignInForm { closers: closers.into_iter().filter_map(reference).collect(), ..SignInForm::default() }
            }
            (None, None) => return None,
        };
        let choices = u32::try_from(self.route.choices.len()).unwrap_or(0);
        let round = self.attempts.submissions() + choices;
        let choice = choice.and_then(|choice| reference(choice.position));
        Some(SignInForm { state: self.attempts.state(), round, choice, ..page })
    }

    /// The exact address of the link to the login that the page has `shown`. With none, it is a link that the page
    /// does not show, as in a closed menu, unless a link to log out there overrules it.
    pub(super) async fn find_login_link(&mut self, view: &View, shown: Option<Url>) -> Option<Raw<Url>> {
        let (links, vault) = (self.driver.links().await.ok()?, self.driver.vault());
        let found = links.map(|links| {
            let links: Vec<(&str, Url)> =
                links.iter().filter_map(|link| Some((link.text.as_str(), Url::parse(&link.url).ok()?))).collect();
            let mut addresses = links.iter().map(|(_, address)| address);
            match shown {
                Some(shown) => {
                    let is_shown = |address: &&Url| Url::parse(&vault.masked(address.as_str())).as_ref() == Ok(&shown);
                    Some(addresses.find(is_shown).unwrap_or(&shown).clone())
                }
                None if addresses.any(is_logout_address) => None,
                None => choose_login_link(&links, &view.url),
            }
        });
        found.transpose()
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
