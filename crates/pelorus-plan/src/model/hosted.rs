//! OpenAI, Anthropic, Gemini and OpenRouter, through the `genai` crate.

use async_trait::async_trait;
use genai::{
    Client, ModelIden, ServiceTarget,
    adapter::AdapterKind,
    chat::{CacheControl, ChatMessage, ChatOptions, ChatRequest, ChatResponse, JsonSpec, Tool, ToolChoice},
    resolver::{self, AuthData},
    webc,
};
use pelorus_core::tools::ToolSpec;
use serde_json::json;

use super::{Call, Content, Endpoint, Failure, FailureKind, Form, Reply, Request, chat::Chat};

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

    async fn send(&self, request: &Request, force_call: bool) -> Result<Reply, Failure> {
        let mut system = ChatMessage::system(request.system.as_str());
        let mut options = ChatOptions::default().with_capture_raw_body(true);
        match self.adapter {
            // The mark goes ahead of the page, which is never read back and would cost a surcharge.
            AdapterKind::Anthropic => system = system.with_options(CacheControl::Ephemeral),
            // Without this, a host that lacks tools drops them silently.
            AdapterKind::OpenRouter => {
                options = options.with_extra_body(json!({"provider": {"require_parameters": true}}));
            }
            _ => {}
        }
        let mut chat = ChatRequest::new(vec![system, ChatMessage::user(request.user.as_str())]);
        match &request.form {
            Form::Tools(tools) => {
                chat = chat.with_tools(tools.iter().map(tool));
                options.tool_choice = force_call.then_some(ToolChoice::Required);
            }
            Form::Schema(schema) => options = options.with_response_format(JsonSpec::new("reply", schema.clone())),
        }
        let target = ServiceTarget {
            endpoint: resolver::Endpoint::from_owned(self.endpoint.url.as_str()),
            auth: AuthData::from_single(self.endpoint.key().unwrap_or_default()),
            model: ModelIden::new(self.adapter, self.model.clone()),
        };
        let client = Client::builder().with_reqwest(self.endpoint.client()?).build();
        let answer = async { client?.exec_chat(target, chat, Some(&options)).await };
        answer.await.map_or_else(salvage, reply_of)
    }
}

fn tool(spec: &ToolSpec) -> Tool {
    let tool = Tool::new(spec.name.as_str()).with_description(&spec.description);
    tool.with_schema(spec.parameters.clone().into())
}

fn reply_of(mut response: ChatResponse) -> Result<Reply, Failure> {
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
fn salvage(error: genai::Error) -> Result<Reply, Failure> {
    match error {
        genai::Error::ChatResponseGeneration { response_body, .. } => {
            let content = Content::flaw(&response_body)?.unwrap_or(Content::GARBLED);
            Ok(Reply::new(content, None, None, &response_body))
        }
        genai::Error::WebModelCall { webc_error, .. } => Err(match webc_error {
            webc::Error::ResponseFailedStatus { status, body, headers } => {
                Failure::of_response(status.as_u16(), &headers, &body)
            }
            webc::Error::Reqwest(error) => Failure::of_transport(&error),
            other => Failure::new(FailureKind::Nonsense, other.to_string()),
        }),
        other => Err(Failure::new(FailureKind::Rejected, other.to_string())),
    }
}
