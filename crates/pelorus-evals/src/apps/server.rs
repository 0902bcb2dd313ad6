//! A running application behind its proxy.

use std::collections::BTreeSet;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use pelorus_testkit::{Pelorus, Process, free_port, tools};
use rustix::process::{Pid, Signal, kill_process_group};

use super::catalogue::App;
use super::proxy::Proxy;
use crate::error::{Result, ensure, succeeded};
use crate::tools::sandbox;

pub const USERNAME: &str = "harbourmaster";
pub const PASSWORD: &str = "neap-tide-7731";

const TIME_TO_START: Duration = Duration::from_mins(3);

/// It stops when dropped.
pub struct Server {
    pub proxy: Proxy,
    process: Child,
    port: u16,
    signs_in: bool,
    folder: Pelorus,
}

impl Server {
    /// Returns once the application listens.
    pub fn start(app: &App) -> Result<Self> {
        let (proxy, folder, port) = (Proxy::start()?, Pelorus::new(), free_port());
        let folder = offline(folder, &proxy).env("USERNAME", USERNAME).env("PASSWORD", PASSWORD);
        let ports = [port, free_port(), free_port(), free_port()].map(|port| port.to_string());
        let start = folder.program(tools::repository().join("evals/apps/start"), &[&app.name, &proxy.origin()]);
        let log = File::create(folder.root().join("log"))?;
        let mut command = start.args(ports).into_command();
        let process = command.process_group(0).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn()?;

        let mut server = Self { proxy, process, port, signs_in: app.signs_in, folder };
        let started = Instant::now();
        // Another program could have taken the port, so an answer from it would prove nothing.
        while !Process::with_id(server.process.id()).family().iter().any(|process| process.listens_on(port)) {
            ensure(server.process.try_wait()?.is_none() && started.elapsed() < TIME_TO_START, || {
                format!("{} did not start:\n{}", app.name, server.folder.read("../log"))
            })?;
            thread::sleep(Duration::from_millis(250));
        }
        server.proxy.forward_to(Some(port));
        if let Some(path) = &app.ready {
            let url = server.url(path);
            let wait = ["--fail", "--silent", "--retry", "30", "--retry-all-errors", "--retry-delay", "1", &url];
            succeeded(server.folder.program("curl", &wait).run())?;
        }
        Ok(server)
    }

    pub fn url(&self, path: &str) -> String {
        self.proxy.origin() + path
    }

    /// An address that bypasses the proxy, which would slow a benchmark.
    pub fn direct_url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// All that the application stores, by lines.
    pub fn data(&self) -> Result<BTreeSet<String>> {
        let output = succeeded(self.folder.program(tools::repository().join("evals/apps/data"), &[]).run())?;
        ensure(!output.stdout.is_empty(), || "evals/apps/data found nothing to compare".to_owned())?;
        Ok(output.stdout.lines().map(str::to_owned).collect())
    }

    /// A new sandbox, with the application's account if it has one.
    pub fn visitor(&self) -> Pelorus {
        let visitor = offline(sandbox(), &self.proxy);
        if self.signs_in { visitor.credentials(USERNAME, PASSWORD) } else { visitor }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.proxy.forward_to(None);
        // Syncthing moves its worker to a group of its own.
        Process::with_id(self.process.id()).family().into_iter().for_each(Process::kill);
        _ = kill_process_group(Pid::from_child(&self.process), Signal::KILL);
        _ = self.process.wait();
    }
}

/// Sends whatever is meant for another host to the proxy, which refuses it.
fn offline(sandbox: Pelorus, proxy: &Proxy) -> Pelorus {
    let sandbox = sandbox.env("no_proxy", "127.0.0.1,localhost");
    ["http_proxy", "https_proxy"].into_iter().fold(sandbox, |sandbox, name| sandbox.env(name, proxy.origin()))
}
