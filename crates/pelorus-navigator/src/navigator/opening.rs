//! Requests an address, and waits for a server that is still starting.

use std::time::Duration;

use pelorus_aria::Snapshot;
use pelorus_core::{
    Action, BoundAction, Code, DialogAnswer, Event, Notice, PageError, Raw, Reaction, Realm, ResourceKind, Since,
};
use tokio::time::Instant;
use url::{Position, Url};

use super::{
    ending::Ending,
    state::{Navigator, Waiting},
    view::View,
    waiting::After,
};
use crate::{
    assess::LoadState,
    health::{Condition, Span},
};

const BETWEEN_TRIES: Duration = Duration::from_millis(250);

impl Navigator<'_> {
    /// Opens an address. That is the loop's own doing, and no step.
    pub(super) async fn open(&mut self, address: &Raw<Url>) -> Result<View, Ending> {
        self.await_throttle().await;
        self.page_state.waiting = Waiting::Server;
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
                // A canvas is content, and a failed script is the better reason.
                if self.examine(view.clone(), Span::Load).await?.health.condition != Condition::Blank {
                    return Ok(view);
                }
                let reason = format!("the page stayed blank, and timed out waiting for {pending}");
                return Err(Ending::failed(Code::NeverSettled, reason));
            }
            (Some(pending), LoadState::Busy | LoadState::FrameOnly) => {
                self.transcript.notes.push(format!("the page looks busy, and still waits for {pending}"));
            }
            _ => {
                let note = self.unanswered_request().map(|url| format!("the page's request for {url} has not ended"));
                let new = note.filter(|note| !self.transcript.notes.contains(note));
                self.transcript.notes.extend(new);
            }
        }
        Ok(view)
    }

    /// Opens an address in a new document, even if only its fragment differs from the current one.
    pub(super) async fn open_afresh(&mut self, address: &Raw<Url>) -> Result<View, Ending> {
        let stays = |current: &Url, next: &Url| {
            next.fragment().is_some() && current[..Position::AfterQuery] == next[..Position::AfterQuery]
        };
        if self.driver.address().is_some_and(|current| current.judge_with(address, stays))
            && let Ok(blank) = Url::parse("about:blank")
        {
            self.driver.open(&Raw::new(blank)).await?;
        }
        self.open(address).await
    }

    /// Loads the page once more, and never sends a form again for that.
    pub(super) async fn reload(&mut self, view: &View) -> Result<View, Ending> {
        if self.shows_answer_to_form() {
            return self.open_afresh(&view.address).await;
        }
        self.await_throttle().await;
        let notices = self.driver.act_without_diff(&BoundAction::new(Action::Reload, &Snapshot::default())?).await?;
        Ok(self.look_after_loading(notices).await?.0)
    }

    pub(super) fn shows_answer_to_form(&self) -> bool {
        self.driver.traffic(Since::Document).judge(|traffic| {
            let mut documents =
                traffic.requests.iter().filter(|it| it.kind == ResourceKind::Document && it.realm == Realm::Page);
            documents.next_back().is_some_and(|document| document.method != "GET")
        })
    }

    pub(super) async fn answer_dialog(&mut self, answer: DialogAnswer) -> Result<View, Ending> {
        let action = BoundAction::new(Action::Dialog { answer, text: None }, &Snapshot::default())?;
        let notices = self.driver.act_without_diff(&action).await?;
        Ok(self.look_after_loading(notices).await?.0)
    }

    async fn look_after_loading(&mut self, notices: Vec<Notice>) -> Result<(View, Reaction), Ending> {
        self.page_state.waiting = Waiting::Page;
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
