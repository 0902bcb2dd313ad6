//! Session files as they are found on disk.

use std::os::unix::fs::PermissionsExt;

use pelorus_testkit::*;
use serde_json::json;

use crate::token_app::*;

#[test]
fn only_its_owner_can_read_it_even_if_the_old_one_was_open_to_all() {
    let (app, pelorus) = (SampleApp::start(), with_credentials());
    let path = pelorus.write(FILE, "");
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o644)).unwrap();
    navigate(&pelorus, &app.url("/dashboard"), &[]).exits(0);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(!pelorus.read(FILE).contains(SampleApp::PASSWORD));
}

#[test]
fn a_file_that_is_no_session_is_named_never_quoted_and_left_alone() {
    let (app, pelorus) = (SampleApp::start(), with_credentials());
    let texts = [
        r#"{"cookies": [{"name": "hush-hush"#,
        r#"{"cookies": "hush-hush"}"#,
        r#"{"name": "hush-hush"}"#,
        "[]",
        "hush-hush",
    ];
    for text in texts {
        pelorus.write(FILE, text);
        navigate(&pelorus, &app.url("/dashboard"), &[]).exits(2).says(FILE).never_says("hush-hush");
        assert_eq!(pelorus.read(FILE), text);
    }
    assert!(app.requests().is_empty());
}

#[test]
fn it_loads_as_windows_editors_save_it() {
    let (app, pelorus) = (SampleApp::start(), with_credentials());
    navigate(&pelorus, &app.url("/dashboard"), &[]).exits(0);
    let text = format!("\u{feff}{}", pelorus.read(FILE).replace('\n', "\r\n"));
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let later = Pelorus::new();
        later.write(FILE, bytes);
        navigate(&later, &app.url("/dashboard"), &[]).exits(0);
    }
}

#[test]
fn a_cookie_that_has_run_out_is_harmless_and_one_that_no_browser_takes_is_named() {
    let (app, pelorus) = (SampleApp::start(), with_credentials());
    navigate(&pelorus, &app.url("/dashboard"), &[]).exits(0);
    let with_cookie = |cookie| {
        let mut session = saved(&pelorus);
        session["cookies"].as_array_mut().unwrap().push(cookie);
        navigate(&with_only(&session.to_string()), &app.url("/dashboard"), &[])
    };
    with_cookie(json!({"name": "old", "value": "1", "domain": "127.0.0.1", "path": "/", "expires": 1})).exits(0);
    let insecure = json!({"name": "__Host-id", "value": "1", "domain": ".example.test", "path": "/"});
    with_cookie(insecure).exits(2).says(FILE).says("__Host-id");
}

#[test]
fn keys_that_pelorus_does_not_know_are_kept() {
    let site = Site::page("<h1>The tide tables for this week</h1>");
    let cookie = json!({"name": "a", "value": "1", "domain": "127.0.0.1", "path": "/", "priority": "High"});
    let origin = json!({"origin": "https://files.invalid", "localStorage": [], "opfs": [1]});
    let pelorus = with_only(&json!({"cookies": [cookie], "origins": [origin], "owner": {"team": 7}}).to_string());
    navigate(&pelorus, &site.url("/"), &[]).exits(0).says("saved the session");
    let file = saved(&pelorus);
    assert_eq!((&file["owner"], &file["cookies"][0]["priority"]), (&json!({"team": 7}), &json!("High")));
    assert_eq!(file["origins"], json!([origin]));
}

#[test]
fn the_default_file_is_ignored_by_git() {
    let (app, pelorus) = (SampleApp::start(), with_credentials());
    pelorus.program("git", &["init", "--quiet"]).run().exits(0);
    pelorus.ok(&["navigate", &app.url("/dashboard"), "--session"]);
    assert!(pelorus.read("output/session.json").contains("cookies"));
    assert_eq!(pelorus.program("git", &["status", "--porcelain"]).run().exits(0).stdout, "");
}

#[test]
fn the_verdict_says_when_the_session_expires() {
    let site = Site::page("<h1>The tide tables for this week</h1>");
    let cookie = |name, expires: u64| json!({"name": name, "value": "1", "domain": "127.0.0.1", "path": "/", "expires": expires});
    let tomorrow = jiff::Timestamp::now().as_second().cast_unsigned() + 86_400;
    let pelorus =
        with_only(&json!({"cookies": [cookie("sessionid", tomorrow), cookie("theme", tomorrow - 60)]}).to_string());
    let verdict = navigate(&pelorus, &site.url("/"), &[]).exits(0).json();
    let expires: jiff::Timestamp = verdict["session_expires"].as_str().unwrap().parse().unwrap();
    assert_eq!(expires.as_second().cast_unsigned(), tomorrow);
}

#[test]
fn stored_text_with_half_a_surrogate_pair_comes_back_as_it_was() {
    let site = Site::page(
        r"<h1>Tide tables</h1><script>report(escape(localStorage.packed)); localStorage.packed = 'a\ud9c1b'</script>",
    );
    let pelorus = Pelorus::new();
    for _ in 0..2 {
        navigate(&pelorus, &site.url("/"), &[]).exits(0);
    }
    assert!(pelorus.read(FILE).contains(r"a\ud9c1b"));
    assert_eq!(site.events().last().unwrap(), "a%uD9C1b");
}

#[test]
fn save_does_not_replace_a_file_that_is_no_session() {
    let visit = pelorus_testkit::Visit::page("<h1>Tides</h1>");
    for text in [r#"{"name": "harbour"}"#, "High water is at six."] {
        visit.pelorus.write("notes.json", text);
        visit.pelorus.run(&["save", "notes.json"]).exits(2).says("notes.json");
        assert_eq!(visit.pelorus.read("notes.json"), text);
    }
}
