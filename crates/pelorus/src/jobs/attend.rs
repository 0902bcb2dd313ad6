//! Runs the loop for one URL or task, with the planners and the user at hand.

use std::time::Duration;

use pelorus_core::{Code, Driver, Event, Goal, PASSWORD, Planner, Verdict};
use pelorus_navigator::{Attempts, Ending, Job, Navigator, Need};
use pelorus_plan::{RecipeFile, SignInPlanner, ladder};
use url::Url;

use super::{tabs::Tabs, window};
use crate::{Error, Help, HelpRequest, Pelorus};

/// One URL or task, ready to be worked on.
pub(super) struct Errand {
    pub number: usize,
    pub goal: Goal,
    pub url: Option<Url>,
    pub recipe: Option<RecipeFile>,
    pub spent: Duration,
}

impl Errand {
    pub fn reach(number: usize, url: &Url, tabs: &Tabs) -> Self {
        let goal = Goal::Reach(tabs.secrets.masked(url.as_str()));
        Self { number, goal, url: Some(url.clone()), recipe: None, spent: Duration::ZERO }
    }

    pub fn with_recipe(self, pelorus: &Pelorus) -> Result<Self, Error> {
        let recipe = pelorus.settings().recipe.as_deref().map(|path| RecipeFile::open(path, &self.goal)).transpose()?;
        Ok(Self { recipe, ..self })
    }

    /// As the loop takes it, with no planners: the page is only looked at.
    pub fn job<'a>(&self, pelorus: &'a Pelorus) -> Job<'a> {
        Job {
            goal: self.goal.clone(),
            url: self.url.clone(),
            planners: Vec::new(),
            events: pelorus.events.as_ref(),
            number: self.number,
            spent: self.spent,
        }
    }

    pub fn announce(&self, pelorus: &Pelorus, tabs: &Tabs) {
        let task = match &self.goal {
            Goal::Task(task) | Goal::Instruction(task) => Some(task.clone()),
            Goal::Reach(_) => None,
        };
        let url = tabs.secrets.masked(self.url.as_ref().map_or("", Url::as_str));
        pelorus.events.emit(self.number, &Event::Started { url, task });
    }
}

/// What came of an errand.
pub(super) struct Attended {
    pub ending: Ending,
    pub verdict: Verdict,
    /// If it signed in: the page that a capture of that session must reach.
    pub proof: Option<Url>,
    /// It ended at a wall, or half way through a sign-in.
    pub at_sign_in: bool,
    pub spent: Duration,
}

impl Pelorus {
    pub(super) async fn attend(
        &self,
        errand: &Errand,
        driver: &mut Driver,
        attempts: &mut Attempts,
        tabs: &Tabs,
    ) -> Attended {
        let job = Job { planners: self.planners(errand), ..errand.job(self) };
        let mut navigator = Navigator::new(driver, attempts, self.rules(), job);
        let mut ending = loop {
            let ending = navigator.drive().await;
            let Ending::Stopped(need) = &ending else { break ending };
            announce_stop(&navigator, need);
            if !self.ask_for_help(need, errand, &mut navigator, tabs).await {
                break ending;
            }
        };
        let mut notes = Vec::new();
        if let Some(recipe) = errand.recipe.as_ref().filter(|_| ending.is_success()) {
            let answer = if let Ending::Done(answer) = &ending { answer.as_deref() } else { None };
            match recipe.save(answer) {
                Ok(note) => notes.extend(note),
                Err(error) => {
                    ending = Ending::failed(Code::RecipeNotWritten, error.to_string());
                }
            }
        }
        let mut verdict = navigator.conclude(&ending).await;
        verdict.notes.extend(notes);
        let last_page = Url::parse(&navigator.driver().page().location().url).ok();
        // With --expect-url the target may be the sign-in page, and a task may have signed in on its way.
        let target =
            errand.url.clone().filter(|_| self.rules().expect_url.is_none() || !matches!(errand.goal, Goal::Reach(_)));
        let proof =
            target.filter(|_| navigator.has_signed_in_for_target()).or(last_page).filter(|_| navigator.has_signed_in());
        Attended { ending, verdict, proof, at_sign_in: navigator.is_at_sign_in(), spent: navigator.spent() }
    }

    fn planners(&self, errand: &Errand) -> Vec<Box<dyn Planner>> {
        let may_sign_in = !matches!(errand.goal, Goal::Instruction(_));
        let sign_in = may_sign_in.then(|| -> Box<dyn Planner> { Box::new(SignInPlanner::default()) });
        self.plug_ins
            .iter()
            .map(|make| make())
            .chain(ladder(&errand.goal, errand.recipe.as_ref(), sign_in, self.model()))
            .collect()
    }

    /// Whether the user has done something that lets the loop go on.
    async fn ask_for_help(&self, need: &Need, errand: &Errand, navigator: &mut Navigator<'_>, tabs: &Tabs) -> bool {
        let Some(user) = &self.user else { return false };
        let request = HelpRequest {
            stop: need.stop.clone(),
            url: navigator.driver().location().url,
            diff: navigator.last_answer().unwrap_or_default(),
            missing: need.missing.clone(),
            window: window::is_possible(self),
        };
        loop {
            match user.help(&request).await {
                Help::Values(values) => values.into_iter().for_each(|(name, value)| navigator.supply(&name, value)),
                Help::Hint(hint) => navigator.hint(&hint),
                Help::Window => match window::hand_over(self, user.as_ref(), errand, navigator, tabs).await {
                    Ok(finished) => return finished,
                    Err(error) => {
                        navigator.emit(&Event::Note {
                            text: tabs.secrets.masked(format!("the window did not work: {error}")),
                        });
                        continue;
                    }
                },
                Help::Quit => return false,
            }
            return true;
        }
    }

    /// Remarks on credentials that a successful job had no use for.
    pub(super) fn note_unused_credentials(&self, verdict: &mut Verdict) {
        if self.vault().has(PASSWORD) && verdict.exit_code() == 0 {
            verdict.notes.push("the credentials went unused by any sign-in form".to_owned());
        }
    }

    pub(super) fn finish(&self, number: usize, verdict: Verdict) -> Verdict {
        self.events.emit(number, &Event::Finished(verdict.clone()));
        verdict
    }
}

pub(super) fn announce_stop(navigator: &Navigator, need: &Need) {
    tracing::error!(code = need.code.as_str(), "stopped: {}", need.stop.reason);
    navigator.emit(&Event::Stopped(need.stop.clone()));
}
