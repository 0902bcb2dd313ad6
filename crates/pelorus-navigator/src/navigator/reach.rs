//! The goal of `navigate`: be on the target. Code decides when that holds.

use std::time::Duration;

use pelorus_aria::Snapshot;
use pelorus_core::{Action, BoundAction, DialogAnswer, Event, Notice, PageError, Reaction, StopKind};
use tokio::time::Instant;
use url::Url;

use super::{
    Ending, Navigator,
    look::{After, Shortfall, View},
    state::Waiting,
    turn::Turn,
};
use crate::{
    target::Place,
    wall::{Fullness, asks_something, fullness, is_sign_in_address, offers_sign_out},
};

const BETWEEN_KNOCKS: Duration = Duration::from_millis(250);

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
            if matches!(shortfall, Shortfall::Status(status) if !matches!(status, 401 | 403)) && self.history.is_empty()
            {
                return Err(self.fall_short(&view, &shortfall));
            }
            let answer = self.history.last().map(|step| step.reaction.notices.as_slice()).unwrap_or_default();
            if self.entry.submitted && answer.iter().any(|notice| matches!(notice, Notice::Downloaded { .. })) {
                self.confirm_sign_in();
                return Err(Ending::failed("no-page", "the sign-in led to a download, and not to a page"));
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
            if let Some(dialog) = self.driver.page().dialog().filter(|_| self.is_probe()) {
                let answer = if matches!(dialog.kind.as_str(), "alert" | "beforeunload") {
                    DialogAnswer::Accept
                } else {
                    DialogAnswer::Dismiss
                };
                self.go(Action::Dialog { answer, text: None }).await?;
            } else if self.must_request_target(&view) {
                self.request_target_again(&view).await?;
            } else {
                return Ok(view);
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
            return at_wall && !signed_in && !landing.by_script;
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
            let turned_back =
                self.view.as_ref().is_some_and(|view| view.wall.is_some() && self.place(&view.url) != Place::Target);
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

    /// Opens an address. That is the loop's own doing, and no step.
    async fn open(&mut self, url: &Url) -> Result<(), Ending> {
        self.entry.landing = None;
        let reaction = self.go(Action::Open { url: url.to_string() }).await?;
        let Some(view) = &self.view else { return Ok(()) };
        let pending = reaction.notices.iter().find_map(|notice| match notice {
            Notice::Unsettled { waiting_for } => Some(waiting_for),
            _ => None,
        });
        let arrived = reaction
            .notices
            .iter()
            .any(|notice| matches!(notice, Notice::Navigated { .. } | Notice::DialogOpened { .. }));
        match (pending, fullness(&view.snapshot)) {
            _ if !arrived && view.url != *url => {
                Err(Ending::failed("no-page", format!("{url} shows no page: it is a download, or has no content")))
            }
            (Some(pending), Fullness::Empty) if view.status.is_none_or(|status| status < 400) && self.is_probe() => {
                Err(Ending::failed(
                    "never-settled",
                    format!("the page stayed blank, and timed out waiting for {pending}"),
                ))
            }
            (Some(pending), Fullness::Busy) => {
                self.notes
                    .push(self.driver.secrets().masked(format!("the page looks busy, and still waits for {pending}")));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Acts without the diff, which nobody reads here and which costs as much as a snapshot.
    async fn go(&mut self, action: Action) -> Result<Reaction, Ending> {
        self.waiting = Waiting::Server;
        let effects = self.driver.page().act(&BoundAction::new(action, &Snapshot::default())?).await?;
        self.waiting = Waiting::Page;
        let mut reaction = Reaction { notices: effects.notices, ..Reaction::default() };
        self.view = Some(self.look(After::Loading, &mut reaction).await?);
        Ok(reaction)
    }

    /// Knocks until the server answers as one that is up, or the time is over.
    pub(super) async fn wait_up(&mut self, time: Duration) {
        let Some(url) = self.job.url.clone() else { return };
        let Ok(open) = BoundAction::new(Action::Open { url: url.to_string() }, &Snapshot::default()) else { return };
        let (started, mut told) = (Instant::now(), false);
        while let Some(left) = time.checked_sub(started.elapsed()) {
            let starting = match tokio::time::timeout(left, self.driver.page().act(&open)).await {
                Ok(Ok(_)) => matches!(self.driver.page().location().status, Some(502..=504)),
                Ok(Err(PageError::Navigation { cause, .. })) => {
                    !["ERR_CERT", "ERR_TOO_MANY_REDIRECTS"].iter().any(|lasting| cause.contains(lasting))
                }
                Ok(Err(error)) => matches!(error, PageError::Timeout(_)),
                Err(_) => false,
            };
            if !starting {
                return;
            }
            if !std::mem::replace(&mut told, true) {
                self.emit(&Event::Note {
                    text: format!("waiting for {} to come up", url.origin().ascii_serialization()),
                });
            }
            tokio::time::sleep(BETWEEN_KNOCKS).await;
        }
    }

    pub(super) fn confirm_sign_in(&mut self) {
        if std::mem::take(&mut self.entry.submitted) {
            (self.entry.signed_in, self.entry.signed_in_for_target) = (true, true);
            self.attempts.got_in();
        }
    }

    /// Why the goal does not hold, as a fact for planners and users.
    pub(super) fn describe(&self, view: &View, shortfall: &Shortfall) -> String {
        let url = &view.url;
        self.driver.secrets().masked(match (shortfall, &self.rules.expect_url) {
            (Shortfall::Wall, _) => format!("{url} is a sign-in page"),
            (Shortfall::Status(status), _) => format!("{url} answered with HTTP {status}"),
            (Shortfall::Address, Some(pattern)) => {
                format!("the page is at {url}, which does not match --expect-url {}", pattern.as_str())
            }
            (Shortfall::Address, None) => format!("the page was redirected to {url}, which is not the target"),
            (Shortfall::Text(text), _) => format!("the page does not show {text:?}, as --expect-text requires"),
        })
    }

    pub(super) fn fall_short(&self, view: &View, shortfall: &Shortfall) -> Ending {
        let fact = self.describe(view, shortfall);
        let wall_was_target = self.entry.last_wall.as_ref().is_some_and(|wall| self.place(&wall.url) == Place::Target);
        let in_sign_in =
            self.entry.submitted && self.is_probe() && !wall_was_target && !offers_sign_out(&view.snapshot);
        match shortfall {
            Shortfall::Wall => self.stop_at_wall(view),
            Shortfall::Status(401) if !self.entry.submitted => {
                let reason = format!(
                    "{fact}; if it takes HTTP authentication, give or check PELORUS_USERNAME and PELORUS_PASSWORD"
                );
                Ending::failed("http-status", reason)
            }
            Shortfall::Status(_) => Ending::failed("http-status", fact),
            Shortfall::Address if in_sign_in => {
                let reason = format!(
                    "after the sign-in {fact}; if that page wants something, name a --model or do it by hand, and if it is the right one, pass --expect-url"
                );
                Ending::stopped(StopKind::Blocked, "sign-in-unfinished", reason, Vec::new())
            }
            Shortfall::Address if self.rules.expect_url.is_some() => Ending::failed("unexpected-url", fact),
            Shortfall::Address => {
                Ending::failed("redirected", format!("{fact}; if that is right, accept it with --expect-url"))
            }
            Shortfall::Text(_) => Ending::failed("text-missing", fact),
        }
    }

    /// Whether the page, which a person is working in, has come to the target.
    pub async fn is_on_target(&mut self) -> bool {
        self.glance().await.is_ok_and(|view| {
            view.shortfall.is_none()
                && view.wall.is_none()
                && fullness(&view.snapshot) != Fullness::Busy
                && fullness(&view.snapshot) != Fullness::Empty
        })
    }
}
