//! Hands a session file on to tools that have no browser.

use std::path::Path;

use jiff::Timestamp;
use pelorus_core::StorageState;

use crate::{
    error::Error,
    runtime::Pelorus,
    settings::Settings,
    storage::{export, file},
};

impl Pelorus {
    /// The cookies of a session file in Netscape's format, which curl, wget and yt-dlp read.
    pub fn export_cookies_txt(session: &Path) -> Result<String, Error> {
        let text = export::cookies_txt(&read(session)?, Timestamp::now());
        text.ok_or_else(|| Error::NothingToExport { path: session.to_owned(), lacks: "cookie".to_owned() })
    }

    /// The names and values of the headers with which the application, logged in by a session file, requests `url`.
    ///
    /// The file has the tokens that were last sent. If one has run out, or another tool wrote the file, this opens
    /// the application in a browser to see what it sends, and brings the file up to date.
    pub async fn export_headers(&self, session: &Path, url: &str) -> Result<Vec<(String, String)>, Error> {
        let (url, mut state) = (self.resolve_target(url)?, read(session)?);
        for page in export::pages_to_ask(&state, &url, Timestamp::now()) {
            // The file names the page, so it must not decide where the credentials go.
            let settings =
                Settings { session: Some(session.to_owned()), home: Some(url.clone()), ..self.settings().clone() };
            Box::pin(self.with_settings(settings)?.navigate(&[page.into()])).await?;
            state = read(session)?;
            if export::pages_to_ask(&state, &url, Timestamp::now()).is_empty() {
                break;
            }
        }
        let headers = export::headers(&state, &url, Timestamp::now());
        if headers.is_empty() {
            let lacks = format!("cookie or token for {}", url.origin().ascii_serialization());
            return Err(Error::NothingToExport { path: session.to_owned(), lacks });
        }
        Ok(headers)
    }
}

fn read(session: &Path) -> Result<StorageState, Error> {
    Ok(file::read_existing(session)?.unwrap_or_default())
}
