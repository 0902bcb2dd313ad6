//! Many URLs behind one sign-in.

use axum::{Router, http::StatusCode, routing::get};
use pelorus_testkit::{Output, Pelorus, SampleApp, Site, free_port};

use crate::gate::{FIELDS, member};

fn navigate(pelorus: &Pelorus, site: &Site, paths: &[&str]) -> Output {
    pelorus.command(&["navigate", "--json", "--session", "s.json"]).args(paths.iter().map(|path| site.url(path))).run()
}

fn outcomes(output: &Output, site: &Site, paths: &[&str]) -> Vec<String> {
    let verdicts = output.json_lines();
    assert_eq!(verdicts.len(), paths.len());
    let outcome = |path| {
        verdicts.iter().find(|verdict| verdict["url"] == site.url(path)).unwrap()["outcome"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    paths.iter().copied().map(outcome).collect()
}

#[test]
fn one_sign_in_serves_every_url_and_the_session_is_kept_although_some_fail() {
    let app = SampleApp::start();
    let paths = ["/about", "/berths/1", "/berths/2", "/missing", "/berths/3", "/login", "/dashboard"];
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    let output = navigate(&pelorus, &app, &paths).exits(1);
    assert_eq!(
        outcomes(&output, &app, &paths),
        ["reached", "reached", "reached", "failed", "reached", "stopped", "reached"]
    );
    assert_eq!(app.submissions(), 1);
    assert!(pelorus.read("s.json").contains("session"));
}

#[test]
fn a_refused_sign_in_is_not_tried_again_for_the_others() {
    let app = SampleApp::start();
    let paths = ["/berths/1", "/berths/2", "/about", "/berths/3"];
    let output = navigate(&Pelorus::new().credentials(SampleApp::USERNAME, "wrong-password-1"), &app, &paths).exits(1);
    assert_eq!(outcomes(&output, &app, &paths), ["stopped", "stopped", "reached", "stopped"]);
    assert_eq!(app.submissions(), 1);
}

#[test]
fn a_token_in_session_storage_is_shared_with_the_other_tabs() {
    let app = format!(
        "<main id=app>{FIELDS}<button onclick=\"report('in'); sessionStorage.token = 1; show()\">Verder</button></main>
        <script>const show = () => sessionStorage.token && (app.innerHTML = '<h1>The tide tables are inside</h1>'); show()</script>"
    );
    let site = Site::pages(&[("/a", &app), ("/b", &app), ("/c", &app)]);
    navigate(&member(), &site, &["/a", "/b", "/c"]).exits(0);
    assert_eq!(site.events(), ["in"]);
}

#[test]
fn a_hung_url_does_not_spoil_the_next() {
    let site =
        Site::pages(&[("/hung", "<script>for (;;);</script>"), ("/fine", "<h1>Tide tables for the whole year</h1>")]);
    let output = Pelorus::new()
        .run(&["navigate", "--json", "--jobs", "1", "--timeout", "10", &site.url("/hung"), &site.url("/fine")])
        .exits(1);
    assert_eq!(outcomes(&output, &site, &["/hung", "/fine"]), ["failed", "reached"]);
}

#[test]
fn wait_up_outlasts_a_closed_port_and_then_a_503() {
    let port = free_port();
    let pelorus = Pelorus::new();
    let mut running = pelorus.command(&["navigate", &format!("http://127.0.0.1:{port}/"), "--wait-up", "100"]).spawn();
    running.wait_for_stderr("to come up");
    let answers = std::sync::Arc::new(std::sync::atomic::AtomicU32::new(0));
    let answer = async move || match answers.fetch_add(1, std::sync::atomic::Ordering::Relaxed) {
        0 | 1 => (StatusCode::SERVICE_UNAVAILABLE, "starting"),
        _ => (StatusCode::OK, "up and running"),
    };
    let _site = Site::builder().router(Router::new().route("/", get(answer))).port(port).start();
    running.finish().exits(0);
}

#[test]
fn wait_up_does_not_wait_for_a_fault_that_no_start_up_mends() {
    let site = Site::builder().redirect("/", "/").start();
    let output = Pelorus::new().run(&["navigate", &site.url("/"), "--wait-up", "1000"]);
    output.exits(1).says("redirect loop").never_says("to come up");
}
