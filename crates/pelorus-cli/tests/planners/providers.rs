//! Each provider's wire format, against a local server.

use pelorus_testkit::*;
use serde_json::{Value, json};

use crate::support::{FORM, TASK, run, with_providers_at};

pub const KEY: &str = "sk-not-a-real-key";

#[derive(Clone, Copy, Debug)]
pub enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
    OpenRouter,
    Ollama,
    Compatible,
}

impl Provider {
    /// A reply that calls `done` with the answer "ok", having read 100 tokens and written 10.
    pub fn done(self) -> Value {
        let arguments = json!({"answer": "ok"});
        let as_text = arguments.to_string();
        match self {
            Self::OpenAi => json!({
                "id": "r", "model": "m", "status": "completed",
                "output": [{"type": "function_call", "call_id": "c", "name": "done", "arguments": as_text}],
                "usage": {"input_tokens": 100, "output_tokens": 10},
            }),
            Self::Anthropic => json!({
                "model": "m", "stop_reason": "tool_use",
                "content": [{"type": "tool_use", "id": "c", "name": "done", "input": arguments}],
                "usage": {"input_tokens": 20, "cache_read_input_tokens": 50, "cache_creation_input_tokens": 30, "output_tokens": 10},
            }),
            Self::Gemini => json!({
                "candidates": [{"finishReason": "STOP", "content": {"parts": [{"functionCall": {"name": "done", "args": arguments}}]}}],
                "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 4, "thoughtsTokenCount": 6},
            }),
            Self::OpenRouter | Self::Compatible => json!({
                "choices": [{"finish_reason": "tool_calls", "message": {"tool_calls": [
                    {"id": "c", "type": "function", "function": {"name": "done", "arguments": as_text}},
                ]}}],
                "usage": {"prompt_tokens": 100, "completion_tokens": 10, "cost": 0.25},
            }),
            Self::Ollama => json!({
                "message": {"content": "", "tool_calls": [{"function": {"name": "done", "arguments": arguments}}]},
                "done_reason": "stop", "prompt_eval_count": 100, "eval_count": 10,
            }),
        }
    }

    pub fn run(self, mock: &Model, more: &[&str]) -> Output {
        let url = mock.url();
        let (flags, variable): (&[&str], _) = match self {
            Self::OpenAi => (&["--model", "openai/gpt-x"], "OPENAI_API_KEY"),
            Self::Anthropic => (&["--model", "anthropic/claude-x"], "ANTHROPIC_API_KEY"),
            Self::Gemini => (&["--model", "gemini/gemini-x"], "GOOGLE_API_KEY"),
            Self::OpenRouter => (&["--model", "openrouter/maker/model-x"], "OPENROUTER_API_KEY"),
            Self::Ollama => (&["--model", "ollama/small:1b"], "OLLAMA_API_KEY"),
            Self::Compatible => (&["--model", "maker/local-high", "--model-url", &url], "PELORUS_MODEL_KEY"),
        };
        run(&with_providers_at(mock).env(variable, KEY), TASK, &Site::page(FORM), &[flags, more, &["--json"]].concat())
    }
}

/// The result of a run that went well, and the body of its one request.
fn exchange(provider: Provider, path: &str, key_header: &str) -> (Value, Value) {
    let mock = Model::replies([Reply::raw(200, provider.done().to_string())]);
    let result = provider.run(&mock, &[]).exits(0).json();
    assert_eq!(
        [&result["answer"], &result["input_tokens"], &result["output_tokens"]],
        [&json!("ok"), &json!(100), &json!(10)]
    );
    let request = mock.site().requests().remove(0);
    assert_eq!(request.path, path);
    assert!(request.header(key_header).unwrap().ends_with(KEY));
    (result, mock.prompts().remove(0).body)
}

#[test]
fn openai_is_asked_through_responses_and_told_to_keep_nothing() {
    let (_, body) = exchange(Provider::OpenAi, "/responses", "authorization");
    assert_eq!(
        [&body["model"], &body["store"], &body["tool_choice"]],
        [&json!("gpt-x"), &json!(false), &json!("required")]
    );
}

#[test]
fn anthropic_caches_the_instructions_and_not_the_page() {
    let (_, body) = exchange(Provider::Anthropic, "/v1/messages", "x-api-key");
    assert_eq!(body["system"][0]["cache_control"]["type"], "ephemeral");
    let page = body["messages"].as_array().unwrap().last().unwrap().to_string();
    assert!(page.contains("[ref=") && !page.contains("cache_control"));
    assert_eq!(body["tool_choice"]["type"], "any");
}

#[test]
fn gemini_is_made_to_call_a_function() {
    let (_, body) = exchange(Provider::Gemini, "/v1beta/models/gemini-x:generateContent", "x-goog-api-key");
    assert_eq!(body["toolConfig"]["functionCallingConfig"]["mode"], "ANY");
}

#[test]
fn openrouter_needs_a_host_with_tools_and_reports_the_cost() {
    let (result, body) = exchange(Provider::OpenRouter, "/chat/completions", "authorization");
    assert_eq!([&body["model"], &body["provider"]["require_parameters"]], [&json!("maker/model-x"), &json!(true)]);
    assert_eq!(result["cost_usd"], 0.25);
    assert_eq!(body["max_tokens"], 8000);
}

#[test]
fn ollama_is_given_a_window_and_told_not_to_truncate() {
    let (_, body) = exchange(Provider::Ollama, "/api/chat", "authorization");
    assert_eq!(
        [&body["truncate"], &body["stream"], &body["options"]["num_ctx"]],
        [&json!(false), &json!(false), &json!(8192)]
    );
}

#[test]
fn a_compatible_server_gets_the_name_unchanged() {
    let (_, body) = exchange(Provider::Compatible, "/v1/chat/completions", "authorization");
    assert_eq!([&body["model"], &body["stream"]], [&json!("maker/local-high"), &json!(false)]);
}

#[test]
fn a_providers_key_does_not_go_to_a_server_that_was_not_named_for_it() {
    let mock = Model::replies([Reply::done("")]);
    let pelorus = with_providers_at(&mock).env("OPENAI_API_KEY", KEY);
    run(&pelorus, TASK, &Site::page(FORM), &["--model", "local", "--model-url", &mock.url()]).exits(0);
    assert_eq!(mock.site().requests()[0].header("authorization"), None);
}

#[test]
fn a_model_with_no_key_or_no_provider_is_refused_with_the_remedy() {
    let (mock, site) = (Model::replies([Reply::done("")]), Site::page(FORM));
    run(&with_providers_at(&mock), TASK, &site, &["--model", "anthropic/claude-x"]).exits(2).says("ANTHROPIC_API_KEY");
    run(&with_providers_at(&mock), TASK, &site, &["--model", "gpt-x"]).exits(2).says("openai/NAME");
    assert!(mock.prompts().is_empty());
}

#[test]
fn openai_is_told_that_optional_arguments_are_optional() {
    let (_, body) = exchange(Provider::OpenAi, "/responses", "authorization");
    assert!(body["tools"].as_array().unwrap().iter().all(|tool| tool["strict"] == false));

    let mock = Model::replies([Reply::raw(200, Provider::OpenAi.done().to_string())]);
    Provider::OpenAi.run(&mock, &["--model-schema"]).exits(0);
    let schema = mock.prompts().remove(0).body["text"]["format"]["schema"].take();
    let choices = schema["properties"]["call"]["anyOf"].as_array().unwrap();
    let done = choices.iter().find(|choice| choice["properties"]["tool"]["enum"][0] == "done").unwrap();
    assert_eq!(done["properties"]["answer"]["anyOf"][1], json!({"type": "null"}));
}

#[test]
fn a_name_reaches_its_provider_unchanged_and_an_effort_is_written_apart() {
    let rows = [
        (Provider::OpenRouter, "openrouter/qwen/qwen3-max", "qwen/qwen3-max", None),
        (Provider::OpenAi, "openai/gpt-5.1-codex-max", "gpt-5.1-codex-max", None),
        (Provider::OpenAi, "openai/gpt-5.1-codex-max@low", "gpt-5.1-codex-max", Some("low")),
        (Provider::Anthropic, "anthropic/claude-max", "claude-max", None),
    ];
    for (provider, name, sent, effort) in rows {
        let mock = Model::replies([Reply::raw(200, provider.done().to_string())]);
        run(&with_providers_at(&mock).env("PELORUS_MODEL_KEY", KEY), TASK, &Site::page(FORM), &["--model", name])
            .exits(0);
        let body = mock.prompts().remove(0).body;
        assert_eq!((body["model"].as_str(), body["reasoning"]["effort"].as_str()), (Some(sent), effort), "{name}");
        assert_eq!([&body["reasoning_effort"], &body["thinking"]], [&Value::Null; 2], "{name}");
    }
}

#[test]
fn the_address_from_azures_portal_is_used_as_it_is() {
    let mock = Model::replies([Reply::done("")]);
    let url = mock.site().url("/openai/deployments/d/chat/completions?api-version=2025-01-01-preview");
    run(&Pelorus::new(), TASK, &Site::page(FORM), &["--model", "d", "--model-url", &url]).exits(0);
    assert_eq!(mock.site().requests()[0].path, "/openai/deployments/d/chat/completions");
}

#[test]
fn doctor_fails_a_model_that_calls_no_tool_and_a_jev_that_refuses_its_key() {
    let talker = Model::replies([Reply::Text("Hello.".to_owned())]);
    Pelorus::new().run(&["doctor", "--model", "local", "--model-url", &talker.url()]).exits(2).says("--model-schema");

    let mock = Model::replies([Reply::done(""), Reply::raw(401, r#"{"detail": "Invalid API key"}"#)]);
    let pelorus = Pelorus::new().env("TYPESAFE_BASE_URL", mock.url());
    pelorus.run(&["doctor", "--model", "jev:local", "--model-url", &mock.url()]).exits(2).says("TYPESAFE_API_KEY");
}
