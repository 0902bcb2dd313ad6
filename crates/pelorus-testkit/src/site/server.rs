//! The running server, and what it has seen.

use std::net::{Ipv4Addr, TcpListener};

use axum::routing::post;
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use tokio::runtime::{Builder, Runtime};

use super::builder::SiteBuilder;
use super::request::{Request, record};
use super::tls::{Authority, TlsListener};
use crate::log::{HANG_GUARD, Log};

/// A loopback port that nothing listens on at the moment.
pub fn free_port() -> u16 {
    listen(0).1
}

fn listen(port: u16) -> (TcpListener, u16) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).expect("a loopback port");
    let port = listener.local_addr().expect("a bound address").port();
    (listener, port)
}

/// One server under two host names, which a browser treats as different sites.
pub(super) struct Origins {
    pub(super) own: String,
    pub(super) other: String,
}

/// A web site on loopback. It stops when dropped.
pub struct Site {
    runtime: Option<Runtime>,
    port: u16,
    origins: Origins,
    ca_pem: Option<String>,
    requests: Log<Request>,
    events: Log<String>,
}

impl Site {
    /// Describes a site route by route.
    pub fn builder() -> SiteBuilder {
        SiteBuilder::default()
    }

    /// A site with one page, at `/`.
    pub fn page(body: &str) -> Self {
        Self::pages(&[("/", body)])
    }

    /// A site of `(path, body)` pages.
    pub fn pages(pages: &[(&str, &str)]) -> Self {
        pages.iter().fold(Self::builder(), |site, (path, body)| site.page(path, body)).start()
    }

    /// A site with behaviour of its own.
    pub fn router(router: Router) -> Self {
        Self::builder().router(router).start()
    }

    pub(super) fn serve(port: u16, tls: bool, routes: impl FnOnce(&Origins) -> Router) -> Self {
        let (listener, port) = listen(port);
        let scheme = if tls { "https" } else { "http" };
        let origins =
            Origins { own: format!("{scheme}://127.0.0.1:{port}"), other: format!("{scheme}://localhost:{port}") };
        let (requests, events) = (Log::default(), Log::default());
        let reported = events.clone();
        let app = routes(&origins)
            .layer(middleware::from_fn_with_state(requests.clone(), record))
            .route("/_event", post(move |event: String| async move { _ = reported.push(event) }));

        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().expect("a runtime");
        let entered = runtime.enter();
        listener.set_nonblocking(true).expect("a non-blocking socket");
        let listener = tokio::net::TcpListener::from_std(listener).expect("a socket in the runtime");
        let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
        let authority = tls.then(Authority::new);
        match &authority {
            Some(authority) => runtime.spawn(axum::serve(TlsListener::new(listener, authority), app).into_future()),
            None => runtime.spawn(axum::serve(listener, app).into_future()),
        };
        drop(entered);
        Self { runtime: Some(runtime), port, origins, ca_pem: authority.map(|it| it.pem), requests, events }
    }

    /// The address of `path` on `127.0.0.1`.
    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origins.own)
    }

    /// The address of `path` on `localhost`: the same server, but another site to a browser.
    pub fn other_url(&self, path: &str) -> String {
        format!("{}{path}", self.origins.other)
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The certificate of the private authority behind an https site.
    pub fn ca_pem(&self) -> &str {
        self.ca_pem.as_deref().expect("a site built with tls()")
    }

    /// Every request so far, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.entries()
    }

    /// How many requests had this method and path.
    pub fn count(&self, method: &str, path: &str) -> usize {
        self.requests().iter().filter(|request| request.method == method && request.path == path).count()
    }

    /// What pages have passed to `report(text)`, oldest first. An event is here by the time `report` returns.
    pub fn events(&self) -> Vec<String> {
        self.events.entries()
    }

    /// Waits until a page has reported `event`.
    #[track_caller]
    pub fn wait_for_event(&self, event: &str) {
        let found = self.events.wait_for(HANG_GUARD, |events| events.iter().position(|seen| seen == event));
        assert!(found.is_some(), "no page reported `{event}`; the events are {:?}", self.events());
    }

    /// Waits for the first request for `path`.
    #[track_caller]
    pub fn wait_for_request(&self, path: &str) -> Request {
        let found = self.requests.wait_for(HANG_GUARD, |seen| seen.iter().find(|it| it.path == path).cloned());
        found.unwrap_or_else(|| panic!("nothing requested {path}"))
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        // A plain drop would panic inside an async test.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
