//! Ollama's own chat API, the only one on which its silent truncation can be turned off.

use async_trait::async_trait;
use pelorus_aria::estimate_tokens;
use serde_json::json;

use super::{Endpoint, Form, ProviderError, Reply, Request, chat::Chat, compatible};

/// Ollama reloads the model when the window changes, so it grows from here only by doubling.
const SMALLEST_WINDOW: usize = 8192;

pub(super) struct Ollama {
    pub endpoint: Endpoint,
    pub model: String,
}

#[async_trait]
impl Chat for Ollama {
    fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    async fn send(&self, request: &Request, _force_call: bool) -> Result<Reply, ProviderError> {
        let mut body = compatible::request_body(&self.model, request);
        let with_reply = estimate_tokens(&body.to_string()) * 3 / 2;
        body["options"] = json!({"num_ctx": with_reply.next_power_of_two().max(SMALLEST_WINDOW), "num_predict": request.reply_tokens});
        if let Some(png) = &request.picture {
            body["messages"][1]["images"] = json!([png]);
        }
        body["truncate"] = false.into();
        if let Form::Schema(schema) = &request.form {
            body["format"] = schema.clone();
        }
        let reply = self.endpoint.post(&body).await?;
        let content = compatible::content_of(&reply, &reply["message"])?;
        Ok(Reply::new(content, reply["prompt_eval_count"].as_u64(), reply["eval_count"].as_u64(), &reply))
    }
}
