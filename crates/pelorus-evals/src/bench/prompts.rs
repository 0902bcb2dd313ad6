//! Whether a decision's prompt keeps to its budget, and still shows the element that is needed.

use pelorus_core::{Goal, Situation};
use pelorus_plan::{ModelSettings, prompt_for};
use pelorus_testkit::{Model, Reply};
use serde_json::json;

use super::Bench;
use super::corpus::read_cases;
use crate::error::{Error, Result, ensure, succeeded};
use crate::numbers::{real, tokens};
use crate::pages::{SavedPage, serve_pages};
use crate::table::Table;
use crate::tools::sandbox;

const TASK: &str = "Find out who wrote this page, and how to get in touch with them";

pub fn measure(bench: &Bench) -> Result<Table> {
    let budget = ModelSettings::LOCAL_PROMPT;
    let mut table =
        Table::new("Prompt size (o200k tokens, whole request)", ["Page", "First", "After a step", "A part"]);
    let mut pages = bench.saved_pages()?;
    pages.push(SavedPage { name: "elsewhere".to_owned(), html: "<h1>Elsewhere</h1>".to_owned() });
    let site = serve_pages(&pages);
    pages.pop();
    let mut largest = 0;
    for (position, page) in pages.iter().enumerate() {
        let (other, url) = (format!("/{}", pages.len()), site.url(&format!("/{position}")));
        let open = |url: &str| Reply::call("open", json!({"url": url}));
        let script = [open(&other), open(&url), Reply::call("read_more", json!({"part": 2})), Reply::done("")];
        let model = Model::replies(script);
        succeeded(sandbox().model(&model).run(&["run", TASK, "--url", &url]))?;
        let [first, _, after_step, part] = &model.prompts()[..] else {
            return Err(Error::Wrong(format!("the model was not asked four times on {}", page.name)));
        };
        ensure(after_step.text().contains("navigated to"), || format!("the prompt on {} told of no step", page.name))?;
        let sizes = [first, after_step, part].map(|prompt| tokens(&prompt.body.to_string()));
        largest = sizes.iter().copied().fold(largest, usize::max);
        table.row([page.name.clone()].into_iter().chain(sizes.iter().map(usize::to_string)));
    }
    table.target(&format!("at most {budget} tokens"), largest, largest <= budget);

    Ok(table)
}

pub fn measure_ranking(bench: &Bench) -> Result<Table> {
    let budget = ModelSettings::LOCAL_PROMPT;
    let mut table = Table::new("Ranking for the prompt", ["Instruction whose element is not shown"]);
    let folder = bench.picks.as_ref().ok_or(Error::NoInput("a corpus with --picks"))?;
    let mut cases = read_cases(folder)?;
    cases.retain(|(case, _)| !case.refs.is_empty());
    let mut shown = 0;
    for (case, snapshot) in &cases {
        let situation = Situation {
            skipped: &[],
            picture: None,
            goal: &Goal::Instruction(case.instruction.clone()),
            snapshot,
            dialog: None,
            history: &[],
            secret_names: &[],
            knowledge: "",
            hints: &[],
            remark: None,
            sign_in: None,
        };
        let prompt = prompt_for(&situation, budget).map_err(|error| Error::Wrong(error.message))?.to_string();
        if case.refs.iter().any(|reference| prompt.contains(&format!("[ref={reference}]"))) {
            shown += 1;
        } else {
            table.row([&case.instruction]);
        }
    }
    let share = 100.0 * real(shown) / real(cases.len());
    table.target(
        "the right element in 98% of prompts",
        format!("{shown} of {}, {share:.1}%", cases.len()),
        share >= 98.0,
    );
    Ok(table)
}
