//! Attaching to a browser that someone else started.

use std::{error::Error, time::Duration};

use async_tungstenite::tungstenite::{self, client::IntoClientRequest};
use base64::{Engine, prelude::BASE64_STANDARD};
use pelorus_core::{root_cause, socket_via};
use percent_encoding::percent_decode_str;
use reqwest::{
    StatusCode,
    header::{AUTHORIZATION, HOST, HeaderValue},
};
use serde::Deserialize;
use url::{Position, Url};

use super::LaunchError;
use crate::cdp::Transport;

const PATIENCE: Duration = Duration::from_secs(20);
/// Chromium answers 500 to any other name for its host, such as that of its container.
const ACCEPTED_HOST: HeaderValue = HeaderValue::from_static("localhost");

type AnyError = Box<dyn Error + Send + Sync>;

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

async fn connect(address: &Url) -> Result<Transport, AnyError> {
    if !address.scheme().starts_with("http") {
        return open_socket(address).await;
    }
    let named = named_socket(address).await?;
    let mut own = socket_via(&named, address).unwrap_or_else(|| named.clone());
    let prefix = address.path().trim_end_matches('/');
    if !named.path().starts_with(prefix) {
        own.set_path(&format!("{prefix}{}", named.path()));
    }
    match open_socket(&own).await {
        // A hosted browser's socket may really be elsewhere.
        Err(error) if named.domain().is_some_and(|name| name.contains('.')) && named != own => {
            open_socket(&named).await.map_err(|_| error)
        }
        opened => opened,
    }
}

async fn named_socket(address: &Url) -> Result<Url, AnyError> {
    let mut url = address.clone();
    url.set_path(&format!("{}/json/version", address.path().trim_end_matches('/')));
    let client = reqwest::Client::builder().no_proxy().build()?;
    let ask = async {
        let mut answer = client.get(url.clone()).send().await?;
        if answer.status() == StatusCode::INTERNAL_SERVER_ERROR {
            answer = client.get(url.clone()).header(HOST, ACCEPTED_HOST).send().await?;
        }
        if answer.status() == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        answer.error_for_status()?.json::<Version>().await.map(Some)
    };
    match ask.await.map_err(reqwest::Error::without_url)? {
        Some(version) => Ok(version.web_socket_debugger_url),
        // The debugging that is turned on at chrome://inspect has this socket, and no list.
        None => Ok("ws://localhost/devtools/browser".parse()?),
    }
}

pub(super) async fn open_socket(address: &Url) -> Result<Transport, AnyError> {
    let mut request = address.as_str().into_client_request()?;
    if !address.username().is_empty() || address.password().is_some() {
        let login = format!("{}:{}", address.username(), address.password().unwrap_or_default());
        let encoded = BASE64_STANDARD.encode(percent_decode_str(&login).collect::<Vec<_>>());
        request.headers_mut().insert(AUTHORIZATION, format!("Basic {encoded}").parse()?);
    }
    match Transport::socket(request.clone()).await {
        Err(error) if matches!(&*error, tungstenite::Error::Http(answer) if answer.status() == 500) => {
            request.headers_mut().insert(HOST, ACCEPTED_HOST);
            Ok(Transport::socket(request).await?)
        }
        opened => Ok(opened?),
    }
}
