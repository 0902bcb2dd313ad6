use crate::Read;

use pelorus_testkit::Visit;

#[test]
fn every_sign_of_a_click_gives_a_ref() {
    Visit::page(
        "<div id=a>Listener</div><div id=b>Property</div><div onmousedown=''>Attribute</div>\
         <div style='cursor: pointer'><span>Hand</span></div><div tabindex=0>Focusable</div><div id=host></div><div>Plain</div>\
         <script>window.Set = window.WeakRef = window.CustomEvent = null; a.addEventListener('click', () => {}); b.ondblclick = () => {};\
         const inner = document.createElement('p'); inner.append('Closed');\
         host.attachShadow({ mode: 'closed' }).append(inner); inner.addEventListener('pointerup', () => {})</script>",
    )
    .shows(
        &[],
        "
        - generic [ref]: Listener
        - generic [ref]: Property
        - generic [ref]: Attribute
        - generic [ref]: Hand
        - generic [ref]: Focusable
        - paragraph [ref]: Closed
        - Plain",
    );
}

#[test]
fn a_list_that_listens_for_its_items_gives_each_a_ref() {
    let page =
        Visit::page("<ul onclick='report(event.target.textContent)'><li>Small</li><li>Medium</li><li>Large</li></ul>");
    page.click("Large");
    assert_eq!(page.site.events(), ["Large"]);
}

#[test]
fn a_wrapper_adds_no_ref_to_the_control_that_it_holds() {
    Visit::page("<div style='cursor: pointer' onclick=''><a href=/a><span>Only</span></a></div>")
        .shows(&[], r#"- link "Only" [ref]"#);
}

#[test]
fn what_reveals_a_menu_under_the_pointer_has_a_ref() {
    let page = Visit::page(
        "<style>.menu a { display: none } .menu:hover a { display: block }</style><div class=menu>Tools<a href=/s>Spade</a></div>",
    );
    page.pelorus.run(&["hover", &page.pelorus.find_ref("Tools")]).exits(0).says("Spade");
}

#[test]
fn scrollable_areas_and_both_ends_of_a_drag_have_refs() {
    Visit::page(
        "<div style='height: 20px; overflow: auto'><p>Long</p></div><div style='overflow: auto'>Short</div>\
         <div draggable=true>Card</div><div ondrop=''>Bin</div><section aria-label=Done></section>\
         <iframe title=Terms srcdoc='<p style=\"height: 900px\">Small print</p>'></iframe>",
    )
    .shows(
        &[],
        r#"
        - generic [scrollable] [ref]: Long
        - Short
        - generic [draggable] [ref]: Card
        - generic [droppable] [ref]: Bin
        - region "Done" [ref]
        - iframe "Terms" [scrollable] [ref]: Small print"#,
    );
}

#[test]
fn an_input_hidden_behind_its_label_stands_where_the_label_does() {
    Visit::page(
        "<input type=radio id=r style='display: none' checked><p>Delivery</p><label for=r>By post</label>\
         <label><input type=checkbox style='visibility: hidden'> Gift</label><label>Attach <input type=file hidden></label>\
         <input type=checkbox hidden aria-label=Unlabelled>",
    )
    .shows(
        &[],
        r#"
        - Delivery
        - radio "By post" [checked] [ref]
        - checkbox "Gift" [ref]
        - button "Attach" [type=file] [ref]"#,
    );
}

#[test]
fn what_is_inert_has_no_ref_and_gets_its_own_back() {
    let page = Visit::page(
        "<button onclick='ask.showModal()'>Open</button><div inert><button>Never</button></div>\
         <iframe title=F srcdoc='<button>Framed</button>'></iframe><dialog id=ask><form method=dialog><button>Close</button></form></dialog>",
    );
    let open = page.pelorus.find_ref("Open");
    page.click("Open");
    page.shows(
        &[],
        r#"
        - button "Open"
        - button "Never"
        - iframe "F":
          - button "Framed"
        - dialog:
          - form:
            - button "Close" [active] [ref]"#,
    );
    page.pelorus.run(&["click", &open]).exits(1);
    page.click("Close");
    assert_eq!(page.pelorus.find_ref("Open"), open);
}

#[test]
fn the_areas_of_an_image_map_are_links_under_the_image() {
    Visit::page(
        "<map name=coast><area href=/n alt=North coords=0,0,9,9></map><p>Chart</p>\
         <img alt=Coast usemap=#coast width=40 height=40><map name=unused><area href=/u alt=Unused></map>",
    )
    .shows(
        &[],
        r#"
        - Chart
        - img "Coast":
          - link "North" [ref]"#,
    );
}

#[test]
fn a_menu_that_a_sheet_of_another_site_opens_has_a_ref() {
    let page = "<link rel=stylesheet href={{other}}/menu.css><div class=menu>Fleet<p>Tugs</p></div>";
    let sheet = ".menu p { display: none } .menu:hover p { display: block }";
    let site = pelorus_testkit::Site::builder().page("/", page).file("/menu.css", "text/css", sheet).start();
    Visit::site(site).act("hover", "Fleet", &[]).says("Tugs");
}
