//! Tasks that are lists of instructions.

use pelorus_testkit::*;

use crate::support::{FORM, run};

#[test]
fn a_list_runs_with_no_model_however_it_is_written() {
    for task in [
        "type ada@example.test in Email, then click Subscribe.",
        "1. Email: ada@example.test\n2. Click \"Subscribe\"\n",
    ] {
        let site = Site::page(FORM);
        let result = run(&Pelorus::new(), task, &site, &["--json"]).exits(0).json();
        assert_eq!([&result["steps"], &result["model_calls"]], [2, 0]);
        assert_eq!(site.events(), ["subscribed ada@example.test"]);
    }
}

#[test]
fn an_instruction_that_fits_nothing_ends_the_list_there() {
    let site = Site::page(FORM);
    run(&Pelorus::new(), "click Preview; tick Weekly; click Subscribe", &site, &[]).exits(1).says("instruction 2");
    assert!(site.events().is_empty());
}

#[test]
fn a_goal_is_not_met_by_clicking_a_button_of_that_name() {
    let site = Site::page(FORM);
    run(&Pelorus::new(), "Subscribe", &site, &[]).exits(1).says("--model");
    assert!(site.events().is_empty());
}

#[test]
fn the_model_does_one_hard_instruction_and_the_picker_goes_on() {
    let site = Site::page(FORM);
    let model = Model::start(|prompt| match prompt.index {
        0 => prompt.fill("textbox \"Email\"", "ada@example.test"),
        _ => Reply::done(""),
    });
    run(&Pelorus::new().model(&model), "click Preview; say who I am; click Subscribe", &site, &[]).exits(0);
    assert_eq!(site.events(), ["subscribed ada@example.test"]);
    assert_eq!(model.prompts().len(), 2);
}

#[test]
fn an_answer_outlasts_the_instructions_after_it() {
    let model = Model::replies([Reply::done("Free of charge"), Reply::call("done", serde_json::json!({}))]);
    let task = "click Preview; tell me the price; look the form over";
    assert_eq!(
        run(&Pelorus::new().model(&model), task, &Site::page(FORM), &["--json"]).exits(0).json()["answer"],
        "Free of charge"
    );
}

#[test]
fn what_a_model_does_ahead_of_its_turn_is_not_done_twice() {
    let site = Site::page(FORM);
    let model = Model::start(|prompt| match prompt.index {
        0 => prompt.fill("textbox \"Email\"", "ada@example.test").and(prompt.click("button \"Subscribe\"")),
        _ => Reply::done(""),
    });
    run(&Pelorus::new().model(&model), "say who I am; click Subscribe", &site, &[]).exits(0);
    assert_eq!(site.events(), ["subscribed ada@example.test"]);
}

#[test]
fn keys_dialogs_and_addresses_need_no_element() {
    let first = r#"<input aria-label=Query onkeydown="event.key == 'Enter' && report(confirm('Search?'))">"#;
    let site = Site::pages(&[("/", first), ("/help", "<p>Read on</p>")]);
    let task = r#"type knots in Query; press Enter; accept the dialog; go to /help; wait for "Read on""#;
    run(&Pelorus::new(), task, &site, &[]).exits(0);
    assert_eq!(site.events(), ["true"]);
}

#[test]
fn an_option_is_chosen_from_a_drop_down_that_the_page_draws() {
    let site = Site::page(
        r#"<div role=combobox aria-label=Harbour aria-expanded=false tabindex=0 onclick="list.hidden = false">Any</div>
        <ul id=list role=listbox hidden onclick="report(event.target.textContent); hidden = true">
        <li role=option>Bergen<li role=option>Port Ellen</ul>"#,
    );
    run(&Pelorus::new(), "select Port Ellen from Harbour; set the harbour to Bergen", &site, &[]).exits(0);
    assert_eq!(site.events(), ["Port Ellen", "Bergen"]);
}

#[test]
fn a_page_that_repeats_the_instruction_explains_none_of_its_words() {
    let typing = r#"Type "JO" in all lower case letters in the text input"#;
    let tasks = [(typing, "<input oninput=report(1)>"), ("Select Evy>Tam", "<button onclick=report(1)>Evy</button>")];
    for (task, control) in tasks {
        let site = Site::page(&format!("<main><p>{task}</p>{control}</main>"));
        run(&Pelorus::new(), task, &site, &[]).exits(1);
        assert!(site.events().is_empty(), "{task}");
    }
}
