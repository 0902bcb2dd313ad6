//! What a planner is asked, and what it may answer.

use std::fmt;

use async_trait::async_trait;
use pelorus_aria::Snapshot;
use serde::{Deserialize, Serialize};

use crate::{Action, Code, Dialog, Failure, Locator, Remedy, SignInForm, Step, Vocabulary, remedy::append_advice};

/// One rung of the ladder: it decides the next move, or passes to the planner after it.
#[async_trait]
pub trait Planner: Send {
    /// The name under which its steps are recorded. It is read after each plan.
    fn name(&self) -> &str;

    /// Decides, or passes with a plan that has no decisions.
    async fn plan(&mut self, situation: &Situation<'_>) -> Result<Plan, PlanError>;

    /// Shows it a step that any planner decided, done or refused, with the page on either side.
    fn observe(&mut self, _before: &Snapshot, _step: &Step, _after: &Snapshot) {}
}

/// What the loop is after.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Be on this URL, signing in if needed. Code decides when that holds.
    Reach(String),
    /// Carry out a task of any number of steps, and say `done`.
    Task(String),
    /// Carry out one instruction.
    Instruction(String),
}

impl Goal {
    /// Its words or its URL.
    pub fn text(&self) -> &str {
        let (Self::Reach(text) | Self::Task(text) | Self::Instruction(text)) = self;
        text
    }

    /// The user's words, if it is a task or an instruction.
    pub fn task(&self) -> Option<&str> {
        match self {
            Self::Task(text) | Self::Instruction(text) => Some(text),
            Self::Reach(_) => None,
        }
    }
}

/// All that a planner may know. It holds no secret.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    /// What the loop is after.
    pub goal: &'a Goal,
    /// The page now; while a dialog is open, as it was before.
    pub snapshot: &'a Snapshot,
    /// The dialog that waits for an answer.
    pub dialog: Option<&'a Dialog>,
    /// The steps so far, refused ones included.
    pub history: &'a [Step],
    /// The names that may be written as `{{name}}`.
    pub secret_names: &'a [String],
    /// The user's knowledge files that match this page.
    pub knowledge: &'a str,
    /// What the user has added since the start.
    pub hints: &'a [String],
    /// Why the goal does not hold yet, as code sees it, such as that the target answered 403.
    pub remark: Option<&'a str>,
    /// The sign-in form that stands in the way.
    pub sign_in: Option<&'a SignInForm>,
    /// The decisions of the last plan that were not carried out.
    pub skipped: &'a [Decision],
    /// The PNG that the last plan asked for.
    pub picture: Option<&'a [u8]>,
}

/// A planner's answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// What to do, in order. None at all passes to the next planner.
    pub decisions: Vec<Decision>,
    /// What the answer cost, even if it is a pass.
    pub usage: Usage,
    /// Why it passed. If every planner passes, the first such reason is given to the user.
    pub passed_because: Option<Failure>,
}

impl Plan {
    /// Leaves the decision to the next planner.
    pub fn pass() -> Self {
        Self::default()
    }

    /// Leaves the decision to the next planner, and says why.
    pub fn pass_because(reason: impl Into<String>) -> Self {
        Self { passed_because: Some(Failure::new(Code::NoDecision, reason.into())), ..Self::default() }
    }

    /// This pass, with what the user can do about it.
    #[must_use]
    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { passed_because: self.passed_because.map(|reason| reason.with_remedy(remedy)), ..self }
    }

    /// Decisions that cost nothing.
    pub fn of(decisions: impl IntoIterator<Item = Decision>) -> Self {
        Self { decisions: decisions.into_iter().collect(), ..Self::default() }
    }
}

/// One move.
#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// Act on the page.
    Act(Action),
    /// Act on elements that are looked up when its turn comes, and so need not be on the page yet.
    ActOn(Action<Locator>),
    /// Look at the page. The answer becomes the output of a step.
    Query(Query),
    /// The task is finished, with this answer if it asked for one.
    Done(Option<String>),
    /// Only the user can fix things.
    Stop(Stop),
    /// The reply could not be used, for this reason. Nothing runs, and the planner is told.
    Invalid(String),
}

/// A question to the page, which changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    /// The places that hold this text.
    Find(String),
    /// The main content, or that of an element, as Markdown.
    Read {
        /// The element.
        target: Option<Locator>,
        /// How many lines to skip.
        offset: usize,
    },
    /// A picture of the viewport, with secrets covered.
    Picture,
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Find(text) => write!(f, "FIND {text:?}"),
            Self::Read { target, offset } => {
                f.write_str("READ")?;
                target.iter().try_for_each(|target| write!(f, " {:?}", target.to_string()))?;
                if *offset > 0 { write!(f, " from line {offset}") } else { Ok(()) }
            }
            Self::Picture => f.write_str("SCREENSHOT"),
        }
    }
}

/// A reason to hand over to the user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stop {
    /// What is wrong.
    pub reason: String,
    /// What sort of help is needed.
    pub kind: StopKind,
    /// What to do next, where that takes a setting or a command.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Remedy>,
}

impl Stop {
    /// A stop with no remedy.
    pub fn new(kind: StopKind, reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), kind, remedy: None }
    }

    /// Moves the remedy into the reason, in the words of one interface.
    pub fn word_remedy(&mut self, vocabulary: &dyn Vocabulary) {
        append_advice(&mut self.reason, &mut self.remedy, vocabulary);
    }
}

/// What sort of help a stop needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopKind {
    /// The credentials are missing or were refused.
    Credentials,
    /// Something that only the user knows is missing.
    MissingKnowledge,
    /// The page wants a person.
    Captcha,
    /// An error or a rule blocks the way.
    Blocked,
    /// Anything else.
    #[default]
    Other,
}

/// What was spent on models.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// Answered requests to a model.
    pub model_calls: u32,
    /// Tokens read, cached ones included.
    pub input_tokens: u64,
    /// Tokens written, reasoning included.
    pub output_tokens: u64,
    /// US dollars, where the provider says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.model_calls = self.model_calls.saturating_add(other.model_calls);
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
        self.cost_usd = self.cost_usd.into_iter().chain(other.cost_usd).reduce(|sum, cost| sum + cost);
    }
}

/// A planner could not work at all, as when its model can't be reached. The job ends with exit 2.
pub type PlanError = Failure;
