//! Describes a site's routes before it starts.

use std::future::pending;
use std::time::Duration;

use axum::Router;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{Html, Redirect};
use axum::routing::any;
use tokio::time::sleep;

use super::server::{Origins, Site};

/// A standards-mode document in which script can call `report(text)`; see [`Site::events`].
pub fn html(body: &str) -> Html<String> {
    Html(format!("<!doctype html><script>{}</script>{body}", include_str!("report.js")))
}

/// The routes of a [`Site`]. Each answers every method.
///
/// In pages and redirects, `{{origin}}` stands for the site's own origin and `{{other}}` for the same server as
/// another site. Every site also has `/_delay/MILLISECONDS`, which answers `ok` late, and `/_never`.
#[derive(Default)]
#[must_use]
pub struct SiteBuilder {
    routes: Vec<(String, Answer)>,
    router: Router,
    tls: bool,
    port: u16,
}

enum Answer {
    Page { status: u16, delay: Duration, body: String },
    File { content_type: String, content: Vec<u8> },
    Redirect(String),
    Never,
}

impl SiteBuilder {
    /// Serves `body` through [`html`].
    pub fn page(self, path: &str, body: &str) -> Self {
        self.status(path, 200, body)
    }

    /// Serves a page with another status.
    pub fn status(self, path: &str, status: u16, body: &str) -> Self {
        self.route(path, Answer::Page { status, delay: Duration::ZERO, body: body.to_owned() })
    }

    /// Serves a page after a delay.
    pub fn delayed(self, path: &str, milliseconds: u64, body: &str) -> Self {
        self.route(path, Answer::Page { status: 200, delay: Duration::from_millis(milliseconds), body: body.into() })
    }

    /// Serves `content` exactly as given.
    pub fn file(self, path: &str, content_type: &str, content: impl Into<Vec<u8>>) -> Self {
        self.route(path, Answer::File { content_type: content_type.to_owned(), content: content.into() })
    }

    /// Answers 303.
    pub fn redirect(self, path: &str, to: &str) -> Self {
        self.route(path, Answer::Redirect(to.to_owned()))
    }

    /// Takes the request and never answers.
    pub fn never(self, path: &str) -> Self {
        self.route(path, Answer::Never)
    }

    /// Adds routes with behaviour of their own.
    pub fn router(mut self, router: Router) -> Self {
        self.router = self.router.merge(router);
        self
    }

    /// Serves https, with a certificate from a new private authority; see [`Site::ca_pem`].
    pub fn tls(mut self) -> Self {
        self.tls = true;
        self
    }

    /// Listens on this port in place of any free one; see [`free_port`](crate::free_port).
    pub fn port(mut self, port: u16) -> Self {
        self.port = port;
        self
    }

    /// Starts the server. It accepts connections once this returns.
    pub fn start(self) -> Site {
        Site::serve(self.port, self.tls, |origins| {
            let router = self.router.route("/_never", any(pending::<()>)).route("/_delay/{ms}", any(answer_late));
            self.routes.into_iter().fold(router, |router, (path, answer)| router.route(&path, answer.handler(origins)))
        })
    }

    fn route(mut self, path: &str, answer: Answer) -> Self {
        self.routes.push((path.to_owned(), answer));
        self
    }
}

impl Answer {
    fn handler(self, origins: &Origins) -> axum::routing::MethodRouter {
        let expand = |text: &str| text.replace("{{origin}}", &origins.own).replace("{{other}}", &origins.other);
        match self {
            Self::Page { status, delay, body } => {
                let page = (StatusCode::from_u16(status).expect("an HTTP status"), html(&expand(&body)));
                any(move || async move {
                    if !delay.is_zero() {
                        sleep(delay).await;
                    }
                    page
                })
            }
            Self::File { content_type, content } => {
                any(([(header::CONTENT_TYPE, content_type)], axum::body::Bytes::from(content)))
            }
            Self::Redirect(to) => any(Redirect::to(&expand(&to))),
            Self::Never => any(pending::<()>),
        }
    }
}

async fn answer_late(Path(milliseconds): Path<u64>) -> &'static str {
    sleep(Duration::from_millis(milliseconds)).await;
    "ok"
}
