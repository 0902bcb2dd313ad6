//! Gets a list from the web, by the same way as the browser goes.

use std::time::{Duration, Instant};

use pelorus::{Code, Failure, Remedy, Settings, Term};
use pelorus_core::{Site, read_bytes, root_cause};
use reqwest::{Certificate, Client, Proxy, RequestBuilder, Response, header::LOCATION, redirect::Policy};
use secrecy::ExposeSecret;
use url::Url;

const MOST_REDIRECTS: usize = 10;
const BETWEEN_TRIES: Duration = Duration::from_millis(250);
const LARGEST_CA_FILE: u64 = 4 << 20;

pub struct Fetcher<'a> {
    settings: &'a Settings,
    client: Client,
}

impl<'a> Fetcher<'a> {
    pub fn new(settings: &'a Settings) -> Result<Self, Failure> {
        let invalid = |error: reqwest::Error| Failure::new(Code::Config, root_cause(&error.without_url()));
        // Redirects are followed here, since the client would take the user's headers along to other sites.
        let mut client = Client::builder()
            .user_agent(concat!("pelorus/", env!("CARGO_PKG_VERSION")))
            .redirect(Policy::none())
            .timeout(settings.timeout.unwrap_or(Settings::TIMEOUT));
        if let Some(proxy) = &settings.browser.proxy {
            client = client.proxy(Proxy::all(proxy.clone()).map_err(invalid)?);
        }
        if let Some(file) = &settings.browser.ca_file {
            let authorities = Certificate::from_pem_bundle(&read_bytes(file, LARGEST_CA_FILE)?).map_err(invalid)?;
            client = client.tls_certs_merge(authorities);
        }
        Ok(Self { settings, client: client.build().map_err(invalid)? })
    }

    /// The body, cut soon after `limit` bytes. Only `home` gets the user's headers and HTTP credentials.
    pub async fn get(&self, url: &Url, home: Option<&Site>, limit: u64) -> Result<Vec<u8>, Failure> {
        let mut url = url.clone();
        for _ in 0..=MOST_REDIRECTS {
            let is_home = home.is_some_and(|home| home.contains(&url));
            let response = self.once_up(&url, is_home).await.map_err(unreachable)?;
            let (status, location) = (response.status(), response.headers().get(LOCATION));
            match location.and_then(|location| url.join(location.to_str().ok()?).ok()) {
                Some(next) if status.is_redirection() => url = next,
                _ if status.is_success() => return body(response, limit).await.map_err(unreachable),
                _ => {
                    let failure = Failure::new(Code::File, format!("the server answered {status}"));
                    let lacks_home = home.is_none() && matches!(status.as_u16(), 401 | 403);
                    return Err(if lacks_home { failure.with_remedy(Remedy::set(Term::BaseUrl)) } else { failure });
                }
            }
        }
        Err(Failure::new(Code::File, "it redirects without end"))
    }

    /// The first answer of a server that may still be starting.
    async fn once_up(&self, url: &Url, is_home: bool) -> reqwest::Result<Response> {
        let started = Instant::now();
        loop {
            let answer = self.request(url, is_home).send().await;
            let is_down = match &answer {
                Ok(response) => matches!(response.status().as_u16(), 502..=504),
                Err(error) => error.is_connect() || (error.is_request() && !error.is_timeout()),
            };
            if !is_down || started.elapsed() >= self.settings.wait_up {
                return answer;
            }
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
    }

    fn request(&self, url: &Url, is_home: bool) -> RequestBuilder {
        let mut request = self.client.get(url.clone());
        if is_home {
            for (name, value) in &self.settings.headers {
                request = request.header(name, value.expose_secret());
            }
            if let Some((name, password)) = &self.settings.basic_auth {
                request = request.basic_auth(name, Some(password.expose_secret()));
            }
        }
        request
    }
}

async fn body(mut response: Response, limit: u64) -> reqwest::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() as u64 <= limit
        && let Some(chunk) = response.chunk().await?
    {
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

fn unreachable(error: reqwest::Error) -> Failure {
    if error.is_timeout() {
        return Failure::new(Code::File, "the server took too long").with_remedy(Remedy::Raise(Term::Timeout));
    }
    Failure::new(Code::File, root_cause(&error.without_url()))
}
