//! Popups, tabs, history and downloads.

use axum::{Router, routing::get};
use pelorus_testkit::{Site, Visit};

#[test]
fn a_popup_becomes_current_and_hands_back_to_its_opener() {
    let visit = Visit::site(
        Site::builder()
            .page("/", r#"<button onclick="window.open('{{other}}/grant')">Connect</button><script>onmessage = ({ data }) => document.body.append(data)</script>"#)
            .delayed("/grant", 200, r#"<button onclick="opener.postMessage('Connected', '*'); window.close()">Grant</button>"#)
            .start(),
    );
    let connect = visit.pelorus.find_ref("Connect");
    visit.click("Connect").says("new tab 2").says("Grant");
    visit.click("Grant").says("the tab closed").says("Connected");
    assert_eq!(visit.pelorus.find_ref("Connect"), connect);
}

#[test]
fn an_opener_that_polls_for_its_popup_to_close_has_reacted_by_the_end_of_the_step() {
    let visit = Visit::site(Site::pages(&[
        (
            "/",
            r#"<button onclick="const popup = window.open('/grant');
            const poll = setInterval(() => popup.closed && (clearInterval(poll), this.after('Connected')), 800)">Connect</button>"#,
        ),
        ("/grant", r#"<button onclick="window.close()">Grant</button>"#),
    ]));
    visit.click("Connect");
    visit.click("Grant").says("Connected");
}

#[test]
fn a_new_window_link_is_followed_and_a_middle_click_is_not() {
    let visit = Visit::site(Site::pages(&[
        ("/", r#"<a href="/chart" target=_blank>Chart</a> <a href="/tides">Tides</a>"#),
        ("/chart", "<title>Chart</title><h1>Soundings</h1>"),
        ("/tides", "<title>Tides</title><h1>High water</h1>"),
    ]));
    visit.click("Chart").says("Soundings");
    visit.command(&["tab", "1"]);
    visit
        .act("click", "Tides", &["--button", "middle"])
        .says("new tab 3 opened in the background")
        .never_says("High water");
    visit.command(&["tabs"]).says("/chart").says("/tides");
    visit.command(&["tab", "3"]).says("High water");
    visit.pelorus.run(&["tab", "4"]).exits(1).says("no tab 4");
}

#[test]
fn history_goes_back_and_forward_across_documents_and_within_one() {
    let visit = Visit::site(Site::pages(&[
        ("/", r#"<a href="/two">Onward</a>"#),
        (
            "/two",
            r#"<button onclick="history.pushState(0, '', '/three')">Push</button><script>onpopstate = () => document.body.append("Popped")</script>"#,
        ),
    ]));
    visit.pelorus.run(&["back"]).exits(1).says("no page to go back to");
    visit.click("Onward").says("/two (200)");
    visit.click("Push").says("/three");
    visit.command(&["back"]).says("Popped");
    visit.command(&["back"]).says("Onward");
    visit.command(&["forward"]).says("Push");
    let loads = visit.site.count("GET", "/two");
    visit.command(&["reload"]);
    assert_eq!(visit.site.count("GET", "/two"), loads + 1);
}

#[test]
fn a_download_is_saved_under_its_name_and_never_over_an_earlier_one() {
    let attachment = get(async || ([("content-disposition", "attachment; filename=dues.csv")], "berth,fee"));
    let visit = Visit::site(
        Site::builder()
            .page("/", r#"<a href="/dues">Export</a>"#)
            .router(Router::new().route("/dues", attachment))
            .start(),
    );
    let download = || {
        let said = visit.click("Export").says("downloaded").stdout;
        said.split_once("downloaded \"").unwrap().1.split_once('"').unwrap().0.to_owned()
    };
    let (first, second) = (download(), download());
    assert!(first.ends_with("/dues.csv"), "{first}");
    assert_ne!(first, second);
    assert_eq!([visit.pelorus.read(&first), visit.pelorus.read(&second)], ["berth,fee"; 2]);
}

#[test]
fn links_that_load_nothing_leave_the_page_usable() {
    let visit = Visit::site(
        Site::builder()
            .page("/", r#"<a href="/ping">Ping</a> <a href="javascript:void 0">Script</a> <button onclick="report('alive')">Check</button>"#)
            .status("/ping", 204, "")
            .start(),
    );
    visit.click("Ping").says("nothing changed");
    visit.click("Script").says("nothing changed");
    visit.click("Check");
    assert_eq!(visit.events(), ["alive"]);
}
