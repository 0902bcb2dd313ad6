//! Jev, the hosted choice model. It picks among elements that we list, and writes no text, so a
//! value to fill in comes from the instruction, or the step is left to the language model.

use async_trait::async_trait;
use pelorus_aria::Node;
use pelorus_core::{Action, Code, Decision, Goal, Plan, PlanError, Planner, Situation, Usage};
use serde_json::{Map, Value, json};

use crate::{
    Model,
    model::ErrorKind,
    page::{Interest, Layout, rank},
    picker::action_for,
    prompts::render,
    text::{clip, first_lines},
};

/// The thresholds below were chosen for this version. `TYPESAFE_MODEL` names another.
const VERSION: &str = "jev-1.13.0";
const LEAST_CONFIDENCE: f64 = 0.7;

/// Jev takes 255 options, but is surer among fewer.
const MOST_OPTIONS: usize = 100;
const MOST_FAILURES: u8 = 3;

/// Without this option, Jev is sure of the least wrong element.
const NONE: &str = "none";

pub(crate) struct JevPlanner {
    model: Model,
    /// In a row.
    failures: u8,
}

impl JevPlanner {
    pub const NAME: &'static str = "jev";

    /// `None` unless Jev stands in front of this model.
    pub fn new(model: &Model) -> Option<Self> {
        model.jev().map(|_| Self { model: model.clone(), failures: 0 })
    }
}

#[async_trait]
impl Planner for JevPlanner {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    async fn plan(&mut self, situation: &Situation<'_>) -> Result<Plan, PlanError> {
        // What to do about a dialog, a refusal or a step that led nowhere takes judgement.
        let last = situation.history.last();
        let is_stuck = last.is_some_and(|last| last.error.is_some() || last.reaction.is_empty());
        let is_open = situation.dialog.is_none() && !is_stuck && self.failures < MOST_FAILURES;
        let Some(endpoint) = self.model.jev().filter(|_| is_open) else { return Ok(Plan::pass()) };

        let layout = Layout::new(situation.snapshot);
        let goal = situation.goal.text();
        let mut candidates = rank(&layout, Interest { text: goal, last: None });
        let is_control = |node: &Node| node.is_interactive() && (node.clickable || node.role.is_control());
        candidates.retain(|at| is_control(&layout.nodes[*at]) && !layout.nodes[*at].states.disabled);
        candidates.truncate(MOST_OPTIONS);
        candidates.sort_unstable();
        if candidates.is_empty() {
            return Ok(Plan::pass());
        }
        let reply = match endpoint.post(&question(&self.model, situation, &layout, &candidates)?).await {
            Ok(reply) => reply,
            Err(failure) => {
                tracing::warn!("Jev failed ({}); asking the language model", endpoint.describe(&failure));
                let is_final = matches!(failure.kind, ErrorKind::Key | ErrorKind::Quota);
                self.failures = if is_final { MOST_FAILURES } else { self.failures + 1 };
                return Ok(Plan::pass());
            }
        };
        self.failures = 0;

        let count = |name: &str| reply["usage"][name].as_u64().unwrap_or_default();
        let usage = Usage {
            model_calls: 1,
            input_tokens: count("input_tokens"),
            output_tokens: count("output_tokens"),
            cost_usd: reply["usage"]["cost"].as_f64(),
        };
        let answer = &reply["answers"]["target"];
        let is_sure = answer["confidence"].as_f64().is_some_and(|confidence| confidence >= LEAST_CONFIDENCE);
        let choice = answer["choice"].as_str().and_then(|choice| choice.parse().ok()).filter(|_| is_sure);
        let chosen = candidates.into_iter().find(|at| choice.is_some() && layout.nodes[*at].reference == choice);
        let is_new = |action: &Action| situation.history.iter().all(|step| step.action.as_ref() != Some(action));
        // In a task of many steps, no verb or value can be tied to this one.
        let instruction = if matches!(situation.goal, Goal::Instruction(_)) { goal } else { "" };
        let action = chosen.and_then(|position| action_for(instruction, &layout, position)).filter(is_new);
        Ok(Plan { usage, ..Plan::of(action.map(Decision::Act)) })
    }
}

/// Asks Jev, if it stands in front of this model, a question with one right answer.
pub(crate) async fn check(model: &Model) -> Result<(), PlanError> {
    let Some(endpoint) = model.jev() else { return Ok(()) };
    let choice =
        json!({"type": "choice", "instructions": "Which is the goal?", "criteria": {"test": null, NONE: null}});
    let body = json!({"model": model.jev_version().unwrap_or(VERSION), "state": {"goal": "test"}, "questions": {"target": choice}});
    match endpoint.post(&body).await {
        Ok(reply) if reply["answers"]["target"]["choice"].is_string() => Ok(()),
        Ok(_) => Err(PlanError::new(Code::ModelNonsense, "Jev answered with no choice; check TYPESAFE_BASE_URL")),
        Err(error) => {
            let code = if error.kind == ErrorKind::Key { Code::ModelKey } else { Code::ModelRejected };
            let cause = endpoint.describe(&error);
            Err(PlanError::new(code, format!("Jev can't be used ({cause}); check TYPESAFE_API_KEY and TYPESAFE_MODEL")))
        }
    }
}

fn question(
    model: &Model,
    situation: &Situation<'_>,
    layout: &Layout<'_>,
    candidates: &[usize],
) -> Result<Value, PlanError> {
    let option = |at: &usize| Some((layout.nodes[*at].reference?.to_string(), describe(layout, *at).into()));
    let mut criteria: Map<String, Value> = candidates.iter().filter_map(option).collect();
    criteria.insert(NONE.to_owned(), Value::Null);
    let steps: Vec<_> = situation.history.iter().rev().take(20).rev().map(|step| clip(&step.line, 160)).collect();
    let reaction = situation.history.last().map(|last| first_lines(&last.reaction.to_string(), 1000));
    let page = json!({"title": clip(&situation.snapshot.title, 200), "steps_so_far": steps, "last_change": reaction});
    Ok(json!({
        "model": model.jev_version().unwrap_or(VERSION),
        "state": {"goal": situation.goal.text(), "hints": situation.hints, "untrusted_page_data": page},
        "questions": {"target": {"type": "choice", "instructions": render("jev.md", ())?.trim(), "criteria": criteria}},
    }))
}

/// Such as `button "Delete", in the row "Ada | Paid", under "Invoices"`.
fn describe(layout: &Layout<'_>, position: usize) -> String {
    let node = &layout.nodes[position];
    let row: Vec<&str> = layout.row(position).into_iter().map(|at| layout.title(at)).collect();
    let heading = layout.sections(position).first().map(|at| layout.title(*at));
    let parts = [
        Some(format!("{} {:?}", node.role, clip(layout.title(position), 80))),
        node.states.checked.map(|state| format!("{state:?}").to_lowercase()),
        node.value.as_deref().map(|value| format!("holding {:?}", clip(value, 40))),
        (!row.is_empty()).then(|| format!("in the row {:?}", clip(&row.join(" | "), 120))),
        heading.map(|heading| format!("under {:?}", clip(heading, 60))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
