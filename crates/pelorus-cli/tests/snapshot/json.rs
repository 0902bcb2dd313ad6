use serde_json::json;

use pelorus_testkit::Visit;

use crate::Read;

#[test]
fn an_element_has_all_its_facts_and_an_uncut_name() {
    let name = "Long ".repeat(30) + "name";
    let page = Visit::page(&format!(
        "<button id=b data-x=1 style='position: absolute; left: 10px; top: 2000px; width: 30px; height: 40px'>{name}</button>"
    ));
    let button = &page.elements(&[])[1];
    assert_eq!(button["ref"], page.pelorus.find_ref("button"));
    for (key, value) in [("role", "button"), ("name", &name), ("text", &name), ("tag", "button"), ("selector", "#b")] {
        assert_eq!(button[key], value);
    }
    assert_eq!(button["attributes"]["data-x"], "1");
    assert_eq!(button["position"], json!({ "x": 10, "y": 2000, "width": 30, "height": 40 }));
}

#[test]
fn selectors_are_unique_where_ids_are_not() {
    let page = Visit::page(&"<div id=same><button id='1 a'>Go</button><a href=/a>On</a></div>".repeat(3));
    let selectors: Vec<_> = page.elements(&[]).iter().map(|element| element["selector"].clone()).collect();
    let unique = format!("{}.every(css => document.querySelectorAll(css).length === 1)", json!(selectors));
    assert!(selectors.len() > 6);
    assert_eq!(page.pelorus.js(&unique), true);
}

#[test]
fn no_element_is_listed_twice_and_no_text_is_lost() {
    let page = Visit::page("<p>Before <a href=/a>link</a> after</p><nav id=n>Menu <b>text</b></nav>");
    let listed: Vec<_> =
        page.elements(&[])[1..].iter().map(|element| json!([element["tag"], element["text"]])).collect();
    assert_eq!(json!(listed), json!([["p", "Before after"], ["a", "link"], ["nav", "Menu text"]]));
}

#[test]
fn a_checkable_element_always_says_whether_it_is_ticked() {
    let page = Visit::page(
        "<input type=checkbox><input type=radio checked><input type=checkbox id=m checked><script>m.indeterminate = true</script>",
    );
    let states: Vec<_> =
        page.elements(&[])[1..].iter().map(|element| json!([element["checked"], element["mixed"]])).collect();
    assert_eq!(json!(states), json!([[false, null], [true, null], [false, true]]));
}
