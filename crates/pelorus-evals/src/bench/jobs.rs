//! Whole jobs in real applications, replayed as an agent would send them, and what they cost it to read.

use std::fs;

use pelorus_testkit::tools;
use serde::Deserialize;

use crate::apps::{App, Server};
use crate::error::{Error, Result, ensure, succeeded};
use crate::numbers::tokens;
use crate::table::Table;

#[derive(Deserialize)]
struct Jobs {
    job: Vec<Job>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Job {
    app: String,
    goal: String,
    /// The arguments of each command. Paths are those of the application.
    calls: Vec<Vec<String>>,
    /// What the output must tell, so that an agent would know that the job is done.
    shows: Vec<String>,
    /// Texts that must be in what the application stores afterwards, and not before.
    #[serde(default)]
    stores: Vec<String>,
    /// More output than this is a regression.
    most_tokens: usize,
}

pub fn measure() -> Result<Table> {
    let path = tools::repository().join("evals/jobs.toml");
    let text = fs::read_to_string(&path).map_err(Error::in_file(&path))?;
    let jobs = toml::from_str::<Jobs>(&text).map_err(Error::in_file(&path))?.job;
    let mut table = Table::new("Whole jobs", ["Application", "Job", "Calls", "Tokens read (o200k)", "Limit"]);
    let (mut total, mut over) = (0, Vec::new());
    for jobs in jobs.chunk_by(|one, next| one.app == next.app) {
        for app in App::load(std::slice::from_ref(&jobs[0].app))? {
            let server = Server::start(&app)?;
            let visitor = server.visitor().env("PELORUS_BASE_URL", server.url(""));
            succeeded(visitor.run(&["navigate", &app.path, "--session", "session.json"]))?;
            succeeded(visitor.run(&["open", &app.path, "--session", "session.json"]))?;
            for job in jobs {
                let cost = job.replay(&server, &visitor)?;
                let figures = [job.calls.len(), cost, job.most_tokens].map(|figure| figure.to_string());
                table.row([job.app.clone(), job.goal.clone()].into_iter().chain(figures));
                total += cost;
                over.extend((cost > job.most_tokens).then_some(&job.goal));
            }
        }
    }
    let calls: usize = jobs.iter().map(|job| job.calls.len()).sum();
    table.note(format!("{} jobs took {calls} calls and {total} tokens", jobs.len()));
    ensure(over.is_empty(), || format!("{over:?} passed their limits:\n{table}"))?;
    Ok(table)
}

impl Job {
    /// The tokens of all that the calls print.
    fn replay(&self, server: &Server, visitor: &pelorus_testkit::Pelorus) -> Result<usize> {
        let before = server.data()?;
        let mut said = String::new();
        for call in &self.calls {
            let output = succeeded(visitor.command(&[]).args(call).run())?;
            said.extend([output.stdout, output.stderr]);
        }
        for text in &self.shows {
            ensure(said.contains(text), || format!("{:?} did not show {text:?}:\n{said}", self.goal))?;
        }
        let after = server.data()?;
        for text in &self.stores {
            let is_stored = after.difference(&before).any(|line| line.contains(text));
            ensure(is_stored, || format!("{:?} did not store {text:?}:\n{said}", self.goal))?;
        }
        Ok(tokens(&said))
    }
}
