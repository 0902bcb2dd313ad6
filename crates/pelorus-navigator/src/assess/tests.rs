//! What saved pages are taken for, in each way that a browser can come to them.
#![cfg(test)]

use pelorus_aria::Snapshot;
use pelorus_core::LoginStep;

use super::{
    Arrival, Assessment, LoadState, Mention, PastForm, Visitor, assess, caption, controls_named, is_login_address,
    mention_of_mail, postponing_control,
};
use crate::{
    fixtures::{page, url},
    target::Place,
};

/// A request for `target` that ended at `at`.
#[derive(Clone, Copy, Debug)]
struct Visit {
    target: &'static str,
    at: &'static str,
    status: u16,
    visitor: Visitor,
    /// The page whose form was submitted on the way, at `/gate`.
    after: Option<&'static str>,
}

const IN_PLACE: Visit =
    Visit { target: "/orders", at: "/orders", status: 200, visitor: Visitor::Anonymous, after: None };
const AT_ROOT: Visit = Visit { target: "/", at: "/", ..IN_PLACE };
const SENT: Visit = Visit { at: "/gate", ..IN_PLACE };
const SENT_TO_LOGIN: Visit = Visit { at: "/hub/login", ..IN_PLACE };
const FORBIDDEN: Visit = Visit { status: 403, ..IN_PLACE };
const MISSING: Visit = Visit { status: 404, ..IN_PLACE };
const AFTER_LOGIN: Visit = Visit { at: "/next", visitor: Visitor::SignedIn, after: Some("login"), ..IN_PLACE };
const AT_PROVIDER: Visit = Visit { at: "http://id.example/interaction/7", ..AFTER_LOGIN };

impl Visit {
    fn to(self, name: &str) -> (Snapshot, Assessment) {
        let (at, target) = (url(self.at), url(self.target));
        let last_form: Option<PastForm> = self.after.map(|name| {
            let (snapshot, assessment) = SENT.to(name);
            assessment.login_page.unwrap().form.unwrap().remember(&snapshot, &url(SENT.at))
        });
        let arrival = Arrival {
            status: Some(self.status),
            target: Some(&target),
            place: Place::of(&at, &target),
            last_form: last_form.as_ref(),
            visitor: self.visitor,
            has_password: true,
            ..Arrival::at(&at)
        };
        let snapshot = page(name, &at);
        let assessment = assess(&snapshot, &arrival);
        (snapshot, assessment)
    }

    /// The login page in a few words: its fields and button, its link or its providers.
    fn login_page(self, name: &str) -> String {
        let (snapshot, assessment) = self.to(name);
        let Some(login_page) = &assessment.login_page else { return "none".to_owned() };
        let name = |position: usize| caption(&snapshot, position).to_owned();
        let mut words = Vec::new();
        if let Some(form) = &login_page.form {
            let parts = [("name", form.name), ("password", form.password), ("code", form.code.first().copied())];
            words.extend(parts.iter().filter(|(_, field)| field.is_some()).map(|(part, _)| (*part).to_owned()));
            words.extend(form.button().map(name));
        }
        words.extend(login_page.is_in_doubt.then(|| "in doubt".to_owned()));
        words.extend(assessment.consent.map(|button| format!("consent by {}", name(button))));
        match &login_page.login_link {
            Some(link) => words.push(format!("link to {}", link.path())),
            None => words.extend(login_page.providers.iter().copied().map(name)),
        }
        words.join(", ")
    }
}

#[track_caller]
fn assert_login_pages(cases: &[(&str, Visit, &str)]) {
    let wrong = cases.iter().filter(|(name, visit, login_page)| visit.login_page(name) != *login_page).map(
        |(name, visit, login_page)| {
            format!(
                "{name} at {} ({}): {:?}, not {login_page:?}: {:?}",
                visit.at,
                visit.status,
                visit.login_page(name),
                visit.to(name).1.reasons
            )
        },
    );
    assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "");
}

#[test]
fn a_login_form_is_a_login_page_however_the_browser_came_to_it() {
    for visit in [IN_PLACE, AT_ROOT, SENT, SENT_TO_LOGIN, FORBIDDEN] {
        assert_login_pages(&[
            ("login", visit, "name, password, Verder"),
            ("login-japanese", visit, "name, password, 送信"),
            ("login-without-form", visit, "name, password, 続ける"),
            ("login-beside-others", visit, "name, password, Verder"),
            ("login-with-logout-help", visit, "name, password, Sign in"),
            ("login-with-providers", visit, "name, password, Sign in"),
            ("password-log-in", visit, "password, Verder"),
        ]);
    }
}

#[test]
fn a_form_with_other_business_is_no_login_page() {
    let never =
        ["sign-up", "sign-up-new-password", "sign-up-details", "change-password", "close-account", "delete-account"];
    for (name, visit) in never.iter().flat_map(|name| [IN_PLACE, AT_ROOT, SENT, FORBIDDEN].map(|visit| (name, visit))) {
        assert!(visit.to(name).1.login_page.is_none_or(|login_page| login_page.form.is_none()), "{name} {visit:?}");
    }
    for name in [
        "change-address",
        "side-box",
        "newsletter",
        "api-key",
        "code",
        "password-confirm",
        "content",
        "public",
        "login-help",
    ] {
        assert_login_pages(&[(name, IN_PLACE, "none")]);
    }
}

#[test]
fn the_way_there_decides_what_an_unmarked_form_is() {
    assert_login_pages(&[
        ("side-box", SENT, "name, password, Log in"),
        ("side-box-and-notice", IN_PLACE, "name, password, Log in"),
        ("side-box", FORBIDDEN, "name, password, Log in"),
        ("name", IN_PLACE, "none"),
        ("name", SENT, "name, Verder"),
        ("password", AT_ROOT, "password, Verder"),
        ("password", FORBIDDEN, "password, Verder"),
        ("password", Visit { after: Some("name"), ..AFTER_LOGIN }, "password, Verder"),
        ("code", AFTER_LOGIN, "code, Verder"),
        ("code-boxes", SENT, "code"),
        ("code-masked", AFTER_LOGIN, "code, Verder"),
        ("code-masked", Visit { after: Some("name"), ..AFTER_LOGIN }, "password, Verder"),
        ("password-confirm", AFTER_LOGIN, "password, Confirm"),
        ("password-confirm-deletion", AFTER_LOGIN, "none"),
    ]);
    assert_eq!(AFTER_LOGIN.to("password-confirm").1.login_page.unwrap().form.unwrap().step, LoginStep::Confirmation);
}

#[test]
fn a_form_that_a_member_might_also_be_shown_is_in_doubt() {
    assert_login_pages(&[
        ("password", SENT, "password, Verder, in doubt"),
        ("password-finnish", IN_PLACE, "password, Jatka, in doubt"),
        ("login-with-stale-logout", IN_PLACE, "name, password, Sign in, in doubt"),
        ("login-over-mask", IN_PLACE, "name, password, Log in, in doubt"),
    ]);
    let at = url("/orders");
    assert!(assess(&page("login-over-mask", &at), &Arrival { is_private: true, ..Arrival::at(&at) }).is_logged_in);
}

#[test]
fn the_fields_and_the_button_are_those_that_a_person_would_use() {
    for name in
        ["decoys", "trap", "stand-in-password", "masked-name", "twins-by-legend", "twins-by-markup", "second-submit"]
    {
        let (snapshot, assessment) = SENT_TO_LOGIN.to(name);
        let form = assessment.login_page.and_then(|login_page| login_page.form).expect(name);
        let used: Vec<&str> = form.fields().chain(form.button()).map(|position| caption(&snapshot, position)).collect();
        assert_eq!(used, ["Name", "Password", "Verder"], "{name}");
        assert_eq!(form.describe(&snapshot).enter_submits, name != "second-submit", "{name}");
    }
    assert_login_pages(&[("parked-password", SENT, "name, Verder")]);
}

#[test]
fn a_page_with_no_form_may_stand_in_for_the_login() {
    let expired = Visit { visitor: Visitor::Returning, ..FORBIDDEN };
    assert_login_pages(&[
        ("notice", IN_PLACE, "link to /account"),
        ("denied", FORBIDDEN, "link to /konto"),
        ("denied", expired, "link to /konto"),
        ("denied", MISSING, "link to /konto"),
        ("denied", IN_PLACE, "none"),
        ("denied", Visit { visitor: Visitor::SignedIn, ..FORBIDDEN }, "none"),
        ("denied", Visit { visitor: Visitor::SignedIn, ..MISSING }, "none"),
        ("denied-plain", FORBIDDEN, "none"),
        ("content", FORBIDDEN, "none"),
        ("provider-button", FORBIDDEN, "Sign in with Acme"),
        ("provider-button", IN_PLACE, "Sign in with Acme"),
        ("provider-link", SENT_TO_LOGIN, "Mit Acme anmelden"),
        ("provider-unknown-language", SENT_TO_LOGIN, "Endelea na Acme"),
        ("provider-unknown-language", FORBIDDEN, "Endelea na Acme"),
        ("provider-unknown-language", expired, "none"),
        ("provider-unknown-language", IN_PLACE, "none"),
        ("providers", SENT_TO_LOGIN, "Acme, Globex"),
    ]);
}

#[test]
fn a_login_that_stands_in_the_targets_place_is_known_by_its_surroundings() {
    let signed_in = Visit { visitor: Visitor::SignedIn, ..IN_PLACE };
    assert_login_pages(&[
        ("name-beside-provider", IN_PLACE, "name, Continue"),
        ("remember-me", IN_PLACE, "name, password, Verder, in doubt"),
        ("code-marked", IN_PLACE, "code, Verder"),
        ("code-marked", signed_in, "none"),
        ("code-set-up", IN_PLACE, "none"),
        ("asks-in-words", IN_PLACE, "link to /konto"),
        ("asks-in-words", Visit { target: "/logout", at: "/logout", ..IN_PLACE }, "none"),
        ("asks-in-sentence", IN_PLACE, "link to /konto"),
        ("asks-without-link", IN_PLACE, ""),
        ("last-login", IN_PLACE, "none"),
        ("phrase", Visit { status: 502, ..SENT_TO_LOGIN }, "none"),
        ("lone-button", IN_PLACE, "Log in"),
        ("lone-link", IN_PLACE, "link to /konto"),
        ("public-without-landmarks", IN_PLACE, "none"),
    ]);
}

#[test]
fn a_notice_may_tell_of_a_mail_or_offer_something_that_can_wait() {
    let page = |name| page(name, &url("/next"));
    for (name, mention) in
        [("mail-sent", Mention::Word), ("mail-address", Mention::Address), ("mail-refused", Mention::None)]
    {
        assert_eq!(mention_of_mail(&page(name)), mention, "{name}");
    }
    let offer = page("offer");
    assert_eq!(postponing_control(&offer).map(|at| caption(&offer, at)), Some("Not now"));
    assert_eq!(postponing_control(&page("terms")), None);
}

#[test]
fn a_consent_page_is_told_from_terms_of_use() {
    assert_login_pages(&[
        ("consent", AT_PROVIDER, "consent by Continue"),
        ("consent", Visit { at: "/authorize", ..AFTER_LOGIN }, "consent by Continue"),
        ("consent-deny-first", AFTER_LOGIN, "consent by Toestaan"),
        ("consent", IN_PLACE, "none"),
        ("terms", AT_PROVIDER, "none"),
        ("provider-unknown-language", AT_PROVIDER, "none"),
    ]);
}

#[test]
fn a_provider_is_named_by_any_part_of_its_caption() {
    for (name, text, captions) in [
        ("providers", " acme", &["Acme"][..]),
        ("providers", "e", &["Acme", "Globex"]),
        ("providers", "Initech", &[]),
        ("login-with-providers", "ACME", &["Continue with Acme"]),
    ] {
        let at = url("/login");
        let snapshot = page(name, &at);
        let named: Vec<&str> =
            controls_named(&snapshot, &at, text).into_iter().map(|at| caption(&snapshot, at)).collect();
        assert_eq!(named, captions, "{text}");
    }
}

#[test]
fn a_page_shows_how_far_it_has_loaded() {
    use LoadState::{Busy, Empty, FrameOnly, Full, Sparse};
    for (name, state) in
        [("empty", Empty), ("spinner", Busy), ("frame-only", FrameOnly), ("phrase", Sparse), ("content", Full)]
    {
        assert_eq!(IN_PLACE.to(name).1.load_state, state, "{name}");
    }
}

#[test]
fn an_address_names_a_login_by_its_last_word() {
    for path in
        ["/users/sign_in", "/login.php", "/#/login?next=/", "/index.php?action=login", "/fr/connexion", "/ログイン"]
    {
        assert!(is_login_address(&url(path)), "{path}");
    }
    for path in ["/", "/login-help", "/auth/register", "/blog?next=/login", "/fr/déconnexion", "/退出登录"] {
        assert!(!is_login_address(&url(path)), "{path}");
    }
}

#[test]
fn the_reasons_name_the_rule_that_decided() {
    let reasons = |name| IN_PLACE.to(name).1.reasons.iter().map(ToString::to_string).collect::<Vec<_>>();
    assert_eq!(
        reasons("change-address")[1..],
        [
            r#"it has a way to log out: "Uitloggen""#,
            r#"the form with a user name and a password and the button "Ok" is not in the way: the page has a way to log out"#
        ]
    );
    assert!(reasons("side-box")[1].ends_with("it is a small part of the page"));
}
