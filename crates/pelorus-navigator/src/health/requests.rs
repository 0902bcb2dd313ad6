//! Which requests failed, and whether a retry made up for them.

use pelorus_core::{NetError, NetRequest, Problem, ProblemKind, ResourceKind, Traffic};
use url::Url;

use super::{OwnSite, rules::HealthRules};

/// The names of query parameters that change from one try to the next.
const VOLATILE: &[&str] = &["_", "t", "ts", "timestamp", "cb", "nocache", "rand", "attempt", "retry", "try"];

/// The request as a problem that is not fatal, if it failed.
pub(super) fn problem_of(request: &NetRequest) -> Option<Problem> {
    let kind = match request.kind {
        // The browser asks for it unbidden.
        ResourceKind::Other if request.url.ends_with("/favicon.ico") => return None,
        ResourceKind::Script => ProblemKind::Script,
        ResourceKind::Style | ResourceKind::Font => ProblemKind::Style,
        ResourceKind::Socket => ProblemKind::Socket,
        ResourceKind::Image | ResourceKind::Media => ProblemKind::Image,
        _ => ProblemKind::Request,
    };
    let message = match (request.status, request.error()) {
        (Some(status @ 400..), _) => format!("was answered with HTTP {status}"),
        _ if came_as_html(request) => "was answered with an HTML page".to_owned(),
        (_, Some(error)) => format!("failed: {error}"),
        (_, None) => return None,
    };
    Some(Problem { kind, message, url: Some(request.url.clone()), status: request.status, fatal: false })
}

/// A server that falls back to its index page answers so for a file that is missing.
fn came_as_html(request: &NetRequest) -> bool {
    matches!(request.kind, ResourceKind::Script | ResourceKind::Style)
        && request.status == Some(200)
        && request.mime == "text/html"
}

/// Whether the server was down or crashed over something that the page needs. It does not need a picture or a beacon.
pub(super) fn server_failed(request: &NetRequest) -> bool {
    let crashed = matches!(request.status, Some(500 | 502..=504));
    let is_down = request.status.is_none()
        && matches!(request.error(), Some(NetError::ConnectionRefused | NetError::ConnectionClosed(_)));
    match request.kind {
        ResourceKind::Fetch | ResourceKind::EventSource | ResourceKind::Socket | ResourceKind::Document => {
            crashed || is_down
        }
        ResourceKind::Script | ResourceKind::Style => crashed,
        _ => false,
    }
}

/// Whether `other` succeeded in the place of `failed`.
pub(super) fn is_retry_of(other: &NetRequest, failed: &NetRequest) -> bool {
    // A socket has stand-ins, such as long polls at the same path, and they may have begun before it.
    let is_socket = failed.kind == ResourceKind::Socket;
    let could_be = if is_socket {
        matches!(other.kind, ResourceKind::Socket if other.number > failed.number)
            || matches!(other.kind, ResourceKind::Fetch | ResourceKind::EventSource)
    } else {
        (&other.method, other.body_hash) == (&failed.method, failed.body_hash)
            && other.number > failed.number
            && other.started_ms + 1 >= failed.started_ms + failed.duration_ms
    };
    if !(could_be && succeeded(other)) {
        return false;
    }
    let (Ok(other), Ok(failed)) = (Url::parse(&other.url), Url::parse(&failed.url)) else { return false };
    (other.host(), other.port(), other.path()) == (failed.host(), failed.port(), failed.path())
        && (is_socket || lasting_query(&other).eq(lasting_query(&failed)))
}

fn succeeded(request: &NetRequest) -> bool {
    matches!(request.status, Some(101 | 200..400)) && request.error().is_none() && !came_as_html(request)
}

/// The requests that should have changed something on the site's server, and met an error there.
pub(crate) fn failed_writes(traffic: &Traffic, site: &OwnSite, rules: &HealthRules) -> Vec<NetRequest> {
    let counts = |request: &&NetRequest| {
        !matches!(request.method.as_str(), "GET" | "HEAD" | "OPTIONS")
            && server_failed(request)
            && site.contains(&request.url)
            && !problem_of(request).is_some_and(|problem| rules.ignores(&problem, &request.url))
            && !traffic.requests.iter().any(|other| is_retry_of(other, request))
    };
    traffic.requests.iter().filter(counts).cloned().collect()
}

/// Whether a later step has sent the same kind of request with success. Its data may have been corrected.
pub(crate) fn is_made_good(write: &NetRequest, later: &Traffic) -> bool {
    let path = |request: &NetRequest| request.url.split('?').next().map(str::to_owned);
    later.requests.iter().any(|other| other.method == write.method && succeeded(other) && path(other) == path(write))
}

/// The query without counters and cache busters.
fn lasting_query(url: &Url) -> impl Iterator<Item = impl PartialEq> {
    let is_time_or_random = |text: &str| text.len() >= 13 && text.parse::<f64>().is_ok();
    url.query_pairs().filter(move |(name, value)| {
        !VOLATILE.contains(&name.as_ref()) && !is_time_or_random(name) && !is_time_or_random(value)
    })
}
