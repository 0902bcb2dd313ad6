//! Shoelace's web components, whose controls lie in shadow roots and take their names from slots.

use crate::page::open;

#[test]
fn a_form_of_web_components_submits_what_was_entered() {
    let page = open("shoelace.js", "");
    page.act("fill", r#"textbox "Boat""#, &["Fulmar"]);
    page.click(r#"combobox "Hull""#);
    page.click(r#"option "Steel""#);
    page.act("check", r#"checkbox "Insured" [checked=mixed]"#, &[]);
    page.act("uncheck", r#"switch "Shore power""#, &[]);
    page.click(r#"button "Register""#);
    assert_eq!(page.events(), ["boat=Fulmar&hull=steel&insured=on"]);
}

#[test]
fn a_select_takes_the_select_command() {
    let page = open("shoelace.js", "");
    page.act("select", r#"combobox "Hull""#, &["Wood"]);
    page.click(r#"button "Register""#);
    assert_eq!(page.events(), ["boat=&hull=wood&power=on"]);
}

#[test]
fn a_dialog_is_absent_until_it_opens_and_then_takes_a_click() {
    let page = open("shoelace.js", "");
    page.pelorus.run(&["snapshot"]).exits(0).never_says("Print receipt");
    page.click(r#"button "Register""#).says(r#"dialog "Registered""#);
    page.click(r#"button "Print receipt""#);
    assert_eq!(page.events().last().unwrap(), "printed");
}
