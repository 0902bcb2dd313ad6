//! The rules that make a tree of a page, on facts that Chromium reported of the pages in `pages.toml`.
#![cfg(test)]

use pelorus_aria::{Facts, FrameInfo, Layout, Node, Reading, Registry, Role, Snapshot, SnapshotOptions};

fn page(name: &str) -> Snapshot {
    let line = include_str!("pages.jsonl").lines().find(|line| line.starts_with(&format!("[\"{name}\","))).expect(name);
    let (_, facts): (String, Facts) = serde_json::from_str(line).unwrap();
    let frame = FrameInfo { document: 1, origin: "http://site.test".to_owned() };
    Registry::default().snapshot(vec![Reading { frame, owner: None, facts }], &SnapshotOptions::default())
}

fn controls(page: &Snapshot) -> impl Iterator<Item = &Node> {
    page.nodes.iter().filter(|node| node.is_interactive() && node.role != Role::Root)
}

#[test]
fn a_label_says_what_its_element_is_for() {
    for (name, label) in [
        ("close-button", "btn-close, beside Revoke access"),
        ("icon-with-style-classes", "trash"),
        ("icon-beside-text", "Tide tables"),
        ("icon-beside-title", "icon, beside Revoke access"),
        ("field-in-column", "Qty"),
        ("help-text", "Call sign"),
        ("setting-with-badge", "Tide alerts"),
        ("question", "How many will be aboard?"),
    ] {
        assert_eq!(controls(&page(name)).next().unwrap().label.as_deref(), Some(label), "{name}");
    }
}

#[test]
fn a_listener_in_a_control_counts_only_on_a_part_of_its_own() {
    for (name, count) in [("listening-spans", 1), ("closable-tab", 2)] {
        assert_eq!(controls(&page(name)).count(), count, "{name}");
    }
}

#[test]
fn buttons_with_no_role_are_kept_with_their_rows() {
    assert_eq!(page("plain-buttons").nodes.iter().filter(|node| node.role == Role::Group).count(), 3);
}

#[test]
fn a_control_is_placed_by_its_own_row() {
    for (name, rows) in
        [("rows-of-icons", &["Tern", "Tern", "Skua", "Skua"][..]), ("lone-row-and-toast", &["Tern", "Saved"])]
    {
        let page = page(name);
        let layout = Layout::new(&page);
        let buttons = (0..page.nodes.len()).filter(|at| layout.role(*at) == Role::Button);
        assert_eq!(buttons.filter_map(|at| layout.whereabouts(at)).collect::<Vec<_>>(), rows, "{name}");
    }
}

#[test]
fn a_minor_heading_governs_no_more_than_its_box_unless_that_is_a_header() {
    for (name, governed) in [("box-beside-another", [true, false]), ("header-above-body", [true, true])] {
        let page = page(name);
        let layout = Layout::new(&page);
        let buttons = (0..page.nodes.len()).filter(|at| layout.role(*at) == Role::Button);
        assert_eq!(buttons.map(|at| layout.headings(at).next().is_some()).collect::<Vec<_>>(), governed, "{name}");
    }
}

#[test]
fn the_box_of_a_row_takes_no_label_from_outside_it() {
    assert_eq!(controls(&page("box-in-lone-row")).find(|node| node.role == Role::Checkbox).unwrap().label, None);
}

#[test]
fn an_empty_cell_keeps_its_place_before_a_link() {
    assert!(page("empty-cell").nodes.iter().any(|node| node.name == "Tern |"));
}

#[test]
fn a_panel_on_a_backdrop_is_a_modal_dialog_and_a_lifted_one_is_a_popup() {
    for (name, is_modal, is_popup) in [
        ("sibling-backdrop", true, false),
        ("wrapping-backdrop", true, false),
        ("menu-over-backdrop", true, false),
        ("fixed-application", false, false),
        ("floating-menu", false, true),
    ] {
        let page = page(name);
        let layer = |name: &str| controls(&page).find(|it| it.name == name).map(|it| (it.is_covered, it.is_popup));
        assert_eq!(page.nodes.iter().any(|node| node.role == Role::Dialog && node.modal), is_modal, "{name}");
        assert_eq!([layer("Behind"), layer("Front")], [Some((is_modal, false)), Some((false, is_popup))], "{name}");
    }
}

#[test]
fn a_drop_down_is_told_from_its_items_by_its_markup() {
    let arrows: Vec<bool> = controls(&page("drop-downs")).map(|node| node.has_arrow).collect();
    assert_eq!(arrows, [true, true, true, false, false, false]);
}

#[test]
fn a_class_tells_which_button_is_chosen_unless_aria_does() {
    let guesses: Vec<_> = controls(&page("chosen-buttons")).map(|node| node.guess.clone()).collect();
    assert_eq!(guesses, [Some("selected".to_owned()), None, None]);
}

#[test]
fn a_grid_says_where_it_has_rows_that_it_does_not_draw() {
    for (name, undrawn) in [("grid-top", [false, true]), ("grid-end", [true, false]), ("grid-whole", [false, false])] {
        assert_eq!(
            page(name).nodes.iter().find(|node| node.role == Role::Grid).unwrap().undrawn_rows,
            undrawn,
            "{name}"
        );
    }
}
