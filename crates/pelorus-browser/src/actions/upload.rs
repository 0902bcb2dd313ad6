//! Giving files to a page.

use std::path::PathBuf;

use chromiumoxide::cdp::browser_protocol::{
    dom::{BackendNodeId, SetFileInputFilesParams},
    page::SetInterceptFileChooserDialogParams,
};
use futures::future::join_all;
use pelorus_core::PageError;

use super::{aim::Element, pointer::Click};
use crate::{BrowserPage, bridge::FieldKind, settle::SettleLimits, state::FileChooser};

impl BrowserPage {
    pub(super) async fn upload(&mut self, element: &Element, files: &[PathBuf]) -> Result<(), PageError> {
        let reference = element.reference;
        let paths = files.iter().map(readable_path).collect::<Result<Vec<_>, _>>()?;
        let fits = |multiple: bool| {
            if multiple || files.len() == 1 {
                Ok(())
            } else {
                Err(PageError::Unsuitable(format!("{reference} takes one file at a time")))
            }
        };
        let command = SetFileInputFilesParams::new(paths);
        let (field, input) = element.field().await?;
        if field.kind == FieldKind::File {
            if field.disabled {
                return Err(PageError::Disabled(reference));
            }
            fits(field.multiple)?;
            let give = |handle: String| {
                input.document.session.send(SetFileInputFilesParams { object_id: Some(handle.into()), ..command })
            };
            return self.tab.unless_blocked(input.document.with_handle(input.id, give)).await;
        }
        let chooser = self.open_file_chooser(element).await?;
        let FileChooser { session, input, multiple } = chooser.ok_or_else(|| {
            PageError::NotTaken(format!(
                "{reference} was clicked and opened no file chooser; upload to the control that does"
            ))
        })?;
        fits(multiple)?;
        self.tab
            .unless_blocked(
                session.send(SetFileInputFilesParams { backend_node_id: Some(BackendNodeId::new(input)), ..command }),
            )
            .await
    }

    async fn open_file_chooser(&mut self, element: &Element) -> Result<Option<FileChooser>, PageError> {
        let tab = self.tab.clone();
        let sessions = tab.with(|tab| tab.sessions.clone()).unwrap_or_default();
        let intercept = |enabled| {
            join_all(
                sessions.iter().map(move |session| session.send(SetInterceptFileChooserDialogParams::new(enabled))),
            )
        };
        intercept(true).await;
        let opened = async {
            self.click(element, Click::default()).await?;
            let take = |tab: &mut crate::state::TabState| tab.step.file_chooser.take();
            tokio::select! {
                chooser = tab.wait_for(take) => chooser.map(Some),
                settled = tab.settle(SettleLimits::ACTION) => settled.map(|_| tab.with(take).flatten()),
            }
        };
        let opened = opened.await;
        // A person at a visible window needs the real chooser again.
        drop(intercept(false));
        opened
    }
}

fn readable_path(file: &PathBuf) -> Result<String, PageError> {
    let unreadable = |cause: String| PageError::Unsuitable(format!("can't upload {}: {cause}", file.display()));
    let path = std::path::absolute(file).map_err(|error| unreadable(error.to_string()))?;
    if !path.metadata().map_err(|error| unreadable(error.to_string()))?.is_file() {
        return Err(unreadable("it is not a file".to_owned()));
    }
    path.into_os_string().into_string().map_err(|_| unreadable("its path is not UTF-8".to_owned()))
}
