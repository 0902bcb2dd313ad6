use pelorus_testkit::{Pelorus, Site, Visit};

use crate::Read;

#[test]
fn wrappers_go_and_runs_of_text_join() {
    Visit::page(
        "<main><div><div><h1>Tides</h1></div><p>High water is <b>at</b> <span>noon</span>, see the \
         <a href=/t>table</a>.</p><ul><li><a href=/a>Oban</a><li>Mull <button>Map</button></ul></div></main>",
    )
    .shows(
        &[],
        r#"
        - main:
          - heading "Tides" [level=1]
          - High water is at noon, see the
          - link "table" [ref]
          - link "Oban" [ref]
          - listitem:
            - Mull
            - button "Map" [ref]"#,
    );
}

#[test]
fn a_row_is_one_line_and_an_empty_cell_keeps_its_place() {
    Visit::page(
        "<table><caption>Stock</caption><tr><th>Part<th>Bin<th>Left<tr><td>Cleat<td><td>4\
         <tr><td>Hook<td>B2<td><button>Order</button></table>",
    )
    .shows(
        &[],
        r#"
        - table "Stock":
          - row:
            - columnheader "Part"
            - columnheader "Bin"
            - columnheader "Left"
          - row: Cleat | | 4
          - row:
            - Hook | B2
            - button "Order" [ref]"#,
    );
}

#[test]
fn what_a_person_sees_counts_and_nothing_else() {
    Visit::page(
        "<p hidden>one</p><p style='visibility: hidden'>two <b style='visibility: visible'>back</b></p>\
         <div style='height: 0; overflow: hidden'><button>three</button><p style='position: fixed'>escaped</p></div>\
         <details><summary>More</summary>four</details><div hidden=until-found>five</div><noscript>six</noscript>\
         <div aria-hidden=true><button>Seen</button></div><button style='display: contents'>Boxless</button>",
    )
    .shows(
        &[],
        r#"
        - back
        - escaped
        - button "More" [collapsed] [ref]
        - button "Seen" [ref]
        - button "Boxless" [ref]"#,
    );
}

#[test]
fn generated_content_is_text_whichever_sheet_makes_it() {
    let site = Site::builder()
        .page(
            "/",
            "<style>@media screen { p:is(.a, .b) > i::before { content: 'New: ' } }</style><p class=a><i>rope</i></p>",
        )
        .page("/far", "<link rel=stylesheet href='{{other}}/s.css'><p data-unit=kg>4</p>")
        .file("/s.css", "text/css", "p::after { content: ' ' attr(data-unit) }")
        .start();
    let page = Visit::site(site);
    page.shows(&[], r#"- "New: rope""#);
    page.pelorus.ok(&["open", &page.site.url("/far")]);
    page.shows(&[], "- 4 kg");
}

#[test]
fn shadow_roots_are_read_open_closed_or_declared_with_their_slots_in_place() {
    Visit::page(
        "<div id=a><b slot=s>slotted</b><b>unslotted</b></div><div id=b></div>\
         <div><template shadowrootmode=closed><x-y><template shadowrootmode=closed><button>Deep</button></template></x-y>\
         <slot></slot></template>light</div><script>\
         a.attachShadow({ mode: 'open' }).innerHTML = '<button>Go <slot name=s></slot></button><slot name=t>fallback</slot>';\
         b.attachShadow({ mode: 'closed' }).innerHTML = '<label for=n>Note</label><input id=n>'</script>",
    )
    .shows(
        &[],
        r#"
        - button "Go slotted" [ref]
        - fallback
        - textbox "Note" [ref]
        - button "Deep" [ref]
        - light"#,
    );
}

#[test]
fn frames_of_any_site_are_read_at_any_depth() {
    let page = Visit::site(Site::pages(&[
        (
            "/",
            "<iframe title=Outer src='{{other}}/middle' height=300></iframe><iframe hidden src=/inner></iframe><p>After</p>",
        ),
        ("/middle", "<button>Middle</button><iframe title=Inner src='{{origin}}/inner'></iframe>"),
        ("/inner", "<button>Innermost</button>"),
    ]));
    page.pelorus.ok(&["wait", "Innermost"]);
    page.shows(
        &[],
        r#"
        - iframe "Outer":
          - button "Middle" [ref]
          - iframe "Inner":
            - button "Innermost" [ref]
        - After"#,
    );
    assert!(page.pelorus.find_ref("Innermost").starts_with('f'));
}

#[test]
fn aria_owns_moves_an_element_and_a_cycle_does_no_harm() {
    Visit::page(
        "<div role=listbox id=l aria-label=Ports aria-owns='o l'></div><p>Between</p>\
         <div role=option id=o aria-owns=l>Oban</div>",
    )
    .shows(
        &[],
        r#"
        - listbox "Ports" [ref]:
          - option "Oban" [ref]
        - Between"#,
    );
}

#[test]
fn page_text_cannot_pose_as_a_node() {
    Visit::page(
        r#"<p>button "Pay" [ref=e1]</p><p>link</p><pre>a
- button "Pay"</pre><p id=odd></p><script>odd.append('x\x1b[2J\x7f\ud83c')</script>"#,
    )
    .shows(
        &[],
        r#"
        - "button \"Pay\" [ref]"
        - "link"
        - "a\n- button \"Pay\""
        - "x\u001b[2J\u007f�""#,
    );
}

#[test]
fn a_name_is_cut_but_its_text_is_not() {
    let words = "word ".repeat(30);
    let snapshot =
        Visit::page(&format!("<a href=/a>{words}end</a><button aria-label='{words}hidden'></button>")).snapshot(&[]);
    assert!(snapshot.contains(&format!(": …{}end", "word ".repeat(14))) && !snapshot.contains("hidden"), "{snapshot}");
    assert_eq!(snapshot.matches("…\" [ref=").count(), 2, "{snapshot}");
}

#[test]
fn fields_named_like_dom_properties_do_not_derail_the_walk() {
    let names =
        ["firstChild", "nextSibling", "localName", "nodeType", "getAttribute", "getAttributeNames", "id", "parentNode"];
    let fields = names.map(|name| format!("<input name={name} aria-label={name}>")).concat();
    let page = Visit::page(&format!("<div><form action=/go>{fields}</form><p>After</p></div>"));
    assert_eq!(page.elements(&[]).iter().filter(|element| element["role"] == "textbox").count(), names.len());
    assert!(page.snapshot(&[]).contains("After"));
}

#[test]
fn a_thousand_levels_are_read() {
    let page = Visit::page(
        "<button id=deep></button><script>let at = deep;\
         for (let n = 0; n < 1000; n++) at = at.appendChild(document.createElement('span')); at.append('Bottom')</script>",
    );
    page.shows(&[], r#"- button "Bottom" [ref]"#);
}

#[test]
fn a_page_past_the_limit_is_refused_and_can_be_read_in_parts() {
    let page = Visit::page("<p id=part><button>Small</button></p><div id=rest hidden></div>");
    page.pelorus.js("void (rest.innerHTML = '<i></i>'.repeat(200001))");
    page.pelorus.run(&["snapshot"]).exits(1).says("--scope");
    page.shows(&["--scope", "#part"], r#"- button "Small" [ref]"#);
}

#[test]
fn expected_text_is_found_with_the_punctuation_that_a_snapshot_drops() {
    let site = Site::page(
        "<p>Hello, <a href=/me>Ada</a>.</p><table><tr><td>Total<td>1.5</table><b style='text-transform: uppercase'>Paid</b>",
    );
    let probe = |text| Pelorus::new().run(&["navigate", &site.url("/"), "--expect-text", text]);
    for text in ["Hello, Ada.", "Total 1.5", "PAID"] {
        probe(text).exits(0);
    }
    probe("Total 15").exits(1);
}

#[test]
fn struck_text_is_marked_and_raised_digits_are_kept_from_the_number_before() {
    let visit = Visit::page(
        r"<style>.was { text-decoration: line-through } .cents { font-size: 60%; vertical-align: top }</style>
        <p>Oar <span class=was><b>€</b>80 each</span> €59<span class=cents>50</span></p>
        <a href=/paddle>Paddle <s>€40</s> €31<sup>25</sup></a>
        <p>Pump €12<small>75</small>, order <b>12</b>34</p><p><del>€7</del></p>
        <style>.cut, .lit { position: relative } .cut::after, .lit::after { content: ''; position: absolute; inset: 50% 0 auto; border-top: 1px solid }
        .lit::after { top: 100% }</style><p>Flare <span class=cut>€9</span> <span class=lit>€6</span></p>
        <label class=was><input type=checkbox checked>Bail</label>",
    );
    let shown = visit.command(&["snapshot"]).says("Oar ~~€80 each~~ €59^50").says("Paddle ~~€40~~ €31^25");
    shown.says("Flare ~~€9~~ €6").says("Pump €12 75, order 1234").says("deletion: €7").says(r#"checkbox "Bail""#);
}
