//! What a session file holds.

use axum::{Router, http::header::SET_COOKIE, response::AppendHeaders, routing::get};
use pelorus_testkit::*;
use serde_json::{Value, json};

use crate::token_app::*;

#[test]
fn a_token_is_captured_from_every_kind_of_storage() {
    for (store, key) in
        [(LOCAL_STORAGE, "localStorage"), (SESSION_STORAGE, "sessionStorage"), (INDEXED_DB, "indexedDB")]
    {
        let (site, pelorus) = (TokenApp::in_store(store).start(), with_credentials());
        navigate(&pelorus, &site.url("/app"), &[]).exits(0);
        assert!(saved(&pelorus)["origins"][0][key][0].is_object(), "{key}");
        navigate(&with_only(&pelorus.read(FILE)), &site.url("/app"), &["--expect-text", "Inbox"]).exits(0);
        assert_eq!(site.count("POST", "/api/sign-in"), 1, "{key}");
    }
}

#[test]
fn the_sign_in_providers_origin_is_captured_too() {
    let site = TokenApp { provider: "{{other}}", ..TokenApp::in_store(LOCAL_STORAGE) }.start();
    let pelorus = with_credentials();
    navigate(&pelorus, &site.url("/app"), &["--trust-host", "localhost"]).exits(0);
    let storage_of = |origin: String| {
        let session = saved(&pelorus);
        let entry = session["origins"].as_array().unwrap().iter().find(|entry| entry["origin"] == origin);
        entry.map(|entry| entry["localStorage"].clone())
    };
    assert_eq!(storage_of(site.url("")), Some(json!([{"name": "token", "value": "token-1"}])));
    assert_eq!(storage_of(site.other_url("")), Some(json!([{"name": "provider", "value": "remembered"}])));

    // A later run that never visits the provider must not forget it.
    navigate(&pelorus, &site.url("/app"), &[]).exits(0);
    assert!(storage_of(site.other_url("")).is_some());
}

#[test]
fn cookies_keep_their_attributes_through_the_file() {
    let cookies = [
        "hidden=1; HttpOnly; SameSite=Strict",
        "lasting=2; Max-Age=86400; Path=/",
        "parted=3; Secure; SameSite=None; Partitioned; Path=/",
    ];
    let set = move || async move { (AppendHeaders(cookies.map(|cookie| (SET_COOKIE, cookie))), html("Set")) };
    let site = Site::builder().router(Router::new().route("/set", get(set))).page("/later", "Later").start();
    let pelorus = Pelorus::new();
    navigate(&pelorus, &site.url("/set"), &[]).exits(0);

    let cookie = |pelorus: &Pelorus, name: &str| -> Value {
        saved(pelorus)["cookies"].as_array().unwrap().iter().find(|cookie| cookie["name"] == name).unwrap().clone()
    };
    let hidden = cookie(&pelorus, "hidden");
    assert_eq!((&hidden["httpOnly"], &hidden["sameSite"]), (&json!(true), &json!("Strict")));
    assert_eq!(hidden["expires"].as_f64(), Some(-1.0));
    assert!(cookie(&pelorus, "lasting")["expires"].as_f64().unwrap() > 1e9);
    assert_eq!(cookie(&pelorus, "parted")["partitionKey"], "http://127.0.0.1");

    let later = with_only(&pelorus.read(FILE));
    navigate(&later, &site.url("/later"), &[]).exits(0);
    let request = site.wait_for_request("/later");
    assert!(["hidden=1", "lasting=2", "parted=3"].iter().all(|pair| request.header("cookie").unwrap().contains(pair)));
    assert_eq!([cookie(&later, "hidden"), cookie(&later, "parted")], [hidden, cookie(&pelorus, "parted")]);
}

#[test]
fn a_kept_open_browser_loads_and_saves_the_same_files() {
    let (site, first) = (TokenApp::in_store(INDEXED_DB).start(), with_credentials());
    navigate(&first, &site.url("/app"), &[]).exits(0);
    let kept = with_only(&first.read(FILE));
    kept.ok(&["open", &site.url("/app"), "--session", FILE]);
    assert!(kept.ok(&["snapshot"]).contains("Inbox"));
    kept.ok(&["save", "copy.json"]);
    navigate(&with_only(&kept.read("copy.json")), &site.url("/app"), &["--expect-text", "Inbox"]).exits(0);
}

#[test]
fn the_session_storage_of_an_origin_that_the_tab_has_left_is_kept() {
    let site = Site::pages(&[
        (
            "/away",
            "<script>report(sessionStorage.step); sessionStorage.step = 2; location = '{{origin}}/back'</script>",
        ),
        (
            "/back",
            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'\"><button>Pay the dues</button>",
        ),
    ]);
    let pelorus = Pelorus::new();
    pelorus.ok(&["open", &site.other_url("/away")]);
    pelorus.ok(&["save", FILE]);
    pelorus.run(&["click", &pelorus.find_ref("Pay")]).exits(0).never_says("tab");
    assert_eq!(pelorus.ok(&["tabs"]).lines().count(), 1);
    with_only(&pelorus.read(FILE)).ok(&["open", &site.other_url("/away"), "--session", FILE]);
    assert_eq!(site.events(), ["undefined", "2"]);
}

#[test]
fn a_token_that_is_encrypted_with_an_exportable_key_is_restored() {
    let site = TokenApp::in_store(ENCRYPTED).start();
    let pelorus = with_credentials();
    navigate(&pelorus, &site.url("/app"), &[]).exits(0);
    navigate(&with_only(&pelorus.read(FILE)), &site.url("/app"), &["--expect-text", "Inbox"]).exits(0);
}
