//! The log of a tab's requests and console, against a real browser.
#![cfg(test)]

use std::time::Duration;

use axum::{Router, extract::WebSocketUpgrade, routing::get};
use pelorus_aria::Snapshot;
use pelorus_browser::{Browser, BrowserOptions, BrowserPage, ContextOptions};
use pelorus_core::{
    Action, BoundAction, Level, NetError, NetRequest, Page, Realm, RequestState, ResourceKind, Since, Traffic,
};
use pelorus_testkit::{HANG_GUARD, Site};

async fn open(page: &mut BrowserPage, url: String) {
    page.act(&BoundAction::new(Action::Open { url }, &Snapshot::default()).unwrap()).await.unwrap();
}

/// Opens each path in turn, and gives the last document's traffic once it is `complete`.
async fn traffic(site: &Site, paths: &[&str], complete: impl Fn(&Traffic) -> bool) -> Traffic {
    let browser = Browser::start(&BrowserOptions::default()).await.unwrap();
    let mut page = browser.context(ContextOptions::default()).await.unwrap().page().await.unwrap();
    for path in paths {
        open(&mut page, site.url(path)).await;
    }
    let started = std::time::Instant::now();
    while !complete(&page.traffic(Since::Document)) {
        assert!(started.elapsed() < HANG_GUARD, "{:#?}", page.traffic(Since::Document));
        page.settle(Duration::from_millis(100)).await.unwrap();
    }
    page.traffic(Since::Document)
}

#[tokio::test]
async fn the_requests_of_a_document_are_logged_with_their_kind_realm_and_end() {
    let other = Site::builder().status("/no-cors", 500, "").start();
    let page = format!(
        "<script src=/missing.js></script><iframe src=/frame></iframe><script>
         fetch('/api', {{ method: 'POST' }}); fetch('{}').catch(() => {{}}); new Worker('/worker.js');
         for (const path of ['open', 'broken']) new WebSocket(`ws://${{location.host}}/${{path}}`)</script>",
        other.url("/no-cors")
    );
    let site = Site::builder()
        .page("/earlier", "<img src=/earlier.png>")
        .redirect("/old", "/")
        .page("/", &page)
        .page("/frame", "<script>fetch('/from-frame')</script>")
        .file("/worker.js", "text/javascript", "fetch('/from-worker').then(answer => answer.text())")
        .status("/api", 503, "")
        .status("/broken", 502, "")
        .router(Router::new().route("/open", get(async |socket: WebSocketUpgrade| socket.on_upgrade(async |_| {}))))
        .start();

    let expected = [
        ("/old", ResourceKind::Document, Realm::Page, 303),
        ("/", ResourceKind::Document, Realm::Page, 200),
        ("/missing.js", ResourceKind::Script, Realm::Page, 404),
        ("/frame", ResourceKind::Document, Realm::Frame, 200),
        ("/from-frame", ResourceKind::Fetch, Realm::Frame, 404),
        ("/from-worker", ResourceKind::Fetch, Realm::Worker, 404),
        ("/api", ResourceKind::Fetch, Realm::Page, 503),
        ("/no-cors", ResourceKind::Fetch, Realm::Page, 500),
        ("/open", ResourceKind::Socket, Realm::Page, 101),
        ("/broken", ResourceKind::Socket, Realm::Page, 502),
    ];
    let has_all = |traffic: &Traffic| {
        // The status that CORS hides may come before the request ends.
        let has_ended = |request: &NetRequest| request.url.ends_with("/no-cors") && request.error().is_some();
        traffic.requests.iter().any(has_ended)
            && expected.iter().all(|(path, kind, realm, status)| {
                let mut requests = traffic.requests.iter().filter(|request| request.url.ends_with(path));
                requests.any(|request| (request.kind, request.realm, request.status) == (*kind, *realm, Some(*status)))
            })
    };
    let Traffic { requests, .. } = traffic(&site, &["/earlier", "/old"], has_all).await;

    assert!(!requests.iter().any(|request| request.url.contains("earlier")), "{requests:#?}");
    let hidden = requests.iter().find(|request| request.url.ends_with("/no-cors")).unwrap();
    assert!(matches!(hidden.state, RequestState::Failed(NetError::Blocked(_))), "{hidden:?}");
    assert_eq!(requests[1].mime, "text/html");
}

#[tokio::test]
async fn errors_are_logged_with_their_source_and_a_rejection_that_is_handled_late_is_not() {
    let script = "console.warn('%s of %d', 'one', 2, { a: [1], b: 'x' });
const late = Promise.reject(new Error('handled')); setTimeout(() => late.catch(() => console.log('end')), 50);
Promise.reject(new RangeError('nobody'));
new Worker('/worker.js');
null.length";
    let site = Site::builder()
        .page("/", "<script src=/app.js></script><iframe src=/frame></iframe>")
        .page("/frame", "<script src=/frame.js></script>")
        .file("/frame.js", "text/javascript", "console.error('framed')")
        .file("/app.js", "text/javascript", script)
        .file("/worker.js", "text/javascript", "console.log('working')")
        .start();

    let expected = [
        (Level::Warning, Realm::Page, r#"one of 2 {a: Array(1), b: "x"}"#, 1),
        (Level::Log, Realm::Page, "end", 2),
        (Level::Rejection, Realm::Page, "RangeError: nobody", 3),
        (Level::Exception, Realm::Page, "TypeError: Cannot read properties of null (reading 'length')", 5),
        (Level::Error, Realm::Frame, "framed", 1),
        (Level::Log, Realm::Worker, "working", 1),
    ];
    let is_exactly_that = |Traffic { messages, .. }: &Traffic| {
        let facts = messages.iter().map(|it| (it.level, it.realm, it.text.as_str(), it.source().unwrap().line));
        messages.len() == expected.len() && expected.iter().all(|wanted| facts.clone().any(|found| found == *wanted))
    };
    traffic(&site, &["/"], is_exactly_that).await;
}
