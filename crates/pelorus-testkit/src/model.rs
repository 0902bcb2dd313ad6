//! A scripted stand-in for an OpenAI-compatible model server.

use std::sync::Arc;

use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::log::Log;
use crate::refs::refs_on_lines_with;
use crate::site::Site;

/// A model server whose replies come from a closure. It answers a POST to any path.
pub struct Model {
    site: Site,
    prompts: Log<Value>,
}

impl Model {
    /// Answers each request with what `script` returns.
    pub fn start(script: impl Fn(&Prompt) -> Reply + Send + Sync + 'static) -> Self {
        let prompts = Log::default();
        let (seen, script) = (prompts.clone(), Arc::new(script));
        let answer = move |Json(body): Json<Value>| async move {
            let prompt = Prompt { index: seen.push(body.clone()), body };
            // The script may block, for example to wait for a page's event.
            match tokio::task::spawn_blocking(move || script(&prompt)).await {
                Ok(reply) => reply.send().await,
                Err(panic) => (StatusCode::BAD_REQUEST, format!("the model's script failed: {panic}")).into_response(),
            }
        };
        Self { site: Site::router(Router::new().route("/{*path}", post(answer))), prompts }
    }

    /// Gives these replies in order, and the last one from then on.
    pub fn replies(replies: impl Into<Vec<Reply>>) -> Self {
        let replies = replies.into();
        Self::start(move |prompt| replies.get(prompt.index).or(replies.last()).expect("at least one reply").clone())
    }

    /// The value for `--model-url`.
    pub fn url(&self) -> String {
        self.site.url("/v1")
    }

    /// Every prompt so far, oldest first.
    pub fn prompts(&self) -> Vec<Prompt> {
        self.prompts.entries().into_iter().enumerate().map(|(index, body)| Prompt { index, body }).collect()
    }

    /// The server itself, for the paths and headers of its requests.
    pub fn site(&self) -> &Site {
        &self.site
    }
}

/// One request to the model.
#[derive(Debug, Clone)]
pub struct Prompt {
    /// How many requests came before this one.
    pub index: usize,
    /// The request as sent.
    pub body: Value,
}

impl Prompt {
    /// The text of all messages, in order.
    pub fn text(&self) -> String {
        let texts = each(&self.body["messages"]).flat_map(|message| {
            let content = &message["content"];
            content.as_str().into_iter().chain(each(content).filter_map(|part| part["text"].as_str()))
        });
        texts.collect::<Vec<_>>().join("\n")
    }

    /// The names of the tools on offer.
    pub fn tools(&self) -> Vec<&str> {
        each(&self.body["tools"]).filter_map(|tool| tool["function"]["name"].as_str()).collect()
    }

    /// The ref of the last line that holds `needle`; the current page comes last in a prompt.
    #[track_caller]
    pub fn find_ref(&self, needle: &str) -> String {
        let text = self.text();
        refs_on_lines_with(&text, needle).pop().unwrap_or_else(|| panic!("no ref for `{needle}` in:\n{text}"))
    }

    /// A reply that clicks the element on the line that holds `needle`.
    pub fn click(&self, needle: &str) -> Reply {
        Reply::call("click", json!({ "ref": self.find_ref(needle) }))
    }

    /// A reply that fills the element on the line that holds `needle`.
    pub fn fill(&self, needle: &str, text: &str) -> Reply {
        Reply::call("fill", json!({ "ref": self.find_ref(needle), "text": text }))
    }
}

fn each(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// What the model server sends back.
#[derive(Debug, Clone)]
#[must_use]
pub enum Reply {
    /// Tool calls, each a name and its arguments.
    Calls(Vec<(String, Value)>),
    /// A message with no tool call.
    Text(String),
    /// Any HTTP response.
    Raw {
        /// Its status.
        status: u16,
        /// Headers beside the JSON content type.
        headers: Vec<(&'static str, String)>,
        /// Its body.
        body: String,
    },
    /// No answer, ever.
    Hang,
}

impl Reply {
    /// One tool call.
    pub fn call(tool: &str, arguments: Value) -> Self {
        Self::Calls(vec![(tool.to_owned(), arguments)])
    }

    /// `done{answer}`.
    pub fn done(answer: &str) -> Self {
        Self::call("done", json!({ "answer": answer }))
    }

    /// `stop{reason}`.
    pub fn stop(reason: &str) -> Self {
        Self::call("stop", json!({ "reason": reason }))
    }

    /// Any status and body.
    pub fn raw(status: u16, body: impl Into<String>) -> Self {
        Self::Raw { status, headers: Vec::new(), body: body.into() }
    }

    /// The calls of both replies in one.
    pub fn and(self, more: Self) -> Self {
        match (self, more) {
            (Self::Calls(first), Self::Calls(second)) => Self::Calls([first, second].concat()),
            _ => panic!("only tool calls can be joined"),
        }
    }

    async fn send(self) -> Response {
        match self {
            Self::Calls(calls) => {
                let calls = calls.iter().enumerate().map(|(n, (name, arguments))| {
                    let function = json!({ "name": name, "arguments": arguments.to_string() });
                    json!({ "id": format!("call_{n}"), "type": "function", "function": function })
                });
                let calls: Vec<_> = calls.collect();
                completion(&json!({ "role": "assistant", "content": null, "tool_calls": calls }), "tool_calls")
            }
            Self::Text(text) => completion(&json!({ "role": "assistant", "content": text }), "stop"),
            Self::Raw { status, headers, body } => {
                let status = StatusCode::from_u16(status).expect("an HTTP status");
                let mut response = (status, [(header::CONTENT_TYPE, "application/json")], body).into_response();
                for (name, value) in headers {
                    let name: HeaderName = name.parse().expect("a header name");
                    response.headers_mut().insert(name, value.parse().expect("a header value"));
                }
                response
            }
            Self::Hang => std::future::pending().await,
        }
    }
}

fn completion(message: &Value, finish_reason: &str) -> Response {
    Json(json!({
        "id": "scripted",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{ "index": 0, "message": message, "finish_reason": finish_reason }],
        "usage": { "prompt_tokens": 1000, "completion_tokens": 20, "total_tokens": 1020 },
    }))
    .into_response()
}
