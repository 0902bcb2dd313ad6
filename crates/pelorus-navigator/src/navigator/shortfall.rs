//! How a page falls short of the goal, and how that is put to planners and users.

use pelorus_core::{Code, StopKind};

use super::{Ending, Navigator, look::View};
use crate::{target::Place, wall::offers_sign_out};

/// Why a page is not what was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Shortfall {
    Wall,
    Status(u16),
    Address,
    Text(String),
}

impl Navigator<'_> {
    pub(super) async fn shortfall(&mut self, view: &View) -> Result<Option<Shortfall>, Ending> {
        let pattern = self.rules.expect_url.as_ref();
        let right_address = pattern.map_or(!self.is_probe() || self.place(&view.url) != Place::Elsewhere, |pattern| {
            pattern.matches(&view.url)
        });
        if self.is_probe() {
            // A glob that the target itself matches does not ask for the wall in its place.
            let names_wall =
                pattern.is_some_and(|pattern| self.job.url.as_ref().is_some_and(|target| !pattern.matches(target)));
            let asked_for = right_address && (names_wall || self.place(&view.url) == Place::Target);
            let status = view.status.filter(|status| *status >= 400);
            if view.wall.is_some() && !(asked_for && status.is_none() && !self.wants_in(view)) {
                return Ok(Some(Shortfall::Wall));
            }
            if let Some(status) = status {
                return Ok(Some(Shortfall::Status(status)));
            }
        }
        if !right_address {
            return Ok(Some(Shortfall::Address));
        }
        for text in &self.rules.expect_text {
            if !view.snapshot.shows(text) && !self.driver.shows_unmasked(text).await? {
                return Ok(Some(Shortfall::Text(text.clone())));
            }
        }
        Ok(None)
    }

    /// Why the goal does not hold, as a fact for planners and users.
    pub(super) fn describe(&self, view: &View, shortfall: &Shortfall) -> String {
        let url = &view.url;
        self.driver.vault().masked(match (shortfall, &self.rules.expect_url) {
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
                Ending::failed(Code::HttpStatus, reason)
            }
            Shortfall::Status(_) => Ending::failed(Code::HttpStatus, fact),
            Shortfall::Address if in_sign_in => {
                let reason = format!(
                    "after the sign-in {fact}; if that page wants something, name a --model or do it by hand, and if it is the right one, pass --expect-url"
                );
                Ending::stopped(StopKind::Blocked, Code::SignInUnfinished, reason, Vec::new())
            }
            Shortfall::Address if self.rules.expect_url.is_some() => Ending::failed(Code::UnexpectedUrl, fact),
            Shortfall::Address => {
                Ending::failed(Code::Redirected, format!("{fact}; if that is right, accept it with --expect-url"))
            }
            Shortfall::Text(_) => Ending::failed(Code::TextMissing, fact),
        }
    }
}
