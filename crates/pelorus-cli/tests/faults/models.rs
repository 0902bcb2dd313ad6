//! A model that hangs or sends nonsense.

use pelorus_testkit::{Model, Output, Pelorus, Reply, Site};
use serde_json::json;

use crate::{assert_failed, assert_refused};

/// Runs a task with a model that always gives `reply`, and checks that nothing was clicked.
fn run_with(reply: Reply, timeout: &str) -> Output {
    let site = Site::page(r#"<button onclick="report('deleted')">Delete</button>"#);
    let model = Model::replies([reply]);
    let pelorus = Pelorus::new().model(&model);
    let output = pelorus.run(&["run", "Tidy up", "--url", &site.url("/"), "--timeout", timeout, "--json"]);
    assert!(!model.prompts().is_empty(), "the model was never asked by {output}");
    assert!(site.events().is_empty());
    output
}

#[test]
fn a_model_that_hangs_ends_the_run_at_the_deadline() {
    assert_failed(run_with(Reply::Hang, "20"), 2, "--timeout");
}

#[test]
fn a_server_that_sends_no_completion_is_exit_2() {
    for body in ["<html>It works!</html>", "[]"] {
        assert_failed(run_with(Reply::raw(200, body), "60"), 2, "model");
    }
}

#[test]
fn a_model_that_only_chats_is_exit_1() {
    assert_refused(run_with(Reply::Text("Certainly! \u{1b}[2J".into()), "60").never_says("\u{1b}"), &["repeating"]);
}

#[test]
fn calls_that_make_no_sense_are_never_carried_out() {
    let calls = [
        ("launch", json!({})),
        ("click", json!({ "ref": "e9999" })),
        ("click", json!({ "ref": { "nested": [2] } })),
        ("click", json!(null)),
    ];
    for (tool, arguments) in calls {
        assert_refused(run_with(Reply::call(tool, arguments), "60"), &["repeating"]);
    }
}
