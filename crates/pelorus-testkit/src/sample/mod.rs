//! A small application behind a sign-in, for tests, benchmarks and the demo.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Form, Router};

use crate::site::{Site, SiteBuilder, html};

type Fields = HashMap<String, String>;

/// An application with a cookie session. It derefs to its [`Site`].
///
/// `/dashboard` and `/berths/N` send a stranger to `/login` (textboxes "Email" and "Password", button "Sign in"),
/// and show "Signed in as" otherwise. `/about` is public, `/` redirects to `/dashboard`, and `/logout` signs out.
pub struct SampleApp {
    site: Site,
    sessions: Sessions,
}

impl SampleApp {
    /// The one account's name.
    pub const USERNAME: &str = "pilot@example.test";
    /// Its password.
    pub const PASSWORD: &str = "slack-water-0419";
    /// What the sign-in page says to any other name or password.
    pub const REFUSAL: &str = "That email and password do not match.";

    /// Starts it over http.
    pub fn start() -> Self {
        Self::on(Site::builder())
    }

    /// Starts it on a site that has more routes, TLS or a fixed port.
    pub fn on(site: SiteBuilder) -> Self {
        Self::with_links(site, "")
    }

    /// Starts it with two more pages in its menu, which answer 200 and don't work: the API of `/invoices` fails, and the
    /// bundle of `/tides` is missing.
    pub fn broken() -> Self {
        let site = Site::builder()
            .page("/invoices", "<title>Invoices</title><h1>Invoices</h1><script>fetch('/api/invoices')</script>")
            .status("/api/invoices", 500, "")
            .page("/tides", "<title>Tides</title><div id=app></div><script src=/assets/tides.js></script>");
        Self::with_links(site, r#" <a href="/invoices">Invoices</a> <a href="/tides">Tides</a>"#)
    }

    fn with_links(site: SiteBuilder, links: &'static str) -> Self {
        let sessions = Sessions { links, ..Sessions::default() };
        let routes = Router::new()
            .route("/login", get(async || sign_in_page("")).post(sign_in))
            .route("/logout", get(sign_out))
            .route("/dashboard", get(async |State(it): State<Sessions>, uri, head| it.guard(&uri, &head, "Dashboard")))
            .route("/berths/{number}", get(berth))
            .with_state(sessions.clone());
        let site = site
            .router(routes)
            .redirect("/", "/dashboard")
            .page("/about", "<title>About</title><h1>About the Harbour Office</h1>")
            .file("/style.css", "text/css", include_str!("style.css"));
        Self { site: site.start(), sessions }
    }

    /// How often the sign-in form was submitted.
    pub fn submissions(&self) -> usize {
        self.site.count("POST", "/login")
    }

    /// Makes every session so far invalid.
    pub fn expire_sessions(&self) {
        self.sessions.cookies().clear();
    }
}

impl Deref for SampleApp {
    type Target = Site;

    fn deref(&self) -> &Site {
        &self.site
    }
}

#[derive(Clone, Default)]
struct Sessions {
    cookies: Arc<Mutex<Vec<String>>>,
    /// More of the menu that a logged-in user sees.
    links: &'static str,
}

impl Sessions {
    fn cookies(&self) -> MutexGuard<'_, Vec<String>> {
        self.cookies.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn guard(&self, uri: &Uri, headers: &HeaderMap, title: &str) -> Response {
        if !self.cookies().iter().any(|cookie| carries(headers, cookie)) {
            return Redirect::to(&format!("/login?next={}", uri.path())).into_response();
        }
        let page = include_str!("signed-in.html").replace("{{title}}", title).replace("{{links}}", self.links);
        html(&page.replace("{{username}}", SampleApp::USERNAME)).into_response()
    }
}

fn carries(headers: &HeaderMap, cookie: &str) -> bool {
    headers.get(header::COOKIE).and_then(|sent| sent.to_str().ok()).is_some_and(|sent| sent.contains(cookie))
}

fn sign_in_page(message: &str) -> Html<String> {
    html(&include_str!("sign-in.html").replace("{{message}}", message))
}

async fn sign_in(State(sessions): State<Sessions>, Query(query): Query<Fields>, Form(form): Form<Fields>) -> Response {
    let holds = |field: &str, value: &str| form.get(field).is_some_and(|given| given == value);
    if !(holds("username", SampleApp::USERNAME) && holds("password", SampleApp::PASSWORD)) {
        return sign_in_page(&format!(r#"<p role="alert">{}</p>"#, SampleApp::REFUSAL)).into_response();
    }
    let cookie = format!("session={:016x}", RandomState::new().hash_one(0));
    sessions.cookies().push(cookie.clone());
    let next = query.get("next").filter(|next| next.starts_with("/berths/")).map_or("/dashboard", String::as_str);
    ([(header::SET_COOKIE, format!("{cookie}; Path=/; HttpOnly; SameSite=Lax"))], Redirect::to(next)).into_response()
}

async fn sign_out(State(sessions): State<Sessions>, headers: HeaderMap) -> Redirect {
    sessions.cookies().retain(|cookie| !carries(&headers, cookie));
    Redirect::to("/login")
}

async fn berth(State(sessions): State<Sessions>, Path(number): Path<u32>, uri: Uri, headers: HeaderMap) -> Response {
    sessions.guard(&uri, &headers, &format!("Berth {number}"))
}
