//! The browser that stays open between commands.

use std::{fs, os::unix::fs::PermissionsExt};

use pelorus_testkit::{Invocation, Pelorus, SampleApp, Signal, Site, find_ref};

use crate::support::{long_page, mode, watched};

const PAGE: &str =
    r#"<h1>Here</h1><button onclick="this.after('Saved')">Save</button><input type=file aria-label=Photo>"#;

#[test]
fn open_shows_the_page_and_an_action_shows_its_step_and_diff() {
    let site = Site::page(PAGE);
    let pelorus = Pelorus::new();
    let page = pelorus.ok(&["open", &format!("127.0.0.1:{}", site.port())]);
    assert!(page.starts_with(&format!("navigated to {} (200)\n", site.url("/"))), "{page}");
    let save = find_ref(&page, r#"button "Save""#);
    pelorus.run(&["click", &save]).exits(0).says("CLICK role:button \"Save\"\n").says("Saved");
    let again = pelorus.run(&["click", &save, "--json"]).exits(0).json();
    assert!(again["diff"].as_str().unwrap().contains("Saved"), "{again}");
    assert_eq!(pelorus.run(&["click", "e999", "--json"]).exits(1).json()["code"], "stale-ref");
}

#[test]
fn each_name_is_a_browser_of_its_own_until_it_is_closed() {
    let site = Site::page(PAGE);
    let (pelorus, watch) = watched();
    pelorus.ok(&["--name", "one", "open", &site.url("/")]);
    let (browser, keeper) = (watch.browser(), watch.browser().parent().unwrap());
    pelorus.run(&["--name", "two", "snapshot"]).exits(0).never_says("Here");
    pelorus.run(&["snapshot", "--name", "one"]).says("Here");
    pelorus.ok(&["--name", "one", "close"]);
    browser.wait_for_end();
    keeper.wait_for_end();
    pelorus.run(&["--name", "one", "close"]).exits(0).says("no browser named one");
}

#[test]
fn first_commands_that_race_share_one_browser() {
    let pelorus = Pelorus::new();
    let racers: Vec<_> =
        (0..6).map(|_| pelorus.command(&["js", "window.count = (window.count ?? 0) + 1"]).spawn()).collect();
    for racer in racers {
        racer.finish().exits(0);
    }
    assert_eq!(pelorus.js("count"), 6);
}

#[test]
fn only_its_owner_can_use_the_socket() {
    let pelorus = Pelorus::new();
    pelorus.ok(&["--name", "mine", "tabs"]);
    let folder = pelorus.root().join("run/pelorus");
    assert_eq!((mode(&folder), mode(&folder.join("mine.sock"))), (0o700, 0o600));
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
    pelorus.run(&["--name", "mine", "tabs"]).exits(2).says("can't be trusted");
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o700)).unwrap();
}

#[test]
fn a_runtime_folder_too_long_for_a_socket_still_works() {
    let pelorus = Pelorus::new();
    let long = pelorus.root().join("x".repeat(120));
    fs::create_dir(&long).unwrap();
    assert_eq!(pelorus.env("XDG_RUNTIME_DIR", long).js("1 + 1"), 2);
}

#[test]
fn an_idle_browser_ends_itself() {
    let (pelorus, watch) = watched();
    pelorus.ok(&["tabs", "--idle-timeout", "0.1"]);
    watch.browser().wait_for_end();
    pelorus.run(&["tabs"]).exits(0).never_says("died");
}

#[test]
fn after_its_keeper_is_killed_the_next_command_says_so_and_saves_no_empty_session() {
    let site = Site::page(PAGE);
    let (pelorus, watch) = watched();
    pelorus.ok(&["open", &site.url("/")]);
    watch.browser().parent().unwrap().kill();
    watch.browser().wait_for_end();
    pelorus.write("session.json", "precious");
    pelorus.run(&["save", "session.json"]).exits(1).says("had died");
    assert_eq!(pelorus.read("session.json"), "precious");
}

#[test]
fn a_browser_that_cannot_start_leaves_nothing_in_the_way() {
    let pelorus = Pelorus::new();
    pelorus.run(&["tabs", "--browser", "/no/such/browser"]).exits(2).says("/no/such/browser");
    pelorus.run(&["tabs"]).exits(0).never_says("died");
    pelorus.run(&["tabs", "--proxy", "127.0.0.1:1"]).exits(2).says("run `close` first");
}

#[test]
fn paths_are_relative_to_each_callers_folder() {
    let site = Site::page(PAGE);
    let pelorus = Pelorus::new();
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.write("inner/photo.txt", "12345");
    let inside = |arguments: &[&str]| {
        let mut command = pelorus.command(arguments).into_command();
        command.current_dir(pelorus.dir().join("inner"));
        Invocation::new(command).run().exits(0)
    };
    inside(&["upload", &pelorus.find_ref("Photo"), "photo.txt"]);
    inside(&["screenshot", "page.png"]);
    assert_eq!(pelorus.js("document.querySelector('input').files[0].size"), 5);
    assert!(fs::read(pelorus.dir().join("inner/page.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn an_interrupted_caller_cancels_its_command() {
    let site = Site::builder().page("/", PAGE).never("/slow").start();
    let pelorus = Pelorus::new();
    let slow = pelorus.command(&["open", &site.url("/slow"), "--timeout", "600"]).spawn();
    site.wait_for_request("/slow");
    slow.signal(Signal::INT);
    slow.finish();
    pelorus.ok(&["snapshot"]);
    pelorus.run(&["open", &site.url("/")]).exits(0).says("Here").never_says("died");
}

#[test]
fn a_large_page_or_diff_is_cut_short_and_snapshot_has_it_all() {
    let site = Site::pages(&[("/", "<a href=/large>Large</a>"), ("/large", &long_page())]);
    let pelorus = Pelorus::new();
    pelorus.ok(&["open", &site.url("/")]);
    for said in [pelorus.ok(&["click", &pelorus.find_ref("link")]), pelorus.ok(&["open", &site.url("/large")])] {
        assert!(said.len() < 9000 && said.contains("more lines"), "{said}");
    }
    pelorus.run(&["snapshot"]).says("Item 2999");
}

#[test]
fn a_secret_is_typed_by_its_placeholder_and_masked_in_what_comes_back() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    pelorus.ok(&["open", &app.url("/login")]);
    pelorus.ok(&["fill", &pelorus.find_ref("textbox \"Email\""), "{{username}}"]);
    pelorus.ok(&["fill", &pelorus.find_ref("textbox \"Password\""), "{{password}}"]);
    assert_eq!(pelorus.js("({typed: document.querySelector('[type=password]').value})")["typed"], "{{password}}");
    let thrown = "(() => { throw new Error(document.querySelector('[type=password]').value) })()";
    pelorus.run(&["js", thrown]).exits(1).never_says(SampleApp::PASSWORD);
    pelorus.run(&["act", "Click Sign in"]).exits(0).says("CLICK role:button \"Sign in\"").says("Signed in as");
    pelorus.ok(&["save", "session.json"]);
    pelorus.run(&["--name", "other", "open", &app.url("/dashboard"), "--session", "session.json"]).says("Signed in as");
}

#[test]
fn headers_are_sent_even_if_the_first_command_named_no_site() {
    let site = Site::page(PAGE);
    let pelorus = Pelorus::new().env("PELORUS_HEADER", "X-Stage: blue");
    pelorus.ok(&["tabs"]);
    pelorus.ok(&["open", &site.url("/")]);
    assert_eq!(site.wait_for_request("/").header("x-stage"), Some("blue"));
}

#[test]
fn a_timeout_limits_only_its_own_command() {
    let site = Site::builder().delayed("/", 1000, PAGE).start();
    let pelorus = Pelorus::new();
    pelorus.run(&["wait", "Never", "--timeout", "0.2"]).exits(1).says("timed out");
    pelorus.run(&["open", &site.url("/")]).exits(0).says("Here");
}

#[test]
fn a_command_that_times_out_in_the_queue_is_never_run() {
    let site = Site::builder().page("/", PAGE).never("/slow").start();
    let pelorus = Pelorus::new();
    pelorus.ok(&["open", &site.url("/")]);
    let slow = pelorus.command(&["js", "fetch('/slow')", "--timeout", "600"]).spawn();
    site.wait_for_request("/slow");
    pelorus.run(&["js", "window.ran = true", "--timeout", "0.1"]).exits(2).says("has not answered");
    slow.signal(Signal::INT);
    slow.finish();
    assert_eq!(pelorus.js("window.ran ?? false"), false);
}
