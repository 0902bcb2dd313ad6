//! Which browser is started, what it is given, and what is said when none starts.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use pelorus_testkit::{Pelorus, Site, tools};

const NO_SANDBOX: &str =
    "echo '[7:7:FATAL:zygote_host_impl_linux.cc:129] No usable sandbox! If you are…' >&2; exit 134";

/// A machine whose only browsers are those that the test puts in `bin` or in a cache.
pub fn bare_machine() -> Pelorus {
    let pelorus = Pelorus::new();
    let bin = pelorus.root().join("bin");
    pelorus.env("PATH", bin).env("PELORUS_BROWSER", "")
}

/// A script's line that becomes the real browser.
pub fn real_browser() -> String {
    format!("PATH=/usr/bin:/bin exec '{}' \"$@\"", tools::browser().display())
}

fn script(pelorus: &Pelorus, path: &str, body: &str) -> PathBuf {
    let path = pelorus.root().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o700)).unwrap();
    path
}

#[track_caller]
pub fn assert_uses(pelorus: &Pelorus, program: &Path) {
    pelorus.run(&["doctor"]).exits(0).says(&format!(" at {}\n", program.display()));
}

#[test]
fn with_no_browser_the_advice_is_to_fetch_one() {
    let (pelorus, site) = (bare_machine(), Site::page("<h1>Here</h1>"));
    pelorus.run(&["navigate", &site.url("/")]).exits(2).says("`pelorus install`").says("PELORUS_BROWSER");
    script(&pelorus, "bin/chrome-headless-shell", &real_browser());
    let headed = pelorus.command(&["navigate", &site.url("/"), "--headed"]).env("DISPLAY", ":none");
    headed.run().exits(2).says("`pelorus install --headed`");
}

#[test]
fn a_browser_that_does_not_start_gives_way_to_the_next_unless_it_was_named() {
    let (pelorus, site) = (bare_machine(), Site::page("<h1>Here</h1>"));
    let broken = script(&pelorus, "bin/chromium", &format!("echo \"$*\" >>\"$0.arguments\"; {NO_SANDBOX}"));
    script(&pelorus, "bin/headless_shell", "echo 'x: error while loading shared libraries: libnss3.so: gone' >&2");
    let failed = pelorus.run(&["navigate", &site.url("/")]).exits(2);
    failed.says("headless_shell needs the library libnss3.so").says("chromium has no usable sandbox");

    let working = script(&pelorus, "bin/google-chrome", &real_browser());
    assert_uses(&pelorus, &working);
    let named = pelorus.run(&["navigate", &site.url("/"), "--browser", "chromium"]).exits(2);
    named.says("has no usable sandbox").says("--no-sandbox").never_says("pelorus install");

    // It was tried once in each of those runs, and never again with its sandbox off.
    let arguments = fs::read_to_string(broken.with_extension("arguments")).unwrap();
    let unsandboxed: Vec<_> = arguments.lines().map(|line| line.contains("--no-sandbox")).collect();
    assert_eq!(unsandboxed, [pelorus_platform::system::is_root(); 3]);
}

#[test]
fn only_the_user_can_turn_the_sandbox_off() {
    let pelorus = Pelorus::new();
    pelorus.run(&["doctor", "--no-sandbox"]).exits(0).says("off, because of --no-sandbox");
    pelorus.write("pelorus.toml", "no_sandbox = true");
    pelorus.run(&["doctor"]).exits(2).says("no_sandbox");
}

#[test]
fn playwrights_newest_browser_is_found_where_its_variables_put_it() {
    let cases = [
        ("HOME", "elsewhere/.cache/ms-playwright"),
        ("XDG_CACHE_HOME", "elsewhere/ms-playwright"),
        ("PLAYWRIGHT_BROWSERS_PATH", "elsewhere"),
    ];
    for (variable, folder) in cases {
        let pelorus = bare_machine();
        let build = |number: u32| {
            let path = format!("{folder}/chromium_headless_shell-{number}/chrome-linux/headless_shell");
            script(&pelorus, &path, &real_browser())
        };
        let (_, newest, elsewhere) = (build(999), build(1200), pelorus.root().join("elsewhere"));
        assert_uses(&pelorus.env(variable, elsewhere), &newest);
    }
}

#[test]
fn a_snap_comes_last_and_keeps_its_profile_where_both_can_see_it() {
    let pelorus = bare_machine();
    let body = format!("# Runs /snap/bin/chromium.\necho \"$*\" >\"$0.arguments\"\n{}", real_browser());
    let snap = script(&pelorus, "bin/chromium-browser", &body);
    assert_uses(&pelorus, &snap);
    let common = pelorus.root().join("home/snap/chromium/common");
    let arguments = fs::read_to_string(snap.with_extension("arguments")).unwrap();
    assert!(arguments.contains(&format!("--user-data-dir={}/", common.display())), "{arguments}");
    assert_eq!(fs::read_dir(common).unwrap().count(), 0);
    pelorus.run(&["doctor", "--ca-file", "ca.pem"]).exits(2).says("is a snap");

    assert_uses(&pelorus, &script(&pelorus, "bin/microsoft-edge", &real_browser()));
}

#[test]
fn an_old_browser_is_warned_of_and_gives_way_to_a_newer_one() {
    let pelorus = bare_machine();
    // Its answers are the real browser's, but for the version.
    let relay = r"import os, re, sys
while data := os.read(0, 1 << 16): sys.stdout.buffer.write(re.sub(rb'Chrome/\d+', b'Chrome/134', data)); sys.stdout.flush()";
    let relay = format!("'{}' '{}'", tools::python().display(), pelorus.write("relay.py", relay).display());
    script(&pelorus, "bin/headless_shell", &format!("({} 4>&1 >/dev/null) | {relay} >&4", real_browser()));
    pelorus
        .run(&["doctor"])
        .exits(0)
        .says("Chrome/134.")
        .says("which is older than Chrome 135")
        .says("lose their names");

    assert_uses(&pelorus, &script(&pelorus, "bin/chromium", &real_browser()));
}

#[test]
fn the_browser_gets_no_variable_that_it_has_no_use_for() {
    let (pelorus, site) = (Pelorus::new().credentials("ada", "hidden-1"), Site::page("<h1>Here</h1>"));
    let browser = script(&pelorus, "bin/browser", &format!("env >\"$0.variables\"; {}", real_browser()));
    let pelorus = pelorus.env("PELORUS_BROWSER", &browser).env("LC_TIME", "C").env("no_proxy", "example.test");
    let pelorus = pelorus.env("ANTHROPIC_API_KEY", "hidden-2").env("CARD", "hidden-3");
    pelorus.ok(&["navigate", &site.url("/"), "--secret", "CARD"]);
    let variables = fs::read_to_string(browser.with_extension("variables")).unwrap();
    assert!(variables.contains("LC_TIME=C") && variables.contains("no_proxy=example.test"), "{variables}");
    assert!(!variables.contains("hidden"), "{variables}");
}

#[test]
fn a_full_browser_takes_a_long_tmpdir_allows_popups_and_contacts_only_the_site() {
    let page = "<h1>Here</h1><script>document.write(open('/other') ? 'Opened' : 'Blocked')</script>";
    let site = Site::pages(&[("/", page), ("/other", "<h1>Other</h1>")]);
    let pelorus = Pelorus::new().env("PELORUS_BROWSER", "chromium");
    let long = pelorus.root().join("t".repeat(70));
    fs::create_dir(&long).unwrap();
    // As the proxy, the site sees every request that the browser makes.
    let arguments = ["navigate", &site.url("/"), "--expect-text", "Opened", "--proxy", &site.url("")];
    pelorus.env("TMPDIR", &long).ok(&arguments);
    let own = format!("127.0.0.1:{}", site.port());
    let others: Vec<_> = site.requests().into_iter().filter(|request| request.header("host") != Some(&own)).collect();
    assert!(others.is_empty(), "{others:?}");
}
