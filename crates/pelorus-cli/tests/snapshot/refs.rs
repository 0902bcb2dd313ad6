use pelorus_testkit::{Site, Visit, find_ref, refs_on_lines_with};

use crate::Read;

const ROWS: &str = "<ul><li><span>Draft</span> <button>Delete</button><li><span>Budget</span> <button>Delete</button></ul>\
                    <script>const names = document.querySelectorAll('span')</script>";

fn deletes(page: &Visit) -> Vec<String> {
    refs_on_lines_with(&page.snapshot(&[]), "\"Delete\"")
}

#[test]
fn look_alikes_have_refs_of_their_own_that_outlast_other_changes() {
    let page = Visit::page(ROWS);
    let before = deletes(&page);
    assert_ne!(before[0], before[1]);
    page.pelorus.js(
        "document.body.prepend(document.createElement('input')), names[0].append(' (edited)'), document.title = 'New'",
    );
    assert_eq!(deletes(&page), before);
}

#[test]
fn a_control_whose_row_now_holds_something_else_loses_its_ref() {
    for change in ["names[0].innerText = 'Budget', names[1].innerText = 'Draft'", "names[0].innerText = 'Keys'"] {
        let page = Visit::page(ROWS);
        let before = deletes(&page);
        page.pelorus.js(change);
        page.pelorus.run(&["click", &before[0]]).exits(1);
        assert!(!deletes(&page).contains(&before[0]));
    }
}

#[test]
fn the_last_row_left_does_not_inherit_the_ref_of_one_that_went() {
    let page = Visit::page(ROWS);
    let before = deletes(&page);
    page.pelorus.js("names[0].innerText = 'Budget', names[1].parentNode.remove()");
    assert!(!before.contains(&deletes(&page)[0]));
}

#[test]
fn a_control_with_no_look_alike_keeps_its_ref_whatever_is_beside_it() {
    let page = Visit::page("<ul><li><span id=state>Idle</span> <button>Delete</button></ul>");
    let before = deletes(&page);
    page.pelorus.js("state.innerText = 'Running'");
    assert_eq!(deletes(&page), before);
}

#[test]
fn a_new_name_means_a_new_ref_and_the_old_one_never_returns() {
    let page = Visit::page("<button id=b>Play</button>");
    let first = page.pelorus.find_ref("Play");
    page.pelorus.js("b.innerText = 'Pause'");
    let second = page.pelorus.find_ref("Pause");
    page.pelorus.js("b.innerText = 'Play'");
    assert!(second != first && ![first, second].contains(&page.pelorus.find_ref("Play")));
}

#[test]
fn no_ref_is_issued_twice_across_navigations_and_frames() {
    let page = Visit::site(Site::page("<button>Go</button><iframe srcdoc='<button>Go</button>'></iframe>"));
    let mut all = refs_on_lines_with(&page.snapshot(&[]), "ref=");
    page.pelorus.ok(&["reload"]);
    all.extend(refs_on_lines_with(&page.snapshot(&[]), "ref="));
    all.sort();
    all.dedup();
    assert_eq!(all.len(), 6);
}

#[test]
fn a_ref_is_the_same_under_any_settings() {
    let page = Visit::page(&format!("<nav><a href=/a>Home</a></nav>{ROWS}"));
    let before = deletes(&page);
    for flags in [&["--interactive"][..], &["--scope", "ul"], &["--exclude", "nav"], &["--include", "span"], &[]] {
        assert_eq!(refs_on_lines_with(&page.snapshot(flags), "\"Delete\""), before, "{flags:?}");
    }
}

#[test]
fn an_included_element_can_be_acted_on_and_stays_out_of_the_default_snapshot() {
    let page =
        Visit::page("<p>Plain</p><script>addEventListener('click', event => report(event.target.localName))</script>");
    let plain = find_ref(&page.snapshot(&["--include", "p"]), "Plain");
    page.shows(&[], "- Plain");
    page.pelorus.ok(&["click", &plain]);
    assert_eq!(page.site.events(), ["p"]);
}

#[test]
fn the_page_is_changed_only_when_refs_are_injected() {
    let page = Visit::page(ROWS);
    let markup = page.pelorus.js("document.documentElement.outerHTML");
    let refs = deletes(&page);
    assert_eq!(page.pelorus.js("document.documentElement.outerHTML"), markup);
    page.snapshot(&["--inject-refs"]);
    assert_eq!(page.pelorus.js("document.querySelector('button').dataset.pelorusRef"), refs[0]);
}
