//! A browser that stays open between commands.

use std::{collections::HashSet, path::Path, time::Instant};

use pelorus_core::{Action, Driver, Goal, Locator, Point, Reaction, Step, Verdict, fold_third_parties};
use pelorus_navigator::Attempts;
use pelorus_plan::{AnswerSchema, Recorder, row_to_hover};
use serde_json::Value;

use super::{
    job::JobSpec,
    runner::{Runner, TabUse},
    tab_factory::TabFactory,
};
use crate::{
    Error, Pelorus,
    storage::{SessionStore, file, has_credentials},
};

/// A browser that stays open between commands. After a stop its page stays as it is, and it
/// remembers the sign-ins that did not get in, whoever submitted them.
pub struct OpenBrowser {
    runner: Runner,
    recorder: Recorder,
    /// The lines that terse views have shown since the last `open` step.
    pub(crate) shown_lines: HashSet<String>,
}

impl Pelorus {
    /// Starts a browser that stays open, with the session of the settings loaded.
    pub async fn start(&self) -> Result<OpenBrowser, Error> {
        let store = SessionStore::open(self.settings().session.as_deref())?;
        let runner = Runner::start(self, TabFactory::new(self, None), store).await?;
        Ok(OpenBrowser { runner, recorder: Recorder::default(), shown_lines: HashSet::new() })
    }
}

impl OpenBrowser {
    /// Binds the credentials to this URL's site, unless they are bound already. Until then they go
    /// only to trusted hosts. Call it with a URL that the user gave, never with a model's.
    pub fn set_home(&mut self, url: &str) -> Result<(), Error> {
        let url = self.runner.pelorus.resolve(url)?;
        self.runner.set_home(&url);
        Ok(())
    }

    /// Takes the settings of a later command. The browser's own options, the home, and the secrets
    /// that it does not replace all stay.
    pub fn reconfigure(&mut self, pelorus: Pelorus) {
        self.runner.reconfigure(pelorus);
    }

    /// The driver of the current tab, for snapshots and whatever else needs no guard.
    pub async fn driver(&mut self) -> Result<&mut Driver, Error> {
        let options = self.runner.pelorus.settings().snapshot.clone();
        let driver = self.runner.driver().await?;
        driver.read_with(options);
        Ok(driver)
    }

    /// Opens a URL of any scheme, after loading the session in that file if it exists.
    pub async fn open(&mut self, url: &str, session: Option<&Path>) -> Result<Reaction, Error> {
        let url = self.runner.pelorus.resolve(url)?;
        if let Some(file) = session {
            self.runner.load_session(file).await?;
        }
        let opened = self.perform(Action::Open { url: url.to_string() }).await;
        self.recorder.restart(url.into());
        opened.map(|step| step.reaction)
    }

    /// Does the user's own action, with placeholders filled in.
    pub async fn perform(&mut self, action: Action) -> Result<Step, Error> {
        self.perform_at(action, Vec::new()).await
    }

    /// The same, with the point of the viewport at which to act on each element, as on a canvas.
    pub async fn perform_at(&mut self, mut action: Action, points: Vec<Option<Point>>) -> Result<Step, Error> {
        // The browser has a working folder of its own. A path that can't be made absolute is refused there.
        if let Action::Upload { files, .. } = &mut action {
            for file in files {
                *file = std::path::absolute(&file).unwrap_or_else(|_| file.clone());
            }
        }
        let started = Instant::now();
        let driver = self.driver().await?;
        let mut bound = driver.bind(action).await?;
        bound.points.clone_from(&points);
        let before = driver.last_snapshot();
        let action = bound.for_the_record(driver.vault(), &before);
        let mut reaction = self.runner.perform(&bound).await?;
        fold_third_parties(&mut reaction.notices, &self.driver().await?.location().url);
        let duration_ms = u64::try_from(started.elapsed().as_millis()).unwrap_or(u64::MAX);
        let mut step = Step {
            planner: "user".to_owned(),
            line: bound.to_string(),
            action: Some(action),
            points,
            reaction,
            duration_ms,
            ..Step::default()
        };
        step.mask(&self.runner.tabs.vault);
        let after = self.runner.driver().await?.last_snapshot();
        self.recorder.push(before, &step, after);
        Ok(step)
    }

    /// Points at the row that the action's target names, if its control is not there without that.
    pub(crate) async fn reveal(&mut self, action: &Action<Locator>) -> Result<(), Error> {
        let [Locator::Words(words)] = action.targets()[..] else { return Ok(()) };
        if !words.contains(" in ") {
            return Ok(());
        }
        // If any of this fails, the action itself will say what is amiss.
        let page = self.driver().await?.current().await.ok();
        if let Some(r#ref) = page.and_then(|page| row_to_hover(words, action.target_use(), &page)) {
            _ = self.perform_at(Action::Hover { r#ref }, Vec::new()).await;
        }
        Ok(())
    }

    /// Does the action of a program that may be obeying a page: it opens only http and https
    /// addresses, and uploads only the files of [`Settings::allow_files`](crate::Settings::allow_files).
    pub async fn perform_untrusted(&mut self, action: Action) -> Result<Step, Error> {
        let action = match action {
            Action::Open { url } => Action::Open { url: self.runner.pelorus.resolve(&url)?.into() },
            action => action,
        };
        self.perform(self.runner.pelorus.rules().bounds.admit_from_caller(action)?).await
    }

    /// Reaches the URL, signing in where needed, and writes the session of the settings.
    pub async fn navigate(&mut self, url: &str) -> Result<Verdict, Error> {
        let url = self.runner.pelorus.resolve_target(url)?;
        self.work_on(JobSpec::reach(0, &url, &self.runner.tabs.vault).first(&self.runner.pelorus)?).await
    }

    /// Carries out a task, from the page at `url` or else from the current one. An empty task is that of the recipe.
    pub async fn run(&mut self, task: &str, url: Option<&str>) -> Result<Verdict, Error> {
        let url = url.map(|url| self.runner.pelorus.resolve_target(url)).transpose()?;
        let goal = Goal::Task(self.runner.tabs.vault.masked_task(task));
        self.work_on(JobSpec::new(goal, url).first(&self.runner.pelorus)?).await
    }

    /// Carries out one instruction on the current page.
    pub async fn act(&mut self, instruction: &str) -> Result<Verdict, Error> {
        self.work_on(JobSpec::new(Goal::Instruction(self.runner.tabs.vault.masked_task(instruction)), None)).await
    }

    async fn work_on(&mut self, spec: JobSpec) -> Result<Verdict, Error> {
        // A later command may name another file than the one that the browser started with.
        if let Some(file) = self.runner.pelorus.settings().session.clone()
            && spec.url.is_some()
            && !self.runner.store.is_kept_in(&file)
        {
            self.runner.load_session(&file).await?;
        }
        if let Some(url) = &spec.url {
            self.recorder.restart(url.to_string());
        }
        self.runner.work_on(&JobSpec { recorder: Some(self.recorder.clone()), ..spec }, TabUse::Stays).await
    }

    /// Asks the model for `what` on the current page, as JSON that fits `schema`.
    pub async fn extract(&mut self, what: &str, schema: Option<Value>) -> Result<Value, Error> {
        let model = self.runner.pelorus.model().ok_or(Error::NoModel)?.clone();
        let schema = schema.map(AnswerSchema::new).transpose()?;
        let driver = self.driver().await?;
        let snapshot = driver.current().await?;
        let what = driver.vault().masked(what);
        Ok(model.extract(&what, schema.as_ref(), &snapshot).await?.0)
    }

    /// Writes the steps since the last `open` as a recipe, and returns a note for the user.
    pub fn record(&self, path: &Path) -> Result<String, Error> {
        Ok(self.recorder.write(path, &self.runner.tabs.vault)?)
    }

    /// Writes the session as it is now, unless that would replace another kind of file, or a login with a state that has none.
    pub async fn save(&mut self, path: &Path) -> Result<(), Error> {
        let state = self.driver().await?.storage_state().await?;
        let old = if path.is_file() { file::read(path)? } else { None };
        if old.as_ref().is_some_and(has_credentials) && (!has_credentials(&state) || self.shows_login().await?) {
            return Err(Error::LoggedOut { path: path.to_owned() });
        }
        file::write(path, state, old.as_ref())?;
        Ok(())
    }

    async fn shows_login(&mut self) -> Result<bool, Error> {
        let (pelorus, mut attempts) = (self.runner.pelorus.clone(), Attempts::default());
        let (spec, driver) = (JobSpec::new(Goal::Instruction(String::new()), None), self.driver().await?);
        let mut looker = spec.navigator(driver, &mut attempts, pelorus.rules(), pelorus.events.as_ref(), Vec::new());
        Ok(looker.shows_login().await)
    }

    /// Replaces every secret that the browser has been given or has met in `text` with its placeholder.
    pub fn mask(&self, text: &mut String) {
        self.runner.tabs.vault.mask(text);
    }

    /// Adds the requests that have ended to the HAR file of the settings. Closing does so too.
    pub async fn archive(&mut self) {
        self.runner.archive(false).await;
    }

    /// Whether a login has been submitted that did not get in.
    pub fn has_failed_login(&self) -> bool {
        self.runner.has_failed_login()
    }

    /// Whether the browser is still there.
    pub fn is_alive(&self) -> bool {
        self.runner.browser.is_alive()
    }

    /// Ends the browser, or only its own tabs in one that pelorus did not start. If the site has replaced a token of the
    /// session that was loaded, its file gets the new one.
    pub async fn close(&mut self) {
        self.runner.archive(true).await;
        self.runner.keep_replaced_tokens().await;
        self.runner.browser.close().await;
    }
}
