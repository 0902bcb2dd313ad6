//! `extract`, with and without a schema.

use pelorus_testkit::*;
use serde_json::{Value, json};

const SCHEMA: &str = r#"{"type": "object", "required": ["price"], "properties": {"price": {"type": "number"}}}"#;

fn extract(model: &Model, schema: &str) -> Output {
    extract_with(model, schema, &[])
}

fn extract_with(model: &Model, schema: &str, flags: &[&str]) -> Output {
    let site = Site::page("<h1>Kettle</h1><p>Only 24.50 today</p><a href=/kettle>Details</a>");
    let pelorus = Pelorus::new().model(model);
    pelorus.write("schema.json", schema);
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.command(&["extract", "the price", "--schema", "schema.json"]).args(flags).run()
}

fn answer(data: &Value) -> Reply {
    Reply::call("done", json!({"answer": data}))
}

#[test]
fn the_data_is_printed_however_the_model_wraps_it() {
    let data = json!({"price": 24.5});
    for reply in [answer(&data), Reply::done(&data.to_string()), Reply::Text(format!("```json\n{data}\n```"))] {
        let model = Model::replies([reply]);
        assert_eq!(serde_json::from_str::<Value>(&extract(&model, SCHEMA).exits(0).stdout).unwrap(), data);
        assert!(model.prompts()[0].text().contains("/kettle"));
    }
}

#[test]
fn an_answer_that_misses_the_schema_is_sent_back_with_the_fault() {
    let model = Model::replies([answer(&json!({"price": "cheap"})), answer(&json!({"price": 24.5}))]);
    extract(&model, SCHEMA).exits(0).says("24.5");
    assert!(model.prompts()[1].text().contains(r#""cheap" is not of type "number" at "/price""#));
}

#[test]
fn the_parts_that_a_schema_refers_to_go_along_with_it() {
    let schema =
        r##"{"properties": {"price": {"$ref": "#/definitions/sum"}}, "definitions": {"sum": {"type": "number"}}}"##;
    let reply = |price: Value| json!({"call": {"tool": "done", "answer": {"price": price}}});
    let model = Model::replies([Reply::Text(reply(json!(24.5)).to_string())]);
    extract_with(&model, schema, &["--model-schema"]).exits(0).says("24.5");
    let sent = jsonschema::validator_for(&model.prompts()[0].body["response_format"]["json_schema"]["schema"]).unwrap();
    assert!(sent.is_valid(&reply(json!(24.5))) && !sent.is_valid(&reply(json!("cheap"))));
}

#[test]
fn data_that_never_fits_is_not_printed() {
    let model = Model::replies([answer(&json!({"cost": 1}))]);
    assert_eq!(extract(&model, SCHEMA).exits(1).says("price").stdout, "");
    assert_eq!(model.prompts().len(), 3);
}

#[test]
fn a_broken_schema_is_refused_before_the_model_is_asked() {
    let model = Model::replies([Reply::done("")]);
    extract(&model, r#"{"type": "nombre"}"#).exits(2).says("nombre");
    assert!(model.prompts().is_empty());
}
