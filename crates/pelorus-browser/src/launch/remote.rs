//! Attaching to a browser that someone else started.

use std::{error::Error, time::Duration};

use pelorus_core::root_cause;
use serde::Deserialize;
use url::{Position, Url};

use super::LaunchError;
use crate::cdp::Transport;

const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Version {
    web_socket_debugger_url: Url,
}

/// Connects to a WebSocket address, or to the one that an HTTP debugging address names.
pub(crate) async fn attach(address: &Url) -> Result<Transport, LaunchError> {
    // Only the host is named: hosted browsers carry their token in the rest of the address.
    let failed =
        |cause| LaunchError::Attach { host: address[Position::BeforeHost..Position::AfterPort].to_owned(), cause };
    match tokio::time::timeout(PATIENCE, connect(address)).await {
        Ok(connected) => connected.map_err(|error| failed(root_cause(error.as_ref()))),
        Err(_) => Err(failed("it did not answer".to_owned())),
    }
}

async fn connect(address: &Url) -> Result<Transport, Box<dyn Error + Send + Sync>> {
    let mut socket = address.clone();
    if address.scheme().starts_with("http") {
        socket.set_path(&format!("{}/json/version", address.path().trim_end_matches('/')));
        let client = reqwest::Client::builder().no_proxy().build()?;
        let version = async { client.get(socket).send().await?.error_for_status()?.json::<Version>().await };
        socket = version.await.map_err(reqwest::Error::without_url)?.web_socket_debugger_url;
    }
    Ok(Transport::socket(&socket).await?)
}
