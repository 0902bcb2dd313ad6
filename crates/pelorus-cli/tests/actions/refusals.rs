//! An action that can't be done is refused, says why, and changes nothing.

use pelorus_testkit::{Site, Visit};

#[test]
fn a_covered_target_is_refused_and_the_cover_is_named_with_a_ref() {
    let visit = Visit::page(
        r#"<button onclick="report('booked')">Book</button><input aria-label=Quay oninput="report('typed')">
        <div id=veil style="position: fixed; inset: 0" onmousedown="report('veil')">
          <button style="margin: 300px" onclick="veil.remove()">Got it</button></div>"#,
    );
    let way_out = visit.pelorus.find_ref(r#"button "Got it""#);
    visit.attempt("click", "Book", &[]).exits(1).says("covered").says(&way_out);
    visit.attempt("fill", "Quay", &["East"]).exits(1).says("covered");
    assert!(visit.events().is_empty());
}

#[test]
fn a_cover_that_appears_under_the_pointer_never_gets_the_click() {
    let visit = Visit::page(
        r#"<button onpointerenter="trap.hidden = false" onclick="report('save')">Save</button>
        <button id=trap hidden style="position: fixed; inset: 0; width: 100%; height: 100%" onpointerdown="report('trap')" onclick="report('trap')">Erase</button>"#,
    );
    visit.attempt("click", "Save", &[]).exits(1).says("Erase");
    assert!(visit.events().is_empty());
}

#[test]
fn a_cover_that_is_about_to_go_is_waited_for() {
    let visit = Visit::page(
        r#"<button onclick="report('booked')">Book</button><div id=veil style="position: fixed; inset: 0"></div>"#,
    );
    let book = visit.pelorus.find_ref("Book");
    visit.pelorus.js("setTimeout(() => veil.remove(), 600)");
    visit.command(&["click", &book]);
    assert_eq!(visit.events(), ["booked"]);
}

#[test]
fn disabled_and_read_only_controls_are_refused() {
    let visit = Visit::page(
        r#"<fieldset disabled><button onclick="report('native')">Sail</button></fieldset>
        <div role=button aria-disabled=true onclick="report('aria')">Anchor</div>
        <textarea id=note aria-label=Note readonly>Fixed</textarea>"#,
    );
    visit.attempt("click", "Sail", &[]).exits(1).says("disabled");
    visit.attempt("click", "Anchor", &[]).exits(1).says("disabled");
    visit.attempt("fill", "Note", &["x"]).exits(1).says("read-only");
    visit.attempt("type", "Note", &["x"]).exits(1).says("read-only");
    assert!(visit.events().is_empty());
    assert_eq!(visit.pelorus.js("note.value"), "Fixed");
}

#[test]
fn a_ref_behind_a_modal_is_refused_until_the_modal_closes() {
    let visit = Visit::page(
        r#"<button onclick="report('paid')">Pay</button><button onclick="ask.showModal()">Terms</button>
        <dialog id=ask><button onclick="ask.close()">Close</button></dialog>"#,
    );
    let pay = visit.pelorus.find_ref("Pay");
    visit.click("Terms");
    visit.pelorus.run(&["click", &pay]).exits(1);
    visit.click("Close");
    visit.command(&["click", &pay]);
    assert_eq!(visit.events(), ["paid"]);
}

#[test]
fn a_stale_ref_is_never_moved_to_a_look_alike() {
    let visit = Visit::page(r#"<div id=row>Draft <button onclick="report('old')">Remove</button></div>"#);
    let remove = visit.pelorus.find_ref("Remove");
    visit.pelorus.js(r#"row.innerHTML = `Budget <button onclick="report('new')">Remove</button>`"#);
    visit.pelorus.run(&["click", &remove]).exits(1).says("take a snapshot");
    assert!(visit.events().is_empty());
}

#[test]
fn a_ref_to_a_node_that_was_put_to_another_use_is_refused() {
    let visit = Visit::page(r#"<button id=b onclick="report(b.textContent)">Call the pilot</button>"#);
    let call = visit.pelorus.find_ref("Call the pilot");
    visit.pelorus.js("b.firstChild.data = 'Scuttle the ship'");
    visit.pelorus.run(&["click", &call]).exits(1);
    assert!(visit.events().is_empty());
}

#[test]
fn a_ref_does_not_survive_a_navigation_to_the_same_markup() {
    let body = r#"<button onclick="report(location.pathname)">Purge</button>"#;
    let visit = Visit::site(Site::pages(&[("/", body), ("/live", body)]));
    let old = visit.pelorus.find_ref("Purge");
    visit.command(&["open", &visit.site.url("/live")]);
    let new = visit.pelorus.find_ref("Purge");
    visit.pelorus.run(&["click", &old]).exits(1);
    visit.command(&["click", &new]);
    assert_eq!(visit.events(), ["/live"]);
}

#[test]
fn an_action_that_does_not_suit_its_element_says_what_does() {
    let visit =
        Visit::page(r#"<button onclick="report('clicked')">Launch</button><input type=radio checked aria-label=Port>"#);
    visit.attempt("fill", "Launch", &["x"]).exits(1).says("takes no text");
    visit.attempt("check", "Launch", &[]).exits(1).says("not a checkbox");
    visit.attempt("select", "Launch", &["x"]).exits(1).says("not a drop-down");
    visit.attempt("uncheck", "Port", &[]).exits(1).says("radio button");
    visit.pelorus.run(&["press", "Hyper+q"]).exits(1).says("not a key");
    assert!(visit.events().is_empty());
}

#[test]
fn what_no_scrolling_brings_into_the_window_is_said_to_be_outside_it() {
    let visit = Visit::page(r#"<nav style="position: fixed; left: -300px"><button>Berths</button></nav>"#);
    visit.attempt("click", "Berths", &[]).exits(1).says("outside the window");
}
