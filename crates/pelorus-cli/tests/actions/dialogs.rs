//! JavaScript dialogs.

use pelorus_testkit::{Pelorus, Site, Visit};

#[test]
fn each_dialog_of_a_chain_is_told_and_the_last_answer_brings_the_diff() {
    let visit = Visit::page(
        r#"<button onclick="const name = confirm('Rename her?') && prompt('New name', 'Petrel'); report(name); alert('Done'); this.after('Now ' + name)">Rename</button>"#,
    );
    let rename = visit.pelorus.find_ref("Rename");
    visit.command(&["click", &rename]).says("Rename her?");
    visit.pelorus.run(&["click", &rename]).exits(1).says("dialog accept");
    visit.command(&["dialog", "accept"]).says("New name");
    visit.command(&["dialog", "accept", "Fulmar"]).says("Done");
    visit.command(&["dialog", "accept"]).says("Now Fulmar");
    visit.pelorus.run(&["dialog", "accept"]).exits(1).says("no dialog");

    visit.command(&["click", &rename]);
    visit.command(&["dialog", "accept"]);
    visit.command(&["dialog", "accept"]);
    visit.command(&["dialog", "accept"]);
    visit.command(&["click", &rename]);
    visit.command(&["dialog", "dismiss"]);
    assert_eq!(visit.events(), ["Fulmar", "Petrel", "false"]);
}

#[test]
fn any_action_may_raise_a_dialog_at_once_or_later() {
    let visit = Visit::page(
        r#"<input aria-label=Draught oninput="alert('Too deep')"><select aria-label=Lock onchange="alert('Lock shut')"><option>A<option>B</select>
        <button onclick="fetch('/_delay/150').then(() => alert('Saved late'))">Save</button>"#,
    );
    for (verb, target, arguments, message) in [
        ("fill", "Draught", &["9"][..], "Too deep"),
        ("select", "Lock", &["B"], "Lock shut"),
        ("click", "Save", &[], "Saved late"),
    ] {
        visit.act(verb, target, arguments).says(message);
        visit.command(&["dialog", "dismiss"]);
    }
}

#[test]
fn a_leave_warning_can_be_heeded_or_overruled() {
    let visit = Visit::site(Site::pages(&[
        ("/", r#"<a href="/away">Leave</a><script>onbeforeunload = event => event.preventDefault()</script>"#),
        ("/away", "<h1>Ashore</h1>"),
    ]));
    visit.click("Leave").says("whether to leave");
    visit.command(&["dialog", "dismiss"]).never_says("Ashore");
    visit.click("Leave");
    visit.command(&["dialog", "accept"]).says("Ashore");
}

#[test]
fn open_leaves_a_page_that_is_blocked_by_a_dialog() {
    let visit = Visit::site(Site::pages(&[
        ("/", r#"<button onclick="onbeforeunload = event => event.preventDefault(); confirm('Sure?')">Ask</button>"#),
        ("/next", "<h1>Next port</h1><script>alert('Welcome')</script>"),
    ]));
    visit.click("Ask").says("Sure?");
    visit.command(&["open", &visit.site.url("/next")]).says("Welcome");
    visit.command(&["dialog", "accept"]).says("Next port");
}

#[test]
fn open_leaves_a_page_that_raises_alerts_without_pause() {
    let site =
        Site::pages(&[("/alerts", "<script>setInterval(() => alert('Hello'), 1)</script>"), ("/", "<h1>Calm</h1>")]);
    let pelorus = Pelorus::new();
    for _ in 0..10 {
        pelorus.ok(&["open", &site.url("/alerts")]);
        pelorus.run(&["open", &site.url("/")]).exits(0).says("Calm");
    }
}
