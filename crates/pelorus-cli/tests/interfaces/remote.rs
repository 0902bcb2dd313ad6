//! Browsers that pelorus did not start.

use std::sync::mpsc;

use axum::{
    Router,
    http::{HeaderMap, StatusCode, header::USER_AGENT},
    routing::get,
};
use pelorus_testkit::{HANG_GUARD, Pelorus, SampleApp, Signal, Site, free_port, html};
use serde_json::json;

use crate::{
    relay::{self, Grid},
    service::Service,
};

fn member() -> Pelorus {
    Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD).env("PELORUS_BROWSER", "/no/such/browser")
}

fn berths(app: &SampleApp) -> impl Iterator<Item = String> {
    (1..=6).map(|number| app.url(&format!("/berths/{number}")))
}

#[test]
fn a_running_browser_is_used_and_left_with_its_own_tabs() {
    let (app, theirs) = (SampleApp::start(), Site::page("<title>Theirs</title><script>report('open')</script>"));
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    let chromium = Service::chromium(&pelorus, "theirs", &theirs.url("/"));
    theirs.wait_for_event("open");
    let pelorus = pelorus.env("PELORUS_BROWSER", "/no/such/browser");

    pelorus.ok(&["navigate", &app.url("/dashboard"), "--cdp-url", &chromium.address]);
    pelorus.ok(&["open", &app.url("/about"), "--cdp-url", &format!("http://{}", chromium.address)]);
    pelorus.run(&["tabs"]).says("About").never_says("Theirs");
    pelorus.ok(&["close"]);

    assert_eq!(chromium.pages(), [theirs.url("/")]);
    assert_eq!(theirs.count("GET", "/"), 1);
}

#[test]
fn a_crawl_works_in_a_running_browser_and_on_a_grid() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    let (chromium, driver) = (Service::chromium(&pelorus, "theirs", "about:blank"), Service::chromedriver(&pelorus));
    let pelorus = pelorus.env("PELORUS_BROWSER", "/no/such/browser");
    for (flag, service) in [("--cdp-url", &chromium), ("--grid", &driver)] {
        let address = format!("http://{}", service.address);
        let crawl = pelorus.run(&["navigate", &app.url("/dashboard"), "--crawl", "--json", flag, &address]).exits(0);
        assert!(crawl.json_lines().iter().any(|verdict| verdict["found_on"] == app.url("/dashboard")));
    }
}

#[test]
fn a_running_browser_obeys_a_proxy_and_refuses_an_authority() {
    let (proxy, pelorus) = (Site::pages(&[("/chart", "<h1>By proxy</h1>")]), Pelorus::new());
    let chromium = Service::chromium(&pelorus, "theirs", "about:blank");
    // Nothing listens here, so only the proxy can have answered.
    let target = format!("http://127.0.0.1:{}/chart", free_port());
    let navigate =
        |flag: &str, value: &str| pelorus.run(&["navigate", &target, "--cdp-url", &chromium.address, flag, value]);
    navigate("--proxy", &proxy.url("")).exits(0);
    navigate("--ca-file", "ca.pem").exits(2).says("--ca-file");
}

#[test]
fn a_grid_lends_a_browser_and_gets_it_back() {
    let app = SampleApp::on(Site::builder().never("/slow"));
    let pelorus =
        Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD).env("PELORUS_BROWSER", "/no/such/browser");
    let driver = Service::chromedriver(&pelorus);
    let sessions = || driver.get("/sessions")["value"].as_array().unwrap().len();

    pelorus.ok(&["navigate", &app.url("/dashboard"), "--grid", &driver.address]);
    assert_eq!((app.submissions(), sessions()), (1, 0));

    let job = pelorus.command(&["navigate", &app.url("/slow"), "--grid", &driver.address, "--timeout", "600"]).spawn();
    app.wait_for_request("/slow");
    assert_eq!(sessions(), 1);
    job.signal(Signal::INT);
    job.finish().exits(130);
    assert_eq!(sessions(), 0);
}

#[test]
fn an_absent_grid_or_browser_is_exit_2_and_its_key_is_not_shown() {
    let pelorus = Pelorus::new();
    let address = format!("http://ada:access-key@127.0.0.1:{}", free_port());
    for flag in ["--grid", "--cdp-url"] {
        pelorus.run(&["navigate", "localhost:1", flag, &address]).exits(2).never_says("access-key");
    }
}

#[test]
fn a_list_spreads_over_a_grids_free_slots_with_one_login() {
    let (app, pelorus) = (SampleApp::start(), member());
    let grid = Grid::start([(); 2].map(|()| Service::chromedriver(&pelorus)).into());
    pelorus.run(&["navigate", &app.url("/about"), "--grid", &grid.site.url("")]).exits(2).says("401");
    pelorus.command(&["navigate", "--grid", &grid.address()]).args(berths(&app)).run().exits(0).never_says("access");
    assert_eq!((app.submissions(), grid.nodes_that_loaded("/berths/"), grid.sessions()), (1, 2, 0));
}

#[test]
fn the_urls_of_a_browser_that_dies_or_freezes_move_to_the_other() {
    for (victim, fate) in [(0, Signal::KILL), (1, Signal::KILL), (1, Signal::STOP)] {
        let (names, (arrive, arrivals)) = (["first", "second"], mpsc::channel());
        let hold = async move |headers: HeaderMap| {
            if headers[USER_AGENT] == names[victim] {
                arrive.send(()).unwrap();
                std::future::pending::<()>().await;
            }
            html("<h1>The tide tables for this week</h1>")
        };
        let (app, pelorus) = (SampleApp::on(Site::builder().router(Router::new().route("/held", get(hold)))), member());
        let browsers = names.map(|name| Service::chromium(&pelorus, name, "about:blank"));
        let run = pelorus
            .command(&["navigate", &app.url("/dashboard"), &app.url("/held?1"), &app.url("/held?2")])
            .args(berths(&app))
            .args(["--jobs", "2", "--timeout", "15"])
            .args(browsers.iter().flat_map(|browser| ["--cdp-url", &browser.address]))
            .spawn();
        arrivals.recv_timeout(HANG_GUARD).unwrap();
        browsers[victim].signal(fate);
        run.finish().exits(0).says("9 of 9 succeeded");
        assert_eq!(app.submissions(), 1);
    }
}

#[test]
fn a_browser_whose_copy_of_the_session_is_refused_costs_no_verdict() {
    let page = async |headers: HeaderMap| {
        if headers[USER_AGENT] == "first" {
            Ok(html("<h1>The tide tables for this week</h1>"))
        } else {
            Err(StatusCode::FORBIDDEN)
        }
    };
    let (app, pelorus) = (SampleApp::on(Site::builder().router(Router::new().route("/tied", get(page)))), member());
    let browsers = ["first", "second"].map(|name| Service::chromium(&pelorus, name, "about:blank"));
    pelorus.write("both.toml", format!("cdp_url = ['{}', '{}']", browsers[0].address, browsers[1].address));
    let urls = (0..6).map(|number| app.url(&format!("/tied?{number}")));
    pelorus.command(&["navigate", "--config", "both.toml", &app.url("/dashboard")]).args(urls).run().exits(0);
    assert!(app.requests().iter().any(|request| request.header("user-agent") == Some("second")));
}

#[test]
fn a_refresh_token_that_no_login_could_replace_stays_in_one_browser() {
    let (site, pelorus) =
        (Site::page("<h1>The tide tables for this week</h1><script>fetch('/_delay/0')</script>"), Pelorus::new());
    let browsers = ["first", "second"].map(|name| Service::chromium(&pelorus, name, "about:blank"));
    let stored = json!({"origin": site.url(""), "localStorage": [{"name": "refresh_token", "value": "refresh-1"}]});
    pelorus.write("s.json", json!({"origins": [stored]}).to_string());
    let urls = (0..4).map(|number| site.url(&format!("/?{number}")));
    let addresses = browsers.iter().flat_map(|browser| ["--cdp-url", &browser.address]);
    pelorus.command(&["navigate", "--session", "s.json"]).args(urls).args(addresses).run().exits(0).says("one browser");
    assert!(site.requests().iter().all(|request| request.header("user-agent") == Some("first")));
}

#[test]
fn a_browser_behind_a_gateway_is_reached_by_the_users_own_address() {
    let (site, pelorus) = (Site::page("<h1>The tide tables for this week</h1>"), member());
    let browser = Service::chromium(&pelorus, "theirs", "about:blank");
    for has_list in [true, false] {
        let gateway = relay::gateway(&browser, has_list);
        pelorus.ok(&["navigate", &site.url("/"), "--cdp-url", &gateway.url("/?token=slack-water")]);
    }
}
