//! Browsers that pelorus did not start.

use std::os::unix::process::CommandExt;

use pelorus_testkit::{Invocation, Pelorus, Running, SampleApp, Site, free_port, tools};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;

/// A program with a port, in a process group of its own that ends with the test.
struct Service {
    running: Running,
    address: String,
}

impl Service {
    fn spawn(command: Invocation) -> Running {
        let mut command = command.into_command();
        command.process_group(0);
        Invocation::new(command).spawn()
    }

    fn chromium(pelorus: &Pelorus, url: &str) -> Self {
        let flags = "--headless --remote-debugging-port=0 --user-data-dir=second --disable-background-networking \
                     --disable-component-update --no-first-run";
        let no_sandbox = rustix::process::geteuid().is_root().then_some("--no-sandbox");
        let command = pelorus.program(tools::browser(), &[url]).args(flags.split(' ').chain(no_sandbox));
        let mut running = Self::spawn(command);
        let address = running.wait_for_stderr("DevTools listening").split('/').nth(2).unwrap().to_owned();
        Self { running, address }
    }

    fn chromedriver(pelorus: &Pelorus) -> Self {
        let mut running = Self::spawn(pelorus.program("chromedriver", &["--port=0"]));
        let line = running.wait_for_stdout("started successfully");
        Self { running, address: format!("127.0.0.1:{}", line.trim_end_matches('.').rsplit(' ').next().unwrap()) }
    }

    fn get(&self, path: &str) -> Value {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        runtime
            .block_on(async { client.get(format!("http://{}{path}", self.address)).send().await?.json().await })
            .unwrap()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        _ = kill_process_group(Pid::from_raw(self.running.id().cast_signed()).unwrap(), Signal::KILL);
    }
}

#[test]
fn a_running_browser_is_used_and_left_with_its_own_tabs() {
    let (app, theirs) = (SampleApp::start(), Site::page("<title>Theirs</title><script>report('open')</script>"));
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD);
    let chromium = Service::chromium(&pelorus, &theirs.url("/"));
    theirs.wait_for_event("open");
    let pelorus = pelorus.env("PELORUS_BROWSER", "/no/such/browser");

    pelorus.ok(&["navigate", &app.url("/dashboard"), "--cdp-url", &chromium.address]);
    pelorus.ok(&["open", &app.url("/about"), "--cdp-url", &format!("http://{}", chromium.address)]);
    pelorus.run(&["tabs"]).says("About").never_says("Theirs");
    pelorus.ok(&["close"]);

    let targets = chromium.get("/json/list");
    let pages = targets.as_array().unwrap().iter().filter(|target| target["type"] == "page");
    assert_eq!(pages.map(|page| page["url"].clone()).collect::<Vec<_>>(), [theirs.url("/")]);
    assert_eq!(theirs.count("GET", "/"), 1);
}

#[test]
fn a_running_browser_obeys_a_proxy_and_refuses_an_authority() {
    let (proxy, pelorus) = (Site::pages(&[("/chart", "<h1>By proxy</h1>")]), Pelorus::new());
    let chromium = Service::chromium(&pelorus, "about:blank");
    // Nothing listens here, so only the proxy can have answered.
    let target = format!("http://127.0.0.1:{}/chart", free_port());
    let navigate =
        |flag: &str, value: &str| pelorus.run(&["navigate", &target, "--cdp-url", &chromium.address, flag, value]);
    navigate("--proxy", &proxy.url("")).exits(0);
    navigate("--ca-file", "ca.pem").exits(2).says("--ca-file");
}

#[test]
fn a_grid_lends_a_browser_and_gets_it_back() {
    let app = SampleApp::on(Site::builder().never("/slow"));
    let pelorus =
        Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD).env("PELORUS_BROWSER", "/no/such/browser");
    let driver = Service::chromedriver(&pelorus);
    let sessions = || driver.get("/sessions")["value"].as_array().unwrap().len();

    pelorus.ok(&["navigate", &app.url("/dashboard"), "--grid", &driver.address]);
    assert_eq!((app.submissions(), sessions()), (1, 0));

    let job = pelorus.command(&["navigate", &app.url("/slow"), "--grid", &driver.address, "--timeout", "600"]).spawn();
    app.wait_for_request("/slow");
    assert_eq!(sessions(), 1);
    job.signal(Signal::INT);
    job.finish().exits(130);
    assert_eq!(sessions(), 0);
}

#[test]
fn an_absent_grid_or_browser_is_exit_2_and_its_key_is_not_shown() {
    let pelorus = Pelorus::new();
    let address = format!("http://ada:access-key@127.0.0.1:{}", free_port());
    for flag in ["--grid", "--cdp-url"] {
        pelorus.run(&["navigate", "localhost:1", flag, &address]).exits(2).never_says("access-key");
    }
}
