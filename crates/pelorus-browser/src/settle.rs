//! Waits for what a step caused, and for nothing else.
//!
//! The browser tells of navigations, scripts, style sheets and downloads. Timers, requests and
//! animations are followed in the page (`work-account.js`), where their cause is known.

use std::time::{Duration, Instant};

use chromiumoxide::cdp::browser_protocol::page::StopLoadingParams;
use futures::future::join_all;
use pelorus_core::{Effects, NetError, Notice, PageError, Pending, Since, Traffic};
use tokio::time::{timeout, timeout_at};

use crate::{
    bridge::{FailedRequest, WorkFilter, calls},
    cdp::Evaluated,
    state::{Navigation, SILENCE, TabState},
    tab::Tab,
};

const NAVIGATION_TIMEOUT: Duration = Duration::from_secs(30);
/// More new documents than this in one step are a redirect loop.
const MOST_COMMITS: u32 = 12;

/// How long a step waits.
#[derive(Clone, Copy)]
pub(crate) struct SettleLimits {
    /// For all of its work, counted anew with each new document.
    ceiling: Duration,
    /// The longest timer that counts as part of the step.
    longest_timer: Duration,
}

impl SettleLimits {
    pub const ACTION: Self = Self { ceiling: Duration::from_secs(5), longest_timer: Duration::from_secs(1) };
    pub const LOAD: Self = Self { ceiling: Duration::from_secs(3), ..Self::ACTION };
    /// In the middle of a gesture, as while the button is held before a drag.
    pub const GESTURE: Self = Self { ceiling: Duration::from_millis(1200), ..Self::ACTION };

    /// For a caller who knows that the page is not there yet: any timer that fits is waited for.
    pub fn extra(ceiling: Duration) -> Self {
        Self { ceiling, longest_timer: ceiling.max(Self::ACTION.longest_timer) }
    }
}

impl Tab {
    /// Starts a step: whatever is already under way is background from here on.
    pub async fn begin_step(&self) -> Result<(), PageError> {
        self.call_everywhere(&calls::begin_step()).await.map(drop)
    }

    /// Waits until the step's work is over. Returns false if the ceiling came first.
    pub async fn settle(&self, limits: SettleLimits) -> Result<bool, PageError> {
        // What never ends, as an image may not, has to leave time for a verdict.
        let ceiling = limits.ceiling.min(self.navigation_timeout() / 2);
        let mut deadline = Instant::now() + ceiling;
        let mut commits = self.with(|tab| tab.step.commits).unwrap_or_default();
        let mut draw = true;
        loop {
            let now_commits = self.finish_navigation().await?;
            if std::mem::replace(&mut commits, now_commits) != now_commits {
                deadline = Instant::now() + ceiling.min(SettleLimits::LOAD.ceiling.max(limits.longest_timer));
                draw = true;
            }
            match timeout_at(deadline.into(), self.settle_once(deadline, limits.longest_timer, draw)).await {
                Ok(Ok(false)) => draw = false,
                Ok(settled) => return settled,
                Err(_) if self.with(is_navigating) == Some(true) => {}
                Err(_) => return Ok(false),
            }
        }
    }

    /// Waits out a navigation of the main frame, during which the page answers no calls.
    /// Returns how many documents the step has seen.
    pub async fn finish_navigation(&self) -> Result<u32, PageError> {
        let limit = self.navigation_timeout();
        let arrived = self.wait_for(|tab| (!is_navigating(tab)).then(|| (tab.step.commits, tab.location.url.clone())));
        match timeout(limit, arrived).await {
            Ok(Ok((commits, url))) if commits > MOST_COMMITS => {
                self.with(|tab| tab.step.commits = 0);
                Err(PageError::Navigation { url, cause: NetError::ScriptRedirectLoop })
            }
            Ok(arrived) => arrived.map(|(commits, _)| commits),
            Err(_) => Err(self.give_up_navigation()),
        }
    }

    pub fn navigation_timeout(&self) -> Duration {
        let context = self.with(|tab| tab.context.clone()).unwrap_or_default();
        self.shared
            .state()
            .contexts
            .get(&context)
            .and_then(|context| context.navigation_timeout)
            .unwrap_or(NAVIGATION_TIMEOUT)
    }

    /// Stops a navigation that is waiting for its server, so that the old page answers again. Returns its URL.
    pub fn stop_navigation(&self) -> Option<String> {
        let navigation = self.with(|tab| std::mem::take(&mut tab.main_frame().navigation))?;
        if navigation.is_pending() {
            self.session.post(StopLoadingParams::default());
        }
        if let Navigation::Fetching(url) = navigation { Some(url) } else { None }
    }

    /// Stops a navigation that took too long, and says so.
    pub fn give_up_navigation(&self) -> PageError {
        let cause = NetError::NoAnswer((self.navigation_timeout() + Duration::from_millis(500)).as_secs());
        self.stop_navigation().map_or(PageError::Unresponsive, |url| PageError::Navigation { url, cause })
    }

    /// One round of waiting, in the browser and then in every document. Returns whether it was the last.
    async fn settle_once(&self, deadline: Instant, longest_timer: Duration, draw: bool) -> Result<bool, PageError> {
        let Some(before) = self
            .wait_for(|tab| {
                if is_navigating(tab) { Some(None) } else { tab.unfinished().is_none().then_some(Some(progress(tab))) }
            })
            .await?
        else {
            return Ok(false);
        };
        let documents =
            self.documents().into_iter().filter(|document| self.is_responsive(document)).collect::<Vec<_>>();
        let ceiling = deadline.saturating_duration_since(Instant::now());
        let filter = self.work_filter(longest_timer);
        let waits = documents.iter().map(|document| {
            // Frames that are off screen never draw, and the main frame's wait covers those on screen.
            let call = calls::settle(milliseconds(ceiling) + 100, &filter, draw && document.frame == self.id);
            document.session.ask_within::<Evaluated, _>(ceiling + longest_timer, document.invocation(&call))
        });
        let replies = tokio::select! {
            replies = join_all(waits) => replies,
            leaving = self.wait_for(|tab| is_navigating(tab).then_some(false)) => return leaving,
        };
        // One document's work may have given another something to do.
        let waited = replies.into_iter().any(|reply| reply.and_then(Evaluated::value) == Ok(true));
        let again = documents.len() > 1 && (waited || draw);
        self.wait_for(|tab| {
            Some(!again && progress(tab) == before && !is_navigating(tab) && tab.unfinished().is_none())
        })
        .await
    }

    pub fn traffic(&self, since: Since) -> Traffic {
        let silence = self.long_poll_silence();
        let mut state = self.shared.state();
        state.with_long_polls(&self.id, silence).map(|(tab, polls)| tab.traffic(since, polls)).unwrap_or_default()
    }

    fn long_poll_silence(&self) -> Duration {
        SILENCE.min(self.navigation_timeout() / 3)
    }

    /// Known long polls are left out only of a load. A click may well ask the same address for something slow.
    fn work_filter(&self, longest_timer: Duration) -> WorkFilter {
        let silence = self.long_poll_silence();
        let long_polls = match self.shared.state().with_long_polls(&self.id, silence) {
            Some((tab, polls)) if tab.step.commits > 0 => polls.endpoints(),
            _ => Vec::new(),
        };
        WorkFilter { longest_timer: milliseconds(longest_timer), long_polls }
    }

    /// Adds what the documents saw to `effects`.
    pub async fn report(&self, limits: SettleLimits, settled: bool, effects: &mut Effects) -> Result<(), PageError> {
        let mut unfinished = None;
        for (document, report) in
            self.call_everywhere(&calls::step_report(&self.work_filter(limits.longest_timer))).await?
        {
            effects.notices.extend(report.failures.into_iter().map(|FailedRequest { url, status }| match status {
                0 => Notice::request_lost(url, "no answer"),
                status => Notice::request_refused(url, status),
            }));
            effects.notices.extend(report.validation_message.map(|message| Notice::Invalid { message }));
            effects.glimpses.extend(report.vanished);
            if report.copied {
                self.note_copy(&document.origin).await;
            }
            if report.closing {
                timeout(SettleLimits::LOAD.ceiling, self.wait_for(|_| None)).await.unwrap_or(Ok(()))?;
            }
            unfinished = unfinished.or(report.unfinished.map(Pending::from));
        }
        if let Some(Pending::Request(url)) = &unfinished {
            let silence = self.long_poll_silence();
            self.shared.state().note_awaited(&self.id, url, silence);
        }
        if !settled {
            let waiting_for = unfinished.or_else(|| self.with(|tab| tab.unfinished()).flatten());
            effects.notices.push(Notice::Unsettled { waiting_for: waiting_for.unwrap_or(Pending::Activity) });
        }
        Ok(())
    }
}

/// Changes with each new document, and each script that arrives. A script runs some tasks after its request has
/// ended, so a round in which one arrived is not the last.
fn progress(tab: &TabState) -> (u64, u32) {
    (tab.revision, tab.step.files_ended)
}

fn is_navigating(tab: &mut TabState) -> bool {
    tab.main_frame().navigation.is_pending()
}

fn milliseconds(time: Duration) -> u32 {
    time.min(Duration::from_hours(24)).as_millis().try_into().unwrap_or_default()
}
