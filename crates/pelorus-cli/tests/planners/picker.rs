//! `plan`, on our own snapshot of a page and on Playwright's.

use pelorus_testkit::*;

/// An instruction, then the verb, which line of which sort has the ref (counted from 0), and the text.
const PICKS: &[(&str, &str, &str, usize, Option<&str>)] = &[
    ("Please click \"Berths\" in the navigation.", "click", "link \"Berths\"", 0, None),
    ("click Berths in the footer", "click", "link \"Berths\"", 1, None),
    ("open the fees", "click", "link \"Fees", 0, None),
    ("sign out", "click", "\"Log out\"", 0, None),
    ("save and close", "click", "\"Save and close\"", 0, None),
    ("release the Skua", "click", "button \"Release\"", 1, None),
    ("In the row for Ines Dahl, click Release", "click", "button \"Release\"", 0, None),
    ("click the last Release button", "click", "button \"Release\"", 1, None),
    ("tick Tern", "check", "- checkbox", 2, None),
    ("untick pilot", "uncheck", "checkbox \"Pilot needed\"", 0, None),
    ("sort by length: short to long", "select", "combobox", 0, Some("Length: short to long")),
    ("set the departure port to Bay of Islands", "fill", "textbox \"Port\"", 1, Some("Bay of Islands")),
    ("Under Arrival, type 'in, then click' into Port", "fill", "textbox \"Port\"", 0, Some("in, then click")),
    ("call sign = LK 4471", "fill", "- textbox", 2, Some("LK 4471")),
    ("enter ola@example.test as the email.", "fill", "textbox \"E-mail\"", 0, Some("ola@example.test")),
    ("clear the email field", "fill", "textbox \"E-mail\"", 0, Some("")),
];

const ABSTENTIONS: &[&str] = &[
    "click Release",
    "release the boat of Ines",
    "release the Tern",
    "release the Gannet",
    "don't click Log out",
    "log in",
    "open the moorings",
    "click Print",
    "choose Length: long to short",
    "type Bergen in Port",
    "enter my address in E-mail",
    "set Call sign to LK1 and E-mail to ola@example.test",
    "tick Tern and click Save and close",
    "",
];

fn check(pelorus: &Pelorus, snapshot: &str) {
    pelorus.write("page.yaml", snapshot);
    let plan =
        |instruction: &str| pelorus.run(&["plan", instruction, "--snapshot", "page.yaml", "--json"]).exits(0).json();
    for (instruction, verb, line, index, text) in PICKS {
        let reference = &refs_on_lines_with(snapshot, line)[*index];
        let expected = serde_json::json!({"verb": verb, "ref": reference, "text": text});
        assert_eq!(plan(instruction), expected, "{instruction:?} on\n{snapshot}");
    }
    for instruction in ABSTENTIONS {
        assert_eq!(plan(instruction), serde_json::json!({"verb": "none"}), "{instruction:?} on\n{snapshot}");
    }
}

#[test]
fn it_picks_or_abstains_on_our_own_snapshot() {
    let (pelorus, site) = (Pelorus::new(), Site::page(include_str!("harbour.html")));
    pelorus.ok(&["open", &site.url("/")]);
    check(&pelorus, &pelorus.ok(&["snapshot"]));
}

/// The file is `ariaSnapshot({mode: "ai"})` of `harbour.html`, from playwright-core 1.66.1.
#[test]
fn it_picks_or_abstains_on_a_snapshot_by_playwright() {
    check(&Pelorus::new(), include_str!("harbour.aria.txt"));
}

#[test]
fn a_sentence_above_an_unnamed_field_is_not_its_name() {
    let (pelorus, site) = (Pelorus::new(), Site::page("<p>Moor at the north quay.</p><input>"));
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.write("page.yaml", pelorus.ok(&["snapshot"]));
    let plan = pelorus.run(&["plan", "click the north quay", "--snapshot", "page.yaml", "--json"]).json();
    assert_eq!(plan["verb"], "none");
}

#[test]
fn a_dialog_is_answered_by_its_own_button_and_by_no_other() {
    let page = "<button>Cancel subscription</button><button>Confirm order</button>
        <div role=dialog id=box hidden><button>Dismiss</button></div>";
    let visit = Visit::page(page);
    let plan = |instruction| {
        visit.pelorus.write("page.yaml", visit.snapshot(&[]));
        visit.pelorus.ok(&["plan", instruction, "--snapshot", "page.yaml"])
    };
    assert_eq!([plan("cancel the dialog"), plan("confirm the dialog")], ["dialog dismiss\n", "dialog accept\n"]);
    visit.pelorus.js("box.hidden = false");
    assert_eq!(plan("dismiss the dialog"), format!("click {}\n", visit.pelorus.find_ref("Dismiss")));
    assert!(plan("right click Dismiss").starts_with("click --button right e"));
}
