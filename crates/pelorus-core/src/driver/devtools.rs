//! The driver's side of debugging a page. As everywhere in it, what comes out is masked.

use std::sync::Arc;

use pelorus_aria::{Snapshot, SnapshotOptions, Target};
use serde_json::Value;

use super::Driver;
use crate::{
    devtools::{Emulation, Evaluation, Exchange, HarFile, Mock, PictureArea, Point},
    page_error::PageError,
    reaction::Reaction,
    traffic::{ConsoleMessage, NetRequest, Since},
};

impl Driver {
    /// The console messages and uncaught errors of the current tab, with their places looked up in source maps.
    pub async fn console(&mut self, since: Since) -> Vec<ConsoleMessage> {
        let mut messages = self.page.traffic(since).messages;
        self.page.map_sources(&mut messages).await;
        self.redact(messages)
    }

    /// The requests of the current tab.
    pub fn requests(&self, since: Since) -> Vec<NetRequest> {
        self.redact(self.page.traffic(since).requests)
    }

    /// One request of the current tab in full, with each body cut to `limit` bytes.
    pub async fn exchange(&mut self, number: u32, limit: usize) -> Result<Exchange, PageError> {
        let exchange = self.page.exchange(number).await.map_err(|error| self.masked(error))?;
        Ok(exchange.redact(self.vault(), limit))
    }

    /// Names the file that [`archive`](Self::archive) writes to.
    pub fn archive_to(&mut self, har: Option<Arc<HarFile>>) {
        self.har = har;
    }

    /// Adds the new requests of all tabs to the HAR file, if there is one. A pending one waits for a later call, unless
    /// this `is_last`.
    pub async fn archive(&mut self, is_last: bool) {
        let Some(har) = self.har.clone() else { return };
        let mut exchanges = self.page.take_exchanges(is_last).await;
        // One request may name as a token what an earlier one merely holds.
        for _ in 0..2 {
            exchanges = exchanges.into_iter().map(|it| it.redact(self.vault(), HarFile::BODY_LIMIT)).collect();
        }
        if let Err(error) = har.append(&exchanges) {
            tracing::warn!("requests are missing from the HAR file: {error}");
        }
    }

    /// The page, and the position in it of the innermost element under the point that has a ref.
    pub async fn node_at(&mut self, point: Point) -> Result<(Arc<Snapshot>, usize), PageError> {
        let page = self.current().await?;
        let elements = self.page.elements_at(point).await.map_err(|error| self.masked(error))?;
        let position_of = |id| page.nodes.iter().position(|node| node.id == id && node.reference.is_some());
        let position = elements.into_iter().find_map(position_of).unwrap_or(0);
        Ok((page, position))
    }

    /// The mocks in force. Of several that match, the last one answers.
    pub fn mocks(&self) -> Vec<Mock> {
        self.page.mocks()
    }

    /// Replaces the mocks, in all tabs and across navigations.
    pub async fn set_mocks(&mut self, mocks: Vec<Mock>) {
        self.page.set_mocks(mocks).await;
    }

    /// What is being emulated.
    pub fn emulation(&self) -> Emulation {
        self.page.emulation()
    }

    /// Emulates this and nothing else, in all tabs and across navigations, and returns how the page answered.
    pub async fn emulate(&mut self, emulation: Emulation) -> Result<Reaction, PageError> {
        let before = self.current().await?;
        let effects = self.page.emulate(emulation).await.map_err(|error| self.masked(error))?;
        self.reaction(&before, effects, true).await
    }

    /// A PNG of the viewport, with secrets covered and the refs of `marks` drawn on it.
    pub async fn screenshot(&mut self, marks: Option<&Snapshot>) -> Result<Vec<u8>, PageError> {
        self.picture(&PictureArea::Viewport, marks).await
    }

    /// The same for any part of the page.
    pub async fn picture(&mut self, area: &PictureArea, marks: Option<&Snapshot>) -> Result<Vec<u8>, PageError> {
        self.find_secrets().await?;
        self.page.screenshot(area, marks).await.map_err(|error| self.masked(error))
    }

    /// The page as it would be printed, with secrets covered.
    pub async fn pdf(&mut self) -> Result<Vec<u8>, PageError> {
        self.find_secrets().await?;
        self.page.pdf().await.map_err(|error| self.masked(error))
    }

    /// Only a reading finds closed shadow roots, and the tokens in the page's address.
    async fn find_secrets(&mut self) -> Result<(), PageError> {
        match self.current().await {
            Ok(_) | Err(PageError::TooLarge { .. } | PageError::TooDeep { .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Evaluates an expression in the page's own world. A script can disguise a secret, so it must be the user's.
    pub async fn evaluate(&mut self, expression: &str) -> Result<Value, PageError> {
        self.run_script(expression, None).await
    }

    /// The same for code that may use `await`, and that is a function of the element if one is given.
    /// If the result is an element of the snapshot, it is given as its line.
    pub async fn run_script(&mut self, code: &str, argument: Option<&Target>) -> Result<Value, PageError> {
        let Evaluation { value, element } =
            self.page.evaluate(code, argument).await.map_err(|error| self.masked(error))?;
        if let Some(element) = element
            && let Some(node) =
                self.current().await?.nodes.iter().find(|node| node.id == element && node.reference.is_some())
        {
            return Ok(node.line(&SnapshotOptions::default()).trim_start_matches("- ").into());
        }
        Ok(self.redact(value))
    }

    /// Opens a blank tab, and makes it current.
    pub async fn new_tab(&mut self) -> Result<(), PageError> {
        self.last = None;
        self.page.new_tab().await.map_err(|error| self.masked(error))
    }

    /// Closes the tab with this number, or the current one. A blank tab takes the place of the last.
    pub async fn close_tab(&mut self, number: Option<usize>) -> Result<(), PageError> {
        self.last = None;
        self.page.close_tab(number).await.map_err(|error| self.masked(error))
    }
}
