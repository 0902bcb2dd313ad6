//! One step from start to end: begin, act, follow tabs as they open and close, settle, and report.

use chromiumoxide::cdp::browser_protocol::page::BringToFrontParams;
use futures::future::OptionFuture;
use pelorus_core::{Action, BoundAction, Effects, MouseButton, Notice, PageError};
use rustc_hash::FxHashSet;

use crate::{
    BrowserPage,
    bridge::calls,
    intercepting::Intercepting,
    settle::SettleLimits,
    state::{InterceptAll, MOST_TABS, TabState},
    tab::Tab,
};

impl BrowserPage {
    pub(crate) async fn step(&mut self, bound: &BoundAction) -> Result<Effects, PageError> {
        self.leave_closed_tab().await?;
        let action = bound.action();
        let navigates = matches!(action, Action::Open { .. } | Action::Back | Action::Forward | Action::Reload);
        match action {
            // The step that raised the dialog goes on.
            Action::Dialog { .. } => {}
            Action::Open { .. } | Action::Reload => self.prepare_to_navigate().await?,
            Action::Tab { number } => self.switch_to(self.tab_numbered(*number)?),
            _ => {
                self.tab.finish_navigation().await?;
                self.tab.begin_step().await?;
            }
        }
        {
            let mut state = self.context.0.shared.state();
            state
                .contexts
                .entry(self.context.0.id.clone())
                .and_modify(|context| context.last_actor = Some(self.number));
            state.tabs_of(self.number).for_each(TabState::begin_step);
        }
        self.tab.with(|tab| tab.secret_filter.clone_from(&self.secret_filter));
        self.tab.with(|tab| tab.secret_requests.is_submitting = bound.may_submit_login);
        let _intercepting = OptionFuture::from(
            bound.without_resending.then(|| Intercepting::begin(&self.tab, InterceptAll::DropRepeats)),
        )
        .await;
        let read_back = match self.perform(bound).await {
            // The action has had its effect, and that effect cut the rest of it short.
            Err(PageError::DialogOpen(_) | PageError::TabClosed) => None,
            performed => performed?,
        };
        let stays = navigates
            || matches!(action, Action::Click { button, modifiers, .. } if *button == MouseButton::Middle || modifiers.iter().any(|key| key.opens_background_tab()));
        let mut effects =
            self.finish_step(if navigates { SettleLimits::LOAD } else { SettleLimits::ACTION }, !stays).await?;
        if effects.notices.iter().any(|notice| matches!(notice, Notice::Navigated { .. })) {
            effects.notices.extend(self.overflow().await);
        }
        if let Some(read_back) = read_back {
            effects.notices.extend(read_back.check(&self.tab).await);
        }
        match self.tab.with(|tab| tab.location.clone()) {
            Some(pelorus_core::Location { url, error: Some(cause), .. }) if navigates => {
                Err(PageError::Navigation { url, cause })
            }
            _ => Ok(effects),
        }
    }

    /// Settles, in whichever tab ends up current, and gathers what happened.
    pub(crate) async fn finish_step(
        &mut self,
        limits: SettleLimits,
        mut follow_popup: bool,
    ) -> Result<Effects, PageError> {
        let mut effects = Effects::default();
        let mut opened = Vec::new();
        loop {
            let settled = async {
                let settled = self.tab.settle(limits).await?;
                self.tab.report(limits, settled, &mut effects).await
            };
            let settled = settled.await;
            self.take_notices(&mut effects);
            match settled {
                Ok(()) => {}
                Err(PageError::DialogOpen(dialog)) => {
                    effects.notices.push(Notice::DialogOpened { dialog });
                    follow_popup = false;
                }
                Err(PageError::TabClosed) => {
                    self.leave_closed_tab().await?;
                    self.tab.call_everywhere(&calls::adopt_timers()).await.ok();
                    let url = self.tab.with(|tab| tab.location.url.clone()).unwrap_or_default();
                    effects.notices.push(Notice::TabClosed { url });
                    continue;
                }
                Err(error) => return Err(error),
            }
            let new_tabs = self
                .all_tabs()
                .into_iter()
                .filter(|tab| tab.with(|tab| std::mem::replace(&mut tab.announced, true)) == Some(false));
            let new_tabs: Vec<Tab> = new_tabs.collect();
            opened.extend(new_tabs.iter().cloned());
            // Only the first popup is followed, so a flood of them can't lead the step astray.
            match new_tabs.into_iter().next() {
                Some(popup) if follow_popup => self.switch_to(popup),
                _ => break,
            }
            follow_popup = false;
        }
        self.announce_tabs(&opened, &mut effects).await;
        mark_mocked(
            &mut effects.notices,
            self.tab.with(|tab| std::mem::take(&mut tab.step.mocked)).unwrap_or_default(),
        );
        self.source_maps.apply(&self.tab, &mut effects.errors).await;
        Ok(effects)
    }

    /// Moves to the opener, or some other tab, if the current one has closed.
    pub(crate) async fn leave_closed_tab(&mut self) -> Result<(), PageError> {
        let is_open = |tab: &Tab| tab.with(|tab| tab.page.is_some()) == Some(true);
        if self.tab.shared.connection.is_closed() {
            return Err(PageError::BrowserGone);
        }
        if !is_open(&self.tab) {
            self.earlier_tabs.retain(is_open);
            self.tab = match self.earlier_tabs.pop().or_else(|| self.all_tabs().pop()) {
                Some(tab) => tab,
                None => Tab::open(&self.context.0.shared, &self.context.0.id, Some(self.number)).await?,
            };
            self.tab.session.post(BringToFrontParams::default());
        }
        Ok(())
    }

    pub(crate) fn tab_numbered(&self, number: usize) -> Result<Tab, PageError> {
        let tabs = self.all_tabs();
        let missing = || PageError::Unsuitable(format!("there is no tab {number}; they run from 1 to {}", tabs.len()));
        number.checked_sub(1).and_then(|index| tabs.get(index)).cloned().ok_or_else(missing)
    }

    pub(crate) async fn open_blank_tab(&mut self) -> Result<(), PageError> {
        if self.all_tabs().len() >= MOST_TABS {
            return Err(PageError::Unsuitable(format!(
                "{MOST_TABS} tabs are open, which is the limit; close one first"
            )));
        }
        self.switch_to(Tab::open(&self.context.0.shared, &self.context.0.id, Some(self.number)).await?);
        Ok(())
    }

    fn switch_to(&mut self, tab: Tab) {
        tab.session.post(BringToFrontParams::default());
        let left = std::mem::replace(&mut self.tab, tab);
        self.earlier_tabs.retain(|earlier| earlier.id != left.id);
        self.earlier_tabs.push(left);
    }

    fn take_notices(&self, effects: &mut Effects) {
        self.tab.with(|tab| {
            if std::mem::take(&mut tab.step.navigated) {
                let url = tab.location.url.clone();
                effects.notices.push(match tab.location.error.clone() {
                    Some(cause) => Notice::request_lost(url, cause.to_string()),
                    None if tab.step.commits == 0 => Notice::Navigated { url, status: None },
                    None => Notice::Navigated { url, status: tab.location.status },
                });
            }
            effects.errors.extend(tab.take_step_errors());
            effects.sent |= tab.step.sent;
            effects.notices.append(&mut tab.step.notices);
        });
    }

    async fn announce_tabs(&self, opened: &[Tab], effects: &mut Effects) {
        let mut notices = Vec::new();
        for (index, tab) in
            self.all_tabs().iter().enumerate().filter(|(_, tab)| opened.iter().any(|new| new.id == tab.id))
        {
            let current = tab.id == self.tab.id;
            if !current && notices.is_empty() {
                // Only to learn its address; how it loads is no concern of this step.
                tokio::time::timeout(std::time::Duration::from_secs(1), tab.finish_navigation()).await.ok();
            }
            let url = tab.with(|tab| tab.location.url.clone()).unwrap_or_default();
            notices.push(Notice::TabOpened { number: index + 1, url, current });
        }
        effects.notices.splice(..0, notices);
    }
}

/// A failure that a mock caused says so. Any other mocked answer gets a notice of its own.
fn mark_mocked(notices: &mut Vec<Notice>, mut mocked: FxHashSet<String>) {
    for notice in notices.iter_mut() {
        if let Notice::RequestFailed { url, cause, .. } = notice
            && mocked.remove(url)
        {
            cause.push_str(", mocked");
        }
    }
    let mut rest: Vec<String> = mocked.into_iter().collect();
    rest.sort();
    notices.extend(rest.into_iter().map(|url| Notice::Mocked { url }));
}
