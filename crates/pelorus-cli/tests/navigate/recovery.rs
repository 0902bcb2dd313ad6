//! One URL's trouble stays with that URL.

use std::sync::{Arc, Mutex};

use axum::{
    Router,
    extract::State,
    http::header::CACHE_CONTROL,
    response::{IntoResponse, Redirect},
    routing::{get, post},
};
use pelorus_testkit::{BrowserWatch, Pelorus, Process, SampleApp, Site, html};

const ORDERS: &str = "<h1>Open orders</h1><p>Two orders wait for payment, and one for the tide.</p>";
const LOGIN: &str = "<h1>Sign in</h1><form method=post action=/session><label>Email <input name=user></label>
    <label>Password <input name=password type=password></label><button>Sign in</button></form>";

/// A login is good for `life` pages, which may be cached, or until `/leave`.
fn shop(life: u32) -> Site {
    type Left = State<Arc<Mutex<u32>>>;
    let order = async |State(left): Left| {
        let mut left = left.lock().unwrap();
        let Some(rest) = left.checked_sub(1) else { return Redirect::to("/login").into_response() };
        *left = rest;
        ([(CACHE_CONTROL, "private, max-age=300")], html(ORDERS)).into_response()
    };
    let set = |pages, to| {
        async move |State(left): Left| {
            *left.lock().unwrap() = pages;
            Redirect::to(to)
        }
    };
    let routes = Router::new()
        .route("/orders/{number}", get(order))
        .route("/session", post(set(life, "/orders/0")))
        .route("/leave", get(set(0, "/login")));
    Site::builder().page("/login", LOGIN).router(routes.with_state(Arc::default())).start()
}

fn orders(site: &Site, count: usize) -> Vec<String> {
    (0..count).map(|number| site.url(&format!("/orders/{number}"))).collect()
}

/// For each URL, its code, or `reached`.
fn codes(pelorus: &Pelorus, urls: &[String], flags: &[&str]) -> Vec<String> {
    let verdicts = pelorus.command(&["navigate", "--json"]).args(urls).args(flags).run().json_lines();
    verdicts
        .iter()
        .map(|verdict| verdict.get("code").unwrap_or(&verdict["outcome"]).as_str().unwrap().to_owned())
        .collect()
}

fn member() -> Pelorus {
    Pelorus::new().credentials("ada@example.test", "tide-Table-4471")
}

#[test]
fn a_url_that_ends_the_session_is_named_and_the_others_are_reached() {
    let site = shop(1000);
    let mut urls = orders(&site, 6);
    urls.insert(1, site.url("/leave"));
    let mut expected = ["reached"; 7];
    expected[1] = "ends-session";
    assert_eq!(codes(&member(), &urls, &["--session", "s.json"]), expected);
}

#[test]
fn each_expiry_costs_a_few_loads_and_no_verdict() {
    let site = shop(6);
    assert_eq!(codes(&member(), &orders(&site, 20), &["--jobs", "1"]), ["reached"; 20]);
    let loads = site.requests().iter().filter(|request| request.path.starts_with("/orders")).count();
    assert!(loads < 40, "{loads}");
}

#[test]
fn a_page_that_hangs_as_it_is_left_does_not_fail_the_next() {
    let site = Site::pages(&[
        ("/bad", &format!("{ORDERS}<script>onpagehide = () => {{ for (;;); }}</script>")),
        ("/good", ORDERS),
    ]);
    let urls = [site.url("/bad"), site.url("/good")];
    assert_eq!(codes(&Pelorus::new(), &urls, &["--jobs", "1", "--timeout", "10"]), ["reached"; 2]);
}

#[test]
fn a_list_goes_on_in_a_new_browser_without_a_new_login() {
    let is_first = Arc::new(Mutex::new(true));
    let slow_once = async move || {
        if std::mem::take(&mut *is_first.lock().unwrap()) {
            std::future::pending::<()>().await;
        }
        html(ORDERS)
    };
    let (app, watch) =
        (SampleApp::on(Site::builder().router(Router::new().route("/slow", get(slow_once)))), BrowserWatch::new());
    let pelorus =
        Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD).env("PELORUS_BROWSER", watch.script());
    let urls = ["/dashboard", "/slow", "/berths/1", "/berths/2"].map(|path| app.url(path));
    let run = pelorus.command(&["navigate", "--jobs", "1"]).args(urls).spawn();
    app.wait_for_request("/slow");
    watch.browser().family().into_iter().for_each(Process::kill);
    run.finish().exits(0).says("going on in another");
    assert_eq!(app.submissions(), 1);
}
