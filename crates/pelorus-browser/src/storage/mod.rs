//! Reading and writing a context's cookies and storage.

mod cookies;
mod origins;
mod passkeys;

use pelorus_core::{PageError, StorageState};

pub(crate) use self::cookies::make_lasting;
use crate::BrowserPage;

/// The path of the blank page through which an origin's storage is reached.
pub(crate) const BLANK_PATH: &str = "/.pelorus-storage";

pub(crate) async fn read(page: &BrowserPage) -> Result<StorageState, PageError> {
    let origins = origins::read(page).await?;
    // Last, so that a token which rotated in the meantime is saved as it is now.
    let cookies = cookies::read(&page.context).await?;
    let context = &page.context.0;
    let sent = context.shared.state().contexts.get(&context.id).map(|context| context.request_headers.clone());
    Ok(StorageState {
        cookies,
        origins,
        passkeys: passkeys::read(page),
        request_headers: sent.unwrap_or_default(),
        ..StorageState::default()
    })
}

pub(crate) async fn write(page: &mut BrowserPage, state: &StorageState) -> Result<(), PageError> {
    cookies::write(&page.context, &state.cookies).await?;
    passkeys::write(page, &state.passkeys).await?;
    origins::write(page, &state.origins).await
}
