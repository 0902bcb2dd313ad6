//! Requests that are held on their way out: to add headers, answer a challenge, serve a mock or a blank page, or drop a repeat.

use std::collections::BTreeMap;

use chromiumoxide::cdp::browser_protocol::fetch::{
    AuthChallengeResponse, AuthChallengeResponseResponse, ContinueRequestParams, ContinueWithAuthParams, DisableParams,
    EnableParams, FailRequestParams, FulfillRequestParams, HeaderEntry, RequestPattern,
};
use chromiumoxide::cdp::browser_protocol::network::{
    ErrorReason, ResourceType, SetBypassServiceWorkerParams, SetCacheDisabledParams,
};
use futures::{FutureExt, future::BoxFuture};
use pelorus_core::{Mock, Notice, PageError, SecretFilter};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use url::Url;

use super::mocks::{self, MockedRequest};
use crate::{
    cdp::{Incoming, Session},
    options::{ContextOptions, SiteAccess},
    state::{InterceptAll, Overrides, Shared, State, TabState},
};

/// How many answered challenges are remembered. A refusal follows its answer closely.
const REMEMBERED_CHALLENGES: usize = 64;
const MOST_MOCKS_TOLD: usize = 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Held {
    request_id: String,
    network_id: Option<String>,
    resource_type: String,
    request: HeldRequest,
    auth_challenge: Option<Challenge>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HeldRequest {
    method: String,
    url: String,
    #[serde(default)]
    post_data: String,
    headers: BTreeMap<String, String>,
}

impl HeldRequest {
    fn outgoing(&self) -> crate::state::Outgoing<'_> {
        crate::state::Outgoing { method: &self.method, url: &self.url, body: &self.post_data }
    }
}

#[derive(Deserialize)]
struct Challenge {
    #[serde(default)]
    source: String,
    origin: String,
}

/// The command that holds the requests which need it, if any do.
fn intercept(shared: &Shared, tab: &TabState) -> Option<EnableParams> {
    let patterns = if proxy_login(shared).is_some() || !tab.overrides.mocks.is_empty() {
        vec![RequestPattern { url_pattern: Some("*".to_owned()), ..RequestPattern::default() }]
    } else {
        let site = tab.options.site.as_ref().filter(|site| !site.headers.is_empty() || site.basic_auth.is_some())?;
        // Once a document's challenge is answered, the browser sends the answer with the other requests.
        let resource_type = site.headers.is_empty().then_some(ResourceType::Document);
        let pattern = |origin| RequestPattern {
            url_pattern: Some(format!("{origin}/*")),
            resource_type: resource_type.clone(),
            request_stage: None,
        };
        site.origins.iter().map(pattern).collect()
    };
    Some(EnableParams { patterns: Some(patterns), handle_auth_requests: Some(true) })
}

/// Sets a new session up for the headers, challenges and mocks of its tab.
pub(super) fn begin_interception(shared: &Shared, session: &Session, tab: &TabState) {
    if intercept(shared, tab).is_some() {
        drop(restore_interception(shared, session, tab));
    }
}

/// The same for a session that may have been set up otherwise.
pub(crate) fn restore_interception(
    shared: &Shared,
    session: &Session,
    tab: &TabState,
) -> BoxFuture<'static, Result<(), PageError>> {
    // What a cache or a service worker answers never comes to a mock.
    let has_mocks = !tab.overrides.mocks.is_empty();
    session.post(SetBypassServiceWorkerParams::new(has_mocks));
    session.post(SetCacheDisabledParams::new(has_mocks));
    match intercept(shared, tab) {
        Some(enable) => session.send(enable).boxed(),
        None => session.send(DisableParams::default()).boxed(),
    }
}

/// The pattern is matched against the masked address, or a caller could guess a token in it letter by letter.
fn mock_for<'a>(overrides: &'a Overrides, filter: Option<&dyn SecretFilter>, url: &str) -> Option<&'a Mock> {
    if overrides.mocks.is_empty() {
        return None;
    }
    let url = filter.map_or_else(|| url.to_owned(), |filter| filter.masked(url));
    overrides.mocks.iter().rfind(|mock| mock.pattern.matches(&url))
}

pub(super) fn apply(shared: &Shared, state: &mut State, event: &Incoming) -> Option<()> {
    let Held { request_id, request, auth_challenge, network_id, resource_type } = event.parse()?;
    let tab = state.tab_of(&event.session)?;
    if tab.intercept_all == Some(InterceptAll::ServeBlanks) {
        event.session.post(FulfillRequestParams {
            response_headers: Some(vec![HeaderEntry::new("Content-Type", "text/html")]),
            body: Some(String::new().into()),
            ..FulfillRequestParams::new(request_id, 200)
        });
        return Some(());
    }
    let Some(challenge) = auth_challenge else {
        if tab.intercept_all == Some(InterceptAll::DropRepeats)
            && let Some(filter) = &tab.secret_filter
            && tab.secret_requests.has(filter.as_ref(), request.outgoing())
        {
            event.session.post(FailRequestParams::new(request_id, ErrorReason::Aborted));
            tab.add_notice(Notice::request_lost(
                request.url,
                "held back, since it repeats a login that did not get in",
            ));
            return Some(());
        }
        // The browser drops these headers at a redirect, and holds the next request afresh.
        let headers = site_for(&tab.options, &request.url).map(|site| with_headers(request.headers.clone(), site));
        let onward = ContinueRequestParams { headers, ..ContinueRequestParams::new(request_id) };
        let Some(mock) = mock_for(&tab.overrides, tab.secret_filter.as_deref(), &request.url) else {
            event.session.post(onward);
            return Some(());
        };
        mocks::answer(
            &event.session,
            mock,
            MockedRequest { onward, headers: &request.headers, resource_type: &resource_type },
        );
        tab.requests.mark_mocked(network_id.unwrap_or_default(), &request.url);
        if tab.step.mocked.len() < MOST_MOCKS_TOLD {
            tab.step.mocked.insert(request.url);
        }
        return Some(());
    };
    let attempt = (request_id.clone(), challenge.source.clone());
    let refused = tab.authenticated.contains(&attempt);
    tab.authenticated.push_front(attempt);
    tab.authenticated.truncate(REMEMBERED_CHALLENGES);
    if challenge.source == "Proxy" {
        answer_challenge(&event.session, request_id, if refused { None } else { proxy_login(shared) });
        return Some(());
    }
    let login = site_for(&tab.options, &challenge.origin).and_then(|site| site.basic_auth.clone());
    let context = tab.context.clone();
    let context = state.contexts.get_mut(&context)?;
    context.auth_refused |= refused;
    match login {
        Some(login) if !context.auth_refused => {
            let session = event.session.clone();
            tokio::spawn(async move { answer_challenge(&session, request_id, login().await) });
        }
        _ => answer_challenge(&event.session, request_id, None),
    }
    Some(())
}

fn answer_challenge(session: &crate::cdp::Session, request_id: String, login: Option<(String, String)>) {
    let response = if login.is_some() {
        AuthChallengeResponseResponse::ProvideCredentials
    } else {
        AuthChallengeResponseResponse::CancelAuth
    };
    let (username, password) = login.unzip();
    session.post(ContinueWithAuthParams::new(request_id, AuthChallengeResponse { response, username, password }));
}

fn site_for<'a>(options: &'a ContextOptions, url: &str) -> Option<&'a SiteAccess> {
    let origin = Url::parse(url).ok()?.origin().ascii_serialization();
    options.site.as_ref().filter(|site| site.origins.contains(&origin))
}

fn with_headers(mut headers: BTreeMap<String, String>, site: &SiteAccess) -> Vec<HeaderEntry> {
    headers.retain(|name, _| !site.headers.iter().any(|(ours, _)| ours.eq_ignore_ascii_case(name)));
    headers.into_iter().chain(site.headers.iter().cloned()).map(|(name, value)| HeaderEntry { name, value }).collect()
}

fn proxy_login(shared: &Shared) -> Option<(String, String)> {
    let proxy = shared.proxy.as_ref().filter(|proxy| !proxy.username().is_empty())?;
    let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    Some((decode(proxy.username()), decode(proxy.password().unwrap_or_default())))
}
