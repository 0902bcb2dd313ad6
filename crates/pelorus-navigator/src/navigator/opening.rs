//! Requests the job's URL, and waits for a server that is still starting.

use std::time::Duration;

use pelorus_aria::Snapshot;
use pelorus_core::{Action, BoundAction, Code, Event, Notice, PageError, Reaction};
use tokio::time::Instant;
use url::Url;

use super::{Ending, Navigator, look::After, state::Waiting};
use crate::wall::{Fullness, fullness};

const BETWEEN_KNOCKS: Duration = Duration::from_millis(250);

impl Navigator<'_> {
    /// Opens an address. That is the loop's own doing, and no step.
    pub(super) async fn open(&mut self, url: &Url) -> Result<(), Ending> {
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
                Err(Ending::failed(Code::NoPage, format!("{url} shows no page: it is a download, or has no content")))
            }
            (Some(pending), Fullness::Empty) if view.status.is_none_or(|status| status < 400) && self.is_probe() => {
                Err(Ending::failed(
                    Code::NeverSettled,
                    format!("the page stayed blank, and timed out waiting for {pending}"),
                ))
            }
            (Some(pending), Fullness::Busy) => {
                self.notes
                    .push(self.driver.vault().masked(format!("the page looks busy, and still waits for {pending}")));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Acts without the diff, which nobody reads here and which costs as much as a snapshot.
    pub(super) async fn go(&mut self, action: Action) -> Result<Reaction, Ending> {
        self.waiting = Waiting::Server;
        let notices = self.driver.act_without_diff(&BoundAction::new(action, &Snapshot::default())?).await?;
        self.waiting = Waiting::Page;
        let mut reaction = Reaction { notices, ..Reaction::default() };
        self.view = Some(self.look(After::Loading, &mut reaction).await?);
        Ok(reaction)
    }

    /// Knocks until the server answers as one that is up, or the time is over.
    pub(super) async fn wait_up(&mut self, time: Duration) {
        let Some(url) = self.job.url.clone() else { return };
        let Ok(open) = BoundAction::new(Action::Open { url: url.to_string() }, &Snapshot::default()) else { return };
        let (started, mut told) = (Instant::now(), false);
        while let Some(left) = time.checked_sub(started.elapsed()) {
            let starting = match tokio::time::timeout(left, self.driver.act_without_diff(&open)).await {
                Ok(Ok(_)) => matches!(self.driver.location().status, Some(502..=504)),
                Ok(Err(PageError::Navigation { cause, .. })) => cause.may_pass(),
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
}
