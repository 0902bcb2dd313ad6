//! Changing the mocks and the emulation of a context whose tabs are open.

use std::sync::Arc;

use futures::future::{join_all, try_join_all};
use pelorus_core::{Effects, Emulation, Mock, Notice, PageError};
use rustc_hash::FxHashSet;

use crate::{
    bridge::calls,
    events,
    page::BrowserPage,
    settle::SettleLimits,
    state::{Overrides, TabState},
};

/// How many unreadable texts a notice quotes.
const MOST_UNREADABLE: usize = 5;

impl BrowserPage {
    pub(crate) fn overrides(&self) -> Arc<Overrides> {
        let state = self.context.0.shared.state();
        state.contexts.get(&self.context.0.id).map(|context| Arc::clone(&context.overrides)).unwrap_or_default()
    }

    /// Stores the overrides, and gives what `apply` makes of each tab of the context.
    fn replace_overrides<T>(&self, overrides: Overrides, mut apply: impl FnMut(&TabState) -> T) -> Vec<T> {
        let (overrides, id) = (Arc::new(overrides), &self.context.0.id);
        let mut state = self.context.0.shared.state();
        state.contexts.entry(id.clone()).and_modify(|context| context.overrides = Arc::clone(&overrides));
        let tabs = state.tabs.iter_mut().filter(|tab| tab.context == *id);
        tabs.map(|tab| {
            tab.overrides = Arc::clone(&overrides);
            apply(tab)
        })
        .collect()
    }

    pub(crate) async fn replace_mocks(&self, mocks: Vec<Mock>) {
        let overrides = Overrides { mocks, emulation: self.overrides().emulation.clone() };
        let shared = &self.context.0.shared;
        let replies = self.replace_overrides(overrides, |tab| {
            join_all(tab.sessions.iter().map(|session| events::restore_interception(shared, session, tab)))
        });
        // A frame that hangs never confirms.
        tokio::time::timeout(self.tab.frame_timeout(), join_all(replies)).await.ok();
    }

    /// A step of its own, since a page may answer a new size or scheme with requests and errors.
    pub(crate) async fn change_emulation(&mut self, wanted: Emulation) -> Result<Effects, PageError> {
        self.leave_closed_tab().await?;
        self.tab.finish_navigation().await?;
        self.tab.begin_step().await?;
        self.tab.with(TabState::begin_step);
        let before = self.overrides().emulation.clone();
        // Text that was faint already may lie over a picture, or be meant to hide.
        let faint = if wanted.color_scheme == before.color_scheme { None } else { Some(self.faint_texts().await) };
        if let Err(error) = self.send_emulation(wanted).await {
            self.send_emulation(before).await.ok();
            return Err(error);
        }
        let mut effects = self.finish_step(SettleLimits::ACTION, false).await?;
        effects.notices.extend(self.overflow().await);
        if let Some(before) = faint {
            let before: FxHashSet<String> = before.into_iter().collect();
            let mut texts = self.faint_texts().await;
            texts.retain(|text| !before.contains(text));
            let count = texts.len();
            texts.truncate(MOST_UNREADABLE);
            effects.notices.extend((count > 0).then_some(Notice::Unreadable { texts, count }));
        }
        Ok(effects)
    }

    async fn faint_texts(&self) -> Vec<String> {
        let replies = self.tab.call_everywhere(&calls::faint_texts()).await;
        replies.into_iter().flatten().flat_map(|(_, texts)| texts).collect()
    }

    /// Only the current tab's answer is awaited. Another may be blocked by a dialog.
    async fn send_emulation(&self, emulation: Emulation) -> Result<(), PageError> {
        let before = self.overrides();
        let replies = self.replace_overrides(Overrides { emulation, mocks: before.mocks.clone() }, |tab| {
            let mut awaited = Vec::new();
            for session in &tab.sessions {
                let replies =
                    events::emulate(session, *session == tab.session, &before.emulation, &tab.overrides.emulation);
                if *session == self.tab.session {
                    awaited = replies;
                }
            }
            awaited
        });
        self.tab.unless_blocked(try_join_all(replies.into_iter().flatten())).await.map(drop)
    }

    /// Refuses a context's first emulation if the browser does. A new tab gets it unasked, and no reply is read then.
    pub(crate) async fn check_emulation(&self) -> Result<(), PageError> {
        let Emulation { locale, timezone, .. } = self.overrides().emulation.clone();
        // The user agent goes out with the locale, and must stay the device's.
        let before = Emulation { locale: None, timezone: None, ..self.overrides().emulation.clone() };
        let wanted = Emulation { locale, timezone, ..before.clone() };
        try_join_all(events::emulate(&self.tab.session, true, &before, &wanted)).await.map(drop)
    }

    /// Tells of a page that is wider than the emulated viewport.
    pub(crate) async fn overflow(&self) -> Option<Notice> {
        let viewport = self.overrides().emulation.size()?.width;
        let measure = async { self.tab.main_document().await?.call(&calls::page_width()).await };
        let width = self.tab.unless_blocked(measure).await.ok()?;
        (width > viewport + 1).then_some(Notice::Overflows { width, viewport })
    }
}
