//! Borrows a browser from a Selenium Grid or a WebDriver server: a session, then its CDP address.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use pelorus_browser::BrowserOptions;
use pelorus_core::{is_loopback, root_cause, socket_via};
use reqwest::{Client, RequestBuilder, header::CONTENT_TYPE};
use serde_json::{Value, json};
use tokio::task::JoinHandle;
use url::Url;

/// A busy grid queues a request for five minutes by default.
const QUEUE_TIME: Duration = Duration::from_mins(5);
const RELEASE_TIME: Duration = Duration::from_secs(5);
/// A grid ends a session that has had no WebDriver command for a while; CDP traffic may not count.
const KEEP_ALIVE: Duration = Duration::from_mins(1);

/// Why a grid gave no browser.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum GridError {
    #[error("no WebDriver answer came from the grid ({0})")]
    Unreachable(String),
    #[error("the grid refused a Chrome session: {0}")]
    Refused(String),
    #[error("the grid's session has no CDP address; use Selenium 4 with a Chrome node")]
    NoAddress,
}

/// A session on a grid. It holds a slot until it is closed or dropped.
pub(super) struct GridSession {
    url: String,
    keep_alive: JoinHandle<()>,
    is_closed: AtomicBool,
}

impl GridSession {
    /// A new session, and the addresses at which its browser may speak CDP, the likeliest first.
    pub async fn open(grid: &Url, browser: &BrowserOptions) -> Result<(Self, Vec<Url>), GridError> {
        let sessions = endpoint(grid, "session");
        let client = client()?;
        let wanted = json!({"capabilities": {"alwaysMatch": capabilities(browser, grid)}});
        // Selenium refuses JSON that does not name its encoding.
        let request = client.post(&sessions).header(CONTENT_TYPE, "application/json; charset=utf-8").json(&wanted);
        let answer = ask(request.timeout(QUEUE_TIME)).await?;
        let Some(id) = answer["sessionId"].as_str() else {
            return Err(GridError::Refused(answer["message"].as_str().unwrap_or("it gave no reason").to_owned()));
        };
        let url = endpoint(grid, &format!("session/{id}"));
        let keep_alive = tokio::spawn(keep_alive(client, endpoint(grid, &format!("session/{id}/timeouts"))));
        let session = Self { url, keep_alive, is_closed: AtomicBool::new(false) };
        Ok((session, cdp_addresses(&answer["capabilities"], grid)))
    }

    pub async fn close(&self) {
        if !self.is_closed.load(Ordering::Relaxed) {
            self.keep_alive.abort();
            delete(&self.url).await;
            self.is_closed.store(true, Ordering::Relaxed);
        }
    }
}

impl Drop for GridSession {
    /// A job that is cancelled, as by Ctrl-C, is often its process's last act. A spawned task would never run then,
    /// so this waits for the grid, on a thread of its own since it may itself be in a runtime.
    fn drop(&mut self) {
        if !*self.is_closed.get_mut() {
            let close = || {
                let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
                drop(runtime.map(|runtime| runtime.block_on(self.close())));
            };
            std::thread::scope(|scope| drop(scope.spawn(close)));
        }
    }
}

fn capabilities(browser: &BrowserOptions, grid: &Url) -> Value {
    let headless = (!browser.headed).then_some("--headless");
    // Chromium won't start as root with its sandbox, and a driver on this machine is likely root if we are.
    let no_sandbox =
        (browser.no_sandbox || is_loopback(grid) && pelorus_platform::system::is_root()).then_some("--no-sandbox");
    let arguments: Vec<_> = headless.into_iter().chain(no_sandbox).collect();
    json!({"browserName": "chrome", "unhandledPromptBehavior": "ignore", "goog:chromeOptions": {"args": arguments}})
}

/// A grid relays CDP, but names itself as its own network knows it. A bare driver names its browser's own port.
fn cdp_addresses(capabilities: &Value, grid: &Url) -> Vec<Url> {
    if let Some(named) = capabilities["se:cdp"].as_str().and_then(|address| address.parse::<Url>().ok()) {
        // A hosted grid's socket may really be elsewhere.
        let is_public = named.domain().is_some_and(|name| name.contains('.'));
        return socket_via(&named, grid).into_iter().chain(is_public.then_some(named)).collect();
    }
    let direct = capabilities["goog:chromeOptions"]["debuggerAddress"].as_str();
    let direct = direct.and_then(|address| format!("http://{address}").parse::<Url>().ok());
    // Another machine's `localhost` is not this one's.
    direct.filter(|address| is_loopback(grid) || !is_loopback(address)).into_iter().collect()
}

/// How many more Chrome sessions the grid could start at once. A bare driver tells of none.
pub(super) async fn free_slots(grid: &Url) -> usize {
    let status = async { ask(client()?.get(endpoint(grid, "status")).timeout(RELEASE_TIME)).await };
    let status = status.await.unwrap_or_default();
    status["nodes"].as_array().into_iter().flatten().filter(|node| node["availability"] == "UP").map(free_on_node).sum()
}

/// A node has slots for each of its browsers, and a limit for all together.
fn free_on_node(node: &Value) -> usize {
    let slots = node["slots"].as_array().into_iter().flatten();
    let (free, taken): (Vec<_>, Vec<_>) = slots.partition(|slot| slot["session"].is_null());
    let most = node["maxSessions"].as_u64().and_then(|most| usize::try_from(most).ok()).unwrap_or(usize::MAX);
    let for_chrome = free.iter().filter(|slot| slot["stereotype"]["browserName"] == "chrome").count();
    for_chrome.min(most.saturating_sub(taken.len()))
}

fn endpoint(grid: &Url, path: &str) -> String {
    let mut url = grid.clone();
    url.set_path(&format!("{}/{path}", grid.path().trim_end_matches('/')));
    url.into()
}

async fn keep_alive(client: Client, url: String) {
    loop {
        tokio::time::sleep(KEEP_ALIVE).await;
        drop(client.get(&url).timeout(KEEP_ALIVE).send().await);
    }
}

/// It takes a new client, because a pooled connection belongs to the runtime that made it.
async fn delete(session: &str) {
    if let Err(error) = async { ask(client()?.delete(session).timeout(RELEASE_TIME)).await }.await {
        tracing::warn!("the grid's session was not ended: {error}");
    }
}

fn client() -> Result<Client, GridError> {
    Client::builder().build().map_err(unreachable)
}

async fn ask(request: RequestBuilder) -> Result<Value, GridError> {
    let answer = request.send().await.map_err(unreachable)?;
    let status = answer.status();
    let mut body: Value = answer.json().await.map_err(|_| GridError::Unreachable(format!("it answered {status}")))?;
    Ok(body.get_mut("value").map(Value::take).unwrap_or_default())
}

/// Gives the innermost cause, and leaves out the URL, which may hold an access key.
fn unreachable(error: reqwest::Error) -> GridError {
    GridError::Unreachable(root_cause(&error.without_url()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_socket_is_sought_at_the_grid_first() {
        let own_port = json!({"debuggerAddress": "localhost:9222"});
        let cases: [(Value, &[&str]); 4] = [
            (json!({"se:cdp": "ws://node:5555/s", "goog:chromeOptions": own_port}), &["ws://grid.test:4444/s"]),
            (json!({"se:cdp": "wss://cdp.grid.test/s"}), &["ws://grid.test:4444/s", "wss://cdp.grid.test/s"]),
            (json!({"goog:chromeOptions": own_port}), &[]),
            (json!({"browserName": "firefox"}), &[]),
        ];
        for (capabilities, expected) in cases {
            let addresses = cdp_addresses(&capabilities, &"http://grid.test:4444/wd/hub".parse().unwrap());
            assert_eq!(addresses.iter().map(Url::as_str).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn a_slot_is_free_only_for_chrome_and_within_the_nodes_limit() {
        let slot = |name, session: Option<u8>| json!({"stereotype": {"browserName": name}, "session": session});
        let slots = [slot("chrome", None), slot("chrome", None), slot("firefox", None), slot("firefox", Some(1))];
        assert_eq!([9, 2, 1].map(|most| free_on_node(&json!({"maxSessions": most, "slots": slots}))), [2, 1, 0]);
    }
}
