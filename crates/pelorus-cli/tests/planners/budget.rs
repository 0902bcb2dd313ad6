//! Pages too large for one prompt.

use std::fmt::Write;

use pelorus_testkit::*;
use serde_json::json;

use crate::support::run;

fn stock_list() -> String {
    let mut page = "<h1>Stock</h1>".to_owned();
    for aisle in 0..30 {
        write!(page, "<h2>Aisle {aisle}</h2><table>").unwrap();
        for part in aisle * 20..aisle * 20 + 20 {
            let name = if part == 417 { "Bronze gudgeon" } else { "Steel bolt" };
            write!(page, "<tr><td>{name} {part}<td><button onclick=\"report('{part}')\">Order</button>").unwrap();
        }
        page += "</table>";
    }
    page + "<p>Deliveries leave on Thursdays.</p>"
}

fn tokens(prompt: &Prompt) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(&prompt.body.to_string()).len()
}

#[test]
fn the_row_that_the_goal_names_is_shown_within_the_budget() {
    let site = Site::page(&stock_list());
    let model = Model::start(|prompt| {
        let text = prompt.text();
        let row = &text[text.rfind("Bronze gudgeon 417").expect("the row")..];
        let order = Reply::call("click", json!({"ref": refs_on_lines_with(row, "\"Order\"")[0]}));
        if prompt.index == 0 { order } else { Reply::done("") }
    });
    run(&Pelorus::new().model(&model), "I need one bronze gudgeon", &site, &[]).exits(0);
    assert_eq!(site.events(), ["417"]);
    assert!(model.prompts().iter().all(|prompt| tokens(prompt) <= 4000));
}

#[test]
fn a_search_shows_what_the_goal_did_not_rank() {
    let model = Model::replies([Reply::call("read_more", json!({"search": "deliveries"})), Reply::done("Thursdays")]);
    run(&Pelorus::new().model(&model), "When do they ship?", &Site::page(&stock_list()), &[]).exits(0);
    let shown: Vec<bool> = model.prompts().iter().map(|prompt| prompt.text().contains("Thursdays")).collect();
    assert_eq!(shown, [false, true]);
}

#[test]
fn reading_part_by_part_leaves_out_no_row() {
    let model = Model::start(|prompt| {
        let is_last = prompt.text().contains("Deliveries leave");
        if is_last { Reply::done("") } else { Reply::call("read_more", json!({"part": prompt.index + 1})) }
    });
    run(&Pelorus::new().model(&model), "Count the stock", &Site::page(&stock_list()), &[]).exits(0);
    let read: String = model.prompts().iter().map(Prompt::text).collect();
    assert!((0..600).all(|part| part == 417 || read.contains(&format!("Steel bolt {part}\n"))));
    assert!(model.prompts().iter().all(|prompt| tokens(prompt) <= 4000));
}

#[test]
fn a_prompt_that_overflows_the_models_window_is_sent_again_smaller() {
    let overflow = json!({"error": {"type": "exceed_context_size_error", "n_ctx": 2048}});
    let model = Model::replies([Reply::raw(400, overflow.to_string()), Reply::done("")]);
    run(&Pelorus::new().model(&model), "Count the stock", &Site::page(&stock_list()), &[]).exits(0);
    let sizes: Vec<usize> = model.prompts().iter().map(tokens).collect();
    assert!(sizes[0] > 2048 && sizes[1] <= 2048, "{sizes:?}");
}
