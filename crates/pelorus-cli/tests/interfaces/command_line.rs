//! The grammar, the streams, signals, and the commands that need no page.

use std::{
    fs::File,
    io::Write,
    os::{fd::OwnedFd, unix::net::UnixStream},
    process::Stdio,
};

use pelorus_testkit::{Model, Pelorus, Reply, SampleApp, Site, free_port};
use serde_json::json;

const SNAPSHOT: &str = "- button \"Save\" [ref=e2]\n- button \"Cancel\" [ref=e3]\n";

#[test]
fn options_may_stand_before_the_command_even_if_their_value_is_a_command() {
    let pelorus = Pelorus::new();
    pelorus.write("open", SNAPSHOT);
    let before = pelorus.run(&["--json", "--snapshot", "open", "plan", "Click Save"]).exits(0).json();
    assert_eq!(before, json!({"verb": "click", "ref": "e2", "text": null}));
    assert_eq!(pelorus.run(&["plan", "Click Save", "--snapshot", "open", "--json"]).json(), before);
    // For `navigate`, this one takes a file.
    pelorus.run(&["--urls", "snapshot", "--from", "open"]).exits(0).says("Cancel");
}

#[test]
fn a_saved_snapshot_is_read_from_stdin_with_no_browser() {
    let pelorus = Pelorus::new().env("PELORUS_BROWSER", "/no/such/browser");
    let page = pelorus.command(&["snapshot", "--from", "-", "--json"]).stdin(SNAPSHOT).run().exits(0).json();
    assert_eq!(page["elements"][1]["name"], "Cancel");
}

#[test]
fn stdin_may_be_a_socket_as_node_makes_it() {
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    ours.write_all(SNAPSHOT.as_bytes()).unwrap();
    drop(ours);
    let pelorus = Pelorus::new();
    let output = pelorus.command(&["snapshot", "--from", "-"]).into_command().stdin(OwnedFd::from(theirs)).output();
    assert_eq!(output.unwrap().stdout, SNAPSHOT.as_bytes());
}

#[test]
fn a_report_sent_to_stdout_does_not_replace_the_log_behind_it() {
    let pelorus = Pelorus::new().env("PELORUS_BROWSER", "/no/such/browser");
    let log = File::options().append(true).open(pelorus.write("job.log", "earlier\n")).unwrap();
    pelorus
        .command(&["navigate", "localhost:1", "--junit", "/dev/stdout"])
        .into_command()
        .stdout(log)
        .output()
        .unwrap();
    let log = pelorus.read("job.log");
    assert!(log.starts_with("earlier\n") && log.contains("<testsuite"), "{log}");
}

#[test]
fn bad_usage_is_exit_2_and_names_the_fault() {
    let pelorus = Pelorus::new();
    pelorus.run(&["click", "css="]).exits(2).says("the target is empty");
    pelorus.run(&["navigate", "localhost:1", "--shard", "3/2"]).exits(2).says("from 1 to N");
    pelorus.run(&["navigate", "localhost:1", "--timeout", "1e99"]).exits(2).says("number of seconds");
    pelorus.run(&["navigate", "localhost:1", "--header", "no colon"]).exits(2).says("Name: value");
    pelorus.run(&["run", "Click Save"]).exits(2).says("--url");
    pelorus.run(&["--name", "../up", "tabs"]).exits(2).says("--name takes");
}

#[test]
fn help_has_examples_and_bash_accepts_the_completions() {
    let pelorus = Pelorus::new();
    pelorus.run(&["--help"]).exits(0).says("Examples:");
    pelorus.run(&["navigate", "--help"]).exits(0).says("pelorus navigate --urls").says("--model");
    pelorus.run(&["click", "--help"]).exits(0).says("--double").says("css=").never_says("--model");
    pelorus.write("completions", pelorus.ok(&["completions", "bash"]));
    let complete =
        "source completions; COMP_WORDS=(pelorus nav); COMP_CWORD=1; _pelorus pelorus nav pelorus; echo $COMPREPLY";
    assert_eq!(pelorus.program("bash", &["-c", complete]).run().exits(0).stdout, "navigate\n");
}

#[test]
fn with_json_stdout_holds_one_object_for_each_url_and_nothing_else() {
    let app = SampleApp::start();
    let pelorus = Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD).env("GITHUB_ACTIONS", "true");
    let output = pelorus.run(&["navigate", &app.url("/dashboard"), &app.url("/missing"), "--json", "-vv"]).exits(1);
    let outcomes: Vec<_> = output.json_lines().iter().map(|line| line["outcome"].clone()).collect();
    assert_eq!(outcomes, ["reached", "failed"]);
    output.says(r#"FILL role:textbox "Password" "{{password}}""#).never_says(SampleApp::PASSWORD);
}

#[test]
fn with_json_a_missing_browser_still_gives_an_object_for_each_url() {
    let pelorus = Pelorus::new().env("PELORUS_BROWSER", "/no/such/browser");
    let results = pelorus
        .run(&["navigate", "localhost:1/a", "localhost:1/b", "http://ada:hunter2@localhost:1", "--json"])
        .exits(2)
        .never_says("hunter2")
        .json_lines();
    assert_eq!(results.len(), 3);
    assert_eq!((&results[1]["outcome"], &results[1]["url"]), (&json!("failed"), &json!("http://localhost:1/b")));
}

#[test]
fn no_control_character_of_a_page_or_a_model_is_printed() {
    let site = Site::page(
        r#"<button>Go</button><script>
        const text = "a\x1b]0;b\x07\x9b2J\x7f";
        document.title = text;
        document.querySelector("button").onclick = () => alert(text);
        </script>"#,
    );
    let model = Model::replies([Reply::done("a\x1b[2J\u{9b}b")]);
    let pelorus = Pelorus::new();
    let outputs = [
        pelorus.run(&["open", &site.url("/")]),
        pelorus.run(&["tabs"]),
        pelorus.run(&["snapshot", "--format", "json"]),
        pelorus.run(&["js", "(() => { throw new Error(text) })()"]).exits(1),
        pelorus.run(&["js", "text"]),
        pelorus.run(&["click", &pelorus.find_ref("button")]),
        pelorus.run(&["run", "Tell me", "--url", &site.url("/"), "--model", "m", "--model-url", &model.url()]).exits(0),
    ];
    for output in &outputs {
        let printed = format!("{}{}", output.stdout, output.stderr);
        assert!(!printed.contains(|letter: char| letter.is_control() && letter != '\n'), "{output}");
    }
    assert_eq!(outputs[4].json(), "a\x1b]0;b\x07\u{9b}2J\x7f");
}

#[test]
fn a_closed_pipe_changes_no_verdict_and_a_full_disk_is_an_error() {
    let site = Site::page("<h1>Here</h1>");
    let pelorus = Pelorus::new();
    let status = |stdout: Stdio| {
        let mut command = pelorus.command(&["navigate", &site.url("/")]).into_command();
        command.stdout(stdout).stderr(Stdio::null()).status().unwrap().code()
    };
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(status(writer.into()), Some(0));
    assert_eq!(status(File::create("/dev/full").unwrap().into()), Some(2));
}

#[test]
fn the_flags_of_explorbot_work() {
    let app = SampleApp::start();
    let pelorus =
        Pelorus::new().credentials(SampleApp::USERNAME, SampleApp::PASSWORD).env("EXPLORBOT_URL", app.url(""));
    pelorus.write("project/settings.toml", "headed = true");
    pelorus.ok(&[
        "navigate",
        "/dashboard",
        "-p",
        "project",
        "-c",
        "settings.toml",
        "--headless",
        "--incognito",
        "--debug",
        "--session",
    ]);
    assert!(pelorus.read("project/output/session.json").contains("\"session\""));
    assert!(!pelorus.dir().join("project/.pelorus").exists());
}

#[test]
fn doctor_passes_a_working_set_up() {
    let model = Model::start(|_| Reply::done("ok"));
    let checks = Pelorus::new().model(&model).run(&["doctor", "--json"]).exits(0).json_lines();
    let names: Vec<_> = checks.iter().map(|check| check["check"].clone()).collect();
    assert_eq!(names, ["config", "browser", "sandbox", "model"]);
    assert_eq!(model.prompts().len(), 1);
}

#[test]
fn doctor_names_every_fault_at_once() {
    let pelorus = Pelorus::new().env("PELORUS_BROWSER", "/no/such/browser");
    pelorus.write("pelorus.toml", "\ntimeot = 3");
    let nobody = format!("http://127.0.0.1:{}/v1", free_port());
    let output = pelorus.run(&["doctor", "--model", "m", "--model-url", &nobody]).exits(2);
    assert_eq!(output.stdout.lines().filter(|line| line.starts_with("failed")).count(), 3, "{output}");
    output.says("pelorus.toml, line 2").says("/no/such/browser");
}
