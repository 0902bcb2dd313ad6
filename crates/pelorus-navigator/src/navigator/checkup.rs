//! Gathers the facts for [`health`], and gives a broken page its chances: time for a retry, and one more load.

use std::time::{Duration, SystemTime};

use pelorus_aria::Snapshot;
use pelorus_core::{Code, Event, Failure, Problem, Reaction, RequestState, ResourceKind, Since, Surface};
use tokio::time::{Instant, timeout};

use super::{
    ending::Ending,
    state::{CrawlRole, Navigator},
    view::View,
    waiting::{FOR_A_PUSH, POLLING_INTERVAL},
};
use crate::{
    assess::{LoadState, is_short},
    health::{Appearance, Condition, Facts, Health, OwnSite, Span, health, retry_after},
};

/// How long a crawl waits for one page, if the site asks it to.
const LONGEST_CRAWL_WAIT: Duration = Duration::from_mins(2);
const MOST_RETRIES: u32 = 5;

/// A page, and whether it works.
pub(super) struct Checkup {
    pub view: View,
    pub surface: Surface,
    pub appearance: Appearance,
    pub health: Health,
}

impl Checkup {
    /// Whether its content has yet to be drawn, as its words or its markup say.
    pub fn is_busy(&self) -> bool {
        self.surface.has_vacant_root || self.view.assessment.load_state == LoadState::Busy
    }

    fn shows_only_that_it_loads(&self) -> bool {
        self.appearance == Appearance::Blank
            || (self.appearance == Appearance::Placeholder && (self.is_busy() || self.surface.has_spinner))
    }
}

impl Navigator<'_> {
    /// Fails unless the page works. `Some` is the page after one more load, which has to be judged anew.
    pub(super) async fn check_health(&mut self, view: View) -> Result<Option<View>, Ending> {
        let first = self.examine_patiently(view, Span::Load, &mut Reaction::default()).await?;
        self.transcript.problems = Some(first.health.problems.clone());
        if first.health.condition >= Condition::Blank
            && first.shows_only_that_it_loads()
            && let Some(url) = self.unanswered_request()
        {
            return Err(Ending::failed(Code::NeverSettled, format!("the page is still loading, and waits for {url}")));
        }
        let Some(failure) = first.health.failure() else {
            self.check_existence(&first).await?;
            return self.rejected_text().await?.map_or(Ok(None), |failure| Err(failure.into()));
        };
        if std::mem::replace(&mut self.retries.has_reloaded, true) {
            return Err(failure.into());
        }
        let time = self.clock.left() * 3 / 4;
        let again = async {
            let view = self.reload(&first.view).await?;
            self.examine_patiently(view, Span::Load, &mut Reaction::default()).await
        };
        // A site that keeps its token in memory shows its login now, which says nothing of the page.
        let is_comparable = |second: &Checkup| second.view.login_page().is_some() == first.view.login_page().is_some();
        match timeout(time, again).await {
            Ok(Ok(second)) if is_comparable(&second) && second.view.error_status().is_none() => {
                if let Some(failure) = second.health.failure() {
                    self.transcript.problems = Some(second.health.problems);
                    return Err(failure.into());
                }
                self.transcript.problems = None;
                self.transcript
                    .notes
                    .push(format!("it worked when it was loaded again; at first, {}", failure.message));
                Ok(Some(second.view))
            }
            _ => Err(failure.into()),
        }
    }

    /// Examines the page until it works, or has had the time to retry a request or to draw late.
    pub(super) async fn examine_patiently(
        &mut self,
        view: View,
        span: Span,
        reaction: &mut Reaction,
    ) -> Result<Checkup, Ending> {
        let deadline = Instant::now() + FOR_A_PUSH.min(self.clock.left() / 4);
        self.await_sockets(deadline).await;
        let mut checkup = self.examine(view, span).await?;
        if checkup.health.condition == Condition::ServerFailed {
            // With no timer running, this returns at once.
            reaction.join(self.driver.settle(deadline.saturating_duration_since(Instant::now())).await?);
            let view = self.read_page().await?;
            checkup = self.examine(view, span).await?;
        }
        let has_waited = self.page_state.waited_on == checkup.view.document() || span != Span::Load;
        while checkup.health.condition == Condition::NotDrawn && !has_waited && Instant::now() < deadline {
            tokio::time::sleep(POLLING_INTERVAL).await;
            if self.driver.has_changed().await {
                let view = self.read_page().await?;
                checkup = self.examine(view, span).await?;
            }
        }
        Ok(checkup)
    }

    /// A page that shows its content has settled, although its server has yet to accept or refuse its socket.
    async fn await_sockets(&mut self, deadline: Instant) {
        let site = self.own_site();
        let is_connecting = || {
            self.driver.traffic(Since::Step).judge(|traffic| {
                let mut sockets = traffic.requests.iter().filter(|request| request.kind == ResourceKind::Socket);
                sockets.any(|socket| socket.state == RequestState::Pending && site.contains(&socket.url))
            })
        };
        while is_connecting() && Instant::now() < deadline {
            tokio::time::sleep(POLLING_INTERVAL / 10).await;
        }
    }

    pub(super) async fn examine(&mut self, view: View, span: Span) -> Result<Checkup, Ending> {
        let is_blocked = self.driver.dialog().is_some();
        let surface = match if is_blocked { None } else { Some(self.driver.surface(is_short(&view.snapshot)).await) } {
            Some(Err(error)) if error.code() == Code::BrowserGone => return Err(error.into()),
            // The page may have moved on since it was read.
            surface => surface.and_then(Result::ok).unwrap_or_default(),
        };
        let appearance = Appearance::of(&view.snapshot, view.assessment.load_state, &surface);
        let health = self.health_of(&view.snapshot, appearance, &surface, span);
        Ok(Checkup { view, surface, appearance, health })
    }

    fn health_of(&self, snapshot: &Snapshot, appearance: Appearance, surface: &Surface, span: Span) -> Health {
        let (site, since) = (&self.own_site(), if span == Span::Load { Since::Document } else { Since::Step });
        let judge =
            |traffic: &_| health(&Facts { snapshot, appearance, surface, traffic, site, span }, &self.rules.health);
        self.driver.vault().redact(self.driver.traffic(since).map(judge)).shortened()
    }

    /// The problems for the verdict. Where something else decided it, none of them is fatal.
    pub(super) fn problems(&self) -> Vec<Problem> {
        self.transcript.problems.clone().unwrap_or_else(|| {
            // The tab still shows an earlier page if the job's own never came.
            if self.needs_opening {
                return Vec::new();
            }
            let health = self.health_of(&Snapshot::default(), Appearance::Content, &Surface::default(), Span::Load);
            health.problems.into_iter().map(|problem| Problem { fatal: false, ..problem }).collect()
        })
    }

    pub(super) fn own_site(&self) -> OwnSite {
        OwnSite::of(self.job.url.iter().chain(self.driver.location().url.parse().ok().as_ref()))
    }

    pub(super) async fn rejected_text(&mut self) -> Result<Option<Failure>, Ending> {
        for text in &self.rules.health.reject_text {
            if self.driver.shows_unmasked(text).await? {
                return Ok(Some(Failure::new(
                    Code::TextRejected,
                    format!("the page shows {text:?}, which it must not"),
                )));
            }
        }
        Ok(None)
    }

    /// If the site has answered with `Retry-After`, holds all tabs back for that long, and tells whether to ask again.
    pub(super) fn heeds_retry_after(&mut self) -> bool {
        let site = self.own_site();
        let delay =
            self.driver.traffic(Since::Document).judge(|traffic| retry_after(traffic, &site, SystemTime::now()));
        let wait_limit = match self.role {
            CrawlRole::Alone => self.clock.left() / 2,
            _ => LONGEST_CRAWL_WAIT.saturating_sub(self.retries.time),
        };
        let Some(delay) = delay.filter(|delay| *delay <= wait_limit && self.retries.count < MOST_RETRIES) else {
            return false;
        };
        self.retries.count += 1;
        self.retries.time += delay;
        if self.rules.health.throttle.time_left().is_zero() {
            self.emit(&Event::Note {
                text: format!("waiting {} s, as the site asks with Retry-After", delay.as_secs()),
            });
        }
        self.rules.health.throttle.hold_for(delay);
        true
    }

    /// Waits out any `Retry-After`. Outside a crawl, a page's own counts against its time.
    pub(super) async fn await_throttle(&mut self) {
        loop {
            match self.rules.health.throttle.time_left() {
                Duration::ZERO => return,
                time if self.role == CrawlRole::Alone && self.retries.count > 0 => tokio::time::sleep(time).await,
                time => self.clock.pause(time).await,
            }
        }
    }
}
