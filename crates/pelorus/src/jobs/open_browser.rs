//! A browser that stays open between commands.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use pelorus_aria::SnapshotOptions;
use pelorus_browser::{Browser, Context};
use pelorus_core::{Action, Driver, Goal, Reaction, Step, StorageState, Verdict};
use pelorus_navigator::Attempts;
use pelorus_plan::AnswerSchema;
use serde_json::Value;

use super::{
    attend::Errand,
    capture::{Capture, Source},
    session_file,
    tabs::Tabs,
};
use crate::{Error, Pelorus, browsers::RunningBrowser};

/// A browser that stays open between commands. After a stop its page stays as it is, and it
/// remembers the sign-ins that did not get in, whoever submitted them.
pub struct OpenBrowser {
    pelorus: Pelorus,
    browser: RunningBrowser,
    tabs: Tabs,
    /// Made on first use, since a context must know the home that its headers go to.
    page: Option<(Context, Driver)>,
    /// Waits for that first use.
    session: Option<StorageState>,
    attempts: Attempts,
}

impl Pelorus {
    /// Starts a browser that stays open, with the session of the settings loaded.
    pub async fn start(&self) -> Result<OpenBrowser, Error> {
        let session = session_file::read(self.settings().session.as_deref())?;
        let browser = RunningBrowser::start(self.settings()).await?;
        Ok(OpenBrowser {
            pelorus: self.clone(),
            browser,
            tabs: Tabs::new(self, None),
            page: None,
            session,
            attempts: Attempts::default(),
        })
    }
}

impl OpenBrowser {
    /// Binds the credentials to this URL's site, unless they are bound already. Until then they go
    /// only to trusted hosts. Call it with a URL that the user gave, never with a model's.
    pub fn set_home(&mut self, url: &str) -> Result<(), Error> {
        let url = self.pelorus.resolve(url)?;
        let was_bound = self.tabs.scope.home().is_some();
        self.tabs.set_home(&self.pelorus, &url);
        if let Some((_, driver)) = self.page.as_mut().filter(|_| !was_bound) {
            driver.scope_mut().set_home(&url);
        }
        Ok(())
    }

    /// Takes the settings of a later command. The browser's own options, the home, and the secrets
    /// that it does not replace all stay.
    pub fn reconfigure(&mut self, pelorus: Pelorus) {
        self.tabs.secrets.absorb(pelorus.vault());
        self.tabs.scope.add_hosts(pelorus.scope());
        if let Some((_, driver)) = &mut self.page {
            driver.scope_mut().add_hosts(pelorus.scope());
        }
        self.pelorus = pelorus;
    }

    /// The driver of the current tab, for snapshots and whatever else needs no guard.
    pub async fn driver(&mut self) -> Result<&mut Driver, Error> {
        self.parts().await.map(|parts| parts.driver)
    }

    async fn parts(&mut self) -> Result<Parts<'_>, Error> {
        let (_, driver) = match &mut self.page {
            Some(page) => page,
            unmade => {
                let made = self.tabs.first(&self.browser, self.session.take().as_ref()).await;
                unmade.insert(
                    made.map_err(|error| session_file::blame(self.pelorus.settings().session.as_deref(), error))?,
                )
            }
        };
        driver.read_with(self.pelorus.settings().snapshot.clone());
        Ok(Parts {
            pelorus: &self.pelorus,
            browser: &self.browser,
            tabs: &self.tabs,
            driver,
            attempts: &mut self.attempts,
        })
    }

    /// Opens a URL of any scheme, after loading the session in that file if it exists.
    pub async fn open(&mut self, url: &str, session: Option<&Path>) -> Result<Reaction, Error> {
        let url = self.pelorus.resolve(url)?;
        if let Some(state) = session_file::read(session)? {
            self.session = None;
            let loaded = self.driver().await?.load_storage_state(&state).await;
            loaded.map_err(|error| session_file::blame(session, error))?;
        }
        self.perform(Action::Open { url: url.into() }).await.map(|step| step.reaction)
    }

    /// Does the user's own action, with placeholders filled in.
    pub async fn perform(&mut self, action: Action) -> Result<Step, Error> {
        let started = Instant::now();
        let Parts { driver, attempts, .. } = self.parts().await?;
        let bound = driver.bind(action.clone()).await?;
        let reaction = attempts.perform(driver, &bound).await?;
        let duration_ms = u64::try_from(started.elapsed().as_millis()).unwrap_or(u64::MAX);
        let mut step = Step {
            planner: "user".to_owned(),
            line: bound.to_string(),
            action: Some(action),
            reaction,
            duration_ms,
            ..Step::default()
        };
        step.mask(driver.vault());
        Ok(step)
    }

    /// Does the action of a program that may be obeying a page: it opens only http and https
    /// addresses, and uploads only the files of [`Settings::allow_files`](crate::Settings::allow_files).
    pub async fn perform_untrusted(&mut self, action: Action) -> Result<Step, Error> {
        let action = match action {
            Action::Open { url } => Action::Open { url: self.pelorus.resolve(&url)?.into() },
            action => action,
        };
        self.perform(self.pelorus.rules().bounds.admit_from_caller(action)?).await
    }

    /// Reaches the URL, signing in where needed, and writes the session of the settings.
    pub async fn navigate(&mut self, url: &str) -> Result<Verdict, Error> {
        let errand = Errand::reach(0, &self.pelorus.resolve_target(url)?, &self.tabs);
        self.work_on(errand.with_recipe(&self.pelorus)?).await
    }

    /// Carries out a task, from the page at `url` or else from the current one.
    pub async fn run(&mut self, task: &str, url: Option<&str>) -> Result<Verdict, Error> {
        let url = url.map(|url| self.pelorus.resolve_target(url)).transpose()?;
        let errand = Errand {
            number: 0,
            goal: Goal::Task(self.tabs.secrets.masked_task(task)),
            url,
            recipe: None,
            spent: Duration::ZERO,
        };
        self.work_on(errand.with_recipe(&self.pelorus)?).await
    }

    /// Carries out one instruction on the current page.
    pub async fn act(&mut self, instruction: &str) -> Result<Verdict, Error> {
        let goal = Goal::Instruction(self.tabs.secrets.masked_task(instruction));
        self.work_on(Errand { number: 0, goal, url: None, recipe: None, spent: Duration::ZERO }).await
    }

    async fn work_on(&mut self, errand: Errand) -> Result<Verdict, Error> {
        let Parts { pelorus, browser, tabs, driver, attempts } = self.parts().await?;
        if matches!(errand.goal, Goal::Reach(_)) {
            // A verdict must not depend on what a snapshot is set to leave out.
            driver.read_with(SnapshotOptions::default());
        }
        errand.announce(pelorus, tabs);
        let attended = pelorus.attend(&errand, driver, attempts, tabs).await;
        let mut verdict = attended.verdict;
        if let Some(path) =
            pelorus.settings().session.as_deref().filter(|_| attended.ending.is_success() && errand.url.is_some())
        {
            let capture = Capture {
                pelorus,
                browser,
                tabs,
                path,
                proof: attended.proof.as_ref(),
                number: 0,
                spent: attended.spent,
                spare: None,
            };
            verdict = capture.keep(Source::Open(driver), verdict).await;
        }
        Ok(pelorus.finish(0, verdict))
    }

    /// Asks the model for `what` on the current page, as JSON that fits `schema`.
    pub async fn extract(&mut self, what: &str, schema: Option<Value>) -> Result<Value, Error> {
        let model = self.pelorus.model().ok_or(Error::NoModel)?.clone();
        let schema = schema.map(AnswerSchema::new).transpose()?;
        let driver = self.driver().await?;
        let snapshot = driver.current().await?;
        let what = driver.vault().masked(what);
        Ok(model.extract(&what, schema.as_ref(), &snapshot).await?.0)
    }

    /// Writes the session as it is now.
    pub async fn save(&mut self, path: &Path) -> Result<(), Error> {
        let state = self.driver().await?.storage_state().await?;
        Ok(session_file::write(path, &state)?)
    }

    /// Replaces every secret that the browser has been given or has met in `text` with its placeholder.
    pub fn mask(&self, text: &mut String) {
        self.tabs.secrets.mask(text);
    }

    /// Whether the browser is still there.
    pub fn is_alive(&self) -> bool {
        self.browser.is_alive()
    }

    /// Ends the browser, or only its own tabs in one that pelorus did not start.
    pub async fn close(&self) {
        self.browser.close().await;
    }
}

/// The browser's parts, borrowed side by side.
struct Parts<'a> {
    pelorus: &'a Pelorus,
    browser: &'a Browser,
    tabs: &'a Tabs,
    driver: &'a mut Driver,
    attempts: &'a mut Attempts,
}
