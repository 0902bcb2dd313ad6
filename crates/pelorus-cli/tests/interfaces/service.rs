//! Browsers and drivers that a test starts for itself.

use std::os::unix::process::CommandExt;

use pelorus_testkit::{Invocation, Pelorus, Running, tools};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;

/// A program with a port, in a process group of its own that ends with the test.
pub struct Service {
    running: Running,
    pub address: String,
}

impl Service {
    fn spawn(command: Invocation) -> Running {
        let mut command = command.into_command();
        command.process_group(0);
        Invocation::new(command).spawn()
    }

    /// Its name is its user agent.
    pub fn chromium(pelorus: &Pelorus, name: &str, url: &str) -> Self {
        let flags = "--headless --remote-debugging-port=0 --disable-background-networking \
                     --disable-component-update --no-first-run";
        let no_sandbox = rustix::process::geteuid().is_root().then_some("--no-sandbox");
        let command = pelorus
            .program(tools::browser(), &[url, &format!("--user-data-dir={name}"), &format!("--user-agent={name}")])
            .args(flags.split(' ').chain(no_sandbox));
        let mut running = Self::spawn(command);
        let address = running.wait_for_stderr("DevTools listening").split('/').nth(2).unwrap().to_owned();
        Self { running, address }
    }

    pub fn chromedriver(pelorus: &Pelorus) -> Self {
        let mut running = Self::spawn(pelorus.program("chromedriver", &["--port=0"]));
        let line = running.wait_for_stdout("started successfully");
        Self { running, address: format!("127.0.0.1:{}", line.trim_end_matches('.').rsplit(' ').next().unwrap()) }
    }

    /// Signals it, and all that it has started.
    pub fn signal(&self, signal: Signal) {
        _ = kill_process_group(Pid::from_raw(self.running.id().cast_signed()).unwrap(), signal);
    }

    /// The addresses of a browser's tabs.
    pub fn pages(&self) -> Vec<Value> {
        let targets = self.get("/json/list");
        let pages = targets.as_array().unwrap().iter().filter(|target| target["type"] == "page");
        pages.map(|page| page["url"].clone()).collect()
    }

    pub fn get(&self, path: &str) -> Value {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        runtime
            .block_on(async { client.get(format!("http://{}{path}", self.address)).send().await?.json().await })
            .unwrap()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
    }
}
