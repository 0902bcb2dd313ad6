//! Sessions that are handed to curl.

use axum::{
    Router,
    http::{HeaderMap, StatusCode, header::AUTHORIZATION},
    routing::get,
};
use pelorus_testkit::*;
use serde_json::json;

use crate::token_app::*;

fn curl(pelorus: &Pelorus, arguments: &[&str]) -> Output {
    pelorus.program("curl", &["--silent", "--fail", "--noproxy", "*"]).args(arguments).run()
}

/// An application that picks one of several stored tokens for its API.
fn api_client() -> Site {
    let orders = async |headers: HeaderMap| match headers.get(AUTHORIZATION) {
        Some(value) if value == "Bearer access-4471" => Ok("two orders"),
        _ => Err(StatusCode::UNAUTHORIZED),
    };
    let app = "<h1>The orders of the harbour office</h1><script>
        fetch('/api/orders', {headers: {authorization: 'Bearer ' + JSON.parse(localStorage.auth).access}})</script>";
    Site::builder().page("/", app).router(Router::new().route("/api/orders", get(orders))).start()
}

fn stored_tokens(site: &Site) -> Pelorus {
    let auth = json!({"id": "identity-1", "access": "access-4471", "refresh": "refresh-2"}).to_string();
    with_only(
        &json!({"origins": [{"origin": site.url(""), "localStorage": [{"name": "auth", "value": auth}]}]}).to_string(),
    )
}

#[test]
fn curl_is_logged_in_to_django_by_either_form() {
    let (django, pelorus) = (Django::start(), Pelorus::new().credentials(Django::USERNAME, Django::PASSWORD));
    let url = django.url("/admin/auth/user/");
    navigate(&pelorus, &url, &[]).exits(0);
    pelorus.write("cookies.txt", pelorus.ok(&["export", FILE, "--as", "cookies-txt"]));
    pelorus.write("headers.txt", pelorus.ok(&["export", FILE, "--as", "headers", "--url", &url]));
    curl(&pelorus, &[&url]).never_says("Select user");
    curl(&pelorus, &["--cookie", "cookies.txt", &url]).says("Select user");
    curl(&pelorus, &["--header", "@headers.txt", &url]).says("Select user");
}

#[test]
fn the_bearer_token_that_the_application_sent_is_exported_with_no_browser_and_for_its_origin_alone() {
    let site = api_client();
    let first = stored_tokens(&site);
    navigate(&first, &site.url("/"), &["--header", "X-Api-Key: the-users-own-key"]).exits(0).never_says("access-4471");
    assert!(!first.read(FILE).contains("the-users-own-key"));

    let pelorus = with_only(&first.read(FILE)).env("PELORUS_BROWSER", "/no/such/browser");
    let export = |url: &str| pelorus.run(&["export", FILE, "--as", "headers", "--url", url]);
    let headers = export(&site.url("/api/orders")).exits(0).stdout;
    assert_eq!(headers, "Authorization: Bearer access-4471\n");
    pelorus.write("headers.txt", headers);
    curl(&pelorus, &["--header", "@headers.txt", &site.url("/api/orders")]).exits(0).says("two orders");
    export("https://other.invalid/").exits(1).says("no current cookie or token for https://other.invalid");
}

#[test]
fn with_another_tools_file_the_application_shows_what_it_sends() {
    let site = api_client();
    let output =
        stored_tokens(&site).run(&["export", FILE, "--as", "headers", "--url", &site.url("/api/orders"), "--json"]);
    assert_eq!(output.exits(0).json(), json!({"headers": {"Authorization": "Bearer access-4471"}}));
}

#[test]
fn what_cannot_be_exported_is_refused_with_its_cause() {
    let pelorus = with_only("{}");
    pelorus.run(&["export", FILE, "--as", "cookies-txt"]).exits(1).says("no current cookie");
    pelorus.run(&["export", FILE, "--as", "headers"]).exits(2).says("--url");
    pelorus.run(&["export", "absent.json", "--as", "cookies-txt"]).exits(2).says("could not read absent.json");
}
