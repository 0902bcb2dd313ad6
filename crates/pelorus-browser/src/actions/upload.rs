//! Giving files to a page: through an input, through the chooser that a control opens, or by dropping them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use chromiumoxide::cdp::{
    browser_protocol::{
        dom::{BackendNodeId, DescribeNodeParams, ResolveNodeParams, SetFileInputFilesParams},
        input::{DispatchDragEventType as DragKind, DragData},
        page::SetInterceptFileChooserDialogParams,
    },
    js_protocol::runtime::{CallFunctionOnParams, ReleaseObjectParams},
};
use futures::future::OptionFuture;
use pelorus_aria::Ref;
use pelorus_core::PageError;
use serde_json::Value;

use super::{aim::Element, drag_event::DragEvent, pointer::Click};
use crate::{
    BrowserPage,
    bridge::{AimPurpose, FieldKind, calls},
    cdp::Session,
    settle::SettleLimits,
    state::{FileChooser, TabState},
    tab::Tab,
};

/// The browser lists a folder after it has answered, and tells the input when it is done.
const WHEN_LISTED: &str = "function () { return new Promise((done) => { \
    for (const type of ['input', 'cancel']) this.addEventListener(type, () => done(), { once: true }); \
    setTimeout(done, 5000) }) }";
/// In CDP's mask of what a drag allows.
const COPY: i64 = 1;

/// The files and folders to give.
struct Files {
    paths: Vec<String>,
    has_folder: bool,
}

/// While this lives, file choosers are pelorus's to answer. Afterwards, a person at a visible window has them again.
struct Uploading(Tab);

impl Uploading {
    async fn begin(tab: &Tab) -> Result<Self, PageError> {
        let uploading = Self(tab.clone());
        uploading.intercept(true);
        tab.call_everywhere(&calls::set_uploading(true)).await?;
        Ok(uploading)
    }

    fn intercept(&self, enabled: bool) {
        for session in self.0.with(|tab| tab.sessions.clone()).unwrap_or_default() {
            session.post(SetInterceptFileChooserDialogParams::new(enabled));
        }
    }
}

impl Drop for Uploading {
    fn drop(&mut self) {
        self.intercept(false);
        for document in self.0.documents() {
            document.session.post(document.invocation(&calls::set_uploading(false)));
        }
    }
}

impl BrowserPage {
    pub(super) async fn upload(&mut self, element: &Element, files: &[PathBuf]) -> Result<(), PageError> {
        let (reference, files) = (element.reference, Files::check(files)?);
        let (field, input) = element.field().await?;
        if field.kind == FieldKind::File {
            if field.disabled {
                return Err(PageError::Disabled(reference));
            }
            let give = |handle| files.give(&input.document.session, handle, reference);
            return self.tab.unless_blocked(input.document.with_handle(input.id, give)).await;
        }
        let _uploading = Uploading::begin(&self.tab).await?;
        // A click on a place for drops may well do something else.
        let drops_first = element.node.states.droppable;
        if drops_first && self.drop_files(element, &files).await? {
            return Ok(());
        }
        if let Some(FileChooser { session, input }) = self.open_file_chooser(element).await? {
            let node = ResolveNodeParams { backend_node_id: Some(BackendNodeId::new(input)), ..Default::default() };
            let resolved: Value = session.ask(node).await?;
            let handle = resolved["object"]["objectId"].as_str().unwrap_or_default().to_owned();
            let given = self.tab.unless_blocked(files.give(&session, handle.clone(), reference)).await;
            session.post(ReleaseObjectParams::new(handle));
            return given;
        }
        // The click may have taken the element away.
        if !drops_first && self.drop_files(element, &files).await == Ok(true) {
            return Ok(());
        }
        Err(PageError::NotTaken(format!(
            "{reference} was clicked and opened no file chooser, and it takes no dropped files; \
             upload to the control that does"
        )))
    }

    async fn open_file_chooser(&mut self, element: &Element) -> Result<Option<FileChooser>, PageError> {
        self.click(element, Click::default()).await?;
        let take = |tab: &mut TabState| tab.step.file_chooser.take();
        tokio::select! {
            chooser = self.tab.wait_for(take) => chooser.map(Some),
            settled = self.tab.settle(SettleLimits::ACTION) => settled.map(|_| self.tab.with(take).flatten()),
        }
    }

    /// Returns whether the page took them.
    async fn drop_files(&mut self, element: &Element, files: &Files) -> Result<bool, PageError> {
        let at = self.aim(element, AimPurpose::Hover).await?.point;
        let data = DragData { files: Some(files.paths.clone()), ..DragData::new(Vec::new(), COPY) };
        let tab = &self.tab;
        let send = |kind| tab.unless_blocked(tab.session.send(DragEvent::new(kind, at, &data)));
        send(DragKind::DragEnter).await?;
        send(DragKind::DragOver).await?;
        // Many pages put up a cover that takes the drop.
        tab.settle(SettleLimits::GESTURE).await?;
        // The first only enters that cover.
        for _ in 0..2 {
            send(DragKind::DragOver).await?;
        }
        if !element.call(&calls::invites_drop()).await? {
            return send(DragKind::DragCancel).await.map(|()| false);
        }
        send(DragKind::Drop).await?;
        // Pages accept drops everywhere only to keep the browser from opening the file.
        match element.call(&calls::took_drop()).await {
            // The drop has led to another page.
            Err(PageError::StaleRef(_)) => Ok(true),
            took => took,
        }
    }
}

impl Files {
    fn check(given: &[PathBuf]) -> Result<Self, PageError> {
        let mut files = Self { paths: Vec::new(), has_folder: false };
        for file in given {
            let unreadable = |cause: String| PageError::Unsuitable(format!("can't upload {}: {cause}", file.display()));
            let path = std::path::absolute(file).map_err(|error| unreadable(error.to_string()))?;
            let kind = path.metadata().map_err(|error| unreadable(error.to_string()))?;
            if kind.is_dir() {
                check_folder(&path).map_err(|error| unreadable(error.to_string()))?;
                files.has_folder = true;
            } else if !kind.is_file() {
                return Err(unreadable("it is neither a file nor a folder".to_owned()));
            }
            // Without a slash at its end, which the browser would take for a name.
            let path = path.components().collect::<PathBuf>().into_os_string().into_string();
            files.paths.push(path.map_err(|_| unreadable("its path is not UTF-8".to_owned()))?);
        }
        Ok(files)
    }

    /// Sets the files of the input behind `handle`, unless it would ignore some.
    async fn give(&self, session: &Session, handle: String, reference: Ref) -> Result<(), PageError> {
        let object_id = Some(handle.into());
        let described: Value =
            session.ask(DescribeNodeParams { object_id: object_id.clone(), ..Default::default() }).await?;
        let attributes = described["node"]["attributes"].as_array().map(Vec::as_slice).unwrap_or_default();
        let has = |name: &str| attributes.iter().step_by(2).any(|attribute| attribute == name);
        let takes = match (has("webkitdirectory"), self.has_folder, self.paths.len()) {
            (true, false, _) | (true, _, 2..) => Some("one folder"),
            (false, true, _) => Some("files, and no folder"),
            (false, _, 2..) if !has("multiple") => Some("one file at a time"),
            _ => None,
        };
        if let Some(takes) = takes {
            return Err(PageError::Unsuitable(format!("{reference} takes {takes}")));
        }
        let listed = self.has_folder.then(|| {
            session.send(CallFunctionOnParams {
                object_id: object_id.clone(),
                await_promise: Some(true),
                ..CallFunctionOnParams::new(WHEN_LISTED)
            })
        });
        session.send(SetFileInputFilesParams { object_id, ..SetFileInputFilesParams::new(self.paths.clone()) }).await?;
        // The page may leave as soon as it has the files.
        OptionFuture::from(listed).await;
        Ok(())
    }
}

/// A folder must hold a file, and no link that would give the page something from outside it.
fn check_folder(folder: &Path) -> std::io::Result<()> {
    let folder = folder.canonicalize()?;
    let (mut open, mut has_file) = (vec![folder.clone()], false);
    while let Some(next) = open.pop() {
        for entry in fs::read_dir(next)? {
            let entry = entry?;
            let (path, kind) = (entry.path(), entry.file_type()?);
            if kind.is_dir() {
                open.push(path);
            } else if kind.is_symlink() && path.canonicalize().is_ok_and(|real| !real.starts_with(&folder)) {
                return Err(std::io::Error::other(format!("the link {} leads out of it", path.display())));
            } else {
                has_file = true;
            }
        }
    }
    if has_file { Ok(()) } else { Err(std::io::Error::other("it holds no files")) }
}
