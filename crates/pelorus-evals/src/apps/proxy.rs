//! A reverse proxy that breaks an application as a bad deploy does.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use regex::Regex;
use serde::Deserialize;

/// What the proxy answers in place of the application.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// 404.
    Missing,
    /// A script that throws.
    Throws,
    /// 500.
    ServerError,
}

impl Fault {
    fn response(self) -> String {
        let (status, mime, body) = match self {
            Self::Missing => ("404 Not Found", "text/plain", "Not Found"),
            Self::Throws => ("200 OK", "text/javascript", "globalThis.settings.features.start();"),
            Self::ServerError => ("500 Internal Server Error", "text/plain", "Internal Server Error"),
        };
        let length = body.len();
        format!(
            "HTTP/1.1 {status}\r\nContent-Type: {mime}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}"
        )
    }
}

#[derive(Default)]
struct State {
    upstream: Option<u16>,
    /// Each applies to the paths that its expression matches.
    faults: Vec<(Regex, Fault)>,
    injected: usize,
}

/// It also stands in for the internet, and refuses whatever is meant for another host.
pub struct Proxy {
    port: u16,
    state: Arc<Mutex<State>>,
}

impl Proxy {
    pub fn start() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let proxy = Self { port: listener.local_addr()?.port(), state: Arc::default() };
        let state = Arc::clone(&proxy.state);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let state = Arc::clone(&state);
                thread::spawn(move || serve(client, &state));
            }
        });
        Ok(proxy)
    }

    pub fn origin(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// Starts or stops passing requests on.
    pub fn forward_to(&self, port: Option<u16>) {
        lock(&self.state).upstream = port;
    }

    /// Replaces the faults.
    pub fn inject(&self, faults: Vec<(Regex, Fault)>) {
        let mut state = lock(&self.state);
        (state.faults, state.injected) = (faults, 0);
    }

    /// How many requests have met the present faults.
    pub fn injected(&self) -> usize {
        lock(&self.state).injected
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A connection carries one request, so nothing after its head has to be parsed, and a WebSocket needs no more.
fn serve(mut client: TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let mut from_client = BufReader::new(client.try_clone()?);
    let request = read_head(&mut from_client)?;
    let path = request.split(' ').nth(1).unwrap_or_default();
    let (upstream, fault) = {
        let mut state = lock(state);
        let fault = state.faults.iter().find(|(paths, _)| paths.is_match(path)).map(|(_, fault)| *fault);
        state.injected += usize::from(fault.is_some());
        (state.upstream, fault)
    };
    let Some(upstream) = upstream.filter(|_| path.starts_with('/')) else { return Ok(()) };
    if let Some(fault) = fault {
        client.write_all(fault.response().as_bytes())?;
        client.shutdown(Shutdown::Write)?;
        // To close with a body unread would reset the connection.
        return io::copy(&mut from_client, &mut io::sink()).map(drop);
    }

    let mut server = TcpStream::connect((Ipv4Addr::LOCALHOST, upstream))?;
    let mut from_server = BufReader::new(server.try_clone()?);
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    server.write_all(request.as_bytes())?;
    thread::spawn(move || io::copy(&mut from_client, &mut server).and(server.shutdown(Shutdown::Both)));
    client.write_all(read_head(&mut from_server)?.as_bytes())?;
    io::copy(&mut from_server, &mut client)?;
    client.shutdown(Shutdown::Write)
}

/// The head of a request or response, changed to close its connection unless it upgrades it.
fn read_head(reader: &mut impl BufRead) -> io::Result<String> {
    let lines = reader.lines().take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
    let mut lines = lines.collect::<io::Result<Vec<_>>>()?;
    if lines.is_empty() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let is_header = |line: &String, name: &str| line.split(':').next().is_some_and(|it| it.eq_ignore_ascii_case(name));
    if !lines.iter().any(|line| is_header(line, "upgrade")) {
        lines.retain(|line| !is_header(line, "connection"));
        lines.push("Connection: close".to_owned());
    }
    Ok(lines.join("\r\n") + "\r\n\r\n")
}
