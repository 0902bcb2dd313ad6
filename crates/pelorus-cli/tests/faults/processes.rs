//! Processes that die, and processes that must.

use std::fs;
use std::path::PathBuf;

use pelorus_testkit::{BrowserWatch, Pelorus, Process, Running, Signal, Site};

use crate::assert_failed;

struct Scene {
    // First, so that it closes its browser while the others still exist.
    pelorus: Pelorus,
    watch: BrowserWatch,
    site: Site,
}

impl Scene {
    fn new() -> Self {
        let watch = BrowserWatch::new();
        let site = Site::pages(&[
            ("/", "<h1>Calm</h1><button onclick=\"report('busy'); for (;;);\">Spin</button>"),
            ("/busy", "<script>report('busy'); for (;;);</script>"),
        ]);
        Self { pelorus: Pelorus::new().env("PELORUS_BROWSER", watch.script()), watch, site }
    }

    /// A probe that is in the middle of loading its page.
    fn busy_probe(&self) -> Running {
        let job = self.pelorus.command(&["navigate", &self.site.url("/busy"), "--timeout", "100", "--json"]).spawn();
        self.site.wait_for_event("busy");
        job
    }

    /// A kept-open browser that is in the middle of a click.
    fn busy_click(&self) -> Running {
        self.pelorus.ok(&["open", &self.site.url("/")]);
        let click = self.pelorus.command(&["click", &self.pelorus.find_ref("Spin")]).spawn();
        self.site.wait_for_event("busy");
        click
    }

    /// The browser's main process, and any wrapper script around it.
    fn browser(&self) -> Vec<Process> {
        self.watch.browser().family().into_iter().filter(|process| !process.has_argument("--type=")).collect()
    }

    fn renderers(&self) -> Vec<Process> {
        self.watch.browser().family().into_iter().filter(|process| process.has_argument("--type=renderer")).collect()
    }

    fn keeper(&self) -> Vec<Process> {
        vec![self.watch.browser().parent().unwrap()]
    }

    fn assert_works_again(&self) {
        self.pelorus.ok(&["open", &self.site.url("/")]);
        self.pelorus.run(&["snapshot"]).exits(0).says("Calm");
    }

    /// What pelorus has made in the temporary folders.
    fn profiles(&self) -> Vec<PathBuf> {
        fn walk(folder: PathBuf, found: &mut Vec<PathBuf>) {
            for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
                if path.ends_with("Default") { found.push(path) } else { walk(path, found) }
            }
        }
        let mut found = Vec::new();
        walk(self.pelorus.root().to_owned(), &mut found);
        found
    }
}

fn kill(processes: Vec<Process>) {
    assert!(!processes.is_empty());
    processes.into_iter().for_each(Process::kill);
}

#[test]
fn a_renderer_killed_during_a_probe_is_exit_1() {
    let scene = Scene::new();
    let probe = scene.busy_probe();
    kill(scene.renderers());
    assert_failed(probe.finish(), 1, "crash");
}

#[test]
fn a_browser_killed_during_a_probe_is_exit_2() {
    let scene = Scene::new();
    let probe = scene.busy_probe();
    kill(scene.browser());
    assert_failed(probe.finish(), 2, "browser");
}

#[test]
fn a_renderer_killed_during_a_click_fails_that_step_only() {
    let scene = Scene::new();
    let click = scene.busy_click();
    kill(scene.renderers());
    click.finish().exits(1).says("crash");
    scene.assert_works_again();
}

#[test]
fn a_browser_killed_during_a_click_fails_that_step_only() {
    let scene = Scene::new();
    let click = scene.busy_click();
    kill(scene.browser());
    click.finish().exits(2).says("browser");
    scene.assert_works_again();
}

#[test]
fn a_kept_open_browser_that_died_says_so_and_starts_afresh() {
    for victim in [Scene::browser, Scene::keeper] {
        let scene = Scene::new();
        scene.pelorus.ok(&["open", &scene.site.url("/")]);
        let browser = scene.browser();
        kill(victim(&scene));
        browser.into_iter().for_each(Process::wait_for_end);
        scene.pelorus.run(&["open", &scene.site.url("/")]).exits(0).says("afresh");
        scene.pelorus.run(&["snapshot"]).exits(0).says("Calm").never_says("afresh");
    }
}

#[test]
fn no_browser_outlives_ctrl_c_sigterm_or_sigkill() {
    for (signal, status) in [(Signal::INT, Some(130)), (Signal::TERM, Some(143)), (Signal::KILL, None)] {
        let scene = Scene::new();
        let probe = scene.busy_probe();
        let family = scene.watch.browser().family();
        assert!(family.len() > 1, "a browser has child processes");
        probe.signal(signal);
        assert_eq!(probe.finish().never_says("panicked").code, status);
        family.into_iter().for_each(Process::wait_for_end);
    }
}

#[test]
fn the_profile_of_a_killed_run_is_cleared_at_the_next_start() {
    let scene = Scene::new();
    let probe = scene.busy_probe();
    let family = scene.watch.browser().family();
    probe.signal(Signal::KILL);
    probe.finish();
    family.into_iter().for_each(Process::wait_for_end);
    assert_eq!(scene.profiles().len(), 1);

    scene.pelorus.ok(&["navigate", &scene.site.url("/")]);
    assert_eq!(scene.profiles(), [] as [PathBuf; 0]);
}

#[test]
fn the_profile_of_a_running_browser_is_left_alone() {
    let scene = Scene::new();
    scene.assert_works_again();
    let in_use = scene.profiles();
    scene.pelorus.ok(&["navigate", &scene.site.url("/")]);
    assert_eq!((in_use.len(), scene.profiles()), (1, in_use));
}
