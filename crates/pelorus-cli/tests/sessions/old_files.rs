//! The files in `v0.1.0/`, which that release wrote, still open.

use pelorus_testkit::*;

use crate::token_app::*;

#[test]
fn its_session_restores_cookies_and_every_kind_of_storage() {
    let site = Site::page(
        "<script>indexedDB.open('harbour').onsuccess = ({target}) => {
            target.result.transaction('tides').objectStore('tides').get('high').onsuccess = ({target: {result}}) =>
                document.body.append([localStorage.theme, sessionStorage.tab, +result.at, result.depth[0]].join(' '));
        }</script><h1>What the harbour office has stored</h1>",
    );
    let session = include_str!("v0.1.0/session.json").replace("http://127.0.0.1:41535", &site.url(""));
    navigate(&with_only(&session), &site.url("/"), &["--expect-text", "dark berths 5 7"]).exits(0);
    assert!(site.wait_for_request("/").header("cookie").unwrap().contains("visit=1"));
}

#[test]
fn its_recipe_replays_every_step() {
    let (site, pelorus) = (Site::page(include_str!("v0.1.0/booking.html")), Pelorus::new());
    pelorus.write("recipe.toml", include_str!("v0.1.0/recipe.toml"));
    let task = "Fill Vessel with Curlew; select South in Berth; click Book";
    let expect = "Booked Curlew at South";
    let output =
        pelorus.run(&["run", task, "--url", &site.url("/"), "--recipe", "recipe.toml", "--expect-text", expect]);
    assert_eq!(output.exits(0).stderr.matches("(recipe, ").count(), 3);
}

#[test]
fn its_run_log_makes_a_whole_report() {
    let pelorus = Pelorus::new();
    pelorus.write("run/events.jsonl", include_str!("v0.1.0/run/events.jsonl"));
    pelorus.write("run/screenshot-1.png", include_bytes!("v0.1.0/run/screenshot-1.png"));
    pelorus.ok(&["report", "run", "--output", "report.html"]);
    let report = pelorus.read("report.html");
    for part in
        ["FILL role:textbox", "CLICK role:button", "+ Booked Curlew at North", "is disabled", "image/png;base64"]
    {
        assert!(report.contains(part), "{part}");
    }
}
