//! Material UI, in React.

use pelorus_testkit::find_ref;

use crate::page::open;

#[test]
fn a_select_shows_its_options_in_the_diff_and_takes_a_click() {
    let page = open("mui-form.jsx", "");
    let diff = page.click(r#"combobox "Berth"#);
    page.pelorus.ok(&["click", &find_ref(&diff.stdout, r#"option "Pontoon""#)]);
    assert_eq!(page.events(), ["Pontoon"]);
    page.pelorus.run(&["snapshot"]).exits(0).says("Pontoon").never_says("Buoy");
}

#[test]
fn a_select_takes_the_select_command() {
    let page = open("mui-form.jsx", "");
    page.act("select", r#"combobox "Berth"#, &["Buoy"]);
    assert_eq!(page.events(), ["Buoy"]);
}

#[test]
fn an_autocomplete_narrows_its_options_when_filled_or_typed_into() {
    for verb in ["fill", "type"] {
        let page = open("mui-form.jsx", "");
        let diff = page.act(verb, r#"combobox "Port""#, &["Berw"]);
        assert!(!page.pelorus.ok(&["snapshot"]).contains("Bergen"));
        page.pelorus.ok(&["click", &find_ref(&diff.stdout, r#"option "Berwick""#)]);
        assert_eq!(page.events(), ["Berwick"]);
    }
}

#[test]
fn a_half_ticked_checkbox_ends_ticked() {
    let page = open("mui-form.jsx", "");
    page.act("check", r#"checkbox "All services" [checked=mixed]"#, &[]);
    assert_eq!(page.events(), ["all true"]);
}

#[test]
fn a_dialog_shields_the_page_until_it_has_faded_out() {
    let page = open("mui-form.jsx", "");
    let behind = page.pelorus.find_ref("Cancel booking");
    page.click("Cancel booking").says("Really cancel?");
    page.pelorus.run(&["click", &behind]).exits(1);
    page.click("Keep it");
    page.pelorus.run(&["snapshot"]).exits(0).never_says("Really cancel?");
    page.click("Cancel booking");
    page.click("Yes, cancel");
    assert_eq!(page.events(), ["kept", "cancelled"]);
}

#[test]
fn a_date_picker_takes_a_day_of_the_month_that_slid_in() {
    let page = open("mui-date.jsx", "");
    page.click("Choose date");
    page.click("Next month").says("April 2030");
    page.click(r#""17""#);
    assert_eq!(page.events(), ["2030-04-17"]);
}

#[test]
fn a_date_picker_takes_a_date_typed_across_its_sections() {
    let page = open("mui-date.jsx", "");
    page.act("type", r#"spinbutton "Month""#, &["11232031"]);
    assert_eq!(page.events().last().unwrap(), "2031-11-23");
}
