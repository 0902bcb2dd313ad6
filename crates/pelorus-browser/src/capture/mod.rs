//! Reads a tab into a snapshot.

use pelorus_aria::{Snapshot, SnapshotOptions};
use pelorus_core::PageError;

use crate::tab::Tab;

pub(crate) const WORLD_SCRIPT: &str = "";
pub(crate) const PAGE_SCRIPT: &str = "() => {}";

#[derive(Default)]
pub(crate) struct Capture;

impl Capture {
    pub async fn snapshot(&mut self, tab: &Tab, _options: &SnapshotOptions) -> Result<Snapshot, PageError> {
        tab.main_document().await.map(|_| Snapshot::default())
    }
}
