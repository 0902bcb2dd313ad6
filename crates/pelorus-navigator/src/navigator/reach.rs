//! The goal of `navigate`: be on the target. Code decides when that holds.

use pelorus_core::{Action, Code, DialogAnswer, Notice};

use super::{Ending, Navigator, look::View, shortfall::Shortfall, sign_in::Landing, turn::Turn};
use crate::{
    target::Place,
    wall::{Fullness, asks_something, fullness, is_sign_in_address, offers_sign_out},
};

impl Navigator<'_> {
    pub(super) async fn reach(&mut self) -> Result<Ending, Ending> {
        loop {
            let view = self.arrive().await?;
            let Some(shortfall) = view.shortfall.clone() else {
                self.confirm_sign_in();
                if view.wall.is_some() {
                    self.notes.push("the page asks to sign in".to_owned());
                }
                return Ok(Ending::Reached);
            };
            if matches!(shortfall, Shortfall::Text(_)) && view.wall.is_none() {
                self.confirm_sign_in();
            }
            // No click mends a missing page or a broken server.
            let is_broken = matches!(shortfall, Shortfall::Status(status) if !matches!(status, 401 | 403));
            if is_broken && (self.history.is_empty() || self.place(&view.url) == Place::Target) {
                return Err(self.fall_short(&view, &shortfall));
            }
            let answer = self.history.last().map(|step| step.reaction.notices.as_slice()).unwrap_or_default();
            if self.entry.submitted && answer.iter().any(|notice| matches!(notice, Notice::Downloaded { .. })) {
                self.confirm_sign_in();
                return Err(Ending::failed(Code::NoPage, "the sign-in led to a download, and not to a page"));
            }
            self.mendable = true;
            let remark = self.describe(&view, &shortfall);
            match self.take_turn(&view, Some(&remark)).await? {
                Turn::Acted { .. } => {}
                // The planners have nothing to do here, but the target may be open by now.
                Turn::Done(_) | Turn::Passed(_) if self.entry.landing.is_some() && !view.has_sign_in_form() => {
                    self.request_target_again(&view).await?;
                }
                Turn::Done(_) | Turn::Passed(_) => return Err(self.fall_short(&view, &shortfall)),
            }
        }
    }

    /// The page to judge: the job's URL at first, and again after a sign-in that has landed elsewhere.
    pub(super) async fn arrive(&mut self) -> Result<View, Ending> {
        if let Some(url) = self.job.url.clone().filter(|_| self.needs_opening) {
            self.open(&url).await?;
            self.needs_opening = false;
        }
        loop {
            let view = match self.view.take() {
                Some(view) => view,
                None => self.glance().await?,
            };
            if let Some(dialog) = self.driver.dialog().filter(|_| self.is_probe()) {
                let answer = if dialog.kind.is_question() { DialogAnswer::Dismiss } else { DialogAnswer::Accept };
                self.go(Action::Dialog { answer, text: None }).await?;
            } else if let Some(door) = view
                .wall
                .as_ref()
                .and_then(|wall| wall.door.as_ref())
                .filter(|_| !self.entry.took_door && !self.entry.submitted)
            {
                self.entry.took_door = true;
                self.open(door).await?;
                // A site that remembers the browser lets it in with no form, and may send it anywhere.
                self.entry.landing = Some(Landing { by_script: false });
            } else if self.must_request_target(&view) {
                self.request_target_again(&view).await?;
            } else {
                return self.vet(view).await;
            }
        }
    }

    /// Whether a sign-in has landed on a page that does not show by itself that it got in.
    fn must_request_target(&self, view: &View) -> bool {
        let Some(landing) = self.entry.landing.filter(|_| self.entry.heading_for_target && !view.has_sign_in_form())
        else {
            return false;
        };
        let signed_in = offers_sign_out(&view.snapshot);
        // A refusal may be a page with no form, on the very address where the form was.
        let at_wall =
            self.entry.last_wall.as_ref().is_some_and(|wall| wall.is_at(&view.url)) || is_sign_in_address(&view.url);
        let is_target = match self.rules.expect_url.as_ref().filter(|_| self.is_probe()) {
            Some(pattern) => pattern.matches(&view.url),
            None => {
                self.place(&view.url) == Place::Target
                    || (self.place(&view.url) == Place::BelowRoot && (signed_in || landing.by_script))
            }
        };
        if is_target && view.wall.is_none() {
            // A script that has signed in leaves the status of the wall in place.
            return (at_wall && !signed_in && !landing.by_script)
                || (landing.by_script && view.status.is_some_and(|status| status >= 400));
        }
        // To leave a sign-in's next step could undo the steps before it, so the planners see it first.
        let next_step =
            at_wall && !signed_in && view.status.is_none_or(|status| status < 400) && asks_something(&view.snapshot);
        !(next_step && self.is_probe())
    }

    async fn request_target_again(&mut self, landed: &View) -> Result<(), Ending> {
        let Some(target) = self.job.url.clone() else { return Ok(()) };
        self.open(&target).await?;
        let at_wall = self.entry.last_wall.as_ref().is_some_and(|wall| wall.is_at(&landed.url));
        if !at_wall && self.entry.landed_at.replace(landed.url.clone()).is_none() {
            // It was a step on the way in, such as terms to accept, of which the target knows nothing yet.
            let turned_back = self.view.as_ref().is_some_and(|view| {
                view.wall.as_ref().is_some_and(|wall| wall.door.is_some() || self.place(&view.url) != Place::Target)
            });
            if turned_back && asks_something(&landed.snapshot) && !offers_sign_out(&landed.snapshot) {
                self.open(&landed.url).await?;
                // Even under a root, that page is not the target.
                self.view = self
                    .view
                    .take()
                    .map(|view| View { shortfall: view.shortfall.or(Some(Shortfall::Address)), ..view });
            }
        }
        Ok(())
    }

    pub(super) fn confirm_sign_in(&mut self) {
        if std::mem::take(&mut self.entry.submitted) {
            (self.entry.signed_in, self.entry.signed_in_for_target) = (true, true);
            self.attempts.got_in();
        }
    }

    /// Whether the page, which a person is working in, has surely come to the target.
    pub async fn is_on_target(&mut self) -> bool {
        let Ok(view) = self.glance().await else { return false };
        // Any page under a root would pass, even the next step of the sign-in.
        let is_sure = self.place(&view.url) != Place::BelowRoot || offers_sign_out(&view.snapshot);
        is_sure
            && view.shortfall.is_none()
            && view.wall.is_none()
            && !matches!(fullness(&view.snapshot), Fullness::Busy | Fullness::Empty)
    }
}
