use pelorus_aria::Snapshot;
use pelorus_core::{
    ConsoleMessage, Level, Media, NetError, NetRequest, Problem, ProblemKind, Realm, RequestState, ResourceKind,
    SourceLocation, Surface, Traffic,
};
use url::Url;

use super::{
    Condition::{Blank, Imperfect, NotDrawn, OnlyThrew, ServerFailed, ShowsError, Works},
    *,
};
use crate::assess::LoadState;

const NAV: &str = "- navigation:\n  - link \"Orders\" [ref=e1]\n  - link \"Log out\" [ref=e2]\n";
const ORDERS: &str = "- heading \"Orders\" [level=1]\n- text: Three orders are open.\n";

fn page(yaml: &str) -> Snapshot {
    if yaml.is_empty() { Snapshot::default() } else { Snapshot::parse(yaml).unwrap() }
}

fn url(text: &str) -> Url {
    Url::parse("https://app.example.com").unwrap().join(text).unwrap()
}

fn answered(kind: ResourceKind, address: &str, status: u16) -> NetRequest {
    let (method, url) = ("GET".to_owned(), url(address).into());
    NetRequest { method, url, kind, status: Some(status), state: RequestState::Done, ..NetRequest::default() }
}

fn fetch(address: &str, status: u16) -> NetRequest {
    answered(ResourceKind::Fetch, address, status)
}

fn lost(kind: ResourceKind, address: &str, error: NetError) -> NetRequest {
    NetRequest { status: None, state: RequestState::Failed(error), ..answered(kind, address, 0) }
}

/// Each request begins after the one before it has ended.
fn requests(requests: impl IntoIterator<Item = NetRequest>) -> Traffic {
    let timed = |(request, number): (_, u32)| NetRequest {
        number,
        started_ms: (number * 20).into(),
        duration_ms: 10,
        ..request
    };
    Traffic { requests: requests.into_iter().zip(1..).map(timed).collect(), messages: Vec::new() }
}

fn said(level: Level, text: &str, script: &str) -> Traffic {
    let stack = vec![SourceLocation { url: url(script).into(), line: 3, column: 7 }];
    let message = ConsoleMessage { level, text: text.to_owned(), stack, ..ConsoleMessage::default() };
    Traffic { requests: Vec::new(), messages: vec![message] }
}

fn judge(yaml: &str, surface: &Surface, traffic: &Traffic, rules: &HealthRules, span: Span) -> Health {
    let (snapshot, site) = (page(yaml), OwnSite::of([&url("/")]));
    let appearance = Appearance::of(&snapshot, LoadState::of(&snapshot), surface);
    health(&Facts { snapshot: &snapshot, appearance, surface, traffic, site: &site, span }, rules)
}

fn on_orders(traffic: &Traffic) -> Health {
    judge(ORDERS, &Surface::default(), traffic, &HealthRules::default(), Span::Load)
}

#[test]
fn a_failed_script_breaks_a_page_that_does_not_show_its_content() {
    let plain = Surface::default;
    let vacant = || Surface { has_vacant_root: true, ..plain() };
    let media = |media| Surface { media, ..plain() };
    let links = "- link \"Orders\" [ref=e1]\n- text: \"|\"\n- link \"Log out\" [ref=e2]";
    let sidebar = format!("- searchbox \"Find\" [ref=e3]\n{links}\n- link \"Help\" [ref=e4]\n- text: Version 3");
    // The page, then its condition with no trouble, with a third party's script failing, and with its own.
    let cases = [
        ("", plain(), [Blank, NotDrawn, NotDrawn]),
        ("", Surface { has_spinner: true, ..plain() }, [Blank, NotDrawn, NotDrawn]),
        ("- text: Loading…", plain(), [Works, NotDrawn, NotDrawn]),
        ("- text: 読み込み中", vacant(), [Works, NotDrawn, NotDrawn]),
        ("- text: Bitte warten", Surface { has_spinner: true, ..plain() }, [Works, NotDrawn, NotDrawn]),
        (NAV, plain(), [Works, NotDrawn, NotDrawn]),
        (&format!("{NAV}- main"), vacant(), [Works, NotDrawn, NotDrawn]),
        ("- heading \"Loading\" [level=2]\n- text: Please wait...", plain(), [Works, Works, NotDrawn]),
        ("- heading \"Orders\" [level=1]", vacant(), [Works, Works, NotDrawn]),
        (links, plain(), [Works, Works, NotDrawn]),
        (&sidebar, Surface { has_empty_slot: true, ..plain() }, [Works, Works, NotDrawn]),
        (&sidebar, plain(), [Works, Works, Works]),
        (&format!("- text: {}.", "The files have not loaded. ".repeat(30)), vacant(), [Works, Works, NotDrawn]),
        ("", media(Media::Small), [Works, Works, NotDrawn]),
        ("- heading \"500\" [level=1]\n- text: Internal Error", plain(), [Works, Works, ShowsError]),
        ("", media(Media::Large), [Works, Works, Works]),
        (NAV, media(Media::Live), [Works, Works, Works]),
        ("", Surface { is_file: true, ..plain() }, [Works, Works, Works]),
        (&format!("{NAV}- main:\n  - text: Orders"), plain(), [Works, Works, Works]),
        ("- heading \"Orders\" [level=1]", plain(), [Works, Works, Works]),
        (ORDERS, plain(), [Works, Works, Works]),
    ];
    for (yaml, surface, [untroubled, third_party, own]) in cases {
        let condition = |traffic| judge(yaml, &surface, &traffic, &HealthRules::default(), Span::Load).condition;
        assert_eq!(condition(Traffic::default()), untroubled, "{yaml} {surface:?}");
        for (script, expected) in [("https://cdn.test/tag.js", third_party), ("/app.js", own)] {
            let failures = [
                requests([answered(ResourceKind::Script, script, 404)]),
                requests([NetRequest { mime: "text/html".to_owned(), ..answered(ResourceKind::Script, script, 200) }]),
                requests([lost(ResourceKind::Script, script, NetError::NameNotResolved)]),
                said(Level::Exception, "Error: x", script),
                said(Level::Rejection, "Error: x", script),
            ];
            for traffic in failures {
                assert_eq!(condition(traffic.clone()), expected, "{yaml} {surface:?} {traffic:?}");
            }
        }
    }
}

#[test]
fn only_a_server_of_its_own_that_crashes_or_is_down_breaks_a_page_with_content() {
    let refused = |kind, address| lost(kind, address, NetError::ConnectionRefused);
    let cases = [
        (fetch("/api", 500), ServerFailed),
        (fetch("/api", 502), ServerFailed),
        (fetch("https://api.example.com:8443/orders", 503), ServerFailed),
        (fetch("https://example.com/api", 504), ServerFailed),
        (answered(ResourceKind::Socket, "wss://app.example.com/live", 500), ServerFailed),
        (answered(ResourceKind::EventSource, "/events", 502), ServerFailed),
        (answered(ResourceKind::Style, "/app.css", 500), ServerFailed),
        (NetRequest { realm: Realm::Frame, ..answered(ResourceKind::Document, "/chart", 500) }, ServerFailed),
        (refused(ResourceKind::Fetch, "https://app.example.com:81/api"), ServerFailed),
        (refused(ResourceKind::Socket, "wss://app.example.com:81/"), ServerFailed),
        (fetch("/api", 401), Works),
        (fetch("/api", 404), Works),
        (fetch("/api", 501), Works),
        (fetch("https://example.net/api", 500), Works),
        (fetch("https://notexample.com/api", 500), Works),
        (refused(ResourceKind::Fetch, "https://example.net/api"), Works),
        (refused(ResourceKind::Script, "https://app.example.com:35729/livereload.js"), Works),
        (answered(ResourceKind::Image, "/avatar.png", 500), Works),
        (answered(ResourceKind::Beacon, "/metrics", 500), Works),
        (lost(ResourceKind::Font, "https://fonts.test/a.woff", NetError::NameNotResolved), Works),
    ];
    for (request, condition) in cases {
        let health = on_orders(&requests([request.clone()]));
        let fatal: Vec<_> = health.problems.iter().map(|problem| problem.fatal).collect();
        assert_eq!((health.condition, fatal), (condition, vec![condition != Works]), "{request:?}");
    }
}

#[test]
fn what_is_no_trouble_is_no_problem() {
    let long_poll = NetRequest { status: None, state: RequestState::Pending, ..fetch("/poll", 0) };
    let given_up = lost(ResourceKind::Fetch, "/api", NetError::Aborted);
    let traffic =
        requests([long_poll, given_up, fetch("/api", 304), answered(ResourceKind::Other, "/favicon.ico", 404)]);
    assert_eq!(on_orders(&traffic), Health::default());
    assert_eq!(on_orders(&said(Level::Warning, "deprecated", "/app.js")), Health::default());
}

#[test]
fn only_a_retry_makes_up_for_a_failed_request() {
    let socket = |status| answered(ResourceKind::Socket, "wss://app.example.com/io/?transport=websocket", status);
    let cases = [
        (vec![fetch("/api", 503), fetch("/api", 503), fetch("/api", 200)], Works),
        (vec![fetch("/api?id=1&_=1", 503), fetch("/api?id=1&_=2", 200)], Works),
        (vec![fetch("/api?1798920280001", 503), fetch("/api?1798920280999", 200)], Works),
        (vec![socket(502), socket(101)], Works),
        (vec![fetch("/io/?transport=polling", 200), socket(502)], Works),
        (vec![fetch("/api", 200), fetch("/api", 503)], ServerFailed),
        (vec![fetch("/api", 503), fetch("/api", 404)], ServerFailed),
        (vec![fetch("/api?id=1", 503), fetch("/api?id=2", 200)], ServerFailed),
        (vec![fetch("/api/orders", 503), fetch("/api/users", 200)], ServerFailed),
        (vec![NetRequest { method: "POST".to_owned(), ..fetch("/api", 500) }, fetch("/api", 200)], ServerFailed),
    ];
    for (list, condition) in cases {
        assert_eq!(on_orders(&requests(list.clone())).condition, condition, "{list:?}");
    }
    let mut together = requests([fetch("/graphql", 500), fetch("/graphql", 200)]);
    together.requests[0].duration_ms = 100;
    assert_eq!(on_orders(&together).condition, ServerFailed);
    let other_query = requests([fetch("/graphql", 500), NetRequest { body_hash: 1, ..fetch("/graphql", 200) }]);
    assert_eq!(on_orders(&other_query).condition, ServerFailed);
}

#[test]
fn a_page_that_displays_an_error_is_broken() {
    let rules = HealthRules::default();
    let overlay = Surface { error_overlay: Some("Unexpected token".to_owned()), ..Surface::default() };
    assert_eq!(judge(ORDERS, &overlay, &Traffic::default(), &rules, Span::Load).condition, ShowsError);

    let caught = said(Level::Error, "Caught during render TypeError: rows.map is not a function", "/app.js");
    let condition = |yaml: &str| judge(yaml, &Surface::default(), &caught, &rules, Span::Load).condition;
    assert_eq!(condition("- heading \"Hoppla\" [level=2]\n- text: rows.map is not a function"), ShowsError);
    assert_eq!(condition("- alert:\n  - text: Etwas ging schief\n  - button \"Neu laden\" [ref=e1]"), ShowsError);
    assert_eq!(condition(&format!("{ORDERS}- alert:\n  - text: Etwas ging schief")), Works);
    assert_eq!(condition("- text: Loading…"), NotDrawn);
    assert_eq!(condition(ORDERS), Works);
}

#[test]
fn a_step_that_only_threw_is_broken() {
    let condition = |script, is_unmoved| {
        let threw = said(Level::Exception, "Error: x", script);
        judge(ORDERS, &Surface::default(), &threw, &HealthRules::default(), Span::Step { is_unmoved }).condition
    };
    assert_eq!(condition("/app.js", true), OnlyThrew);
    assert_eq!(condition("/app.js", false), Works);
    assert_eq!(condition("https://cdn.test/tag.js", true), Works);
}

#[test]
fn strict_fails_any_problem_of_its_own_and_ignore_none() {
    let image = |address| requests([answered(ResourceKind::Image, address, 404)]);
    let noise = || said(Level::Error, "[chat] Error: ResizeObserver loop completed", "/vendor/chat.js");
    let api = || requests([fetch("/api/stats?day=1", 500)]);
    let cases = [
        ("", image("/a.png"), Imperfect),
        ("", image("https://cdn.test/a.png"), Works),
        ("", noise(), Imperfect),
        ("*.png", image("/a.png"), Works),
        ("ResizeObserver*", noise(), Works),
        ("[chat]", noise(), Works),
        ("/vendor/*.js", noise(), Works),
        ("/api/stats", api(), Works),
        ("**/api/*", api(), Works),
        ("/api", api(), ServerFailed),
        ("/api/orders*", api(), ServerFailed),
    ];
    for (glob, traffic, condition) in cases {
        let rules = HealthRules::new(&[glob.to_owned()], true, Vec::new());
        let health = judge(ORDERS, &Surface::default(), &traffic, &rules, Span::Load);
        assert_eq!((health.condition, health.problems.len()), (condition, 1), "{glob}");
    }
}

#[test]
fn the_reason_names_the_cause_and_a_flood_is_cut() {
    let images = (0..50).map(|number| answered(ResourceKind::Image, &format!("/{}.png", number / 2), 404));
    let health = on_orders(&requests(images.chain([fetch("/api", 500)])));
    assert_eq!(health.problems.len(), 20);
    assert_eq!(health.problems[2].url.as_deref(), Some("https://app.example.com/1.png"));
    let reason = health.failure().unwrap().message;
    assert_eq!(reason, "the request https://app.example.com/api was answered with HTTP 500");

    let threw = said(Level::Exception, &format!("Error:\n{}", "é".repeat(400)), "/app.js");
    let health = judge("", &Surface::default(), &threw, &HealthRules::default(), Span::Load).shortened();
    assert!(health.failure().unwrap().message.ends_with("é… (at https://app.example.com/app.js:3:7)"));
}

#[test]
fn a_site_is_its_registrable_domain() {
    let cases = [
        ("https://shop.example.co.uk", "https://api.example.co.uk", true),
        ("https://shop.example.co.uk", "https://other.co.uk", false),
        ("https://one.github.io", "https://two.github.io", false),
        ("http://localhost:3000", "ws://api.localhost:8000", true),
        ("http://127.0.0.1:3000", "http://127.0.0.1:8000", true),
        ("http://127.0.0.1:3000", "http://localhost:3000", false),
        ("http://10.0.0.1", "http://11.0.0.1", false),
    ];
    for (target, address, is_own) in cases {
        assert_eq!(OwnSite::of([&url(target)]).contains(address), is_own, "{target} {address}");
    }
}

#[test]
fn a_made_up_address_differs_only_in_the_name_of_the_page() {
    let cases = [
        ("/orders/7?tab=paid#top", Some("/orders/pelorus-no-such-page")),
        ("/docs/intro/", Some("/docs/pelorus-no-such-page/")),
        ("/about.html", Some("/pelorus-no-such-page.html")),
        ("/app/?v=2#/logs?page=1", Some("/app/?v=2#/pelorus-no-such-page")),
        ("/#!logs", Some("/#!pelorus-no-such-page")),
        ("/#logs", Some("/#pelorus-no-such-page")),
        ("/", None),
        ("/?page=2", None),
        ("/app/#/", None),
        ("/app/index.html", None),
    ];
    for (address, made_up) in cases {
        assert_eq!(Route::of(&url(address)).and_then(|route| route.made_up().url()), made_up.map(url), "{address}");
    }
}

#[test]
fn only_some_pages_give_cause_for_the_extra_load() {
    let long = format!("- heading \"Kunden\" [level=1]\n- text: {}.\n", "Ein langer Text. ".repeat(40));
    let no_record = |url: &str| Problem {
        kind: ProblemKind::Request,
        message: String::new(),
        url: Some(url.to_owned()),
        status: Some(404),
        fatal: false,
    };
    let cases = [
        ("/orders", NAV, None, true),
        ("/orders", "- heading \"Seite nicht gefunden\" [level=1]", None, true),
        ("/orders", "- heading \"There is no page called orders\" [level=1]", None, true),
        ("/orders/7", "- heading \"Orders\" [level=1]\n- text: Error 404", None, true),
        ("/orders/7", ORDERS, Some("https://app.example.com/api/orders/7"), true),
        ("/orders/7", ORDERS, Some("https://app.example.com/api/flags"), false),
        ("/orders", ORDERS, None, false),
        ("/orders/7", "- heading \"Order 7\" [level=1]", None, false),
        ("/p", "- heading \"Profil\" [level=1]\n- textbox \"Name\" [ref=e1]\n- textbox \"Ort\" [ref=e2]", None, false),
        ("/p", "- heading \"Hoppla\" [level=1]\n- searchbox \"Suche\" [ref=e1]", None, true),
        ("/admin/x", "- heading \"Admin\" [level=1]\n- text: Nichts da", None, true),
        ("/customers", &long, None, true),
        ("/customers", &long.repeat(2), None, false),
        ("/customers", &format!("- heading \"404\" [level=1]\n{}", long.repeat(9)), None, true),
    ];
    for (address, yaml, asked, expected) in cases {
        let (snapshot, problems) = (page(yaml), Vec::from_iter(asked.map(no_record)));
        let appearance = Appearance::of(&snapshot, LoadState::of(&snapshot), &Surface::default());
        let route = Route::of(&url(address)).unwrap();
        assert_eq!(may_be_missing(&snapshot, appearance, &problems, &route), expected, "{address} {yaml}");
    }
}

#[test]
fn a_page_is_like_the_made_up_one_whatever_each_quotes_of_its_address_or_the_time() {
    let made_up = Route::of(&url("/shops/1/x")).unwrap().made_up();
    let cases = [
        ("/shops/1/found", "Page not found", "Page not found", true),
        ("/shops/1/tide-tables", "No “Tide tables” at 8:10:51", "No “Pelorus no such page” at 8:10:53", true),
        ("/shops/2/a%20b", "Cannot GET /shops/2/a b", "Cannot GET /shops/1/pelorus-no-such-page", true),
        ("/shops/1/total", "Sum of 1200", "Sum of 0", false),
        ("/shops/1/orders", "No orders yet", "Page not found", false),
    ];
    for (address, here, there, expected) in cases {
        let likeness = |text| Likeness::of(&page(&format!("- heading \"{text}\"")), Media::None);
        let route = Route::of(&url(address)).unwrap();
        assert_eq!(likeness(here).is_like(&route, &likeness(there), &made_up), expected, "{here}");
    }
}

#[test]
fn retry_after_is_seconds_or_a_date_from_the_site_itself() {
    let now = httpdate::parse_http_date("Sat, 02 Jan 2027 12:00:00 GMT").unwrap();
    let cases = [
        ("/orders", 429, "7", Some(7)),
        ("/orders", 503, "Sat, 02 Jan 2027 12:00:30 GMT", Some(31)),
        ("/orders", 503, "Sat, 02 Jan 2027 11:00:00 GMT", Some(1)),
        ("/orders", 429, "soon", None),
        ("/orders", 500, "7", None),
        ("https://cdn.test/", 429, "7", None),
    ];
    for (address, status, header, seconds) in cases {
        let traffic = requests([NetRequest { retry_after: Some(header.to_owned()), ..fetch(address, status) }]);
        assert_eq!(retry_after(&traffic, &OwnSite::of([&url("/")]), now).map(|it| it.as_secs()), seconds, "{header}");
    }
}
