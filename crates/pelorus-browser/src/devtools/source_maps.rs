//! Looks up the places of errors in the source maps of their scripts. Nothing is fetched until there is an error.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use chromiumoxide::cdp::browser_protocol::network::{
    GetResponseBodyParams, LoadNetworkResourceOptions, LoadNetworkResourceParams,
};
use pelorus_core::{ConsoleMessage, SourceLocation};
use serde::Deserialize;
use sourcemap::DecodedMap;
use url::Url;

use crate::{cdp::Content, state::Details, tab::Tab};

/// For all the maps of one step or one listing.
const TIMEOUT: Duration = Duration::from_secs(3);
const LARGEST_MAP: usize = 64 << 20;
const REMEMBERED: usize = 16;

/// The maps of the latest scripts that were asked about, by the ids of their requests.
#[derive(Default)]
pub(crate) struct SourceMaps(VecDeque<(Arc<str>, Option<Map>)>);

struct Map {
    decoded: DecodedMap,
    /// What its sources are relative to.
    base: Url,
}

#[derive(Deserialize)]
struct Loaded {
    resource: Resource,
}

#[derive(Deserialize)]
struct Resource {
    stream: Option<String>,
}

impl SourceMaps {
    /// Rewrites each stack so that it starts at its first call in the application's own source.
    pub async fn apply(&mut self, tab: &Tab, messages: &mut [ConsoleMessage]) {
        let all = async {
            for message in messages.iter_mut().rev() {
                self.apply_to_stack(tab, &mut message.stack).await;
            }
        };
        tokio::time::timeout(TIMEOUT, all).await.ok();
    }

    async fn apply_to_stack(&mut self, tab: &Tab, stack: &mut Vec<SourceLocation>) {
        for index in 0..stack.len() {
            let call = &mut stack[index];
            if !is_library(call)
                && let Some(original) = self.map_of(tab, &call.url).await.and_then(|map| map.look_up(call))
            {
                *call = original;
            }
            if !is_library(call) {
                stack.drain(..index);
                return;
            }
        }
    }

    async fn map_of(&mut self, tab: &Tab, script: &str) -> Option<&Map> {
        let request = tab.with(|tab| {
            let entry = tab.requests.listed().filter(|entry| entry.summary.url == script).last()?;
            Some((Arc::clone(&entry.id), entry.details.clone()?))
        });
        let (id, details) = request??;
        if !self.0.iter().any(|(known, _)| *known == id) {
            let map = load(tab, &id, &details, script).await;
            self.0.truncate(REMEMBERED);
            self.0.push_front((Arc::clone(&id), map));
        }
        self.0.iter().find(|(known, _)| *known == id)?.1.as_ref()
    }
}

fn is_library(call: &SourceLocation) -> bool {
    call.url.contains("node_modules/")
}

async fn load(tab: &Tab, id: &str, details: &Details, script: &str) -> Option<Map> {
    let script = Url::parse(script).ok()?;
    let header =
        details.response_headers.list().into_iter().find(|(name, _)| name.to_lowercase().ends_with("sourcemap"));
    let reference = if let Some((_, value)) = header {
        value
    } else {
        let source: Content = details.session.ask(GetResponseBodyParams::new(id.to_owned())).await.ok()?;
        let source = String::from_utf8(source.into_bytes()).ok()?;
        source.rsplit_once("//# sourceMappingURL=")?.1.split_whitespace().next()?.to_owned()
    };
    if reference.starts_with("data:") {
        // The library takes only the plainest form of the address, and bundlers add a character set.
        let plain = format!("data:application/json;base64,{}", reference.split_once(";base64,")?.1);
        return Some(Map { decoded: sourcemap::decode_data_url(&plain).ok()?, base: script });
    }
    // A script must not get the browser to request another site, or a file, with the user's cookies.
    let base = script.join(&reference).ok().filter(|map| map.origin() == script.origin())?;
    let request = LoadNetworkResourceParams {
        frame_id: Some(tab.id.to_string().into()),
        ..LoadNetworkResourceParams::new(base.as_str(), LoadNetworkResourceOptions::new(true, true))
    };
    let Loaded { resource } = tab.session.ask(request).await.ok()?;
    let json = tab.session.read_stream(resource.stream?, LARGEST_MAP).await.ok()??;
    Some(Map { decoded: sourcemap::decode_slice(&json).ok()?, base })
}

impl Map {
    fn look_up(&self, call: &SourceLocation) -> Option<SourceLocation> {
        let line = call.line.checked_sub(1)?;
        let token = self.decoded.lookup_token(line, call.column.checked_sub(1)?)?;
        let source = token.get_source()?;
        Some(SourceLocation {
            url: self.base.join(source).map_or_else(|_| source.to_owned(), String::from),
            line: token.get_src_line().checked_add(1)?,
            column: token.get_src_col().checked_add(1)?,
        })
    }
}
