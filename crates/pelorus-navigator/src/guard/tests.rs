//! The guard's rules, on saved pages.
#![cfg(test)]

use pelorus_aria::{Ref, Snapshot};
use pelorus_core::{
    Action, BoundAction, LoginStep, NetError, NetRequest, Observation, Outage, RequestState, ResourceKind, SignIn,
    Vault,
};

use super::{
    attempts::Attempts,
    intent::{Authority, Intent},
    refusal::Refusal,
    sending::outage,
};
use crate::{
    assess::{Arrival, Form, assess},
    fixtures::{page, url},
};

const PLANNER: Authority = Authority::Planner { user_words: "the code is 4417", login_page_field: None };

struct Login {
    snapshot: Snapshot,
    form: Form,
    attempts: Attempts,
    vault: Vault,
}

impl Login {
    fn on(name: &str) -> Self {
        let at = url("/gate");
        let snapshot = page(name, &at);
        let form = assess(&snapshot, &Arrival::at(&at)).forms.remove(0).form;
        let vault = Vault::default();
        vault.insert("password", "spring-tide-4417".into());
        Self { snapshot, form, attempts: Attempts::default(), vault }
    }

    fn find(&self, name: &str) -> Ref {
        self.snapshot.nodes.iter().filter(|node| node.name == name).find_map(|node| node.reference).expect(name)
    }

    fn click(&self, name: &str) -> BoundAction {
        BoundAction::new(Action::click(self.find(name)), &self.snapshot).unwrap()
    }

    fn fill(&self, name: &str, text: &str) -> BoundAction {
        BoundAction::new(Action::Fill { r#ref: self.find(name), text: text.to_owned() }, &self.snapshot).unwrap()
    }

    fn check(&self, action: &BoundAction) -> Result<(), Refusal> {
        let intent = Intent::of(action, &self.form, &self.snapshot);
        let now = self.attempts.submission(&self.form, &self.snapshot, &url("/gate"), intent, &self.vault);
        self.attempts.check(intent, true, &now)
    }

    fn submit(&mut self, intent: Intent) {
        let submission = self.attempts.submission(&self.form, &self.snapshot, &url("/gate"), intent, &self.vault);
        self.attempts.pending.push(submission);
        self.attempts.observe(Observation::Sent(self.form.step));
    }

    fn is_asked_again(&mut self) {
        self.attempts.observe(Observation::LoginForm { step: self.form.step, is_new_origin: false });
    }
}

#[test]
fn an_action_is_read_for_what_it_does_to_the_form() {
    let login = Login::on("login-filled");
    let cases = [
        (login.fill("Password", "x"), Intent::Password("x")),
        (login.fill("Name", "ada"), Intent::Edit),
        (login.click("Verder"), Intent::Send),
        (login.click("Help"), Intent::Nearby),
        (login.click("About"), Intent::Unrelated),
    ];
    for (action, intent) in &cases {
        assert_eq!(Intent::of(action, &login.form, &login.snapshot), *intent, "{action}");
    }
}

#[test]
fn the_same_data_is_not_sent_twice_and_a_correction_only_once() {
    let mut login = Login::on("login-filled");
    assert_eq!(login.check(&login.click("Verder")), Ok(()));
    login.submit(Intent::Send);
    assert_eq!(login.check(&login.click("Verder")), Err(Refusal::Unchanged));
    assert_eq!(login.check(&login.click("Help")), Err(Refusal::Unchanged));
    assert_eq!(login.check(&login.click("About")), Ok(()));
    login.attempts.name = "grace".to_owned();
    assert_eq!(login.check(&login.click("Verder")), Ok(()));
    login.submit(Intent::Send);
    login.attempts.name = "edith".to_owned();
    assert_eq!(login.check(&login.click("Verder")), Err(Refusal::TooManyTries));
}

#[test]
fn the_dialog_that_reports_a_refusal_may_be_closed() {
    let mut login = Login::on("login-with-error-dialog");
    login.submit(Intent::Send);
    assert_eq!(login.check(&login.click("Begrepen")), Ok(()));
    assert_eq!(login.check(&login.click("Verder")), Err(Refusal::Unchanged));
}

#[test]
fn only_a_login_that_got_in_or_never_arrived_may_be_repeated() {
    use Observation::{Admitted, LetThrough, ServerFailed, Started};
    let admitted = Admitted { at_target: true };
    let cases: [(&[Observation], bool); 5] = [
        (&[admitted], true),
        (&[ServerFailed(Outage::Status(503)), Started], true),
        (&[ServerFailed(Outage::Status(503))], false),
        (&[ServerFailed(Outage::Status(500)), Started], false),
        (&[Started, LetThrough, admitted], false),
    ];
    for (course, may_repeat) in cases {
        let mut login = Login::on("login-filled");
        login.submit(Intent::Send);
        for observation in course {
            login.attempts.observe(*observation);
        }
        assert_eq!(login.check(&login.click("Verder")).is_ok(), may_repeat, "{course:?}");
    }
}

#[test]
fn a_refused_code_is_renewed_once_and_a_password_never() {
    let mut login = Login::on("code");
    for is_renewed in [true, false] {
        login.submit(Intent::Code("{{totp}}"));
        login.is_asked_again();
        assert_eq!(login.attempts.renew_code(), is_renewed);
        assert_eq!(login.attempts.state().awaits_credentials(), is_renewed);
    }
    let mut login = Login::on("login-filled");
    login.submit(Intent::Send);
    login.is_asked_again();
    assert!(!login.attempts.renew_code());
    assert!(matches!(login.attempts.state(), SignIn::Refused(last) if last.step == Some(LoginStep::Password)));
}

#[test]
fn a_planner_enters_only_what_the_user_supplied() {
    let mut login = Login::on("login");
    for (text, is_allowed) in [("{{password}}", true), ("4417", true), ("", true), ("hunter2", false), ("441", false)] {
        let action = login.fill("Password", text);
        let intent = Intent::of(&action, &login.form, &login.snapshot);
        assert_eq!(login.attempts.note_entry(intent, &action, PLANNER, &login.vault).is_ok(), is_allowed, "{text}");
        assert_eq!(login.attempts.note_entry(intent, &action, Authority::Caller, &login.vault), Ok(()));
    }
}

#[test]
fn an_outage_is_a_failure_of_the_sites_own_server() {
    let post = |address: &str, status| NetRequest {
        method: "POST".to_owned(),
        url: url(address).into(),
        kind: ResourceKind::Fetch,
        status,
        state: if status.is_some() { RequestState::Done } else { RequestState::Failed(NetError::ConnectionRefused) },
        ..NetRequest::default()
    };
    let get = |address, status| NetRequest { method: "GET".to_owned(), ..post(address, status) };
    let pending = |address| NetRequest { state: RequestState::Pending, ..post(address, None) };
    let cases = [
        (vec![post("/api", Some(500))], Some(Outage::Status(500))),
        (vec![post("http://api.site.test:81/in", Some(429))], Some(Outage::Status(429))),
        (vec![post("/api", None)], Some(Outage::NoAnswer)),
        (vec![post("/api", Some(200)), post("http://tracker.example/", None)], None),
        (vec![post("/log", Some(500)), post("/api", Some(401))], None),
        (vec![post("/api", Some(200)), get("/news", Some(500))], None),
        (vec![get("/token", Some(503))], Some(Outage::Status(503))),
        (vec![post("http://id.example/token", Some(503))], Some(Outage::Status(503))),
        (vec![post("http://tracker.example/", None)], None),
        (vec![pending("/api")], Some(Outage::Unfinished)),
        (vec![post("/api", Some(200)), pending("/poll")], None),
    ];
    for (requests, expected) in cases {
        assert_eq!(outage(&requests, &url("/gate")), expected, "{requests:?}");
    }
}
