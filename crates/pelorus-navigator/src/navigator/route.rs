//! What the browser has passed on its way to the job's URL, and the rules for where to go next.

use pelorus_core::SignIn;
use url::Url;

use super::view::View;
use crate::{
    assess::{PastForm, asks_something, caption, controls_named, is_login_address, passkey_control},
    target::{Place, same_page},
};

/// Providers may hand on to providers, but not for ever.
const MOST_CHOICES: usize = 5;

/// The way to the job's URL.
#[derive(Default)]
pub(super) struct Route {
    /// The page is the site's answer to the job's URL, and not one that a task has moved on to.
    pub is_heading_for_target: bool,
    pub last_form: Option<PastForm>,
    /// Where a login had led before the target was requested again.
    pub landed_at: Option<Url>,
    /// A page's link to the login has been followed, or looked for in vain.
    pub has_tried_login_link: bool,
    /// The providers, methods and consents that have been clicked, each with its page.
    pub choices: Vec<(Url, Choice)>,
    /// Something lies over the login's fields.
    pub is_covered: bool,
    /// What a fresh context has shown of a form that was in doubt.
    pub check: Option<FreshCheck>,
}

/// Whether a document's form is shown to anyone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct FreshCheck {
    pub document: Option<u32>,
    pub is_public: bool,
}

/// A control that is clicked in place of filling in a form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Choice {
    pub position: usize,
    pub kind: ChoiceKind,
    pub caption: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ChoiceKind {
    /// The one that the user named.
    Named,
    OnlyProvider,
    Passkey,
    Consent,
}

/// What the user has given that decides between the ways in.
#[derive(Clone, Copy, Default)]
pub(super) struct Means<'a> {
    pub via: Option<&'a str>,
    pub has_passkey: bool,
    /// Whether the page's host may have the user's secrets.
    pub is_trusted: bool,
}

impl Route {
    /// Whether the browser is on the page of the last login form, or on one whose address names a login.
    fn is_at_login(&self, view: &View) -> bool {
        self.last_form.as_ref().is_some_and(|form| form.is_at(&view.url)) || is_login_address(&view.url)
    }

    /// Whether the page has the login form that was last acted on, and not a later step.
    pub fn is_same_form(&self, view: &View) -> bool {
        view.login_form().is_some_and(|form| self.last_form.as_ref().is_none_or(|last| last.step == form.step))
    }

    /// Whether a login has landed on a page that does not show by itself that it got in. `is_destination` is the goal's
    /// own word on the page, if it has one.
    pub fn must_request_target(&self, state: SignIn, view: &View, is_destination: Option<bool>) -> bool {
        let SignIn::Submitted(attempt) = state else { return false };
        if !self.is_heading_for_target || view.login_form().is_some() {
            return false;
        }
        let is_logged_in = view.assessment.is_logged_in;
        let is_target = is_destination.unwrap_or(match view.place {
            Place::Target => true,
            // Any page under a root would pass, even a refusal.
            Place::BelowRoot => is_logged_in || attempt.in_place,
            Place::Elsewhere => false,
        });
        if !is_target || view.wall().is_some() {
            true
        } else if attempt.in_place {
            // A script that has logged in leaves the status of the login page in place.
            view.error_status().is_some()
        } else {
            // A refusal may be a page with no form, on the very address where the form was.
            self.is_at_login(view) && !is_logged_in
        }
    }

    /// Whether the page asks for a further step of the login. To leave it could undo the steps before it.
    pub fn is_further_step(&self, view: &View) -> bool {
        view.place != Place::Target
            && self.is_at_login(view)
            && !view.assessment.is_logged_in
            && view.error_status().is_none()
            && asks_something(&view.snapshot)
    }

    /// The control to click on this login page, if that is the way on.
    pub fn choice(&self, state: SignIn, view: &View, means: Means) -> Option<Choice> {
        let wall = view.wall()?;
        if self.choices.len() >= MOST_CHOICES || !state.is_under_way() || matches!(state, SignIn::Refused(_)) {
            return None;
        }
        let has_taken = |kind| self.choices.iter().any(|(_, taken)| taken.kind == kind);
        let only = |positions: &[usize]| if let [only] = positions { Some(*only) } else { None };
        let is_outside_form = |position: &usize| wall.form.as_ref().is_none_or(|form| form.button() != Some(*position));
        let (position, kind) = if let Some(button) = view.assessment.consent {
            // Only the consent that follows a login of ours is ours to give.
            if state.attempt().is_none() || !means.is_trusted {
                return None;
            }
            (button, ChoiceKind::Consent)
        } else if let Some(via) = means.via
            && !has_taken(ChoiceKind::Named)
        {
            (only(&controls_named(&view.snapshot, &view.url, via)).filter(is_outside_form)?, ChoiceKind::Named)
        } else if means.has_passkey
            && !has_taken(ChoiceKind::Passkey)
            && let Some(button) = passkey_control(&view.snapshot)
        {
            (button, ChoiceKind::Passkey)
        } else if state.attempt().is_some_and(pelorus_core::Attempt::had_secret) {
            // After a password, a lone button may be "try again" or "trust this device".
            return None;
        } else {
            (only(&wall.providers)?, ChoiceKind::OnlyProvider)
        };
        let choice = Choice { position, kind, caption: caption(&view.snapshot, position).to_owned() };
        let is_repeat =
            self.choices.iter().any(|(url, taken)| taken.caption == choice.caption && same_page(url, &view.url));
        (!is_repeat).then_some(choice)
    }
}
