//! The loop of `navigate`: be on the target, logging in where a login page is in the way.

use pelorus_core::{Code, Notice, SignIn};

use super::{
    ending::Ending,
    state::Navigator,
    turn::Turn,
    view::{UnmetGoal, View},
};
use crate::target::Place;

impl Navigator<'_> {
    pub(super) async fn reach(&mut self) -> Result<(), Ending> {
        loop {
            let view = self.arrive().await;
            if !view.as_ref().is_ok_and(|view| view.login_page().is_some()) && self.is_link_to_no_page() {
                return Ok(());
            }
            let view = view?;
            let is_there = match view.unmet_goal {
                Some(UnmetGoal::Text(_)) => view.login_page().is_none(),
                ref other => other.is_none(),
            };
            if is_there {
                self.confirm_sign_in(true);
                // That the page is broken is the better reason for a missing text.
                if let Some(reloaded) = self.check_health(view.clone()).await? {
                    self.page_state.view = Some(reloaded);
                    continue;
                }
            }
            let Some(unmet_goal) = view.unmet_goal.clone() else {
                if view.login_page().is_some() {
                    self.transcript.notes.push("the page asks to log in".to_owned());
                }
                return Ok(());
            };
            if self.is_beyond_help(&view, &unmet_goal) {
                return Err(self.explain(&view).falls_short(&unmet_goal));
            }
            if self.has_logged_in_to_download() {
                self.confirm_sign_in(true);
                return Err(Ending::failed(Code::NoPage, "the login led to a download, and not to a page"));
            }
            self.could_be_helped = true;
            let remark = self.driver.vault().masked(self.explain(&view).fact(&unmet_goal));
            match self.take_turn(&view, Some(&remark)).await? {
                Turn::Acted { .. } => {}
                // The planners have nothing to do here, but the target may be open by now.
                Turn::Done(_) | Turn::Passed(_)
                    if matches!(self.attempts.state(), SignIn::Submitted(_)) && view.login_form().is_none() =>
                {
                    self.page_state.view = Some(self.request_target_again(view).await?);
                }
                Turn::Done(_) | Turn::Passed(_) => return Err(self.explain(&view).falls_short(&unmet_goal)),
            }
        }
    }

    /// No click mends a target that is missing, or whose server is broken.
    fn is_beyond_help(&self, view: &View, unmet_goal: &UnmetGoal) -> bool {
        let is_broken = matches!(unmet_goal, UnmetGoal::Status(status) if !matches!(status, 401 | 403));
        is_broken && (self.transcript.steps.is_empty() || view.place == Place::Target)
    }

    fn has_logged_in_to_download(&self) -> bool {
        let mut answer = self.transcript.steps.last().into_iter().flat_map(|step| &step.reaction.notices);
        self.attempts.state().attempt().is_some()
            && answer.any(|notice| matches!(notice, Notice::Downloaded { .. } | Notice::NotDownloaded { .. }))
    }

    /// Whether the page, as it stands, asks for a login.
    pub async fn shows_login(&mut self) -> bool {
        self.read_page().await.is_ok_and(|view| view.login_page().is_some())
    }

    /// Whether the page, which a person is working in, has surely come to the target.
    pub async fn is_on_target(&mut self) -> bool {
        let Ok(view) = self.read_page().await else { return false };
        // Any page under a root would pass, even the next step of the login.
        let is_sure = view.place != Place::BelowRoot || view.assessment.is_logged_in;
        is_sure && view.unmet_goal.is_none() && view.login_page().is_none() && !view.assessment.load_state.is_waiting()
    }
}
