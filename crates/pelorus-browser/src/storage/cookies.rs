//! Cookies, between CDP's form and the session file's.

use std::time::{Duration, SystemTime};

use chromiumoxide::cdp::browser_protocol::{
    network::{CookieParam, CookiePartitionKey, TimeSinceEpoch},
    storage::{GetCookiesParams, SetCookiesParams},
};
use pelorus_core::{Cookie, OwnSite, PageError};
use serde::Deserialize;

use crate::{
    Context,
    context::{Owner, protocol_id},
};

/// How long a profile keeps a cookie that has no expiry.
const PROFILE_COOKIE_LIFE: Duration = Duration::from_hours(30 * 24);

#[derive(Deserialize)]
struct Jar {
    cookies: Vec<BrowserCookie>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct BrowserCookie {
    partition_key: Option<CookiePartitionKey>,
    #[serde(flatten)]
    cookie: Cookie,
}

pub(super) async fn read(context: &Context) -> Result<Vec<Cookie>, PageError> {
    let request = GetCookiesParams { browser_context_id: protocol_id(&context.0.id) };
    let Jar { mut cookies } = context.0.shared.browser.ask(request).await?;
    if context.0.owner == Owner::User {
        let site = visited_sites(context);
        cookies.retain(|it| site.contains(&format!("https://{}", it.cookie.domain.trim_start_matches('.'))));
    }
    let for_file = |BrowserCookie { partition_key, cookie }| {
        let (partition_key, has_cross_site_ancestor) =
            partition_key.map(|key| (key.top_level_site, key.has_cross_site_ancestor)).unzip();
        Cookie { partition_key, has_cross_site_ancestor, unknown: serde_json::Map::new(), ..cookie }
    };
    Ok(cookies.into_iter().map(for_file).collect())
}

/// The sites that our own tabs have shown. The user's logins elsewhere stay out of a session file.
fn visited_sites(context: &Context) -> OwnSite {
    let state = context.0.shared.state();
    let origins = state.contexts.get(&context.0.id).into_iter().flat_map(|context| &context.origins);
    OwnSite::of(&origins.filter_map(|origin| origin.parse().ok()).collect::<Vec<_>>())
}

/// Gives an expiry to the cookies that would end with the browser, as most logins' do.
pub(crate) async fn make_lasting(context: &Context) -> Result<(), PageError> {
    let expires = (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + PROFILE_COOKIE_LIFE).as_secs_f64();
    let passing = read(context).await?.into_iter().filter(|cookie| cookie.expires <= 0.0);
    write(context, &passing.map(|cookie| Cookie { expires, ..cookie }).collect::<Vec<_>>()).await
}

pub(super) async fn write(context: &Context, cookies: &[Cookie]) -> Result<(), PageError> {
    if cookies.is_empty() {
        return Ok(());
    }
    let set = |cookies: &[Cookie]| {
        let cookies = cookies.iter().map(for_browser).collect();
        context.0.shared.browser.send(SetCookiesParams { cookies, browser_context_id: protocol_id(&context.0.id) })
    };
    let refused = set(cookies).await;
    if let Err(PageError::Protocol { .. }) = refused {
        // The browser refuses the whole list without saying which cookie is at fault.
        for cookie in cookies {
            if set(std::slice::from_ref(cookie)).await.is_err() {
                let Cookie { name, domain, .. } = cookie;
                return Err(PageError::Session(format!(
                    "the browser refuses the cookie {name:?} of {domain:?}; correct or remove it"
                )));
            }
        }
    }
    refused
}

fn for_browser(cookie: &Cookie) -> CookieParam {
    CookieParam {
        domain: Some(cookie.domain.clone()),
        path: Some(cookie.path.clone()),
        secure: Some(cookie.secure),
        http_only: Some(cookie.http_only),
        // A browser drops `SameSite=None` without `Secure`; such a cookie had no attribute at all.
        same_site: if cookie.secure || cookie.same_site != "None" { cookie.same_site.parse().ok() } else { None },
        expires: (cookie.expires > 0.0).then(|| TimeSinceEpoch::new(cookie.expires)),
        partition_key: (cookie.partition_key.clone())
            .map(|site| CookiePartitionKey::new(site, cookie.has_cross_site_ancestor.unwrap_or(true))),
        ..CookieParam::new(&cookie.name, &cookie.value)
    }
}
