//! Text, keys, boxes, options and files.

use pelorus_testkit::Visit;

#[test]
fn fill_reaches_a_controlled_input_and_clears_it() {
    let visit = Visit::page(
        r#"<input id=boat aria-label=Boat value=Tern><script>
        let known = boat.value;
        const { get, set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
        Object.defineProperty(boat, "value", { get, set(text) { set.call(this, known = text) } });
        boat.oninput = () => boat.value !== known && report(`[${known = boat.value}]`);
        </script>"#,
    );
    visit.act("fill", "Boat", &["Skua"]).says("Skua");
    visit.act("fill", "Boat", &[]);
    assert_eq!(visit.events(), ["[Skua]", "[]"]);
}

#[test]
fn fill_says_when_the_page_changed_the_value_but_never_shows_a_password() {
    let visit = Visit::page(
        r#"<input aria-label=Callsign oninput="value = value.toUpperCase()"><input aria-label=Plain>
        <input aria-label=Pin type=password maxlength=8>"#,
    );
    visit.act("fill", "Callsign", &["gbtt"]).says(r#"changed the value to "GBTT""#);
    visit.act("fill", "Plain", &["gbtt"]).never_says("changed the value");
    visit.act("fill", "Pin", &["barnacle-goose"]).says("changed the value").never_says("barnacle");
    visit.command(&["snapshot"]).never_says("barnacle");
}

#[test]
fn fill_sets_pickers_and_refuses_what_they_cannot_hold() {
    let visit = Visit::page(
        r#"<form onchange="report(event.target.value)"><input type=date aria-label=Day><input type=time aria-label=Hour>
        <input type=month aria-label=Month><input type=range aria-label=Knots max=30><input type=number aria-label=Crew></form>"#,
    );
    for (field, value) in [("Day", "2030-02-28"), ("Hour", "06:45"), ("Month", "2030-11"), ("Knots", "12")] {
        visit.act("fill", &format!("{field:?}"), &[value]);
    }
    for (field, value) in [("Day", "28/02/2030"), ("Knots", "31"), ("Crew", "many")] {
        visit.attempt("fill", &format!("{field:?}"), &[value]).exits(1);
    }
    assert_eq!(visit.events(), ["2030-02-28", "06:45", "2030-11", "12"]);
    assert_eq!(
        visit.pelorus.js("[...document.forms[0]].map(field => field.value).join()"),
        "2030-02-28,06:45,2030-11,12,"
    );
}

#[test]
fn fill_replaces_all_of_a_rich_editor() {
    let visit = Visit::page("<div id=log contenteditable aria-label=Log><h2>Monday</h2><ul><li>Fog</li></ul></div>");
    visit.act("fill", r#""Log""#, &["Clear skies"]);
    assert_eq!(visit.pelorus.js("log.innerText.trim()"), "Clear skies");
}

#[test]
fn fill_goes_through_a_placeholder_that_the_page_draws_over_its_field() {
    let visit = Visit::page(
        r#"<div style="position: relative; width: 200px"><input id=port aria-label=Port style="width: 100%">
        <span style="position: absolute; inset: -2px -20px">Search…</span></div>"#,
    );
    visit.act("fill", "Port", &["Leith"]);
    assert_eq!(visit.pelorus.js("port.value"), "Leith");
}

#[test]
fn fill_is_noticed_by_a_page_that_listens_only_for_keys_to_come_up() {
    let visit = Visit::page(r#"<input aria-label=Filter onkeyup="report(value)">"#);
    visit.act("fill", "Filter", &["Tern"]);
    assert_eq!(visit.events(), ["Tern"]);
}

#[test]
fn a_fill_that_leaves_no_trace_is_not_taken() {
    let visit = Visit::page(r#"<input aria-label=Knots oninput="value = value.replace(/\D/g, '')">"#);
    visit.attempt("fill", "Knots", &["many"]).exits(1).says("none of the text");
}

#[test]
fn a_fill_that_the_page_undoes_is_not_taken_unless_the_field_has_that_value_in_another_form() {
    let visit = Visit::page(
        r#"<input aria-label=Master value=Ada oninput="value = 'Ada'">
        <input aria-label=Dues value=12.00 oninput="value = Number(value).toFixed(2)">"#,
    );
    visit.attempt("fill", "Master", &["Grace"]).exits(1).says(r#"keeps "Ada""#);
    visit.attempt("fill", "Master", &[]).exits(1).says(r#"keeps "Ada""#);
    visit.act("fill", "Dues", &["12"]).says(r#"changed the value to "12.00""#);
}

#[test]
fn fill_replaces_all_in_an_editor_that_keeps_its_own_selection() {
    let visit = Visit::page(
        r#"<textarea id=near aria-label=Near style="position: absolute; top: 50%">last line</textarea><div id=drawn role=textbox tabindex=0 aria-label=Drawn>old</div><script>
        let hasAll = false;
        onkeydown = ({ key, ctrlKey, metaKey }) => hasAll = key == "a" && (ctrlKey || metaKey);
        const enter = (text) => (report((hasAll ? "" : "old ") + text), hasAll = false);
        near.oninput = ({ data }) => enter(data);
        (drawn.editContext = new EditContext()).ontextupdate = ({ text }) => enter(text);
        </script>"#,
    );
    visit.act("fill", "Near", &["one"]);
    visit.act("fill", "Drawn", &["two"]).never_says("changed the value");
    assert_eq!(visit.events(), ["one", "two"]);
}

#[test]
fn fill_moves_a_drawn_slider_and_says_where_it_stopped_short() {
    let visit = Visit::page(
        r#"<div id=knob role=slider aria-label=Revs aria-valuenow=10 tabindex=0
        onkeydown="ariaValueNow = Math.min(40, +ariaValueNow + ({ ArrowRight: 5, ArrowLeft: -5 }[event.key] ?? 0))">|</div>"#,
    );
    for revs in ["30", "5"] {
        visit.act("fill", "Revs", &[revs]);
        assert_eq!(visit.pelorus.js("knob.ariaValueNow"), revs);
    }
    visit.attempt("fill", "Revs", &["90"]).exits(1).says("to 40");
}

#[test]
fn a_click_gives_a_date_picker_that_it_leaves_time_to_hand_over() {
    let visit = Visit::page(
        r#"<input id=day aria-label=Day><button onclick="report(day.dataset.held)">Book</button>
        <div style="position: absolute; width: 150px; height: 200px">Calendar</div>
        <script>day.onblur = () => setTimeout(() => day.dataset.held = day.value, 10)</script>"#,
    );
    visit.act("fill", "Day", &["Friday"]);
    visit.click("Book");
    assert_eq!(visit.events(), ["Friday"]);
}

#[test]
fn a_click_is_not_lost_to_what_the_field_that_it_leaves_does() {
    for on_blur in ["gap.style.height = '80px'", "book.disabled = true; setTimeout(() => book.disabled = false, 200)"] {
        let visit = Visit::page(&format!(
            r#"<input aria-label=Day onblur="{on_blur}"><p id=gap></p><button id=book onclick="report('booked')">Book</button>"#
        ));
        visit.act("fill", "Day", &["Friday"]);
        visit.click("Book");
        assert_eq!(visit.events(), ["booked"], "{on_blur}");
    }
}

#[test]
fn type_goes_after_the_text_of_an_editor_in_a_frame() {
    let visit = Visit::page("<iframe srcdoc='<body contenteditable aria-label=Log><p>Fog</p>'></iframe>");
    visit.act("type", "\"Log\"", &["gy"]).says("Foggy");
}

#[test]
fn a_switch_is_as_its_aria_state_says_only_if_the_page_keeps_that_up() {
    let visit = Visit::page(
        r#"<input type=checkbox role=switch aria-label=Kept aria-checked=false onclick="report(ariaChecked = ariaChecked != 'true'); return false">
        <input type=checkbox role=switch aria-label=Stale aria-checked=false onclick="report(checked)">"#,
    );
    for (verb, name) in [("check", "Kept"), ("uncheck", "Kept"), ("check", "Stale"), ("uncheck", "Stale")] {
        visit.act(verb, name, &[]);
    }
    assert_eq!(visit.events(), ["true", "false", "true", "false"]);
}

#[test]
fn a_web_component_is_one_control_and_its_host_may_take_the_click() {
    let visit = Visit::page(
        r#"<x-tab onclick="report('tab')"><template shadowrootmode=open><button role=tab style="pointer-events: none">Tides</button></template></x-tab>
        <x-switch role=switch tabindex=0><template shadowrootmode=open><label><input type=checkbox hidden>Lights</label></template></x-switch>"#,
    );
    visit.click("tab \"Tides\"");
    assert_eq!(visit.events(), ["tab"]);
    visit.command(&["snapshot"]).says("switch \"Lights\"").never_says("checkbox");
}

#[test]
fn type_sends_real_keys_after_what_is_there_in_any_script() {
    let visit = Visit::page(
        r#"<input id=to aria-label=To type=email value=x onkeydown="keys.push(event.code + (event.shiftKey ? '^' : ''))"><script>var keys = []</script>"#,
    );
    visit.act("type", "To", &["aB-?"]);
    assert_eq!(visit.pelorus.js("[to.value, ...keys].join(' ')"), "xaB-? KeyA KeyB^ Minus Slash^");
    visit.pelorus.js("to.type = 'text'; to.value = ''");
    visit.act("type", "To", &["Ærø 港 ⚓🚢"]).says("Ærø 港 ⚓🚢");
}

#[test]
fn type_follows_a_focus_that_moves_a_moment_after_each_key() {
    let visit = Visit::page(
        r#"<div oninput="const next = event.target.nextElementSibling; requestAnimationFrame(() => setTimeout(() => next?.focus(), 10))">
        <input aria-label=First maxlength=1><input maxlength=1><input maxlength=1></div>"#,
    );
    visit.act("type", "First", &["907"]);
    assert_eq!(visit.pelorus.js("[...document.querySelectorAll('input')].map(box => box.value).join()"), "9,0,7");
}

#[test]
fn press_takes_keys_and_chords() {
    let visit = Visit::page(r#"<form onsubmit="report(q.value); return false"><input id=q aria-label=Query></form>"#);
    visit.act("fill", "Query", &["old"]);
    for key in ["Control+a", "Shift+n", "+", "space", "x", "Backspace", "Enter"] {
        visit.command(&["press", key]);
    }
    assert_eq!(visit.events(), ["N+ "]);
}

#[test]
fn check_and_uncheck_reach_their_state_from_half_ticked() {
    let visit = Visit::page(
        r#"<input type=checkbox aria-label=Fore><input type=checkbox aria-label=Aft>
        <div role=checkbox aria-checked=mixed onclick="ariaChecked = ariaChecked === 'false'">Midships</div>
        <script>for (const box of document.querySelectorAll("input")) box.indeterminate = true</script>"#,
    );
    visit.act("check", "Fore", &[]);
    visit.act("uncheck", "Aft", &[]);
    visit.act("check", "Midships", &[]);
    visit.act("check", "Fore", &[]).says("nothing changed");
    let states = "[...document.querySelectorAll('input, div')].map(box => box.ariaChecked ?? box.checked + '/' + box.indeterminate).join()";
    assert_eq!(visit.pelorus.js(states), "true/false,false/false,true");
}

#[test]
fn a_hidden_box_is_ticked_through_its_label_and_not_the_link_in_it() {
    let visit = Visit::page(
        r##"<input id=agree type=checkbox hidden onchange="report('ticked')">
        <label for=agree>I accept <a href="#" onclick="report('link')">the harbour by-laws and fees</a></label>"##,
    );
    visit.act("check", "checkbox", &[]);
    assert_eq!(visit.events(), ["ticked"]);
}

#[test]
fn check_fails_when_the_page_does_not_let_the_box_change() {
    let visit = Visit::page(r#"<input type=checkbox aria-label=Locked onclick="report('once'); return false">"#);
    visit.attempt("check", "Locked", &[]).exits(1).says("did not let it become ticked");
    assert_eq!(visit.events(), ["once"]);
}

#[test]
fn select_prefers_a_label_to_a_value_and_refuses_what_is_not_on_offer() {
    let visit = Visit::page(
        r#"<form onchange="report([...event.target.selectedOptions].map(option => option.value).join())">
        <select aria-label=Berth><option>None<option value=2>1<option value=1>Outer&nbsp; mole<optgroup disabled label=Shut><option>Dry dock</optgroup></select>
        <select aria-label=Flags multiple><option>A<option>B<option>C</select></form>"#,
    );
    visit.act("select", "Berth", &["1"]);
    visit.act("select", "Berth", &["Outer mole"]);
    visit.act("select", "Flags", &["A", "C"]);
    visit.click(r#"option "None""#);
    visit.attempt("select", "Berth", &["Dry dock"]).exits(1).says("disabled");
    visit.attempt("select", "Berth", &["Lagoon"]).exits(1).says("None");
    assert_eq!(visit.events(), ["2", "1", "A,C", "None"]);
}

#[test]
fn a_click_on_a_native_select_does_not_swallow_the_next_click() {
    let visit = Visit::page(
        r#"<select aria-label=Berth><option>One<option>Two</select><br><button onclick="report('next')">Next</button>"#,
    );
    visit.click("Berth");
    visit.click("Next");
    assert_eq!(visit.events(), ["next"]);
}

#[test]
fn select_opens_a_drop_down_that_the_page_draws() {
    let visit = Visit::page(
        r#"<button role=combobox aria-label=Cargo aria-expanded=false onclick="ariaExpanded = true; setTimeout(() => list.hidden = false, 100)">Choose</button>
        <ul id=list role=listbox hidden onclick="report(event.target.textContent)"><li role=option>Grain<li role=option>Timber</ul>"#,
    );
    visit.act("select", "Cargo", &["Timber"]);
    assert_eq!(visit.events(), ["Timber"]);
}

#[test]
fn upload_takes_an_input_or_the_control_that_opens_a_chooser() {
    let visit = Visit::page(
        r#"<script>const tell = async ({ target }) => { for (const file of target.files) report(file.name + ":" + await file.text()) }</script>
        <input type=file aria-label=Manifest onchange="tell(event)"><button>Idle</button>
        <button onclick="Object.assign(document.createElement('input'), { type: 'file', multiple: true, onchange: tell }).click()">Attach</button>"#,
    );
    visit.pelorus.write("a.txt", "salt");
    visit.pelorus.write("b.txt", "rope");
    visit.act("upload", "Manifest", &["a.txt"]);
    visit.act("upload", "Attach", &["a.txt", "b.txt"]);
    visit.attempt("upload", "Manifest", &["a.txt", "b.txt"]).exits(1).says("one file");
    visit.attempt("upload", "Idle", &["a.txt"]).exits(1).says("no file chooser");
    assert_ne!(visit.attempt("upload", "Manifest", &["missing.txt"]).says("missing.txt").code, Some(0));
    assert_eq!(visit.events(), ["a.txt:salt", "a.txt:salt", "b.txt:rope"]);
}

#[test]
fn fill_pastes_into_an_editor_and_fails_if_that_holds_other_text() {
    let visit = Visit::page(
        r#"<textarea id=code aria-label=Code style="position: absolute"></textarea><script>
        var model = "old";
        code.onpaste = (event) => { event.preventDefault(); model = event.clipboardData.getData("text/plain").replaceAll("\t", "  ") };
        code.oncopy = (event) => { event.preventDefault(); event.clipboardData.setData("text/plain", model) };
        </script>"#,
    );
    visit.act("fill", "Code", &["if (a) {\n  b(\n}"]).never_says("changed the value");
    assert_eq!(visit.pelorus.js("model == 'if (a) {\\n  b(\\n}'"), true);
    visit.attempt("fill", "Code", &["all:\n\tcc"]).exits(1).says("does not hold the text");
}

#[test]
fn lines_go_into_a_text_area_as_a_paste_and_changed_indents_are_told() {
    let visit = Visit::page(
        r#"<textarea id=typed aria-label=Typed onbeforeinput="if (event.inputType == 'insertText') { value = 'mangled'; return false }"></textarea>
        <textarea aria-label=Flat oninput="value = value.replace(/^ +/gm, '')"></textarea>"#,
    );
    visit.act("fill", "Typed", &["x:\n  y: 1"]).never_says("changed the value");
    assert_eq!(visit.pelorus.js("typed.value == 'x:\\n  y: 1'"), true);
    visit.act("fill", "Flat", &["x:\n  y: 1"]).says("changed the value");
}

#[test]
fn the_message_with_which_the_browser_holds_a_form_back_is_told() {
    let visit = Visit::page(
        r#"<form><input id=flag aria-label=Flag><input required aria-label=Later><button>Enter</button></form>
        <form oninvalid="return false"><input required oninvalid="return false"><button>Quiet</button></form>
        <form><input pattern=[0-9]+ value=x title='Digits only'><button>Dial</button></form>
        <button onclick="flag.checkValidity()">Peek</button><script>flag.setCustomValidity("No such country")</script>"#,
    );
    for _ in 0..2 {
        visit.click("Enter").says(r#"invalid: "No such country""#).never_says("fill");
    }
    visit.click("Dial").says("format. Digits only");
    visit.click("Quiet").never_says("the browser finds");
    visit.click("Peek").never_says("the browser finds");
}

#[test]
fn type_goes_on_at_the_end_of_an_editor_that_puts_its_own_caret_back() {
    let visit = Visit::page(
        "<div id=note contenteditable role=textbox aria-label=Note onfocus='setTimeout(() => getSelection().collapse(this, 0))'>High</div>",
    );
    visit.command(&["type", "Note", "est"]).never_says("came and went");
    assert_eq!(visit.pelorus.js("note.innerText"), "Highest");
}
