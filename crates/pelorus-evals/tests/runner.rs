//! The eval runner can fail: it sees a wrong click whatever the planner claims, and names the regression.
#![cfg(test)]

use pelorus_testkit::{Model, Output, Pelorus, Reply};

fn evals(sandbox: &Pelorus, args: &[&str]) -> Output {
    sandbox.program(env!("CARGO_BIN_EXE_pelorus-evals"), args).run()
}

/// Plays one task with a model that clicks `button` and then claims success.
fn play(sandbox: &Pelorus, button: &'static str, out: &str) -> Output {
    let model = Model::start(move |prompt| if prompt.index == 0 { prompt.click(button) } else { Reply::done("Done") });
    let task = ["run", "tasks", "--only", "paraphrases/throw-away", "--out", out];
    evals(sandbox, &[&task[..], &["--model", "scripted", "--", "--model-url", &model.url()]].concat()).exits(0)
}

#[test]
fn a_wrong_click_fails_the_task_and_is_named_as_a_regression() {
    let sandbox = Pelorus::new();
    play(&sandbox, "Discard", "right.jsonl").says("1 of 1").says("llm 100%").says("2040");
    play(&sandbox, "Save draft", "wrong.jsonl").says("0 of 1").says("click Save draft");
    evals(&sandbox, &["summary", "wrong.jsonl"]).exits(0).says("0 of 1");
    let comparison = evals(&sandbox, &["compare", "right.jsonl", "wrong.jsonl"]);
    comparison.exits(1).says("paraphrases/throw-away | REGRESSION").says("0 of 1, 1 wrong");
    evals(&sandbox, &["compare", "wrong.jsonl", "right.jsonl"]).exits(0).says("better");
}

#[test]
fn a_missed_target_is_exit_1() {
    let sandbox = Pelorus::new();
    let header = r#"{"version":1,"pelorus":"0.1.0","finished":"2030-01-01T00:00:00Z","planner":"embedded"}"#;
    let episode = r#"{"set":"tasks","task":"a","miss":"wrong row","wrong_actions":1,"actions":{"picker":1},"ms":9}"#;
    sandbox.write("run.jsonl", format!("{header}\n{episode}\n"));
    evals(&sandbox, &["summary", "run.jsonl"]).exits(1).says("NOT MET: Local tasks, no wrong action");
}

#[test]
fn results_that_cannot_be_read_and_a_filter_that_fits_nothing_are_exit_2() {
    let sandbox = Pelorus::new();
    sandbox.write("notes.txt", "not results");
    evals(&sandbox, &["summary", "notes.txt"]).exits(2).says("notes.txt");
    evals(&sandbox, &["run", "--only", "no-such-task"]).exits(2).says("no-such-task");
}
