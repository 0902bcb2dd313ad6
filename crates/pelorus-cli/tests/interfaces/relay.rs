//! What stands between pelorus and a real browser elsewhere: a Selenium Grid, or a hosted browser's gateway.

use std::sync::{Arc, Mutex};

use async_tungstenite::tungstenite;
use axum::{
    Json, Router,
    extract::{
        Path, Request, State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::{
        HeaderMap, StatusCode,
        header::{AUTHORIZATION, CONTENT_TYPE, HOST},
    },
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{delete, get, post},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use futures::StreamExt;
use pelorus_testkit::Site;
use serde_json::{Value, json};

use crate::service::Service;

/// As a server in a container names itself. Nothing can listen at port 0.
const INNER_HOST: &str = "localhost:0";

/// A Grid with a password, that answers as its router and nodes do. Each node is a chromedriver with one slot.
pub struct Grid {
    pub site: Site,
    drivers: Vec<Service>,
    nodes: Nodes,
}

type Nodes = Arc<Mutex<Vec<Node>>>;

#[derive(Default)]
struct Node {
    driver: String,
    is_taken: bool,
    session: String,
    socket: String,
    commands: Vec<String>,
}

impl Grid {
    pub fn start(drivers: Vec<Service>) -> Self {
        let node = |driver: &Service| Node { driver: driver.address.clone(), ..Node::default() };
        let nodes: Nodes = Arc::new(Mutex::new(drivers.iter().map(node).collect()));
        let with_password = async |request: Request, next: Next| {
            let expected = format!("Basic {}", BASE64_STANDARD.encode("ada:access/key"));
            let is_right = request.headers().get(AUTHORIZATION).is_some_and(|given| *given == expected);
            if is_right { next.run(request).await } else { StatusCode::UNAUTHORIZED.into_response() }
        };
        let routes = Router::new()
            .route("/status", get(status))
            .route("/session", post(new_session))
            .route("/session/{id}", delete(end_session))
            .route("/session/{id}/se/cdp", get(cdp))
            .layer(middleware::from_fn(with_password));
        Self { site: Site::router(routes.with_state(Arc::clone(&nodes))), drivers, nodes }
    }

    pub fn address(&self) -> String {
        self.site.url("").replace("//", "//ada:access%2Fkey@")
    }

    pub fn sessions(&self) -> usize {
        self.drivers.iter().map(|driver| driver.get("/sessions")["value"].as_array().unwrap().len()).sum()
    }

    pub fn nodes_that_loaded(&self, path: &str) -> usize {
        let is_load = |command: &String| command.contains("Page.navigate") && command.contains(path);
        self.nodes.lock().unwrap().iter().filter(|node| node.commands.iter().any(is_load)).count()
    }
}

fn client() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
}

async fn status(State(nodes): State<Nodes>) -> Json<Value> {
    let describe = |node: &Node| {
        let slot = json!({"stereotype": {"browserName": "chrome"}, "session": node.is_taken.then(|| json!({}))});
        json!({"availability": "UP", "maxSessions": 1, "slots": [slot]})
    };
    Json(json!({"value": {"ready": true, "nodes": nodes.lock().unwrap().iter().map(describe).collect::<Vec<_>>()}}))
}

async fn new_session(State(nodes): State<Nodes>, headers: HeaderMap, Json(wanted): Json<Value>) -> Json<Value> {
    assert_eq!(headers[CONTENT_TYPE], "application/json; charset=utf-8");
    let (number, driver) = {
        let mut nodes = nodes.lock().unwrap();
        let (number, node) = nodes.iter_mut().enumerate().find(|(_, node)| !node.is_taken).unwrap();
        node.is_taken = true;
        (number, node.driver.clone())
    };
    let answer = client().post(format!("http://{driver}/session")).json(&wanted).send().await.unwrap();
    let mut answer: Value = answer.json().await.unwrap();
    let session = answer["value"]["sessionId"].as_str().unwrap().to_owned();
    let capabilities = &mut answer["value"]["capabilities"];
    capabilities["se:cdp"] = format!("ws://{INNER_HOST}/session/{session}/se/cdp").into();
    let version =
        format!("http://{}/json/version", capabilities["goog:chromeOptions"]["debuggerAddress"].as_str().unwrap());
    let version: Value = client().get(version).send().await.unwrap().json().await.unwrap();
    let node = &mut nodes.lock().unwrap()[number];
    (node.session, node.socket) = (session, version["webSocketDebuggerUrl"].as_str().unwrap().to_owned());
    Json(answer)
}

async fn end_session(State(nodes): State<Nodes>, Path(id): Path<String>) -> Json<Value> {
    let driver = nodes.lock().unwrap().iter().find(|node| node.session == id).unwrap().driver.clone();
    Json(client().delete(format!("http://{driver}/session/{id}")).send().await.unwrap().json().await.unwrap())
}

async fn cdp(State(nodes): State<Nodes>, Path(id): Path<String>, upgrade: WebSocketUpgrade) -> Response {
    let number = nodes.lock().unwrap().iter().position(|node| node.session == id).unwrap();
    let browser = nodes.lock().unwrap()[number].socket.clone();
    let note = move |command: &str| nodes.lock().unwrap()[number].commands.push(command.to_owned());
    upgrade.on_upgrade(|socket| pass_on(socket, browser, note))
}

/// It wants a token in the query and, as Chromium does, `localhost` as its host. With `has_list`, it names its socket.
pub fn gateway(browser: &Service, has_list: bool) -> Site {
    let target = browser.get("/json/version")["webSocketDebuggerUrl"].as_str().unwrap().to_owned();
    let socket =
        get(async move |upgrade: WebSocketUpgrade| upgrade.on_upgrade(|socket| pass_on(socket, target, |_| {})));
    let list = get(async || Json(json!({"webSocketDebuggerUrl": format!("ws://{INNER_HOST}/browser/7")})));
    let routes = if has_list {
        Router::new().route("/json/version", list).route("/browser/7", socket)
    } else {
        Router::new().route("/devtools/browser", socket)
    };
    Site::router(routes.layer(middleware::from_fn(async |request: Request, next: Next| {
        if request.uri().query() != Some("token=slack-water") {
            StatusCode::UNAUTHORIZED.into_response()
        } else if request.headers()[HOST] != "localhost" {
            StatusCode::INTERNAL_SERVER_ERROR.into_response()
        } else {
            next.run(request).await
        }
    })))
}

async fn pass_on(mut caller: WebSocket, browser: String, note: impl Fn(&str)) {
    let (mut browser, _) = async_tungstenite::tokio::connect_async(browser).await.unwrap();
    loop {
        tokio::select! {
            command = caller.recv() => {
                let Some(Ok(Message::Text(text))) = command else { return };
                note(&text);
                _ = browser.send(tungstenite::Message::text(text.as_str())).await;
            }
            answer = browser.next() => {
                let Some(Ok(tungstenite::Message::Text(text))) = answer else { return };
                _ = caller.send(Message::text(text.as_str())).await;
            }
        }
    }
}
