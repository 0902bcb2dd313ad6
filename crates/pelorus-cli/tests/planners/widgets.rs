//! Instructions whose plain meaning on a widget is not a click on what bears the name.

use pelorus_testkit::{Pelorus, Site};

use crate::support::run;

/// What the page reports when the task is carried out on it.
#[track_caller]
fn effects(page: &str, task: &str) -> Vec<String> {
    let site = Site::page(page);
    run(&Pelorus::new(), task, &site, &[]).exits(0);
    site.events()
}

#[test]
fn an_ordinal_counts_rows_in_the_order_that_the_grid_draws_them() {
    let row = |index, name| {
        format!(
            "<div role=row aria-rowindex={index} style='position: absolute; translate: 0 {index}00%'>
            <span role=gridcell>{name}</span><span role=gridcell><button onclick=\"report('{name}')\">Sell</button></span></div>"
        )
    };
    let grid = format!("<div role=grid>{}{}</div>", row(2, "Skua"), row(1, "Tern"));
    assert_eq!(effects(&grid, "click the first Sell button"), ["Tern"]);
}

#[test]
fn a_tree_item_is_expanded_by_its_toggler() {
    let tree = r#"<ul role=tree><li role=treeitem aria-expanded=false aria-label=Charts onclick="report('selected')">
        <button class=fa-caret-right onclick="event.stopPropagation(); report('expanded')">&nbsp;</button><input type=checkbox> Charts</ul>"#;
    assert_eq!(effects(tree, "expand Charts"), ["expanded"]);
    assert_eq!(effects(&tree.replace("fa-caret-right", "fa-trash"), "expand Charts"), ["selected"]);
}

#[test]
fn a_row_is_selected_by_its_box() {
    let row = |name| {
        format!(
            "<tr><td><input type=checkbox aria-label='Select row' onchange=\"report('{name}')\"><td onclick=0>{name}"
        )
    };
    assert_eq!(effects(&format!("<table>{}{}</table>", row("Skua"), row("Tern")), "select the Tern row"), ["Tern"]);
    let with_data = r#"<table><tr onclick="report('row')"><td>Tern<td><input type=checkbox aria-label=Insured onchange="report('box')"></table>"#;
    assert_eq!(effects(with_data, "select the Tern row"), ["row"]);
}

#[test]
fn what_is_chosen_already_stays_chosen() {
    let button = r#"<button aria-pressed=false onclick="report(ariaPressed = ariaPressed != 'true')">Metric</button>"#;
    assert_eq!(effects(button, "choose Metric; choose Metric"), ["true"]);
}

#[test]
fn a_dialog_wins_over_the_page_only_if_it_masks_that() {
    let page = r#"<button onclick="sure.hidden = false">Scuttle</button>
        <div id=sure hidden role=dialog aria-modal=true style="position: fixed; inset: 0"><button onclick="report('confirmed')">Scuttle</button></div>"#;
    assert_eq!(effects(page, "click Scuttle; click Scuttle"), ["confirmed"]);
    let banner = Site::page(&page.replace("inset: 0", "bottom: 0"));
    run(&Pelorus::new(), "click Scuttle; click Scuttle", &banner, &[]).exits(1).says("could mean");
}

#[test]
fn a_group_of_radio_buttons_goes_by_the_text_before_it() {
    let group = |name| {
        format!(
            "<p>{name}</p><div role=radiogroup><label><input type=radio onchange=\"report('{name}')\">High</label></div>"
        )
    };
    assert_eq!(effects(&(group("Tide") + &group("Wind")), "set Wind to High"), ["Wind"]);
}

#[test]
fn a_symbol_goes_by_its_tooltip_and_a_cell_by_its_text() {
    let page = r#"<button title="Add a berth" onclick="report('added')">➕</button>
        <div role=grid><div role=row><div role=gridcell ondblclick="report('edited')">Leith</div></div></div>"#;
    assert_eq!(effects(page, "click Add a berth; double-click Leith"), ["added", "edited"]);
}

#[test]
fn every_quoted_word_counts() {
    let site = Site::page(r#"<button onclick="report('all')">Remove</button>"#);
    run(&Pelorus::new(), r#"click "Remove me""#, &site, &[]).exits(1);
    assert!(site.events().is_empty());
}
