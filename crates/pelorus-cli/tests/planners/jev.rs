//! Jev in front of a language model.

use pelorus_testkit::*;
use serde_json::json;

use crate::support::{run, with_providers_at};

const PAGE: &str = r#"<h2>Open invoices</h2><table>
    <tr><td>Acme<td><button onclick="report('acme'); this.remove()">Delete</button>
    <tr><td>Globex<td><button onclick="report('globex'); this.remove()">Delete</button>
    </table><label>Memo <input oninput="report(value)"></label>"#;

/// A Jev that chooses the option whose description holds `wanted`.
fn jev(wanted: &'static str, confidence: f64) -> Model {
    Model::start(move |prompt| {
        let options = prompt.body["questions"]["target"]["criteria"].as_object().unwrap();
        let found = options.iter().find(|(_, text)| text.as_str().is_some_and(|text| text.contains(wanted)));
        let answer = json!({"choice": found.map_or("none", |(name, _)| name), "confidence": confidence});
        Reply::raw(200, json!({"answers": {"target": answer}, "usage": {"input_tokens": 300}}).to_string())
    })
}

/// Runs a list, and returns what happened on the page and how often the language model was asked.
fn run_list(jev: &Model, task: &str) -> (Vec<String>, usize) {
    let (site, llm) = (Site::page(PAGE), Model::replies([Reply::done("")]));
    let pelorus = with_providers_at(jev).env("TYPESAFE_API_KEY", "jev-key");
    run(&pelorus, task, &site, &["--model", "jev:local", "--model-url", &llm.url()]).exits(0);
    (site.events(), llm.prompts().len())
}

#[test]
fn a_sure_choice_needs_no_language_model() {
    let jev = jev(r#"button "Delete", in the row "Globex", under "Open invoices""#, 0.9);
    assert_eq!(
        run_list(&jev, "get rid of the Globex one; type gone in Memo"),
        (vec!["globex".to_owned(), "gone".to_owned()], 0)
    );
    let request = jev.site().requests().remove(0);
    assert_eq!((request.path.as_str(), request.header("authorization")), ("/v1/systemone", Some("Bearer jev-key")));
}

#[test]
fn the_value_for_a_chosen_field_comes_from_the_instruction() {
    assert_eq!(run_list(&jev("Memo", 0.9), "type \"paid\" in the remarks; click Memo"), (vec!["paid".to_owned()], 0));
}

#[test]
fn doubt_none_and_failure_all_fall_to_the_language_model() {
    for jev in [jev("Globex", 0.4), jev("no such text", 0.9), Model::replies([Reply::raw(401, "{}")])] {
        assert_eq!(run_list(&jev, "get rid of the Globex one; click Memo"), (vec![], 1));
        assert_eq!(jev.prompts().len(), 1);
    }
}
