//! Pages that work, but fight whoever drives them.

use pelorus_testkit::{Pelorus, Site, find_ref};

use crate::assert_refused;

const SAVE: &str = r#"<button onclick="report('saved')">Save</button>"#;

fn assert_reached(site: &Site) {
    Pelorus::new().ok(&["navigate", &site.url("/"), "--expect-text", "Save"]);
}

/// Probes the page, and then clicks its [`SAVE`] button in a kept-open browser.
fn assert_usable(site: &Site) -> Pelorus {
    assert_reached(site);
    let pelorus = Pelorus::new();
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.ok(&["click", &pelorus.find_ref(r#"button "Save""#)]);
    assert_eq!(site.events(), ["saved"]);
    pelorus
}

#[test]
fn navigate_answers_the_dialogs_of_a_page_that_is_loading() {
    assert_reached(&Site::page(&format!("<script>alert('1'); confirm('2'); prompt('3')</script>{SAVE}")));
}

#[test]
fn a_page_that_raises_dialogs_for_ever_is_reached() {
    assert_reached(&Site::page(&format!("{SAVE}<script>setInterval(() => alert('Again'), 20)</script>")));
}

#[test]
fn a_script_that_does_nothing_but_raise_dialogs_is_exit_1() {
    let site = Site::page(&format!("<script>for (;;) alert('Again')</script>{SAVE}"));
    let output = Pelorus::new().run(&["navigate", &site.url("/"), "--expect-text", "Save", "--timeout", "6", "--json"]);
    assert_refused(output, &["timeout"]);
}

#[test]
fn a_kept_open_browser_can_leave_a_page_of_endless_dialogs() {
    let site = Site::pages(&[("/", "<button onclick='for (;;) alert(`Again`)'>Nag</button>"), ("/next", SAVE)]);
    let pelorus = Pelorus::new();
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.run(&["click", &pelorus.find_ref("Nag")]).exits(0).says("Again");
    pelorus.run(&["dialog", "dismiss"]).exits(0).says("Again");
    pelorus.ok(&["open", &site.url("/next")]);
    pelorus.run(&["snapshot"]).exits(0).says("Save");
}

#[test]
fn a_page_that_opens_popups_for_ever_is_reached() {
    let page = format!("{SAVE}<script>open('/advert'); setInterval(() => open('/advert'), 50)</script>");
    assert_reached(&Site::pages(&[("/", &page), ("/advert", "<h1>Buy</h1>")]));
}

#[test]
fn a_page_whose_popups_open_popups_is_reached() {
    let opener = "<script>open('/advert'); open('/advert')</script>";
    assert_reached(&Site::pages(&[("/", &format!("{SAVE}{opener}")), ("/advert", opener)]));
}

#[test]
fn a_page_that_replaces_built_ins_can_be_used() {
    assert_usable(&Site::page(&format!("{SAVE}<script>{}</script>", include_str!("replace-built-ins.js"))));
}

#[test]
fn a_page_nested_400_levels_deep_can_be_used() {
    let levels = "<div role=group aria-label=Level>".repeat(400);
    let pelorus = assert_usable(&Site::page(&format!("{levels}{SAVE}")));
    let page = pelorus.run(&["snapshot", "--format", "json"]).exits(0).json();
    assert!(page["elements"].as_array().unwrap().iter().any(|element| element["name"] == "Save"));
}

#[test]
fn frames_that_detach_while_they_are_read_leave_the_rest_of_the_snapshot() {
    let churn = "setInterval(() => {
        const frame = Object.assign(document.createElement('iframe'), { src: sites.reverse()[0] + '/frame' });
        frame.onload = () => setTimeout(() => frame.remove(), Math.random() * 20);
        if (frames.length < 3) document.body.append(frame);
    }, 30)";
    let page = [SAVE, "<br><script>const sites = ['{{origin}}', '{{other}}'];", churn, "</script>"].concat();
    let pelorus = assert_usable(&Site::pages(&[("/", &page), ("/frame", &"<button>Passing</button>".repeat(300))]));
    let save = pelorus.find_ref(r#"button "Save""#);
    for _ in 0..15 {
        assert_eq!(find_ref(&pelorus.ok(&["snapshot"]), r#"button "Save""#), save);
    }
}

#[test]
fn a_page_that_its_service_worker_serves_can_be_used() {
    let worker = "oninstall = () => skipWaiting(); onactivate = (event) => event.waitUntil(clients.claim());
        onfetch = (event) => event.request.url.endsWith('/offline') &&
            event.respondWith(new Response('<h1>From the worker</h1>', { headers: { 'content-type': 'text/html' } }))";
    let register = "<script>
        navigator.serviceWorker.oncontrollerchange = () => document.body.append('In control');
        navigator.serviceWorker.register('/worker.js');
    </script>";
    let site =
        Site::builder().page("/", &format!("{SAVE}{register}")).file("/worker.js", "text/javascript", worker).start();
    let pelorus = assert_usable(&site);
    pelorus.ok(&["wait", "In control"]);
    pelorus.ok(&["open", &site.url("/offline")]);
    pelorus.run(&["snapshot"]).exits(0).says("From the worker");
}

#[test]
fn a_page_that_reloads_for_ever_gets_a_verdict() {
    let site = Site::page("<script>location.reload()</script>");
    let output = Pelorus::new().run(&["navigate", &site.url("/"), "--expect-text", "Save", "--timeout", "6", "--json"]);
    assert_refused(output, &["navigation-failed", "timeout"]);
}
