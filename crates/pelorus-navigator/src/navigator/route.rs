//! What the browser has passed on its way to the job's URL, and the rules for where to go next.

use pelorus_core::{Attempt, LoginStep, SignIn};
use url::Url;

use super::view::View;
use crate::{
    assess::{
        PastForm, asks_something, caption, controls_named, is_login_address, may_be_part_of_login, only_button,
        passkey_control, password_control, postponing_control, says_only_log_in,
    },
    mail::MailWatch,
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
    pub mail: MailState,
    /// The mail that has come since the login began.
    pub mail_watch: Option<Box<dyn MailWatch>>,
}

/// What has come of a login's mail.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum MailState {
    #[default]
    NotAwaited,
    /// The page has told of a mail, and there is no inbox.
    NoInbox,
    NeverCame,
    GaveCode,
    /// The link, masked.
    GaveLink(Url),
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
    /// The one that brings up the form for a password.
    Password,
    Consent,
    /// The button on the page of a mailed link, which is there so that mail scanners don't use the link up.
    MailedLink,
    /// "Not now", on a page that offers something after the password.
    Postponement,
}

/// What the user has given that decides between the ways in.
#[derive(Clone, Copy, Default)]
pub(super) struct Means<'a> {
    pub via: Option<&'a str>,
    pub has_passkey: bool,
    pub has_password: bool,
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
        if !is_target || view.login_page().is_some() {
            true
        } else if attempt.in_place {
            // A script may have replaced the form with a refusal or a notice. One that has logged in leaves the status of
            // the login page in place.
            let may_be_halfway = attempt.step == Some(LoginStep::Name) || may_be_part_of_login(&view.snapshot);
            view.error_status().is_some() || (may_be_halfway && !is_logged_in)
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

    /// The control to click on this page, if that is the way on.
    pub fn choice(&self, state: SignIn, view: &View, means: Means) -> Option<Choice> {
        if self.choices.len() >= MOST_CHOICES || !state.is_under_way() || matches!(state, SignIn::Refused(_)) {
            return None;
        }
        let (position, kind) = self.way_past(state, view, means).or_else(|| self.way_in(state, view, means))?;
        let choice = Choice { position, kind, caption: caption(&view.snapshot, position).to_owned() };
        let is_repeat =
            self.choices.iter().any(|(url, taken)| taken.caption == choice.caption && same_page(url, &view.url));
        (!is_repeat).then_some(choice)
    }

    /// The control that ends a page which stands between a login of ours and the target. Only there, and only at a
    /// trusted host, is consent ours to give.
    fn way_past(&self, state: SignIn, view: &View, means: Means) -> Option<(usize, ChoiceKind)> {
        let attempt = state.attempt().filter(|_| means.is_trusted && view.login_form().is_none())?;
        if let Some(button) = view.assessment.consent {
            return Some((button, ChoiceKind::Consent));
        }
        if !self.is_heading_for_target || view.place == Place::Target {
            return None;
        }
        match &self.mail {
            MailState::GaveLink(link) if same_page(link, &view.url) && !view.assessment.is_logged_in => {
                Some((only_button(&view.snapshot)?, ChoiceKind::MailedLink))
            }
            _ if attempt.had_secret() && (view.place == Place::Elsewhere || view.login_page().is_some()) => {
                Some((postponing_control(&view.snapshot)?, ChoiceKind::Postponement))
            }
            _ => None,
        }
    }

    /// The provider or method to take on a login page.
    fn way_in(&self, state: SignIn, view: &View, means: Means) -> Option<(usize, ChoiceKind)> {
        let login_page = view.login_page().filter(|_| view.assessment.consent.is_none())?;
        let is_open = |kind| self.choices.iter().all(|(_, taken)| taken.kind != kind);
        let only = |positions: &[usize]| if let [only] = positions { Some(*only) } else { None };
        if let Some(via) = means.via.filter(|_| is_open(ChoiceKind::Named)) {
            let named = controls_named(&view.snapshot, &view.url, via);
            let is_forms_own =
                |position: &usize| login_page.form.as_ref().is_some_and(|form| form.button() == Some(*position));
            // A page that leads to the choice, such as one with a lone "Log in", is passed as it is without a name.
            let leads_to_choice = named.is_empty()
                && login_page.providers.iter().all(|at| says_only_log_in(caption(&view.snapshot, *at)));
            if !leads_to_choice {
                return only(&named)
                    .filter(|position| !is_forms_own(position))
                    .map(|position| (position, ChoiceKind::Named));
            }
        }
        if means.has_passkey
            && is_open(ChoiceKind::Passkey)
            && let Some(button) = passkey_control(&view.snapshot)
        {
            return Some((button, ChoiceKind::Passkey));
        }
        // After a password, a lone button may be "try again" or "trust this device".
        if state.attempt().is_some_and(Attempt::had_secret) {
            return None;
        }
        if means.has_password
            && login_page.form.is_none()
            && is_open(ChoiceKind::Password)
            && let Some(button) = password_control(&view.snapshot)
        {
            return Some((button, ChoiceKind::Password));
        }
        Some((only(&login_page.providers)?, ChoiceKind::OnlyProvider))
    }
}
