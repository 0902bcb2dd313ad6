//! What a navigator tells of its work.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use pelorus_core::{Event, Outcome, Verdict};

use super::{ending::Ending, state::Navigator};

/// A failure is reported within two seconds of the deadline, picture or not.
const TIME_FOR_A_PICTURE: Duration = Duration::from_millis(900);

pub(super) fn milliseconds(time: Duration) -> u64 {
    u64::try_from(time.as_millis()).unwrap_or(u64::MAX)
}

impl Navigator<'_> {
    /// How the page answered the last step that it had a say in.
    pub fn last_answer(&self) -> Option<String> {
        self.transcript.steps.iter().rfind(|step| step.error.is_none()).map(|step| step.reaction.to_string())
    }

    /// Emits the page's log, and a picture if it failed, and gives the result.
    pub async fn conclude(&mut self, ending: &Ending) -> Verdict {
        for entry in self.driver.take_log() {
            self.emit(&Event::PageLog(entry));
        }
        let task = self.job.goal.task().map(|task| self.driver.vault().task_for_display(task));
        let verdict = Verdict { task, ..self.verdict(ending) };
        if !ending.is_success()
            && verdict.status.is_some()
            && let Ok(Ok(png)) = tokio::time::timeout(TIME_FOR_A_PICTURE, self.driver.screenshot(None)).await
        {
            self.emit(&Event::Screenshot { png: BASE64_STANDARD.encode(png) });
        }
        verdict
    }

    fn verdict(&mut self, ending: &Ending) -> Verdict {
        let location = self.transcript.location.clone().unwrap_or_else(|| self.driver.location());
        let secrets = self.driver.vault();
        let url = self.job.url.as_ref().map_or(location.url.as_str(), |url| url.as_str());
        let facts = Verdict {
            url: secrets.masked(url),
            final_url: secrets.masked(location.url.as_str()),
            status: location.status,
            diff: if ending.is_success() { None } else { self.last_answer() },
            problems: self.problems(),
            notes: self.transcript.notes.clone(),
            steps: u32::try_from(self.transcript.steps.len()).unwrap_or(u32::MAX),
            usage: self.transcript.usage,
            duration_ms: milliseconds(self.job.spent),
            ..Verdict::default()
        };
        ending.verdict(facts)
    }
}

impl Ending {
    /// `facts`, with this as their outcome.
    pub fn verdict(&self, facts: Verdict) -> Verdict {
        match self.clone() {
            Self::Reached => Verdict { outcome: Outcome::Reached, ..facts },
            Self::Done(answer) => Verdict { outcome: Outcome::Done, answer, ..facts },
            Self::Stopped(need) => Verdict {
                outcome: Outcome::Stopped,
                reason: Some(need.stop.reason),
                code: Some(need.code),
                remedy: need.stop.remedy,
                kind: Some(need.stop.kind),
                ..facts
            },
            Self::Failed(failure) => facts.failed(failure),
        }
    }
}
