//! The browser's side of [`Page`].

use std::{collections::HashSet, sync::Arc, time::Duration};

use async_trait::async_trait;
use chromiumoxide::cdp::browser_protocol::{
    network::{ClearBrowserCacheParams, SetCacheDisabledParams},
    target::GetTargetInfoParams,
};
use futures::future::join_all;
use pelorus_aria::{NodeId, Snapshot, SnapshotOptions, Target};
use pelorus_core::{
    BoundAction, ConsoleMessage, Dialog, Effects, Emulation, Evaluation, Exchange, Link, Location, Mock, Page,
    PageError, PageLog, PictureArea, Point, SecretFilter, Since, StorageState, Surface, TabInfo, Traffic,
};
use serde::Deserialize;

use crate::{
    Context, ContextOptions, bridge::calls, context::Owner, document::Document, page::BrowserPage,
    settle::SettleLimits, state::TabState, storage, tab::Tab,
};

/// Stops the navigation of a step that is cancelled, since the page answers nothing while one is pending.
struct StopOnCancel(Option<Tab>);

impl Drop for StopOnCancel {
    fn drop(&mut self) {
        self.0.iter().for_each(|tab| drop(tab.stop_navigation()));
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Described {
    target_info: Titled,
}

#[derive(Deserialize)]
struct Titled {
    title: String,
}

fn nodes_of(replies: Result<Vec<(Document, Vec<u32>)>, PageError>) -> impl Iterator<Item = NodeId> {
    replies.into_iter().flatten().flat_map(|(document, elements)| {
        elements.into_iter().map(move |element| NodeId { document: document.number, element })
    })
}

#[async_trait]
impl Page for BrowserPage {
    fn set_secret_filter(&mut self, filter: Arc<dyn SecretFilter>) {
        self.secret_filter = Some(filter);
    }

    async fn snapshot(&mut self, options: &SnapshotOptions) -> Result<Snapshot, PageError> {
        self.read_at = None;
        let revision = self.tab.with(|tab| tab.revision);
        let mut snapshot = self.read(options).await?;
        self.read_at = revision.map(|revision| (self.tab.clone(), revision));
        // The browser's error page and a blank used for storage have addresses of their own.
        snapshot.url = self.location().url;
        Ok(snapshot)
    }

    async fn has_changed(&mut self) -> bool {
        let Some((tab, revision)) = self.read_at.as_ref().filter(|(tab, _)| tab.id == self.tab.id) else { return true };
        if tab.with(|tab| tab.revision == *revision && !tab.main_frame().navigation.is_pending()) != Some(true) {
            return true;
        }
        let replies = tab.call_everywhere(&calls::has_changed()).await;
        replies.map_or(true, |replies| replies.iter().any(|(_, changed)| *changed))
    }

    async fn act(&mut self, action: &BoundAction) -> Result<Effects, PageError> {
        self.read_at = None;
        let mut guard = StopOnCancel(Some(self.tab.clone()));
        let effects = self.step(action).await;
        guard.0 = None;
        effects
    }

    async fn settle(&mut self, ceiling: Duration) -> Result<Effects, PageError> {
        self.read_at = None;
        self.finish_step(SettleLimits::extra(ceiling), false).await
    }

    async fn background(&mut self) -> HashSet<NodeId> {
        nodes_of(self.tab.call_everywhere(&calls::background_ids()).await).collect()
    }

    async fn unseen(&mut self) -> Vec<NodeId> {
        nodes_of(self.tab.call_everywhere(&calls::unseen_ids()).await).collect()
    }

    fn set_timeout(&mut self, timeout: Duration) {
        let mut state = self.context.0.shared.state();
        state
            .contexts
            .entry(self.context.0.id.clone())
            .and_modify(|context| context.navigation_timeout = Some(timeout));
    }

    fn location(&self) -> Location {
        self.tab.with(|tab| tab.location.clone()).unwrap_or_default()
    }

    fn dialog(&self) -> Option<Dialog> {
        self.tab.with(|tab| tab.dialog.clone()).flatten()
    }

    async fn tabs(&mut self) -> Result<Vec<TabInfo>, PageError> {
        self.leave_closed_tab().await?;
        let mut tabs = Vec::new();
        for tab in self.all_tabs() {
            let described = tab
                .shared
                .browser
                .ask::<Described, _>(GetTargetInfoParams { target_id: Some(tab.id.to_string().into()) });
            let title = described.await.map(|described| described.target_info.title).unwrap_or_default();
            let url = tab.with(|tab| tab.location.url.clone()).unwrap_or_default();
            tabs.push(TabInfo { number: tabs.len() + 1, url, title, current: tab.id == self.tab.id });
        }
        Ok(tabs)
    }

    async fn elements_at(&mut self, point: Point) -> Result<Vec<NodeId>, PageError> {
        Ok(self.tab.hit_test(point).await?.nodes())
    }

    async fn new_tab(&mut self) -> Result<(), PageError> {
        self.open_blank_tab().await
    }

    async fn close_tab(&mut self, number: Option<usize>) -> Result<(), PageError> {
        number.map_or_else(|| Ok(self.tab.clone()), |number| self.tab_numbered(number))?.close();
        self.leave_closed_tab().await
    }

    async fn evaluate(&mut self, code: &str, argument: Option<&Target>) -> Result<Evaluation, PageError> {
        self.read_at = None;
        self.leave_closed_tab().await?;
        let element = argument.map(|target| Ok::<_, PageError>((self.document_of(target)?, target.node().id.element)));
        self.tab.evaluate(code, element.transpose()?).await
    }

    async fn screenshot(&mut self, area: &PictureArea, marks: Option<&Snapshot>) -> Result<Vec<u8>, PageError> {
        self.leave_closed_tab().await?;
        self.take_picture(area, marks).await
    }

    async fn pdf(&mut self) -> Result<Vec<u8>, PageError> {
        self.leave_closed_tab().await?;
        self.print().await
    }

    async fn map_sources(&mut self, messages: &mut [ConsoleMessage]) {
        self.source_maps.apply(&self.tab, messages).await;
    }

    async fn exchange(&mut self, number: u32) -> Result<Exchange, PageError> {
        self.tab.exchange(number).await
    }

    async fn take_exchanges(&mut self, with_pending: bool) -> Vec<Exchange> {
        join_all(self.all_tabs().iter().map(|tab| tab.take_exchanges(with_pending))).await.concat()
    }

    fn mocks(&self) -> Vec<Mock> {
        self.overrides().mocks.clone()
    }

    async fn set_mocks(&mut self, mocks: Vec<Mock>) {
        self.replace_mocks(mocks).await;
    }

    fn emulation(&self) -> Emulation {
        self.overrides().emulation.clone()
    }

    async fn emulate(&mut self, emulation: Emulation) -> Result<Effects, PageError> {
        self.read_at = None;
        self.change_emulation(emulation).await
    }

    async fn storage_state(&mut self) -> Result<StorageState, PageError> {
        self.leave_closed_tab().await?;
        storage::read(self).await
    }

    async fn clear_cache(&mut self) -> Result<(), PageError> {
        self.prepare_to_navigate().await?;
        if self.context.0.owner == Owner::User {
            // The user's other tabs share the cache.
            return self.tab.session.send(SetCacheDisabledParams::new(true)).await;
        }
        self.tab.session.send(ClearBrowserCacheParams::default()).await
    }

    async fn load_storage_state(&mut self, state: &StorageState) -> Result<(), PageError> {
        self.read_at = None;
        storage::write(self, state).await
    }

    async fn in_fresh_context(&mut self) -> Result<Box<dyn Page>, PageError> {
        let options = ContextOptions {
            answer_dialogs: true,
            downloads: None,
            keep_details: false,
            ..(*self.context.0.options).clone()
        };
        Ok(Box::new(Context::create(&self.context.0.shared, options).await?.page().await?))
    }

    async fn surface(&mut self, has_little_text: bool) -> Result<Surface, PageError> {
        self.tab.surface(has_little_text).await
    }

    async fn links(&mut self) -> Result<Vec<Link>, PageError> {
        self.tab.links().await
    }

    async fn status_of(&mut self, url: &str) -> Result<Option<u16>, PageError> {
        self.tab.status_of(url).await
    }

    fn traffic(&self, since: Since) -> Traffic {
        self.tab.traffic(since)
    }

    fn take_log(&mut self) -> Vec<PageLog> {
        self.context.0.shared.state().tabs_of(self.number).flat_map(TabState::take_log).collect()
    }
}
