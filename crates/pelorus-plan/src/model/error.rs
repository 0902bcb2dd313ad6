//! Sorts a failed request by what can be done about it. The status alone does not say: a 429 can
//! mean "out of money", and a 200 can hold an error.

use std::time::Duration;

use jiff::{Timestamp, fmt::rfc2822};
use pelorus_core::root_cause;
use reqwest::header::HeaderMap;
use serde_json::Value;

const LONGEST_MESSAGE: usize = 300;

const QUOTA_MARKS: [&str; 8] = [
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit",
    "usage_limit",
    "billing_error",
    "credit balance",
    "usage limits",
    "perday",
];

const OVERFLOW_MARKS: [&str; 7] = [
    "context_length_exceeded",
    "exceed_context_size_error",
    "request_too_large",
    "prompt is too long",
    "exceeds the maximum number of tokens",
    "maximum context length",
    "the context length",
];

/// Ollama, llama.cpp and Groq answer with an error when the model's own tool call does not parse.
const GARBLED_MARKS: [&str; 4] =
    ["error parsing tool call", "xml syntax error", "failed to parse tool call", "tool_use_failed"];

/// Ollama, vLLM, llama.cpp and OpenRouter, for a model or server that takes no tools.
const NO_TOOLS_MARKS: [&str; 5] =
    ["does not support tools", "enable-auto-tool-choice", "tool-call-parser", "requires --jinja", "support tool use"];

const NO_IMAGES_MARKS: [&str; 5] =
    ["image input", "image_url", "not a multimodal model", "does not support image", "does not support vision"];

const KEY_MARKS: [&str; 2] = ["api_key_invalid", "invalid_api_key"];
const FORCED_CALL_MARKS: [&str; 3] = ["tool_choice", "tool choice", r#"\"any\" are not supported"#];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// Nothing listens at the address.
    Unreachable,
    Timeout,
    /// A rate limit, an overload or a broken connection, which is worth a retry.
    Passing,
    Key,
    Quota,
    /// The prompt does not fit the model's window.
    Overflow,
    /// The model can't be made to call a tool.
    ForcedCall,
    /// The model or its server takes no tools.
    NoTools,
    /// The model takes no pictures.
    NoImages,
    /// The model takes tools only through OpenAI's Responses API.
    NeedsResponses,
    /// The model's tool call did not parse.
    Garbled,
    /// The provider's filter declined the request.
    Filtered,
    /// The answer is not in the provider's format.
    Nonsense,
    /// Refused for any other reason.
    Rejected,
}

#[derive(Clone, Debug)]
pub(crate) struct ProviderError {
    pub kind: ErrorKind,
    /// The provider's words. They may quote the key.
    pub message: String,
    /// How long the provider asks to wait.
    pub wait: Option<Duration>,
}

impl ProviderError {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), wait: None }
    }

    pub(super) fn of_response(status: u16, headers: &HeaderMap, text: &str) -> Self {
        let body: Value = serde_json::from_str(text).unwrap_or_default();
        let wait = wait_in_headers(headers).or_else(|| wait_in_body(&body));
        // Not the whole of a JSON body, which may echo the request and the page in it.
        let error = ["error", "message"].into_iter().find_map(|key| body.get(key));
        let detail = body.get("detail").filter(|detail| detail.is_string());
        let lower = if body.is_object() { error.or(detail).map(Value::to_string) } else { Some(text.to_owned()) };
        let lower = lower.unwrap_or_default().to_lowercase();
        let has = |marks: &[&str]| marks.iter().any(|mark| lower.contains(mark));
        let should_retry = headers.get("x-should-retry").map(|value| value == "true");
        let kind = match status {
            // First, since such an error quotes the model's own words.
            _ if has(&GARBLED_MARKS) => ErrorKind::Garbled,
            400 if body["error"]["code"] == "content_filter" => ErrorKind::Filtered,
            400 if has(&["/v1/responses"]) => ErrorKind::NeedsResponses,
            _ if has(&NO_TOOLS_MARKS) => ErrorKind::NoTools,
            _ if has(&NO_IMAGES_MARKS) => ErrorKind::NoImages,
            402 if wait.is_some() => ErrorKind::Passing,
            402 => ErrorKind::Quota,
            400 | 403 | 429 if has(&QUOTA_MARKS) => ErrorKind::Quota,
            _ if status == 413 || has(&OVERFLOW_MARKS) => ErrorKind::Overflow,
            _ if status == 401 || has(&KEY_MARKS) => ErrorKind::Key,
            400 | 404 | 422 if has(&FORCED_CALL_MARKS) => ErrorKind::ForcedCall,
            _ if should_retry.unwrap_or(matches!(status, 408 | 409 | 429 | 500..)) => ErrorKind::Passing,
            _ => ErrorKind::Rejected,
        };
        let said = [&body["error"]["message"], &body["error"], &body["message"]].into_iter().find_map(Value::as_str);
        let mut message = format!("{status} {}", said.unwrap_or(text));
        // OpenRouter's own message says only that the host behind it failed.
        for key in ["provider_name", "raw"] {
            message.extend(body["error"]["metadata"][key].as_str().into_iter().flat_map(|part| [": ", part]));
        }
        Self { kind, message, wait }
    }

    /// An `error` that came with status 200. OpenRouter gives the real status as its code.
    pub(super) fn in_success(holder: &Value) -> Self {
        let code = &holder["error"]["code"];
        let status = code.as_u64().and_then(|code| u16::try_from(code).ok()).unwrap_or(match code.as_str() {
            None | Some("server_error") => 500,
            Some("rate_limit_exceeded") => 429,
            Some(_) => 400,
        });
        Self::of_response(status, &HeaderMap::new(), &holder.to_string())
    }

    pub(super) fn of_transport(error: &reqwest::Error) -> Self {
        let kind = match error {
            _ if error.is_connect() => ErrorKind::Unreachable,
            _ if error.is_timeout() => ErrorKind::Timeout,
            _ if error.is_builder() => ErrorKind::Key,
            _ => ErrorKind::Passing,
        };
        // The error's own words hold the address.
        Self::new(kind, std::error::Error::source(error).map(root_cause).unwrap_or_default())
    }

    /// The message as one short line that does not hold `key`.
    pub(super) fn summary(&self, key: Option<&str>) -> String {
        let message = key.map_or_else(|| self.message.clone(), |key| self.message.replace(key, "[key]"));
        let words: Vec<&str> = message.split(|c: char| c.is_whitespace() || c.is_control()).collect();
        crate::text::clip(words.join(" ").trim(), LONGEST_MESSAGE).into_owned()
    }
}

fn wait_in_headers(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    header("retry-after-ms").and_then(seconds).map(|wait| wait / 1000).or_else(|| {
        let after = header("retry-after")?;
        seconds(after).or_else(|| {
            let date = rfc2822::DateTimeParser::new().parse_timestamp(after).ok()?;
            Some(Timestamp::now().duration_until(date).try_into().unwrap_or_default())
        })
    })
}

/// Gemini's `RetryInfo`.
fn wait_in_body(body: &Value) -> Option<Duration> {
    let delay = body["error"]["details"].as_array()?.iter().find_map(|detail| detail["retryDelay"].as_str())?;
    seconds(delay.strip_suffix('s')?)
}

fn seconds(number: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(number.trim().parse().ok()?).ok()
}
