//! A site with one account, whose sign-in pages each test writes for itself.

use std::ops::Deref;

use axum::{
    Router,
    http::{HeaderMap, StatusCode, header},
    response::{AppendHeaders, IntoResponse, Redirect, Response},
    routing::{get, post},
};
use pelorus_testkit::{Pelorus, Site, SiteBuilder, html};

pub const NAME: &str = "ada";
pub const PASSWORD: &str = "spring-tide-4417";

pub const FIELDS: &str = "<input name=a aria-label=Name><input name=b type=password aria-label=Password>";

/// `send()` posts every input's value to `/api`, and leaves for `/private` or shows a refusal.
const SEND: &str = "<p id=answer></p><script>
    const inputs = root => [...root.querySelectorAll('*')].flatMap(e => e.shadowRoot ? inputs(e.shadowRoot) : e.matches('input') ? [e] : []);
    async function send() {
        const reply = await fetch('/api', { method: 'POST', body: inputs(document).map(input => input.value).join('&') });
        if (reply.ok) top.location = '/private'; else answer.textContent = 'Nope';
    }</script>";

/// `/private` sends a stranger to `/gate`. A POST to `/in` or `/api` that holds the password signs in.
pub struct Gate(Site);

impl Gate {
    pub fn showing(page: &str) -> Self {
        Self::on(Site::builder(), page)
    }

    pub fn on(site: SiteBuilder, page: &str) -> Self {
        let page = format!("{page}{SEND}");
        let refusal = format!("<p>Nope</p>{page}");
        let routes = Router::new()
            .route(
                "/private",
                get(async |headers: HeaderMap| inside(&headers, || Redirect::to("/gate").into_response())),
            )
            .route(
                "/in",
                post(async move |body: String| {
                    if body.contains(PASSWORD) {
                        admit(Redirect::to("/private"))
                    } else {
                        html(&refusal).into_response()
                    }
                }),
            )
            .route(
                "/api",
                post(
                    async |body: String| {
                        if body.contains(PASSWORD) { admit("{}") } else { StatusCode::UNAUTHORIZED.into_response() }
                    },
                ),
            );
        Self(site.page("/gate", &page).router(routes).start())
    }

    pub fn plain() -> Self {
        Self::showing(&form_to("/in"))
    }
}

impl Deref for Gate {
    type Target = Site;

    fn deref(&self) -> &Site {
        &self.0
    }
}

pub fn form_to(action: &str) -> String {
    format!("<h1>Welkom</h1><form method=post action={action}>{FIELDS}<button>Verder</button></form>")
}

pub fn admit(response: impl IntoResponse) -> Response {
    (AppendHeaders([(header::SET_COOKIE, "pass=1; Path=/")]), response).into_response()
}

pub fn has_cookie(headers: &HeaderMap, cookie: &str) -> bool {
    headers.get(header::COOKIE).is_some_and(|cookies| cookies.to_str().unwrap().contains(cookie))
}

pub fn inside(headers: &HeaderMap, stranger: impl FnOnce() -> Response) -> Response {
    if has_cookie(headers, "pass=1") { html("<h1>The tide tables are inside</h1>").into_response() } else { stranger() }
}

pub fn posts(site: &Site) -> Vec<String> {
    let posts =
        site.requests().into_iter().filter(|request| request.method == "POST" && !request.path.starts_with("/_"));
    posts.map(|request| request.body).collect()
}

pub fn member() -> Pelorus {
    Pelorus::new().credentials(NAME, PASSWORD)
}

pub fn impostor() -> Pelorus {
    Pelorus::new().credentials(NAME, "not-the-password-1")
}
