//! Real applications built with Vite: a React shop with planted bugs, and a Leaflet map.

use std::{fs, path::Path};

use pelorus_testkit::{Pelorus, Site, SiteBuilder, Visit, tools};
use serde_json::json;

use crate::mcp::Client;

fn build(name: &str) -> SiteBuilder {
    let sandbox = Pelorus::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/interfaces/debugging").join(name);
    let vite = sandbox.program(tools::installed("node_modules/.bin/vite"), &["build", "--sourcemap", "--outDir"]);
    // Vite refuses to build a project that another test is building.
    let turn = fs::File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join("vite.lock")).unwrap();
    turn.lock().unwrap();
    vite.args([sandbox.dir(), source]).run().exits(0);
    let files = fs::read_dir(sandbox.dir().join("assets")).unwrap().map(|entry| entry.unwrap().path());
    files.fold(Site::builder().page("/", &sandbox.read("index.html")), |site, file| {
        let kind = if file.extension().unwrap() == "css" { "text/css" } else { "text/javascript" };
        site.file(&format!("/assets/{}", file.file_name().unwrap().display()), kind, fs::read(&file).unwrap())
    })
}

fn shop() -> Site {
    let api = build("shop").status("/api/cart", 200, "").status("/api/pay", 500, "no such column: tax");
    api.delayed("/api/quote", 1500, "").start()
}

/// `run` takes one command as its words, and gives what that printed. No bug gets more than two.
fn find_the_planted_bugs(mut run: impl FnMut(&[&str]) -> String) {
    let expect = |said: String, part: &str| assert!(said.contains(part), "no `{part}` in:\n{said}");

    let line = include_str!("shop/src/Cart.jsx").lines().position(|line| line.contains("coupon.code")).unwrap() + 1;
    let thrown = run(&["click", "Apply coupon"]);
    expect(thrown.clone(), "uncaught TypeError: Cannot read properties of undefined (reading 'code')");
    expect(thrown, &format!("/src/Cart.jsx:{line}:"));

    expect(run(&["click", "Pay"]), "/api/pay (500)");
    expect(run(&["request", "/api/pay"]), "no such column: tax");

    run(&["click", "Save"]);
    expect(run(&["request", "/api/cart"]), r#"{"item":3,"quantity":"rope"}"#);

    run(&["click", "Get quote"]);
    let listed = run(&["requests"]);
    let quote = listed.lines().find(|line| line.contains("GET /api/quote 200")).expect(&listed);
    let milliseconds = quote.split_once(" ms").and_then(|(before, _)| before.rsplit(' ').next()?.parse::<u32>().ok());
    assert!(milliseconds >= Some(1500), "{quote}");

    expect(run(&["emulate", "--device", "iPhone 15"]), "the page is 720 px wide, in a viewport of 393");

    let dark = run(&["emulate", "--color-scheme", "dark"]);
    assert!(dark.lines().any(|line| line == r#"unreadable against its background: "Total: 42 EUR""#), "{dark}");
}

#[test]
fn each_planted_bug_is_found_on_the_command_line() {
    let visit = Visit::site(shop());
    find_the_planted_bugs(|words| visit.pelorus.ok(words));
}

#[test]
fn each_planted_bug_is_found_through_mcp_alone() {
    let (site, pelorus) = (shop(), Pelorus::new());
    let mut client = Client::connect(&pelorus, &[]);
    client.call("open", json!({"url": site.url("/")})).unwrap();
    find_the_planted_bugs(|words| match words {
        ["click", target] => client.call("click", json!({"ref": target})).unwrap(),
        _ => client.call("command", json!({"line": shlex::try_join(words.iter().copied()).unwrap()})).unwrap(),
    });
}

#[test]
fn a_marker_on_the_canvas_of_a_map_is_clicked_and_the_map_dragged_and_zoomed() {
    let visit = Visit::site(build("chart").start());
    visit.command(&["snapshot"]).says("take a screenshot");
    // The map's centre is at 400,250.
    visit.command(&["click", "at=550,170"]).never_says("buoy");
    visit.command(&["click", "at=550,150"]).says("North buoy").never_says("South buoy");
    visit.command(&["drag", "at=300,400", "at=200,400", "at=200,350"]);
    visit.site.wait_for_event("centre 100,-50");
    visit.command(&["click", "at=150,300"]).says("South buoy");
    visit.command(&["scroll", "at=400,400", "up"]);
    visit.site.wait_for_event("zoomed");
}
