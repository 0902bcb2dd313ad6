//! A session that works goes on working, whatever a run does with it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use axum::{Router, http::StatusCode, routing::get};
use pelorus_testkit::*;
use serde_json::json;

use crate::token_app::*;

/// A site whose token is good for one use, and a pelorus that has only its session.
fn rotating(store: &'static str) -> (Site, Pelorus) {
    let (site, first) = (TokenApp { rotates: true, ..TokenApp::in_store(store) }.start(), with_credentials());
    navigate(&first, &site.url("/app"), &[]).exits(0);
    (site, with_only(&first.read(FILE)))
}

fn list(pelorus: &Pelorus, site: &Site) -> Invocation {
    pelorus.command(&["navigate", "--session", FILE]).args((0..5).map(|page| site.url(&format!("/app?page={page}"))))
}

#[test]
fn a_list_never_sends_one_token_twice() {
    for store in [LOCAL_STORAGE, SESSION_STORAGE] {
        let (site, pelorus) = rotating(store);
        list(&pelorus, &site).run().exits(0);
        navigate(&pelorus, &site.url("/app"), &[]).exits(0);
    }
}

#[test]
fn a_list_that_logs_in_does_so_once() {
    let site = TokenApp { rotates: true, ..TokenApp::in_store(SESSION_STORAGE) }.start();
    let pelorus = with_credentials();
    list(&pelorus, &site).run().exits(0);
    navigate(&with_only(&pelorus.read(FILE)), &site.url("/app"), &[]).exits(0);
    assert_eq!(site.count("POST", "/api/sign-in"), 1);
}

#[test]
fn runs_that_share_the_file_take_turns() {
    let (site, pelorus) = rotating(LOCAL_STORAGE);
    for run in [(); 2].map(|()| list(&pelorus, &site).spawn()) {
        run.finish().exits(0);
    }
    navigate(&pelorus, &site.url("/app"), &[]).exits(0);
}

#[test]
fn the_new_token_is_kept_after_a_failure_and_after_close() {
    let (site, pelorus) = rotating(LOCAL_STORAGE);
    navigate(&pelorus, &site.url("/app"), &["--expect-url", "**/invoices"]).exits(1);
    pelorus.run(&["open", &site.url("/app"), "--session", FILE]).exits(0).says("Inbox");
    pelorus.ok(&["close"]);
    navigate(&pelorus, &site.url("/app"), &[]).exits(0);
}

#[test]
fn a_token_that_the_application_drops_in_an_outage_stays_in_the_file() {
    let is_down = Arc::new(AtomicBool::new(true));
    let down = Arc::clone(&is_down);
    let me = move || async move { if down.load(SeqCst) { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::OK } };
    let app = "<h1>Two orders wait for the tide</h1><script type=module>
        if (!localStorage.token || !(await fetch('/me')).ok) localStorage.clear(), location = '/about'</script>";
    let site = Site::builder().page("/app", app).page("/about", "<h1>About the harbour office</h1>");
    let site = site.router(Router::new().route("/me", get(me))).start();
    let origin = json!({"origin": site.url(""), "localStorage": [{"name": "token", "value": "token-1"}]});
    let pelorus = with_only(&json!({"origins": [origin]}).to_string());
    navigate(&pelorus, &site.url("/app"), &[&site.url("/about")]).exits(1);
    is_down.store(false, SeqCst);
    navigate(&pelorus, &site.url("/app"), &[]).exits(0);
}
