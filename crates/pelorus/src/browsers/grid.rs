//! Borrows a browser from a Selenium Grid or a WebDriver server: a session, then its CDP address.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use pelorus_browser::BrowserOptions;
use pelorus_core::{is_loopback, root_cause};
use reqwest::{Client, RequestBuilder};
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
    /// A new session, and its browser's CDP address.
    pub async fn open(grid: &Url, browser: &BrowserOptions) -> Result<(Self, Url), GridError> {
        let sessions = format!("{}/session", grid.as_str().trim_end_matches('/'));
        let client = client()?;
        let wanted = json!({"capabilities": {"alwaysMatch": capabilities(browser, grid)}});
        let answer = ask(client.post(&sessions).json(&wanted).timeout(QUEUE_TIME)).await?;
        let Some(id) = answer["sessionId"].as_str() else {
            return Err(GridError::Refused(answer["message"].as_str().unwrap_or("it gave no reason").to_owned()));
        };
        let url = format!("{sessions}/{id}");
        let keep_alive = tokio::spawn(keep_alive(client, format!("{url}/timeouts")));
        let session = Self { url, keep_alive, is_closed: AtomicBool::new(false) };
        Ok((session, cdp_address(&answer["capabilities"]).ok_or(GridError::NoAddress)?))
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

/// A grid relays CDP; a bare driver names its browser's own port.
fn cdp_address(capabilities: &Value) -> Option<Url> {
    let direct = || Some(format!("http://{}", capabilities["goog:chromeOptions"]["debuggerAddress"].as_str()?));
    capabilities["se:cdp"].as_str().map(str::to_owned).or_else(direct)?.parse().ok()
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
    let mut body: Value = request.send().await.map_err(unreachable)?.json().await.map_err(unreachable)?;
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
    fn a_grids_relay_is_preferred_to_a_port_on_its_node() {
        let relay = "ws://grid.test:4444/session/1/se/cdp";
        let both = json!({"se:cdp": relay, "goog:chromeOptions": {"debuggerAddress": "localhost:9222"}});
        assert_eq!(cdp_address(&both).unwrap().as_str(), relay);
        assert_eq!(cdp_address(&json!({"browserName": "firefox"})), None);
    }
}
