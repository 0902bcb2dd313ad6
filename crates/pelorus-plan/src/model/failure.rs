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

const KEY_MARKS: [&str; 2] = ["api_key_invalid", "invalid_api_key"];
const FORCED_CALL_MARKS: [&str; 3] = ["tool_choice", "tool choice", r#"\"any\" are not supported"#];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FailureKind {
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
    /// The answer is not in the provider's format.
    Nonsense,
    /// Refused for any other reason.
    Rejected,
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub kind: FailureKind,
    /// The provider's words. They may quote the key.
    pub message: String,
    /// How long the provider asks to wait.
    pub wait: Option<Duration>,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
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
            402 if wait.is_some() => FailureKind::Passing,
            402 => FailureKind::Quota,
            400 | 403 | 429 if has(&QUOTA_MARKS) => FailureKind::Quota,
            _ if status == 413 || has(&OVERFLOW_MARKS) => FailureKind::Overflow,
            _ if status == 401 || has(&KEY_MARKS) => FailureKind::Key,
            400 | 404 | 422 if has(&FORCED_CALL_MARKS) => FailureKind::ForcedCall,
            _ if should_retry.unwrap_or(matches!(status, 408 | 409 | 429 | 500..)) => FailureKind::Passing,
            _ => FailureKind::Rejected,
        };
        let said = [&body["error"]["message"], &body["error"], &body["message"]].into_iter().find_map(Value::as_str);
        Self { kind, message: format!("{status} {}", said.unwrap_or(text)), wait }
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
            _ if error.is_connect() => FailureKind::Unreachable,
            _ if error.is_timeout() => FailureKind::Timeout,
            _ if error.is_builder() => FailureKind::Key,
            _ => FailureKind::Passing,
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
