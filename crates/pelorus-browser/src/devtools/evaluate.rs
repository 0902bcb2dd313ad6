//! Runs the user's script in the page's own world, as a console does.

use chromiumoxide::cdp::{
    browser_protocol::dom::{BackendNodeId, DescribeNodeParams, ResolveNodeParams},
    js_protocol::runtime::{
        CallArgument, CallFunctionOnParams, EvaluateParams, ExecutionContextId, ReleaseObjectGroupParams,
    },
};
use pelorus_aria::NodeId;
use pelorus_core::{Evaluation, PageError};
use serde::Deserialize;

use crate::{
    cdp::{Evaluated, RemoteValue},
    document::Document,
    tab::Tab,
};

const HANDLES: &str = "pelorus-script";
const DESCRIBE: &str = include_str!("../scripts/page/describe-value.js");

#[derive(Deserialize)]
struct Described {
    node: Node,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    backend_node_id: i64,
}

#[derive(Deserialize)]
struct Resolved {
    object: RemoteValue,
}

/// The page's own world in one document.
struct Script<'a> {
    document: &'a Document,
    context: Option<ExecutionContextId>,
}

impl Tab {
    /// With an element, the code must be a function, and runs in the element's frame.
    pub async fn evaluate(&self, code: &str, element: Option<(Document, u32)>) -> Result<Evaluation, PageError> {
        self.finish_navigation().await?;
        let evaluation = self.unless_blocked(async {
            let (document, element) = match element {
                Some((document, element)) => (document, Some(element)),
                None => (self.main_document().await?, None),
            };
            let context = self.with(|tab| tab.frames.get(&document.frame)?.page_context).flatten();
            let script = Script { document: &document, context: context.map(ExecutionContextId::new) };
            let evaluation = script.run(code, element).await;
            document.session.post(ReleaseObjectGroupParams::new(HANDLES));
            evaluation
        });
        match evaluation.await {
            // Such as a value that refers to itself.
            Err(PageError::Protocol { message, .. }) => Err(PageError::Script(message)),
            evaluation => evaluation,
        }
    }
}

/// Other tools take script as `() => …`. A function that is merely named, as in `window.logout`, must not be called.
fn is_function_literal(code: &str) -> bool {
    code.trim_start().trim_start_matches("async").trim_start().starts_with("()")
}

impl Script<'_> {
    async fn evaluate(&self, code: &str) -> Result<RemoteValue, PageError> {
        let evaluate = EvaluateParams {
            // This allows `await` at the top, and declaring a name again.
            repl_mode: Some(true),
            await_promise: Some(true),
            user_gesture: Some(true),
            context_id: self.context,
            object_group: Some(HANDLES.to_owned()),
            ..EvaluateParams::new(code)
        };
        self.document.session.ask::<Evaluated, _>(evaluate).await?.into_result()
    }

    async fn run(&self, code: &str, element: Option<u32>) -> Result<Evaluation, PageError> {
        let mut result = match self.evaluate(code).await {
            // None of it has run.
            Err(PageError::Script(message)) if message == "SyntaxError: Illegal return statement" => {
                self.evaluate(&format!("(async () => {{{code}\n}})()")).await
            }
            result => result,
        }?;
        if let Some(element) = element {
            if !result.is_function() {
                let advice = "with an element, the code must be a function of it, such as `element => element.value`";
                return Err(PageError::Script(advice.to_owned()));
            }
            let handle = self.document.with_handle(element, |handle| self.move_to_world(handle, self.context)).await?;
            result = self.call(&result, "function (element) { return this(element) }", Some(handle), false).await?;
        } else if result.is_function() && is_function_literal(code) {
            result = self.call(&result, "function () { return this() }", None, false).await?;
        } else if result.is("promise") {
            result = self.call(&result, "function () { return this }", None, false).await?;
        }
        let element = if result.is("node") { self.node_id(&result).await.ok() } else { None };
        if result.object_id.is_some() {
            result = self.call(&result, DESCRIBE.trim_end().trim_end_matches(';'), None, true).await?;
        }
        Ok(Evaluation { value: result.to_json()?, element })
    }

    async fn call(
        &self,
        this: &RemoteValue,
        function: &str,
        argument: Option<String>,
        by_value: bool,
    ) -> Result<RemoteValue, PageError> {
        let call = CallFunctionOnParams {
            object_id: this.object_id.clone().map(Into::into),
            arguments: argument
                .map(|handle| vec![CallArgument { object_id: Some(handle.into()), ..CallArgument::default() }]),
            await_promise: Some(true),
            user_gesture: Some(true),
            return_by_value: Some(by_value),
            ..CallFunctionOnParams::new(function)
        };
        self.document.session.ask::<Evaluated, _>(call).await?.into_result()
    }

    /// A handle belongs to one world. This gives one for the same node in another.
    async fn move_to_world(&self, handle: String, world: Option<ExecutionContextId>) -> Result<String, PageError> {
        let describe = DescribeNodeParams { object_id: Some(handle.into()), ..DescribeNodeParams::default() };
        let Described { node } = self.document.session.ask(describe).await?;
        let resolve = ResolveNodeParams {
            backend_node_id: Some(BackendNodeId::new(node.backend_node_id)),
            execution_context_id: world,
            object_group: Some(HANDLES.to_owned()),
            ..ResolveNodeParams::default()
        };
        Ok(self.document.session.ask::<Resolved, _>(resolve).await?.object.object_id.unwrap_or_default())
    }

    async fn node_id(&self, node: &RemoteValue) -> Result<NodeId, PageError> {
        let isolated = Some(ExecutionContextId::new(self.document.context));
        let handle = self.move_to_world(node.object_id.clone().unwrap_or_default(), isolated).await?;
        Ok(NodeId { document: self.document.number, element: self.document.id_of(handle).await? })
    }
}
