//! Logins that begin on a page with no form: a link to the login, a provider's button, and the consent that follows.

use axum::{
    Router,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Redirect},
    routing::{any, get, post},
};
use pelorus_testkit::{Pelorus, Site, html};

use crate::gate::{Gate, PASSWORD, admit, form_to, has_cookie, impostor, inside, member, posts};

const ONE_PROVIDER: &str = "<form action=/start><button>Sign in with Acme</button></form>";
const CONSENT: &str =
    "<h1>Authorize</h1><ul><li>email</ul><form method=post><button>Continue</button></form><a href=/abort>Cancel</a>";

/// `/reports` shows `page` to strangers. `/start` leads to a provider on `localhost`, which asks for consent.
fn delegating(status: StatusCode, page: &'static str) -> Site {
    let reports = async move |headers: HeaderMap| inside(&headers, move || (status, html(page)).into_response());
    let check = async |body: String| {
        if body.contains(PASSWORD) {
            ([(header::SET_COOKIE, "known=1")], Redirect::to("/interaction")).into_response()
        } else {
            html(&form_to("/check")).into_response()
        }
    };
    let consent = async |headers: HeaderMap| html(if has_cookie(&headers, "known=1") { CONSENT } else { "" });
    let routes = Router::new()
        .route("/reports", get(reports))
        .route("/check", post(check))
        .route("/interaction", get(consent).post(async || Redirect::to("/back")))
        .route("/callback", get(async || admit(Redirect::to("/reports"))));
    Site::builder()
        .redirect("/start", "{{other}}/id")
        .redirect("/back", "{{origin}}/callback")
        .page("/id", &form_to("/check"))
        .router(routes)
        .start()
}

#[test]
fn the_one_provider_is_taken_and_its_consent_page_accepted() {
    let site = delegating(StatusCode::FORBIDDEN, ONE_PROVIDER);
    let target = site.url("/reports");
    member().ok(&[
        "navigate",
        &target,
        "--trust-host",
        "localhost",
        "--session",
        "s.json",
        "--expect-text",
        "tide tables",
    ]);
    assert_eq!((site.count("POST", "/check"), site.count("POST", "/interaction")), (1, 1));
    Pelorus::new().run(&["navigate", &target]).exits(1).says("PELORUS_PASSWORD").says("HTTP 403");
    impostor().run(&["navigate", &target, "--trust-host", "localhost"]).exits(1).says("did not get in");
    assert_eq!(posts(&site).len(), 3);
}

#[test]
fn a_provider_that_is_not_trusted_gets_no_password() {
    let site = delegating(StatusCode::FORBIDDEN, ONE_PROVIDER);
    member().run(&["navigate", &site.url("/reports")]).exits(1).says("--trust-host localhost");
    assert_eq!(posts(&site), [""; 0]);
}

#[test]
fn of_several_providers_only_the_named_one_is_taken() {
    let page = "<h1>Anmelden</h1><a href=/sso/globex>Weiter mit Globex</a><a href=/start>Mit Acme anmelden</a>";
    let site = delegating(StatusCode::OK, page);
    let navigate = |flags: &[&str]| {
        member().run(&[&["navigate", &site.url("/reports"), "--trust-host", "localhost"], flags].concat())
    };
    navigate(&[]).exits(1).says("Weiter mit Globex").says("--via");
    navigate(&["--via", "Initech"]).exits(1).says("Initech");
    assert_eq!(site.count("GET", "/start"), 0);
    navigate(&["--via", "acme"]).exits(0);
    assert_eq!(site.count("GET", "/sso/globex"), 0);
}

#[test]
fn a_consent_page_that_follows_no_login_is_left_to_the_user() {
    let site = Site::builder().redirect("/reports", "/authorize").page("/authorize", CONSENT).start();
    member().run(&["navigate", &site.url("/reports")]).exits(1).says("asks for consent");
    assert_eq!(posts(&site), [""; 0]);
}

fn refusing(status: StatusCode, page: &'static str) -> Gate {
    let reports = async move |headers: HeaderMap| inside(&headers, move || (status, html(page)).into_response());
    Gate::on(
        Site::builder().redirect("/login", "/gate").router(Router::new().route("/reports", get(reports))),
        &form_to("/in"),
    )
}

#[test]
fn a_refusal_with_a_login_link_is_passed_with_an_expired_session_too() {
    for (status, page) in [
        (StatusCode::FORBIDDEN, "<a href=/login>Login</a>"),
        (StatusCode::NOT_FOUND, "<h1>Nothing here</h1><a href=/login>Login</a>"),
        (
            StatusCode::FORBIDDEN,
            "<h1>Kein Zugriff</h1><button>Menü</button><ul hidden><li><a href=/login>Anmelden</a></ul>",
        ),
    ] {
        let (gate, pelorus) = (refusing(status, page), member());
        pelorus.write("s.json", r#"{"cookies": [{"name": "pass", "value": "0", "domain": "127.0.0.1", "path": "/"}]}"#);
        pelorus.ok(&["navigate", &gate.url("/reports"), "--session", "s.json", "--expect-text", "tide tables"]);
        assert_eq!(posts(&gate).len(), 1, "{page}");
    }
}

#[test]
fn a_page_that_is_missing_for_members_too_is_still_missing() {
    let site = Site::builder().status("/gone", 404, "<a href=/login>Login</a>").redirect("/login", "/gate");
    let gate = Gate::on(site, &form_to("/in"));
    for pelorus in [Pelorus::new(), member()] {
        assert_eq!(pelorus.run(&["navigate", &gate.url("/gone"), "--json"]).exits(1).json()["code"], "http-status");
    }
    assert_eq!(posts(&gate).len(), 1);
}

#[test]
fn http_authentication_behind_a_login_link_is_a_login_like_any_other() {
    let login = async |headers: HeaderMap| match headers.get(header::AUTHORIZATION) {
        Some(given) if given == "Basic YWRhOnNwcmluZy10aWRlLTQ0MTc=" => admit(Redirect::to("/reports")),
        _ => (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Basic realm=quay")], html("No")).into_response(),
    };
    let refusal = || (StatusCode::FORBIDDEN, html("<a href=/login>Login</a>")).into_response();
    let reports = async move |headers: HeaderMap| inside(&headers, refusal);
    let site = Site::router(Router::new().route("/login", any(login)).route("/reports", get(reports)));
    let navigate = ["navigate", &site.url("/reports"), "--json"];
    member().run(&navigate).exits(0).never_says("unused");
    assert_eq!(impostor().run(&navigate).exits(1).json()["code"], "sign-in-refused");
    let by_command = Pelorus::new().env("PELORUS_USERNAME", "ada");
    by_command.command(&navigate).args(["--secret-command", &format!("password=echo {PASSWORD}")]).run().exits(0);
}

#[test]
fn a_provider_that_is_down_is_named_and_the_credentials_are_not_blamed() {
    let site = Site::builder().status("/reports", 403, ONE_PROVIDER).status("/start", 502, "Bad gateway").start();
    let verdict = member().run(&["navigate", &site.url("/reports"), "--json"]).exits(1).says("HTTP 502").json();
    assert_eq!(verdict["code"], "sign-in-unavailable");
}

#[test]
fn an_offer_after_the_password_is_put_off() {
    let offer =
        "<h1>Add a phone</h1><form method=post action=/add><button>Add</button></form><a href=/later>Not now</a>";
    let first = async || Redirect::to("/offer");
    let routes =
        Router::new().route("/first", post(first)).route("/later", get(async || admit(Redirect::to("/private"))));
    let gate = Gate::on(Site::builder().page("/offer", offer).router(routes), &form_to("/first"));
    member().ok(&["navigate", &gate.url("/private")]);
    assert_eq!(posts(&gate).len(), 1);
}
