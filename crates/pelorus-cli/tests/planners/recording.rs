//! `record`, and a recipe as a Playwright test.

use pelorus_testkit::*;

/// With `?broken`, the order is for another amount.
const SHOP: &str = r#"<h1>Shop</h1>
<ul><li>Anchor <button onclick="pick('Anchor')">Add</button><li>Rope <button onclick="pick('Rope')">Add</button></ul>
<fieldset><legend>Billing</legend><label>City <input></label></fieldset>
<fieldset><legend>Shipping</legend><label>City <input id=city></label></fieldset>
<div>Remark <input name=remark id=remark></div>
<label>Speed <select id=speed><option>Slow<option>Fast</select></label>
<label><input type=checkbox id=gift> Gift</label>
<label>PIN <input type=password id=pin></label>
<div style="cursor:pointer" onclick="if (confirm('Sure?')) order()">Order</div><p id=out></p>
<script>
let item; const pick = (name) => { item = name; out.textContent = 'In the cart' };
function order() {
  report([item, city.value, remark.value, speed.value, gift.checked, pin.value].join());
  out.textContent = 'Ordered (' + (location.search ? 30 : 3) + ') a/b';
}
</script>"#;

const ORDERED: &str = "Rope,Oslo,\"); throw 1 //,Fast,true,tide-Table-7";

fn recorded(site: &Site) -> Pelorus {
    let pelorus = Pelorus::new().env("PELORUS_PASSWORD", "tide-Table-7");
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.ok(&["click", "Add in the Anchor row"]);
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.ok(&["act", "click Add in the Rope row; under Shipping, set City to Oslo; select Speed Fast; check Gift"]);
    pelorus.ok(&["fill", "Remark", "\"); throw 1 //"]);
    pelorus.ok(&["fill", "PIN", "{{password}}"]);
    pelorus.ok(&["click", "Order"]);
    pelorus.ok(&["dialog", "accept"]);
    pelorus.ok(&["wait", "Ordered (3) a/b"]);
    pelorus.ok(&["record", "order.toml"]);
    pelorus
}

#[test]
fn the_steps_since_the_last_open_replay_and_fail_when_the_bug_is_back() {
    let site = Site::page(SHOP);
    let pelorus = recorded(&site);
    let recipe = pelorus.read("order.toml");
    assert!(!recipe.contains("Anchor") && !recipe.contains("tide-Table"), "{recipe}");
    pelorus.run(&["run", "--recipe", "order.toml"]).exits(0);
    assert_eq!(site.events(), [ORDERED, ORDERED]);
    let broken = ["run", "--recipe", "order.toml", "--url", &site.url("/?broken")];
    pelorus.run(&broken).exits(1).says("Ordered (3) a/b");
}

#[test]
fn nothing_is_recorded_without_steps_or_over_another_kind_of_file() {
    let (pelorus, site) = (Pelorus::new(), Site::page(SHOP));
    pelorus.ok(&["open", &site.url("/")]);
    pelorus.run(&["record", "order.toml"]).exits(2).says("no step");
    pelorus.ok(&["check", "Gift"]);
    pelorus.write("notes.txt", "Buy rope");
    pelorus.run(&["record", "notes.txt"]).exits(2).says("notes.txt");
    assert_eq!(pelorus.read("notes.txt"), "Buy rope");
}

#[test]
fn real_playwright_passes_the_exported_test_until_the_bug_is_back() {
    let site = Site::page(SHOP);
    let pelorus = recorded(&site);
    // `@playwright/test` is only another name for this module.
    let runner = tools::installed("node_modules/playwright");
    pelorus.write(
        "node_modules/@playwright/test/index.js",
        format!("module.exports = require({})", serde_json::json!(runner.join("test"))),
    );
    let options = serde_json::json!({"use": {"launchOptions": {"executablePath": tools::browser()}}, "timeout": 0});
    pelorus.write("playwright.config.js", format!("module.exports = {options}"));
    let passes = |more: &[&str]| {
        pelorus.write("order.spec.js", pelorus.ok(&[&["export", "order.toml", "--as", "playwright"], more].concat()));
        pelorus.program("node", &[runner.join("cli.js").to_str().unwrap(), "test"]).run()
    };
    passes(&[]).exits(0).says("1 passed");
    assert_eq!(site.events(), [ORDERED, ORDERED]);
    assert!(!pelorus.read("order.spec.js").contains("tide-Table"));
    passes(&["--url", &site.url("/?broken")]).exits(1).says("toBeVisible");
}

#[test]
fn a_models_stroke_on_a_canvas_is_replayed_at_its_points() {
    let site = Site::page(
        "<body style=margin:0><canvas width=300 height=200 onpointerdown=report(event.clientX) onpointerup=report(event.clientX)></canvas>",
    );
    let stroke = Reply::call("drag", serde_json::json!({"ref": "at=20,50", "onto": "at=140,60"}));
    let model = Model::replies([stroke, Reply::done("")]);
    let pelorus = Pelorus::new().model(&model);
    pelorus.run(&["run", "Draw a line", "--url", &site.url("/"), "--recipe", "line.toml"]).exits(0);
    assert_eq!(pelorus.run(&["run", "--recipe", "line.toml", "--json"]).exits(0).json()["model_calls"], 0);
    assert_eq!(site.events(), ["20", "140", "20", "140"]);
}
