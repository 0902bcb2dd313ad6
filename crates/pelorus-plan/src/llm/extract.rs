//! Has a model read data off a page, and checks it against the user's schema.

use jsonschema::Validator;
use pelorus_aria::{Snapshot, SnapshotOptions};
use pelorus_core::{Code, PlanError, Usage, tools::ToolSpec};
use serde_json::{Value, json};

use super::{
    reader::{Draft, Reader},
    schema_reply,
    tools::Control,
};
use crate::{
    Model,
    model::{Call, Content, Request},
    page::Interest,
    prompts::render,
    text::clip,
};

/// A list that lacks the rows which were not shown is wrong, so a page gets this many decisions' budgets.
const BUDGETS: usize = 8;
const LARGEST_PROMPT: usize = 96_000;
const REPLY_TOKENS: u32 = 32_000;
const MOST_CALLS: usize = 12;
const MOST_FAULTS: usize = 3;

/// Why no data was extracted.
#[derive(Debug, thiserror::Error)]
pub enum ExtractError {
    /// The user's schema is not one.
    #[error("the schema is not a valid JSON Schema: {0}")]
    Schema(String),
    /// The model could not be asked.
    #[error(transparent)]
    Model(#[from] PlanError),
    /// The model says that the page does not have the data.
    #[error("nothing was extracted: {0}")]
    Absent(String),
    /// The model kept answering with something unusable.
    #[error("the model gave no usable answer: {0}; reword the request or loosen the schema")]
    Unusable(String),
}

impl ExtractError {
    /// A name for the kind of error that programs can rely on.
    pub fn code(&self) -> Code {
        match self {
            Self::Schema(_) => Code::InvalidSchema,
            Self::Model(error) => error.code,
            Self::Absent(_) => Code::ExtractAbsent,
            Self::Unusable(_) => Code::ExtractInvalid,
        }
    }
}

/// A JSON Schema that extracted data must fit.
#[derive(Debug)]
pub struct AnswerSchema {
    source: Value,
    validator: Validator,
}

impl AnswerSchema {
    /// Compiles the schema. It may refer to its own parts, but to no file or address.
    pub fn new(source: Value) -> Result<Self, ExtractError> {
        let validator = jsonschema::validator_for(&source).map_err(|error| ExtractError::Schema(error.to_string()))?;
        Ok(Self { source, validator })
    }

    fn check(&self, answer: Value) -> Result<Value, String> {
        let describe = |error: jsonschema::ValidationError<'_>| {
            format!("{} at \"{}\"", clip(&error.to_string(), 200), error.instance_path())
        };
        let faults: Vec<String> = self.validator.iter_errors(&answer).take(5).map(describe).collect();
        if faults.is_empty() { Ok(answer) } else { Err(format!("it does not fit the schema: {}", faults.join("; "))) }
    }
}

impl Model {
    /// Reads `what` off the page, as JSON that fits `schema`.
    pub async fn extract(
        &self,
        what: &str,
        schema: Option<&AnswerSchema>,
        snapshot: &Snapshot,
    ) -> Result<(Value, Usage), ExtractError> {
        let mut reader = Reader::default();
        let mut usage = Usage::default();
        let mut faults: Vec<String> = Vec::new();
        let budget = self.prompt_tokens().saturating_mul(BUDGETS).min(LARGEST_PROMPT).max(self.prompt_tokens());
        for _ in 0..MOST_CALLS {
            let source = schema.map(|schema| schema.source.to_string());
            let context = json!({"what": what, "schema": source, "fault": faults.last()});
            let write = |budget| {
                let draft = Draft {
                    system: render("extract-system.md", ())?,
                    goal: String::new(),
                    user: render("extract.md", &context)?,
                    tools: [vec![answer_tool(schema, self.replies_by_schema())], Control::tools(&["stop", "note"])]
                        .concat(),
                    by_schema: self.replies_by_schema(),
                    snapshot,
                    options: SnapshotOptions { urls: true, max_name_length: 0, ..SnapshotOptions::default() },
                    interest: Interest { text: what, last: None },
                    spent: None,
                };
                Ok(Request { reply_tokens: REPLY_TOKENS, ..reader.complete(draft, budget)? })
            };
            let reply = self.ask(budget, write).await?;
            usage += reply.usage;
            let answer = match schema_reply::with_call_in_text(reply.content) {
                Content::Calls(calls) => match answer_in(calls, &mut reader)? {
                    Some(answer) => answer,
                    None => continue,
                },
                Content::Text(text) => schema_reply::json_in(&text).ok_or_else(|| "it held no call of done".to_owned()),
                Content::Unusable(flaw) => Err(flaw.to_owned()),
                Content::Refused(words) => return Err(ExtractError::Absent(format!("the model declined: {words:?}"))),
            };
            match answer.and_then(|answer| fit(answer, schema)) {
                Ok(answer) => return Ok((answer, usage)),
                Err(fault) if faults.len() + 1 == MOST_FAULTS => return Err(ExtractError::Unusable(fault)),
                Err(fault) => faults.push(fault),
            }
        }
        Err(ExtractError::Unusable(format!("it was still reading after {MOST_CALLS} calls")))
    }
}

/// `done`, with the user's schema for its answer.
fn answer_tool(schema: Option<&AnswerSchema>, by_schema: bool) -> ToolSpec {
    let mut answer = schema.and_then(|schema| schema.source.as_object().cloned()).unwrap_or_default();
    answer.remove("$schema");
    if answer.is_empty() && by_schema {
        // Providers refuse to enforce a schema that admits anything. JSON in a string is read as JSON.
        answer.insert("type".into(), "string".into());
    }
    let mut parameters = serde_json::Map::new();
    // References start at the root, which is now the tool's.
    parameters.extend(["$defs", "definitions"].into_iter().filter_map(|key| answer.remove_entry(key)));
    parameters.insert("type".into(), "object".into());
    parameters.insert("properties".into(), json!({"answer": answer}));
    parameters.insert("required".into(), json!(["answer"]));
    ToolSpec { name: "done".to_owned(), description: "Return the data, as JSON".to_owned(), parameters }
}

/// The answer among the calls or what is wrong with them, or `None` if they only read on.
fn answer_in(calls: Vec<Call>, reader: &mut Reader) -> Result<Option<Result<Value, String>>, ExtractError> {
    for call in calls {
        match Control::read(&call) {
            // Some models put the data's own fields where `answer` belongs.
            _ if call.name == "done" => {
                let bare = Some(&call.arguments).filter(|bare| bare.as_object().is_some_and(|bare| !bare.is_empty()));
                let answer = call.arguments.get("answer").or(bare).cloned();
                return Ok(Some(answer.ok_or_else(|| "done had no answer".to_owned())));
            }
            Some(Ok(Control::Stop { reason, .. })) => return Err(ExtractError::Absent(reason)),
            Some(Ok(Control::Note { text })) => reader.note(&text),
            Some(Ok(Control::ReadMore { search, part })) => reader.read_more(search, part),
            Some(Err(fault)) => return Ok(Some(Err(fault))),
            Some(Ok(_)) | None => {
                return Ok(Some(Err(format!("there is no tool named {:?}", call.name))));
            }
        }
    }
    Ok(None)
}

/// The answer as the schema wants it. Models often send their JSON as a string.
fn fit(answer: Value, schema: Option<&AnswerSchema>) -> Result<Value, String> {
    let inner = answer.as_str().and_then(schema_reply::json_in);
    match schema {
        None => Ok(inner.filter(|inner| inner.is_object() || inner.is_array()).unwrap_or(answer)),
        Some(schema) => schema.check(answer).or_else(|fault| inner.map_or(Err(fault), |inner| schema.check(inner))),
    }
}
