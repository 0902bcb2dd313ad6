//! Reads the page and judges it, after waiting as long as it suggests that it is not there yet.

use std::{sync::Arc, time::Duration};

use pelorus_aria::{Node, Snapshot};
use pelorus_core::{Code, PageError, Raw, Reaction, SignIn};
use tokio::time::Instant;
use url::Url;

use super::{
    ending::Ending,
    route::FreshCheck,
    state::Navigator,
    view::{View, document_of},
    waiting::{After, POLLING_INTERVAL, Wait},
};
use crate::{
    assess::{Arrival, Visitor, assess},
    target::Place,
};

/// How long the page gets to settle between two looks.
const SETTLING_SLICE: Duration = Duration::from_millis(500);

impl Navigator<'_> {
    /// The page as it is now. This changes nothing about the login.
    pub(super) async fn read_page(&mut self) -> Result<View, Ending> {
        // This goes first, since the snapshot must be no older than the text that was found.
        let missing_text = self.missing_text().await?;
        match self.driver.current().await {
            Ok(snapshot) => self.page_state.snapshot = snapshot,
            Err(PageError::DialogOpen(_)) => {}
            Err(PageError::TooLarge { .. }) if self.goal.can_do_without_tree() => {
                let nodes = vec![Node::text("(too large a page to be a login form)", 0)];
                self.page_state.snapshot = Arc::new(Snapshot { nodes, ..Snapshot::default() });
            }
            Err(error) => return Err(error.into()),
        }
        let location = self.driver.location();
        if let Some(cause) = location.error
            && self.route.is_heading_for_target
            && self.transcript.steps.is_empty()
        {
            return Err(PageError::Navigation { url: location.url, cause }.into());
        }
        let blank = Url::parse("about:blank").map_err(|error| Ending::failed(Code::NoPage, error.to_string()))?;
        let address = self.driver.address().unwrap_or_else(|| Raw::new(blank.clone()));
        let url = Url::parse(&location.url).unwrap_or(blank);
        let place = address.judge(|address| self.place(address));
        let snapshot = Arc::clone(&self.page_state.snapshot);
        let target = self.masked_target();
        let assessment = assess(&snapshot, &self.arrival(&url, location.status, target.as_ref(), place, &snapshot));
        let mut view = View {
            is_at_expected_url: self
                .rules
                .expect_url
                .as_ref()
                .filter(|_| !self.role.is_link())
                .map(|glob| address.judge(|address| glob.matches(address))),
            missing_text,
            assessment: Arc::new(assessment),
            status: location.status,
            unmet_goal: None,
            snapshot,
            url,
            address,
            place,
        };
        view.unmet_goal = self.goal.unmet_goal(&view, view.login_page().is_some() && self.wants_in(&view));
        Ok(view)
    }

    pub(super) fn place(&self, url: &Url) -> Place {
        self.target.as_ref().map_or(Place::Target, |target| target.judge(|target| Place::of(url, target)))
    }

    /// The job's URL in the form in which pages' addresses are compared with it, while the browser is heading for it.
    fn masked_target(&self) -> Option<Url> {
        let target = self.job.url.as_ref()?;
        if !self.route.is_heading_for_target {
            return None;
        }
        Some(Url::parse(&self.driver.vault().masked(target.as_str())).unwrap_or_else(|_| target.clone()))
    }

    pub(super) fn arrival<'v>(
        &'v self,
        url: &'v Url,
        status: Option<u16>,
        target: Option<&'v Url>,
        place: Place,
        snapshot: &Snapshot,
    ) -> Arrival<'v> {
        let state = self.attempts.state();
        let has_typed = self.driver.vault().has_been_typed();
        let visitor = if state.attempt().is_some() || matches!(state, SignIn::In { .. }) {
            Visitor::SignedIn
        } else if self.rules.has_session || has_typed {
            Visitor::Returning
        } else {
            Visitor::Anonymous
        };
        Arrival {
            url,
            status,
            target,
            place: if target.is_some() { place } else { Place::Target },
            last_form: self.route.last_form.as_ref(),
            visitor,
            has_password: !has_typed && self.account_at(&[url], snapshot).password.is_some(),
            is_private: self.route.check == Some(FreshCheck { document: document_of(snapshot), is_public: false }),
        }
    }

    async fn missing_text(&mut self) -> Result<Option<String>, PageError> {
        for text in &self.rules.expect_text {
            let is_shown = match self.driver.shows_unmasked(text).await {
                Err(PageError::DialogOpen(_)) => self.page_state.snapshot.shows(text),
                is_shown => is_shown?,
            };
            if !is_shown {
                return Ok(Some(text.clone()));
            }
        }
        Ok(None)
    }

    /// Looks at the page until there is no reason left to wait. What happens meanwhile joins `reaction`.
    pub(super) async fn look(&mut self, after: After, reaction: &mut Reaction) -> Result<View, Ending> {
        let (started, time_left) = (Instant::now(), self.clock.left());
        let mut view = self.read_page().await?;
        let (mut has_settled_again, mut has_followed_timers) = (false, false);
        while self.driver.dialog().is_none() {
            let wait = Wait {
                view: &view,
                after,
                reaction,
                time_left,
                is_result: after == After::Finishing || (after != After::Acting && self.goal.ends_on_arrival()),
                has_waited: self.page_state.waited_on == view.document(),
                awaits_server: self.awaits_server(reaction),
                may_be_drawn_yet: view.assessment.load_state.is_waiting() && self.unanswered_request().is_some(),
                is_same_form: self.route.is_same_form(&view),
            };
            let (wait_limit, time_for_timers) = (wait.wait_limit(), wait.time_for_timers());
            let ceiling = if !has_followed_timers && !time_for_timers.is_zero() {
                // With no timer running, this returns at once.
                has_followed_timers = true;
                time_for_timers
            } else if started.elapsed() >= wait_limit {
                if !wait_limit.is_zero() {
                    self.page_state.waited_on = view.document();
                }
                break;
            } else {
                if reaction.is_settled() && std::mem::replace(&mut has_settled_again, true) {
                    tokio::time::sleep(POLLING_INTERVAL).await;
                    if !self.driver.has_changed().await {
                        continue;
                    }
                }
                SETTLING_SLICE
            };
            reaction.join(self.driver.settle(ceiling).await?);
            view = self.read_page().await?;
        }
        Ok(view)
    }
}
