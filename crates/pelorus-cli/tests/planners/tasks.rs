//! `run` and `act` with a language model.

use pelorus_testkit::*;
use serde_json::json;

use crate::support::{FORM, TASK, run, run_with};

#[test]
fn several_calls_in_one_reply_run_in_order_and_the_answer_is_printed() {
    let site = Site::page(FORM);
    let model = Model::start(|prompt| match prompt.index {
        0 => prompt.fill("textbox \"Email\"", "ada@example.test").and(prompt.click("button \"Subscribe\"")),
        _ => Reply::done("You are on the list"),
    });
    let result = run_with(&model, &site, &[]).exits(0).json();
    assert_eq!(site.events(), ["subscribed ada@example.test"]);
    assert_eq!(result["outcome"], "done");
    assert_eq!(result["answer"], "You are on the list");
    assert_eq!((&result["model_calls"], &result["input_tokens"]), (&json!(2), &json!(2000)));
    let request = &model.prompts()[0];
    assert!(["click", "fill", "select", "stop", "done"].iter().all(|tool| request.tools().contains(tool)));
    assert_eq!(request.body.get("temperature"), None);
}

#[test]
fn a_reply_with_nothing_but_the_call_is_enough() {
    let site = Site::page(FORM);
    let model = Model::start(|prompt| {
        let function = match prompt.index {
            0 => json!({"name": "click", "arguments": {"ref": prompt.find_ref("\"Subscribe\""), "button": null}}),
            _ => json!({"name": "done", "arguments": ""}),
        };
        Reply::raw(200, json!({"choices": [{"message": {"tool_calls": [{"function": function}]}}]}).to_string())
    });
    run_with(&model, &site, &[]).exits(0);
    assert_eq!(site.events(), ["subscribed "]);
}

#[test]
fn a_stop_stands_even_with_a_kind_that_the_model_made_up() {
    let site = Site::page(FORM);
    for (kind, reported) in [("captcha", "captcha"), ("weather", "other")] {
        let model = Model::replies([Reply::call("stop", json!({"reason": "it wants a person", "kind": kind}))]);
        let result = run_with(&model, &site, &[]).exits(1).json();
        assert_eq!((&result["outcome"], &result["kind"]), (&json!("stopped"), &json!(reported)));
    }
}

#[test]
fn an_expectation_overrules_the_models_done() {
    let model = Model::replies([Reply::done("finished")]);
    run_with(&model, &Site::page(FORM), &["--expect-text", "Thank you"]).exits(1).says("Thank you");
}

#[test]
fn a_model_that_only_talks_ends_the_run() {
    let site = Site::page(FORM);
    let model = Model::replies([Reply::Text("I would click Subscribe.".to_owned())]);
    run_with(&model, &site, &[]).exits(1);
    assert!(model.prompts()[1].text().contains("no tool call"));
    assert!(site.events().is_empty());
}

#[test]
fn a_note_outlasts_the_page_that_it_was_taken_on() {
    let site =
        Site::pages(&[("/", "<p>The code is kestrel</p><a href=/next>On</a>"), ("/next", "<p>Nothing here</p>")]);
    let model = Model::start(|prompt| match prompt.index {
        0 => Reply::call("note", json!({"text": "code: kestrel"})).and(prompt.click("link \"On\"")),
        _ => Reply::done(""),
    });
    run_with(&model, &site, &[]).exits(0);
    assert!(model.prompts()[1].text().contains("code: kestrel"));
}

#[test]
fn act_asks_the_model_only_for_what_the_picker_cannot_do() {
    let site = Site::page(FORM);
    let model = Model::start(|prompt| prompt.click("button \"Subscribe\""));
    let pelorus = Pelorus::new().model(&model);
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.ok(&["act", "type ada@example.test into Email"]);
    assert!(model.prompts().is_empty());
    pelorus.ok(&["act", "put me on the list"]);
    assert_eq!(model.prompts().len(), 1);
    assert_eq!(site.events(), ["subscribed ada@example.test"]);
}

#[test]
fn the_schema_mode_admits_only_the_refs_of_the_page() {
    let site = Site::page(FORM);
    let model = Model::start(|prompt| {
        let call = match prompt.index {
            0 => json!({"tool": "click", "ref": prompt.find_ref("button \"Subscribe\"")}),
            _ => json!({"tool": "done"}),
        };
        Reply::Text(json!({"call": call}).to_string())
    });
    run(&Pelorus::new().model(&model), TASK, &site, &["--model-schema"]).exits(0);
    assert_eq!(site.events(), ["subscribed "]);

    let request = &model.prompts()[0];
    assert!(request.tools().is_empty());
    let schema = jsonschema::validator_for(&request.body["response_format"]["json_schema"]["schema"]).unwrap();
    let click = |reference: &str| json!({"call": {"tool": "click", "ref": reference}});
    assert!(schema.is_valid(&click(&request.find_ref("button \"Preview\""))));
    assert!(!schema.is_valid(&click("e999")));
    let button = request.find_ref("button \"Preview\"");
    assert!(!schema.is_valid(&json!({"call": {"tool": "fill", "ref": button, "text": "x"}})));
    assert!(!schema.is_valid(&json!({"call": {"tool": "click", "ref": button, "double": true}})));
}

#[test]
fn a_click_is_offered_plain_and_an_unusual_one_has_its_own_tool() {
    let site = Site::page("<button oncontextmenu=\"report('menu')\">Chart</button>");
    let model = Model::start(|prompt| match prompt.index {
        0 => Reply::call("special_click", serde_json::json!({"ref": prompt.find_ref("Chart"), "button": "right"})),
        _ => Reply::done(""),
    });
    run_with(&model, &site, &[]).exits(0);
    assert_eq!(site.events(), ["menu"]);
    let tools = model.prompts()[0].body["tools"].as_array().unwrap().clone();
    let click = tools.iter().find(|tool| tool["function"]["name"] == "click").unwrap();
    assert_eq!(click["function"]["parameters"]["properties"], serde_json::json!({"ref": {"type": "string"}}));
}
