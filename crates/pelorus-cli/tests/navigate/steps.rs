//! Sign-ins of several steps: a name, a password, a code, and whatever a model has to judge.

use std::sync::{Arc, Mutex};

use axum::{
    Router,
    http::{HeaderMap, header},
    response::{IntoResponse, Redirect},
    routing::{get, post},
};
use pelorus_testkit::{Model, Pelorus, Reply, Site, html};
use totp_rs::{Builder, Secret};

use crate::gate::{Gate, PASSWORD, admit, form_to, has_cookie, member, posts};

const KEY: &str = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP";
/// Its codes change quickly, so that no test waits long for the next.
const WRONG_KEY: &str = "otpauth://totp/Haven:ada?secret=MFRGGZDFMZTWQ2LK&period=4";
const ONE_FIELD: &str = "<input name=c inputmode=numeric aria-label=Code><button>Verder</button>";

/// A gate that asks for a code, in these fields, after the password.
fn with_code(fields: &str) -> Gate {
    let page = format!("<h1>Nog een stap</h1><form method=post action=/code>{fields}</form>");
    let again = format!("<p>Foute code</p>{page}");
    let check = async move |body: String| {
        let code: String = body.chars().filter(char::is_ascii_digit).collect();
        let totp = Builder::new().with_secret(Secret::try_from_base32(KEY).unwrap()).build().unwrap();
        if totp.check_current(&code).is_some() { admit(Redirect::to("/private")) } else { html(&again).into_response() }
    };
    let routes = Router::new().route("/first", post(async || Redirect::to("/second"))).route("/code", post(check));
    Gate::on(Site::builder().page("/second", &page).router(routes), &form_to("/first"))
}

fn with_key(key: &str) -> Pelorus {
    member().env("PELORUS_TOTP_SECRET", key)
}

#[test]
fn the_name_and_the_password_may_be_on_two_pages() {
    let second = "<form method=post action=/in><input type=password name=p><button>Verder</button></form>";
    let site = Site::builder().router(Router::new().route("/naam", post(async || html(second))));
    let gate = Gate::on(site, "<form method=post action=/naam><input name=user><button>Verder</button></form>");
    member().ok(&["navigate", &gate.url("/private")]);
    assert_eq!(posts(&gate), ["user=ada".to_owned(), format!("p={PASSWORD}")]);
}

#[test]
fn a_name_that_is_not_known_is_sent_once() {
    let first = "<form method=post action=/in><input name=user><button>Verder</button></form>";
    let gate = Gate::showing(first);
    member().run(&["navigate", &gate.url("/private")]).exits(1).says("user name").says("Nope");
    assert_eq!(posts(&gate), ["user=ada"]);
}

#[test]
fn the_target_is_requested_again_after_a_model_has_entered_an_access_code() {
    let site = Site::builder()
        .page("/home", "<h1>Thuis</h1>")
        .router(Router::new().route("/open", post(async || admit(Redirect::to("/home")))));
    let gate =
        Gate::on(site, "<form method=post action=/open><input aria-label=Toegang><button>Verder</button></form>");
    let model = Model::start(|prompt| prompt.fill("textbox", "{{ACCESS}}").and(prompt.click("button \"Verder\"")));
    Pelorus::new().env("ACCESS", "quay-7-west").model(&model).ok(&[
        "navigate",
        &gate.url("/private"),
        "--secret",
        "ACCESS",
    ]);
    assert_eq!(model.prompts().len(), 1);
}

#[test]
fn the_password_field_may_appear_once_the_name_is_in() {
    let gate = Gate::showing(
        "<input autocomplete=username><input id=p type=password hidden><button onclick='p.hidden ? p.hidden = false : send()'>Verder</button>",
    );
    member().ok(&["navigate", &gate.url("/private")]);
    assert_eq!(posts(&gate).len(), 1);
}

#[test]
fn a_code_is_computed_from_the_key_however_that_is_written() {
    for key in [KEY.to_lowercase().replace("dp", "dp "), format!("otpauth://totp/Haven:ada?secret={KEY}")] {
        let gate = with_code(ONE_FIELD);
        with_key(&key).ok(&["navigate", &gate.url("/private")]);
        assert_eq!(posts(&gate).len(), 2);
    }
}

#[test]
fn a_code_goes_into_one_box_a_digit_and_may_send_itself() {
    let boxes = "<input name=d maxlength=1 oninput='this.nextElementSibling ? this.nextElementSibling.focus() : form.submit()'>";
    let gate = with_code(&boxes.repeat(6));
    with_key(KEY).ok(&["navigate", &gate.url("/private")]);
    assert_eq!(posts(&gate).len(), 2);
}

#[test]
fn a_missing_code_stops_at_once_and_a_refused_one_after_the_next() {
    let gate = with_code(ONE_FIELD);
    member().run(&["navigate", &gate.url("/private")]).exits(1).says("PELORUS_TOTP_SECRET");
    assert_eq!(posts(&gate).len(), 1);
    let gate = with_code(ONE_FIELD);
    with_key(WRONG_KEY).run(&["navigate", &gate.url("/private"), "-v"]).exits(1).says("Foute code");
    assert!(matches!(&posts(&gate)[..], [_, first, next] if first != next), "{:?}", posts(&gate));
}

#[test]
fn a_model_can_neither_repeat_a_code_nor_invent_one() {
    let gate = with_code(ONE_FIELD);
    let model = Model::start(|prompt| {
        prompt
            .fill(r#"textbox "Code""#, if prompt.index == 0 { "123456" } else { "{{totp}}" })
            .and(prompt.click("button \"Verder\""))
    });
    with_key(WRONG_KEY).model(&model).run(&["navigate", &gate.url("/private")]).exits(1);
    let posts = posts(&gate);
    // The clock may have moved on to the next code.
    assert!(
        posts.len() <= 3 && posts.windows(2).all(|pair| pair[0] != pair[1]) && !posts.contains(&"c=123456".to_owned()),
        "{posts:?}"
    );
}

#[test]
fn a_model_takes_the_step_that_follows_the_password() {
    let terms = async |headers: HeaderMap| {
        if has_cookie(&headers, "half=1") {
            html("<h1>Voorwaarden</h1><form method=post><button>Akkoord</button></form>").into_response()
        } else {
            Redirect::to("/gate").into_response()
        }
    };
    let routes = Router::new()
        .route("/first", post(async || ([(header::SET_COOKIE, "half=1")], Redirect::to("/terms"))))
        .route("/terms", get(terms).post(async || admit(Redirect::to("/home"))));
    let gate = Gate::on(Site::builder().page("/home", "<h1>Thuis</h1>").router(routes), &form_to("/first"));
    let model = Model::start(|prompt| prompt.click("button \"Akkoord\""));
    let verdict = member().model(&model).run(&["navigate", &gate.url("/private"), "--json"]).exits(0).json();
    assert_eq!((&verdict["model_calls"], gate.count("POST", "/first")), (&1.into(), 1));
}

#[test]
fn a_models_stop_ends_the_run_and_its_word_never_makes_a_target_reached() {
    let gate = Gate::plain();
    let stops = Model::replies([Reply::stop("Nobody gave me an account")]);
    let verdict = Pelorus::new().model(&stops).run(&["navigate", &gate.url("/private"), "--json"]).exits(1).json();
    assert_eq!((&verdict["outcome"], &verdict["reason"]), (&"stopped".into(), &"Nobody gave me an account".into()));
    Pelorus::new().model(&Model::replies([Reply::done("I am in")])).run(&["navigate", &gate.url("/private")]).exits(1);
}

#[test]
fn a_code_that_the_site_has_seen_is_followed_by_the_next() {
    let seen = Arc::new(Mutex::new(None));
    let page = format!("<form method=post action=/code>{ONE_FIELD}</form>");
    let again = page.clone();
    let check = async move |body: String| {
        if *seen.lock().unwrap().get_or_insert(body.clone()) == body {
            html(&again).into_response()
        } else {
            admit(Redirect::to("/private"))
        }
    };
    let routes = Router::new().route("/first", post(async move || html(&page))).route("/code", post(check));
    let gate = Gate::on(Site::builder().router(routes), &form_to("/first"));
    with_key(&WRONG_KEY.replace("MFRGGZDFMZTWQ2LK", KEY)).ok(&["navigate", &gate.url("/private")]);
    assert_eq!((gate.count("POST", "/first"), gate.count("POST", "/code")), (1, 2));
}

#[test]
fn a_command_may_give_the_key_or_the_code() {
    let totp = Builder::new().with_secret(Secret::try_from_base32(KEY).unwrap()).build().unwrap();
    for output in [KEY.to_owned(), totp.generate_current().to_string()] {
        let gate = with_code(ONE_FIELD);
        member().ok(&["navigate", &gate.url("/private"), "--secret-command", &format!("totp=echo {output}")]);
    }
}

#[test]
fn a_password_is_confirmed_straight_after_the_login() {
    let confirm = "<a href=/logout>Log out</a><h1>Confirm your password</h1><form method=post action=/sure><input type=password name=p><button>Confirm</button></form>";
    let keys = async |headers: HeaderMap| match [has_cookie(&headers, "pass=1"), has_cookie(&headers, "sure=1")] {
        [true, true] => html("<h1>The keys to the harbour are here</h1>").into_response(),
        [true, false] => Redirect::to("/again").into_response(),
        _ => Redirect::to("/gate").into_response(),
    };
    let sure = async || ([(header::SET_COOKIE, "sure=1")], Redirect::to("/keys"));
    let site = Site::builder()
        .page("/again", confirm)
        .router(Router::new().route("/keys", get(keys)).route("/sure", post(sure)));
    let gate = Gate::on(site, &form_to("/in"));
    member().ok(&["navigate", &gate.url("/keys")]);
    assert_eq!(posts(&gate)[1..], [format!("p={PASSWORD}")]);
}
