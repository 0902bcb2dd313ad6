//! Turns a run log into one self-contained HTML page.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    path::{Path, PathBuf},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use minijinja::{Environment, value::Serde};
use pelorus::Failure;
use pelorus_core::{Code, CrawlSummary, Event, FileError, StopKind, Verdict, findings, read_bytes, write_private};
use serde::Serialize;
use serde_json::json;

use super::{
    folder,
    log::{Entry, FILE_NAME, Header, VERSION},
};
use crate::{
    exit::Exit,
    output::{Printer, crawl, printable, verdict},
};

const LARGEST_LOG: u64 = 512 << 20;

#[derive(Debug, thiserror::Error)]
enum ReportError {
    #[error("there is no run in {}; `navigate` and `run` leave one there", folder::runs_folder().display())]
    NoRun,
    #[error("{} is not a run log of pelorus", .0.display())]
    NotALog(PathBuf),
    #[error("{} is in format {}, which a later pelorus wrote; update to read it", .0.display(), .1)]
    TooNew(PathBuf, u32),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("could not lay out the report: {0}")]
    Template(#[from] minijinja::Error),
}

/// Writes the report and prints its path.
pub fn report(run: Option<&Path>, output: Option<PathBuf>, printer: &Printer) -> Result<Exit, Failure> {
    let path = write(run, output).map_err(|error| Failure::new(Code::Report, error))?;
    let path = path.to_string_lossy();
    printer.result(&path, &json!({"outcome": "done", "file": path}));
    Ok(Exit::Done)
}

fn write(run: Option<&Path>, output: Option<PathBuf>) -> Result<PathBuf, ReportError> {
    let run = match run {
        Some(run) if run.exists() => run.to_owned(),
        Some(name) => folder::runs_folder().join(name),
        None => folder::newest_first().into_iter().next().ok_or(ReportError::NoRun)?,
    };
    let log = if run.is_file() { run } else { run.join(FILE_NAME) };
    let mut templates = Environment::new();
    // The name's ending turns on HTML escaping.
    templates.add_template("report.html", include_str!("report.html"))?;
    templates.add_template("report.css", include_str!("report.css"))?;
    let page = templates.get_template("report.html")?.render(Serde(Report::read(&log)?))?;
    let output = output.unwrap_or_else(|| log.with_file_name("report.html"));
    write_private(&output, printable(&page).as_bytes())?;
    Ok(output)
}

#[derive(Serialize)]
struct Report {
    started: String,
    pelorus: String,
    succeeded: usize,
    crawl: Option<Overview>,
    /// Those that need attention come first.
    jobs: Vec<Job>,
}

/// What a crawl found, and what it left out.
#[derive(Serialize)]
struct Overview {
    /// Each cause, with the positions of its jobs.
    findings: Vec<(String, Vec<usize>)>,
    skipped: Vec<String>,
    remarks: Vec<String>,
}

impl Overview {
    fn of(jobs: &[Job], summary: &CrawlSummary) -> Self {
        let verdicts = || jobs.iter().enumerate().filter_map(|(position, job)| Some((position, job.verdict.as_ref()?)));
        let positions: HashMap<&str, usize> =
            verdicts().map(|(position, verdict)| (verdict.url.as_str(), position)).collect();
        let position = |page: &&Verdict| positions.get(page.url.as_str()).copied();
        let findings = findings(verdicts().map(|(_, verdict)| verdict)).into_iter();
        Self {
            findings: findings
                .map(|finding| (finding.cause, finding.pages.iter().filter_map(position).collect()))
                .collect(),
            skipped: summary.skipped.iter().map(crawl::skipped).collect(),
            remarks: crawl::remarks(summary),
        }
    }
}

#[derive(Default, Serialize)]
struct Job {
    url: String,
    task: Option<String>,
    /// None if the run was cut short.
    verdict: Option<Verdict>,
    is_success: bool,
    advice: Option<&'static str>,
    timeline: Vec<Moment>,
    /// The verdict's problems, in words.
    problems: Vec<String>,
    page_log: Vec<pelorus_core::PageLog>,
}

#[derive(Serialize)]
struct Moment {
    #[serde(flatten)]
    entry: Entry,
    /// A step's notices and diff, as the terminal shows them.
    answer: Option<String>,
}

impl Report {
    fn read(log: &Path) -> Result<Self, ReportError> {
        let bytes = read_bytes(log, LARGEST_LOG)?;
        let mut lines = bytes.split(|byte| *byte == b'\n');
        let header = lines.next().and_then(|line| serde_json::from_slice::<Header>(line).ok());
        let header = header.ok_or_else(|| ReportError::NotALog(log.to_owned()))?;
        if header.version > VERSION {
            return Err(ReportError::TooNew(log.to_owned(), header.version));
        }
        let mut jobs = BTreeMap::<usize, Job>::new();
        let mut summary = None;
        // A killed run ends in half a line, and a later version may log events that this one doesn't know.
        for entry in lines.filter_map(|line| serde_json::from_slice::<Entry>(line).ok()) {
            match entry.event {
                Event::Crawled(crawled) => summary = Some(crawled),
                // A crawl that was interrupted has no summary.
                Event::Found { .. } => _ = summary.get_or_insert_default(),
                _ => jobs.entry(entry.job).or_default().add(entry, log),
            }
        }
        let mut jobs: Vec<_> = jobs.into_values().collect();
        // A shard may have logged in on a page that it does not report.
        jobs.retain(|job| summary.is_none() || !job.url.is_empty());
        jobs.sort_by_key(|job| job.is_success);
        Ok(Self {
            started: header.started.strftime("%Y-%m-%d %H:%M:%S UTC").to_string(),
            pelorus: header.pelorus,
            succeeded: jobs.iter().filter(|job| job.is_success).count(),
            crawl: summary.map(|summary| Overview::of(&jobs, &summary)),
            jobs,
        })
    }
}

impl Job {
    fn add(&mut self, mut entry: Entry, log: &Path) {
        let answer = match &mut entry.event {
            Event::Started { url, task } => return (self.url, self.task) = (url.clone(), task.take()),
            Event::PageLog(entry) => return self.page_log.push(entry.clone()),
            Event::Finished(verdict) => {
                self.url.clone_from(&verdict.url);
                self.task = verdict.task.clone().or(self.task.take());
                self.is_success = verdict::is_success(verdict);
                self.advice = advice(verdict);
                self.problems = verdict.problems.iter().map(ToString::to_string).collect();
                return self.verdict = Some(verdict.clone());
            }
            Event::Screenshot { png } => {
                // Only a file beside the log, since the log may have come from anywhere.
                let picture = Path::new(png).file_name().and_then(|name| fs::read(log.with_file_name(name)).ok());
                let Some(picture) = picture else { return };
                *png = BASE64_STANDARD.encode(picture);
                None
            }
            Event::Step(step) => step.result(),
            _ => None,
        };
        self.timeline.push(Moment { entry, answer });
    }
}

/// What to do about a verdict, beyond what its reason says.
fn advice(verdict: &Verdict) -> Option<&'static str> {
    Some(match verdict.kind {
        _ if verdict::is_success(verdict) => return None,
        _ if verdict.fault => "pelorus itself could not work. Run `pelorus doctor`.",
        Some(StopKind::Credentials) => {
            "Check PELORUS_USERNAME, PELORUS_PASSWORD and PELORUS_TOTP_SECRET before trying again: retries can lock the account."
        }
        Some(StopKind::MissingKnowledge) => {
            "Write what is missing in a file under knowledge/, or pass it with --secret."
        }
        Some(StopKind::Captcha) => {
            "Run it in a terminal with --session FILE, finish in the window, and reuse that session."
        }
        _ => "See below what the page showed. Run it again with --headed to watch.",
    })
}
