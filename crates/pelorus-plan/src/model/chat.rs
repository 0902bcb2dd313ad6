//! One request to a model and its reply, the same for every provider.

use async_trait::async_trait;
use pelorus_core::{Usage, tools::ToolSpec};
use serde_json::Value;

use super::{Endpoint, ErrorKind, ProviderError};

/// A provider's wire format.
#[async_trait]
pub(super) trait Chat: Send + Sync {
    /// Where requests go.
    fn endpoint(&self) -> &Endpoint;

    /// Sends the request once. `force_call` forbids a reply in prose, where the provider can.
    async fn send(&self, request: &Request, force_call: bool) -> Result<Reply, ProviderError>;
}

/// A conversation of one turn. Earlier steps are text in it, so no provider's rules for replays apply.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    /// What stays the same from task to task. Providers can cache it.
    pub system: String,
    /// The start of the user's message, which stays the same from step to step. Providers can cache it too.
    pub goal: String,
    /// The rest of that message.
    pub user: String,
    /// A PNG, in base64.
    pub picture: Option<String>,
    pub form: Form,
    /// The most tokens in the reply, reasoning included, where a provider needs to be told.
    pub reply_tokens: u32,
}

impl Request {
    /// Room for some reasoning, and a hundred calls.
    pub const REPLY_TOKENS: u32 = 8000;
}

/// The shape that the reply must take.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Tools(Vec<ToolSpec>),
    Schema(Value),
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub content: Content,
    pub usage: Usage,
}

#[derive(Debug)]
pub(crate) enum Content {
    /// At least one call.
    Calls(Vec<Call>),
    Text(String),
    /// Cut off or garbled, in the way described. Asking again may help.
    Unusable(&'static str),
    /// The model or its provider declined, in these words.
    Refused(String),
}

#[derive(Debug)]
pub(crate) struct Call {
    pub name: String,
    pub arguments: Value,
}

const ENDINGS: [&str; 6] = [
    "/choices/0/finish_reason",
    "/incomplete_details/reason",
    "/stop_reason",
    "/candidates/0/finishReason",
    "/done_reason",
    "/status",
];

impl Content {
    pub(super) const GARBLED: Self = Self::Unusable("the reply's tool call was malformed");

    pub(super) fn of(calls: Vec<Call>, text: String) -> Self {
        if calls.is_empty() { Self::Text(text) } else { Self::Calls(calls) }
    }

    /// What is wrong with a reply that came with status 200. No call in such a reply may run.
    pub(super) fn flaw(body: &Value) -> Result<Option<Self>, ProviderError> {
        let text = |pointer: &str| body.pointer(pointer).and_then(Value::as_str).filter(|text| !text.is_empty());
        if let Some(holder) = [body, &body["choices"][0]].into_iter().find(|holder| !holder["error"].is_null()) {
            return Err(ProviderError::in_success(holder));
        }
        let mut parts = body["output"].as_array().into_iter().flatten().filter_map(|item| item["content"].as_array());
        let refusal = text("/choices/0/message/refusal")
            .or_else(|| text("/promptFeedback/blockReason"))
            .or_else(|| parts.find_map(|parts| parts.iter().find_map(|part| part["refusal"].as_str())));
        if let Some(refusal) = refusal {
            return Ok(Some(Self::Refused(refusal.to_owned())));
        }
        Ok(match ENDINGS.into_iter().find_map(text).unwrap_or_default() {
            "length" | "max_tokens" | "max_output_tokens" | "MAX_TOKENS" | "incomplete" => {
                Some(Self::Unusable("the reply was cut off at its token limit"))
            }
            reason @ ("content_filter" | "refusal" | "SAFETY" | "RECITATION" | "PROHIBITED_CONTENT" | "SPII"
            | "BLOCKLIST") => Some(Self::Refused(reason.to_owned())),
            "schema_enforcement_failed" | "MALFORMED_FUNCTION_CALL" | "UNEXPECTED_TOOL_CALL" | "MALFORMED_RESPONSE" => {
                Some(Self::GARBLED)
            }
            reason @ "model_context_window_exceeded" => return Err(ProviderError::new(ErrorKind::Overflow, reason)),
            "error" | "failed" => return Err(ProviderError::new(ErrorKind::Passing, "the reply ended in an error")),
            _ => None,
        })
    }
}

impl Reply {
    /// A reply, with the provider's own counts of tokens.
    pub(super) fn new(content: Content, input_tokens: Option<u64>, output_tokens: Option<u64>, body: &Value) -> Self {
        let usage = Usage {
            model_calls: 1,
            input_tokens: input_tokens.unwrap_or_default(),
            output_tokens: output_tokens.unwrap_or_default(),
            cost_usd: body["usage"]["cost"].as_f64(),
        };
        Self { content, usage }
    }
}
