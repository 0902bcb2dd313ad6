//! Named browsers in one MCP server, a lasting profile, and the user's own browser.

use pelorus_testkit::{Pelorus, SampleApp, Site};
use serde_json::json;

use crate::{mcp::Client, service::Service};

#[test]
fn named_browsers_have_their_own_pages_and_cookies() {
    let site = Site::page("<script>document.write('had:' + document.cookie); document.cookie = 'seen=1'</script>");
    let pelorus = Pelorus::new();
    let mut client = Client::connect(&pelorus, &[]);
    let mut open = |path: &str, browser: &str| client.call("open", json!({"url": site.url(path), "browser": browser}));
    assert!(!open("/?a", "one").unwrap().contains("seen=1"));
    assert!(!open("/?b", "two").unwrap().contains("seen=1"));
    assert!(open("/?c", "one").unwrap().contains("seen=1"));
    assert!(open("/", "../up").unwrap_err().contains("letters"));
    assert!(client.call("command", json!({"line": "tabs", "browser": "two"})).unwrap().contains("/?b"));
    assert_eq!(client.call("command", json!({"line": "close", "browser": "two"})).unwrap(), "closed");
}

#[test]
fn a_new_name_is_no_way_to_try_a_refused_login_again() {
    let (app, pelorus) = (SampleApp::start(), Pelorus::new().credentials(SampleApp::USERNAME, "not-the-one"));
    let mut client = Client::connect(&pelorus, &["--url", &app.url("/")]);
    client.call("navigate", json!({"url": "/dashboard", "browser": "one"})).unwrap_err();
    client.call("command", json!({"line": "close", "browser": "one"})).unwrap_err();
    let refusal = client.call("navigate", json!({"url": "/dashboard", "browser": "two"})).unwrap_err();
    assert!(refusal.contains("a login has failed"), "{refusal}");
    assert_eq!(app.submissions(), 1);
}

#[test]
fn a_profile_keeps_a_login_between_runs_and_serves_one_browser_at_a_time() {
    let (app, pelorus) = (SampleApp::start(), Pelorus::new());
    let login = pelorus.command(&["navigate", &app.url("/dashboard"), "--profile", "profile"]);
    login.env("PELORUS_USERNAME", SampleApp::USERNAME).env("PELORUS_PASSWORD", SampleApp::PASSWORD).run().exits(0);
    pelorus.run(&["open", &app.url("/dashboard"), "--profile", "profile"]).exits(0).says("Signed in as");
    pelorus.run(&["navigate", &app.url("/about"), "--profile", "profile"]).exits(2).says("is using the profile");
    pelorus.run(&["navigate", &app.url("/dashboard")]).exits(1);
    assert_eq!(pelorus.read("profile/.gitignore"), "*\n");
}

#[test]
fn attach_uses_the_logins_in_a_tab_of_its_own_and_saves_only_that_site() {
    let bank = Site::page("<script>document.cookie = 'bank=1'; report('open')</script>");
    let home = format!(
        "<title>Theirs</title><script>document.cookie = 'app=1'; location = '{}'</script>",
        bank.other_url("/")
    );
    let app = Site::pages(&[
        ("/", &home),
        ("/mine", "<a href=/popup target=_blank>More</a><script>document.write('has ' + document.cookie)</script>"),
        ("/popup", "<h1>Popup</h1><a href=/mine download>Chart</a>"),
    ]);
    let pelorus = Pelorus::new();
    pelorus.run(&["open", &app.url("/mine"), "--attach"]).exits(2).says("chrome://inspect/#remote-debugging");
    let chromium = Service::chromium(&pelorus, "../home/.config/chromium", &app.url("/"));
    bank.wait_for_event("open");

    pelorus.run(&["open", &app.url("/mine"), "--attach"]).exits(0).says("has app=1");
    pelorus.run(&["click", "More"]).exits(0).says("Popup");
    assert_eq!(pelorus.ok(&["tabs"]).lines().count(), 2);
    pelorus.run(&["click", "Chart"]).exits(0).says("your own browser is in charge");
    pelorus.ok(&["save", "session.json"]);
    let session = pelorus.read("session.json");
    assert!(session.contains("\"app\"") && !session.contains("\"bank\""), "{session}");
    pelorus.ok(&["close"]);
    crate::support::eventually(|| {
        if chromium.pages() == [bank.other_url("/")] { Ok(()) } else { Err(format!("{:?}", chromium.pages())) }
    });
    assert_eq!(bank.count("GET", "/"), 1);
}

#[test]
fn a_found_file_cannot_attach_name_a_profile_or_allow_script() {
    let pelorus = Pelorus::new();
    for line in ["attach = true", "profile = 'here'", "allow_script = true"] {
        pelorus.write("pelorus.toml", line);
        pelorus.run(&["tabs"]).exits(2).says("--config");
    }
}
