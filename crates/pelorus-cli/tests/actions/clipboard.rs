//! The clipboard, and the shortcuts that edit.

use pelorus_testkit::{Site, Visit};

const SHARE: &str = r#"<button onclick="navigator.clipboard.writeText('QX-41').then(() => report('copied'))">Share</button>
    <button onclick="navigator.clipboard.readText().then(report, () => report('refused'))">Import</button>
    <input aria-label=Note oninput="report('note ' + value)">"#;

#[test]
fn a_script_reads_only_what_its_own_site_copied_and_keys_paste_anywhere() {
    let visit = Visit::site(Site::page(SHARE));
    visit.click("Share");
    visit.click("Import");
    assert_eq!(visit.events(), ["copied", "QX-41"]);
    visit.command(&["open", &visit.site.other_url("/")]);
    visit.click("Import");
    visit.click("Note");
    visit.command(&["press", "ControlOrMeta+v"]);
    assert_eq!(visit.events()[2..], ["refused", "note QX-41"]);
}

#[test]
fn the_keys_cut_paste_and_undo() {
    let visit = Visit::page("<input aria-label=From value=Tarbert><input id=to aria-label=To>");
    for (field, keys) in [("From", &["a", "x"][..]), ("\"To\"", &["v"])] {
        visit.click(field);
        for key in keys {
            visit.command(&["press", &format!("ControlOrMeta+{key}")]);
        }
    }
    assert_eq!(visit.pelorus.js("to.value"), "Tarbert");
    visit.command(&["press", "ControlOrMeta+z"]);
    assert_eq!(visit.pelorus.js("to.value.length + ' left'"), "0 left");
}

#[cfg(unix)]
#[test]
fn shortcuts_follow_the_platform_of_the_browser() {
    use std::{fs, os::unix::fs::PermissionsExt};

    use pelorus_testkit::{Pelorus, tools};

    let site = Site::page(
        r#"<input aria-label=Name value=Tern onkeydown="event.key == 'a' && report('meta ' + event.metaKey)">"#,
    );
    let pelorus = Pelorus::new();
    let script =
        format!("#!/bin/sh\nexec '{}' '--user-agent=Mozilla/5.0 (Macintosh)' \"$@\"\n", tools::browser().display());
    let browser = pelorus.write("mac-browser", script);
    fs::set_permissions(&browser, fs::Permissions::from_mode(0o755)).unwrap();
    pelorus.ok(&["open", &site.url("/"), "--browser", browser.to_str().unwrap()]);
    let visit = Visit { site, pelorus };
    visit.click("Name");
    // On Linux, Meta+a selects nothing unless its command is sent along.
    visit.command(&["press", "ControlOrMeta+a"]);
    visit.command(&["press", "x"]).says(": x");
    assert_eq!(visit.events(), ["meta true"]);
}
