//! Reads the page and judges it by facts, after waiting as long as those facts say it is not there yet.

use std::{sync::Arc, time::Duration};

use pelorus_aria::Snapshot;
use pelorus_core::{Code, Goal, Notice, PageError, Pending, Reaction};
use tokio::time::Instant;
use url::Url;

use super::{Ending, Navigator, shortfall::Shortfall};
use crate::{
    target::Place,
    wall::{Arrival, Form, Fullness, Wall, fullness},
};

/// For a spinner whose request is under way.
const WHILE_BUSY: Duration = Duration::from_secs(12);
/// For a nearly blank page whose request may be a long poll.
const WHILE_SPARSE: Duration = Duration::from_secs(5);
/// For what a socket or a slow timer may yet bring to a page that has settled.
const FOR_A_PUSH: Duration = Duration::from_millis(2500);
const SLICE: Duration = Duration::from_millis(500);
const GLANCE: Duration = Duration::from_millis(50);

/// A page, and what code makes of it.
#[derive(Clone)]
pub(super) struct View {
    pub snapshot: Arc<Snapshot>,
    /// Unmasked, so that no secret changes a verdict.
    pub url: Url,
    pub status: Option<u16>,
    pub wall: Option<Wall>,
    pub shortfall: Option<Shortfall>,
}

impl View {
    pub fn document(&self) -> Option<u32> {
        document_of(&self.snapshot)
    }

    /// The wall's form.
    pub fn sign_in_form(&self) -> Option<&Form> {
        self.wall.as_ref()?.form.as_ref()
    }

    pub fn has_sign_in_form(&self) -> bool {
        self.sign_in_form().is_some()
    }
}

/// What has just happened, which decides what is worth waiting for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum After {
    Loading,
    Submitting,
    Acting,
    /// A planner says that its task is done.
    Finishing,
}

impl Navigator<'_> {
    /// The page as it is now.
    pub(super) async fn glance(&mut self) -> Result<View, Ending> {
        match self.driver.current().await {
            Ok(snapshot) => self.seen = snapshot,
            Err(PageError::DialogOpen(_)) => {}
            // The verdict on a page too large to read rests on its address and status alone.
            Err(PageError::TooLarge { .. }) if self.is_probe() && self.rules.expect_text.is_empty() => {
                self.seen = Arc::new(Snapshot {
                    nodes: vec![pelorus_aria::Node::text("(too large a page to be a sign-in form)", 0)],
                    ..Snapshot::default()
                });
            }
            Err(error) => return Err(error.into()),
        }
        let location = self.driver.page().location();
        if let Some(cause) = location.error.filter(|_| self.entry.heading_for_target && self.history.is_empty()) {
            return Err(PageError::Navigation { url: location.url, cause }.into());
        }
        let url = Url::parse(&location.url)
            .or_else(|_| Url::parse("about:blank"))
            .map_err(|error| Ending::failed(Code::NoPage, error.to_string()))?;
        let snapshot = Arc::clone(&self.seen);
        let target = self.job.url.as_ref().filter(|_| self.entry.heading_for_target);
        let arrival = Arrival { url: &url, status: location.status, target, last_wall: self.entry.last_wall.as_ref() };
        let wall = arrival.wall(&snapshot).filter(|_| self.entry.vetted != Some((document_of(&snapshot), false)));
        let mut view = View { snapshot, url, status: location.status, wall, shortfall: None };
        if view.wall.is_none() && target.is_some() {
            view.wall = self.door(&view);
        }
        self.entry.at_wall = view.wall.is_some();
        view.shortfall = self.shortfall(&view).await?;
        Ok(view)
    }

    pub(super) fn is_probe(&self) -> bool {
        matches!(self.job.goal, Goal::Reach(_))
    }

    pub(super) fn place(&self, url: &Url) -> Place {
        self.job.url.as_ref().map_or(Place::Target, |target| Place::of(url, target))
    }

    /// Looks at the page until there is no reason left to wait. What happens meanwhile joins `reaction`.
    pub(super) async fn look(&mut self, after: After, reaction: &mut Reaction) -> Result<View, Ending> {
        let started = Instant::now();
        let spare = self.deadline.saturating_duration_since(started);
        let mut view = self.glance().await?;
        let mut fresh = true;
        loop {
            let patience = self.patience(&view, after, reaction, spare);
            if started.elapsed() >= patience || self.driver.dialog().is_some() {
                self.waited_on = if patience.is_zero() { self.waited_on } else { view.document() };
                break;
            }
            if reaction.is_settled() && !std::mem::take(&mut fresh) {
                tokio::time::sleep(GLANCE).await;
                if !self.driver.has_changed().await {
                    continue;
                }
            }
            let more = self.driver.settle(SLICE).await?;
            join(reaction, more);
            view = self.glance().await?;
        }
        let may_leave =
            || view.wall.is_none() && (fullness(&view.snapshot) == Fullness::Sparse || was_denied(reaction));
        if after == After::Loading && reaction.is_settled() && fresh && self.driver.dialog().is_none() && may_leave() {
            // It may be about to leave on a slow timer. With no timer this returns at once.
            join(reaction, self.driver.settle(FOR_A_PUSH.min(spare / 3)).await?);
            view = self.glance().await?;
        }
        Ok(view)
    }

    fn patience(&self, view: &View, after: After, reaction: &Reaction, spare: Duration) -> Duration {
        let pending = !reaction.is_settled();
        let moved = reaction.notices.iter().any(|notice| matches!(notice, Notice::Navigated { .. }));
        let failed = reaction.notices.iter().any(|notice| {
            matches!(notice, Notice::RequestFailed { .. } | Notice::DialogAnswered { .. } | Notice::Downloaded { .. })
        });
        let unanswered = after == After::Submitting
            && view.has_sign_in_form()
            && !moved
            && !failed
            && !self.entry.has_advanced(view);
        let judged = self.is_probe() && after != After::Acting || after == After::Finishing;
        let wanted = match (fullness(&view.snapshot), &view.shortfall) {
            _ if unanswered && pending => return spare * 2 / 3,
            _ if unanswered => FOR_A_PUSH,
            _ if view.has_sign_in_form() || (self.waited_on == view.document() && after != After::Finishing) => {
                Duration::ZERO
            }
            (_, Some(Shortfall::Status(status))) if !matches!(status, 401 | 403) => Duration::ZERO,
            (Fullness::Empty | Fullness::Busy, _) if pending => WHILE_BUSY,
            (Fullness::Sparse, _) if pending && !only_loads(reaction) => WHILE_SPARSE,
            (_, Some(_)) if pending && judged => WHILE_SPARSE,
            (Fullness::Empty | Fullness::Busy, _) if after != After::Acting || moved => FOR_A_PUSH,
            (_, Some(Shortfall::Text(_))) if judged => FOR_A_PUSH,
            _ => Duration::ZERO,
        };
        wanted.min(spare / 2)
    }
}

fn document_of(snapshot: &Snapshot) -> Option<u32> {
    snapshot.nodes.first().map(|root| root.id.document)
}

/// Whether the page asked for something, and was told that it needs a sign-in.
fn was_denied(reaction: &Reaction) -> bool {
    reaction.notices.iter().any(|notice| matches!(notice, Notice::RequestFailed { status: Some(401 | 403), .. }))
}

/// Whether all that is pending is the `load` event, which an image can hold up for ever.
fn only_loads(reaction: &Reaction) -> bool {
    reaction.notices.iter().any(|notice| matches!(notice, Notice::Unsettled { waiting_for: Pending::PageLoad }))
}

fn join(reaction: &mut Reaction, more: Reaction) {
    reaction.notices.retain(|notice| !matches!(notice, Notice::Unsettled { .. }));
    reaction.notices.extend(more.notices);
    reaction.sent |= more.sent;
    reaction.diff.append(more.diff);
}
