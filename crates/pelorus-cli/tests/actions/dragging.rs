//! Both kinds of drag.

use pelorus_testkit::Visit;

fn drag(visit: &Visit, source: &str, onto: &str) {
    visit.act("drag", source, &[&visit.pelorus.find_ref(onto)]);
}

#[test]
fn an_html5_drag_carries_its_data_to_a_target_off_screen() {
    let visit = Visit::page(
        r#"<div draggable=true ondragstart="event.dataTransfer.setData('text/x-crate', '17')" ondragend="report('ended')">Crate</div>
        <section aria-label=Hold style="margin-top: 1500px; height: 100px" ondragover="event.preventDefault()"
          ondrop="report('stowed ' + event.dataTransfer.getData('text/x-crate'))"></section>
        <button onclick="report('clicked')">After</button>"#,
    );
    drag(&visit, "Crate", "Hold");
    visit.click("After");
    assert_eq!(visit.events(), ["stowed 17", "ended", "clicked"]);
}

#[test]
fn a_pointer_drag_passes_a_delay_and_a_distance_threshold() {
    let visit = Visit::page(
        r#"<button id=buoy>Buoy</button><section aria-label=Channel style="margin: 200px; height: 80px"></section><script>
        let state, from, timer;
        buoy.onpointerdown = e => { from = e; state = "pressed"; timer = setTimeout(() => state = "held", 300) };
        onpointermove = e => {
          const distance = from && Math.hypot(e.x - from.x, e.y - from.y);
          if (state === "pressed" && distance > 2) { clearTimeout(timer); state = "moved too soon" }
          if (state === "held" && distance > 12 && e.buttons === 1) state = "dragged";
        };
        onpointerup = e => report(state + " to " + document.elementFromPoint(e.x, e.y).ariaLabel);
        </script>"#,
    );
    drag(&visit, "Buoy", "Channel");
    assert_eq!(visit.events(), ["dragged to Channel"]);
}

#[test]
fn a_drop_follows_a_target_that_moves_as_the_drag_begins_or_arrives() {
    for opens in ["ondragstart = () => setTimeout(grow, 80)", "shelf.ondragenter = grow"] {
        let visit = Visit::page(&format!(
            r#"<p draggable=true>Lantern</p><div id=hint style="height: 0; transition: height .2s"></div>
            <section aria-label=Locker style="height: 70px"></section><section id=shelf aria-label=Shelf style="height: 70px"></section><script>
            const grow = () => hint.style.height = "90px";
            {opens};
            ondragover = (event) => event.preventDefault();
            ondrop = ({{ target }}) => report(target.ariaLabel);
            </script>"#
        ));
        drag(&visit, "Lantern", "Shelf");
        assert_eq!(visit.events(), ["Shelf"], "{opens}");
    }
}

#[test]
fn a_drag_whose_target_always_escapes_is_called_off() {
    let visit = Visit::page(
        r#"<button id=net>Net</button><section id=fish aria-label=Fish style="position: fixed; top: 200px; left: 0; width: 80px; height: 80px"></section><script>
        fish.onpointerenter = () => fish.style.left = fish.offsetLeft ? 0 : "400px";
        onpointerup = ({ target }) => report(target.id);
        </script>"#,
    );
    visit.attempt("drag", "Net", &[&visit.pelorus.find_ref("Fish")]).exits(1);
    visit.site.wait_for_event("net");
}
