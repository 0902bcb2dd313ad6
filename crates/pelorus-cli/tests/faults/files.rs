//! A full disk, a read-only folder and a closed pipe.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Stdio;

use pelorus_testkit::{Invocation, Pelorus, Site, tools};

/// A page whose address and storage both make for files of several blocks.
fn bulky_page() -> (Site, String) {
    let site = Site::page("<h1>Notes</h1><script>localStorage.notes = String(Math.random()).repeat(500)</script>");
    let url = site.url(&format!("/?{}", "x".repeat(5000)));
    (site, url)
}

/// pelorus where no file that it writes can grow past `blocks` of 512 bytes. Its browser is spared.
fn with_room_for(blocks: u32, pelorus: &Pelorus) -> Invocation {
    let script = format!("#!/bin/sh\nulimit -S -f unlimited\nexec '{}' \"$@\"\n", tools::browser().display());
    let browser = pelorus.write("browser", script);
    fs::set_permissions(&browser, Permissions::from_mode(0o700)).unwrap();
    let shell = pelorus.program("sh", &["-c", &format!(r#"trap '' XFSZ; ulimit -S -f {blocks}; exec "$0" "$@""#)]);
    shell.args([pelorus.binary()]).env("PELORUS_BROWSER", browser)
}

/// pelorus on a disk that fills up in the middle of any file of some size.
fn with_full_disk(pelorus: &Pelorus) -> Invocation {
    with_room_for(2, pelorus)
}

/// pelorus in a working folder that it may not write to.
fn in_read_only_folder(pelorus: &Pelorus) -> Invocation {
    fs::set_permissions(pelorus.dir(), Permissions::from_mode(0o500)).unwrap();
    if fs::metadata(pelorus.dir()).unwrap().uid() == 0 {
        // Root writes anywhere unless it gives up that power.
        pelorus
            .program("setpriv", &["--bounding-set=-dac_override", "--inh-caps=-dac_override"])
            .args([pelorus.binary()])
    } else {
        pelorus.command(&[])
    }
}

#[test]
fn no_room_for_a_browser_profile_is_exit_2_and_says_what_to_do() {
    let (_site, url) = bulky_page();
    with_room_for(0, &Pelorus::new()).args(["navigate", &url]).run().exits(2).says("TMPDIR");
}

#[test]
fn a_run_log_that_cannot_be_written_changes_no_verdict() {
    let (_site, url) = bulky_page();
    for confined in [with_full_disk, in_read_only_folder] {
        confined(&Pelorus::new()).args(["navigate", &url]).run().exits(0).says("run log");
    }
}

#[test]
fn a_file_that_cannot_be_written_is_exit_2_and_is_named() {
    let (_site, url) = bulky_page();
    for confined in [with_full_disk, in_read_only_folder] {
        for (flag, file) in [("--session", "session.json"), ("--junit", "results.xml")] {
            let pelorus = Pelorus::new();
            confined(&pelorus).args(["navigate", &url, flag, file]).run().exits(2).says(file);
            assert!(!pelorus.dir().join(file).exists());
        }
    }
}

#[test]
fn a_full_disk_leaves_the_old_session_file_whole_and_no_part_of_a_new_one() {
    let ((_site, url), pelorus) = (bulky_page(), Pelorus::new());
    let args = ["navigate", &url, "--session", "auth/session.json"];
    pelorus.ok(&args);
    let old = pelorus.read("auth/session.json");
    with_full_disk(&pelorus).args(args).run().exits(2).says("session.json");
    assert_eq!(pelorus.read("auth/session.json"), old);
    assert_eq!(fs::read_dir(pelorus.dir().join("auth")).unwrap().count(), 1);
}

#[test]
fn a_result_that_does_not_fit_on_the_disk_is_exit_2() {
    let ((site, url), pelorus) = (bulky_page(), Pelorus::new());
    let mut command = with_full_disk(&pelorus).args(["navigate", &url, "--json"]).into_command();
    let output = command.stdout(fs::File::create(pelorus.dir().join("out.json")).unwrap()).output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && !stderr.contains("panicked"), "{}: {stderr}", output.status);
    assert_eq!(site.count("GET", "/"), 1);
}

#[test]
fn a_closed_pipe_changes_no_verdict() {
    let site = Site::page(&"<p>A line of a page that is longer than a pipe holds.</p>".repeat(3000));
    let pelorus = Pelorus::new();
    pelorus.ok(&["open", &site.url("/")]);
    let (there, missing) = (site.url("/"), site.url("/missing"));
    let cases: [(&[&str], i32); 5] = [
        (&["snapshot"], 0),
        (&["navigate", &there, "-v"], 0),
        (&["navigate", &missing, "--json"], 1),
        (&["completions", "bash"], 0),
        (&["--help"], 0),
    ];
    for (args, code) in cases {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = pelorus.command(args).into_command();
        let status = command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(code), "{args:?}");
    }
}
