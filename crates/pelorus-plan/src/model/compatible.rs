//! Chat completions, as OpenRouter and any OpenAI-compatible server take them.
//!
//! Such servers leave out fields that `genai` insists on, and their models' names must reach them
//! unchanged, so this format is spoken directly.

use async_trait::async_trait;
use pelorus_core::tools::ToolSpec;
use serde_json::{Value, json};

use super::{Call, Content, Endpoint, ErrorKind, Form, ProviderError, Reply, Request, chat::Chat};

pub(super) struct Compatible {
    pub endpoint: Endpoint,
    pub model: String,
    pub is_open_router: bool,
}

#[async_trait]
impl Chat for Compatible {
    fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    async fn send(&self, request: &Request, force_call: bool) -> Result<Reply, ProviderError> {
        let mut body = request_body(&self.model, request);
        if let Some(png) = &request.picture {
            let text = body["messages"][1]["content"].take();
            let picture = json!({"type": "image_url", "image_url": {"url": format!("data:image/png;base64,{png}")}});
            body["messages"][1]["content"] = json!([{"type": "text", "text": text}, picture]);
        }
        if self.is_open_router {
            // Without this, a host that lacks tools drops them silently.
            body["provider"] = json!({"require_parameters": true});
            // Without this, the balance must cover the longest reply that the model could give.
            body["max_tokens"] = request.reply_tokens.into();
            // Anthropic's models cache only what is marked, and the others ignore the mark.
            body["messages"][0]["content"] =
                json!([{"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}]);
        }
        match &request.form {
            Form::Tools(_) if force_call => body["tool_choice"] = "required".into(),
            Form::Tools(_) => {}
            Form::Schema(schema) => {
                body["response_format"] =
                    json!({"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}});
            }
        }
        let reply = self.endpoint.post(&body).await?;
        let content = content_of(&reply, &reply["choices"][0]["message"])?;
        let usage = &reply["usage"];
        Ok(Reply::new(content, usage["prompt_tokens"].as_u64(), usage["completion_tokens"].as_u64(), &reply))
    }
}

/// The part of a request that Ollama's own API shares.
pub(crate) fn request_body(model: &str, request: &Request) -> Value {
    let user = [request.goal.as_str(), &request.user].concat();
    let messages = json!([{"role": "system", "content": request.system}, {"role": "user", "content": user}]);
    let mut body = json!({"model": model, "stream": false, "messages": messages});
    if let Form::Tools(tools) = &request.form {
        body["tools"] = tools.iter().map(function).collect();
    }
    body
}

/// A tool as it is sent.
pub(crate) fn function(ToolSpec { name, description, parameters }: &ToolSpec) -> Value {
    json!({"type": "function", "function": {"name": name, "description": description, "parameters": parameters}})
}

pub(super) fn content_of(reply: &Value, message: &Value) -> Result<Content, ProviderError> {
    if let Some(flaw) = Content::flaw(reply)? {
        return Ok(flaw);
    }
    if !message.is_object() {
        return Err(ProviderError::new(ErrorKind::Nonsense, reply.to_string()));
    }
    let calls: Option<Vec<Call>> = message["tool_calls"].as_array().into_iter().flatten().map(call_of).collect();
    let text = message["content"].as_str().unwrap_or_default().to_owned();
    Ok(calls.map_or(Content::GARBLED, |calls| Content::of(calls, text)))
}

fn call_of(call: &Value) -> Option<Call> {
    let arguments = match &call["function"]["arguments"] {
        Value::String(text) if text.trim().is_empty() => Value::Null,
        Value::String(text) => serde_json::from_str(text).ok()?,
        parsed => parsed.clone(),
    };
    Some(Call { name: call["function"]["name"].as_str()?.to_owned(), arguments })
}
