//! Events about frames, their documents and their navigations.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use pelorus_core::{Location, NetError};
use serde::Deserialize;

use crate::{
    bridge::WORLD,
    cdp::{Incoming, Session},
    document::Document,
    state::{AnnouncedPopup, Navigation, Progress, State, TabState},
};

/// A `<meta>` refresh up to this many seconds is a redirect; a later one is the page's own business.
const LONGEST_REFRESH: f64 = 3.0;

/// The fields of all the events below; each has some of them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FrameEvent {
    frame_id: Arc<str>,
    parent_frame_id: Option<Arc<str>>,
    loader_id: String,
    url: String,
    name: String,
    reason: String,
    disposition: String,
    navigation_type: String,
    delay: f64,
    execution_context_id: Option<i64>,
}

pub(super) fn apply(tab: &mut TabState, event: &Incoming) -> Option<()> {
    let handle: fn(&mut TabState, FrameEvent, &Session) -> Option<()> = match event.method {
        "Page.frameAttached" => |tab, event, session| {
            let frame = tab.frames.entry(event.frame_id).or_default();
            frame.parent = event.parent_frame_id;
            frame.session = Some(session.clone());
            Some(())
        },
        // A frame that moves to another process is reported as detached too, and lives on.
        "Page.frameDetached" => |tab, event, _| (event.reason != "swap").then(|| tab.remove_frame(&event.frame_id)),
        "Page.frameRequestedNavigation" | "Page.frameStartedNavigating" => |tab, event, _| announce(tab, event),
        "Page.windowOpen" => |tab, event, _| announce(tab, FrameEvent { disposition: "newTab".to_owned(), ..event }),
        "Page.frameScheduledNavigation" => |tab, event, _| {
            let redirects = event.frame_id == tab.id && event.url != tab.location.url && event.delay <= LONGEST_REFRESH;
            if redirects && event.reason.ends_with("Refresh") {
                tab.step.due = Some(Instant::now() + Duration::try_from_secs_f64(event.delay).ok()?);
            }
            Some(())
        },
        "Page.navigatedWithinDocument" => |tab, event, _| {
            let frame = tab.frames.get_mut(&event.frame_id)?;
            if let Navigation::Announced(_) = frame.navigation {
                frame.navigation = Navigation::None;
            }
            if event.frame_id == tab.id && event.url != tab.location.url {
                tab.location.url = event.url;
                tab.step.navigated = true;
                tab.revision += 1;
            }
            Some(())
        },
        "Page.lifecycleEvent" => |tab, event, _| {
            let frame = tab.frames.get_mut(&event.frame_id).filter(|frame| frame.loader == event.loader_id)?;
            frame.progress = frame.progress.max(match event.name.as_str() {
                "DOMContentLoaded" => Progress::Parsed,
                "load" => Progress::Loaded,
                _ => Progress::Parsing,
            });
            Some(())
        },
        // A load that is cut short fires no `load`.
        "Page.frameStoppedLoading" => |tab, event, _| {
            tab.frames.get_mut(&event.frame_id)?.progress = Progress::Loaded;
            Some(())
        },
        "Runtime.executionContextDestroyed" | "Runtime.executionContextsCleared" => |tab, event, session| {
            tab.forget_documents(session, event.execution_context_id);
            Some(())
        },
        _ => return None,
    };
    handle(tab, event.parse()?, &event.session)
}

fn announce(tab: &mut TabState, event: FrameEvent) -> Option<()> {
    // Addresses such as `mailto:` go to another program, and load nothing.
    let loads =
        ["http:", "https:", "about:", "blob:", "data:", "file:"].iter().any(|scheme| event.url.starts_with(scheme));
    if !loads || event.navigation_type.ends_with("ameDocument") {
        return None;
    }
    if event.disposition.starts_with("new") {
        tab.step.popup = Some(AnnouncedPopup { at: Instant::now(), url: event.url });
        return Some(());
    }
    let frame = tab.frames.get_mut(&event.frame_id)?;
    if !matches!(frame.navigation, Navigation::Fetching(_)) {
        frame.navigation = Navigation::announced();
    }
    tab.step.loading_frames.insert(event.frame_id);
    Some(())
}

#[derive(Deserialize)]
struct Navigated {
    frame: CommittedFrame,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CommittedFrame {
    id: Arc<str>,
    loader_id: String,
    url: String,
    #[serde(default)]
    url_fragment: String,
    unreachable_url: Option<String>,
}

#[derive(Deserialize)]
struct ContextCreated {
    context: ScriptContext,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ScriptContext {
    id: i64,
    unique_id: Arc<str>,
    name: String,
    origin: String,
    aux_data: ContextOwner,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ContextOwner {
    frame_id: Arc<str>,
    is_default: bool,
}

/// A new document shows as a commit and as new script contexts. Either may come without the other.
pub(super) fn begin_document(state: &mut State, event: &Incoming) -> Option<()> {
    state.last_document = state.last_document.wrapping_add(1);
    let number = state.last_document;
    let tab = state.tab_of(&event.session)?;
    tab.revision += 1;
    if event.method == "Page.frameNavigated" {
        commit(tab, event.parse::<Navigated>()?.frame, &event.session, number);
        return Some(());
    }
    let ScriptContext { id, unique_id, name, origin, aux_data } = event.parse::<ContextCreated>()?.context;
    let is_main = aux_data.frame_id == tab.id;
    let frame = tab.frames.entry(Arc::clone(&aux_data.frame_id)).or_default();
    frame.session = Some(event.session.clone());
    if aux_data.is_default {
        frame.page_context = Some(id);
        frame.origin = if origin.starts_with("http") { origin.clone() } else { "null".to_owned() };
        if let Some(document) = &mut frame.document {
            document.origin.clone_from(&frame.origin);
        }
        if is_main && origin.starts_with("http") {
            let context = tab.context.clone();
            state.contexts.get_mut(&context)?.origins.insert(origin);
        }
    } else if name == WORLD {
        let (origin, session) = (frame.origin.clone(), event.session.clone());
        frame.document = Some(Document {
            number,
            origin,
            context: id,
            unique_context: unique_id,
            frame: aux_data.frame_id,
            session,
        });
    }
    Some(())
}

fn commit(tab: &mut TabState, committed: CommittedFrame, session: &Session, number: u32) {
    // The old document's frames go with it. If its process changed, no event says so.
    let children = tab.frames.iter().filter(|(_, frame)| frame.parent.as_ref() == Some(&committed.id));
    for child in children.map(|(id, _)| Arc::clone(id)).collect::<Vec<_>>() {
        tab.remove_frame(&child);
    }
    let frame = tab.frames.entry(Arc::clone(&committed.id)).or_default();
    let answer = Some(std::mem::take(&mut frame.answer))
        .filter(|answer| answer.loader == committed.loader_id)
        .unwrap_or_default();
    frame.navigation = Navigation::None;
    frame.progress = Progress::Parsing;
    frame.hung = false;
    frame.session = Some(session.clone());
    frame.loader = committed.loader_id;
    // A frame's first real document may inherit the script contexts of its blank one.
    frame.document.take_if(|document| document.session != *session);
    if let Some(document) = &mut frame.document {
        document.number = number;
    }
    if committed.id == tab.id {
        let loader = frame.loader.clone();
        // An error status with no body also gets the browser's error page, yet the server did answer.
        let failed = committed.unreachable_url.is_some() && answer.status.is_none_or(|status| status < 400);
        tab.location = Location {
            url: committed.unreachable_url.unwrap_or(committed.url + &committed.url_fragment),
            status: if failed { None } else { answer.status },
            error: failed.then(|| answer.error.unwrap_or_else(|| NetError::from_chromium("net::ERR_FAILED"))),
        };
        tab.epoch.document += 1;
        tab.requests.begin_document(&loader, tab.epoch.document);
        tab.step.commits += 1;
        tab.step.leaving = false;
        tab.step.navigated = true;
        tab.step.due = None;
        tab.step.loading_frames.insert(committed.id);
    }
}
