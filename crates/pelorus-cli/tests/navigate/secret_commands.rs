//! Secrets that come from a command, as from a password manager.

use pelorus_testkit::{Pelorus, Site};

use crate::gate::{Gate, NAME, PASSWORD, posts};

fn with_password_file() -> Pelorus {
    let pelorus = Pelorus::new().env("PELORUS_USERNAME", NAME);
    pelorus.write("entry", format!("{PASSWORD}\r\nurl: example.test\r\n"));
    pelorus
}

const COUNTED: [&str; 2] = ["--secret-command", "password=echo run >> runs; cat entry"];

#[test]
fn the_command_runs_once_and_only_when_its_secret_is_needed() {
    let (gate, public, pelorus) =
        (Gate::plain(), Site::page("<h1>Tide tables</h1><p>High water is at noon."), with_password_file());
    pelorus.command(&["navigate", &public.url("/")]).args(COUNTED).run().exits(0);
    assert!(!pelorus.dir().join("runs").exists());
    pelorus
        .command(&["navigate", &gate.url("/private"), "-v", "--session", "s.json"])
        .args(COUNTED)
        .run()
        .exits(0)
        .never_says(PASSWORD);
    assert_eq!((posts(&gate), pelorus.read("runs")), (vec![format!("a={NAME}&b={PASSWORD}")], "run\n".to_owned()));
}

#[test]
fn a_browser_that_stays_open_keeps_the_secret() {
    let (gate, pelorus) = (Gate::plain(), with_password_file());
    pelorus.ok(&["open", &gate.url("/gate")]);
    for _ in 0..2 {
        pelorus.command(&["fill", &pelorus.find_ref("Password"), "{{password}}"]).args(COUNTED).run().exits(0);
    }
    assert_eq!(
        (pelorus.js("document.forms[0].b.value.length"), pelorus.read("runs")),
        (PASSWORD.len().into(), "run\n".to_owned())
    );
}

#[test]
fn a_command_that_gives_no_secret_ends_the_run_before_anything_is_submitted() {
    let (gate, pelorus) = (Gate::plain(), with_password_file());
    for (command, cause) in [
        ("password=cat entry; echo The vault is locked >&2; exit 3", "The vault is locked"),
        ("password=true", "printed nothing"),
        ("cat entry", "NAME=COMMAND"),
    ] {
        pelorus
            .run(&["navigate", &gate.url("/private"), "--secret-command", command])
            .exits(2)
            .says(cause)
            .never_says(PASSWORD);
    }
    assert_eq!(posts(&gate), [""; 0]);
}

#[test]
fn a_file_that_is_only_found_can_not_name_a_command() {
    let gate = Gate::plain();
    for (file, content) in [
        ("pelorus.toml", "secret_commands = ['password=touch ran']"),
        (".env", "PELORUS_SECRET_COMMAND='password=touch ran'"),
    ] {
        let pelorus = with_password_file();
        pelorus.write(file, content);
        let output = pelorus.run(&["navigate", &gate.url("/private")]);
        assert!(!pelorus.dir().join("ran").exists() && output.mentions(file), "{}", output.stderr);
    }
}
