//! The two MCP servers, over stdio.

use std::fs;

use pelorus_testkit::{Invocation, Pelorus, Running, tools};
use serde_json::{Value, json};

use super::Tool;
use crate::error::{Result, ensure};

/// The little of an MCP client that timing needs.
pub struct McpServer {
    process: Running,
    requests: u64,
    sandbox: Pelorus,
}

impl McpServer {
    fn start(command: impl FnOnce(&Pelorus) -> Invocation) -> Result<Self> {
        let sandbox = super::sandbox();
        let mut server = Self { process: command(&sandbox).spawn(), requests: 0, sandbox };
        let client = json!({ "name": "pelorus-evals", "version": "1" });
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        server.request("initialize", &hello)?;
        server.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        Ok(server)
    }

    /// The tool list, as a client receives it.
    pub fn tools(&mut self) -> Result<Vec<Value>> {
        Ok(serde_json::from_value(self.request("tools/list", &json!({}))?["tools"].take())?)
    }

    fn call(&mut self, tool: &str, arguments: &Value) -> Result<String> {
        let result = self.request("tools/call", &json!({ "name": tool, "arguments": arguments }))?;
        ensure(result["isError"] != true, || format!("{tool} failed: {result}"))?;
        Ok(result["content"].as_array().into_iter().flatten().filter_map(|part| part["text"].as_str()).collect())
    }

    fn request(&mut self, method: &str, params: &Value) -> Result<Value> {
        self.requests += 1;
        self.send(&json!({ "jsonrpc": "2.0", "id": self.requests, "method": method, "params": params }));
        loop {
            let mut message: Value = serde_json::from_str(&self.process.wait_for_stdout(""))?;
            if message["id"] == self.requests && message["method"].is_null() {
                ensure(message["error"].is_null(), || format!("{method} failed: {message}"))?;
                return Ok(message["result"].take());
            }
        }
    }

    fn send(&mut self, message: &Value) {
        self.process.send(&format!("{message}\n"));
    }
}

pub struct PelorusMcp(pub McpServer);

impl PelorusMcp {
    pub fn start() -> Result<Self> {
        McpServer::start(|sandbox| sandbox.command(&["mcp"])).map(Self)
    }
}

impl Tool for PelorusMcp {
    fn name(&self) -> &'static str {
        "pelorus mcp"
    }

    fn open(&mut self, url: &str) -> Result<()> {
        self.0.call("open", &json!({ "url": url })).map(drop)
    }

    fn snapshot(&mut self) -> Result<String> {
        self.0.call("snapshot", &json!({}))
    }

    fn step(&mut self, reference: &str) -> Result<String> {
        self.0.call("click", &json!({ "ref": reference }))
    }
}

pub struct PlaywrightMcp(pub McpServer);

impl PlaywrightMcp {
    pub fn start() -> Result<Self> {
        let command = |sandbox: &Pelorus| {
            let node = sandbox.program("node", &[]).args([tools::installed("node_modules/@playwright/mcp/cli.js")]);
            node.args(["--headless", "--isolated", "--executable-path"])
                .args([tools::browser()])
                .args(super::root_flag())
        };
        McpServer::start(command).map(Self)
    }
}

impl Tool for PlaywrightMcp {
    fn name(&self) -> &'static str {
        "Playwright MCP"
    }

    fn open(&mut self, url: &str) -> Result<()> {
        self.0.call("browser_navigate", &json!({ "url": url })).map(drop)
    }

    fn snapshot(&mut self) -> Result<String> {
        self.0.call("browser_snapshot", &json!({}))
    }

    fn step(&mut self, reference: &str) -> Result<String> {
        let answer = self.0.call("browser_click", &json!({ "target": reference }))?;
        // It writes the new state to a file, and answers with a link to that.
        match answer.split_once("[Snapshot](").and_then(|(_, link)| link.split_once(')')) {
            Some((file, _)) => Ok(fs::read_to_string(self.0.sandbox.dir().join(file))?),
            None => Ok(answer),
        }
    }
}
