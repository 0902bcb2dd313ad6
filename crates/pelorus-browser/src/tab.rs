//! A handle to one tab: its documents, and waiting on what happens in it.

use std::{sync::Arc, time::Duration};

use chromiumoxide::cdp::{
    browser_protocol::{dom, page, target},
    js_protocol::runtime,
};
use futures::future::try_join_all;
use pelorus_core::PageError;
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    bridge::{Call, WORLD},
    cdp::{RemoteValue, Session},
    context::protocol_id,
    document::Document,
    state::{Shared, TabState},
};

const FRAME_TIMEOUT: Duration = Duration::from_secs(2);
/// For a frame that did not answer last time.
const HUNG_FRAME_TIMEOUT: Duration = Duration::from_millis(40);

#[derive(Clone)]
pub(crate) struct Tab {
    pub shared: Arc<Shared>,
    pub id: Arc<str>,
    pub session: Session,
}

#[derive(Deserialize)]
struct Described {
    node: FrameOwner,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameOwner {
    frame_id: Option<Arc<str>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OwnerNode {
    backend_node_id: i64,
}

#[derive(Deserialize)]
struct Resolved {
    object: RemoteValue,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Created {
    target_id: Arc<str>,
}

impl Tab {
    /// Opens a blank tab in a context, for the page with this number.
    pub async fn open(shared: &Arc<Shared>, context: &str, page: Option<u32>) -> Result<Self, PageError> {
        let blank = target::CreateTargetParams {
            browser_context_id: protocol_id(context),
            ..target::CreateTargetParams::new("about:blank")
        };
        let Created { target_id } = shared.browser.ask(blank).await?;
        if protocol_id(context).is_none() {
            // A profile may hold the user's tabs too, so this one was let go as it came. Only now is it known to be ours.
            shared.state().claims.insert(Arc::clone(&target_id), context.to_owned());
            let attach = target::AttachToTargetParams::new(target_id.to_string());
            shared.browser.send(target::AttachToTargetParams { flatten: Some(true), ..attach }).await?;
        }
        let claim = shared.wait_for(|state| {
            let tab = state.tab(&target_id)?;
            tab.page = page;
            tab.announced = true;
            Some(Self::of(shared, tab))
        });
        let tab = claim.await?;
        // A navigation could overtake the tab's set-up, and load a page with no hooks in it.
        tab.session.send(runtime::EnableParams::default()).await?;
        Ok(tab)
    }

    pub fn of(shared: &Arc<Shared>, state: &TabState) -> Self {
        Self { shared: Arc::clone(shared), id: Arc::clone(&state.id), session: state.session.clone() }
    }

    pub fn close(&self) {
        self.with(|tab| tab.page = None);
        self.shared.browser.post(target::CloseTargetParams::new(self.id.to_string()));
    }

    /// Reads or changes the tab's state, unless it has closed.
    pub fn with<T>(&self, work: impl FnOnce(&mut TabState) -> T) -> Option<T> {
        self.shared.state().tab(&self.id).map(work)
    }

    /// Waits until `look` finds something, or the tab can't go on.
    pub async fn wait_for<T>(&self, mut look: impl FnMut(&mut TabState) -> Option<T>) -> Result<T, PageError> {
        let found = self.shared.wait_for(|state| match state.tab(&self.id) {
            None => Some(Err(PageError::TabClosed)),
            Some(tab) if tab.crashed => Some(Err(PageError::Crashed)),
            Some(tab) => {
                tab.dialog.clone().map(|dialog| Err(PageError::DialogOpen(dialog))).or_else(|| look(tab).map(Ok))
            }
        });
        found.await?
    }

    /// Runs `work`, unless a dialog, a crash or the tab's closing means that it would never end.
    pub async fn unless_blocked<T>(&self, work: impl Future<Output = Result<T, PageError>>) -> Result<T, PageError> {
        tokio::select! {
            biased;
            blocked = self.wait_for(|_| None) => blocked,
            done = work => done,
        }
    }

    pub async fn main_document(&self) -> Result<Document, PageError> {
        self.frame_document(&self.id).await?.ok_or(PageError::TabClosed)
    }

    /// The document inside a frame element of `parent`.
    pub async fn child_document(&self, parent: &Document, element: u32) -> Result<Option<Document>, PageError> {
        let describe = |handle: String| {
            parent.session.ask(dom::DescribeNodeParams {
                object_id: Some(handle.into()),
                depth: Some(0),
                ..Default::default()
            })
        };
        let Described { node } = parent.with_handle(element, describe).await?;
        match node.frame_id {
            Some(frame) => self.frame_document(&frame).await,
            None => Ok(None),
        }
    }

    /// The document around this one, and the number there of the frame element that holds it.
    pub async fn parent_document(&self, child: &Document) -> Result<Option<(Document, u32)>, PageError> {
        let parent = self.with(|tab| {
            let parent = tab.frames.get(&child.frame)?.parent.as_ref()?;
            tab.frames.get(parent)?.document.clone()
        });
        let Some(parent) = parent.flatten() else { return Ok(None) };
        let OwnerNode { backend_node_id } =
            parent.session.ask(dom::GetFrameOwnerParams::new(child.frame.to_string())).await?;
        let resolve = dom::ResolveNodeParams {
            backend_node_id: Some(dom::BackendNodeId::new(backend_node_id)),
            execution_context_id: Some(runtime::ExecutionContextId::new(parent.context)),
            ..Default::default()
        };
        let handle = parent.session.ask::<Resolved, _>(resolve).await?.object.object_id.unwrap_or_default();
        let number = parent.id_of(handle).await?;
        Ok(Some((parent, number)))
    }

    /// Every document that has our script.
    pub fn documents(&self) -> Vec<Document> {
        self.with(|tab| tab.frames.values().filter_map(|frame| frame.document.clone()).collect()).unwrap_or_default()
    }

    /// How long a child frame gets to answer. One that hangs must not use up the time of the page around it.
    pub fn frame_timeout(&self) -> Duration {
        FRAME_TIMEOUT.min(self.navigation_timeout() / 10)
    }

    /// Whether a document is worth waiting for. The main one always is.
    pub fn is_responsive(&self, document: &Document) -> bool {
        document.frame == self.id
            || self.with(|tab| tab.frames.get(&document.frame).map(|frame| frame.hung)) == Some(Some(false))
    }

    /// Makes a call in every document at once, and returns the answers that came.
    /// A document may go, or a frame hang, at any time; only a main document that hangs is an error.
    pub async fn call_everywhere<T: DeserializeOwned>(&self, call: &Call<T>) -> Result<Vec<(Document, T)>, PageError> {
        let calls = self.documents().into_iter().map(|document| {
            let reply = document.call(call);
            async move {
                let is_main = document.frame == self.id;
                let reply = if is_main {
                    reply.await
                } else {
                    let timeout = if self.is_responsive(&document) { self.frame_timeout() } else { HUNG_FRAME_TIMEOUT };
                    tokio::time::timeout(timeout, reply).await.unwrap_or(Err(PageError::Unresponsive))
                };
                let hung = matches!(reply, Err(PageError::Unresponsive));
                self.with(|tab| tab.frames.get_mut(&document.frame).map(|frame| frame.hung = hung));
                if hung && is_main {
                    Err(PageError::Unresponsive)
                } else {
                    Ok(reply.ok().map(|answer| (document, answer)))
                }
            }
        });
        Ok(self.unless_blocked(try_join_all(calls)).await?.into_iter().flatten().collect())
    }

    async fn frame_document(&self, frame: &Arc<str>) -> Result<Option<Document>, PageError> {
        let known = || {
            self.with(|tab| tab.frames.get(frame).map(|frame| (frame.document.clone(), frame.session.clone())))
                .flatten()
        };
        let session = match known() {
            Some((None, session)) => session.unwrap_or_else(|| self.session.clone()),
            known => return Ok(known.and_then(|(document, _)| document)),
        };
        // The browser makes a world only when a script needs one, which a blank frame's never does.
        let world = page::CreateIsolatedWorldParams {
            world_name: Some(WORLD.to_owned()),
            ..page::CreateIsolatedWorldParams::new(frame.to_string())
        };
        session.send(world).await?;
        let Some((Some(document), _)) = known() else { return Ok(None) };
        let install = runtime::EvaluateParams {
            unique_context_id: Some(document.unique_context.to_string()),
            ..runtime::EvaluateParams::new(&self.shared.scripts.isolated)
        };
        document.session.send(install).await?;
        Ok(Some(document))
    }
}
