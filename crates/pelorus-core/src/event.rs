//! The one event stream. Terminal, JSON, JUnit, run logs and reports are all views of it.

use serde::{Deserialize, Serialize};

use crate::{
    Action, Code, CrawlSummary, Failure, PageLog, Point, Problem, Query, Reaction, Remedy, Stop, StopKind, Usage,
    Vault, Vocabulary, remedy::append_advice,
};

/// Something that happened in a job. No event holds a secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// Work on a URL or task began.
    Started {
        /// Where it starts.
        url: String,
        /// The task, if it is one, less what reads as a password. Only the verdict's copy is sure to have none.
        task: Option<String>,
    },
    /// A step was done, or refused.
    Step(Step),
    /// The loop stopped for the user, who may yet let it go on.
    Stopped(Stop),
    /// Something worth telling that is no step, such as a session being saved.
    Note {
        /// One line.
        text: String,
    },
    /// What the page was taken for, and why.
    Assessed {
        /// The page's address.
        url: String,
        /// The facts that counted, one to a line.
        reasons: Vec<String>,
    },
    /// A console error or a failed request.
    PageLog(PageLog),
    /// A picture of the page.
    Screenshot {
        /// The PNG, in base64.
        png: String,
    },
    /// Work on the URL or task ended.
    Finished(Verdict),
    /// A crawl has found more pages to probe on this one.
    Found {
        /// How many.
        pages: usize,
    },
    /// A crawl has ended.
    Crawled(CrawlSummary),
}

impl Event {
    /// Moves any remedy into its message, in the words of one interface.
    pub fn word_remedy(&mut self, vocabulary: &dyn Vocabulary) {
        match self {
            Self::Step(Step { error: Some(error), .. }) => error.word_remedy(vocabulary),
            Self::Stopped(stop) => stop.word_remedy(vocabulary),
            Self::Finished(verdict) => verdict.word_remedy(vocabulary),
            _ => {}
        }
    }
}

/// Takes events as they happen.
pub trait EventSink: Send + Sync {
    /// `job` is the position of the URL or task among those of the run, whose events may interleave.
    fn emit(&self, job: usize, event: &Event);
}

/// One step of the loop.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Who decided it.
    pub planner: String,
    /// Such as `CLICK role:button "Subscribe"`.
    pub line: String,
    /// The action, unless the step only looked, or the planner's reply was unusable.
    pub action: Option<Action>,
    /// For each of the action's elements, the point at which it was acted on, if one was given. Its line tells of them.
    #[serde(skip)]
    pub points: Vec<Option<Point>>,
    /// What a step that only looked has asked.
    #[serde(skip)]
    pub query: Option<Query>,
    /// How the page answered.
    pub reaction: Reaction,
    /// What a step that only looked has found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// Why it was not done.
    #[serde(default, with = "crate::failure::stored")]
    pub error: Option<Failure>,
    /// The time to decide and to act.
    pub duration_ms: u64,
    /// What deciding cost.
    pub usage: Usage,
}

impl Step {
    /// The code of its error.
    pub fn error_code(&self) -> Option<Code> {
        self.error.as_ref().map(|error| error.code)
    }

    /// What came of it, unless it failed: its output, or how the page answered.
    pub fn result(&self) -> Option<String> {
        self.error.is_none().then(|| self.output.clone().unwrap_or_else(|| self.reaction.to_string()))
    }

    /// Masks what it holds of its planner's words. Its reaction comes masked from the driver.
    pub fn mask(&mut self, vault: &Vault) {
        let text = match &mut self.action {
            Some(
                Action::Open { url: text }
                | Action::Fill { text, .. }
                | Action::Type { text, .. }
                | Action::Wait { text },
            ) => Some(text),
            Some(Action::Dialog { text, .. }) => text.as_mut(),
            _ => None,
        };
        let error = self.error.as_mut().map(|error| &mut error.message);
        [&mut self.line].into_iter().chain(&mut self.output).chain(error).chain(text).for_each(|text| vault.mask(text));
    }
}

/// How work on a URL or task ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The page settled on the target.
    Reached,
    /// The task was carried out.
    Done,
    /// Only the user can fix things.
    Stopped,
    /// Anything else.
    #[default]
    Failed,
}

/// The result for one URL or task, as `--json` prints it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Verdict {
    /// How it ended.
    pub outcome: Outcome,
    /// The URL asked for.
    pub url: String,
    /// Where the browser ended.
    pub final_url: String,
    /// The HTTP status of that page.
    pub status: Option<u16>,
    /// Why it did not succeed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// A name for that reason that programs can rely on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<Code>,
    /// What to do next, until an interface has put that into `reason`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Remedy>,
    /// What sort of help a stop needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<StopKind>,
    /// Whether pelorus itself could not do its job.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fault: bool,
    /// The task, with every secret masked that is known by its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// The answer to a task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// How the page answered the last step, if it did not succeed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The trouble that the page had, with the most serious first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
    /// The page on which a crawl found the link to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found_on: Option<String>,
    /// Remarks, such as that credentials went unused.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// When the session that it saved runs out, in RFC 3339, if its cookies or tokens say so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_expires: Option<String>,
    /// How many steps were taken.
    pub steps: u32,
    /// What was spent on models.
    #[serde(flatten)]
    pub usage: Usage,
    /// How long it took.
    pub duration_ms: u64,
}

impl Verdict {
    /// These facts, as those of a URL or task that failed.
    #[must_use]
    pub fn failed(self, Failure { code, message, remedy }: Failure) -> Self {
        let (outcome, fault) = (Outcome::Failed, code.is_fault());
        Self { outcome, reason: Some(message), code: Some(code), remedy, fault, ..self }
    }

    /// Moves the remedy into the reason, in the words of one interface.
    pub fn word_remedy(&mut self, vocabulary: &dyn Vocabulary) {
        if let Some(reason) = &mut self.reason {
            append_advice(reason, &mut self.remedy, vocabulary);
        }
    }

    /// 0 if it succeeded, 1 if the site, the page or the task said no, 2 if pelorus could not work.
    pub fn exit_code(&self) -> u8 {
        match self.outcome {
            Outcome::Reached | Outcome::Done => 0,
            Outcome::Stopped | Outcome::Failed => 1 + u8::from(self.fault),
        }
    }
}
