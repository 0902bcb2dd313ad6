//! The pointer reaches its element wherever and however that is drawn.

use pelorus_testkit::{Site, Visit};

#[test]
fn every_kind_of_click_is_a_real_one() {
    let visit = Visit::page(
        r#"<button id=b>Ledger</button><script>
        for (const type of ["click", "dblclick", "auxclick", "contextmenu"])
          b.addEventListener(type, e => { e.preventDefault(); report([type, e.button, e.shiftKey, e.isTrusted].join()) });
        </script>"#,
    );
    visit.act("click", "Ledger", &["--double"]);
    visit.act("click", "Ledger", &["--button", "middle"]);
    visit.act("click", "Ledger", &["--modifier", "Shift"]);
    visit.act("click", "Ledger", &["--button", "right"]);
    assert_eq!(
        visit.events()[..6],
        [
            "click,0,false,true",
            "click,0,false,true",
            "dblclick,0,false,true",
            "auxclick,1,false,true",
            "click,0,true,true",
            "contextmenu,2,false,true"
        ]
    );
}

#[test]
fn hovering_opens_a_menu_that_stays_open_for_the_click() {
    let visit = Visit::page(
        r##"<style>nav div { display: none } nav:hover div { display: block }</style>
        <nav><button>Vessels</button><div><a href="#" onclick="report('tugs')">Tugs</a></div></nav>"##,
    );
    visit.act("hover", "Vessels", &[]).says("Tugs");
    visit.click("Tugs");
    assert_eq!(visit.events(), ["tugs"]);
}

#[test]
fn elements_with_odd_boxes_are_hit() {
    let visit = Visit::page(
        r##"<p style="width: 22ch; font: 16px/3 monospace">Read all of the <a href="#" onclick="report('wrapped')">tide tables</a> first.</p>
        <a href="#" style="display: contents" onclick="report('contents')"><b>No box</b></a>
        <a href="#" onclick="report('floats')"><span style="float: right">Floated</span></a>
        <button style="clip-path: polygon(0 0, 35% 0, 35% 100%, 0 100%); width: 200px" onclick="report('clipped')">Clipped</button>"##,
    );
    for target in ["tide tables", "No box", "Floated", "Clipped"] {
        visit.click(target);
    }
    assert_eq!(visit.events(), ["wrapped", "contents", "floats", "clipped"]);
}

#[test]
fn a_target_is_scrolled_into_the_band_that_sticky_bars_leave_free() {
    let visit = Visit::page(
        r#"<style>html { scroll-behavior: smooth }</style>
        <div style="position: fixed; inset: 0 0 auto; height: 480px; background: silver" onclick="report('bar')">Bar</div>
        <div style="position: fixed; inset: auto 0 0; height: 100px; background: silver" onclick="report('footer')">Footer</div>
        <button style="margin-top: 1500px" onclick="report('between')">Between</button>
        <div style="height: 1500px"></div>"#,
    );
    visit.click("Between");
    assert_eq!(visit.events(), ["between"]);
}

#[test]
fn a_target_is_scrolled_into_view_inside_a_panel() {
    let visit = Visit::page(
        r#"<div style="margin: 1500px 0; width: 300px; height: 100px; overflow: auto">
          <button style="margin: 400px 0 0 900px" onclick="report('deep')">Deep</button></div>"#,
    );
    visit.click("Deep");
    assert_eq!(visit.events(), ["deep"]);
}

#[test]
fn an_icon_that_collapses_while_its_hover_image_loads_still_gets_the_click() {
    let icon = r#"<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><rect width="20" height="20"/></svg>"#;
    let page = r#"<style>span { content: url(/plain.svg) } span:hover { content: url(/lit.svg) }</style>
        <div onclick="report(event.target.tagName)"><span role=button aria-label=Star></span></div>"#;
    let site = Site::builder().page("/", page).file("/plain.svg", "image/svg+xml", icon).file(
        "/lit.svg",
        "image/svg+xml",
        icon,
    );
    let visit = Visit::site(site.start());
    visit.click("Star");
    assert_eq!(visit.events(), ["SPAN"]);
}

#[test]
fn a_click_on_a_card_avoids_the_button_in_its_middle() {
    let visit = Visit::page(
        r#"<div role=button aria-label="Open berth" style="position: relative; width: 400px; height: 80px" onclick="report('opened')">Berth 4
        <button style="position: absolute; inset: 20px 150px" onclick="event.stopPropagation(); report('deleted')">Delete</button></div>"#,
    );
    visit.click("Open berth");
    assert_eq!(visit.events(), ["opened"]);
}

#[test]
fn elements_in_open_and_closed_shadow_roots_are_hit_through_their_slots() {
    let visit = Visit::page(
        r#"<div id=open>Moor</div><div id=closed><i>Cast off</i></div><script>
        for (const mode of ["open", "closed"]) {
          const root = document.getElementById(mode).attachShadow({ mode });
          root.innerHTML = "<button style='padding: 0; border: 0'><slot></slot></button>";
          root.firstChild.onclick = () => report(mode);
        }</script>"#,
    );
    visit.click(r#"button "Moor""#);
    visit.click(r#"button "Cast off""#);
    assert_eq!(visit.events(), ["open", "closed"]);
}

#[test]
fn an_element_with_only_a_listener_is_clicked() {
    let visit = Visit::page(
        r#"<span>Night rate</span><script>document.querySelector("span").addEventListener("click", () => report("night"))</script>"#,
    );
    visit.click("Night rate");
    assert_eq!(visit.events(), ["night"]);
}

#[test]
fn a_target_that_slides_in_is_clicked_once_it_has_stopped() {
    let visit = Visit::page(
        r#"<button id=b style="position: relative" onclick="report(slide.playState)">Hoist</button>
        <script>var slide</script>"#,
    );
    let hoist = visit.pelorus.find_ref("Hoist");
    visit.pelorus.js("void (slide = b.animate({ left: ['600px', '0'] }, 1200))");
    visit.command(&["click", &hoist]);
    assert_eq!(visit.events(), ["finished"]);
}

#[test]
fn a_page_that_replaces_built_ins_is_driven_all_the_same() {
    let visit = Visit::page(
        r#"<input aria-label=Crates><button>Load</button><p id=out></p><script>
        document.querySelector("button").onclick = () => setTimeout(() => out.textContent = "Loaded " + document.forms.length + document.body.firstChild.value, 200);
        Promise = Map = WeakMap = Proxy = Reflect = CustomEvent = JSON = undefined;
        Array.prototype.push = Function.prototype.call = Function.prototype.apply = EventTarget.prototype.dispatchEvent = null;
        Element.prototype.getBoundingClientRect = Document.prototype.elementFromPoint = () => { throw 1 };
        </script>"#,
    );
    visit.act("fill", "Crates", &["7"]);
    visit.click("Load").says("Loaded 07");
}

#[test]
fn scrolling_moves_a_panel_by_chunks_sideways_and_to_a_share() {
    let visit = Visit::page(
        r#"<section id=log aria-label=Log style="width: 200px; height: 200px; overflow: auto">
        <div style="width: 1200px; height: 1200px">Entries</div></section>
        <button id=far style="margin-top: 3000px">Far</button>"#,
    );
    let position = || visit.pelorus.js("[log.scrollLeft, log.scrollTop].join()");
    visit.act("scroll", r#"region "Log""#, &["down"]).says("scrolled to 17%");
    visit.act("scroll", r#"region "Log""#, &["right"]);
    assert_eq!(position(), "170,170");
    visit.act("scroll", r#"region "Log""#, &["100%"]);
    assert_eq!(position(), "170,1000");
    visit.act("scroll", r#"region "Log""#, &["down"]).says("already at 100%");
    visit.act("scroll", "Far", &[]);
    assert_eq!(visit.pelorus.js("far.getBoundingClientRect().bottom <= innerHeight"), true);
}

#[test]
fn scrolling_returns_with_what_it_loaded() {
    let visit = Visit::page(
        r#"<div id=feed style="height: 900px">First page</div><div id=end>End</div><script>
        new IntersectionObserver(async ([end]) => {
          if (end.isIntersecting) feed.textContent = await fetch("/_delay/150").then(() => "Second page");
        }).observe(end)</script>"#,
    );
    visit.act("scroll", "WebArea", &["down"]).says("Second page");
}

#[test]
fn a_screenshot_can_show_refs_and_leaves_the_page_as_it_was() {
    let visit = Visit::page("<button>Signal</button>");
    let markup = || visit.pelorus.js("document.documentElement.outerHTML");
    let before = markup();
    visit.command(&["screenshot", "plain.png"]);
    visit.command(&["screenshot", "marked.png", "--refs"]);
    let [plain, marked] =
        ["plain.png", "marked.png"].map(|name| std::fs::read(visit.pelorus.dir().join(name)).unwrap());
    assert!(plain.starts_with(b"\x89PNG") && marked.starts_with(b"\x89PNG"));
    assert_ne!(plain, marked);
    assert_eq!(markup(), before);
}

#[test]
fn a_page_that_is_opened_is_not_under_the_pointer_that_the_last_one_left() {
    let visit = Visit::page(
        "<style>p { display: none } div:hover p { display: block }</style><div><a href=#>Gear</a><p>Fenders</div>",
    );
    visit.act("hover", "Gear", &[]).says("Fenders");
    visit.command(&["open", &visit.site.url("/?again")]).never_says("Fenders");
    visit.act("hover", "Gear", &[]).says("Fenders");
}

#[test]
fn a_press_on_an_icon_that_has_no_size_for_a_moment_is_made_again() {
    let visit = Visit::page(
        r#"<i id=icon title=Flag onclick="report('flagged')" style="display: block; width: 20px; height: 20px"></i><script>
        const swap = () => (icon.style.width = 0, setTimeout(() => icon.style.width = "20px", 20));
        icon.addEventListener("pointerdown", swap, { once: true });
        </script>"#,
    );
    visit.click("Flag");
    assert_eq!(visit.events(), ["flagged"]);
}

#[test]
fn a_shape_is_clicked_where_it_is_painted() {
    let visit = Visit::page(
        r#"<svg width=600 height=400 viewBox="0 0 300 200" fill=none stroke=navy onclick="report(event.target.closest('[role]')?.ariaLabel)">
        <line role=button aria-label=Mast x1=10 y1=10 x2=10 y2=190 />
        <circle role=button aria-label=Ring cx=100 cy=100 r=70 stroke-dasharray="5 3" />
        <g role=button aria-label=Route transform="translate(190 0)"><polyline points="0,10 100,10 100,190" /></g>
        <path role=button aria-label=Reef stroke=none fill=teal d="M180 30 h80 v8 h-72 v140 h-8 z" /></svg>"#,
    );
    let shapes = ["Mast", "Ring", "Route", "Reef"];
    for shape in shapes {
        visit.click(shape);
    }
    assert_eq!(visit.events(), shapes);
}

#[test]
fn the_pointer_heads_for_a_submenu_before_it_leaves_its_item() {
    for side in ["left: 100px", "left: 500px"] {
        let visit = Visit::page(&format!(
            r#"<div id=send role=menuitem style="position: fixed; left: 300px; top: 50px; width: 200px">Send</div>
            <div id=sub hidden role=menuitem onclick="report('sent')" style="position: fixed; {side}; top: 160px; width: 200px">By radio</div><script>
            let last, isComing;
            send.onpointermove = (event) => {{
              sub.hidden = false;
              isComing = last && event.y > last.y && Math.sign(event.x - last.x) == Math.sign(sub.offsetLeft - send.offsetLeft);
              last = event;
            }};
            send.onpointerleave = () => sub.hidden = !isComing;
            </script>"#
        ));
        visit.act("hover", "Send", &[]);
        visit.click("By radio");
        assert_eq!(visit.events(), ["sent"], "{side}");
    }
}
