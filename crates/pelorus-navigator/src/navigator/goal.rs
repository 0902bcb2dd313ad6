//! What differs between reaching a URL and carrying out a task.

use pelorus_core::{Dialog, DialogAnswer};
use url::Url;

use super::{
    rules::Rules,
    view::{UnmetGoal, View},
};
use crate::{
    assess::{Purpose, is_login_address},
    target::Place,
};

/// The rules of one kind of job.
pub(super) trait Goal: Send + Sync {
    /// How the page falls short, if it does. `wants_in` says that the user means to be logged in.
    fn unmet_goal(&self, view: &View, wants_in: bool) -> Option<UnmetGoal>;

    /// Whether the page that the job's URL leads to is the job's result, as against the place where its work begins.
    fn ends_on_arrival(&self) -> bool;

    /// Whether this is the page that a login was for, if the goal names another one than the job's URL.
    fn is_destination(&self, view: &View) -> Option<bool>;

    /// Whether it can be judged on a page that is too large to read, by the address and the status.
    fn can_do_without_tree(&self) -> bool;

    /// The answer to a dialog, unless that is a planner's to give.
    fn answer_to(&self, dialog: &Dialog) -> Option<DialogAnswer>;

    /// Whether a planner may fill the password field at this position.
    fn admits_password(&self, view: &View, field: Option<usize>) -> bool;
}

/// The goal of `navigate`: code decides when the page is the target.
pub(super) struct Reach {
    expects_text: bool,
    /// The expected address is not the target's own, so it may be a login page that the target should lead to.
    expects_redirect: bool,
    /// A link that a crawl has found may lead to any page.
    may_lead_anywhere: bool,
}

/// The goal of `run` and `act`: a planner says when it is done, and what the user expects may overrule it.
pub(super) struct Task;

impl Reach {
    pub fn new(rules: &Rules, target: Option<&Url>) -> Self {
        let expects_redirect =
            rules.expect_url.as_ref().zip(target).is_some_and(|(glob, target)| !glob.matches(target));
        Self { expects_text: !rules.expect_text.is_empty(), expects_redirect, may_lead_anywhere: false }
    }

    pub fn for_link(rules: &Rules) -> Self {
        Self { may_lead_anywhere: true, ..Self::new(rules, None) }
    }

    /// Whether the login page is itself what the user asked for.
    fn asks_for_login_page(&self, view: &View, wants_in: bool) -> bool {
        let shows_expected_text = self.expects_text && view.missing_text.is_none();
        if view.error_status().is_some() || view.is_at_expected_url == Some(false) {
            return false;
        }
        // A short page may look like a notice and be the real one. Only the user's text can tell.
        if view.login_form().is_none() && view.place == Place::Target && shows_expected_text {
            return true;
        }
        if wants_in {
            return false;
        }
        if view.place == Place::Target {
            return is_login_address(&view.url) || shows_expected_text || view.is_at_expected_url == Some(true);
        }
        self.expects_redirect
    }
}

impl Goal for Reach {
    fn unmet_goal(&self, view: &View, wants_in: bool) -> Option<UnmetGoal> {
        if view.login_page().is_some() && !self.asks_for_login_page(view, wants_in) {
            Some(UnmetGoal::LoginPage)
        } else if let Some(status) = view.error_status() {
            Some(UnmetGoal::Status(status))
        } else if !view.is_at_expected_url.unwrap_or(self.may_lead_anywhere || view.place != Place::Elsewhere) {
            Some(UnmetGoal::Address)
        } else {
            view.missing_text.clone().map(UnmetGoal::Text)
        }
    }

    fn ends_on_arrival(&self) -> bool {
        true
    }

    fn is_destination(&self, view: &View) -> Option<bool> {
        view.is_at_expected_url
    }

    fn can_do_without_tree(&self) -> bool {
        !self.expects_text
    }

    fn answer_to(&self, dialog: &Dialog) -> Option<DialogAnswer> {
        Some(if dialog.kind.is_question() { DialogAnswer::Dismiss } else { DialogAnswer::Accept })
    }

    /// Only if it may be what stands between the browser and the target. A missing text starts no login.
    fn admits_password(&self, view: &View, field: Option<usize>) -> bool {
        let mut forms = view.assessment.forms.iter().map(|assessed| &assessed.form);
        let form = forms.find(|form| field.is_some_and(|field| form.span.contains(&field)));
        let is_barred = view.login_page().is_some() || !matches!(view.unmet_goal, Some(UnmetGoal::Text(_)));
        is_barred && form.is_none_or(|form| form.purpose != Purpose::Other)
    }
}

impl Goal for Task {
    fn unmet_goal(&self, view: &View, _wants_in: bool) -> Option<UnmetGoal> {
        if view.is_at_expected_url == Some(false) {
            return Some(UnmetGoal::Address);
        }
        view.missing_text.clone().map(UnmetGoal::Text)
    }

    fn ends_on_arrival(&self) -> bool {
        false
    }

    fn is_destination(&self, _view: &View) -> Option<bool> {
        None
    }

    fn can_do_without_tree(&self) -> bool {
        false
    }

    fn answer_to(&self, _dialog: &Dialog) -> Option<DialogAnswer> {
        None
    }

    fn admits_password(&self, _view: &View, _field: Option<usize>) -> bool {
        true
    }
}
