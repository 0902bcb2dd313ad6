//! How long a page is worth waiting for. More time is given only if the page itself suggests that it is not there yet.

use std::time::Duration;

use pelorus_core::{Notice, Pending, Reaction};

use super::view::{UnmetGoal, View};
use crate::assess::{A_FEW_LINES, LoadState, holds_less_than};

/// For a spinner whose request is under way.
const WHILE_BUSY: Duration = Duration::from_secs(12);
/// For a nearly blank page whose request may be a long poll.
const WHILE_SPARSE: Duration = Duration::from_secs(5);
/// For what a socket or a slow timer may yet bring to a page that has settled.
pub(super) const FOR_A_PUSH: Duration = Duration::from_millis(2500);
/// For a page that welcomes the user, and counts down before it moves on.
const FOR_A_COUNTDOWN: Duration = Duration::from_secs(8);
/// How often a page that has settled is asked whether it has changed.
pub(super) const POLLING_INTERVAL: Duration = Duration::from_millis(50);

/// What has just happened, which decides what is worth waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum After {
    Loading,
    Submitting,
    Acting,
    /// A planner says that its task is done.
    Finishing,
}

/// What the rules for waiting read.
#[expect(clippy::struct_excessive_bools, reason = "the facts are independent of each other")]
pub(super) struct Wait<'a> {
    pub view: &'a View,
    pub after: After,
    /// All that has happened since the action.
    pub reaction: &'a Reaction,
    /// The job's time that was left when the waiting began.
    pub time_left: Duration,
    /// Whether the page as it is now would be the job's result.
    pub is_result: bool,
    /// Whether waiting on this document has been in vain before.
    pub has_waited: bool,
    /// Whether the login form that was last acted on is still there.
    pub is_same_form: bool,
    /// Whether a request of the page to its own site is pending, and is not known to be a long poll.
    pub awaits_server: bool,
    /// Whether the page is empty or a spinner while a slow request is pending. What seems a long poll may yet draw it.
    pub may_be_drawn_yet: bool,
}

impl Wait<'_> {
    /// How long to keep looking at the page, counted from the action's end.
    pub fn wait_limit(&self) -> Duration {
        // The answer may be the one that sends the page to its login.
        let is_undecided = self.awaits_server
            && self.after != After::Acting
            && !self.has_waited
            && self.view.login_form().is_none()
            && self.view.error_status().is_none();
        if is_undecided || (self.is_unanswered_login() && !self.reaction.is_settled()) {
            return self.time_left * 2 / 3;
        }
        self.wanted().min(self.time_left / 2)
    }

    fn wanted(&self) -> Duration {
        let view = self.view;
        if self.is_unanswered_login() {
            return FOR_A_PUSH;
        }
        if let Some(form) = view.login_form() {
            let waits = self.after == After::Acting && form.waits_for_its_button(&view.snapshot);
            return if waits { WHILE_BUSY } else { Duration::ZERO };
        }
        let is_refused_outright =
            matches!(view.unmet_goal, Some(UnmetGoal::Status(status)) if !matches!(status, 401 | 403));
        if is_refused_outright || (self.has_waited && self.after != After::Finishing) {
            return Duration::ZERO;
        }
        if self.reaction.is_settled() { self.once_settled() } else { self.while_pending() }
    }

    fn while_pending(&self) -> Duration {
        let state = self.view.assessment.load_state;
        // An image can hold up the `load` event for ever.
        let only_loads = self.has(|notice| matches!(notice, Notice::Unsettled { waiting_for: Pending::PageLoad }));
        // On a busy machine, a large application is still starting when its time to settle is over.
        let is_starting = self.is_result
            && self.has(|it| matches!(it, Notice::Unsettled { waiting_for: Pending::Timer | Pending::Activity }));
        if state.is_waiting() {
            WHILE_BUSY
        } else if is_starting
            || (state == LoadState::Sparse && !only_loads)
            || (self.is_result && self.view.unmet_goal.is_some())
        {
            WHILE_SPARSE
        } else {
            Duration::ZERO
        }
    }

    fn once_settled(&self) -> Duration {
        let is_new_page = self.after != After::Acting || self.has_navigated();
        let lacks_text = matches!(self.view.unmet_goal, Some(UnmetGoal::Text(_)));
        if self.may_be_drawn_yet && self.after != After::Acting {
            WHILE_BUSY
        } else if (self.view.assessment.load_state.is_waiting() && is_new_page) || (lacks_text && self.is_result) {
            FOR_A_PUSH
        } else {
            Duration::ZERO
        }
    }

    /// How long the page's running timers are followed, since one of them may be about to take it elsewhere.
    pub fn time_for_timers(&self) -> Duration {
        let was_denied = self.has(|notice| matches!(notice, Notice::RequestFailed { status: Some(401 | 403), .. }));
        // A page that says to wait has a sentence or two, and at most a way to go on by hand.
        let is_a_notice = || {
            let mut controls = self.view.snapshot.nodes.iter().filter(|node| node.role.is_control());
            holds_less_than(&self.view.snapshot, A_FEW_LINES) && controls.nth(1).is_none()
        };
        let is_waking = matches!(self.view.status, Some(202 | 502..=504));
        let may_leave =
            self.view.assessment.load_state == LoadState::Sparse || was_denied || is_waking || is_a_notice();
        let wanted = match self.after {
            _ if !self.reaction.is_settled() => Duration::ZERO,
            After::Loading if may_leave && self.view.login_page().is_none() => FOR_A_PUSH,
            After::Submitting if self.is_unanswered_login() => FOR_A_COUNTDOWN,
            _ => Duration::ZERO,
        };
        wanted.min(self.time_left / 3)
    }

    /// Whether a login was submitted, and nothing yet tells what came of it.
    fn is_unanswered_login(&self) -> bool {
        let has_failed = self.has(|notice| {
            matches!(
                notice,
                Notice::RequestFailed { .. }
                    | Notice::DialogAnswered { .. }
                    | Notice::Downloaded { .. }
                    | Notice::NotDownloaded { .. }
            )
        });
        self.after == After::Submitting && self.is_same_form && !self.has_navigated() && !has_failed
    }

    fn has_navigated(&self) -> bool {
        self.has(|notice| matches!(notice, Notice::Navigated { .. }))
    }

    fn has(&self, is_wanted: impl Fn(&Notice) -> bool) -> bool {
        self.reaction.notices.iter().any(is_wanted)
    }
}
