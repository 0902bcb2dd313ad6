//! What is retried, what ends the job, and what is wrong with a reply that came with status 200.

use pelorus_testkit::*;
use serde_json::{Value, json};

use crate::{
    providers::{
        KEY,
        Provider::{self, Anthropic, Compatible, Gemini, Ollama, OpenAi, OpenRouter},
    },
    support::{FORM, TASK, run},
};

fn failing(status: u16, headers: &[(&'static str, &str)], error: &Value) -> Reply {
    let headers = headers.iter().map(|(name, value)| (*name, (*value).to_owned())).collect();
    Reply::Raw { status, headers, body: json!({"error": error}).to_string() }
}

/// The provider's good reply, with the value at `pointer` replaced.
fn altered(provider: Provider, pointer: &str, value: &Value) -> Reply {
    let mut body = provider.done();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    body.pointer_mut(parent).unwrap()[key] = value.clone();
    Reply::raw(200, body.to_string())
}

/// The second request is answered well. Returns the result, and the requests.
fn after(provider: Provider, first: Reply) -> (Output, Vec<Prompt>) {
    let mock = Model::replies([first, Reply::raw(200, provider.done().to_string())]);
    (provider.run(&mock, &[]), mock.prompts())
}

fn quota_of(id: &str, delay: &str) -> Value {
    json!({"status": "RESOURCE_EXHAUSTED", "details": [{"violations": [{"quotaId": id}]}, {"retryDelay": delay}]})
}

#[test]
fn a_passing_failure_is_retried_with_the_same_request() {
    let rows = [
        (
            OpenAi,
            failing(429, &[("retry-after-ms", "20"), ("retry-after", "900")], &json!({"code": "rate_limit_exceeded"})),
        ),
        (OpenAi, failing(400, &[("x-should-retry", "true")], &json!({}))),
        (OpenAi, failing(503, &[("retry-after", "Wed, 21 Oct 2015 07:28:00 GMT")], &json!({}))),
        (OpenAi, altered(OpenAi, "/error", &json!({"code": "server_error"}))),
        (Anthropic, failing(529, &[], &json!({"type": "overloaded_error"}))),
        (Gemini, failing(429, &[], &quota_of("GenerateRequestsPerMinutePerProjectPerModel", "0.02s"))),
        (OpenRouter, failing(402, &[("retry-after", "0")], &json!({}))),
        (OpenRouter, failing(200, &[], &json!({"code": 502, "message": "upstream"}))),
        (OpenRouter, altered(OpenRouter, "/choices/0/finish_reason", &json!("error"))),
        (Ollama, failing(503, &[], &json!("server busy"))),
        (Compatible, failing(503, &[], &json!({"message": "Loading model"}))),
    ];
    for (row, (provider, reply)) in rows.into_iter().enumerate() {
        let (output, requests) = after(provider, reply);
        assert_eq!(output.exits(0).json()["model_calls"], 1, "row {row}");
        assert_eq!(requests[0].body, requests[1].body, "row {row}");
    }
}

#[test]
fn a_lasting_failure_ends_the_job_at_once_with_its_code() {
    let spend_limit = json!({"details": {"error_code": "enforced_spend_limit_reached"}});
    let rows = [
        (OpenAi, failing(429, &[], &json!({"type": "insufficient_quota"})), "model-quota"),
        (OpenAi, failing(429, &[], &json!({"code": "project_spend_limit_exceeded"})), "model-quota"),
        (OpenAi, failing(500, &[("x-should-retry", "false")], &json!({})), "model-rejected"),
        (OpenAi, failing(429, &[("retry-after", "3600")], &json!({})), "model-unavailable"),
        (OpenAi, failing(401, &[], &json!({"message": format!("Incorrect API key: {KEY}")})), "model-key"),
        (Anthropic, failing(402, &[], &json!({"type": "billing_error"})), "model-quota"),
        (Anthropic, failing(429, &[], &spend_limit), "model-quota"),
        (Anthropic, failing(400, &[], &json!({"message": "Your credit balance is too low"})), "model-quota"),
        (Gemini, failing(429, &[], &quota_of("GenerateRequestsPerDayPerProjectPerModel", "1s")), "model-quota"),
        (Gemini, failing(429, &[], &quota_of("GenerateRequestsPerMinute", "600s")), "model-unavailable"),
        (Gemini, failing(400, &[], &json!({"details": [{"reason": "API_KEY_INVALID"}]})), "model-key"),
        (OpenRouter, failing(200, &[], &json!({"code": 402, "message": "Insufficient credits"})), "model-quota"),
        (Ollama, failing(404, &[], &json!("model not found")), "model-rejected"),
        // What a server echoes of the request is the page's text, and no account of the failure.
        (Compatible, Reply::raw(422, r#"{"detail": [{"input": "insufficient_quota"}]}"#), "model-rejected"),
        (Compatible, Reply::raw(200, "<html>Welcome</html>"), "model-nonsense"),
        (Compatible, Reply::raw(200, r#"{"choices": []}"#), "model-nonsense"),
    ];
    for (row, (provider, reply, code)) in rows.into_iter().enumerate() {
        let (output, requests) = after(provider, reply);
        assert_eq!(output.exits(2).never_says(KEY).json()["code"], code, "row {row}");
        assert_eq!(requests.len(), 1, "row {row}");
    }
}

#[test]
fn retries_come_to_an_end() {
    let mock = Model::replies([failing(500, &[("retry-after", "0")], &json!({"message": "out of order"}))]);
    Compatible.run(&mock, &[]).exits(2).says("out of order");
    assert_eq!(mock.prompts().len(), 4);
}

#[test]
fn every_providers_overflow_is_known_as_one() {
    let rows = [
        (OpenAi, failing(400, &[], &json!({"code": "context_length_exceeded"}))),
        (Anthropic, failing(400, &[], &json!({"message": "prompt is too long: 9 tokens > 8 maximum"}))),
        (Anthropic, failing(413, &[], &json!({"type": "request_too_large"}))),
        (Anthropic, altered(Anthropic, "/stop_reason", &json!("model_context_window_exceeded"))),
        (Gemini, failing(400, &[], &json!({"message": "The input exceeds the maximum number of tokens"}))),
        (OpenRouter, failing(400, &[], &json!({"metadata": {"error_type": "context_length_exceeded"}}))),
        (Ollama, failing(400, &[], &json!("the input length exceeds the context length"))),
    ];
    for (row, (provider, reply)) in rows.into_iter().enumerate() {
        assert_eq!(provider.run(&Model::replies([reply]), &[]).exits(2).json()["code"], "model-context", "row {row}");
    }
}

#[test]
fn a_model_that_refuses_a_forced_call_is_asked_without_one() {
    let refusal = json!({"message": r#"tool_choice: type "tool" and "any" are not supported for this model"#});
    let (output, requests) = after(Anthropic, failing(400, &[], &refusal));
    output.exits(0);
    assert_eq!(
        requests.iter().map(|request| request.body.get("tool_choice").is_some()).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn no_call_in_a_cut_garbled_or_empty_reply_is_run() {
    let rows = [
        (OpenAi, "/incomplete_details", json!({"reason": "max_output_tokens"})),
        (OpenAi, "/output/0/arguments", json!("{\"answ")),
        (Anthropic, "/stop_reason", json!("max_tokens")),
        (Anthropic, "/stop_reason", json!("schema_enforcement_failed")),
        (Anthropic, "/content", json!([])),
        (Gemini, "/candidates", json!([{"finishReason": "MAX_TOKENS"}])),
        (Gemini, "/candidates/0/finishReason", json!("MALFORMED_FUNCTION_CALL")),
        (OpenRouter, "/choices/0/message", json!({"content": null})),
        (Ollama, "/done_reason", json!("length")),
        (Compatible, "/choices/0/finish_reason", json!("length")),
        (Compatible, "/choices/0/message/tool_calls/0/function/arguments", json!("{\"answ")),
    ];
    for (row, (provider, pointer, value)) in rows.into_iter().enumerate() {
        let (output, requests) = after(provider, altered(provider, pointer, &value));
        assert_eq!(output.exits(0).json()["model_calls"], 2, "row {row}");
        assert!(requests[1].body.to_string().contains("not carried out"), "row {row}");
    }
}

#[test]
fn a_model_that_declines_stops_the_run() {
    let rows = [
        (OpenAi, "/output", json!([{"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}])),
        (OpenAi, "/incomplete_details", json!({"reason": "content_filter"})),
        (Anthropic, "/stop_reason", json!("refusal")),
        (Gemini, "/promptFeedback", json!({"blockReason": "PROHIBITED_CONTENT"})),
        (Gemini, "/candidates/0/finishReason", json!("SAFETY")),
        (OpenRouter, "/choices/0/finish_reason", json!("content_filter")),
        (Compatible, "/choices/0/message/refusal", json!("No.")),
    ];
    for (row, (provider, pointer, value)) in rows.into_iter().enumerate() {
        let (output, _) = after(provider, altered(provider, pointer, &value));
        assert_eq!(output.exits(1).says("declined").json()["outcome"], "stopped", "row {row}");
    }
}

#[test]
fn a_server_that_is_down_or_silent_is_named() {
    let url = format!("http://127.0.0.1:{}/v1", free_port());
    run(&Pelorus::new(), TASK, &Site::page(FORM), &["--model", "local", "--model-url", &url])
        .exits(2)
        .says("can't be reached");
    Compatible.run(&Model::replies([Reply::Hang]), &["--model-timeout", "1"]).exits(2).says("--model-timeout");
}

#[test]
fn a_call_that_the_server_could_not_parse_costs_a_step_and_not_the_run() {
    let rows = [
        (
            Ollama,
            failing(500, &[], &json!("error parsing tool call: raw='{\"ref\":', err=unexpected end of JSON input")),
        ),
        (Ollama, failing(500, &[], &json!("XML syntax error on line 3: element <function> closed by </parameter>"))),
        (
            Compatible,
            failing(500, &[], &json!({"code": 500, "message": "Failed to parse tool call arguments as JSON"})),
        ),
        (Compatible, failing(400, &[], &json!({"code": "tool_use_failed", "failed_generation": "{"}))),
    ];
    for (row, (provider, reply)) in rows.into_iter().enumerate() {
        let (output, requests) = after(provider, reply);
        assert_eq!(output.exits(0).json()["model_calls"], 2, "row {row}");
        assert!(requests[1].body.to_string().contains("malformed"), "row {row}");
    }
}

#[test]
fn a_server_without_tools_is_asked_again_with_a_schema() {
    let vllm = r#""auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set"#;
    let rows = [
        (Ollama, json!("library/small:1b does not support tools"), "format"),
        (Compatible, json!({"message": vllm}), "response_format"),
    ];
    for (provider, error, key) in rows {
        let (output, requests) = after(provider, failing(400, &[], &error));
        output.exits(0);
        assert!(requests[1].body["tools"].is_null() && requests[1].body[key].is_object(), "{provider:?}");
    }
}

#[test]
fn a_refusal_names_its_real_cause() {
    let upstream =
        json!({"message": "Provider returned error", "metadata": {"provider_name": "Acme", "raw": "bad seed"}});
    after(OpenRouter, failing(400, &[], &upstream)).0.exits(2).says("Acme: bad seed");
    let chat_only =
        json!({"message": "Function tools with reasoning_effort are not supported. Please use /v1/responses instead."});
    after(Compatible, failing(400, &[], &chat_only)).0.exits(2).says("OPENAI_BASE_URL");
    let filtered = json!({"code": "content_filter", "message": "The response was filtered"});
    assert_eq!(after(Compatible, failing(400, &[], &filtered)).0.exits(1).json()["outcome"], "stopped");
}
