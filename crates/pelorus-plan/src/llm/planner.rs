//! The last rung of the ladder: a language model decides.

use async_trait::async_trait;
use pelorus_aria::Snapshot;
use pelorus_core::{Decision, Plan, PlanError, Planner, Query, Situation, Step, Stop, StopKind};
use serde_json::Value;

use super::{
    reader::Reader,
    repeats, schema_reply,
    step::{self, Abilities, ROOMY_BUDGET},
    tools::{self, Control},
};
use crate::{
    Model,
    model::{Call, Content, request_body},
    text::clip,
};

/// How many replies in a row may only read or take notes. After that the loop gets a step to count.
const MOST_READS: usize = 6;

pub(crate) struct LlmPlanner {
    model: Model,
    reader: Reader,
}

impl LlmPlanner {
    pub const NAME: &'static str = "llm";

    pub fn new(model: &Model) -> Self {
        Self { model: model.clone(), reader: Reader::default() }
    }

    /// What the call decides. Reading on and taking a note decide nothing.
    fn decide(&mut self, call: Call, page: &Snapshot) -> Option<Decision> {
        let Some(control) = Control::read(&call) else {
            return Some(tools::action(call, page).unwrap_or_else(|error| Decision::Invalid(error.to_string())));
        };
        match control {
            Ok(Control::Stop { reason, kind }) => return Some(Decision::Stop(tools::stop(reason, kind))),
            Ok(Control::Done { answer }) => {
                return Some(Decision::Done(answer.map(plain).filter(|text| !text.is_empty())));
            }
            Ok(Control::Find { text }) => return Some(Decision::Query(Query::Find(text))),
            Ok(Control::Read { r#ref, offset }) => {
                let target = r#ref.and_then(|target| target.parse().ok());
                return Some(Decision::Query(Query::Read { target, offset: offset.unwrap_or_default() }));
            }
            Ok(Control::Screenshot) => return Some(Decision::Query(Query::Picture)),
            Ok(Control::Note { text }) => self.reader.note(&text),
            Ok(Control::ReadMore { search, part }) => self.reader.read_more(search, part),
            Err(error) => return Some(Decision::Invalid(error)),
        }
        None
    }
}

fn plain(answer: Value) -> String {
    match answer {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

#[async_trait]
impl Planner for LlmPlanner {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    async fn plan(&mut self, situation: &Situation<'_>) -> Result<Plan, PlanError> {
        let mut plan = Plan::pass();
        for _ in 0..MOST_READS {
            let write = |budget| step::request(situation, &self.reader, Abilities::of(&self.model), budget);
            let reply = self.model.ask(self.model.prompt_tokens(), write).await?;
            plan.usage += reply.usage;
            plan.decisions = match schema_reply::with_call_in_text(reply.content) {
                Content::Calls(calls) => {
                    calls.into_iter().filter_map(|call| self.decide(call, situation.snapshot)).collect()
                }
                Content::Text(text) => {
                    vec![Decision::Invalid(format!("the reply held no tool call, only {:?}", clip(text.trim(), 200)))]
                }
                Content::Unusable(flaw) => vec![Decision::Invalid(flaw.to_owned())],
                Content::Refused(words) => {
                    let reason = format!("the model declined to answer: {:?}", clip(&words, 200));
                    vec![Decision::Stop(Stop::new(StopKind::Blocked, reason))]
                }
            };
            let sends_again = |first| repeats::sends_again(first, situation.history, situation.snapshot);
            if self.model.prompt_tokens() < ROOMY_BUDGET && plan.decisions.first().is_some_and(sends_again) {
                plan.decisions =
                    vec![Decision::Invalid("that click has just sent its request, so it is not made again".to_owned())];
            }
            if !plan.decisions.is_empty() {
                return Ok(plan);
            }
        }
        plan.decisions = vec![Decision::Invalid(format!("{MOST_READS} replies in a row only read or took notes"))];
        Ok(plan)
    }

    fn observe(&mut self, _before: &Snapshot, step: &Step, _after: &Snapshot) {
        if step.error.is_none() {
            self.reader.lose_place();
        }
    }
}

/// The messages and tools that a model would be sent in this situation, as a chat-completions request.
pub fn prompt_for(situation: &Situation<'_>, prompt_tokens: usize) -> Result<Value, PlanError> {
    let abilities = Abilities { by_schema: false, takes_images: true };
    Ok(request_body("model", &step::request(situation, &Reader::default(), abilities, prompt_tokens)?))
}
