//! `emulate`, and the same as options.

use pelorus_testkit::{Pelorus, Site, Visit};
use serde_json::json;

const PAGE: &str = "<meta name=viewport content='width=device-width'><p id=out></p><script>
    const seen = () => [innerWidth, navigator.maxTouchPoints > 0, matchMedia('(prefers-color-scheme: dark)').matches,
        navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone];
    out.append(seen().join(' '))</script>";

#[test]
fn what_is_emulated_adds_up_and_holds_in_new_pages_and_tabs_until_it_is_reset() {
    let visit = Visit::page(PAGE);
    let usual = visit.pelorus.js("seen()");
    visit.command(&["emulate", "--device", "pixel 8", "--color-scheme", "dark"]);
    visit.command(&["emulate", "--locale", "de-DE", "--timezone", "Asia/Tokyo"]).says("Pixel 8, 412x915, dark, de-DE");
    visit.command(&["tab", "new", &visit.site.url("/")]).says("412 true true de-DE Asia/Tokyo");
    assert!(visit.site.requests().iter().any(|it| it.header("accept-language").is_some_and(|it| it.starts_with("de"))));
    visit.command(&["reload", "--viewport", "500x400"]).says("500 true");
    visit.command(&["tab", "close"]).never_says("2:");
    visit.command(&["emulate", "--reset"]);
    visit.command(&["reload"]);
    assert_eq!(visit.pelorus.js("seen()"), usual);
}

#[test]
fn offline_fails_requests_until_it_is_undone() {
    let visit = Visit::page(PAGE);
    let fetch = "[navigator.onLine, await fetch('/').then(() => true, () => false)]";
    visit.command(&["emulate", "--offline"]);
    assert_eq!(visit.pelorus.js(fetch), json!([false, false]));
    visit.command(&["emulate", "--online"]);
    assert_eq!(visit.pelorus.js(fetch), json!([true, true]));
}

#[test]
fn a_job_takes_the_same_as_options_and_a_wrong_value_is_named() {
    let (site, pelorus) = (Site::page(PAGE), Pelorus::new());
    let navigate = |flags: &[&str]| pelorus.run(&[&["navigate", &site.url("/")], flags].concat());
    navigate(&["--device", "iPhone SE", "--color-scheme", "dark", "--expect-text", "375 true true"]).exits(0);
    navigate(&["--device", "Brick"]).exits(2).says("iPhone 15");
    navigate(&["--viewport", "wide"]).exits(2).says("390x844");
    navigate(&["--timezone", "Mars/Olympus"]).says("no time zone \"Mars/Olympus\"");
}
