use crate::Read;

use pelorus_testkit::Visit;

#[test]
fn native_and_aria_states_are_shown() {
    Visit::page(
        "<input type=checkbox id=m aria-label=Some checked><div role=checkbox aria-checked=mixed>Part</div>\
         <fieldset disabled><button>Off</button></fieldset><button aria-pressed=true aria-expanded=true>Bold</button>\
         <input aria-label=Mail type=email required value=nope><input aria-label=Empty required><input aria-label=Id readonly value=A1>\
         <div role=tab aria-selected=true>One</div><input type=range aria-label=Level value=30>\
         <script>m.indeterminate = true; m.focus()</script>",
    )
    .shows(
        &[],
        r#"
        - checkbox "Some" [checked=mixed] [active] [ref]
        - checkbox "Part" [checked=mixed] [ref]
        - button "Off" [disabled] [ref]
        - button "Bold" [pressed] [expanded] [ref]
        - textbox "Mail" [required] [invalid] [ref]: nope
        - textbox "Empty" [required] [ref]
        - textbox "Id" [readonly] [ref]: A1
        - tab "One" [selected] [ref]
        - slider "Level" [ref]: "30""#,
    );
}

#[test]
fn a_select_shows_its_value_and_its_options() {
    Visit::page("<label>Port <select><option>Oban<option selected>Mull<option disabled>Iona<option hidden>Skye</select></label>").shows(
        &[],
        r#"
        - combobox "Port" [ref]:
          - value: Mull
          - option "Oban" [ref]
          - option "Mull" [selected] [ref]
          - option "Iona" [disabled] [ref]"#,
    );
}

#[test]
fn an_editor_is_a_textbox_whose_value_is_its_text() {
    Visit::page("<div contenteditable aria-label=Note><div>One <b>bold</b></div><div>Two</div></div>")
        .shows(&[], r#"- textbox "Note" [ref]: "One bold\nTwo""#);
}

#[test]
fn a_custom_element_has_the_role_and_states_of_its_internals() {
    Visit::page(
        "<x-switch>Lights</x-switch><script>customElements.define('x-switch', class extends HTMLElement {\
         constructor() { super(); Object.assign(this.attachInternals(), { role: 'switch', ariaChecked: 'true' }) } })</script>",
    )
    .shows(&[], r#"- switch "Lights" [checked] [ref]"#);
}

#[test]
fn a_control_with_no_role_gets_a_guessed_state() {
    Visit::page(
        "<p><b onclick='' class='chip chip--selected'>A</b></p><p><b onclick='' class='not-active inactive hover:on'>B</b></p>\
         <p><b onclick='' data-state=open>C</b></p><p><b onclick='' class='row unread'>D</b></p>",
    )
    .shows(
        &[],
        "
        - generic [guess=selected] [ref]: A
        - generic [ref]: B
        - generic [guess=open] [ref]: C
        - generic [guess=unread] [ref]: D",
    );
}

#[test]
fn a_password_never_shows_in_any_form_even_when_it_is_revealed() {
    let page = Visit::page(
        "<label><input type=checkbox> Keep <input id=p type=password value=otter-one data-copy=otter-two></label>\
         <button onclick='p.type = \"text\"'>Show</button><script>p.value = 'otter-two'</script>",
    );
    let hidden = [page.snapshot(&[]), page.snapshot(&["--format", "json"])].concat();
    assert!(hidden.contains("[type=password] [filled]"), "{hidden}");
    page.click("Show").never_says("otter");
    let all = [hidden, page.snapshot(&[]), page.snapshot(&["--format", "json"])].concat();
    assert!(!all.contains("otter"), "{all}");
}
