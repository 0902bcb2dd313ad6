//! What pelorus needs from a browser.

use std::{collections::HashSet, sync::Arc, time::Duration};

use async_trait::async_trait;
use pelorus_aria::{NodeId, Snapshot, SnapshotOptions, Target};
use serde::{Deserialize, Serialize};

use crate::{
    BoundAction, ConsoleMessage, Dialog, Emulation, Evaluation, Exchange, Link, Mock, NetError, Notice, PageError,
    PageText, PictureArea, Point, SecretFilter, Since, StorageState, Surface, Traffic,
};

/// A set of tabs that share cookies, of which one is current.
///
/// Everything that it returns is raw. The [`Driver`](crate::Driver) takes the secrets out.
/// Any of its futures may be dropped, to cancel it; the page stays usable.
#[async_trait]
pub trait Page: Send + Sync {
    /// Gives it the means to tell secrets. The driver calls this before anything else.
    fn set_secret_filter(&mut self, filter: Arc<dyn SecretFilter>);

    /// Reads the current tab afresh.
    async fn snapshot(&mut self, options: &SnapshotOptions) -> Result<Snapshot, PageError>;

    /// Whether the current tab may have changed since it was last read.
    async fn has_changed(&mut self) -> bool;

    /// Does the action and waits for what it started, up to a ceiling of a few seconds.
    async fn act(&mut self, action: &BoundAction) -> Result<Effects, PageError>;

    /// Waits longer for what the last action left unfinished.
    async fn settle(&mut self, ceiling: Duration) -> Result<Effects, PageError>;

    /// The nodes that have changed for reasons of their own, as a clock does, since the snapshot before the last action.
    async fn background(&mut self) -> HashSet<NodeId>;

    /// Sets how long a server may take to answer a navigation, and how long `wait` waits.
    fn set_timeout(&mut self, timeout: Duration);

    /// Where the current tab is.
    fn location(&self) -> Location;

    /// The dialog that blocks the current tab.
    fn dialog(&self) -> Option<Dialog>;

    /// The open tabs, oldest first.
    async fn tabs(&mut self) -> Result<Vec<TabInfo>, PageError>;

    /// The elements of the last snapshot whose text is transparent, clipped away or off the page.
    async fn unseen(&mut self) -> Vec<NodeId>;

    /// The elements under a point of the viewport, innermost first.
    async fn elements_at(&mut self, point: Point) -> Result<Vec<NodeId>, PageError>;

    /// Opens a blank tab, and makes it current.
    async fn new_tab(&mut self) -> Result<(), PageError>;

    /// Closes the tab with this number, or the current one.
    async fn close_tab(&mut self, number: Option<usize>) -> Result<(), PageError>;

    /// Runs code in the page's own world. With an `argument`, the code is a function of that element.
    async fn evaluate(&mut self, code: &str, argument: Option<&Target>) -> Result<Evaluation, PageError>;

    /// A PNG with the secrets covered, and the refs of `marks` drawn on it.
    async fn screenshot(&mut self, area: &PictureArea, marks: Option<&Snapshot>) -> Result<Vec<u8>, PageError>;

    /// The page as it would be printed, with the secrets covered.
    async fn pdf(&mut self) -> Result<Vec<u8>, PageError>;

    /// Looks up the places of messages in source maps, where there are any.
    async fn map_sources(&mut self, messages: &mut [ConsoleMessage]);

    /// The request of the current tab that has this number.
    async fn exchange(&mut self, number: u32) -> Result<Exchange, PageError>;

    /// The requests of all tabs that no earlier call has given.
    async fn take_exchanges(&mut self, with_pending: bool) -> Vec<Exchange>;

    /// The mocks in force.
    fn mocks(&self) -> Vec<Mock>;

    /// Replaces the mocks.
    async fn set_mocks(&mut self, mocks: Vec<Mock>);

    /// What is being emulated.
    fn emulation(&self) -> Emulation;

    /// Emulates this and nothing else, and waits for the page's answer.
    async fn emulate(&mut self, emulation: Emulation) -> Result<Effects, PageError>;

    /// The cookies, and the storage of every origin visited or loaded.
    async fn storage_state(&mut self) -> Result<StorageState, PageError>;

    /// Empties the HTTP cache of its context, so that the next page comes from its server.
    async fn clear_cache(&mut self) -> Result<(), PageError>;

    /// Adds the cookies and storage of a session.
    async fn load_storage_state(&mut self, state: &StorageState) -> Result<(), PageError>;

    /// A blank page that shares no cookies or storage with this one.
    async fn in_fresh_context(&mut self) -> Result<Box<dyn Page>, PageError>;

    /// The requests and console messages of the current tab.
    fn traffic(&self, since: Since) -> Traffic;

    /// What the current tab displays beyond its tree. With much text, only an error overlay is looked for.
    async fn surface(&mut self, has_little_text: bool) -> Result<Surface, PageError>;

    /// The links of the current tab, hidden ones included.
    async fn links(&mut self) -> Result<Vec<Link>, PageError>;

    /// Requests a page of the current origin without loading it. A redirect is 302, and a failure `None`.
    async fn status_of(&mut self, url: &str) -> Result<Option<u16>, PageError>;

    /// The console errors and failed requests since the last call.
    fn take_log(&mut self) -> Vec<PageLog>;
}

/// What an action did, beyond what two snapshots show.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// Navigations, tabs, dialogs, downloads and failed requests, in order.
    pub notices: Vec<Notice>,
    /// Texts that appeared at some moment, whether or not they stayed.
    pub glimpses: Vec<String>,
    /// Whether anything may have gone to a server, for whatever cause.
    pub sent: bool,
    /// The console errors and uncaught errors.
    pub errors: Vec<ConsoleMessage>,
}

/// Where a tab is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location {
    /// The address, with its fragment.
    pub url: String,
    /// The HTTP status of the document.
    pub status: Option<u16>,
    /// Why the document could not be fetched, if the tab shows the browser's error page.
    pub error: Option<NetError>,
}

/// One open tab.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TabInfo {
    /// Its number, counted from 1.
    pub number: usize,
    /// Its address.
    pub url: String,
    /// Its title.
    pub title: String,
    /// Whether commands go to it.
    pub current: bool,
}

/// A sign of trouble in the page, kept for reports.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "source", content = "message", rename_all = "snake_case")]
pub enum PageLog {
    /// A console error or an uncaught exception.
    Console(String),
    /// A request that failed, or was answered with a status of 400 or more.
    Network(String),
}

impl PageText for Location {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        edit(&mut self.url);
    }
}

impl PageText for TabInfo {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        edit(&mut self.url);
        edit(&mut self.title);
    }
}

impl PageText for PageLog {
    fn edit_text(&mut self, edit: &mut dyn FnMut(&mut String)) {
        let (Self::Console(text) | Self::Network(text)) = self;
        edit(text);
    }
}
