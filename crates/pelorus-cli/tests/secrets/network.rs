//! Credentials that travel in headers, proxies, and private certificate authorities.

use axum::{
    Router,
    http::{HeaderMap, StatusCode},
    response::IntoResponse,
    routing::get,
};
use pelorus_testkit::{Pelorus, SampleApp, Site, free_port, html};

/// `keeper:light house` in base64.
const LOGIN: &str = "Basic a2VlcGVyOmxpZ2h0IGhvdXNl";

/// A site that challenges each request which lacks the login.
fn guarded(status: StatusCode, challenge: &'static str, answer: &'static str) -> Site {
    Site::router(Router::new().route(
        "/vault",
        get(move |headers: HeaderMap| async move {
            if headers.get(answer).is_some_and(|given| given == LOGIN) {
                html("<h1>The vault of the harbour office</h1>").into_response()
            } else {
                (status, [(challenge, r#"Basic realm="vault""#)]).into_response()
            }
        }),
    ))
}

fn vault() -> Site {
    guarded(StatusCode::UNAUTHORIZED, "www-authenticate", "authorization")
}

fn logins(site: &Site) -> usize {
    site.requests()
        .iter()
        .filter(|request| request.path == "/vault" && request.header("authorization").is_some())
        .count()
}

#[test]
fn a_basic_challenge_is_answered_and_a_refused_answer_is_not_repeated() {
    let site = vault();
    let probe = |pelorus: Pelorus, flags: &[&str]| pelorus.run(&[&["navigate", &site.url("/vault")], flags].concat());
    probe(Pelorus::new(), &[]).exits(1).says("401");
    probe(Pelorus::new().credentials("keeper", "dark house"), &[&site.url("/vault?again"), "--jobs", "1"])
        .exits(1)
        .says("401");
    assert_eq!(logins(&site), 1);
    probe(Pelorus::new().credentials("keeper", "light house"), &[]).exits(0);
    probe(Pelorus::new(), &["--basic-auth", "keeper:light house", "-vv"]).exits(0).never_says("light house");
}

#[test]
fn another_origin_gets_no_answer_to_its_challenge() {
    let foreign = vault();
    let site = Site::builder().redirect("/app", &foreign.other_url("/vault")).start();
    Pelorus::new().credentials("keeper", "light house").run(&["navigate", &site.url("/app")]).exits(1);
    assert_eq!((foreign.count("GET", "/vault"), logins(&foreign)), (1, 0));
}

#[test]
fn an_extra_header_goes_to_the_target_alone_even_across_a_redirect() {
    let foreign = Site::page("<p>Advert</p>");
    let advert = foreign.other_url("/");
    let page = format!(
        r#"<h1>Staging</h1><iframe src="{advert}"></iframe><img src="/away"><script>fetch("/data"); fetch("{advert}")</script>"#
    );
    let site = Site::builder().page("/", &page).page("/data", "").redirect("/away", &advert).start();
    Pelorus::new()
        .run(&["navigate", &site.url("/"), "--header", "X-Gate: capstan-8841", "-vv"])
        .exits(0)
        .never_says("capstan");
    for path in ["/", "/data", "/away"] {
        assert_eq!(site.wait_for_request(path).header("x-gate"), Some("capstan-8841"), "{path}");
    }
    assert!(foreign.count("GET", "/") >= 3);
    assert!(foreign.requests().iter().all(|request| request.header("x-gate").is_none()));
}

#[test]
fn requests_go_through_a_proxy_and_its_challenge_is_answered() {
    let proxy = guarded(StatusCode::PROXY_AUTHENTICATION_REQUIRED, "proxy-authenticate", "proxy-authorization");
    // Nothing listens here, so only the proxy can have answered.
    let target = format!("http://127.0.0.1:{}/vault", free_port());
    let through =
        |login: &str| Pelorus::new().run(&["navigate", &target, "-vv", "--proxy", &proxy.url("").replace("//", login)]);
    through("//keeper:light%20house@").exits(0).never_says("light");
    through("//keeper:wrong@").exits(1);
}

#[test]
fn a_private_authority_is_trusted_only_when_named_and_vouches_for_no_other() {
    let (app, stranger) = (SampleApp::on(Site::builder().tls()), SampleApp::on(Site::builder().tls()));
    let pelorus = crate::with_credentials();
    pelorus.write("ca.pem", app.ca_pem());
    pelorus.write("empty.pem", "no certificate");
    pelorus.run(&["navigate", &app.url("/dashboard")]).exits(1).says("certificate").says("--ca-file");
    pelorus.run(&["navigate", &stranger.url("/dashboard"), "--ca-file", "ca.pem"]).exits(1).says("certificate");
    pelorus.run(&["navigate", &app.url("/dashboard"), "--ca-file", "empty.pem"]).exits(2).says("empty.pem");
    pelorus.run(&["navigate", &app.url("/dashboard"), "--ca-file", "ca.pem"]).exits(0);
    assert_eq!((app.submissions(), stranger.submissions()), (1, 0));
}
