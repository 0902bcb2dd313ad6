//! Which pages are login pages, and which merely hold a password field.

use axum::{
    Router,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Redirect},
    routing::get,
};
use pelorus_testkit::{Pelorus, Site, html};

use crate::gate::{FIELDS, Gate, PASSWORD, admit, form_to, has_cookie, impostor, inside, member, posts};

const NO_LOGIN_PAGES: [(&str, &str); 10] = [
    (
        "/welcome",
        "<h1>Sign up</h1><form method=post><input type=email><input type=password><button>Continue</button></form>",
    ),
    (
        "/wachtwoord",
        "<h1>Wachtwoord</h1><form method=post><input type=password aria-label=Oud><input type=password aria-label=Nieuw><button>Ok</button></form>",
    ),
    (
        "/opheffen",
        "<h1>Opheffen</h1><form method=post><input type=password autocomplete=current-password aria-label=Wachtwoord><button>Ok</button></form>",
    ),
    (
        "/lid-worden",
        "<h1>Lid worden</h1><form method=post><input type=email><input type=password autocomplete=new-password><button>Ok</button></form>",
    ),
    (
        "/inschrijven",
        "<h1>Inschrijven</h1><form method=post><input name=naam><input type=email><input type=password><button>Ok</button></form>",
    ),
    (
        "/goodbye",
        "<h1>Goodbye</h1><form method=post><input name=user><input type=password><button>Delete my account</button></form>",
    ),
    (
        "/adres",
        "<a href=/logout>Uit</a><h1>Adres</h1><form method=post><input type=email><input type=password><button>Ok</button></form>",
    ),
    (
        "/nieuws",
        "<div><form method=post><input name=user><input type=password><button>Log in</button></form></div><h1>Nieuws</h1><p>Het is hoog water.</p>",
    ),
    ("/brief", "<h1>Brief</h1><form method=post><input type=email name=email><button>Ok</button></form>"),
    ("/bye", "<h1>Bye</h1><input name=user><input type=password><button>Cancel</button><button>Delete</button>"),
];

fn no_login_page(path: &str) -> &'static str {
    NO_LOGIN_PAGES.iter().find(|(own, _)| *own == path).unwrap().1
}

#[test]
fn a_page_that_merely_holds_a_password_field_is_reached_and_never_submitted() {
    let site = Site::pages(&NO_LOGIN_PAGES);
    let output =
        member().command(&["navigate", "--json"]).args(NO_LOGIN_PAGES.map(|(path, _)| site.url(path))).run().exits(0);
    assert!(output.json_lines().iter().all(|verdict| verdict["steps"] == 0), "{}", output.stdout);
    assert_eq!(posts(&site), [""; 0]);
}

#[test]
fn a_failed_expect_text_starts_no_sign_in() {
    let site = Site::pages(&NO_LOGIN_PAGES);
    member().run(&["navigate", &site.url("/nieuws"), "--expect-text", "Welkom terug"]).exits(1);
    assert_eq!(posts(&site), [""; 0]);
}

#[test]
fn being_sent_to_a_sign_up_form_submits_nothing() {
    let gate = Gate::showing(no_login_page("/lid-worden"));
    member().run(&["navigate", &gate.url("/private")]).exits(1).says("--expect-url");
    assert_eq!(posts(&gate), [""; 0]);
}

#[test]
fn a_deletion_form_behind_the_sign_in_is_left_alone() {
    let page = async |headers: HeaderMap| match inside(&headers, || Redirect::to("/gate").into_response()) {
        inside if inside.status().is_success() => html(no_login_page("/opheffen")).into_response(),
        stranger => stranger,
    };
    let gate = Gate::on(Site::builder().router(Router::new().route("/opheffen", get(page))), &form_to("/in"));
    member().ok(&["navigate", &gate.url("/opheffen")]);
    assert_eq!(posts(&gate).len(), 1);
}

#[test]
fn a_deletion_form_that_a_signed_in_browser_is_sent_to_is_left_alone() {
    let onward =
        async |headers: HeaderMap| Redirect::to(if has_cookie(&headers, "pass=1") { "/zeker" } else { "/gate" });
    let site =
        Site::builder().router(Router::new().route("/weg", get(onward))).page("/zeker", no_login_page("/opheffen"));
    let (gate, pelorus) = (Gate::on(site, &form_to("/in")), member());
    pelorus.ok(&["navigate", &gate.url("/private"), "--session", "s.json"]);
    pelorus.run(&["navigate", &gate.url("/weg"), "--session", "s.json"]).exits(1).says("redirected");
    pelorus.run(&["run", "Read the page", "--url", &gate.url("/weg"), "--session", "s.json"]).exits(1);
    assert_eq!(posts(&gate).len(), 1);
}

#[test]
fn a_login_page_with_no_credentials_says_which_to_set() {
    let gate = Gate::on(Site::builder().redirect("/", "/gate"), &form_to("/in"));
    for path in ["/private", "/"] {
        Pelorus::new().run(&["navigate", &gate.url(path)]).exits(1).says("PELORUS_PASSWORD");
    }
}

#[test]
fn a_root_that_leads_to_a_page_of_providers_is_not_reached() {
    let site = Site::builder()
        .redirect("/", "/login")
        .page("/login", "<h1>Welkom</h1><button>Verder met de werkgever</button>")
        .start();
    member().run(&["navigate", &site.url("/")]).exits(1).says("is a login page");
}

#[test]
fn a_login_page_at_the_target_is_reached_only_by_someone_who_asked_for_it() {
    let gate = Gate::on(Site::builder().page("/login", &form_to("/in")), &form_to("/in"));
    let pelorus = Pelorus::new();
    pelorus.run(&["navigate", &gate.url("/gate"), "-v"]).exits(1).says("PELORUS_PASSWORD").says("those of a login");
    pelorus.run(&["navigate", &gate.url("/login")]).exits(0).says("asks to log in");
    pelorus.ok(&["navigate", &gate.url("/gate"), "--expect-text", "Welkom"]);
    pelorus.ok(&["navigate", &gate.url("/private"), "--expect-url", "**/gate"]);
    pelorus.run(&["navigate", &gate.url("/private"), "--expect-url", "**"]).exits(1);
    pelorus.run(&["navigate", &gate.url("/gate"), "--session", "s.json"]).exits(1);
    assert!(!pelorus.dir().join("s.json").exists());
}

fn in_place(status: StatusCode, fields: &'static str) -> Site {
    let form =
        move || (status, html(&format!("<form method=post>{fields}<button>Verder</button></form>"))).into_response();
    let answer = async |body: String| {
        if body.contains(PASSWORD) {
            admit(html("<h1>Binnen</h1>"))
        } else {
            html("<h1>Geen toegang</h1>").into_response()
        }
    };
    Site::router(
        Router::new().route("/reports", get(async move |headers: HeaderMap| inside(&headers, form)).post(answer)),
    )
}

#[test]
fn a_form_in_the_targets_own_place_is_a_login_page_whatever_the_status() {
    for (status, fields) in [
        (StatusCode::OK, FIELDS),
        (StatusCode::OK, "<h1>Log in</h1><input type=password name=p>"),
        (StatusCode::UNAUTHORIZED, FIELDS),
        (StatusCode::FORBIDDEN, "<input type=password name=p>"),
    ] {
        let site = in_place(status, fields);
        member().ok(&["navigate", &site.url("/reports")]);
        assert_eq!(posts(&site).len(), 1, "{status}");
    }
}

#[test]
fn a_refusal_with_no_form_on_the_targets_address_is_not_reached() {
    let site = in_place(StatusCode::OK, FIELDS);
    impostor().run(&["navigate", &site.url("/reports")]).exits(1).says("Geen toegang");
    assert_eq!(posts(&site).len(), 1);
}

#[test]
fn a_sign_in_that_anyone_is_shown_is_a_login_page_although_its_page_has_a_way_out() {
    for mask in ["<div style='position: fixed; inset: 0'></div>", ""] {
        let site = Site::page(&format!(
            "<button>Log out</button>{mask}<form method=post action=/in style='position: fixed; top: 40%'>{FIELDS}<button>Log in</button></form>"
        ));
        impostor().run(&["navigate", &site.url("/")]).exits(1).says("did not get in");
        assert_eq!(posts(&site).len(), 1);
    }
}

/// A site whose `/reports` shows this to strangers, and that signs in at `/account?do=enter`.
fn pointing_away(status: StatusCode, page: &'static str) -> Site {
    let reports = async move |headers: HeaderMap| inside(&headers, move || (status, html(page)).into_response());
    let answer = async |body: String| {
        let home = Redirect::to("/");
        if body.contains(PASSWORD) { admit(home) } else { home.into_response() }
    };
    let account = get(async || html(&form_to("/account"))).post(answer);
    Site::router(
        Router::new()
            .route("/reports", get(reports))
            .route("/account", account)
            .route("/", get(async || html("<h1>Home</h1>"))),
    )
}

#[test]
fn a_page_that_only_points_to_the_sign_in_is_followed_by_whoever_means_to_get_in() {
    let notice = "<h1>Login required</h1><p>Please <a href='/account?do=enter'>log in</a> to read on.";
    let refusal = "<nav><a href='/account?do=enter'>Sign in</a></nav><h1>Geen toegang</h1>";
    for (status, page, for_impostors) in
        [(StatusCode::OK, notice, "did not get in"), (StatusCode::FORBIDDEN, refusal, "HTTP 403")]
    {
        let site = pointing_away(status, page);
        let target = site.url("/reports");
        member().ok(&["navigate", &target, "--expect-text", "tide tables", "--session", "s.json"]);
        impostor().run(&["navigate", &target]).exits(1).says(for_impostors);
        Pelorus::new().run(&["navigate", &target]).exits(1).says("PELORUS_PASSWORD");
        assert_eq!(posts(&site).len(), 2, "{status}");
    }
}

#[test]
fn a_refusal_that_answers_200_is_passed_by_its_link() {
    for page in ["<p>You must log in to see this page.", "<h1>Members only</h1>"] {
        let site = pointing_away(StatusCode::OK, format!("{page}<a href='/account?do=enter'>Log in</a>").leak());
        member().ok(&["navigate", &site.url("/reports")]);
        assert_eq!(posts(&site).len(), 1, "{page}");
    }
}

#[test]
fn the_reasons_for_a_verdict_are_in_the_verbose_output_and_the_report() {
    let (gate, pelorus, reason) = (Gate::plain(), Pelorus::new(), "is a login in the way");
    pelorus.run(&["navigate", &gate.url("/private"), "-v"]).exits(1).says(reason);
    pelorus.ok(&["report", "--output", "report.html"]);
    assert!(pelorus.read("report.html").contains(reason));
}

#[test]
fn a_public_page_with_a_link_to_the_sign_in_is_left_as_it_is() {
    let site = pointing_away(StatusCode::OK, "<h1>Reports</h1><p><a href='/account?do=enter'>Log in</a> to comment.");
    member().ok(&["navigate", &site.url("/reports")]);
    assert_eq!(site.count("GET", "/account"), 0);
}

#[test]
fn a_page_about_signing_in_and_a_refusal_of_a_member_are_no_login_pages() {
    let help = pointing_away(StatusCode::OK, "<h1>Login help</h1><a href='/account?do=enter'>Log in</a>");
    member().ok(&["navigate", &help.url("/reports")]);

    let refusal = pointing_away(
        StatusCode::FORBIDDEN,
        "<h1>For the harbour master</h1><a href='/account?do=enter'>Log in</a><a href=/logout>Log out</a>",
    );
    let pelorus = member();
    pelorus.write("s.json", r#"{"cookies": [], "origins": []}"#);
    pelorus.run(&["navigate", &refusal.url("/reports"), "--session", "s.json"]).exits(1).says("HTTP 403");
    assert_eq!([help, refusal].map(|site| site.count("GET", "/account")), [0, 0]);
}

#[test]
fn a_notice_with_only_a_button_is_not_reached_by_someone_who_means_to_get_in() {
    let site = Site::page("<h1>Please sign in</h1><button>Use the harbour's account</button>");
    member().run(&["navigate", &site.url("/")]).exits(1).says("is a login page");
}

#[test]
fn a_dialog_that_signs_in_to_something_else_is_left_alone() {
    let page = async |headers: HeaderMap| {
        if has_cookie(&headers, "pass=1") {
            html(&format!(
                "<button>Log out</button><div style='position: fixed; inset: 0'><form method=post action=/radar>{FIELDS}<button>Log in</button></form></div>"
            ))
        } else {
            html(&format!("<form method=post>{FIELDS}<button>Log in</button></form>"))
        }
    };
    let site = Site::router(Router::new().route("/links", get(page).post(async || admit(Redirect::to("/links")))));
    let pelorus = member();
    let cookie = r#"{"name": "pass", "value": "1", "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": false, "secure": false, "sameSite": "Lax"}"#;
    pelorus.write("s.json", format!(r#"{{"cookies": [{cookie}], "origins": []}}"#));
    pelorus.ok(&["navigate", &site.url("/links"), "--session", "s.json"]);
    assert!(posts(&site).is_empty());
}

#[test]
fn the_bare_frame_of_an_application_is_given_time_for_its_sign_in() {
    // Like a socket's message, the end of an animation is announced by no timer or request.
    let late = format!("<script>m.animate([], 700).onfinish = () => m.innerHTML = `{}`</script>", form_to("/in"));
    let site = Site::page(&format!(
        "<a href=#m>Skip</a><header><button>Menu</button></header><main id=m><iframe title=Cookies></iframe></main>{late}"
    ));
    Pelorus::new().run(&["navigate", &site.url("/"), "--session", "s.json"]).exits(1).says("is a login page");
}

#[test]
fn a_password_alone_that_anyone_is_asked_for_is_a_login_page_in_any_language() {
    let site = in_place(StatusCode::OK, "<h1>Eneo la wanachama</h1><input type=password name=p aria-label=Nenosiri>");
    Pelorus::new().run(&["navigate", &site.url("/reports")]).exits(1).says("PELORUS_PASSWORD");
    member().ok(&["navigate", &site.url("/reports"), "--expect-text", "tide tables"]);
    assert_eq!(posts(&site).len(), 1);
}
