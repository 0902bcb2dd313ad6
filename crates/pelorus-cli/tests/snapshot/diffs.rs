use pelorus_testkit::{Site, Visit};

use crate::{dedent, without_numbers};

/// The marked lines that a click prints, on a page where it runs `script`.
fn diff(body: &str, script: &str) -> String {
    let output = Visit::page(&format!("{body}<button onclick=\"{script}\">Run</button>")).click("\"Run\"");
    let marked = |line: &&str| ["+ ", "- ", "~ ", "  "].iter().any(|mark| line.starts_with(mark));
    without_numbers(&output.stdout.lines().filter(marked).collect::<Vec<_>>().join("\n"))
}

const LIST: &str = "<ul id=list aria-label=Files></ul><script>let names = ['a.txt', 'b.txt', 'c.txt'];\
                    const draw = () => list.innerHTML = names.map(name => `<li>${name} <button>Delete</button>`).join(''); draw()</script>";

#[test]
fn changed_text_and_states_show_before_and_after_under_their_ancestors() {
    let body = "<p>Far away</p><form aria-label=Crew><p id=note>Waiting</p><p>Same</p><input id=box type=checkbox aria-label=Ready></form>";
    let expected = r#"
          form "Crew"
        -   Waiting
        +   Done
        +   checkbox "Ready" [checked] [ref]"#;
    assert_eq!(diff(body, "note.innerText = 'Done'; box.checked = true"), dedent(expected));
}

#[test]
fn redrawing_the_same_content_or_moving_the_focus_is_no_change() {
    assert_eq!(diff(LIST, "draw(); list.querySelector('button').focus()"), "");
}

#[test]
fn a_redrawn_list_shows_only_the_row_that_went() {
    let expected = r#"
          list "Files" [ref]
        -   a.txt | Delete"#;
    assert_eq!(diff(LIST, "names.shift(); draw()"), dedent(expected));
}

#[test]
fn another_view_shows_a_value_that_the_last_one_happened_to_have() {
    let script = "location.hash = 'tern'; view.innerHTML = '<p>Health</p><p>On track</p>'";
    assert!(diff("<div id=view><p>Skua</p><p>On track</p></div>", script).contains("+ Health\n+ On track"));
}

#[test]
fn a_move_is_a_change() {
    let expected = r#"
          list "Files" [ref]
        ~   a.txt | button "Delete" [ref]"#;
    assert_eq!(diff(LIST, "list.append(list.firstChild)"), dedent(expected));
}

#[test]
fn a_change_in_a_row_comes_with_the_start_of_that_row() {
    let changed = diff(LIST, "list.children[1].lastChild.disabled = true");
    assert!(changed.contains("b.txt") && !changed.contains("a.txt"), "{changed}");
}

#[test]
fn a_clock_in_a_row_neither_shows_nor_hides_a_change_beside_it() {
    let body =
        "<table><tr><td id=clock>0<td id=state>Idle</table><script>setInterval(() => clock.innerText++, 5)</script>";
    assert_eq!(diff(body, ""), "");
    assert!(diff(body, "state.innerText = 'Busy'").contains("| Busy"));
}

#[test]
fn another_page_is_shown_whole_with_nothing_of_the_old_one() {
    let page =
        Visit::site(Site::pages(&[("/", "<p>Old news</p><a href=/next>On</a>"), ("/next", "<button>Fresh</button>")]));
    page.click("\"On\"").says("+ button \"Fresh\" [ref=").never_says("Old news");
}

#[test]
fn a_form_that_comes_back_with_a_message_shows_only_that() {
    let form = "<h1>Join</h1><p>Welcome aboard</p><form action=/again><button>Send</button></form>";
    let page = Visit::site(Site::pages(&[("/", form), ("/again", &format!("<p>Try later</p>{form}"))]));
    page.click("Send").says("+ Try later").says("+ button \"Send\" [ref=").never_says("Welcome aboard");
}
