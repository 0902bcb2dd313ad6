//! Requests an address, and waits for a server that is still starting.

use std::time::Duration;

use pelorus_aria::Snapshot;
use pelorus_core::{Action, BoundAction, Code, DialogAnswer, Event, Notice, PageError, Raw, Reaction};
use tokio::time::Instant;
use url::Url;

use super::{
    ending::Ending,
    patience::After,
    state::{Navigator, Waiting},
    view::View,
};
use crate::assess::LoadState;

const BETWEEN_TRIES: Duration = Duration::from_millis(250);

impl Navigator<'_> {
    /// Opens an address. That is the loop's own doing, and no step.
    pub(super) async fn open(&mut self, address: &Raw<Url>) -> Result<View, Ending> {
        self.sight.waiting = Waiting::Server;
        let notices = self.driver.open(address).await?;
        let (view, reaction) = self.look_after_loading(notices).await?;
        let has_arrived = reaction
            .notices
            .iter()
            .any(|notice| matches!(notice, Notice::Navigated { .. } | Notice::DialogOpened { .. }));
        if !has_arrived && view.address != *address {
            let url = self.driver.vault().redact(address.text());
            return Err(Ending::failed(
                Code::NoPage,
                format!("{url} shows no page: it is a download, or has no content"),
            ));
        }
        let pending = reaction.notices.iter().find_map(|notice| match notice {
            Notice::Unsettled { waiting_for } => Some(waiting_for),
            _ => None,
        });
        match (pending, view.assessment.load_state) {
            (Some(pending), LoadState::Empty) if view.error_status().is_none() && self.goal.ends_on_arrival() => {
                let reason = format!("the page stayed blank, and timed out waiting for {pending}");
                return Err(Ending::failed(Code::NeverSettled, reason));
            }
            (Some(pending), LoadState::Busy | LoadState::FrameOnly) => {
                self.transcript.notes.push(format!("the page looks busy, and still waits for {pending}"));
            }
            _ => {}
        }
        Ok(view)
    }

    pub(super) async fn answer_dialog(&mut self, answer: DialogAnswer) -> Result<View, Ending> {
        let action = BoundAction::new(Action::Dialog { answer, text: None }, &Snapshot::default())?;
        let notices = self.driver.act_without_diff(&action).await?;
        Ok(self.look_after_loading(notices).await?.0)
    }

    async fn look_after_loading(&mut self, notices: Vec<Notice>) -> Result<(View, Reaction), Ending> {
        self.sight.waiting = Waiting::Page;
        let mut reaction = Reaction { notices, ..Reaction::default() };
        let view = self.look(After::Loading, &mut reaction).await?;
        Ok((view, reaction))
    }

    /// Requests the job's URL until the server answers as one that is up, or the time is over.
    pub(super) async fn wait_up(&mut self, time: Duration) {
        let Some(url) = self.job.url.clone() else { return };
        let (address, started, mut has_told) = (Raw::new(url.clone()), Instant::now(), false);
        while let Some(left) = time.checked_sub(started.elapsed()) {
            let is_starting = match tokio::time::timeout(left, self.driver.open(&address)).await {
                Ok(Ok(_)) => matches!(self.driver.location().status, Some(502..=504)),
                Ok(Err(PageError::Navigation { cause, .. })) => cause.may_pass(),
                Ok(Err(error)) => matches!(error, PageError::Timeout(_)),
                Err(_) => false,
            };
            if !is_starting {
                return;
            }
            if !std::mem::replace(&mut has_told, true) {
                let text = format!("waiting for {} to come up", url.origin().ascii_serialization());
                self.emit(&Event::Note { text });
            }
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
    }
}
