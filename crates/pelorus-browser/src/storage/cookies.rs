//! Cookies, between CDP's form and the session file's.

use chromiumoxide::cdp::browser_protocol::{
    network::{CookieParam, CookiePartitionKey, TimeSinceEpoch},
    storage::{GetCookiesParams, SetCookiesParams},
};
use pelorus_core::{Cookie, PageError};
use serde::Deserialize;

use crate::Context;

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
    let request = GetCookiesParams { browser_context_id: Some(context.0.id.clone().into()) };
    let Jar { cookies } = context.0.shared.browser.ask(request).await?;
    let for_file = |BrowserCookie { partition_key, cookie }| {
        let (partition_key, has_cross_site_ancestor) =
            partition_key.map(|key| (key.top_level_site, key.has_cross_site_ancestor)).unzip();
        Cookie { partition_key, has_cross_site_ancestor, unknown: serde_json::Map::new(), ..cookie }
    };
    Ok(cookies.into_iter().map(for_file).collect())
}

pub(super) async fn write(context: &Context, cookies: &[Cookie]) -> Result<(), PageError> {
    if cookies.is_empty() {
        return Ok(());
    }
    let set = |cookies: &[Cookie]| {
        let cookies = cookies.iter().map(for_browser).collect();
        context
            .0
            .shared
            .browser
            .send(SetCookiesParams { cookies, browser_context_id: Some(context.0.id.clone().into()) })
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
