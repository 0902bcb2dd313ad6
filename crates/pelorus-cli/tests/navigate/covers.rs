//! A notice over the sign-in form is got past, and nothing is agreed to that could be declined.

use crate::gate::{FIELDS, Gate, form_to, member, posts};

const OVER_ALL: &str = "position: fixed; inset: 0; background: white";

/// A button that reports its caption and takes the notice away.
fn button(caption: &str) -> String {
    format!("<button type=button onclick='report(this.textContent); notice.remove()'>{caption}</button>")
}

fn modal(content: &str) -> String {
    format!("{}<dialog id=notice>{content}</dialog><script>notice.showModal()</script>", form_to("/in"))
}

#[track_caller]
fn assert_signs_in(page: &str, clicked: &[&str]) {
    let gate = Gate::showing(page);
    member().ok(&["navigate", &gate.url("/private")]);
    assert_eq!(gate.events(), clicked);
    assert_eq!(posts(&gate).len(), 1);
}

#[test]
fn a_banner_in_any_language_is_left_unanswered() {
    let banner = format!("<div id=notice style='{OVER_ALL}'>Koekjes? {}{}</div>", button("Ja"), button("Nee"));
    assert_signs_in(&(form_to("/in") + &banner), &[]);
}

#[test]
fn a_modal_dialog_is_declined() {
    assert_signs_in(&modal(&[button("Accept all"), button("×"), button("Reject all")].concat()), &["Reject all"]);
}

#[test]
fn a_modal_dialog_with_no_known_button_is_closed_with_escape() {
    assert_signs_in(&modal(&[button("Ja"), button("Nee")].concat()), &[]);
}

#[test]
fn a_notice_about_cookies_that_offers_no_choice_is_acknowledged() {
    assert_signs_in(&modal(&format!("Wij gebruiken cookies. {}", button("Akkoord"))), &["Akkoord"]);
}

#[test]
fn a_banner_that_holds_on_to_the_focus_is_closed() {
    let banner = format!("<div id=notice tabindex=-1 style='{OVER_ALL}'>{}{}</div>", button("Agree"), button("Close"));
    let trap = "<script>
        addEventListener('focusin', ({ target }) => window.notice?.contains(target) === false && notice.focus())
    </script>";
    assert_signs_in(&[form_to("/in"), banner, trap.to_owned()].concat(), &["Close"]);
}

#[test]
fn a_banner_over_the_only_way_to_send_is_closed() {
    let form = format!("{FIELDS}<button onclick=send()>Verder</button><h2>Cookies</h2>");
    assert_signs_in(&format!("{form}<div id=notice style='{OVER_ALL}'>{}</div>", button("Dismiss")), &["Dismiss"]);
}

#[test]
fn terms_that_can_only_be_agreed_to_are_left_to_the_user() {
    let gate = Gate::showing(
        &modal(&format!("Terms of use. {}", button("I agree"))).replace("id=notice", "id=notice closedby=none"),
    );
    member().run(&["navigate", &gate.url("/private")]).exits(1).says("is a login page");
    assert_eq!((gate.events().len(), posts(&gate).len()), (0, 0));
}
