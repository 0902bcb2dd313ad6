//! How a browser is started, and how its tabs behave.

use std::{path::PathBuf, sync::Arc, time::Duration};

use futures::future::BoxFuture;
use pelorus_core::Emulation;
use url::{Position, Url};

/// Which browser to use, and how to start it.
#[derive(Clone, Default)]
pub struct BrowserOptions {
    /// The program, which may be a wrapper script. Unset, it is looked for on the machine.
    pub executable: Option<PathBuf>,
    /// Show a window.
    pub headed: bool,
    /// A running browser's `ws:`, `wss:` or `http:` debugging address, to use in place of starting one.
    pub cdp_url: Option<Url>,
    /// Use the browser that the user is running, with its logins, once they have allowed that in its own prompt.
    pub attach: bool,
    /// A folder that keeps cookies and storage between runs. With `attach`, the running browser's user data folder.
    pub profile: Option<PathBuf>,
    /// A proxy for every request. A user name and password in the URL answer its challenge.
    pub proxy: Option<Url>,
    /// A PEM file of certificate authorities to trust besides the system's.
    pub ca_file: Option<PathBuf>,
    /// Turn Chromium's sandbox off, where the machine allows none. A page that breaks its renderer then has the user's rights.
    pub no_sandbox: bool,
}

/// The proxy without its password, which stays off a command line that every user of the machine can read.
pub(crate) fn proxy_server(proxy: &Url) -> String {
    format!("{}://{}", proxy.scheme(), &proxy[Position::BeforeHost..Position::AfterPort])
}

/// Takes back the browser's own exception for loopback addresses.
pub(crate) const PROXY_BYPASS: &str = "<-loopback>";

/// How the tabs of one context behave.
#[derive(Clone, Default)]
pub struct ContextOptions {
    /// Close dialogs without asking: accept alerts and leave-page warnings, and dismiss the rest.
    pub answer_dialogs: bool,
    /// How long a server may take to answer a navigation; 30 seconds if unset.
    pub navigation_timeout: Option<Duration>,
    /// Let pages make passkeys, in a virtual authenticator that takes the place of the machine's own.
    pub creates_passkeys: bool,
    /// Where downloads are saved. Unset, they are refused.
    pub downloads: Option<PathBuf>,
    /// How many bytes they may have in all.
    pub download_limit: u64,
    /// What only the target's origin is sent.
    pub site: Option<SiteAccess>,
    /// Keep the headers and bodies of requests, and look errors up in source maps.
    pub keep_details: bool,
    /// What to emulate from the start.
    pub emulation: Emulation,
}

/// Credentials that travel in HTTP headers, and the origins that get them.
#[derive(Clone, Default)]
pub struct SiteAccess {
    /// Such as `https://example.com`.
    pub origins: Vec<String>,
    /// Names and values, added to each request.
    pub headers: Vec<(String, String)>,
    /// A user name and password, given once when the site asks for HTTP authentication.
    pub basic_auth: Option<HttpLogin>,
}

/// Gives a user name and a password. It is called only when a site asks, since they may have to be fetched.
pub type HttpLogin = Arc<dyn Fn() -> BoxFuture<'static, Option<(String, String)>> + Send + Sync>;
