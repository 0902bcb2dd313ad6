//! What words mean on a page, by tables.
#![cfg(test)]

use pelorus_aria::{Role, Snapshot};
use pelorus_core::{Code, Use};
use pelorus_plan::{PickReport, locate, pick};

const PAGE: &str = r#"
- navigation:
  - link "Milestones" [ref=e1]
  - link "Issues (12)" [ref=e2]
- main:
  - heading "New issue" [level=1]
  - textbox "Title" [ref=e3]
  - textbox "Title (short)" [ref=e4]
  - button "Milestone" [collapsed] [ref=e5]
  - checkbox "Confidential" [ref=e6]
  - button "Save draft" [ref=e7]
  - button "Save" [ref=e8]
  - button "Delete all" [ref=e9]
  - button "Export as CSV" [ref=e10]
  - heading "Open orders" [level=2]
  - grid:
    - row:
      - Blackwell | 120
      - button "Cancel" [ref=e11]
    - row:
      - Okafor | 75
      - First order of the year
      - generic "Ships within a day":
        - express
      - button "Cancel" [ref=e12]
"#;

fn page() -> Snapshot {
    Snapshot::parse(PAGE).unwrap()
}

fn located(target: &str, purpose: Use, page: &Snapshot) -> Result<String, Code> {
    let found = locate(target, purpose, page).map_err(|failure| failure.code)?;
    Ok(page.nodes[found.value].reference.unwrap().to_string())
}

fn picked(instruction: &str, page: &Snapshot) -> Option<String> {
    let result = pick(instruction, page);
    result.is_ok().then(|| PickReport::from(&result).to_string())
}

#[test]
fn a_target_names_one_element_or_fails() {
    let page = page();
    for (target, purpose, expected) in [
        ("Save", Use::Press, Ok("e8")),
        ("save draft button", Use::Press, Ok("e7")),
        ("Milestone", Use::Press, Ok("e5")),
        ("Milestone", Use::Select, Ok("e5")),
        ("Issues", Use::Press, Ok("e2")),
        ("Title", Use::Fill, Ok("e3")),
        ("confidential", Use::Check, Ok("e6")),
        ("Cancel in the Okafor row", Use::Press, Ok("e12")),
        ("Cancel in e11", Use::Press, Ok("e11")),
        ("the last Cancel", Use::Press, Ok("e12")),
        ("Cancel", Use::Press, Err(Code::Ambiguous)),
        ("Cancel in the Zhang row", Use::Press, Err(Code::NoMatch)),
        ("Export as PDF", Use::Press, Err(Code::NoMatch)),
        ("Save", Use::Fill, Err(Code::NoMatch)),
    ] {
        assert_eq!(located(target, purpose, &page), expected.map(str::to_owned), "{target}");
    }
}

#[test]
fn an_instruction_is_decided_only_if_its_control_is_there() {
    let page = page();
    for (instruction, expected) in [
        ("click Milestone", Some("click e5")),
        ("cancel the Blackwell order", Some("click e11")),
        ("tick Confidential", Some("check e6")),
        ("click Save and close", None),
        ("delete the draft", None),
        ("export as PDF", None),
        ("cancel the first order", None),
        ("cancel the express order", Some("click e12")),
        ("click New Milestone", None),
        ("open the Issues drop-down", None),
        ("cancel the order", None),
    ] {
        assert_eq!(picked(instruction, &page).as_deref(), expected, "{instruction}");
    }
}

#[test]
fn rows_that_are_not_drawn_are_not_skipped_in_a_count() {
    let mut page = page();
    let grid = page.nodes.iter().position(|node| node.role == Role::Grid).unwrap();
    for (undrawn, first, last) in
        [([false, true], true, false), ([true, false], false, false), ([false, false], true, true)]
    {
        page.nodes[grid].undrawn_rows = undrawn;
        let decides = |instruction| picked(instruction, &page).is_some();
        assert_eq!([decides("click the first Cancel"), decides("click the last Cancel")], [first, last], "{undrawn:?}");
    }
}

#[test]
fn a_noun_for_a_row_and_the_question_of_a_radio_button_say_where_and_never_which() {
    let page = r#"
- button "New quote" [ref=e1]
- textbox "Rename deck" [ref=e2]
- Display density
- radio "Roomy" [ref=e3]
- radio "Compact" [ref=e4]
- group:
  - Due date
  - textbox "YYYY-MM-DD" [ref=e5]
- row:
  - checkbox [ref=e6]
  - Blackwell | Tide tables
  - button "✓" [label="Mark done"] [ref=e7]
  - button "Star" [ref=e8]
- row:
  - checkbox [ref=e9]
  - Okafor | Berth fees
  - button "✓" [label="Mark done"] [ref=e10]
  - button "Star" [ref=e11]
"#;
    let page = Snapshot::parse(page).unwrap();
    for (instruction, expected) in [
        ("star Okafor's email", Some("click e11")),
        ("mark the Okafor email as done", Some("click e10")),
        ("set the density to Compact", Some("check e4")),
        ("set the due date to 2031-03-15", Some("fill e5 \"2031-03-15\"")),
        ("rename the deck to \"Q1\"", Some("fill e2 \"Q1\"")),
        ("set the theme to Compact", None),
        ("change the due date to show the weekday", None),
        ("click the New invoice button", None),
        ("click the New project button", None),
        ("star Zhang's email", None),
    ] {
        assert_eq!(picked(instruction, &page).as_deref(), expected, "{instruction}");
    }
}

#[test]
fn a_tab_with_a_count_rivals_the_sites_link_and_a_row_may_have_all_the_words() {
    let page = Snapshot::parse(
        r#"
- navigation:
  - link "Issues" [ref=e1]
  - link "Watch" [ref=e2]
- main:
  - link "Issues 5" [ref=e3]
  - link "Watch 1" [ref=e4]
  - link "Watch 2" [ref=e5]
  - table:
    - row:
      - Releases Track versions and downloads.
      - radio "Write" [ref=e6]
    - row:
      - Wiki Write and share pages with others.
      - radio "Write" [ref=e7]
"#,
    )
    .unwrap();
    for (target, purpose, expected) in [
        ("Issues", Use::Press, Err(Code::Ambiguous)),
        ("Issues in main", Use::Press, Ok("e3")),
        ("Watch", Use::Press, Ok("e2")),
        ("Write in the Wiki row", Use::Check, Ok("e7")),
    ] {
        assert_eq!(located(target, purpose, &page), expected.map(str::to_owned), "{target}");
    }
}

#[test]
fn words_that_stand_together_beat_scattered_ones_and_a_command_is_no_title() {
    let page = Snapshot::parse(
        r#"
- searchbox "Search invoices, quotes, contacts" [ref=e1]
- link "Add CSV export for issue lists" [ref=e2]
- link "Manila rope 12mm coil" [ref=e3]
- link "Manila tarred rope 12mm coil" [ref=e4]
- button "Design" [ref=e5]
- radio "New mail alerts on" [ref=e6]
"#,
    )
    .unwrap();
    for (target, expected) in [
        ("Add list", Err(Code::NoMatch)),
        ("Add CSV export", Ok("e2")),
        ("Manila rope", Ok("e3")),
        ("rope 12mm", Err(Code::Ambiguous)),
        ("Contacts", Err(Code::NoMatch)),
        ("Search", Ok("e1")),
        ("New", Err(Code::NoMatch)),
        ("Design in the dialog|Design", Ok("e5")),
        ("Edit in the Rope|Design", Err(Code::NoMatch)),
    ] {
        assert_eq!(located(target, Use::Press, &page), expected.map(str::to_owned), "{target}");
    }
}

#[test]
fn the_bar_over_a_list_selects_all_and_acts_on_the_ticked_rows() {
    let page = |tick: &str| {
        let text = format!(
            r#"
- checkbox [ref=e1]
- button "Archive" [ref=e2]
- list:
  - listitem:
    - checkbox [ref=e3]
    - Tide tables
  - listitem:
    - checkbox {tick}[ref=e4]
    - Berth fees
    - button "Archive" [ref=e5]
"#
        );
        Snapshot::parse(&text).unwrap()
    };
    for (tick, target, purpose, expected) in [
        ("", "Select all", Use::Check, Ok("e1")),
        ("", "Archive", Use::Press, Err(Code::Ambiguous)),
        ("[checked] ", "Archive", Use::Press, Ok("e2")),
        ("[checked] ", "Archive in the Berth row", Use::Press, Ok("e5")),
    ] {
        assert_eq!(located(target, purpose, &page(tick)), expected.map(str::to_owned), "{target}");
    }
    let lone = Snapshot::parse("- checkbox [ref=e1]\n- checkbox [ref=e2]\n- checkbox [ref=e3]").unwrap();
    assert_eq!(located("Select all", Use::Check, &lone), Err(Code::NoMatch));
}

#[test]
fn a_row_may_be_quoted_with_any_words_and_an_absent_dialog_has_no_buttons() {
    let page = Snapshot::parse(
        r#"
- button "Delete" [ref=e1]
- list:
  - listitem:
    - Pump the bilge twice daily in winter
    - button "Edit" [ref=e2]
  - listitem:
    - Pump the bilge once daily before dawn
    - button "Edit" [ref=e3]
  - listitem:
    - link "Skua" [ref=e4]
  - listitem:
    - dock | In the dry dock
    - button "Edit" [ref=e5]
  - listitem:
    - in-dock
    - button "Edit" [ref=e6]
"#,
    )
    .unwrap();
    for (target, expected) in [
        ("Edit in the bilge twice row", Ok("e2")),
        ("Edit in the daily before dawn row", Ok("e3")),
        ("Edit in the row before dawn", Err(Code::NoMatch)),
        ("Edit in the in-dock row", Ok("e6")),
        ("Edit in the Skua row|Skua", Ok("e4")),
        ("Edit in the Tern row|Skua row", Err(Code::NoMatch)),
        ("Delete in the dialog", Err(Code::NoMatch)),
    ] {
        assert_eq!(located(target, Use::Press, &page), expected.map(str::to_owned), "{target}");
    }
}

#[test]
fn everyday_wordings_find_their_controls() {
    let page = Snapshot::parse(
        r#"
- banner:
  - link "Logout" [ref=e1]
- radio "Preview on" [checked] [ref=e2]
- radio "Preview off" [ref=e3]
- checkbox "Sound" [checked] [ref=e4]
- table:
  - row:
    - columnheader "Item"
    - columnheader "Qty"
  - row:
    - cell "Rope"
    - cell:
      - spinbutton [ref=e5]
- textbox "Berth" [ref=e6]
- textbox "Owner" [ref=e7]
- button "Close" [ref=e8]
- text: Due date
- textbox "YYYY-MM-DD" [ref=e9]
- button "Submit for approval" [ref=e10]
"#,
    )
    .unwrap();
    for (instruction, expected) in [
        ("sign me off", Some("click e1")),
        ("click Logout in the top bar", Some("click e1")),
        ("turn preview off", Some("check e3")),
        ("turn preview on", Some("check e2")),
        ("switch the sound off", Some("uncheck e4")),
        ("turn the lights off", None),
        ("change Qty to 12", Some("fill e5 \"12\"")),
        ("change Item to 12", None),
        ("make the berth 12", Some("fill e6 \"12\"")),
        ("give it a berth of 12", Some("fill e6 \"12\"")),
        ("due date 2031-02-15", Some("fill e9 \"2031-02-15\"")),
        ("cancel berth 12", None),
        ("make the owner happy", None),
        ("submit it", Some("click e10")),
        ("click IT approval", None),
        ("click Close one", None),
        ("dismiss this dialog", Some("click e8")),
    ] {
        assert_eq!(picked(instruction, &page).as_deref(), expected, "{instruction}");
    }
}

#[test]
fn the_name_of_a_list_makes_no_series() {
    let page = Snapshot::parse("- menuitem \"Settings\" [ref=e1]\n- tab \"Settings\" [ref=e2]").unwrap();
    assert_eq!(picked("open the last entry in the settings list", &page), None);
}

#[test]
fn a_box_around_the_whole_page_is_no_row_and_no_control() {
    let page = r#"
- generic [ref=e1]:
  - navigation:
    - Harbour office
    - link "Berths" [ref=e2]
    - link "Tides" [ref=e3]
  - main:
    - textbox "Name" [ref=e4]
    - heading "Saved searches" [level=2]
    - tab "Berths" [ref=e5]
"#;
    let page = Snapshot::parse(page).unwrap();
    for (instruction, expected) in [
        ("click Berths under Saved searches", Some("click e5")),
        ("click Tides under Saved searches", None),
        ("click Harbour office", None),
        ("name it night watch", Some(r#"fill e4 "night watch""#)),
        ("title it night watch", None),
    ] {
        assert_eq!(picked(instruction, &page).as_deref(), expected, "{instruction}");
    }
}

#[test]
fn a_control_is_not_taken_for_what_stands_beside_it_or_acts_on_it() {
    let page = r#"
- button "Account" [ref=e1]
- button "Products" [collapsed] [ref=e2]
- switch "Night lights" [ref=e3]
- checkbox "Remember me" [ref=e4]
- list:
  - listitem:
    - link "Ada" [ref=e5]
    - Pilot
  - listitem:
    - button "Grace" [ref=e6]
    - button "Options" [ref=e7]
"#;
    let page = Snapshot::parse(page).unwrap();
    for (instruction, expected) in [
        ("click Switch account", None),
        ("click Toggle products", None),
        ("click switch Night lights", Some("click e3")),
        ("click the Night lights toggle", Some("click e3")),
        ("click the menu for Ada", None),
        ("click the menu next to Ada", None),
        ("click the icon next to Ada", None),
        ("click the link under Ada", None),
        ("click the button next to Grace", None),
        ("click the link for Ada", Some("click e5")),
        ("click the link in the Ada row", Some("click e5")),
        ("open the menu for Products", Some("click e2")),
        ("click the checkbox next to Remember me", Some("click e4")),
    ] {
        assert_eq!(picked(instruction, &page).as_deref(), expected, "{instruction}");
    }
}

#[test]
fn a_name_that_the_page_lacks_is_not_put_together_from_others() {
    let page = r#"
- navigation "Primary" [ref=e1]:
  - link "Payments" [ref=e2]
  - link "Archive" [ref=e3]
  - link "Change password" [ref=e4]
- heading "Berth settings" [level=1]
- checkbox "Close a booking when the boat leaves" [ref=e5]
- button "Save and add another" [ref=e6]
- combobox [ref=e7]
- heading "Draft booking" [level=2]
- button "Export" [ref=e8]
"#;
    let page = Snapshot::parse(page).unwrap();
    for (instruction, expected) in [
        ("click the Record Payments button", None),
        ("click Archive Payments", None),
        ("click Close berth", None),
        ("click Email Berth", None),
        ("show password", None),
        ("click Save as new", None),
        ("click Export as draft", None),
        ("click Export under Draft", Some("click e8")),
        ("tick the berth Close box", Some("check e5")),
        ("click the Payments button", Some("click e2")),
    ] {
        assert_eq!(picked(instruction, &page).as_deref(), expected, "{instruction}");
    }
}
