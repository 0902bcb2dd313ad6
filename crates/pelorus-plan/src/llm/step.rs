//! Writes the prompt for one decision: the goal, the steps so far, and how the page took the last one.

use pelorus_aria::{SnapshotOptions, estimate_tokens};
use pelorus_core::{Action, Goal, PlanError, Situation, Step, Term, Vocabulary, placeholder, tools::ToolSpec};
use serde_json::json;

use super::{
    reader::{Draft, Reader},
    tools::{self, Control},
};
use crate::{
    model::Request,
    page::{Excerpt, Interest, Share},
    prompts::render,
    text::{clip, first_lines},
};

/// However long the rest of the prompt is, the diff may have this many tokens.
const SMALLEST_DIFF: usize = 150;

/// Tokens kept back for the address of the page.
const URL_LINE: usize = 100;

/// A model can change no setting, and is shown the page unasked.
struct ModelTerms;

impl Vocabulary for ModelTerms {
    fn name(&self, term: &Term) -> Option<String> {
        (*term == Term::Dialog).then(|| "the `dialog` tool".to_owned())
    }
}

/// The words of the goal, whatever its kind.
pub(crate) fn goal_text(goal: &Goal) -> &str {
    let (Goal::Reach(text) | Goal::Task(text) | Goal::Instruction(text)) = goal;
    text
}

pub(super) fn request(
    situation: &Situation<'_>,
    reader: &Reader,
    by_schema: bool,
    budget: usize,
) -> Result<Request, PlanError> {
    let (kind, controls) = match situation.goal {
        Goal::Reach(_) => ("reach", &["stop"][..]),
        Goal::Instruction(_) => ("instruction", &["stop"][..]),
        Goal::Task(_) => ("task", &["stop", "done", "note"][..]),
    };
    let last = situation.history.last();
    let mut context = json!({
        "goal": {"kind": kind, "text": goal_text(situation.goal)},
        "placeholders": situation.secret_names.iter().map(|name| placeholder(name)).collect::<Vec<_>>(),
        "knowledge": situation.knowledge.trim(),
        "hints": situation.hints,
        "history": history(situation.history, budget / 10),
        "remark": situation.remark.map(|remark| clip(remark, 400)),
        "last": last.map(|last| json!({"branch": branch(last), "text": ""})),
        "dialog": situation.dialog.map(|dialog| clip(&dialog.to_string(), 400).into_owned()),
    });
    let wanted = format!("{} {}", goal_text(situation.goal), situation.hints.join(" "));
    let acted_on = last.and_then(|last| last.action.as_ref()?.refs().pop());
    let mut draft = Draft {
        system: render("system.md", &context)?,
        user: render("step.md", &context)?,
        tools: tools(controls),
        by_schema,
        snapshot: situation.snapshot,
        options: SnapshotOptions::default(),
        interest: Interest { text: &wanted, last: acted_on },
        spent: acted_on.filter(|_| last.is_some_and(is_spent)),
    };
    if let Some(last) = last {
        // The diff may have all that the page leaves, and a third of the room in any case.
        let room = draft.room(budget);
        let page =
            Excerpt::whole(draft.snapshot, &draft.options, room).map_or(room, |page| estimate_tokens(&page.text));
        let fair_share = if matches!(reader.share(), Share::Part(_)) { room / 12 } else { room / 3 };
        let error = last.error.iter().map(|error| format!("{}: {}", error.code, error.words(&ModelTerms)));
        let reaction = Some(&last.reaction).filter(|reaction| !reaction.is_empty()).map(ToString::to_string);
        let text = error.chain(reaction).collect::<Vec<_>>().join("\n");
        context["last"]["text"] =
            first_lines(&text, (room - page).saturating_sub(URL_LINE).max(fair_share).max(SMALLEST_DIFF)).into();
        draft.user = render("step.md", &context)?;
    }
    reader.complete(draft, budget)
}

/// Small models repeat themselves. A field that has just taken its text, or a dead end, needs no second go.
fn is_spent(step: &Step) -> bool {
    let took_text = matches!(step.action, Some(Action::Fill { .. })) && step.reaction.notices.is_empty();
    step.error.is_none() && (took_text || step.reaction.is_empty())
}

fn tools(controls: &[&str]) -> Vec<ToolSpec> {
    let mut tools = [Control::tools(controls), tools::actions()].concat();
    // A small model leans to the first tools that it is shown, so those are the ones most often right.
    tools
        .sort_by_key(|tool| ["fill", "click", "done"].iter().position(|name| *name == tool.name).unwrap_or(usize::MAX));
    tools
}

/// The file of `prompts/retry/` that says what to make of the step. Only facts choose it.
fn branch(step: &Step) -> &'static str {
    match (&step.error, step.reaction.is_empty()) {
        (_, false) => "reacted",
        (Some(_), true) => "not-done",
        (None, true) => "unchanged",
    }
}

/// A line for each of the latest steps that fit in `room` tokens.
fn history(steps: &[Step], room: usize) -> String {
    let line = |(index, step): (usize, &Step)| {
        // An error's advice was for the step after it, and would mislead now.
        let outcome = match step.error_code() {
            Some(code) => format!(" (not done: {code})"),
            None if step.reaction.is_empty() => " (no effect)".to_owned(),
            None => String::new(),
        };
        format!("{}. {}{outcome}\n", index + 1, clip(&step.line, 160))
    };
    let mut spent = 0;
    let fits = |line: &String| {
        spent += estimate_tokens(line);
        spent <= room
    };
    let latest: Vec<String> = steps.iter().enumerate().rev().map(line).take_while(fits).collect();
    latest.into_iter().rev().collect()
}
