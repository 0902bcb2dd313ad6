//! What a person at a terminal can do at a stop: supply a value, or finish in a window.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use pelorus_testkit::{Pelorus, Running, Site};

use crate::gate::{FIELDS, Gate, PASSWORD, impostor, member, posts};

/// An X server with no screen, on a display of its own choosing.
struct Xvfb(Child, String);

impl Xvfb {
    fn start() -> Self {
        let mut child = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let number = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self(child, format!(":{number}"))
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

/// Runs `navigate` on a pseudo-terminal, whose whole output arrives as stdout.
fn in_terminal(pelorus: &Pelorus, url: &str) -> Running {
    let command = format!("'{}' navigate {url} --session s.json", pelorus.binary().display());
    pelorus.program("script", &["--quiet", "--return", "--command", &command, "/dev/null"]).spawn()
}

#[test]
fn a_password_supplied_at_a_stop_goes_on_from_the_same_page() {
    let (gate, pelorus) = (Gate::plain(), impostor());
    let mut terminal = in_terminal(&pelorus, &gate.url("/private"));
    terminal.wait_for_stdout("[q] quit");
    // Supply; keep the user name; give the password.
    terminal.send(&format!("s\n\n{PASSWORD}\n"));
    terminal.finish().exits(0);
    assert_eq!(posts(&gate).len(), 2);
}

#[test]
fn a_person_finishes_in_a_window_and_the_session_is_captured() {
    // The page plays the person, who is only there when the browser has a window.
    let person = format!(
        "<script>if (!navigator.userAgent.includes('Headless')) setTimeout(() => {{ b.value = '{PASSWORD}'; send() }}, 1500)</script>"
    );
    let page = format!("{}<input name=captcha><button>Verder</button>{person}", FIELDS.replace("name=b", "id=b"));
    let (gate, screen) = (Gate::on(Site::builder(), &page), Xvfb::start());
    let pelorus = member().env("DISPLAY", &screen.1);
    let mut terminal = in_terminal(&pelorus, &gate.url("/private"));
    terminal.wait_for_stdout("[w] finish");
    terminal.send("w\n");
    terminal.wait_for_stdout("reached");
    terminal.finish().exits(0);
    assert!(pelorus.read("s.json").contains("\"pass\""));
}
