//! Logins that send a code or a link by mail, with real mail servers.

use std::sync::Arc;

use axum::{
    Router,
    http::HeaderMap,
    response::{IntoResponse, Redirect},
    routing::{get, post},
};
use pelorus_testkit::{Dovecot, MailServer, Mailpit, Pelorus, Site, html, message};

use crate::gate::{Gate, PASSWORD, admit, form_to, posts};

const ADDRESS: &str = "ada@example.test";
const CODE: &str = "482913";
const TOKEN: &str = "d81f0c7d2e9b4a66Zq";

/// After the password it mails a code, and one to someone else. The inbox holds an old code already.
fn mailing_a_code(server: &Arc<impl MailServer + 'static>) -> Gate {
    let mail = |to, code| message(to, "Your sign-in", &format!("<p>Enter this:<div>{code}</div>© 2026"));
    server.deliver(&mail(ADDRESS, "111111"));
    // A handler may outlive the test, and must not keep the mail server running.
    let server = Arc::downgrade(server);
    let send = async move || {
        let server = server.upgrade().unwrap();
        server.deliver(&mail(ADDRESS, CODE));
        server.deliver(&mail("grace@example.test", "222222"));
        html(
            "<p>We have sent you an email.<form method=post action=/code><input name=code aria-label=Code><button>Go</button></form>",
        )
    };
    let check = async |body: String| {
        if body.contains(CODE) { admit(Redirect::to("/private")) } else { html("No").into_response() }
    };
    Gate::on(
        Site::builder().router(Router::new().route("/first", post(send)).route("/code", post(check))),
        &form_to("/first"),
    )
}

/// It takes only an address, and mails a link to `host`. That link's page has a button, which mail scanners don't press.
fn mailing_a_link(server: &Arc<impl MailServer + 'static>, host: &'static str) -> Gate {
    let server = Arc::downgrade(server);
    let send = async move |headers: HeaderMap| {
        let server = server.upgrade().unwrap();
        let origin = format!("http://{}", headers["host"].to_str().unwrap().replace("127.0.0.1", host));
        let links = format!("<a href='{origin}/enter/{TOKEN}'>Enter</a><a href='{origin}/u/{TOKEN}9'>Unsubscribe</a>");
        server.deliver(&message(ADDRESS, "Hallo", &links));
        html("<h1>Kijk in je postvak</h1>")
    };
    let enter = get(async || html("<form method=post><button>Doorgaan</button></form>"))
        .post(async || admit(Redirect::to("/private")));
    let routes = Router::new().route("/first", post(send)).route(&format!("/enter/{TOKEN}"), enter);
    Gate::on(
        Site::builder().router(routes),
        "<form method=post action=/first><input type=email name=email><button>Verder</button></form>",
    )
}

fn ada() -> Pelorus {
    Pelorus::new().env("PELORUS_USERNAME", ADDRESS)
}

#[test]
fn the_code_that_this_login_asked_for_is_read_from_mailpit() {
    let mailpit = Arc::new(Mailpit::start());
    let (gate, pelorus) = (mailing_a_code(&mailpit), ada().env("PELORUS_PASSWORD", PASSWORD));
    pelorus.run(&["navigate", &gate.url("/private"), "--inbox", &mailpit.url(), "-v"]).exits(0).never_says(CODE);
    assert_eq!(posts(&gate)[1..], [format!("code={CODE}")]);
    pelorus.run(&["navigate", &gate.url("/private")]).exits(1).says("--inbox").never_says("TOTP");
}

#[test]
fn the_code_is_read_over_imap_and_the_mail_stays_unread() {
    let dovecot = Arc::new(Dovecot::start());
    let gate = mailing_a_code(&dovecot);
    let navigate = |inbox: &str, flags: &[&str]| {
        let pelorus = ada().env("PELORUS_PASSWORD", PASSWORD).env("PELORUS_INBOX", inbox);
        pelorus.run(&[&["navigate", &gate.url("/private"), "-v"], flags].concat()).never_says("flow-2291")
    };
    let trusting = ["--ca-file", &dovecot.ca_file()];
    navigate(&dovecot.url(), &[]).exits(2).says("certificate");
    navigate(&dovecot.url().replace("ebb", "neap"), &trusting).exits(2).says("refused the user name or the password");
    assert_eq!(posts(&gate), [""; 0]);
    navigate(&dovecot.url(), &trusting).exits(0);
    assert_eq!(posts(&gate)[1..], [format!("code={CODE}")]);
    assert!(!dovecot.has_seen_mail());
}

#[test]
fn a_mailed_link_is_opened_with_no_password() {
    let mailpit = Arc::new(Mailpit::start());
    let (gate, pelorus) = (mailing_a_link(&mailpit, "127.0.0.1"), ada());
    let navigate = ["navigate", &gate.url("/private"), "--session", "s.json"];
    pelorus.command(&navigate).args(["--inbox", &mailpit.url(), "-v"]).run().exits(0).never_says(TOKEN);
    pelorus.ok(&navigate);
    assert_eq!(gate.count("POST", "/first"), 1);
    assert!(gate.requests().iter().all(|request| !request.path.starts_with("/u/")));
}

#[test]
fn a_mailed_link_to_another_host_is_not_opened() {
    let mailpit = Arc::new(Mailpit::start());
    let gate = mailing_a_link(&mailpit, "localhost");
    let navigate = ["navigate", &gate.url("/private"), "--inbox", &mailpit.url(), "--timeout", "10"];
    ada().run(&navigate).exits(1).says("--trust-host localhost").never_says(TOKEN);
    assert_eq!(gate.count("GET", &format!("/enter/{TOKEN}")), 0);
}

#[test]
fn an_inbox_that_can_not_be_one_is_refused_before_anything_is_opened() {
    let site = Site::page("<h1>Tides</h1>");
    for (inbox, cause) in
        [("imap://a:b@mail.test", "imaps://"), ("imaps://mail.test", "USER:PASSWORD"), ("pop3://mail.test", "Mailpit")]
    {
        ada().run(&["navigate", &site.url("/"), "--inbox", inbox]).exits(2).says(cause);
    }
    assert!(site.requests().is_empty());
}

#[test]
fn the_news_of_a_mail_in_the_place_of_the_form_is_not_the_target() {
    let script = "fetch('/send', { method: 'POST' }).then(() => document.body.innerHTML = '<h1>Check your inbox for a link from us</h1>'); return false";
    let page = format!("<h1>Log in</h1><form onsubmit=\"{script}\"><input type=email><button>Next</button></form>");
    let site = Site::builder().page("/reports", &page).page("/send", "").start();
    let output = ada().env("PELORUS_PASSWORD", PASSWORD).run(&["navigate", &site.url("/reports"), "--json"]);
    assert_eq!(output.exits(1).says("--inbox").json()["code"], "mail-missing");
    assert_eq!(posts(&site).len(), 1);
}
