//! One document, and calls to our script in its isolated world.

use std::sync::Arc;

use chromiumoxide::cdp::js_protocol::runtime::{CallArgument, CallFunctionOnParams, ReleaseObjectParams};
use pelorus_core::PageError;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json, value::RawValue};

use crate::cdp::Session;

const CALL: &str = "(name, args) => pelorus[name](...args)";

/// A document as it was when looked up. Calls fail once the frame has moved on to another.
#[derive(Clone)]
pub(crate) struct Document {
    /// Never issued twice by one browser.
    pub number: u32,
    pub origin: String,
    /// The isolated world's script context.
    pub context: i64,
    /// The same, by a name that a new process can't reuse.
    pub unique_context: Arc<str>,
    pub frame: Arc<str>,
    pub session: Session,
}

/// The reply to an evaluation.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Evaluated {
    result: RemoteValue,
    exception_details: Option<Exception>,
}

/// A value in the page.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RemoteValue {
    value: Option<Box<RawValue>>,
    description: Option<String>,
    pub object_id: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Exception {
    text: String,
    exception: Option<RemoteValue>,
}

impl Document {
    /// Calls `pelorus[function](...arguments)` and waits for its value.
    pub fn call<T: DeserializeOwned>(
        &self,
        function: &str,
        arguments: Value,
    ) -> impl Future<Output = Result<T, PageError>> + use<T> {
        let reply = self.session.ask::<Evaluated, _>(self.invocation(function, arguments));
        async { reply.await?.value() }
    }

    /// Lends `work` the browser's handle for an element, which CDP's own commands need.
    pub async fn with_handle<T, F>(&self, element: u32, work: impl FnOnce(String) -> F) -> Result<T, PageError>
    where
        F: Future<Output = Result<T, PageError>>,
    {
        let lookup = CallFunctionOnParams { return_by_value: None, ..self.invocation("elementOf", json!([element])) };
        let handle = self.session.ask::<Evaluated, _>(lookup).await?.result.object_id.unwrap_or_default();
        let outcome = work(handle.clone()).await;
        self.session.post(ReleaseObjectParams::new(handle));
        outcome
    }

    pub fn invocation(&self, function: &str, arguments: Value) -> CallFunctionOnParams {
        let by_value = |value| CallArgument { value: Some(value), ..CallArgument::default() };
        CallFunctionOnParams {
            arguments: Some([function.into(), arguments].map(by_value).into()),
            unique_context_id: Some(self.unique_context.to_string()),
            return_by_value: Some(true),
            await_promise: Some(true),
            ..CallFunctionOnParams::new(CALL)
        }
    }
}

impl Evaluated {
    /// The value; `undefined` reads as `null`.
    pub fn value<T: DeserializeOwned>(self) -> Result<T, PageError> {
        if let Some(exception) = self.exception_details {
            return Err(PageError::Script(exception.describe()));
        }
        serde_json::from_str(self.result.value.as_deref().map_or("null", RawValue::get))
            .map_err(|error| PageError::Script(error.to_string()))
    }
}

impl RemoteValue {
    /// As a console would show it.
    pub fn describe(self) -> String {
        let value = self.value.map(|json| serde_json::from_str(json.get()).unwrap_or_else(|_| json.to_string()));
        self.description.or(value).unwrap_or_default()
    }
}

impl Exception {
    pub fn describe(self) -> String {
        self.exception.map_or(self.text, RemoteValue::describe)
    }
}
