//! The templates of `prompts/`, built into the binary.

use std::sync::LazyLock;

use minijinja::{Environment, syntax::SyntaxConfig, value::Serde};
use pelorus_core::{Code, PlanError};
use regex::Regex;
use serde::Serialize;

macro_rules! embed {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("../prompts/", $name)))),*] };
}

const SOURCES: &[(&str, &str)] = &embed![
    "check.md",
    "extract.md",
    "extract-system.md",
    "goal.md",
    "jev.md",
    "list-item.md",
    "page.md",
    "reply-schema.md",
    "retry/not-done.md",
    "retry/reacted.md",
    "retry/unchanged.md",
    "step.md",
    "system.md",
    "untrusted.md",
];

static TEMPLATES: LazyLock<Result<Environment<'static>, minijinja::Error>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_syntax(SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build()?);
    templates.add_filter("untrusted", |text: String| untrusted(&text));
    SOURCES.iter().try_for_each(|(name, source)| templates.add_template(name, source))?;
    Ok(templates)
});

#[expect(clippy::expect_used, reason = "the pattern is a constant")]
static TAG_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)untrusted[^a-z]*page[^a-z]*data").expect("a valid pattern"));

/// Marks text as the site's. The tag's name is taken out of the text, so the text can't close it.
fn untrusted(text: &str) -> String {
    format!("<untrusted_page_data>\n{}\n</untrusted_page_data>", TAG_NAME.replace_all(text.trim_end(), "[tag]"))
}

pub(crate) fn render(name: &str, context: impl Serialize) -> Result<String, PlanError> {
    let broken = |error: &minijinja::Error| PlanError {
        code: Code::PromptTemplate,
        remedy: None,
        message: format!("the prompt {name} is broken, which is a bug in pelorus: {error}"),
    };
    let template = TEMPLATES.as_ref().map_err(broken)?.get_template(name);
    template.and_then(|template| template.render(Serde(context))).map_err(|error| broken(&error))
}
