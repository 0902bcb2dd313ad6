//! Acting at a point of the viewport.

use pelorus_testkit::{Pelorus, SampleApp, Site, Visit};

const CANVAS: &str = "<body style=margin:0><canvas width=300 height=200 style='position:absolute;left:20px;top:30px'
    onpointerdown='report(`down ${event.offsetX},${event.offsetY}`)' onpointerup='report(`up ${event.offsetX},${event.offsetY}`)'
    onpointermove='if (event.buttons && event.offsetX == 200 && event.offsetY == 10) report(`corner`)'></canvas>";

#[test]
fn a_click_and_a_stroke_land_exactly_on_a_canvas_whose_line_gives_its_box() {
    let visit = Visit::page(CANVAS);
    visit.command(&["snapshot"]).says("300x200 at=20,30; take a screenshot");
    visit.command(&["click", "at=25,37"]).says("CLICK role:img at=25,37");
    visit.command(&["act", "drag at=30,40 at=220,40 at=220,180"]);
    assert_eq!(visit.events(), ["down 5,7", "up 5,7", "down 10,10", "corner", "up 200,150"]);
}

#[test]
fn a_point_reaches_into_a_frame_of_another_site() {
    let inner = Site::page(CANVAS);
    let frame = format!(
        "<iframe src={} width=400 height=300 style='position:absolute;left:100px;top:50px;border:0'></iframe>",
        inner.other_url("/")
    );
    let visit = Visit::page(&frame);
    visit.command(&["snapshot"]).says("300x200 at=120,80");
    visit.command(&["click", "at=125,87"]);
    inner.wait_for_event("up 5,7");
}

#[test]
fn a_point_is_refused_on_what_is_disabled_outside_the_viewport_or_when_misspelt() {
    let visit = Visit::page("<button disabled style='position:fixed;inset:0;width:99px;height:99px'>Pay</button>");
    visit.pelorus.run(&["click", "at=50,50"]).exits(1).says("is disabled");
    visit.pelorus.run(&["click", "at=50,5000"]).exits(1).says("outside the viewport");
    visit.pelorus.run(&["click", "at=50"]).exits(2).says("such as at=120,340");
}

#[test]
fn a_click_at_a_point_does_not_repeat_a_refused_login() {
    let (app, pelorus) = (SampleApp::start(), Pelorus::new().credentials(SampleApp::USERNAME, "not-the-one"));
    pelorus.ok(&["open", &app.url("/dashboard")]);
    let submit = || {
        pelorus.ok(&["act", r#"fill "Email" "{{username}}"; fill "Password" "{{password}}""#]);
        let centre = "button => (box => `at=${box.x + 5},${box.y + 5}`)(button.getBoundingClientRect())";
        let point = pelorus.run(&["js", centre, "css=button"]).exits(0).json();
        pelorus.run(&["click", point.as_str().unwrap()])
    };
    submit().exits(0).says(SampleApp::REFUSAL);
    submit().exits(1);
    assert_eq!(app.submissions(), 1);
}
