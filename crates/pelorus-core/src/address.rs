//! Addresses as people type them.

use url::{Host, ParseError, Url};

/// Reads an address that may lack its scheme. A local host, an IP address, or a port other than 443 and 8443
/// then gets `http`, and anything else `https`.
pub fn parse_address(text: &str) -> Result<Url, ParseError> {
    let text = text.trim();
    if text.split(['?', '#']).next().is_some_and(|start| start.contains("://")) {
        return Url::parse(text);
    }
    let (plain, secure) = (Url::parse(&format!("http://{text}"))?, Url::parse(&format!("https://{text}"))?);
    let is_local = match plain.host() {
        Some(Host::Domain(name)) => !name.contains('.') || name.ends_with(".localhost"),
        _ => true,
    };
    // Each form leaves out its own scheme's port.
    let is_plain = plain.port().or(secure.port()).map_or(is_local, |port| !matches!(port, 443 | 8443));
    Ok(if is_plain { plain } else { secure })
}

/// Whether the URL's host is this machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        None => false,
    }
}

/// The socket that a server has `named`, by the way that has reached the server: with that host, port, TLS, password
/// and query. A server in a container or behind a proxy knows none of those.
pub fn socket_via(named: &Url, server: &Url) -> Option<Url> {
    let mut socket = server.clone();
    socket.set_scheme(if server.scheme() == "https" { "wss" } else { "ws" }).ok()?;
    socket.set_path(named.path());
    for (name, value) in named.query_pairs().filter(|(name, _)| server.query_pairs().all(|(own, _)| own != *name)) {
        socket.query_pairs_mut().append_pair(&name, &value);
    }
    Some(socket)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_socket_is_reached_by_the_way_to_its_server() {
        for (named, server, socket) in [
            ("ws://node:4444/session/1/se/cdp", "https://a:b@grid.test/wd/hub", "wss://a:b@grid.test/session/1/se/cdp"),
            (
                "ws://localhost/devtools?id=1&token=",
                "http://hub.test:81?token=t",
                "ws://hub.test:81/devtools?token=t&id=1",
            ),
        ] {
            assert_eq!(super::socket_via(&named.parse().unwrap(), &server.parse().unwrap()).unwrap().as_str(), socket);
        }
    }

    #[test]
    fn plain_http_is_only_for_a_local_host_or_an_unusual_port() {
        for (typed, url) in [
            ("api.example.com/v1", "https://api.example.com/v1"),
            ("ada:4431@hub.example.com", "https://ada:4431@hub.example.com/"),
            ("localhost:443", "https://localhost/"),
            ("10.0.0.7:8443", "https://10.0.0.7:8443/"),
            ("example.com:80", "http://example.com/"),
            ("example.com:4430", "http://example.com:4430/"),
            ("app.localhost/?next=https://x", "http://app.localhost/?next=https://x"),
        ] {
            assert_eq!(super::parse_address(typed).unwrap().as_str(), url);
        }
    }
}
