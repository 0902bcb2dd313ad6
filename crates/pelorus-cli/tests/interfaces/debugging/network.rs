//! Errors that come unasked, the console, requests, mocks and HAR files.

use axum::{
    Router,
    http::{StatusCode, header::CACHE_CONTROL},
    routing::get,
};
use pelorus_testkit::{Pelorus, SampleApp, Site, Visit};
use serde_json::{Value, json};

#[test]
fn open_and_each_step_name_the_errors_that_they_caused() {
    let other = Site::builder().file("/ad.js", "text/javascript", "console.error('a'); console.error('b')").start();
    let site = Site::page(&format!(
        r#"<script>console.log('early'); missing()</script><script src="{}"></script>
        <button onclick="Promise.reject(Error('no stock'))">Reject</button>
        <button onclick="console.error('bad total')">Log</button>"#,
        other.other_url("/ad.js")
    ));
    let pelorus = Pelorus::new();
    let opened = pelorus.run(&["open", &site.url("/")]).exits(0);
    opened.says("uncaught ReferenceError: missing is not defined (/:").says("third parties had 2 failures: localhost");
    pelorus.run(&["click", "Reject"]).exits(0).says("unhandled rejection: Error: no stock").never_says("missing");
    pelorus.run(&["click", "Log", "--quiet"]).says("console error: bad total").never_says("no stock");
    pelorus.run(&["console"]).says("log: early").says("error: bad total");
    pelorus.run(&["console", "--errors"]).says("no stock").never_says("early");
}

#[test]
fn frames_and_workers_are_heard_too() {
    let inner = Site::builder().page("/", "<script>console.log('framed'); fetch('/in-frame')</script>").start();
    let page = format!("<iframe src={}></iframe><script>new Worker('/worker.js')</script>", inner.other_url("/"));
    let worker = "console.log('working'); fetch('/in-worker').then(() => fetch('/done'))";
    let visit = Visit::site(Site::builder().page("/", &page).file("/worker.js", "text/javascript", worker).start());
    visit.site.wait_for_request("/done");
    inner.wait_for_request("/in-frame");
    visit.command(&["console"]).says("log: framed").says("[iframe]").says("log: working").says("[worker]");
    visit.command(&["requests"]).says("/in-frame").says("/in-worker 404");
    visit.command(&["requests", "--failed"]).says("/in-worker").never_says("/worker.js");
}

#[test]
fn a_long_list_leaves_out_the_files_that_loaded_and_a_long_body_is_cut() {
    let page = "<script>fetch('/api'); for (let n = 0; n < 60; n++) import('/part.js?' + n)</script>";
    let site = Site::builder().page("/", page).file("/part.js", "text/javascript", "");
    let visit = Visit::site(site.file("/api", "text/plain", "x ".repeat(6000) + "the end").start());
    visit.command(&["requests"]).says("2: GET /api 200 fetch").says("# 60 more requests").never_says("part.js");
    assert_eq!(visit.command(&["requests", "part.js", "--all", "--json"]).json_lines().len(), 60);
    visit.command(&["request", "2"]).says("cut after 10000 bytes").never_says("the end");
    visit.command(&["request", "2", "--full"]).says("the end");
    visit.pelorus.run(&["request", "999"]).exits(1).says("no request 999");
    visit.pelorus.run(&["request", "/other"]).exits(1).says("no request matches");
}

#[test]
fn an_answer_that_the_page_does_not_read_is_neither_pending_nor_failed() {
    let answer = (StatusCode::INTERNAL_SERVER_ERROR, [(CACHE_CONTROL, "no-store")], "no such column");
    let api = Router::new().route("/api", get(move || std::future::ready(answer.clone())));
    let visit = Visit::site(Site::builder().page("/", "<script>fetch('/api')</script>").router(api).start());
    visit.command(&["requests"]).says("GET /api 500 fetch");
    visit.command(&["request", "/api"]).says("no such column");
}

#[test]
fn a_mock_lasts_across_navigations_and_is_marked_wherever_it_shows() {
    let page = "<script>fetch('/api/stock').then((it) => it.text(), () => 'lost').then((text) => document.body.append(text))</script><p>Stock</p>";
    let visit = Visit::site(Site::builder().page("/", page).file("/api/stock", "text/plain", "real").start());
    visit.command(&["mock", "**/api/*", "--body", "made up"]);
    visit.command(&["reload"]).says("made up").says("mocked: ");
    visit.command(&["requests", "stock"]).says("[mocked]");
    visit.command(&["mock", "**/api/*", "--status", "503"]);
    visit.command(&["reload"]).says("(503, mocked)");
    visit.command(&["mock", "**/api/*", "--abort"]);
    visit.command(&["reload"]).says("lost");
    assert_eq!(visit.site.count("GET", "/api/stock"), 1);

    visit.command(&["mock", "**/api/*", "--delay", "300"]);
    visit.command(&["reload"]).says("real");
    assert!(visit.command(&["request", "stock", "--json"]).json()["duration_ms"].as_u64().unwrap() >= 300);
    visit.command(&["mock", "--clear"]).says("no mocks");
    visit.command(&["reload"]).never_says("mocked");
    visit.pelorus.run(&["mock", "/a", "--status", "42"]).exits(2).says("from 200 to 599");
    visit.pelorus.run(&["mock", "/a"]).exits(2).says("--status");
}

#[test]
fn credentials_and_tokens_are_masked_in_a_request_and_in_a_har_file() {
    let page = r#"<button onclick="fetch('/api?access_token=tide-4471-abcdefgh', {method: 'POST', body: JSON.stringify({password: 'slack' + '-water', n: 7}),
        headers: {Authorization: 'Bearer buoy' + '-9932-ijklmnop'}})">Send</button><script>document.cookie = 'sid=reef' + '-5150-qrstuvwx'</script>"#;
    let answer = r#"{"refresh_token": "cove-8080-yzabcdef"}"#;
    let (site, pelorus) = (Site::builder().page("/", page).status("/api", 200, answer).start(), Pelorus::new());
    pelorus.ok(&["open", &site.url("/"), "--har", "run.har"]);
    pelorus.ok(&["click", "Send"]);
    let shown = pelorus.run(&["request", "/api"]).exits(0).says("Bearer {{token}}").says(r#""n":7"#).stdout;
    pelorus.ok(&["close"]);
    let har = pelorus.read("run.har");
    assert!(har.contains("refresh_token"), "{har}");
    for secret in ["tide-4471", "slack-water", "buoy-9932", "reef-5150", "cove-8080"] {
        assert!(!shown.contains(secret) && !har.contains(secret), "{secret} in {shown}\n{har}");
    }
}

#[test]
fn a_job_writes_the_requests_of_its_login_and_of_every_url_as_har() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    pelorus.ok(&["navigate", &app.url("/dashboard"), &app.url("/about"), "--har", "out/run.har"]);
    let text = pelorus.read("out/run.har");
    let har: Value = serde_json::from_str(&text).unwrap();
    let entries = har["log"]["entries"].as_array().unwrap();
    let login = entries.iter().find(|entry| entry["request"]["method"] == "POST").expect(&text);
    assert!(login["request"]["postData"]["text"].as_str().unwrap().contains("{{password}}"));
    assert!(entries.iter().any(|entry| entry["request"]["url"] == json!(app.url("/about"))));
    assert!(!text.contains(SampleApp::PASSWORD));
}

#[test]
fn a_token_in_the_source_of_a_page_leaves_the_har_file_once_it_is_sent() {
    let site = Site::page(
        r#"<button onclick="fetch('/', {headers: {authorization: 'Bearer ' + this.dataset.x}})" data-x=r33f5150c0ve8080k9x>Send</button>"#,
    );
    let pelorus = Pelorus::new();
    pelorus.ok(&["open", &site.url("/"), "--har", "run.har"]);
    pelorus.ok(&["click", "Send"]);
    pelorus.ok(&["close"]);
    let har = pelorus.read("run.har");
    assert!(har.contains("data-x={{token}}") && !har.contains("r33f5150"), "{har}");
}
