//! Borrows a browser from a Selenium Grid or a WebDriver server: a session, then its CDP address.

use std::time::Duration;

use pelorus::BrowserOptions;
use pelorus_core::{Code, root_cause};
use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use tokio::task::JoinHandle;
use url::{Host, Url};

use crate::{config::Config, failure::Failure};

/// A busy grid queues a request for five minutes by default.
const QUEUE_TIME: Duration = Duration::from_mins(5);
const RELEASE_TIME: Duration = Duration::from_secs(5);
/// A grid ends a session that has had no WebDriver command for a while; CDP traffic may not count.
const KEEP_ALIVE: Duration = Duration::from_mins(1);

#[derive(Debug, thiserror::Error)]
pub enum GridError {
    #[error("no WebDriver answer came from the grid ({0}); check --grid")]
    Unreachable(String),
    #[error("the grid refused a Chrome session: {0}")]
    Refused(String),
    #[error("the grid's session has no CDP address; use Selenium 4 with a Chrome node")]
    NoAddress,
}

impl From<GridError> for Failure {
    fn from(error: GridError) -> Self {
        Self::new(Code::Grid, error)
    }
}

/// A session on the grid, if one was asked for. It holds a slot until it is released.
#[derive(Default)]
pub struct Lease(Option<Session>);

struct Session {
    client: Client,
    url: String,
    keep_alive: JoinHandle<()>,
}

impl Lease {
    /// With `--grid`, takes a session and points `browser` at it.
    pub async fn take(config: &Config, browser: &mut BrowserOptions) -> Result<Self, GridError> {
        let Some(grid) = &config.options.grid else { return Ok(Self(None)) };
        let sessions = format!("{}/session", grid.0.as_str().trim_end_matches('/'));
        let client = Client::builder().build().map_err(unreachable)?;
        let wanted = json!({"capabilities": {"alwaysMatch": capabilities(browser, &grid.0)}});
        let answer = ask(client.post(&sessions).json(&wanted).timeout(QUEUE_TIME)).await?;
        let Some(id) = answer["sessionId"].as_str() else {
            return Err(GridError::Refused(answer["message"].as_str().unwrap_or("it gave no reason").to_owned()));
        };
        let url = format!("{sessions}/{id}");
        let keep_alive = tokio::spawn(keep_alive(client.clone(), format!("{url}/timeouts")));
        let lease = Self(Some(Session { client, url, keep_alive }));
        browser.cdp_url = cdp_address(&answer["capabilities"]);
        if browser.cdp_url.is_none() {
            lease.release().await;
            return Err(GridError::NoAddress);
        }
        Ok(lease)
    }

    pub async fn release(self) {
        let Some(session) = self.0 else { return };
        session.keep_alive.abort();
        if let Err(error) = ask(session.client.delete(session.url).timeout(RELEASE_TIME)).await {
            tracing::warn!("the grid's session was not ended: {error}");
        }
    }
}

/// Chromium won't start as root with its sandbox, and a driver on this machine is likely root if we are.
pub fn lacks_sandbox(grid: &Url) -> bool {
    let is_here = match grid.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    is_here && rustix::process::geteuid().is_root()
}

fn capabilities(browser: &BrowserOptions, grid: &Url) -> Value {
    let headless = (!browser.headed).then_some("--headless");
    let no_sandbox = lacks_sandbox(grid).then_some("--no-sandbox");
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
