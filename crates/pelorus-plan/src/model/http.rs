//! An address that takes JSON, with its key.

use std::{sync::OnceLock, time::Duration};

use reqwest::{Client, redirect::Policy};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::{Host, Url};

use super::{ErrorKind, ProviderError};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const LARGEST_REPLY: usize = 8 << 20;

pub(crate) struct Endpoint {
    pub(super) url: Url,
    key: Option<SecretString>,
    timeout: Duration,
    /// Built on first use, since most runs call no model.
    client: OnceLock<Result<Client, ProviderError>>,
}

impl Endpoint {
    pub(super) fn new(url: Url, key: Option<&str>, timeout: Duration) -> Self {
        Self { url, key: key.map(SecretString::from), timeout, client: OnceLock::new() }
    }

    pub(super) fn key(&self) -> Option<&str> {
        self.key.as_ref().map(ExposeSecret::expose_secret)
    }

    pub(super) fn client(&self) -> Result<Client, ProviderError> {
        self.client.get_or_init(|| self.build_client()).clone()
    }

    fn build_client(&self) -> Result<Client, ProviderError> {
        // A redirect would take a key in a header of the provider's own to another host.
        let mut builder =
            Client::builder().redirect(Policy::none()).connect_timeout(CONNECT_TIMEOUT).timeout(self.timeout);
        let is_local = match self.url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        };
        if is_local {
            builder = builder.no_proxy();
        }
        if is_local && self.url.scheme() == "http" {
            // Reading the system's certificates takes longer than such a request.
            builder = builder.tls_certs_only([]);
        }
        builder
            .build()
            .map_err(|error| ProviderError { kind: ErrorKind::Unreachable, ..ProviderError::of_transport(&error) })
    }

    /// Posts once, with the key as a bearer token.
    pub async fn post(&self, body: &Value) -> Result<Value, ProviderError> {
        let mut request = self.client()?.post(self.url.clone()).json(body);
        if let Some(key) = self.key() {
            request = request.bearer_auth(key);
        }
        let mut response = request.send().await.map_err(|error| ProviderError::of_transport(&error))?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| ProviderError::of_transport(&error))? {
            bytes.extend(chunk);
            if bytes.len() > LARGEST_REPLY {
                return Err(ProviderError::new(ErrorKind::Nonsense, "more than 8 MiB"));
            }
        }
        let text = String::from_utf8_lossy(&bytes);
        if !response.status().is_success() {
            return Err(ProviderError::of_response(response.status().as_u16(), response.headers(), &text));
        }
        serde_json::from_str(&text).map_err(|_| ProviderError::new(ErrorKind::Nonsense, text))
    }

    /// What went wrong, in a line that is safe to show.
    pub fn describe(&self, failure: &ProviderError) -> String {
        failure.summary(self.key())
    }
}
