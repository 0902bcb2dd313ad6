//! The record of one request, and the layer that takes it.

use axum::body::{Body, to_bytes};
use axum::extract::State;
use axum::http::HeaderMap;
use axum::middleware::Next;
use axum::response::Response;

use crate::log::Log;

/// A request that a [`Site`](crate::Site) received. It is logged on arrival, before it is answered.
#[derive(Debug, Clone)]
pub struct Request {
    /// `GET`, `POST` and so on.
    pub method: String,
    /// The path, without the query.
    pub path: String,
    /// The query, without its `?`.
    pub query: String,
    /// The body, as text.
    pub body: String,
    /// All headers.
    pub headers: HeaderMap,
}

impl Request {
    /// The value of a header.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// A field of the submitted form, from the body or else the query.
    pub fn field(&self, name: &str) -> Option<String> {
        [&self.body, &self.query]
            .into_iter()
            .flat_map(|encoded| url::form_urlencoded::parse(encoded.as_bytes()))
            .find_map(|(key, value)| (key == name).then(|| value.into_owned()))
    }
}

pub(super) async fn record(State(log): State<Log<Request>>, request: axum::extract::Request, next: Next) -> Response {
    let (head, body) = request.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    log.push(Request {
        method: head.method.to_string(),
        path: head.uri.path().to_owned(),
        query: head.uri.query().unwrap_or_default().to_owned(),
        body: String::from_utf8_lossy(&body).into_owned(),
        headers: head.headers.clone(),
    });
    next.run(axum::extract::Request::from_parts(head, Body::from(body))).await
}
