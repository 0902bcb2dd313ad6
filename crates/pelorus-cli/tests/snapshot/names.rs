use crate::Read;

use pelorus_testkit::{Pelorus, Site, Visit};

/// Checks `key` of every element that has `data-expect` against that attribute.
#[track_caller]
fn check(key: &str, body: &str) {
    let elements = Visit::page(body).elements(&["--include", "[data-expect]"]);
    let marked: Vec<_> = elements.iter().filter(|element| element["attributes"]["data-expect"].is_string()).collect();
    assert_eq!(marked.len(), body.matches("data-expect").count());
    for element in marked {
        assert_eq!(element[key].as_str().unwrap_or_default(), element["attributes"]["data-expect"], "{element}");
    }
}

#[test]
fn the_sources_of_a_name_are_tried_in_the_order_of_the_specification() {
    check(
        "name",
        "<p id=a>Far</p><p id=blank> </p>\
         <button aria-labelledby=a aria-label=Near data-expect=Far>Own</button>\
         <button aria-labelledby='blank missing' aria-label=Near data-expect=Near>Own</button>\
         <button aria-label=' ' title=Tip data-expect=Own>Own</button><button title=Tip data-expect=Tip></button>\
         <button id=s aria-labelledby='s a' data-expect='Go Far'>Go</button>\
         <label for=i>One</label><input id=i title=Tip data-expect='One Two'><label for=i hidden>Two</label>\
         <input title=Tip placeholder=Hint data-expect=Tip><input placeholder=Hint data-expect=Hint>\
         <input type=submit data-expect=Submit><fieldset data-expect=Crew><legend>Crew</legend>x</fieldset>\
         <svg data-expect=Anchor><title>Anchor</title></svg><nav data-expect=''>Not from content</nav>",
    );
}

#[test]
fn hidden_content_counts_only_inside_a_hidden_reference() {
    check(
        "name",
        "<p id=h hidden>all <b hidden>of</b> it</p><p id=v>some <b hidden>more</b></p>\
         <p id=q aria-hidden=true>quiet <b hidden>too</b></p>\
         <button aria-labelledby=h data-expect='all of it'></button><button aria-labelledby=v data-expect=some></button>\
         <button aria-labelledby=q data-expect='quiet too'></button>\
         <button data-expect=Save><i aria-hidden=true>disk</i>Save</button><button hidden data-expect=''>Gone</button>",
    );
}

#[test]
fn content_is_joined_as_it_is_drawn() {
    check(
        "name",
        "<style>.alt::before { content: '*' / 'starred' } .up { text-transform: uppercase }\
         ol { counter-reset: step 4 } ol a::before { counter-increment: step; content: counter(step) '. ' }</style>\
         <a href=# data-expect='onetwo three pic'><b>one</b>two<div>three</div><img alt=pic></a>\
         <button class=alt data-expect='starred item'>item</button><button class=up data-expect=LOUD>loud</button>\
         <ol><li><a href=#>Cast off</a><li><a href=# data-expect='6. Steer'>Steer</a></ol>\
         <label><input type=checkbox data-expect='Ring 3 times'> Ring <input value=3 aria-label=count> times</label>",
    );
}

#[test]
fn the_unnamed_get_a_label_from_the_text_beside_them() {
    check(
        "label",
        "<div><span>Town</span><input data-expect=Town></div><div><input data-expect=Street><span>Street</span></div>\
         <p>Extras</p><input type=checkbox data-expect=Towel> Towel <table><tr><td>Age<td><input data-expect=Age></table>\
         <div contenteditable data-placeholder='Write here' data-expect='Write here'></div>\
         <button data-expect=trash><i class='fa fa-fw fa-trash'></i></button><input aria-label=Named data-expect=''>\
         <div>Post <div><button data-expect=Post></button><p onclick=''>Share</p></div></div>",
    );
}

#[test]
fn an_element_that_opens_with_a_heading_takes_that_one_and_not_the_one_before() {
    let body = "<h2>Before</h2><div role=region data-expect=Inside><div><div><h3>Inside</h3></div></div>text</div>\
                <h2>Above</h2><div role=region data-expect=Above>text<h3>Late</h3></div>";
    check("label", body);
    let page = Visit::page(body);
    assert!(page.elements(&[]).iter().filter(|element| element["role"] == "region").all(|region| region["name"] == ""));
    page.click("region [label=\"Inside\"]").never_says("role:region \"");
}

#[test]
fn the_last_icon_of_a_row_is_not_labelled_with_the_next_row() {
    let icon = |action| format!("<button data-action={action}><svg width=9 height=9></svg></button>");
    let row = |name| format!("<div><div>{name}</div><div>{}{}</div></div>", icon("edit"), icon("delete"));
    let (pelorus, site) = (Pelorus::new(), Site::page(&[row("Anchor"), row("Rope")].concat()));
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.run(&["snapshot"]).says("edit, beside Rope").never_says("delete, beside Rope");
}
