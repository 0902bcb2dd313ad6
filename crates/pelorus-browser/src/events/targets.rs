//! Tabs, out-of-process frames and workers coming and going.

use std::sync::Arc;

use chromiumoxide::cdp::{
    browser_protocol::{emulation, log, network, page, target},
    js_protocol::runtime,
};
use pelorus_core::Emulation;
use serde::Deserialize;

use super::{emulation::emulate, interception::begin_interception};
use crate::{
    bridge::WORLD,
    cdp::{Incoming, Session},
    options::ContextOptions,
    state::{LONGEST_BODY, MOST_TABS, Navigation, Shared, State, TabState},
};

/// How many bytes of bodies the browser keeps for a tab, where details are kept, and of one body.
const KEPT_BODIES: i64 = 50 << 20;
const LARGEST_BODY: i64 = 16 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attached {
    session_id: String,
    target_info: TargetInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetInfo {
    target_id: Arc<str>,
    r#type: String,
    url: String,
    opener_id: Option<Arc<str>>,
    #[serde(default)]
    browser_context_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Detached {
    session_id: String,
}

/// Asks for new targets to arrive paused, so that nothing runs in them unobserved. There is no
/// filter: a worker that is filtered out is paused all the same, and never resumed.
pub(crate) fn auto_attach() -> target::SetAutoAttachParams {
    target::SetAutoAttachParams { flatten: Some(true), ..target::SetAutoAttachParams::new(true, true) }
}

pub(super) fn apply(shared: &Shared, state: &mut State, event: &Incoming) -> Option<()> {
    match event.method {
        "Target.attachedToTarget" => {
            let Attached { session_id, target_info } = event.parse()?;
            let session = shared.connection.session(&session_id);
            let adopted = match target_info.r#type.as_str() {
                "page" => adopt_tab(shared, state, &session, target_info),
                "iframe" => state.tab_of(&event.session).map(|tab| {
                    tab.sessions.push(session.clone());
                    prepare(shared, &session, tab);
                }),
                "worker" | "service_worker" => state.tab_of(&event.session).map(|tab| {
                    tab.workers.push(session.clone());
                    prepare_worker(&session, &tab.options);
                }),
                _ => None,
            };
            if adopted.is_none() {
                release(event.session.clone(), session);
            }
        }
        "Target.detachedFromTarget" => {
            let session = shared.connection.session(&event.parse::<Detached>()?.session_id);
            session.detached();
            state.tabs.retain(|tab| tab.session != session);
            let tab = state.tab_of(&session)?;
            tab.sessions.retain(|other| *other != session);
            tab.workers.retain(|other| *other != session);
            tab.forget_documents(&session, None);
        }
        // A service worker that was stopped starts again in its old session, and paused.
        "Inspector.targetReloadedAfterCrash" => event.session.post(runtime::RunIfWaitingForDebuggerParams::default()),
        "Inspector.targetCrashed" => {
            event.session.crashed();
            let tab = state.tab_of(&event.session)?;
            tab.crashed |= tab.session == event.session;
            tab.forget_documents(&event.session, None);
        }
        _ => {}
    }
    Some(())
}

/// Takes on a tab of one of our contexts, or one that we or our tabs have opened in a profile. Any other is someone else's.
fn adopt_tab(shared: &Shared, state: &mut State, session: &Session, info: TargetInfo) -> Option<()> {
    let of_opener = info.opener_id.as_ref().and_then(|id| Some(state.tab(id)?.context.clone()));
    let context_id = state.claims.remove(&info.target_id).or(of_opener).unwrap_or(info.browser_context_id);
    let context = state.contexts.get(&context_id)?;
    let (options, last_actor) = (Arc::clone(&context.options), context.last_actor);
    let mut tab = TabState::new(info.target_id, session.clone(), context_id, options);
    tab.overrides = Arc::clone(&context.overrides);
    // A blank tab with no opener is one that a page has asked for, and will claim.
    let orphan_owner = if info.url == "about:blank" { None } else { last_actor };
    tab.page = info.opener_id.as_ref().and_then(|id| state.tab(id)).map_or(orphan_owner, |opener| opener.page);
    tab.opener = info.opener_id;
    if let Some(page) = tab.page {
        tab.secret_filter = state.tabs_of(page).find_map(|tab| tab.secret_filter.clone());
        let popup = state.tabs_of(page).find_map(|tab| tab.step.popup.take());
        if state.tabs_of(page).count() >= MOST_TABS {
            session.post(runtime::RunIfWaitingForDebuggerParams::default());
            shared.browser.post(target::CloseTargetParams::new(tab.id.to_string()));
            return Some(());
        }
        if let Some(popup) = popup.filter(|popup| popup.url != "about:blank") {
            tab.main_frame().navigation = Navigation::announced();
            tab.location.url = popup.url;
        }
    }
    session.post(emulation::SetFocusEmulationEnabledParams::new(true));
    prepare(shared, session, &tab);
    state.tabs.push(tab);
    let tab = state.tabs.last()?;
    super::passkeys::equip(tab, state.contexts.get(&tab.context)?);
    Some(())
}

/// Sets a paused session up and lets it run. No reply is awaited: a paused target may give none.
fn prepare(shared: &Shared, session: &Session, tab: &TabState) {
    session.post(page::EnableParams::default());
    session.post(page::SetLifecycleEventsEnabledParams::new(true));
    session.post(runtime::EnableParams::default());
    for (source, world) in [(&shared.scripts.isolated, Some(WORLD)), (&shared.scripts.page, None)] {
        session.post(page::AddScriptToEvaluateOnNewDocumentParams {
            world_name: world.map(str::to_owned),
            run_immediately: Some(true),
            ..page::AddScriptToEvaluateOnNewDocumentParams::new(source)
        });
    }
    watch_network(session, &tab.options);
    if tab.options.keep_details {
        session.post(log::EnableParams::default());
    }
    begin_interception(shared, session, tab);
    drop(emulate(session, *session == tab.session, &Emulation::default(), &tab.overrides.emulation));
    session.post(auto_attach());
    session.post(runtime::RunIfWaitingForDebuggerParams::default());
}

/// Listens to a paused worker's console and requests, and lets it run.
fn prepare_worker(session: &Session, options: &ContextOptions) {
    session.post(runtime::EnableParams::default());
    watch_network(session, options);
    session.post(auto_attach());
    session.post(runtime::RunIfWaitingForDebuggerParams::default());
}

fn watch_network(session: &Session, options: &ContextOptions) {
    let (all_bodies, one_body) = if options.keep_details { (KEPT_BODIES, LARGEST_BODY) } else { (0, 0) };
    session.post(network::EnableParams {
        max_total_buffer_size: Some(all_bodies),
        max_resource_buffer_size: Some(one_body),
        // Outside the renderer, a body outlasts a navigation, and is there even if the page never reads it.
        enable_durable_messages: options.keep_details.then_some(true),
        max_post_data_size: Some(LONGEST_BODY),
        ..network::EnableParams::default()
    });
}

/// Lets a target go. Detaching before it has resumed would leave it paused for ever.
fn release(parent: Session, session: Session) {
    tokio::spawn(async move {
        session.send(runtime::RunIfWaitingForDebuggerParams::default()).await.ok();
        parent.post(target::DetachFromTargetParams { session_id: Some(session.id.to_string().into()) });
    });
}
