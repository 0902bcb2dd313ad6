//! OpenAI, Anthropic and Gemini, through the `genai` crate.

use async_trait::async_trait;
use genai::{
    Client, ModelIden, ServiceTarget,
    adapter::AdapterKind,
    chat::{
        CacheControl, ChatMessage, ChatOptions, ChatRequest, ChatResponse, ContentPart, JsonSpec, ReasoningEffort,
        Tool, ToolChoice,
    },
    resolver::{self, AuthData},
    webc,
};
use pelorus_core::tools::ToolSpec;
use serde_json::json;

use super::{Call, Content, Endpoint, ErrorKind, Form, ProviderError, Reply, Request, chat::Chat, dialect};

pub(super) struct Hosted {
    pub endpoint: Endpoint,
    pub adapter: AdapterKind,
    pub model: String,
}

#[async_trait]
impl Chat for Hosted {
    fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    async fn send(&self, request: &Request, force_call: bool) -> Result<Reply, ProviderError> {
        let (name, effort) = split_effort(&self.model);
        let mut options = ChatOptions::default().with_capture_raw_body(true);
        options.reasoning_effort = effort;
        // genai would take a last word such as `max` for an effort, and cut it off. Escaped, it stays: an address
        // means the same, and a body is given the name as it was written.
        let escaped = match (ReasoningEffort::from_model_name(name), name.rsplit_once('-')) {
            ((Some(_), _), Some((start, last))) => format!("{start}%2D{last}"),
            _ => name.to_owned(),
        };
        if self.adapter != AdapterKind::Gemini {
            options = options.with_extra_body(json!({"model": name}));
        }
        let mut chat = ChatRequest::new(messages(request));
        match &request.form {
            Form::Tools(tools) => {
                chat = chat.with_tools(tools.iter().map(|spec| self.tool(spec)));
                options.tool_choice = force_call.then_some(ToolChoice::Required);
            }
            Form::Schema(schema) => {
                let schema = match self.adapter {
                    AdapterKind::OpenAIResp => dialect::for_openai(schema),
                    AdapterKind::Anthropic => dialect::for_anthropic(schema),
                    _ => schema.clone(),
                };
                options = options.with_response_format(JsonSpec::new("reply", schema));
            }
        }
        let target = ServiceTarget {
            endpoint: resolver::Endpoint::from_owned(self.endpoint.url.as_str()),
            auth: AuthData::from_single(self.endpoint.key().unwrap_or_default()),
            model: ModelIden::new(self.adapter, escaped),
        };
        let client = Client::builder().with_reqwest(self.endpoint.client()?).build();
        let answer = async { client?.exec_chat(target, chat, Some(&options)).await };
        answer.await.map_or_else(salvage, reply_of)
    }
}

impl Hosted {
    fn tool(&self, spec: &ToolSpec) -> Tool {
        let tool = Tool::new(spec.name.as_str()).with_description(&spec.description);
        let tool = tool.with_schema(spec.parameters.clone().into());
        // Unless it is told otherwise, OpenAI makes every argument required.
        if self.adapter == AdapterKind::OpenAIResp { tool.with_strict(false) } else { tool }
    }
}

/// `claude-haiku-5-5@low` as the model's name and how hard it is to think.
fn split_effort(model: &str) -> (&str, Option<ReasoningEffort>) {
    let split =
        model.rsplit_once('@').and_then(|(name, effort)| Some((name, Some(ReasoningEffort::from_keyword(effort)?))));
    split.unwrap_or((model, None))
}

/// The marks for the cache go ahead of the page, which is never read back and would cost a surcharge.
fn messages(request: &Request) -> Vec<ChatMessage> {
    let mut rest = vec![ContentPart::from_text(request.user.as_str())];
    rest.extend(request.picture.as_deref().map(|png| ContentPart::from_binary_base64("image/png", png, None)));
    let mut messages = vec![ChatMessage::system(request.system.as_str()).with_options(CacheControl::Ephemeral)];
    if !request.goal.is_empty() {
        messages.push(ChatMessage::user(request.goal.as_str()).with_options(CacheControl::Ephemeral));
    }
    messages.push(ChatMessage::user(rest));
    messages
}

fn reply_of(mut response: ChatResponse) -> Result<Reply, ProviderError> {
    let body = response.captured_raw_body.take().unwrap_or_default();
    let count = |tokens: Option<i32>| tokens?.try_into().ok();
    let (input, output) = (count(response.usage.prompt_tokens), count(response.usage.completion_tokens));
    let text = response.texts().concat();
    let calls = response.into_tool_calls().into_iter();
    let calls = calls.map(|call| Call { name: call.fn_name, arguments: call.fn_arguments }).collect();
    let content = Content::flaw(&body)?.unwrap_or_else(|| Content::of(calls, text));
    Ok(Reply::new(content, input, output, &body))
}

/// The text of an error about a reply holds the whole request, so only its parts are used.
fn salvage(error: genai::Error) -> Result<Reply, ProviderError> {
    match error {
        genai::Error::ChatResponseGeneration { response_body, .. } => {
            let content = Content::flaw(&response_body)?.unwrap_or(Content::GARBLED);
            Ok(Reply::new(content, None, None, &response_body))
        }
        genai::Error::WebModelCall { webc_error, .. } => Err(match webc_error {
            webc::Error::ResponseFailedStatus { status, body, headers } => {
                ProviderError::of_response(status.as_u16(), &headers, &body)
            }
            webc::Error::Reqwest(error) => ProviderError::of_transport(&error),
            other => ProviderError::new(ErrorKind::Nonsense, other.to_string()),
        }),
        other => Err(ProviderError::new(ErrorKind::Rejected, other.to_string())),
    }
}
