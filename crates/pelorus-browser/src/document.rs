//! One document, and calls to our script in its isolated world.

use std::sync::Arc;

use chromiumoxide::cdp::js_protocol::runtime::{CallArgument, CallFunctionOnParams, ReleaseObjectParams};
use pelorus_core::PageError;
use serde::de::DeserializeOwned;

use crate::{
    bridge::{Call, calls},
    cdp::{Evaluated, Session},
};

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
    /// Makes a call, and waits for its answer.
    pub fn call<T: DeserializeOwned>(&self, call: &Call<T>) -> impl Future<Output = Result<T, PageError>> + use<T> {
        let reply = self.session.ask::<Evaluated, _>(self.invocation(call));
        async { reply.await?.value() }
    }

    /// Lends `work` the browser's handle for an element, which CDP's own commands need.
    pub async fn with_handle<T, F>(&self, element: u32, work: impl FnOnce(String) -> F) -> Result<T, PageError>
    where
        F: Future<Output = Result<T, PageError>>,
    {
        let lookup = CallFunctionOnParams { return_by_value: None, ..self.invocation(&calls::element_of(element)) };
        let handle = self.session.ask::<Evaluated, _>(lookup).await?.result.object_id.unwrap_or_default();
        let outcome = work(handle.clone()).await;
        self.session.post(ReleaseObjectParams::new(handle));
        outcome
    }

    /// The number of the element behind a handle of the isolated world. The handle is released.
    pub async fn id_of(&self, handle: String) -> Result<u32, PageError> {
        let number = self.session.ask::<Evaluated, _>(CallFunctionOnParams {
            object_id: Some(handle.clone().into()),
            ..CallFunctionOnParams::new("function () { return pelorus.idOf(this) }")
        });
        self.session.post(ReleaseObjectParams::new(handle));
        number.await?.value()
    }

    pub fn invocation<T>(&self, call: &Call<T>) -> CallFunctionOnParams {
        let by_value = |value| CallArgument { value: Some(value), ..CallArgument::default() };
        CallFunctionOnParams {
            arguments: Some(call.parts().map(by_value).into()),
            unique_context_id: Some(self.unique_context.to_string()),
            return_by_value: Some(true),
            await_promise: Some(true),
            ..CallFunctionOnParams::new(CALL)
        }
    }
}
