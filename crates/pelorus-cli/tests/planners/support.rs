//! A small form, and a task on it that only a model can do.

use pelorus_plan::ADDRESS_VARIABLES;
use pelorus_testkit::{Model, Output, Pelorus, Site};

pub const TASK: &str = "Get me on the mailing list as ada@example.test";

pub const FORM: &str = r#"<h1>News</h1>
    <label>Email <input id=email></label>
    <button onclick="report('subscribed ' + email.value); result.textContent = 'Thank you'">Subscribe</button>
    <button>Dead end</button>
    <button onclick="result.textContent = 'Zorp 9 applies here'">Preview</button>
    <p id=result></p>"#;

pub fn run(pelorus: &Pelorus, task: &str, site: &Site, more: &[&str]) -> Output {
    pelorus.run(&[&["run", task, "--url", &site.url("/")], more].concat())
}

/// Runs [`TASK`] with `--json`.
pub fn run_with(model: &Model, site: &Site, more: &[&str]) -> Output {
    run(&Pelorus::new().model(model), TASK, site, &[&["--json"], more].concat())
}

/// A pelorus for which every provider's address is the mock's, so that no test can reach a real one.
pub fn with_providers_at(mock: &Model) -> Pelorus {
    ADDRESS_VARIABLES.iter().fold(Pelorus::new(), |pelorus, variable| pelorus.env(variable, mock.site().url("")))
}
