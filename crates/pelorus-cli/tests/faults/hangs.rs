//! Servers and scripts that never finish.

use pelorus_testkit::{Pelorus, Site};

use crate::assert_failed;

#[test]
fn a_server_that_never_answers_is_exit_1() {
    let site = Site::page("");
    assert_failed(Pelorus::new().run(&["navigate", &site.url("/_never"), "--timeout", "6", "--json"]), 1, "--timeout");
}

#[test]
fn a_script_that_loops_while_the_page_loads_is_exit_1() {
    let site = Site::page("<h1>Busy</h1><script>for (;;);</script>");
    assert_failed(Pelorus::new().run(&["navigate", &site.url("/"), "--timeout", "6", "--json"]), 1, "--timeout");
}

#[test]
fn hung_urls_do_not_spoil_the_verdicts_of_those_after_them() {
    let site = Site::pages(&[("/loop", "<script>for (;;);</script>"), ("/fine", "<h1>Fine</h1>")]);
    let urls = ["/loop", "/_never", "/fine"].map(|path| site.url(path));
    let output = Pelorus::new().command(&["navigate", "--jobs", "1", "--timeout", "10", "--json"]).args(&urls).run();
    let outcomes: Vec<_> = output.exits(1).json_lines().iter().map(|verdict| verdict["outcome"].clone()).collect();
    assert_eq!(outcomes, ["failed", "failed", "reached"]);
}

#[test]
fn a_click_that_starts_an_endless_loop_is_exit_1_and_the_browser_can_go_on() {
    let site = Site::pages(&[("/", "<button onclick='for (;;);'>Spin</button>"), ("/next", "<h1>Calm</h1>")]);
    let pelorus = Pelorus::new();
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.run(&["click", &pelorus.find_ref("Spin")]).exits(1).says("respond");
    pelorus.ok(&["open", &site.url("/next")]);
    pelorus.run(&["snapshot"]).exits(0).says("Calm");
}

#[test]
fn an_endless_expression_is_exit_1_and_the_browser_still_closes() {
    let site = Site::page("<h1>Calm</h1>");
    let pelorus = Pelorus::new();
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.run(&["js", "(() => { for (;;); })()"]).exits(1);
    pelorus.ok(&["close"]);
}

#[test]
fn a_frame_that_loops_does_not_hide_the_page_around_it() {
    let site = Site::pages(&[
        ("/", "<h1>Timetable</h1><iframe src='{{other}}/advert'></iframe>"),
        ("/advert", "<script>for (;;);</script>"),
    ]);
    let verdict =
        Pelorus::new().run(&["navigate", &site.url("/"), "--expect-text", "Timetable", "--json"]).exits(0).json();
    // A note would say that the page was taken for one that is still loading.
    assert_eq!(verdict.get("notes"), None);
}

#[test]
fn an_image_that_never_loads_leaves_time_for_a_verdict_under_a_short_timeout() {
    let site = Site::page("<h1>The gallery of the harbour office</h1><img src=/_never>");
    let pelorus = Pelorus::new();
    // The shell's browser is up before the clock starts.
    let script = format!("open about:blank\nnavigate {} --timeout 3\n", site.url("/"));
    pelorus.command(&["shell"]).stdin(&script).run().exits(0).says("reached");
}

#[test]
fn a_page_whose_image_frame_or_late_script_never_loads_is_reached() {
    for part in ["<img src=/_never>", "<iframe src=/_never></iframe>", "<script async src=/_never></script>"] {
        let site = Site::page(&format!("<h1>Gallery</h1>{part}"));
        Pelorus::new().ok(&["navigate", &site.url("/"), "--expect-text", "Gallery"]);
    }
}
