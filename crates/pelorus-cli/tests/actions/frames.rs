//! Actions inside frames of this site and of others.

use pelorus_testkit::{Site, Visit};

const FORM: &str = r#"<input id=code aria-label=Code><button onclick="report(code.value); fetch('/_delay/150').then(() => this.after('Accepted'))">Send</button>"#;

#[test]
fn a_form_is_used_through_same_site_and_cross_site_frames_off_screen() {
    let visit = Visit::site(Site::pages(&[
        (
            "/",
            r#"<iframe src="/outer" style="margin: 1400px 0 0 80px; border: 9px solid; padding: 14px" width=700 height=500></iframe>"#,
        ),
        ("/outer", r#"<iframe src="{{other}}/middle" style="margin: 40px" width=500 height=300></iframe>"#),
        ("/middle", r#"<iframe src="/form" style="margin: 600px 30px"></iframe>"#),
        ("/form", FORM),
    ]));
    visit.act("fill", "Code", &["K7"]);
    visit.click("Send").says("Accepted");
    assert_eq!(visit.events(), ["K7"]);
}

#[test]
fn a_click_lands_in_a_scaled_and_turned_frame() {
    let visit = Visit::site(Site::pages(&[
        (
            "/",
            r#"<div style="scale: .6"><iframe src="{{other}}/grid" width=600 height=400 style="transform: rotate(25deg); margin: 90px"></iframe></div>"#,
        ),
        (
            "/grid",
            r#"<script>for (let n = 1; n <= 60; n++) document.write(`<button style="width: 60px; height: 40px" onclick="report('${n}')">Cell ${n}</button>`)</script>"#,
        ),
    ]));
    visit.click(r#""Cell 47""#);
    assert_eq!(visit.events(), ["47"]);
}

#[test]
fn a_cover_in_the_page_around_a_frame_is_refused() {
    let visit = Visit::site(Site::pages(&[
        (
            "/",
            r#"<iframe src="{{other}}/form"></iframe><button style="position: fixed; inset: 0; width: 100%; height: 100%" onclick="report('cover')">Survey</button>"#,
        ),
        ("/form", FORM),
    ]));
    visit.attempt("click", "Send", &[]).exits(1).says("Survey");
    assert!(visit.events().is_empty());
}

#[test]
fn a_step_waits_for_a_frame_that_it_loads_and_for_what_that_tells_its_parent() {
    let visit = Visit::site(
        Site::builder()
            .page(
                "/",
                r#"<button onclick="f.src = '{{other}}/slow'">Embed</button><iframe id=f></iframe><p id=out></p>
                <script>onmessage = ({ data }) => setTimeout(() => out.textContent = data, 200)</script>"#,
            )
            .delayed(
                "/slow",
                300,
                r#"<button onclick="setTimeout(() => parent.postMessage('Relayed', '*'), 200)">Relay</button>"#,
            )
            .start(),
    );
    visit.click("Embed").says("Relay");
    visit.click(r#"button "Relay""#).says("Relayed");
}

#[test]
fn written_and_script_free_frames_can_be_acted_in() {
    let visit = Visit::page(
        r#"<iframe sandbox srcdoc="<input type=checkbox aria-label=Quiet>"></iframe><iframe id=written></iframe><script>
        written.contentDocument.write(`<button onclick="setTimeout(() => this.after('Late answer'), 200)">Ask</button>`);
        written.contentDocument.close()</script>"#,
    );
    visit.act("check", "Quiet", &[]);
    assert!(visit.snapshot(&[]).contains("[checked]"));
    visit.click("Ask").says("Late answer");
}

#[test]
fn the_content_of_a_frame_scrolls() {
    let visit = Visit::site(Site::pages(&[
        ("/", r#"<iframe src="{{other}}/long"></iframe>"#),
        (
            "/long",
            r#"<button>Top</button><div style="height: 3000px"></div><script>onscroll = () => report("scrolled")</script>"#,
        ),
    ]));
    visit.act("scroll", "Top", &["50%"]).says("scrolled to 50%");
    visit.site.wait_for_event("scrolled");
}

#[test]
fn a_frame_that_loads_late_has_a_ref_to_scroll_to() {
    let page = r#"<p style="height: 12000px"></p><iframe title=Chart loading=lazy src="{{other}}/chart"></iframe>
        <p style="height: 12000px"></p><iframe id=radar title=Radar></iframe><script>
        new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && (radar.src ||= "/radar")).observe(radar)</script>"#;
    let visit = Visit::site(Site::pages(&[("/", page), ("/chart", "Soundings"), ("/radar", "Echoes")]));
    visit.act("scroll", "Chart", &[]).says("Soundings");
    visit.act("scroll", "Radar", &[]).says("Echoes");
}

#[test]
fn a_frame_in_perspective_is_clicked_into() {
    let page = r#"<div style="perspective: 500px; margin: 100px; width: 500px">
        <iframe src=/inner width=500 height=300 style="transform: rotateY(50deg) rotateX(15deg); padding: 9px"></iframe></div>"#;
    let inner = r#"<button style="position: fixed; right: 9px; bottom: 9px" onclick="report('go')">Go</button>"#;
    let visit = Visit::site(Site::pages(&[("/", page), ("/inner", inner)]));
    visit.click("Go");
    assert_eq!(visit.events(), ["go"]);
}
