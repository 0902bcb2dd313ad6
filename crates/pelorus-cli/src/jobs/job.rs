//! One job from its arguments to its exit status.

use std::{path::PathBuf, sync::Arc};

use pelorus::{CrawlRules, Expectations, Failure, Pelorus, Recipe, Settings};
use pelorus_core::Verdict;
use url::{Position, Url};

use super::progress::Progress;
use crate::{
    cli::{NavigateJob, TaskJob},
    config::Config,
    events::Views,
    exit::{Exit, usage},
    output::{Printer, Stream, crawl, github, junit, logs, verdict},
    signals, stop_prompt,
    url_list::ListReader,
};

pub async fn navigate(arguments: NavigateJob, config: &Config, printer: &Printer) -> Result<Exit, Failure> {
    let mut settings = Expectations::from(arguments.expectations).over(config.settings()?);
    let resolver = Pelorus::new(config.unplanned_settings()?)?;
    let typed =
        arguments.urls.iter().map(|url| resolver.resolve(url).map(String::from)).collect::<Result<Vec<_>, _>>()?;
    let mut reader = ListReader::new(typed, &settings, &resolver);
    for list in &arguments.lists {
        reader.read(list).await?;
    }
    let ListReader { mut urls, home, .. } = reader;
    settings.home = home;
    // A probe has no use for a file, unless the user has said where it goes.
    settings.downloads.take_if(|_| config.options.downloads.is_none());
    let Some(first) = urls.first() else {
        return Err(usage("the list has no URL; write one a line, with # before a comment"));
    };
    let crawl = arguments.crawl.rules(arguments.shard);
    if let (Some(shard), None) = (arguments.shard, &crawl) {
        // Every shard gives the credentials to the same origin, whichever URL it starts with.
        settings.home = settings.home.or_else(|| first.parse().ok());
        urls = shard.select(urls);
    }
    Job { urls, task: None, crawl, junit: arguments.junit, resolver }.carry_out(settings, config, printer).await
}

pub async fn run(arguments: TaskJob, config: &Config, printer: &Printer) -> Result<Exit, Failure> {
    let settings = Expectations::from(arguments.expectations).over(config.settings()?);
    let resolver = Pelorus::new(config.unplanned_settings()?)?;
    let url = match arguments.url {
        None => usual_start(&settings)?.map(String::from),
        url => url,
    };
    let url = url.ok_or_else(|| usage("say where the task starts, with --url URL"))?;
    let urls = vec![resolver.resolve(&url)?.into()];
    Job { urls, task: Some(arguments.task.unwrap_or_default()), crawl: None, junit: arguments.junit, resolver }
        .carry_out(settings, config, printer)
        .await
}

/// The page on which the recipe was recorded, on the host of the base URL if there is one; or else the base URL.
fn usual_start(settings: &Settings) -> Result<Option<Url>, pelorus::Error> {
    let recipe = settings.recipe.as_deref().map(Recipe::read).transpose()?.flatten();
    let recorded = recipe.and_then(|recipe| Url::parse(&recipe.url?).ok());
    Ok(match (settings.base_url.clone(), recorded) {
        (Some(base), Some(recorded)) => {
            Url::parse(&[&base[..Position::BeforePath], &recorded[Position::BeforePath..]].concat()).ok()
        }
        (base, recorded) => base.or(recorded),
    })
}

struct Job {
    urls: Vec<String>,
    task: Option<String>,
    crawl: Option<CrawlRules>,
    junit: Option<PathBuf>,
    /// Knows the base URL and the secrets.
    resolver: Pelorus,
}

impl Job {
    async fn carry_out(self, settings: Settings, config: &Config, printer: &Printer) -> Result<Exit, Failure> {
        let progress = Arc::new(Progress::new(self.urls.len(), self.crawl.is_some(), printer));
        let ended = signals::until_signal(self.drive(settings, config, &progress)).await;

        let verdicts = progress.finish(|job, url| printer.worded(self.unfinished(job, url, ended.as_ref().err())));
        if let Err(failure) = &ended {
            printer.error(&failure.words(printer.vocabulary));
        }
        let summary = self.crawl.is_some().then(|| progress.crawl_summary());
        if let Some(summary) = &summary {
            crawl::print(&verdicts, summary, printer);
        }
        let left_out = summary.as_ref().map(crawl::remarks).unwrap_or_default();
        if verdicts.len() != 1 || self.crawl.is_some() {
            printer.plain(Stream::Err, &verdict::tally(&verdicts));
        }
        github::publish(&verdicts, &left_out, printer);
        let exit = ended.map_or_else(
            |failure| Exit::from(&failure),
            |()| verdicts.iter().map(Exit::from).max().unwrap_or_default(),
        );
        let told = verdicts.first().and_then(|verdict| verdict.task.clone());
        let task = told.or_else(|| Some(self.resolver.task_for_display(self.task.as_ref()?)));
        match self.junit.map_or(Ok(()), |path| junit::write(&path, task.as_deref(), &verdicts, &left_out)) {
            Ok(()) => Ok(exit),
            Err(failure) => {
                printer.error(&failure.words(printer.vocabulary));
                Ok(exit.max(Exit::from(&failure)))
            }
        }
    }

    /// The verdicts come to `progress` as events.
    async fn drive(&self, settings: Settings, config: &Config, progress: &Arc<Progress>) -> Result<(), Failure> {
        if self.urls.is_empty() {
            return Ok(());
        }
        let printer = progress.printer();
        let events = Views::of_job(config, printer, Arc::<Progress>::clone(progress));
        let runtime = stop_prompt::attach(Pelorus::new(settings)?.with_events(events), printer);
        logs::mask_for(&runtime);
        match (&self.task, self.urls.first(), &self.crawl) {
            (_, _, Some(rules)) => drop(Box::pin(runtime.crawl(&self.urls, rules.clone())).await?),
            (Some(task), Some(url), _) => drop(runtime.run(task, url).await?),
            _ => drop(Box::pin(runtime.navigate(&self.urls)).await?),
        }
        Ok(())
    }

    fn unfinished(&self, job: usize, found: Option<String>, failure: Option<&Failure>) -> Verdict {
        let url = self.urls.get(job).map(|url| self.masked(&without_password(url))).or(found).unwrap_or_default();
        let verdict = Verdict { url, fault: true, ..Verdict::default() };
        match failure {
            Some(failure) => verdict.failed(failure.clone()),
            None => verdict,
        }
    }

    fn masked(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.resolver.mask(&mut text);
        text
    }
}

fn without_password(url: &str) -> String {
    let Ok(mut url) = Url::parse(url) else { return String::new() };
    let _ = url.set_password(None);
    url.into()
}
