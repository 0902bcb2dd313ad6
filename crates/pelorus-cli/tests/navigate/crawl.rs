//! `navigate --crawl`.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, OnceLock},
    time::{Duration, Instant},
};

use axum::{
    Router,
    extract::Path,
    http::{StatusCode, header},
    response::IntoResponse,
    routing::get,
};
use pelorus_testkit::{Django, Output, Pelorus, SampleApp, Site, html};
use serde_json::Value;

fn crawl(pelorus: &Pelorus, url: &str, args: &[&str]) -> Output {
    pelorus.command(&["navigate", url, "--crawl", "--json"]).args(args).run()
}

/// By path. No page has two.
fn verdicts(output: &Output, origin: &str) -> BTreeMap<String, Value> {
    let lines = output.json_lines();
    let by_path: BTreeMap<_, _> =
        lines.iter().map(|it| (it["url"].as_str().unwrap().replace(origin, ""), it.clone())).collect();
    assert_eq!(by_path.len(), lines.len(), "{output}");
    by_path
}

fn page(title: &str, paths: &str) -> String {
    let links: Vec<_> = paths.split_whitespace().map(|path| format!("<a href='{path}'>More</a>")).collect();
    format!("<h1>{title}</h1>{}", links.join(" "))
}

#[test]
fn that_the_credentials_went_unused_is_said_once() {
    let site = Site::pages(&[("/", &page("Home", "/tides")), ("/tides", &page("Tides", ""))]);
    let output = crawl(&Pelorus::new().credentials("ada", "neap-tide-7731"), &site.url("/"), &[]).exits(0);
    assert_eq!(output.stdout.matches("went unused").count(), 1, "{output}");
}

#[test]
fn a_plain_fragment_is_a_page_where_the_application_routes_by_it() {
    let links = "<h1 id=it>Desk</h1><a href=#orders>Orders</a> <a href=#notes>Notes</a><p id=notes>None so far.";
    let router = "<script>(onhashchange = () => it.textContent = location.hash || 'Desk')()</script>";
    for (script, pages) in [(router, &["/desk", "/desk#orders"][..]), ("", &["/desk"])] {
        let site = Site::pages(&[("/desk", &format!("{links}{script}"))]);
        let output = crawl(&Pelorus::new(), &site.url("/desk"), &[]).exits(0);
        assert_eq!(verdicts(&output, &site.url("")).into_keys().collect::<Vec<_>>(), pages);
    }
}

#[test]
fn it_follows_every_kind_of_link_and_leaves_harmful_ones_alone() {
    let home = r"<h1>Home</h1><details><summary>Menu</summary><a href=/menu>Menu</a></details><div id=host></div>
        <a href=/app#/one>App</a> <a href=/moved>Moved</a> <a href=/away>Away</a> <a href=/sheet>Sheet</a>
        <a href={{other}}/elsewhere>Elsewhere</a> <a href=/a data-method=delete>A</a> <a href=/b?csrf=1>B</a>
        <a href=/orders/1/delete>C</a> <a href=/c download>D</a> <a href=/logout>E</a>
        <form method=post action=/d><button>Send</button></form>
        <script>host.attachShadow({mode: 'closed'}).innerHTML = '<a href=/shadow>Shadow</a>'</script>";
    let app =
        "<h1 id=it></h1><a href=#/two>Two</a><script>(onhashchange = () => it.textContent = location.hash)()</script>";
    let site = Site::builder()
        .page("/", home)
        .page("/app", app)
        .page("/menu", &page("Menu", "/ /menu#top"))
        .page("/shadow", &page("Shadow", ""))
        .redirect("/moved", "/menu")
        .redirect("/away", "{{other}}/partner")
        .page("/partner", &page("Partner", "/elsewhere"))
        .file("/sheet", "application/octet-stream", "1,2")
        .start();
    let pelorus = Pelorus::new();
    let output = crawl(&pelorus, &site.url("/"), &[]).exits(0).says("/logout logs out").says("/a may change something");
    let verdicts = verdicts(&output, &site.url(""));
    assert_eq!(
        verdicts.keys().collect::<Vec<_>>(),
        ["/", "/app#/one", "/app#/two", "/away", "/menu", "/moved", "/shadow", "/sheet"]
    );
    assert_eq!(
        (&verdicts["/"]["found_on"], &verdicts["/app#/two"]["found_on"]),
        (&Value::Null, &site.url("/app#/one").into())
    );
    for request in site.requests() {
        let harmful = ["/elsewhere", "/a", "/b", "/orders/1/delete", "/c", "/logout", "/d"];
        assert!(request.method == "GET" && !harmful.contains(&request.path.as_str()), "{request:?}");
    }
    assert!(!pelorus.dir().join(".pelorus/downloads/sheet").exists());
}

#[test]
fn failures_are_grouped_by_cause_in_the_summary_and_the_report() {
    let asks = |title, api| format!("{}<script>fetch('{api}')</script>", page(title, ""));
    let site = Site::builder()
        .page("/", &page("Home", "/orders /users /gone"))
        .page("/orders", &asks("Orders", "/api/orders"))
        .page("/users", &asks("Users", "/api/users"))
        .status("/api/{name}", 500, "")
        .status("/gone", 404, "<h1>Gone</h1>")
        .start();
    let pelorus = Pelorus::new();
    let finding = format!("the request {}* was answered with HTTP 500", site.url("/api"));
    let output = crawl(&pelorus, &site.url("/"), &["--junit", "out.xml"]).exits(1).says("1 of 4 succeeded");
    output.says(&format!("2 pages: {finding}")).says("1 page: the page answered with HTTP 404");
    assert_eq!(pelorus.read("out.xml").matches(&format!("linked from {}", site.url("/"))).count(), 3);
    pelorus.ok(&["report", "--output", "out.html"]);
    let report = pelorus.read("out.html");
    assert!(report.contains("api* was answered with HTTP 500"), "{report}");
    assert_eq!(report.matches("data:image/png").count(), 3);
}

#[test]
fn a_link_that_leads_where_any_made_up_address_does_is_not_found() {
    let site = Site::builder()
        .page("/", &page("Home", "/ordres /old"))
        .page("/hoppla", &page("Hoppla", ""))
        .page("/orders", &page("Orders", ""))
        .redirect("/old", "/orders")
        .redirect("/{any}", "/hoppla")
        .start();
    let verdicts = verdicts(&crawl(&Pelorus::new(), &site.url("/"), &[]).exits(1), &site.url(""));
    assert_eq!((&verdicts["/ordres"]["code"], &verdicts["/old"]["code"]), (&"not-found".into(), &Value::Null));
}

fn calendar() -> Site {
    let month = async |Path(month): Path<u32>| html(&page("Month", &format!("/month/{} /about", month + 1)));
    Site::builder().router(Router::new().route("/month/{month}", get(month))).page("/about", "<h1>About</h1>").start()
}

#[test]
fn junit_and_the_step_summary_say_that_a_crawl_was_cut_short() {
    let (site, pelorus) = (calendar(), Pelorus::new());
    let arguments = ["navigate", &site.url("/month/1"), "--crawl", "--max-pages", "2", "--junit", "out.xml"];
    pelorus.command(&arguments).env("GITHUB_STEP_SUMMARY", "summary.md").run().exits(0);
    assert!(pelorus.read("out.xml").contains(r#"<skipped message="the crawl was cut short"#));
    assert!(pelorus.read("summary.md").contains("Note: the crawl was cut short"));
}

#[test]
fn an_endless_calendar_is_sampled_and_a_crawl_that_is_cut_short_says_so() {
    let site = calendar();
    let run = |args| crawl(&Pelorus::new(), &site.url("/month/1"), args).exits(0);
    assert_eq!(run(&[]).never_says("cut short").json_lines().len(), 4);
    assert_eq!(run(&["--per-pattern", "0", "--max-pages", "7"]).says("cut short").json_lines().len(), 7);
    assert_eq!(run(&["--skip", "/month/*"]).json_lines().len(), 2);
    Pelorus::new().run(&["navigate", &site.url("/"), "--max-pages", "7"]).exits(2).says("--crawl");
}

#[test]
fn shards_share_the_pages_out() {
    let site = calendar();
    let shard = |shard| {
        crawl(&Pelorus::new(), &site.url("/month/1"), &["--per-pattern", "0", "--max-pages", "9", "--shard", shard])
    };
    let [mut first, second] = ["1/2", "2/2"].map(|it| verdicts(&shard(it).exits(0), &site.url("")));
    assert!(!first.is_empty() && !second.is_empty());
    assert_eq!(first.len() + second.len(), 9);
    first.extend(second);
    assert_eq!(first.len(), 9);
}

#[test]
fn a_link_that_ends_the_session_costs_one_login_and_no_page_is_blamed() {
    let app = Arc::new(OnceLock::<SampleApp>::new());
    let ending = Arc::downgrade(&app);
    let goodbye = async move || {
        ending.upgrade().unwrap().get().unwrap().expire_sessions();
        axum::response::Redirect::to("/login")
    };
    let links = page("Index", "/berths/2 /tschuess /berths/3 /berths/4 /berths/5 /berths/6 /berths/7");
    let site = Site::builder().page("/index", &links).router(Router::new().route("/tschuess", get(goodbye)));
    let app = app.get_or_init(|| SampleApp::on(site));
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    let output = crawl(&pelorus, &app.url("/dashboard"), &[&app.url("/index"), "--per-pattern", "0"]).exits(0);
    assert_eq!(
        verdicts(&output.says("ended the session"), &app.url("")).keys().filter(|path| path.contains("berths")).count(),
        7
    );
    assert_eq!((app.count("GET", "/tschuess"), app.submissions()), (1, 2));
}

#[test]
fn retry_after_is_honoured() {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&asked);
    let limited = async move || {
        let mut log = log.lock().unwrap();
        log.push(Instant::now());
        if log.len() == 1 {
            (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "1")]).into_response()
        } else {
            html("<h1>Orders</h1>").into_response()
        }
    };
    let site = Site::builder()
        .page("/", &page("Home", "/orders"))
        .router(Router::new().route("/orders", get(limited)))
        .start();
    crawl(&Pelorus::new(), &site.url("/"), &[]).exits(0).says("2 of 2 succeeded");
    let asked = asked.lock().unwrap();
    assert!(asked.len() == 2 && asked[1] - asked[0] >= Duration::from_secs(1), "{asked:?}");
}

#[test]
fn the_django_admin_is_crawled_with_one_login_and_no_other_write() {
    let django = Django::start();
    let pelorus = Pelorus::new().credentials(Django::USERNAME, Django::PASSWORD);
    let output = crawl(&pelorus, &django.url("/admin/"), &["--only", "/admin/*"]).exits(0);
    assert!(verdicts(&output, &django.url("")).contains_key("/admin/auth/user/1/history/"));
    assert_eq!(django.posts(), ["/admin/login/"]);
}
