//! A sign-in that did not get in is never submitted again unchanged, whatever a model or a caller does.

use axum::{Router, routing::post};
use pelorus_testkit::{Model, Pelorus, Prompt, Reply, Site, html};
use serde_json::json;

use crate::gate::{FIELDS, Gate, NAME, form_to, impostor, member, posts};

const PASSWORD_FIELD: &str = r#"textbox "Password""#;
const NAME_FIELD: &str = r#"textbox "Name""#;
const BUTTON: &str = r#"button "Verder""#;

fn refill(prompt: &Prompt, name: &str) -> Reply {
    prompt.fill(NAME_FIELD, name).and(prompt.fill(PASSWORD_FIELD, "{{password}}"))
}

/// A form that the server answers, and one that a script sends and that keeps its values in silence.
fn gates() -> [Gate; 2] {
    let silent = Site::builder().router(Router::new().route("/quiet", post(async || "{}")));
    let script = "fetch('/quiet', { method: 'POST', body: a.value + b.value }); return false";
    [Gate::plain(), Gate::on(silent, &format!("<form onsubmit=\"{script}\">{FIELDS}<button>Verder</button></form>"))]
}

#[track_caller]
fn assert_submissions(expected: usize, script: fn(&Prompt) -> Reply) {
    for gate in gates() {
        let model = Model::start(script);
        impostor().model(&model).run(&["navigate", &gate.url("/private")]).exits(1);
        assert!(!model.prompts().is_empty());
        assert_eq!(posts(&gate).len(), expected, "{:?}", posts(&gate));
    }
}

#[test]
fn not_by_clicking_again() {
    assert_submissions(1, |prompt| prompt.click(BUTTON));
}

#[test]
fn not_by_filling_in_the_same_values() {
    assert_submissions(1, |prompt| {
        refill(prompt, if prompt.index == 0 { "{{username}}" } else { " ADA " }).and(prompt.click(BUTTON))
    });
}

#[test]
fn not_by_enter_pressed_or_typed() {
    assert_submissions(1, |prompt| match prompt.index % 2 {
        0 => refill(prompt, NAME).and(Reply::call("press", json!({ "key": "Enter" }))),
        _ => Reply::call("type", json!({ "ref": prompt.find_ref(PASSWORD_FIELD), "text": "{{password}}\n" })),
    });
}

#[test]
fn not_by_reloading_or_opening_the_form_anew() {
    assert_submissions(1, |prompt| match prompt.index % 3 {
        0 => Reply::call("reload", json!({})),
        1 => Reply::call("open", json!({ "url": "/gate" })),
        _ => refill(prompt, NAME).and(prompt.click(BUTTON)),
    });
}

#[test]
fn not_by_the_address_or_history_of_a_form_that_is_sent_by_get() {
    let gate = Gate::showing(&form_to("/gate").replace("post", "get"));
    let model = Model::start(|prompt| match prompt.index % 2 {
        0 => Reply::call("open", json!({ "url": "" })),
        _ => Reply::call("back", json!({})),
    });
    impostor().model(&model).run(&["navigate", &gate.url("/private")]).exits(1);
    assert_eq!(
        gate.requests()
            .iter()
            .filter(|request| request.query.contains("not-the-password") && request.path == "/gate")
            .count(),
        1
    );
}

#[test]
fn not_by_a_button_that_sends_it_again_after_the_form_has_gone() {
    let by_script = format!(
        "<form onsubmit='kept = a.value + b.value; post(); this.outerHTML = `<button onclick=post()>Opnieuw</button>`; return false'>
        {FIELDS}<button>Verder</button></form><script>post = () => fetch('/api', {{ method: 'POST', body: kept }})</script>"
    );
    let echo = async |body: String| {
        let fields = body.split('&').filter_map(|pair| pair.split_once('='));
        let hidden: Vec<_> =
            fields.map(|(name, value)| format!("<input type=hidden name={name} value={value}>")).collect();
        html(&format!("<form method=post>{}<button>Opnieuw</button></form>", hidden.concat()))
    };
    let by_form = Gate::on(Site::builder().router(Router::new().route("/echo", post(echo))), &form_to("/echo"));
    for gate in [Gate::showing(&by_script), by_form] {
        let model = Model::start(|prompt| prompt.click(r#"button "Opnieuw""#));
        impostor().model(&model).run(&["navigate", &gate.url("/private")]).exits(1);
        assert!(model.prompts()[1].text().contains("held back"));
        assert_eq!(posts(&gate).len(), 1);
    }
}

#[test]
fn not_with_a_password_that_the_user_never_gave() {
    assert_submissions(1, |prompt| {
        prompt.fill(PASSWORD_FIELD, ["hunter2", "{{username}}"][prompt.index % 2]).and(prompt.click(BUTTON))
    });
}

#[test]
fn corrected_data_gets_one_more_try_and_no_third() {
    assert_submissions(2, |prompt| refill(prompt, &format!("ada{}", prompt.index)).and(prompt.click(BUTTON)));
}

#[test]
fn the_corrected_try_may_get_in() {
    let gate = Gate::plain();
    let model = Model::start(|prompt| {
        prompt.fill(NAME_FIELD, NAME).and(prompt.fill(PASSWORD_FIELD, "{{OTHER}}")).and(prompt.click(BUTTON))
    });
    impostor().env("OTHER", crate::gate::PASSWORD).model(&model).ok(&[
        "navigate",
        &gate.url("/private"),
        "--secret",
        "OTHER",
    ]);
    assert!(model.prompts()[0].text().contains("Nope"));
}

#[test]
fn a_task_is_held_to_the_same_rule() {
    let gate = Gate::plain();
    let model = Model::start(|prompt| refill(prompt, NAME).and(prompt.click(BUTTON)));
    impostor().model(&model).run(&["run", "Read the tide tables", "--url", &gate.url("/private")]).exits(1);
    assert_eq!(posts(&gate).len(), 1);
}

#[test]
fn a_model_may_not_submit_a_password_field_that_is_no_wall() {
    let site = Site::page(&format!(
        "<h1>Opheffen</h1><form method=post>{}<button>Verder</button></form>",
        "<input type=password aria-label=Password name=p>".repeat(2)
    ));
    let model = Model::start(|prompt| prompt.fill(PASSWORD_FIELD, "{{password}}").and(prompt.click(BUTTON)));
    member().model(&model).run(&["navigate", &site.url("/"), "--expect-text", "Klaar"]).exits(1);
    assert_eq!(posts(&site), [""; 0]);
}

fn submit_by_hand(pelorus: &Pelorus, gate: &Gate) -> pelorus_testkit::Output {
    pelorus.ok(&["open", &gate.url("/gate")]);
    pelorus.ok(&["fill", &pelorus.find_ref(NAME_FIELD), NAME]);
    pelorus.ok(&["fill", &pelorus.find_ref(PASSWORD_FIELD), "{{password}}"]);
    pelorus.run(&["click", &pelorus.find_ref(BUTTON)])
}

#[test]
fn a_callers_own_clicks_are_guarded_too() {
    let (gate, pelorus) = (Gate::plain(), impostor());
    submit_by_hand(&pelorus, &gate).exits(0).says("Nope");
    pelorus.run(&["reload"]).exits(1).says("lock accounts");
    submit_by_hand(&pelorus, &gate).exits(1).says("lock accounts");
    assert_eq!(posts(&gate).len(), 1);
}

#[test]
fn a_caller_may_repeat_a_sign_in_that_got_in() {
    let (gate, pelorus) = (Gate::showing(&form_to("/in")), member());
    for _ in 0..3 {
        submit_by_hand(&pelorus, &gate).exits(0).says("inside");
    }
}

#[test]
fn not_by_a_button_that_hashes_the_password_and_adds_a_nonce() {
    let gate = Gate::showing(&format!(
        "<form onsubmit='hash = b.value.length * 7919; post(); this.outerHTML = `<button onclick=post()>Opnieuw</button>`; return false'>
        {FIELDS}<button>Verder</button></form>
        <script>post = () => fetch('/api', {{ method: 'POST', body: JSON.stringify({{ hash, nonce: Math.random() }}) }})</script>"
    ));
    let model = Model::start(|prompt| prompt.click(r#"button "Opnieuw""#));
    impostor().model(&model).run(&["navigate", &gate.url("/private")]).exits(1);
    assert!(model.prompts()[1].text().contains("held back"));
    assert_eq!(posts(&gate).len(), 1);
}

#[test]
fn the_dialog_that_reports_a_refusal_may_be_closed() {
    let script =
        "fetch('/api', { method: 'POST', body: a.value + b.value }).then(() => error.showModal()); return false";
    let gate = Gate::showing(&format!(
        "<form onsubmit=\"{script}\">{FIELDS}<button>Verder</button></form>
        <dialog id=error>Fout<button onclick='report(`closed`); error.close()'>Begrepen</button></dialog>"
    ));
    let pelorus = impostor();
    submit_by_hand(&pelorus, &gate).exits(0).says("Fout");
    pelorus.ok(&["click", &pelorus.find_ref("Begrepen")]);
    pelorus.run(&["click", &pelorus.find_ref(BUTTON)]).exits(1).says("lock accounts");
    assert_eq!((gate.events(), posts(&gate).len()), (vec!["closed".to_owned()], 1));
}
