//! What counts as reached.

use std::convert::Infallible;

use axum::{Router, body::Body, http::header::CONTENT_TYPE, routing::get};
use futures::{StreamExt, stream};
use pelorus_testkit::{Pelorus, Site, free_port};

use crate::gate::{form_to, member};

const PAGE: &str = "<h1>Tide tables</h1><p>High water is at noon today.</p>";

#[test]
fn a_page_that_is_there_is_reached_and_unused_credentials_are_noted() {
    let site = Site::page(PAGE);
    let verdict = member().run(&["navigate", &site.url("/"), "--json"]).exits(0).json();
    assert_eq!((&verdict["outcome"], &verdict["status"]), (&"reached".into(), &200.into()));
    assert_eq!((&verdict["steps"], &verdict["model_calls"]), (&0.into(), &0.into()));
    assert!(verdict["notes"][0].as_str().unwrap().contains("unused"));
}

#[test]
fn a_slash_a_locale_or_a_roots_redirect_is_still_the_target() {
    let site = Site::builder()
        .redirect("/a", "/a/")
        .page("/a/", PAGE)
        .redirect("/b", "/en/b")
        .page("/en/b", PAGE)
        .redirect("/", "/a/")
        .start();
    Pelorus::new().ok(&["navigate", &site.url("/a"), &site.url("/b"), &site.url("/")]);
}

#[test]
fn any_other_redirect_fails_unless_expect_url_accepts_it() {
    let site = Site::builder().redirect("/old", "/new").page("/new", PAGE).start();
    let pelorus = Pelorus::new();
    pelorus.run(&["navigate", &site.url("/old")]).exits(1).says("--expect-url").says("/new");
    pelorus.ok(&["navigate", &site.url("/old"), "--expect-url", "**/new"]);
    pelorus.run(&["navigate", &site.url("/new"), "--expect-url", "**/old"]).exits(1);
}

#[test]
fn each_failure_of_a_server_is_named() {
    let site = Site::builder()
        .status("/gone", 404, PAGE)
        .status("/broken", 500, "")
        .redirect("/loop", "/loop")
        .file("/data.zip", "application/zip", "PK")
        .start();
    let untrusted = Site::builder().page("/", PAGE).tls().start();
    let cases = [
        (site.url("/gone"), "404"),
        (site.url("/broken"), "500"),
        (site.url("/loop"), "redirect"),
        (site.url("/data.zip"), "download"),
        (format!("http://127.0.0.1:{}/", free_port()), "refused"),
        (untrusted.url("/"), "cert"),
    ];
    let output = Pelorus::new().command(&["navigate", "--json"]).args(cases.iter().map(|(url, _)| url)).run().exits(1);
    let verdicts = output.json_lines();
    for (url, cause) in cases {
        let verdict = verdicts.iter().find(|verdict| verdict["url"] == url).unwrap();
        assert!(verdict["reason"].as_str().unwrap().to_lowercase().contains(cause), "{verdict}");
    }
}

#[test]
fn a_page_that_polls_for_ever_is_reached() {
    let site = Site::pages(&[
        ("/long", &format!("{PAGE}<script>fetch('/_never')</script>")),
        ("/short", "<h1>Feed</h1><script>(async () => { for (;;) await fetch('/_delay/100') })()</script>"),
    ]);
    let probe = ["navigate", "--json", "--timeout", "15", &site.url("/long"), &site.url("/short")];
    let verdicts = Pelorus::new().run(&probe).exits(0).json_lines();
    assert!(verdicts[0]["notes"].to_string().contains("/_never has not ended"), "{verdicts:?}");
}

#[test]
fn a_long_poll_that_sends_its_headers_at_once_is_known_for_one() {
    let events = async || {
        let start = stream::iter([Ok::<_, Infallible>(" ")]);
        ([(CONTENT_TYPE, "application/json")], Body::from_stream(start.chain(stream::pending())))
    };
    let poll = "<script>const poll = new XMLHttpRequest(); poll.open('GET', '/events'); poll.send()</script>";
    let site = Site::builder().page("/", &format!("{PAGE}{poll}")).router(Router::new().route("/events", get(events)));
    let site = site.start();
    Pelorus::new().run(&["navigate", "--timeout", "15", &site.url("/")]).exits(0).says("/events has not ended");
}

#[test]
fn a_spinner_is_waited_for_even_when_its_request_seems_a_long_poll() {
    let draw = format!("<script>fetch('/_delay/11500').then(() => document.body.innerHTML = '{PAGE}')</script>");
    let site = Site::page(&format!("<div role=progressbar>Loading…</div>{draw}"));
    Pelorus::new().run(&["navigate", &site.url("/")]).exits(0);
}

#[test]
fn a_full_page_whose_slow_check_sends_it_to_its_login_is_not_reached() {
    let check = "<script>fetch('/_delay/4000').then(() => location = '/gate')</script>";
    let site = Site::pages(&[("/", &format!("{}{check}", PAGE.repeat(20))), ("/gate", &form_to("/in"))]);
    assert_eq!(Pelorus::new().run(&["navigate", "--json", &site.url("/")]).json()["code"], "credentials-missing");
}

#[test]
fn an_app_that_turns_to_its_sign_in_after_a_slow_answer_or_a_timer_is_not_reached() {
    let leave =
        format!("() => {{ history.pushState(0, '', '/gate'); document.body.innerHTML = `{}` }}", form_to("/in"));
    let site = Site::pages(&[
        (
            "/slow",
            &format!("<nav><a href=/>Home</a></nav><p>Loading</p><script>fetch('/_delay/4500').then({leave})</script>"),
        ),
        ("/timer", &format!("<p>Even geduld</p><script>setTimeout({leave}, 1800)</script>")),
    ]);
    for verdict in
        Pelorus::new().run(&["navigate", "--json", &site.url("/slow"), &site.url("/timer")]).exits(1).json_lines()
    {
        assert_eq!(verdict["code"], "credentials-missing", "{verdict}");
    }
}

#[test]
fn a_local_file_is_reached() {
    let pelorus = Pelorus::new();
    pelorus.ok(&["navigate", &format!("file://{}", pelorus.write("tides.html", PAGE).display())]);
}

#[test]
fn every_expected_text_must_show() {
    let site = Site::page(PAGE);
    let pelorus = Pelorus::new();
    pelorus.ok(&["navigate", &site.url("/"), "--expect-text", "High water", "--expect-text", "noon"]);
    pelorus
        .run(&["navigate", &site.url("/"), "--expect-text", "High water", "--expect-text", "midnight"])
        .exits(1)
        .says("midnight");
}

#[test]
fn a_path_is_resolved_against_the_base_url_and_a_missing_scheme_is_added() {
    let site = Site::pages(&[("/tides", PAGE)]);
    let pelorus = Pelorus::new();
    pelorus.run(&["navigate", "/tides"]).exits(2).says("base_url");
    pelorus.write("pelorus.toml", format!("base_url = \"{}\"", site.url("/")));
    pelorus.ok(&["navigate", "/tides", &format!("127.0.0.1:{}/tides", site.port())]);
}

#[test]
fn text_that_no_one_can_see_is_not_the_expected_text() {
    let unseen = [
        "opacity:0",
        "position:absolute;left:-9999px",
        "text-indent:-9999px",
        "font-size:0",
        "color:transparent",
        "position:absolute;clip:rect(0 0 0 0)",
        "clip-path:inset(50%)",
    ];
    let seen =
        ["opacity:0.5", "color:transparent;background:linear-gradient(red,blue) text", "opacity:0;margin-top:3000px"];
    let pages = unseen.iter().chain(&seen).enumerate();
    let site = pages.fold(Site::builder(), |site, (number, style)| {
        site.page(&format!("/{number}"), &format!("{PAGE}<p style='{style}'><b>Paid in full</b></p>"))
    });
    let site = site.start();
    let urls = (0..unseen.len() + seen.len()).map(|number| site.url(&format!("/{number}")));
    let output = Pelorus::new().command(&["navigate", "--json", "--expect-text", "Paid in full"]).args(urls).run();
    let missing: Vec<bool> = output.json_lines().iter().map(|verdict| verdict["code"] == "text-missing").collect();
    assert_eq!(missing, [[true; 7].as_slice(), &[false; 3]].concat(), "{output}");
}
