//! A real terminal, and what several of these tests need.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::{Duration, Instant},
};

use pelorus_testkit::{BrowserWatch, HANG_GUARD, Output, Pelorus};

/// Waits for a fact that nothing announces. `look` says what it saw instead.
#[track_caller]
pub fn eventually(mut look: impl FnMut() -> Result<(), String>) {
    let started = Instant::now();
    while let Err(seen) = look() {
        assert!(started.elapsed() < HANG_GUARD, "waited in vain: {seen}");
        thread::sleep(Duration::from_millis(20));
    }
}

pub fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

pub fn watched() -> (Pelorus, BrowserWatch) {
    let watch = BrowserWatch::new();
    (Pelorus::new().env("PELORUS_BROWSER", watch.script()), watch)
}

/// A page of 3,000 links, from `Item 0` on.
pub fn long_page() -> String {
    (0..3000).map(|number| format!("<a href=#>Item {number}</a>")).collect::<Vec<_>>().concat()
}

/// A tmux server of its own, with one command in it.
pub struct Terminal<'a>(&'a Pelorus, String);

/// Each server gets a socket of its own, since the last one may still be closing its own.
static TERMINALS: AtomicUsize = AtomicUsize::new(0);

impl<'a> Terminal<'a> {
    /// Runs pelorus with these arguments, and then shows `exit N`.
    pub fn start(pelorus: &'a Pelorus, arguments: &str) -> Self {
        let terminal = Self(pelorus, format!("../run/tmux{}", TERMINALS.fetch_add(1, Ordering::Relaxed)));
        let line = format!("trap : INT; '{}' {arguments}; echo \"exit $?\"; read end", pelorus.binary().display());
        terminal.tmux(&["new-session", "-d", "-x", "160", "-y", "200", "sh", "-c", &line]);
        terminal
    }

    pub fn screen(&self) -> String {
        self.tmux(&["capture-pane", "-p", "-J"])
    }

    /// The screen with its colours, as escape sequences.
    pub fn colored_screen(&self) -> String {
        self.tmux(&["capture-pane", "-p", "-e"])
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        self.wait_until(|screen| screen.contains(text));
    }

    /// Waits until the last line ends in `text`, as when a question has been asked.
    #[track_caller]
    pub fn wait_at(&self, text: &str) {
        self.wait_until(|screen| screen.trim_end().ends_with(text));
    }

    /// Waits for the question, types the line, and waits for it to be taken.
    #[track_caller]
    pub fn answer(&self, question: &str, line: &str) {
        self.wait_at(question);
        let before = self.screen();
        self.text(&format!("{line}\r"));
        self.wait_until(|screen| screen != before);
    }

    /// Waits until the terminal has stopped echoing.
    pub fn wait_for_hidden_input(&self) {
        let device = self.tmux(&["display-message", "-p", "#{pane_tty}"]);
        eventually(|| {
            let modes = self.0.program("stty", &["-a", "-F", device.trim()]).run().stdout;
            if modes.contains(" -echo ") { Ok(()) } else { Err(modes) }
        });
    }

    pub fn text(&self, text: &str) {
        self.tmux(&["send-keys", "-l", text]);
    }

    pub fn key(&self, key: &str) {
        self.tmux(&["send-keys", key]);
    }

    #[track_caller]
    fn wait_until(&self, holds: impl Fn(&str) -> bool) {
        eventually(|| Some(self.screen()).filter(|screen| !holds(screen)).map_or(Ok(()), Err));
    }

    #[track_caller]
    fn tmux(&self, arguments: &[&str]) -> String {
        self.try_tmux(arguments).exits(0).stdout
    }

    fn try_tmux(&self, arguments: &[&str]) -> Output {
        self.0.program("tmux", &[&["-f", "/dev/null", "-S", &self.1], arguments].concat()).run()
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.try_tmux(&["kill-server"]);
    }
}
