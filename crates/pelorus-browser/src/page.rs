//! A set of tabs, of which one is current.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use pelorus_aria::{Snapshot, SnapshotOptions, Target};
use pelorus_core::{PageError, SecretFilter};

use crate::{
    capture::Capture, context::Context, devtools::SourceMaps, document::Document, settle::SettleLimits, tab::Tab,
};

/// How often to read a page again whose document was replaced under the reading.
const READ_ATTEMPTS: u32 = 4;

/// A tab and the popups that it opens. Dropping it closes them.
pub struct BrowserPage {
    pub(crate) secret_filter: Option<Arc<dyn SecretFilter>>,
    pub(crate) context: Context,
    /// Tells its tabs from those of other pages.
    pub(crate) number: u32,
    pub(crate) tab: Tab,
    /// The tabs to go back to when the current one closes, latest last.
    pub(crate) earlier_tabs: Vec<Tab>,
    capture: Capture,
    pub(crate) source_maps: SourceMaps,
    /// The tab and its revision when it was last read, unless something has been done to it since.
    pub(crate) read_at: Option<(Tab, u64)>,
}

impl BrowserPage {
    pub(crate) async fn open(context: Context) -> Result<Self, PageError> {
        static LAST_NUMBER: AtomicU32 = AtomicU32::new(0);
        let number = LAST_NUMBER.fetch_add(1, Ordering::Relaxed);
        let tab = Tab::open(&context.0.shared, &context.0.id, Some(number)).await?;
        Ok(Self {
            context,
            number,
            tab,
            earlier_tabs: Vec::new(),
            capture: Capture::default(),
            source_maps: SourceMaps::default(),
            read_at: None,
            secret_filter: None,
        })
    }

    /// The [`Facts`](pelorus_aria::Facts) of the main document as JSON, for saving as a test fixture. Nothing is masked.
    pub async fn facts(&self) -> Result<serde_json::Value, PageError> {
        crate::capture::raw_facts(&self.tab.main_document().await?).await
    }

    pub(crate) fn document_of(&self, target: &Target) -> Result<Document, PageError> {
        let document = self.tab.documents().into_iter().find(|document| document.number == target.node().id.document);
        document.ok_or(PageError::StaleRef(target.reference()))
    }

    /// How many elements and texts the last plain snapshot had to read. The others were kept from the one before.
    pub fn rows_last_read(&self) -> usize {
        self.capture.rows_last_read()
    }

    /// Its tabs, oldest first.
    pub(crate) fn all_tabs(&self) -> Vec<Tab> {
        let shared = &self.context.0.shared;
        shared.state().tabs_of(self.number).map(|tab| Tab::of(shared, tab)).collect()
    }

    /// Reads the current tab, for an action's own use.
    pub(crate) async fn read(&mut self, options: &SnapshotOptions) -> Result<Snapshot, PageError> {
        let mut attempt = 0;
        loop {
            attempt += 1;
            self.leave_closed_tab().await?;
            let tab = self.tab.clone();
            let read = async {
                tab.finish_navigation().await?;
                tab.unless_blocked(self.capture.snapshot(&tab, options)).await
            };
            match read.await {
                Err(PageError::Protocol { .. } | PageError::TabClosed) if attempt < READ_ATTEMPTS => {
                    tab.settle(SettleLimits::GESTURE).await.ok();
                }
                // The page is at fault here, and not the browser.
                Err(PageError::Protocol { message, .. }) => {
                    return Err(PageError::Timeout(format!("the page to stay long enough to be read ({message})")));
                }
                read => return read,
            }
        }
    }
}

impl Context {
    /// A new page with one blank tab. The pages of a context share its cookies and storage.
    pub async fn page(&self) -> Result<BrowserPage, PageError> {
        let page = BrowserPage::open(self.clone()).await?;
        page.check_emulation().await?;
        Ok(page)
    }
}

impl Drop for BrowserPage {
    fn drop(&mut self) {
        self.all_tabs().iter().for_each(Tab::close);
    }
}
