//! One document, and calls to our script in its isolated world.

use std::sync::Arc;

use chromiumoxide::cdp::js_protocol::runtime::{CallArgument, CallFunctionOnParams, ReleaseObjectParams};
use pelorus_core::PageError;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::cdp::{Evaluated, Session};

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
