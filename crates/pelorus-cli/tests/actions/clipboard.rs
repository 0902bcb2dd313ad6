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
