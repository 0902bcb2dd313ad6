//! The driver's side of debugging a page. As everywhere in it, what comes out is masked.

use pelorus_aria::{Snapshot, SnapshotOptions, Target};
use serde_json::Value;

use super::Driver;
use crate::{
    devtools::{Emulation, Evaluation, Exchange, Mock, PictureArea},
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

    /// The requests of all tabs that no earlier call has given, in full. A pending one waits for a later call, unless
    /// this `is_last`.
    pub async fn take_exchanges(&mut self, limit: usize, is_last: bool) -> Vec<Exchange> {
        let exchanges = self.page.take_exchanges(is_last).await;
        exchanges.into_iter().map(|exchange| exchange.redact(self.vault(), limit)).collect()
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
