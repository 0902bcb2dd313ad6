//! The Quill editor.

use pelorus_testkit::Visit;

use crate::page::open;

fn published(page: &Visit) -> String {
    page.click("Publish");
    page.events().pop().unwrap()
}

#[test]
fn fill_replaces_the_whole_document() {
    let page = open("quill.js", "");
    page.act("fill", "textbox", &["Gale warning\nStay in port"]);
    assert_eq!(published(&page), r#"[{"insert":"Gale warning\nStay in port\n"}]"#);
}

#[test]
fn typing_follows_the_format_that_the_toolbar_set() {
    let page = open("quill.js", "");
    page.act("fill", "textbox", &[]);
    page.click(r#"button "bold""#);
    page.act("type", "textbox", &["Mayday"]);
    assert_eq!(published(&page), r#"[{"attributes":{"bold":true},"insert":"Mayday"},{"insert":"\n"}]"#);
}
