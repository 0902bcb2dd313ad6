//! Reading and writing a context's cookies and storage.

mod cookies;
mod origins;

use pelorus_core::{PageError, StorageState};

use crate::BrowserPage;

/// The path of the blank page through which an origin's storage is reached.
pub(crate) const BLANK_PATH: &str = "/.pelorus-storage";

pub(crate) async fn read(page: &BrowserPage) -> Result<StorageState, PageError> {
    let origins = origins::read(page).await?;
    // Last, so that a token which rotated in the meantime is saved as it is now.
    Ok(StorageState { cookies: cookies::read(&page.context).await?, origins, ..StorageState::default() })
}

pub(crate) async fn write(page: &mut BrowserPage, state: &StorageState) -> Result<(), PageError> {
    cookies::write(&page.context, &state.cookies).await?;
    origins::write(page, &state.origins).await
}
