//! The picker as a planner: for one instruction, and for a list of them.

use async_trait::async_trait;
use pelorus_aria::Snapshot;
use pelorus_core::{Action, Decision, Goal, Plan, PlanError, Planner, Situation, Step};
use serde_json::json;

use super::items::Items;
use crate::{
    Model,
    jev::JevPlanner,
    llm::LlmPlanner,
    pick,
    picker::{command, tokenize},
    prompts::render,
};

const PICKER: &str = "picker";

/// Decides the first step of a goal that is one instruction.
pub(crate) struct PickerPlanner;

#[async_trait]
impl Planner for PickerPlanner {
    fn name(&self) -> &'static str {
        PICKER
    }

    async fn plan(&mut self, situation: &Situation<'_>) -> Result<Plan, PlanError> {
        let instruction = situation.goal.text();
        let refusal = situation.history.iter().find_map(|step| step.error.as_ref().filter(|_| step.planner == PICKER));
        let refusal = refusal.map(|error| error.message.as_str());
        Ok(match decide(instruction, refusal, situation) {
            Ok(action) => Plan::of([Decision::Act(action)]),
            Err(reason) => Plan::pass_because(format!("can't do {instruction:?}: {reason}")),
        })
    }
}

fn decide(instruction: &str, refusal: Option<&str>, situation: &Situation<'_>) -> Result<Action, String> {
    if let Some(refusal) = refusal {
        return Err(refusal.to_owned());
    }
    let Some(dialog) = situation.dialog else {
        return pick(instruction, situation.snapshot).map_err(|abstention| abstention.to_string());
    };
    let answer = command(&tokenize(instruction)).filter(|action| matches!(action, Action::Dialog { .. }));
    answer.ok_or_else(|| format!("{dialog} is open; first \"accept the dialog\" or \"dismiss the dialog\""))
}

/// Works through a list. An instruction that the picker can't do goes to Jev, and then to the
/// language model until that calls it done.
pub(crate) struct ListPlanner {
    items: Items,
    jev: Option<JevPlanner>,
    llm: Option<LlmPlanner>,
    next: usize,
    /// Why the picker's action for the next item was refused.
    refusal: Option<String>,
    state: State,
    answer: Option<String>,
    decider: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Picking,
    /// The language model has begun on the next item.
    Helped,
    /// The rest of the task is for the planners below.
    Retired,
}

impl ListPlanner {
    pub fn new(items: Items, model: Option<&Model>) -> Self {
        let (jev, llm) = (model.and_then(JevPlanner::new), model.map(LlmPlanner::new));
        Self { items, jev, llm, next: 0, refusal: None, state: State::Picking, answer: None, decider: PICKER }
    }

    fn advance(&mut self) {
        self.next += 1;
        self.refusal = None;
        self.state = State::Picking;
    }

    async fn ask_llm(&mut self, item: &str, situation: &Situation<'_>) -> Result<Plan, PlanError> {
        let context = json!({"number": self.next + 1, "item": item, "items": self.items.texts});
        let goal = Goal::Task(render("list-item.md", context)?.trim_end().to_owned());
        self.decider = LlmPlanner::NAME;
        match &mut self.llm {
            Some(llm) => llm.plan(&Situation { goal: &goal, ..*situation }).await,
            None => Ok(Plan::pass()),
        }
    }
}

#[async_trait]
impl Planner for ListPlanner {
    fn name(&self) -> &str {
        self.decider
    }

    async fn plan(&mut self, situation: &Situation<'_>) -> Result<Plan, PlanError> {
        let mut plan = Plan::pass();
        while plan.decisions.is_empty() && self.state != State::Retired {
            let Some(item) = self.items.texts.get(self.next).cloned() else {
                // If the loop goes on after this, the list was not enough.
                self.state = State::Retired;
                plan.decisions.push(Decision::Done(self.answer.take()));
                break;
            };
            if self.state == State::Picking {
                match decide(&item, self.refusal.as_deref(), situation) {
                    Ok(action) => {
                        self.decider = PICKER;
                        plan.decisions.push(Decision::Act(action));
                        break;
                    }
                    Err(reason) if self.llm.is_none() => {
                        return Ok(Plan::pass_because(format!(
                            "can't do instruction {}, {item:?}: {reason}",
                            self.next + 1
                        )));
                    }
                    // A sentence that the picker can't even begin may be no list at all.
                    Err(_) if self.next == 0 && !self.items.is_marked => {
                        self.state = State::Retired;
                        break;
                    }
                    Err(_) => {}
                }
                if let Some(jev) = self.jev.as_mut().filter(|_| self.refusal.is_none()) {
                    let choice = jev.plan(&Situation { goal: &Goal::Instruction(item.clone()), ..*situation }).await?;
                    plan.usage += choice.usage;
                    if !choice.decisions.is_empty() {
                        (self.decider, plan.decisions) = (JevPlanner::NAME, choice.decisions);
                        break;
                    }
                }
                self.state = State::Helped;
            }
            let help = self.ask_llm(&item, situation).await?;
            plan.usage += help.usage;
            plan.decisions = help.decisions;
            // Its "done" is for this item. After actions, it counts only once those have run.
            match plan.decisions.iter().position(|decision| matches!(decision, Decision::Done(_))) {
                Some(0) => {
                    if let Some(Decision::Done(answer)) = plan.decisions.drain(..).next() {
                        self.answer = answer.or(self.answer.take());
                    }
                    self.advance();
                }
                Some(done) => plan.decisions.truncate(done),
                None if plan.decisions.is_empty() => break,
                None => {}
            }
        }
        Ok(plan)
    }

    fn observe(&mut self, before: &Snapshot, step: &Step, after: &Snapshot) {
        if let Some(llm) = &mut self.llm {
            llm.observe(before, step, after);
        }
        match (self.state, &step.error) {
            (State::Picking, None) if step.planner == self.decider => self.advance(),
            (State::Picking, Some(error)) if step.planner == self.decider => self.refusal = Some(error.message.clone()),
            // A model that runs ahead must not have its work done a second time.
            (State::Helped, None) => {
                let following = self.items.texts.get(self.next + 1).and_then(|item| pick(item, before).ok());
                self.next += usize::from(following.is_some() && following == step.action);
            }
            _ => {}
        }
    }
}
