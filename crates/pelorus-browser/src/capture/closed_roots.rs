//! Finds the closed shadow roots that came with a document's markup, which no script can see.

use chromiumoxide::cdp::{
    browser_protocol::dom::{BackendNodeId, ResolveNodeParams},
    js_protocol::runtime::{
        CallFunctionOnParams, ExecutionContextId, ReleaseObjectGroupParams, SerializationOptions,
        SerializationOptionsSerialization,
    },
};
use futures::future::try_join_all;
use pelorus_core::PageError;
use serde_json::{Value, json};

use crate::{bridge::calls, document::Document};

const HANDLES: &str = "pelorus-roots";

/// Asks the browser about the elements that the last walk took for possible hosts. Returns whether any was a host.
pub(super) async fn uncover(document: &Document) -> Result<bool, PageError> {
    let with_roots = SerializationOptions {
        serialization: SerializationOptionsSerialization::Deep,
        max_depth: Some(2),
        additional_parameters: Some(json!({ "includeShadowTree": "all", "maxNodeDepth": 0 })),
    };
    let ask = CallFunctionOnParams {
        return_by_value: None,
        serialization_options: Some(with_roots),
        object_group: Some(HANDLES.to_owned()),
        ..document.invocation(&calls::take_possible_hosts())
    };
    let reply: Value = document.session.ask(ask).await?;
    let hosts = reply["result"]["deepSerializedValue"]["value"].as_array().into_iter().flatten();
    let roots = hosts.filter_map(|host| host["value"]["shadowRoot"]["value"]["backendNodeId"].as_i64());
    let watched = try_join_all(roots.map(|root| watch(document, root))).await;
    document.session.post(ReleaseObjectGroupParams::new(HANDLES));
    Ok(!watched?.is_empty())
}

async fn watch(document: &Document, root: i64) -> Result<(), PageError> {
    let resolve = ResolveNodeParams {
        backend_node_id: Some(BackendNodeId::new(root)),
        execution_context_id: Some(ExecutionContextId::new(document.context)),
        object_group: Some(HANDLES.to_owned()),
        ..ResolveNodeParams::default()
    };
    let resolved: Value = document.session.ask(resolve).await?;
    let call = CallFunctionOnParams {
        object_id: resolved["object"]["objectId"].as_str().map(|handle| handle.to_owned().into()),
        ..CallFunctionOnParams::new("function () { pelorus.watchRoot(this) }")
    };
    document.session.send(call).await
}
