//! Drop-downs that the page draws, built the ways that component libraries build them.

use pelorus_testkit::Visit;

/// A list of ports for the input `port`, which `show(names)` fills. `OPTION` makes one of them.
fn with_list(widget: &str, script: &str) -> Visit {
    Visit::page(&format!(
        r#"{widget}<div id=list hidden onmousedown="return false"></div><a href=#>Leith</a><script>
        var PORTS = ["Bergen", "Cork", "Leith"], OPTION = (name) => `<div role=option>${{name}}</div>`;
        const show = (names) => (list.innerHTML = names.map(OPTION).join(""), list.hidden = false, port.ariaExpanded &&= true);
        list.onclick = ({{ target }}) => (report(port.value = target.textContent), list.hidden = true, port.ariaExpanded &&= false);
        {script}</script>"#
    ))
}

const INPUT: &str = "<input id=port role=combobox aria-label=Port aria-expanded=false aria-controls=list>";

#[track_caller]
fn selects_leith(visit: &Visit) {
    visit.act("select", "\"Port\"", &["Leith"]).never_says("came and went");
    assert_eq!(visit.events(), ["Leith"]);
}

#[test]
fn the_frame_around_an_input_may_take_its_click() {
    let input = INPUT.replace('>', " readonly style='pointer-events: none'>");
    selects_leith(&with_list(&format!("<div style='width: 200px' onclick='show(PORTS)'>{input}</div>"), ""));
}

#[test]
fn an_input_needs_no_role_if_it_says_that_it_has_a_list() {
    selects_leith(&with_list(
        "<input id=port aria-label=Port aria-haspopup=listbox readonly onclick='show(PORTS)'>",
        "",
    ));
}

#[test]
fn one_that_ignores_the_click_is_opened_by_the_arrow_key() {
    selects_leith(&with_list(
        INPUT,
        "port.readOnly = true; port.onkeydown = ({ key }) => key == 'ArrowDown' && show(PORTS)",
    ));
}

#[test]
fn options_with_no_role_are_told_from_the_wrappers_around_them() {
    let script = r#"port.readOnly = true;
        port.onclick = () => {
            OPTION = (name) => `<div title=${name} onclick=0>${name}</div>`;
            show(["Leith", "Cork", "Bergen"]);
            list.innerHTML = `<div style="cursor: pointer">${list.innerHTML}</div>`;
        }"#;
    selects_leith(&with_list(INPUT, script));
}

#[test]
fn a_list_that_draws_only_what_is_in_view_is_scrolled_through() {
    let script = r#"port.readOnly = true;
        const all = [...Array(60).keys()].map((number) => number == 47 ? "Leith" : `Berth ${number}`);
        list.style = "height: 100px; overflow: auto; line-height: 20px";
        port.onclick = list.onscroll = () => {
            const first = Math.floor(list.scrollTop / 20), top = list.scrollTop;
            show(all.slice(first, first + 6));
            list.innerHTML = `<div style="box-sizing: border-box; height: 1200px; padding-top: ${first * 20}px">${list.innerHTML}</div>`;
            list.scrollTop = top;
        }"#;
    selects_leith(&with_list(INPUT, script));
}

const SEARCHES: &str =
    "port.oninput = () => setTimeout(() => show(PORTS.filter((name) => name.startsWith(port.value))), 200);";

#[test]
fn a_searching_one_is_typed_into_and_is_left_as_it_was_if_it_lacks_the_option() {
    for event in ["oninput", "onkeydown"] {
        let visit = with_list(INPUT, &SEARCHES.replace("oninput", event));
        selects_leith(&visit);
        visit.attempt("select", "\"Port\"", &["Le"]).exits(1).says("no option");
        assert_eq!(visit.pelorus.js("port.value"), "Leith");
    }
}

#[test]
fn an_option_may_say_where_it_is_if_no_other_could_be_meant() {
    let visit = with_list(INPUT, &format!("{SEARCHES} PORTS = ['Leith, UK', 'Perth, UK', 'Perth, Australia']"));
    visit.attempt("select", "\"Port\"", &["Perth"]).exits(1).says("Perth, Australia");
    visit.act("select", "\"Port\"", &["Leith"]);
    assert_eq!(visit.events(), ["Leith, UK"]);
}

#[test]
fn where_no_list_ever_opens_the_text_stands_if_the_field_keeps_it() {
    let visit = with_list(INPUT, "");
    visit.act("select", "\"Port\"", &["Atlantis"]);
    assert_eq!(visit.pelorus.js("document.activeElement.value"), "Atlantis");
    visit.pelorus.js("void (port.onblur = () => port.value = '')");
    visit.attempt("select", "\"Port\"", &["Lyonesse"]).exits(1);
}

#[test]
fn an_option_that_is_chosen_already_is_not_taken_back() {
    let script = r#"port.readOnly = true; list.role = "listbox"; list.ariaMultiSelectable = true;
        OPTION = (name) => `<div role=option aria-selected=${name == "Cork"}>${name}</div>`;
        port.onclick = () => show(PORTS)"#;
    let visit = with_list(INPUT, script);
    visit.act("select", "\"Port\"", &["Cork", "Leith"]);
    assert_eq!(visit.events(), ["Leith"]);
}

#[test]
fn one_that_is_open_and_names_no_list_does_not_borrow_another() {
    let other = "<ul role=listbox onclick=\"report('recent')\"><li role=option>Leith</ul>";
    let input = INPUT.replace("aria-controls=list", "readonly");
    selects_leith(&with_list(&format!("{other}{input}"), "list.role = 'listbox'; show(PORTS)"));
}

#[test]
fn to_set_one_is_to_choose_and_to_type_is_only_to_type() {
    let visit = with_list(INPUT, SEARCHES);
    visit.command(&["act", "type Cork in Port"]).says("option \"Cork\"");
    assert!(visit.events().is_empty());
    visit.command(&["act", "set Port to Leith"]);
    visit.command(&["act", "select Bergen from Port"]);
    assert_eq!(visit.events(), ["Leith", "Bergen"]);
}

#[test]
fn a_native_select_inside_a_widget_is_set_through_the_widget() {
    let widget = "<div id=port role=combobox aria-expanded=false onclick='show(PORTS)'>Choose
        <select aria-label=Port style='opacity: 0; pointer-events: none'><option>Cork<option>Leith</select></div>";
    selects_leith(&with_list(widget, ""));
}

#[test]
fn one_that_keeps_autofill_away_is_no_password_field() {
    let visit = Visit::page(&INPUT.replace('>', " autocomplete=new-password value=Cork>"));
    visit.command(&["snapshot"]).says("Cork").never_says("password");
}
