//! Writes the prompt for one decision: the goal, the steps so far, and how the page took the last one.

use base64::{Engine, prelude::BASE64_STANDARD};
use pelorus_aria::{SnapshotOptions, estimate_tokens};
use pelorus_core::{Decision, Goal, PlanError, Situation, Step, Term, Vocabulary, placeholder, tools::ToolSpec};
use serde_json::json;

use super::{
    history::history,
    reader::{Draft, Reader},
    repeats,
    tools::{self, Control},
};
use crate::{
    Model,
    model::Request,
    page::{Excerpt, Interest, Share},
    prompts::render,
    text::{clip, first_lines},
};

/// Beside the whole page, a longer diff would only repeat it.
const LARGEST_DIFF_BESIDE_PAGE: usize = 600;

/// Below this budget, there is no room for what a query would bring.
const TIGHT_BUDGET: usize = 3000;

/// A model with this budget is taken for one that can use longer instructions. One more tool then costs less than a list
/// of tools that changes, and so can't be cached.
pub(super) const ROOMY_BUDGET: usize = 8000;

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

/// What a model can be asked for.
#[derive(Clone, Copy)]
pub(super) struct Abilities {
    /// It replies with one call that a schema constrains.
    pub by_schema: bool,
    pub takes_images: bool,
}

impl Abilities {
    pub fn of(model: &Model) -> Self {
        Self { by_schema: model.replies_by_schema(), takes_images: model.takes_images() }
    }
}

pub(super) fn request(
    situation: &Situation<'_>,
    reader: &Reader,
    abilities: Abilities,
    budget: usize,
) -> Result<Request, PlanError> {
    let kind = match situation.goal {
        Goal::Reach(_) => "reach",
        Goal::Instruction(_) => "instruction",
        Goal::Task(_) => "task",
    };
    // The history has the answer to a query.
    let last = situation.history.last().filter(|last| last.output.is_none());
    let skipped: Vec<String> = situation.skipped.iter().map(tools::describe).collect();
    let picture = situation.picture.filter(|_| abilities.takes_images);
    let mut context = json!({
        "goal": {"kind": kind, "text": situation.goal.text()},
        "by_schema": abilities.by_schema,
        "is_roomy": budget >= ROOMY_BUDGET,
        "placeholders": situation.secret_names.iter().map(|name| placeholder(name)).collect::<Vec<_>>(),
        "knowledge": situation.knowledge.trim(),
        "hints": situation.hints,
        "skipped": first_lines(&skipped.join("\n"), budget / 20),
        "only_done_was_skipped": matches!(situation.skipped, [Decision::Done(_)]),
        "remark": situation.remark.map(|remark| clip(remark, 400)),
        "last": last.map(|last| json!({"branch": branch(last), "text": ""})),
        "dialog": situation.dialog.map(|dialog| clip(&dialog.to_string(), 400).into_owned()),
        "picture": situation.picture.map(|_| if picture.is_some() { "shown" } else { "refused" }),
    });
    let wanted = format!("{} {}", situation.goal.text(), situation.hints.join(" "));
    let acted_on = situation.history.iter().rev().find_map(|step| step.action.as_ref()).and_then(|it| it.refs().pop());
    let mut draft = Draft {
        system: render("system.md", &context)?,
        goal: render("goal.md", &context)?,
        user: render("step.md", &context)?,
        tools: tools(situation.goal, abilities, budget),
        by_schema: abilities.by_schema,
        snapshot: situation.snapshot,
        options: SnapshotOptions::default(),
        interest: Interest { text: &wanted, last: acted_on },
        spent: repeats::spent(situation.history),
    };
    let room = draft.room(budget);
    let page = Excerpt::whole(draft.snapshot, &draft.options, room).map(|page| estimate_tokens(&page.text));
    let is_paging = matches!(reader.share(), Share::Part(_));
    // The history may have two thirds of the room for what was just read. Else it takes no more than a fifth from the page.
    let has_read = situation.history.iter().rev().take(3).any(|step| step.output.is_some()) && !is_paging;
    let beside_page = room.saturating_sub(page.unwrap_or(room) + URL_LINE + SMALLEST_DIFF);
    let for_history = beside_page.max(if has_read { room * 2 / 3 } else { room / 5 });
    let steps = history(situation.history, for_history, page.is_some_and(|page| page <= room / 3));
    let room = room.saturating_sub(estimate_tokens(&steps));
    context["history"] = steps.into();
    if let Some(last) = last {
        let share = match page.and_then(|page| room.checked_sub(page + URL_LINE)) {
            Some(spare) => spare.min(LARGEST_DIFF_BESIDE_PAGE),
            None if is_paging => room / 12,
            None => room / 3,
        };
        context["last"]["text"] = first_lines(&outcome(last), share.max(SMALLEST_DIFF)).into();
    }
    draft.user = render("step.md", &context)?;
    Ok(Request { picture: picture.map(|png| BASE64_STANDARD.encode(png)), ..reader.complete(draft, budget)? })
}

/// The step's error, and how the page answered. The diff to a new page would be that page again.
fn outcome(step: &Step) -> String {
    let error = step.error.iter().map(|error| format!("{}: {}", error.code, error.words(&ModelTerms)));
    let notices = step.reaction.notices.iter().map(ToString::to_string);
    let diff = match &step.reaction.diff {
        diff if diff.is_whole_page() => Some("(a new page, which is below)".to_owned()),
        diff => (!diff.is_empty()).then(|| diff.to_string()),
    };
    error.chain(notices).chain(diff).collect::<Vec<_>>().join("\n")
}

fn tools(goal: &Goal, abilities: Abilities, budget: usize) -> Vec<ToolSpec> {
    let is_task = matches!(goal, Goal::Task(_));
    let can_query = !abilities.by_schema && goal.task().is_some() && budget >= TIGHT_BUDGET;
    let controls = [
        ("stop", true),
        ("done", is_task),
        ("note", is_task),
        ("find", can_query),
        ("read", can_query),
        ("screenshot", can_query && abilities.takes_images),
        ("read_more", budget >= ROOMY_BUDGET),
    ];
    let controls: Vec<&str> =
        controls.into_iter().filter_map(|(name, is_offered)| is_offered.then_some(name)).collect();
    let mut tools = [Control::tools(&controls), tools::actions()].concat();
    // A small model leans to the first tools that it is shown, so those are the ones most often right.
    tools.sort_by_key(|tool| match tool.name.as_str() {
        "fill" => 0,
        "click" => 1,
        "done" => 2,
        "find" | "read" | "screenshot" => 4,
        _ => 3,
    });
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
