//! Run logs, and the HTML page made from one.

use std::{fs, path::PathBuf};

use pelorus_testkit::{Model, Pelorus, Reply, Site};

use crate::support::mode;

fn runs(pelorus: &Pelorus) -> Vec<PathBuf> {
    let mut runs: Vec<_> =
        fs::read_dir(pelorus.dir().join(".pelorus/runs")).unwrap().map(|run| run.unwrap().path()).collect();
    runs.sort();
    runs
}

#[test]
fn a_failed_job_leaves_a_private_log_and_a_screenshot_that_git_ignores() {
    let site = Site::builder().status("/", 500, "<h1>Broken</h1>").start();
    let pelorus = Pelorus::new();
    pelorus.run(&["navigate", &site.url("/")]).exits(1);
    let run = &runs(&pelorus)[0];
    let log = fs::read_to_string(run.join("events.jsonl")).unwrap();
    assert!(log.starts_with(r#"{"version":1,"#) && log.contains(r#""event":"finished""#), "{log}");
    assert!(fs::read(run.join("screenshot-1.png")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!((mode(run), mode(&run.join("events.jsonl"))), (0o700, 0o600));
    assert_eq!(pelorus.program("sh", &["-c", "git init -q && git status --porcelain"]).run().exits(0).stdout, "");
}

#[test]
fn old_runs_are_pruned_and_renamed_ones_are_kept() {
    let site = Site::page("<h1>Here</h1>");
    let pelorus = Pelorus::new();
    for second in 0..55 {
        pelorus.write(&format!(".pelorus/runs/20200101T0000{second:02}.000Z-1/events.jsonl"), "");
    }
    let kept = pelorus.write(".pelorus/runs/1-keep-me/events.jsonl", "");
    pelorus.ok(&["navigate", &site.url("/")]);
    let left = runs(&pelorus);
    assert!(kept.exists() && left.len() == 51 && left[1].ends_with("20200101T000006.000Z-1"), "{left:?}");
}

#[test]
fn a_run_that_is_still_going_is_not_pruned() {
    let (site, pelorus) = (Site::builder().page("/", "<h1>Here</h1>").never("/slow").start(), Pelorus::new());
    let _going = pelorus.command(&["navigate", &site.url("/slow"), "--timeout", "600"]).spawn();
    site.wait_for_request("/slow");
    let its_folder = runs(&pelorus).remove(0);
    for second in 0..55 {
        pelorus.write(&format!(".pelorus/runs/29990101T0000{second:02}.000Z-1/events.jsonl"), "");
    }
    pelorus.ok(&["navigate", &site.url("/")]);
    assert!(its_folder.join("events.jsonl").exists());
}

#[test]
fn a_log_that_cannot_be_written_changes_no_verdict() {
    let site = Site::page("<h1>Here</h1>");
    let pelorus = Pelorus::new();
    pelorus.write(".pelorus", "a file in the way");
    pelorus.run(&["navigate", &site.url("/")]).exits(0).says("could not keep a run log");
}

#[test]
fn the_report_shows_the_verdict_then_the_steps_and_page_text_stays_text() {
    let site = Site::page(
        r#"<button onclick="this.after('<i>Out of stock</i>'); console.error('<u>boom</u>'); fetch('/gone')">Buy &lt;b&gt;</button>"#,
    );
    let model =
        Model::start(
            |prompt| {
                if prompt.index == 0 { prompt.click("button \"Buy") } else { Reply::stop("<s>sold out</s>") }
            },
        );
    let pelorus = Pelorus::new().model(&model);
    pelorus.run(&["run", "Get hold of one somehow", "--url", &site.url("/")]).exits(1);
    let page = pelorus.read(pelorus.ok(&["report"]).trim());

    let served = Site::builder().file("/", "text/html", page).start();
    pelorus.ok(&["open", &served.url("/")]);
    let text = pelorus.js("document.body.innerText");
    let mut rest = text.as_str().unwrap();
    for part in [
        "STOPPED",
        "<s>sold out</s>",
        "What to do",
        "CLICK role:button \"Buy <b>\"",
        "tokens in",
        "<i>Out of stock</i>",
        "<u>boom</u>",
        "/gone",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part} in its place in {text}")).1;
    }
    assert_eq!(pelorus.js("document.querySelectorAll('b, i, u, s, script').length"), 0);
    assert_eq!(pelorus.js("document.querySelector('img').naturalWidth > 0"), true);
    assert_eq!(pelorus.js("performance.getEntriesByType('resource').length"), 0);
}

#[test]
fn a_cut_log_is_reported_and_a_later_format_is_refused() {
    let pelorus = Pelorus::new();
    pelorus.run(&["report"]).exits(2).says("no run");
    let log = |version: u32| {
        let header = format!(r#"{{"version":{version},"pelorus":"0.1.0","started":"2027-01-02T03:04:05Z"}}"#);
        let started = r#"{"job":0,"at_ms":0,"event":"started","url":"http://localhost/a","task":null}"#;
        let whole = format!("{header}\n{started}\n{{\"text\":\"é");
        // The cut falls inside a letter.
        pelorus.write("run/events.jsonl", &whole.as_bytes()[..whole.len() - 1]);
    };
    log(1);
    pelorus.ok(&["report", "run", "--output", "page.html"]);
    assert!(pelorus.read("page.html").contains("unfinished"));
    log(2);
    pelorus.run(&["report", "run"]).exits(2).says("a later pelorus");
}
