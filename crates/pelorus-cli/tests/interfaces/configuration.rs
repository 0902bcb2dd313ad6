//! Where settings come from, and what a found file may not do.

use std::{fs, os::unix::fs::PermissionsExt};

use pelorus_testkit::{Invocation, Pelorus, SampleApp, Site};

#[test]
fn a_flag_beats_a_variable_which_beats_dotenv_which_beats_the_file() {
    let pelorus = Pelorus::new().env("PELORUS_BROWSER", "/no/such/browser");
    let target = |command: Invocation| command.args(["navigate", "/a", "--json"]).run().json()["url"].clone();
    pelorus.write("pelorus.toml", r#"base_url = "localhost:1""#);
    assert_eq!(target(pelorus.command(&[])), "http://localhost:1/a");
    pelorus.write(".env", "PELORUS_BASE_URL=localhost:2");
    assert_eq!(target(pelorus.command(&[])), "http://localhost:2/a");
    let variable = |flags| pelorus.command(flags).env("PELORUS_BASE_URL", "localhost:3");
    assert_eq!(target(variable(&[])), "http://localhost:3/a");
    assert_eq!(target(variable(&["--base-url", "localhost:4"])), "http://localhost:4/a");
}

#[test]
fn files_work_as_windows_saves_them() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new();
    pelorus.write("pelorus.toml", format!("\u{feff}\r\n base_url = \" 127.0.0.1:{} \" \r\n", app.port()));
    let dotenv = format!(
        "\u{feff}PELORUS_USERNAME = {} \r\n\r\nPELORUS_PASSWORD={}\r\n",
        SampleApp::USERNAME,
        SampleApp::PASSWORD
    );
    pelorus.write(".env", dotenv.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    pelorus.run(&["navigate", "/dashboard"]).exits(0).says(&app.url("/dashboard"));
}

#[test]
fn a_password_with_a_dollar_sign_is_sent_whole() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new();
    pelorus.write(".env", "PELORUS_USERNAME=ada@example.test\nPELORUS_PASSWORD=pa$HOME#x y");
    pelorus.run(&["navigate", &app.url("/dashboard")]).exits(1);
    let sent: Vec<_> = app.requests().iter().filter_map(|request| request.field("password")).collect();
    assert_eq!(sent, ["pa$HOME#x y"]);
}

#[test]
fn an_unknown_key_names_its_line_and_not_its_value() {
    let pelorus = Pelorus::new();
    pelorus.write("pelorus.toml", "timeout = 5\n\npassword = \"hunter2\"\n");
    pelorus
        .run(&["navigate", "localhost:1"])
        .exits(2)
        .says("pelorus.toml, line 3: unknown key `password`")
        .never_says("hunter2");
    pelorus.write("pelorus.toml", "[snapshot]\ndept = 2\n");
    pelorus.run(&["navigate", "localhost:1"]).exits(2).says("line 2: unknown key `dept`");
}

#[test]
fn a_bad_variable_or_a_missing_file_is_named() {
    let pelorus = Pelorus::new();
    pelorus.command(&["navigate", "localhost:1"]).env("PELORUS_JOBS", "many").run().exits(2).says("PELORUS_JOBS");
    pelorus.run(&["navigate", "localhost:1", "--config", "other.toml"]).exits(2).says("other.toml");
    pelorus.run(&["navigate", "localhost:1", "--secret", "PIN"]).exits(2).says("--secret PIN");
    pelorus.write("pelorus.toml", "#".repeat(2 << 20));
    pelorus.run(&["navigate", "localhost:1"]).exits(2).says("larger than the limit");
}

#[test]
fn a_found_file_cannot_redirect_anything() {
    let site = Site::page("<h1>Here</h1>");
    let address = site.url("");
    let addresses = ["cdp_url", "grid", "proxy", "model_url"].map(|key| format!("{key} = '{address}'"));
    let others = [
        "ca_file = 'ca.pem'",
        "trust_hosts = ['localhost']",
        "allow_hosts = ['localhost']",
        "allow_files = ['..']",
        "secrets = ['HOME']",
        "session = '../session.json'",
        "knowledge = '../home'",
    ];
    let variables = ["CDP_URL", "PROXY", "MODEL_URL", "TRUST_HOST"].map(|name| format!("PELORUS_{name}={address}"));
    let files = addresses.iter().map(String::as_str).chain(others).map(|text| ("pelorus.toml", "--config", text));
    for (file, flag, text) in files.chain(variables.iter().map(|text| (".env", "--env-file", text.as_str()))) {
        let pelorus = Pelorus::new();
        pelorus.write(file, text);
        pelorus.run(&["navigate", &site.url("/")]).exits(2).says(&format!("{flag} {file}"));
    }
    assert!(site.requests().is_empty());
}

#[test]
fn only_a_named_file_can_choose_the_browser() {
    for (file, flag, text) in
        [("pelorus.toml", "--config", "browser = './other'"), (".env", "--env-file", "PELORUS_BROWSER=./other")]
    {
        let pelorus = Pelorus::new();
        let other = pelorus.write("other", format!("#!/bin/sh\ntouch '{}/ran'", pelorus.dir().display()));
        fs::set_permissions(other, fs::Permissions::from_mode(0o700)).unwrap();
        pelorus.write(file, text);
        let runs_it = |flags: &[&str]| {
            let mut command = pelorus.command(&[&["navigate", "localhost:1"], flags].concat()).into_command();
            command.env_remove("PELORUS_BROWSER");
            Invocation::new(command).run().exits(2);
            pelorus.dir().join("ran").exists()
        };
        assert!(!runs_it(&[]));
        assert!(runs_it(&[flag, file]));
    }
}

#[test]
fn a_value_of_the_wrong_type_is_not_repeated() {
    let pelorus = Pelorus::new();
    pelorus.write("pelorus.toml", "\nheaders = 'Authorization: Bearer capstan-8841'\n");
    pelorus.run(&["navigate", "localhost:1"]).exits(2).says("line 2: expected a list").never_says("capstan");
}

#[test]
fn a_mistyped_line_is_told_what_it_needs() {
    let pelorus = Pelorus::new();
    for (line, advice) in
        [("timeout = '60'", "expected a number"), ("jobs = 1.5", "a whole number"), ("timeout\u{a0}= 60", "U+00A0")]
    {
        pelorus.write("pelorus.toml", line);
        pelorus.run(&["navigate", "localhost:1"]).exits(2).says(advice);
    }
}

#[test]
fn with_a_base_url_a_bare_word_is_a_path_and_not_a_host() {
    let pelorus =
        Pelorus::new().env("PELORUS_BROWSER", "/no/such/browser").env("PELORUS_BASE_URL", "http://web:81/app");
    for (typed, url) in [
        ("orders/7?at=12:30", "http://web:81/app/orders/7?at=12:30"),
        ("./index.html", "http://web:81/app/index.html"),
        ("web/status", "http://web/status"),
        ("api:8080", "http://api:8080/"),
        ("example.test/a", "https://example.test/a"),
    ] {
        assert_eq!(pelorus.run(&["navigate", typed, "--json"]).json()["url"], url);
    }
}

#[test]
fn a_found_file_cannot_leave_the_folder_by_a_link() {
    let pelorus = Pelorus::new();
    std::os::unix::fs::symlink(pelorus.root().join("home"), pelorus.dir().join("inside")).unwrap();
    pelorus.write("pelorus.toml", "session = 'inside/new/session.json'");
    pelorus.run(&["navigate", "localhost:1"]).exits(2).says("outside the folder");
}

#[test]
fn an_empty_variable_does_not_hide_the_value_in_dotenv() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, "");
    pelorus.write(".env", format!("PELORUS_PASSWORD={}", SampleApp::PASSWORD));
    pelorus.ok(&["navigate", &app.url("/dashboard")]);
}
