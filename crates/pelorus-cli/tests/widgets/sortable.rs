//! `SortableJS`, in both of its ways of dragging.

use crate::page::open;

fn assert_reorders(query: &str) {
    let page = open("sortable.js", query);
    page.act("drag", "Anchor", &[&page.pelorus.find_ref("Cleat")]);
    page.act("drag", "Davit", &[&page.pelorus.find_ref("Bilge")]);
    assert_eq!(page.events(), ["Bilge,Cleat,Anchor,Davit", "Davit,Bilge,Cleat,Anchor"]);
}

#[test]
fn a_list_is_reordered_by_html5_drag_and_drop() {
    assert_reorders("");
}

#[test]
fn a_list_is_reordered_by_pointer_events() {
    assert_reorders("?pointer");
}
