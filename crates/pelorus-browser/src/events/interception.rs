//! Requests that are held on their way out: to add headers, answer a challenge, serve a blank page, or drop a repeat.

use std::collections::BTreeMap;

use chromiumoxide::cdp::browser_protocol::fetch::{
    AuthChallengeResponse, AuthChallengeResponseResponse, ContinueRequestParams, ContinueWithAuthParams, EnableParams,
    FailRequestParams, FulfillRequestParams, HeaderEntry, RequestPattern,
};
use chromiumoxide::cdp::browser_protocol::network::{ErrorReason, ResourceType};
use pelorus_core::Notice;
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use url::Url;

use crate::{
    cdp::Incoming,
    options::{ContextOptions, SiteAccess},
    state::{InterceptAll, Shared, State},
};

/// How many answered challenges are remembered. A refusal follows its answer closely.
const REMEMBERED_CHALLENGES: usize = 64;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Held {
    request_id: String,
    request: HeldRequest,
    auth_challenge: Option<Challenge>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HeldRequest {
    url: String,
    #[serde(default)]
    post_data: String,
    headers: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Challenge {
    #[serde(default)]
    source: String,
    origin: String,
}

/// The command that holds the requests which need it, if any do.
pub(crate) fn intercept(shared: &Shared, options: &ContextOptions) -> Option<EnableParams> {
    let patterns = if proxy_login(shared).is_some() {
        vec![RequestPattern { url_pattern: Some("*".to_owned()), ..RequestPattern::default() }]
    } else {
        let site = options.site.as_ref().filter(|site| !site.headers.is_empty() || site.basic_auth.is_some())?;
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

pub(super) fn apply(shared: &Shared, state: &mut State, event: &Incoming) -> Option<()> {
    let Held { request_id, request, auth_challenge } = event.parse()?;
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
            && tab.secret_requests.has(&request.url, &request.post_data)
        {
            event.session.post(FailRequestParams::new(request_id, ErrorReason::Aborted));
            tab.add_notice(Notice::request_lost(
                request.url,
                "held back, since it repeats a sign-in that did not get in",
            ));
            return Some(());
        }
        // The browser drops these headers at a redirect, and holds the next request afresh.
        let headers = site_for(&tab.options, &request.url).map(|site| with_headers(request.headers, site));
        event.session.post(ContinueRequestParams { headers, ..ContinueRequestParams::new(request_id) });
        return Some(());
    };
    let attempt = (request_id.clone(), challenge.source.clone());
    let refused = tab.authenticated.contains(&attempt);
    tab.authenticated.push_front(attempt);
    tab.authenticated.truncate(REMEMBERED_CHALLENGES);
    let login = if challenge.source == "Proxy" {
        if refused { None } else { proxy_login(shared) }
    } else {
        let login = site_for(&tab.options, &challenge.origin).and_then(|site| site.basic_auth.clone());
        let context = tab.context.clone();
        let context = state.contexts.get_mut(&context)?;
        context.auth_refused |= refused;
        if context.auth_refused { None } else { login }
    };
    let response = if login.is_some() {
        AuthChallengeResponseResponse::ProvideCredentials
    } else {
        AuthChallengeResponseResponse::CancelAuth
    };
    let (username, password) = login.unzip();
    event.session.post(ContinueWithAuthParams::new(request_id, AuthChallengeResponse { response, username, password }));
    Some(())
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
