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
fn an_option_that_the_page_does_not_take_is_a_failure() {
    for answer in ["null", "() => (list.hidden = true, port.ariaExpanded = false)"] {
        let script = format!("port.readOnly = true; port.onclick = () => show(PORTS); list.onclick = {answer}");
        with_list(INPUT, &script).attempt("select", "\"Port\"", &["Cork"]).exits(1).says("did not take it");
    }
}

#[test]
fn a_mark_on_the_option_is_enough_to_show_that_it_was_taken() {
    let answer = "({ target }) => (target.className = 'selected', list.hidden = true, port.ariaExpanded = false)";
    let script = format!("port.readOnly = true; port.onclick = () => show(PORTS); list.onclick = {answer}");
    with_list(INPUT, &script).act("select", "\"Port\"", &["Cork"]);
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

/// A drop-down of plain elements, in a page that draws itself anew at every click. Another row has its words too.
const REDRAWN: &str = r#"<style>.trigger, .item, .row {cursor: pointer} .item span {display: block}</style><div id=app></div><script>
    let [value, open] = ["Cork", false];
    const item = (name) => `<div class=item data-name=${name}><span>${name == value ? "✓" : ""}</span><span>${name}</span><span>A port</span></div>`;
    const draw = () => app.innerHTML = `<div class=row>Leith</div><div class=row>Leith</div><p>Port</p>
        <div class=trigger>${value} ▾</div>${open ? ["Bergen", "Cork", "Leith"].map(item).join("") : ""}`;
    document.onclick = ({ target }) => {
        const name = target.closest(".item")?.dataset.name;
        if (name || target.matches(".row")) report(value = name ?? "row");
        open = target.matches(".trigger") && !open;
        draw();
    };
    draw()</script>"#;

#[test]
fn one_of_plain_elements_is_named_by_its_caption_and_may_be_open_already() {
    let visit = Visit::page(REDRAWN);
    visit.command(&["select", "Port", "Leith"]).says("Leith ▾");
    visit.command(&["act", "click Port; select Port Bergen"]);
    assert_eq!(visit.events(), ["Leith", "Bergen"]);
}

#[test]
fn one_that_lacks_the_option_lists_those_that_it_has_and_is_closed_again() {
    let visit = Visit::page(REDRAWN);
    visit.pelorus.run(&["select", "Port", "Oslo"]).exits(1).says(r#"["Bergen", "Cork", "Leith"]"#);
    visit.command(&["snapshot"]).never_says("Bergen");
}

#[test]
fn links_that_a_class_ticks_are_options_and_are_not_ticked_twice() {
    let visit = Visit::page(
        r#"<div role=combobox tabindex=0 aria-label=Tags aria-expanded=false aria-controls=list onclick="list.hidden = false; ariaExpanded = true">Tags</div>
        <div role=listbox id=list hidden onclick="report(event.target.text + event.target.classList.toggle('checked')); return false">
        <a href=#1>urgent</a> <a href=#2>later</a></div>"#,
    );
    visit.command(&["act", "select Tags urgent; select Tags later; select Tags urgent"]);
    assert_eq!(visit.events(), ["urgenttrue", "latertrue"]);
}

#[test]
fn a_plain_input_is_one_if_typing_brings_options_up_however_late() {
    let script = r#"OPTION = (name) => `<div style="cursor: pointer">${name}</div>`;"#;
    selects_leith(&with_list("<input id=port aria-label=Port>", &(SEARCHES.replace("200", "1400") + script)));
}

#[test]
fn a_list_with_a_search_box_of_its_own_is_searched() {
    let script = r#"port.onclick = () => (query.hidden = false, show(["Bergen", "Cork"]));
        query.oninput = () => show(PORTS.filter((name) => name.startsWith(query.value)))"#;
    selects_leith(&with_list("<button id=port aria-haspopup=listbox>Port</button><input id=query hidden>", script));
}

#[test]
fn a_datalist_gives_the_value_of_the_option_with_that_label() {
    let visit = Visit::page(
        "<input id=port aria-label=Port list=ports><datalist id=ports><option value=LEI>Leith<option value=ORK></datalist>",
    );
    visit.act("select", "\"Port\"", &["Leith"]);
    visit.attempt("select", "\"Port\"", &["Oslo"]).exits(1).says("ORK");
    assert_eq!(visit.pelorus.js("port.value"), "LEI");
}

#[test]
fn a_native_one_may_load_its_options_when_a_person_comes_to_it() {
    for event in ["focus", "mousedown"] {
        let load = "setTimeout(() => add(new Option('Leith')), 200)";
        selects_leith(&Visit::page(&format!(
            r#"<select aria-label=Port on{event}="{load}" onchange="report(value)"><option></select>"#
        )));
    }
}

#[test]
fn a_second_choice_in_a_native_list_shows_all_that_is_chosen_now() {
    let visit = Visit::page("<select aria-label=Port multiple><option selected>Cork<option>Leith</select>");
    visit.act("select", "\"Port\"", &["Leith"]).says("]: Leith\n");
}

#[test]
fn a_box_that_is_redrawn_unticked_was_not_checked() {
    let visit =
        Visit::page(r#"<div id=app onclick="innerHTML = innerHTML"><label><input type=checkbox>Pilot</label></div>"#);
    visit.pelorus.run(&["check", "Pilot"]).exits(1).says("did not let it become ticked");
}

#[test]
fn an_option_goes_by_its_first_line_but_not_by_its_first_word() {
    let script = r"port.readOnly = true; port.onclick = () => show(['Leith<div style=pointer-events:none>On the Forth</div>', 'Port Ellen'])";
    let visit = with_list(INPUT, script);
    visit.attempt("select", "\"Port\"", &["Port"]).exits(1);
    visit.act("select", "\"Port\"", &["Leith"]);
    assert_eq!(visit.events(), ["LeithOn the Forth"]);
}

#[test]
fn a_search_that_knows_only_the_first_word_of_an_option_is_given_that() {
    let visit =
        with_list(INPUT, &format!("{SEARCHES} OPTION = (name) => `<div role=option>${{name}} north quay</div>`"));
    visit.act("select", "\"Port\"", &["Leith north quay"]);
    assert_eq!(visit.events(), ["Leith north quay"]);
}

#[test]
fn a_choice_that_shows_only_as_a_chip_stays_and_a_text_beside_the_frame_is_none() {
    let widget = format!("<div style='border: 1px solid; width: 300px'><span>Perth</span>{INPUT}</div><p>Oslo</p>");
    let visit = with_list(&widget, "port.readOnly = true; port.onclick = () => show(PORTS)");
    visit.act("select", "\"Port\"", &["Perth", "Leith"]);
    visit.attempt("select", "\"Port\"", &["Oslo"]).exits(1);
    assert_eq!(visit.events(), ["Leith"]);
}

#[test]
fn a_select_of_no_size_and_a_label_both_lead_to_the_widget_that_is_drawn() {
    let widget = "<span><span id=port role=combobox aria-expanded=false aria-controls=list onclick='show(PORTS)'>Choose</span></span>";
    let select = "<select multiple aria-label=Port style='width: 1px; height: 1px; border: 0; padding: 0'><option>Leith</select>";
    for before in [select, "<label for=port onclick=0>Port</label>"] {
        let visit = with_list(&format!("{before}{widget}"), "");
        visit.command(&["select", "Port", "Leith"]);
        assert_eq!(visit.events(), ["Leith"]);
    }
}

#[test]
fn a_search_box_beside_the_list_that_is_named_is_used() {
    let widget = "<span id=port role=combobox aria-label=Port aria-expanded=false aria-controls=list>Choose</span><input id=query hidden>";
    let script = "port.onclick = () => (show([]), list.innerHTML = '<p role=alert>Type more', query.hidden = false, query.focus());
        query.oninput = () => show(PORTS.filter((name) => name == query.value))";
    selects_leith(&with_list(widget, script));
}

#[test]
fn a_list_with_no_aria_may_stay_open_between_two_choices() {
    let visit = Visit::page(
        "<div style='position: relative'><input aria-label=Port onclick='menu.hidden = false'>
        <div id=menu hidden style='position: absolute; z-index: 2; box-shadow: 0 0 3px; width: 200px'>
        <p onclick=report('Cork')>Cork<p onclick=report('Leith')>Leith</div></div>",
    );
    visit.command(&["select", "Port", "Cork", "Leith"]);
    assert_eq!(visit.events(), ["Cork", "Leith"]);
}

#[test]
fn a_label_that_only_a_script_ties_to_its_box_may_cover_it() {
    let visit = Visit::page(
        "<div onclick='firstChild.checked = true'><input type=checkbox style='position: absolute; z-index: -1'><label style='display: block'>I agree</label></div>",
    );
    visit.command(&["check", "css=input"]);
}

#[test]
fn an_option_may_be_named_by_its_first_words_but_not_by_one_or_by_its_last() {
    let script = "PORTS = ['Port Ellen Quay', 'LTH - Leith Docks - East', 'Cork Harbour', 'West Bergen Pier']";
    let visit = with_list(&INPUT.replace('>', " readonly onclick='show(PORTS)'>"), script);
    for (wanted, code) in [("Cork", 1), ("Bergen Pier", 1), ("Port Ellen", 0), ("Leith Docks", 0)] {
        visit.attempt("select", "\"Port\"", &[wanted]).exits(code);
    }
    assert_eq!(visit.events(), ["Port Ellen Quay", "LTH - Leith Docks - East"]);
}

#[test]
fn an_option_that_only_opens_more_is_no_choice() {
    let script = r#"const choose = list.onclick;
        list.onclick = (event) => event.target.textContent == "Cork" ? show([...PORTS, "Cobh", "Kinsale"]) : choose(event)"#;
    let widget = INPUT.replace('>', " readonly onclick='show(PORTS); this.ariaExpanded = true'>");
    let visit = with_list(&widget, script);
    visit.attempt("select", "\"Port\"", &["Cork"]).exits(1).says("only leads to [\"Cobh\", \"Kinsale\"]");
    visit.act("select", "\"Port\"", &["Cork", "Cobh"]);
    assert_eq!(visit.events(), ["Cobh"]);
}
