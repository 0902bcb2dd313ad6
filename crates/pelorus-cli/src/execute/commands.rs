//! What each command does on the page, and what it prints.

use std::{
    path::{self, Path},
    time::Duration,
};

use pelorus::{OpenBrowser, Settings};
use pelorus_aria::SnapshotOptions;
use pelorus_core::{Action, Code, Notice, PageError, Reaction, Verdict, read_text, write_atomic};
use serde_json::json;

use super::{Caller, Way};
use crate::{
    cli::{Command, NavigateJob, SnapshotFlags, TaskJob},
    failure::{Exit, Failure},
    output::{Stream, excerpt, junit, one_line, verdict},
    runs,
    vocabulary::CommandLineTerms,
};

const LARGEST_SCHEMA: u64 = 1 << 20;
/// Lets the page give up first, since it knows what it was waiting for.
const GRACE: Duration = Duration::from_secs(1);

/// One command's use of the browser.
pub struct Turn<'a> {
    pub browser: &'a mut OpenBrowser,
    pub caller: &'a Caller,
    /// Whether the browser was open before this command.
    pub was_open: bool,
}

impl Turn<'_> {
    pub async fn run(mut self, command: Command) -> Result<Exit, Failure> {
        let limit = self.limit();
        self.browser.driver().await?.set_timeout(limit);
        // The loop keeps its own deadline, which stands still while the user is being asked.
        let (is_planned, work) = (command.is_planned(), Box::pin(self.dispatch(command)));
        if is_planned { work.await } else { within(limit, work).await }
    }

    pub async fn run_picture(mut self, refs: bool) -> Result<Vec<u8>, Failure> {
        within(self.limit(), self.picture(refs)).await
    }

    fn limit(&self) -> Duration {
        self.caller.config.options.timeout.map_or(Settings::TIMEOUT, |seconds| seconds.0)
    }

    async fn picture(&mut self, refs: bool) -> Result<Vec<u8>, Failure> {
        let driver = self.browser.driver().await?;
        let marks = if refs { Some(driver.current().await?) } else { None };
        Ok(driver.screenshot(marks.as_deref()).await?)
    }

    async fn dispatch(&mut self, command: Command) -> Result<Exit, Failure> {
        match command {
            Command::Navigate(job) => return self.navigate(job).await,
            Command::Run(job) => return self.run_task(job).await,
            Command::Act { instruction } => return self.act(&instruction).await,
            Command::Extract { what, schema } => self.extract(&what, schema.as_deref()).await?,
            Command::Open { url } | Command::Action(Action::Open { url }) => self.open(url).await?,
            Command::Action(action) => self.perform(action).await?,
            Command::Snapshot { from: Some(file), flags } => {
                return crate::offline::snapshot(&file, &self.snapshot_options(&flags), &self.caller.printer);
            }
            Command::Snapshot { from: None, flags } => self.snapshot(&flags).await?,
            Command::Tabs => self.tabs().await?,
            Command::Js { code } => self.evaluate(&code).await?,
            Command::Screenshot { file, refs } => {
                write_atomic(&file, &self.picture(refs).await?)?;
                self.tell_saved(&file);
            }
            Command::Save { file } => self.save(&file).await?,
            Command::Close => {}
        }
        Ok(Exit::Done)
    }

    async fn navigate(&mut self, job: NavigateJob) -> Result<Exit, Failure> {
        if !job.lists.is_empty() || job.shard.is_some() {
            return Err(Failure::usage("--urls and --shard are for `pelorus navigate`, outside the shell"));
        }
        let mut verdicts = Vec::new();
        for url in job.urls {
            let verdict = worded(self.browser.navigate(&url).await?);
            self.tell(&verdict);
            verdicts.push(verdict);
        }
        if !self.caller.printer.json
            && let Ok(page) = self.page_start().await
        {
            self.caller.printer.plain(Stream::Out, &page);
        }
        job.junit.map_or(Ok(()), |path| junit::write(&path, None, &verdicts))?;
        Ok(verdicts.iter().map(Exit::from).max().unwrap_or_default())
    }

    async fn run_task(&mut self, mut job: TaskJob) -> Result<Exit, Failure> {
        let verdict = worded(self.browser.run(&job.task, job.url.as_deref()).await?);
        let exit = self.tell(&verdict);
        self.browser.driver().await?.vault().mask(&mut job.task);
        job.junit.map_or(Ok(()), |path| junit::write(&path, Some(&job.task), &[verdict]))?;
        Ok(exit)
    }

    async fn act(&mut self, instruction: &str) -> Result<Exit, Failure> {
        let verdict = worded(self.browser.act(instruction).await?);
        if self.caller.printer.json || !verdict::is_success(&verdict) || verdict.answer.is_some() {
            self.tell(&verdict);
        }
        Ok(Exit::from(&verdict))
    }

    async fn extract(&mut self, what: &str, schema: Option<&Path>) -> Result<(), Failure> {
        let read = |file: &Path| {
            let invalid = |cause| Failure::new(Code::File, format!("{} is not JSON: {cause}", file.display()));
            serde_json::from_str(&read_text(file, LARGEST_SCHEMA)?).map_err(invalid)
        };
        let value = self.browser.extract(what, schema.map(read).transpose()?).await?;
        self.caller.printer.result(&format!("{value:#}"), &value);
        Ok(())
    }

    async fn open(&mut self, url: String) -> Result<(), Failure> {
        let mut reaction = if self.caller.way == Way::Mcp {
            self.browser.perform_untrusted(Action::Open { url }).await?.reaction
        } else {
            // A new browser has loaded the session, and loading it again unasked would undo newer cookies.
            let session = self.caller.config.flags.session.as_deref().filter(|_| self.was_open);
            self.browser.open(&url, session).await?
        };
        // All of the page is new, so it reads better than its diff. Behind a dialog it can't be read.
        let page = self.page_start().await.unwrap_or_default();
        reaction.diff = page;
        reaction.notices.retain(|notice| !matches!(notice, Notice::Redrawn { .. }));
        if self.caller.printer.json {
            return self.tell_as_json(None, &reaction, "page").await;
        }
        self.caller.printer.plain(Stream::Out, &reaction.to_string());
        Ok(())
    }

    async fn perform(&mut self, mut action: Action) -> Result<(), Failure> {
        if let Action::Upload { files, .. } = &mut action {
            for file in files {
                *file = path::absolute(&file).map_err(|cause| Failure::usage(format!("no file to upload: {cause}")))?;
            }
        }
        let mut step = match self.caller.way {
            Way::Mcp => self.browser.perform_untrusted(action).await?,
            Way::CommandLine | Way::Shell => self.browser.perform(action).await?,
        };
        if self.caller.config.options.downloads.is_none()
            && step.reaction.notices.iter().any(|notice| matches!(notice, Notice::Downloaded { .. }))
        {
            // The browser has made `.pelorus`, without the file that keeps it out of git.
            drop(runs::own_folder());
        }
        step.reaction.diff = excerpt(&step.reaction.diff);
        if self.caller.printer.json {
            return self.tell_as_json(Some(&step.line), &step.reaction, "diff").await;
        }
        self.caller.printer.plain(Stream::Out, &step.line);
        self.caller.printer.diff(Stream::Out, "", &step.reaction.to_string());
        Ok(())
    }

    async fn snapshot(&mut self, flags: &SnapshotFlags) -> Result<(), Failure> {
        let options = self.snapshot_options(flags);
        let snapshot = self.browser.driver().await?.snapshot(&options).await?;
        self.caller.printer.snapshot(&snapshot, &options);
        Ok(())
    }

    fn snapshot_options(&self, flags: &SnapshotFlags) -> SnapshotOptions {
        let mut options = flags.apply(self.caller.config.options.snapshot.clone().unwrap_or_default());
        if self.caller.printer.json {
            options.format = pelorus_aria::Format::Json;
        }
        options
    }

    async fn page_start(&mut self) -> Result<String, Failure> {
        let page = self.browser.driver().await?.current().await?;
        let configured = self.caller.config.options.snapshot.clone().unwrap_or_default();
        Ok(excerpt(&page.render(&SnapshotOptions { format: pelorus_aria::Format::Yaml, ..configured })))
    }

    async fn tabs(&mut self) -> Result<(), Failure> {
        let driver = self.browser.driver().await?;
        for tab in driver.tabs().await? {
            let mark = if tab.current { " (current)" } else { "" };
            self.caller.printer.result(&format!("{}: {:?} {}{mark}", tab.number, tab.title, one_line(&tab.url)), &tab);
        }
        Ok(())
    }

    async fn evaluate(&mut self, code: &str) -> Result<(), Failure> {
        let driver = self.browser.driver().await?;
        let value = driver.evaluate(code).await?;
        self.caller.printer.value(&value);
        Ok(())
    }

    async fn save(&mut self, file: &Path) -> Result<(), Failure> {
        // After a restart, this would replace a good session with an empty one.
        if self.browser.driver().await?.location().url == "about:blank" {
            return Err(Failure::new(
                Code::NothingToSave,
                "no page is open, so nothing was saved; run `open URL` first",
            ));
        }
        self.browser.save(file).await?;
        self.tell_saved(file);
        Ok(())
    }

    fn tell(&self, verdict: &Verdict) -> Exit {
        verdict::print(verdict, &self.caller.printer);
        verdict.into()
    }

    fn tell_saved(&self, file: &Path) {
        let file = file.to_string_lossy();
        self.caller.printer.result(&format!("saved {file}"), &json!({"outcome": "done", "file": file}));
    }

    async fn tell_as_json(&mut self, step: Option<&str>, reaction: &Reaction, text_key: &str) -> Result<(), Failure> {
        let driver = self.browser.driver().await?;
        let location = driver.location();
        self.caller.printer.value(&json!({
            "outcome": "done",
            "step": step,
            "url": location.url,
            "status": location.status,
            "notices": reaction.notices,
            text_key: reaction.diff,
        }));
        Ok(())
    }
}

async fn within<T>(limit: Duration, work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let late = PageError::Timeout(format!("the page, after {limit:?}; --timeout sets the limit"));
    tokio::time::timeout(limit + GRACE, work).await.map_err(|_| late)?
}

fn worded(mut verdict: Verdict) -> Verdict {
    verdict.word_remedy(&CommandLineTerms);
    verdict
}
