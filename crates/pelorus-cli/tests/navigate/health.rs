//! Whether a page works: dead bundles, failing servers, and pages that do not exist.

use std::sync::atomic::{AtomicUsize, Ordering};

use axum::{
    Router,
    http::{StatusCode, Uri},
    routing::any,
};
use pelorus_testkit::{Model, Pelorus, Reply, Site, SiteBuilder, free_port, html};
use serde_json::{Value, json};

const NAV: &str = "<nav><a href=/>Home</a> <a href=/help>Help</a> <a href=/logout>Log out</a></nav>";
const ORDERS: &str = "<h1>Orders</h1><p>Three are open.</p>";
const DEAD_BUNDLE: &str = "<script src=/app.js></script>";

/// The verdict on each page, served at `/orders/N`.
fn probe(site: SiteBuilder, pages: &[String], args: &[&str]) -> (Site, Vec<Value>) {
    let paths: Vec<_> = (0..pages.len()).map(|number| format!("/orders/{number}")).collect();
    let site = paths.iter().zip(pages).fold(site, |site, (path, page)| site.page(path, page)).start();
    let urls = paths.iter().map(|path| site.url(path));
    let verdicts =
        Pelorus::new().command(&["navigate", "--json", "--jobs", "8"]).args(urls).args(args).run().json_lines();
    assert_eq!(verdicts.len(), pages.len());
    (site, verdicts)
}

fn code(verdict: &Value) -> &str {
    verdict["code"].as_str().unwrap_or_else(|| verdict["outcome"].as_str().unwrap())
}

/// A route that answers with each status in turn, and with the last from then on.
fn in_turn(path: &str, statuses: &'static [u16]) -> Router {
    let calls = std::sync::Arc::new(AtomicUsize::new(0));
    let status = move || statuses[calls.fetch_add(1, Ordering::Relaxed).min(statuses.len() - 1)];
    Router::new().route(path, any(async move || StatusCode::from_u16(status()).unwrap()))
}

#[test]
fn a_broken_page_fails_with_its_cause_after_one_more_load() {
    let closed = format!("127.0.0.1:{}", free_port());
    let cases = [
        (format!("<div id=root></div>{DEAD_BUNDLE}"), "/app.js was answered with HTTP 404"),
        (
            "<div id=root></div><script src=/fallback.js></script>".to_owned(),
            "/fallback.js was answered with an HTML page",
        ),
        ("<div id=root></div><script>throw Error('no config')</script>".to_owned(), "Error: no config (at http://"),
        (format!("<div id=root>Wird geladen</div>{DEAD_BUNDLE}"), "/app.js"),
        (format!("<p class=app-spinner>Chwileczkę</p>{DEAD_BUNDLE}"), "/app.js"),
        (format!("{NAV}<main></main><footer>Harbour Office</footer>{DEAD_BUNDLE}"), "/app.js"),
        (format!("<div id=app><h1>{{{{ title }}}}</h1></div>{DEAD_BUNDLE}"), "/app.js"),
        (format!("<h1>Harbour</h1><harbour-app></harbour-app>{DEAD_BUNDLE}"), "/app.js"),
        (format!("<h1>Harbour</h1><div id=reactRoot></div>{DEAD_BUNDLE}"), "/app.js"),
        (format!("<div id=root></div><iframe srcdoc=Chat></iframe>{DEAD_BUNDLE}"), "/app.js"),
        (format!("<body style=opacity:0>{ORDERS}{DEAD_BUNDLE}"), "/app.js"),
        (format!("{NAV}<main></main><script type=module src=/plain.js></script>"), "/plain.js was refused"),
        (format!("{ORDERS}<vite-error-overlay>Unexpected token</vite-error-overlay>"), "Unexpected token"),
        (format!("{ORDERS}<script>fetch('/api')</script>"), "/api was answered with HTTP 500"),
        (format!("{ORDERS}<script>new WebSocket('/api')</script>"), "socket ws://"),
        (format!("{ORDERS}<script>fetch('http://{closed}/')</script>"), "ERR_CONNECTION_REFUSED"),
    ];
    let site = Site::builder().status("/api", 500, "").page("/fallback.js", "<div id=root></div>");
    let site = site.file("/plain.js", "text/plain", "start()");
    let (site, verdicts) = probe(site, &cases.clone().map(|(page, _)| page), &[]);
    for ((page, cause), verdict) in cases.iter().zip(&verdicts) {
        assert!(
            code(verdict) == "page-broken" && verdict["reason"].as_str().unwrap().contains(cause),
            "{page}: {verdict}"
        );
    }
    let problem = json!({"kind": "script", "message": "was answered with HTTP 404", "url": site.url("/app.js"), "status": 404, "fatal": true});
    assert_eq!(verdicts[0]["problems"], json!([problem]));
    assert_eq!(site.count("GET", "/orders/0"), 2);
}

#[test]
fn a_page_that_shows_its_content_is_reached_with_its_problems() {
    let retry = "const ask = () => fetch('/flaky').then((answer) => answer.ok || setTimeout(ask, 700)); ask()";
    let cases = [
        (ORDERS.to_owned(), None),
        ("<canvas></canvas>".to_owned(), None),
        (format!("{ORDERS}{DEAD_BUNDLE}"), Some("script")),
        (
            format!("<div class=loading-bar style=height:2px></div><main>Pick a mail</main>{DEAD_BUNDLE}"),
            Some("script"),
        ),
        (format!("{ORDERS}<div id=modal-root></div>{DEAD_BUNDLE}"), Some("script")),
        (format!("<main>{ORDERS}</main><div id=app></div>{DEAD_BUNDLE}"), Some("script")),
        (
            format!("{NAV}<main id=root></main>{DEAD_BUNDLE}<script>root.textContent = 'Orders'</script>"),
            Some("script"),
        ),
        (format!("{ORDERS}<script>throw Error('late')</script>"), Some("exception")),
        (format!("{ORDERS}<script>console.error('odd')</script>"), Some("console")),
        (format!("{ORDERS}<img src=/gone.png>"), Some("image")),
        (format!("{ORDERS}<link rel=stylesheet href=/gone.css>"), Some("style")),
        (format!("{ORDERS}<script>fetch('/gone')</script>"), Some("request")),
        (format!("{ORDERS}<script>fetch('{{{{other}}}}/api', {{mode: 'no-cors'}})</script>"), Some("request")),
        (format!("{ORDERS}<script>{retry}</script>"), Some("request")),
    ];
    let site = Site::builder().status("/api", 500, "").router(in_turn("/flaky", &[503, 200]));
    let (site, verdicts) = probe(site, &cases.clone().map(|(page, _)| page), &[]);
    for ((page, kind), verdict) in cases.iter().zip(&verdicts) {
        assert_eq!((code(verdict), verdict["problems"][0]["kind"].as_str()), ("reached", *kind), "{page}: {verdict}");
    }
    let loads = site
        .requests()
        .iter()
        .filter(|request| request.path.starts_with("/orders/") && request.path.len() < 11)
        .count();
    assert_eq!(loads, cases.len());
}

#[test]
fn a_blank_page_is_not_reached_and_a_file_is() {
    let site = Site::builder().page("/", "<title>Orders</title><div></div>").file("/health", "text/plain", "").start();
    let verdicts =
        Pelorus::new().run(&["navigate", "--json", &site.url("/"), &site.url("/health")]).exits(1).json_lines();
    assert_eq!(verdicts.iter().map(code).collect::<Vec<_>>(), ["no-page", "reached"]);
}

#[test]
fn a_page_that_works_at_the_second_load_is_reached_and_says_so() {
    let site = Site::builder().router(in_turn("/api", &[502, 200]));
    let (_, verdicts) = probe(site, &[format!("{ORDERS}<script>fetch('/api')</script>")], &[]);
    assert_eq!(code(&verdicts[0]), "reached");
    assert!(verdicts[0]["notes"][0].as_str().unwrap().contains("/api was answered with HTTP 502"), "{}", verdicts[0]);
}

#[test]
fn a_slow_answer_is_waited_for_and_one_that_never_comes_is_told() {
    let orders = format!("{ORDERS}<p>{}</p>", "Berth 4 is booked until Friday. ".repeat(4));
    let asks = |page: &str, path| format!("{page}<script>fetch('{path}').then(() => fetch('/api'))</script>");
    let pages = [asks(&orders, "/_delay/4000"), asks(&orders, "/_never"), asks("<p>Loading…</p>", "/_never")];
    let (_, verdicts) = probe(Site::builder().status("/api", 500, ""), &pages, &[]);
    assert_eq!(verdicts.iter().map(code).collect::<Vec<_>>(), ["page-broken", "reached", "never-settled"]);
    assert!(verdicts[1]["notes"][0].as_str().unwrap().contains("/_never"), "{}", verdicts[1]);
}

#[test]
fn options_change_which_problems_are_fatal() {
    let pages =
        ["<script>fetch('/api')</script>", "<img src=/gone.png>", "<img src={{other}}/gone.png>", "<p>Try again later"];
    let args = ["--strict", "--ignore", "/api", "--reject-text", "again later"];
    let (_, verdicts) =
        probe(Site::builder().status("/api", 500, ""), &pages.map(|page| format!("{ORDERS}{page}")), &args);
    assert_eq!(verdicts.iter().map(code).collect::<Vec<_>>(), ["reached", "page-broken", "reached", "text-rejected"]);
    assert_eq!(verdicts[0]["problems"][0]["fatal"], false);
}

#[test]
fn problems_show_in_junit_annotations_and_the_report() {
    let site = Site::page(&format!("{ORDERS}<script>console.error('<b>odd</b>')</script>"));
    let pelorus = Pelorus::new().env("GITHUB_ACTIONS", "true");
    let output = pelorus.run(&["navigate", &site.url("/"), "--junit", "out.xml"]).exits(0);
    output.says("problem: a script logged <b>odd</b>").says("::warning title=pelorus reached::");
    pelorus.ok(&["report", "--output", "out.html"]);
    for file in ["out.xml", "out.html"] {
        assert!(pelorus.read(file).contains("a script logged &lt;b&gt;odd"), "{}", pelorus.read(file));
    }
}

#[test]
fn a_page_that_any_address_shows_is_not_found_unless_it_is_the_home_page() {
    let page = async |uri: Uri| {
        html(&match uri.path() {
            "/" => format!("{NAV}<main><h1>Willkommen</h1></main>"),
            "/shop/orders" => format!("{NAV}<main><h1>Bestellungen</h1></main>"),
            "/hash/" => "<h1 id=it></h1><script>(onhashchange = () => it.textContent = \
                {'': 'Start', '#/orders': 'Bestellungen'}[location.hash] ?? 'Nichts da')()</script>"
                .to_owned(),
            path if path.starts_with("/shop/") => {
                format!("{NAV}<main><h1>Die Seite {path} gibt es leider nicht</h1></main>")
            }
            path if path.starts_with("/bare/") => format!("{NAV}<main></main>"),
            _ => format!("{NAV}<main><h1>Willkommen</h1></main>"),
        })
    };
    let site = Site::router(Router::new().fallback(page));
    let paths = ["/shop/orders", "/shop/ordres", "/shop/x", "/bare/x", "/hash/#/orders", "/hash/#/ordres", "/old"];
    let verdicts =
        Pelorus::new().command(&["navigate", "--json"]).args(paths.map(|path| site.url(path))).run().json_lines();
    let expected = ["reached", "not-found", "not-found", "not-found", "reached", "not-found", "reached"];
    assert_eq!(verdicts.iter().map(code).collect::<Vec<_>>(), expected, "{verdicts:?}");
    assert!(verdicts.iter().all(|verdict| verdict["final_url"] == verdict["url"]), "{verdicts:?}");
    assert!(verdicts[6]["notes"][0].as_str().unwrap().contains("home page"));
    // One request for its status, and one load.
    assert_eq!(site.count("GET", "/shop/pelorus-no-such-page"), 2);
}

#[test]
fn a_folder_is_the_home_of_an_application_only_if_its_links_lead_there() {
    let site = Site::builder()
        .page("/app/", "<h1>Start</h1><a href=/app/help>Hilfe</a>")
        .page("/app/{any}", "<h1>Start</h1><a href=/app/help>Hilfe</a>")
        .page("/shop/", &format!("{NAV}<h1>Nichts da</h1>"))
        .page("/shop/{any}", &format!("{NAV}<h1>Nichts da</h1>"))
        .start();
    let verdicts = Pelorus::new().run(&["navigate", "--json", &site.url("/app/x"), &site.url("/shop/x")]).json_lines();
    assert_eq!(verdicts.iter().map(code).collect::<Vec<_>>(), ["reached", "not-found"]);
}

#[test]
fn a_page_that_gives_no_cause_costs_no_other_request() {
    let site = Site::pages(&[("/orders", ORDERS)]);
    Pelorus::new().ok(&["navigate", &site.url("/orders")]);
    assert_eq!(site.requests().iter().filter(|request| request.path != "/favicon.ico").count(), 1);
}

#[test]
fn a_waiting_page_that_moves_on_is_followed() {
    let waiting = |next: &str| {
        let text =
            "<h1>The service is waking up</h1><p>It was asleep to save power, and this page reloads by itself.</p>";
        format!("{text}<script>setTimeout(() => location.search = '{next}', 1500)</script>")
    };
    let page = async move |uri: Uri| match (uri.path(), uri.query()) {
        ("/up", None) => (StatusCode::SERVICE_UNAVAILABLE, html(&waiting("ready"))),
        ("/down", None) => (StatusCode::OK, html(&waiting("failed"))),
        (_, Some("ready")) => (StatusCode::OK, html("<h1>Up</h1>")),
        _ => (StatusCode::BAD_GATEWAY, html("<h1>Bad gateway</h1>")),
    };
    let site = Site::router(Router::new().fallback(page));
    let verdicts = Pelorus::new().run(&["navigate", "--json", &site.url("/up"), &site.url("/down")]).json_lines();
    assert_eq!(verdicts.iter().map(code).collect::<Vec<_>>(), ["reached", "http-status"]);
}

const EDITOR: &str = r#"<div id=root><h1>Order</h1>
    <button onclick="fetch('/api', {method: 'POST'}).then(() => note.textContent += 'Sent. ')">Save</button>
    <button onclick="missing()">Print</button>
    <button onclick="root.replaceChildren(); missing()">Preview</button>
    <button onclick="note.textContent = 'Shared'; missing()">Share</button>
    <button onclick="report('next'); note.textContent = 'Next'">Next</button><p id=note></p></div>"#;

#[test]
fn a_task_is_not_done_after_a_step_that_broke_the_page() {
    let site = Site::builder().page("/", EDITOR).status("/api", 500, "").start();
    let run = |task| Pelorus::new().run(&["run", task, "--url", &site.url("/"), "--json"]).json();
    for (task, cause) in
        [("Click Save, then click Next", "/api"), ("Click Print", "missing"), ("Click Preview", "missing")]
    {
        let verdict = run(task);
        assert!(code(&verdict) == "page-broken" && verdict["reason"].as_str().unwrap().contains(cause), "{verdict}");
    }
    assert!(site.events().is_empty());
    let verdict = run("Click Share");
    assert_eq!((code(&verdict), &verdict["problems"][0]["kind"]), ("done", &json!("exception")));
}

#[test]
fn a_model_is_told_and_is_done_only_once_the_write_has_succeeded() {
    for (statuses, expected) in [(&[500, 200][..], "done"), (&[500], "page-broken")] {
        let site = Site::builder().page("/", EDITOR).router(in_turn("/api", statuses)).start();
        let turn = AtomicUsize::new(0);
        let model = Model::start(move |prompt| match turn.fetch_add(1, Ordering::Relaxed) {
            0 | 3 => prompt.click("button \"Save\""),
            1 => prompt.click("button \"Next\""),
            _ => Reply::done("saved"),
        });
        let verdict =
            Pelorus::new().model(&model).run(&["run", "Keep my changes", "--url", &site.url("/"), "--json"]).json();
        assert_eq!((code(&verdict), site.count("POST", "/api")), (expected, 2), "{verdict}");
        for told in [1, 3] {
            assert!(model.prompts()[told].text().contains("/api was answered with HTTP 500"), "prompt {told}");
        }
    }
}
