//! The `apps` command.

use std::io::{self, Write};

use clap::ValueEnum;
use pelorus_core::{Outcome, Verdict};

use super::catalogue::{App, Check, Truth};
use super::server::{PASSWORD, Server, USERNAME};
use crate::error::{Error, Result, ensure};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Apps {
    /// Which applications of evals/apps/apps.toml [default: all]
    names: Vec<String>,
    /// Only these checks
    #[arg(long = "check", value_name = "CHECK")]
    checks: Vec<Check>,
    /// Crawl those that have planted faults, in place of the checks
    #[arg(long, conflicts_with = "checks")]
    crawl: bool,
    /// Only serve one application, until stdin closes. A line with a check's name puts it in that state
    #[arg(long, value_name = "NAME", conflicts_with_all = ["names", "checks", "crawl"])]
    serve: Option<String>,
}

impl Apps {
    /// False if a verdict was wrong.
    pub fn run(&self) -> Result<bool> {
        if let Some(name) = &self.serve {
            return App::load(std::slice::from_ref(name))?.iter().try_for_each(serve).map(|()| true);
        }
        if self.crawl {
            let (table, is_right) = super::crawl::grade(&App::load(&self.names)?)?;
            writeln!(io::stdout(), "{table}")?;
            return Ok(is_right);
        }
        let checks = if self.checks.is_empty() { Check::value_variants() } else { &self.checks };
        let columns =
            ["Application", "Front end"].map(str::to_owned).into_iter().chain(checks.iter().copied().map(name_of));
        let mut table = Table::new("Verdicts on real applications", columns.chain(["Right".to_owned()]));
        let mut grades = Vec::new();
        for app in App::load(&self.names)? {
            let server = Server::start(&app)?;
            let mut row = vec![app.name.clone(), app.front_end.clone()];
            for &check in checks {
                let verdict = probe(&app, &server, check)?;
                let grade = Grade::of(&verdict, app.truth(check));
                writeln!(io::stderr(), "{} {}: {}", app.name, name_of(check), serde_json::to_string(&verdict)?)?;
                row.push(grade.cell(&verdict));
                grades.push(grade);
            }
            let right = grades.iter().rev().take(checks.len()).filter(|grade| **grade == Grade::Right).count();
            table.row(row.into_iter().chain([format!("{right} of {}", checks.len())]));
        }
        for (grade, target) in [(Grade::FalseReached, "no false `reached`"), (Grade::FalseAlarm, "no false alarm")] {
            let count = grades.iter().filter(|it| **it == grade).count();
            table.target(target, format!("{count} in {} checks", grades.len()), count == 0);
        }
        writeln!(io::stdout(), "{table}")?;
        Ok(grades.iter().all(|grade| *grade == Grade::Right))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Grade {
    Right,
    FalseReached,
    FalseAlarm,
}

impl Grade {
    fn of(verdict: &Verdict, truth: Truth) -> Self {
        match (verdict.outcome == Outcome::Reached, truth) {
            (true, Truth::Fails) => Self::FalseReached,
            (false, Truth::Works) => Self::FalseAlarm,
            _ => Self::Right,
        }
    }

    fn cell(self, verdict: &Verdict) -> String {
        let code = verdict.code.as_ref().map_or_else(|| "reached".to_owned(), ToString::to_string);
        if self == Self::Right { code } else { format!("WRONG: {code}") }
    }
}

fn name_of(check: Check) -> String {
    check.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// As a CI job does it: in a new browser, with no session.
fn probe(app: &App, server: &Server, check: Check) -> Result<Verdict> {
    let faults = app.faults_for(check)?;
    let has_fault = !faults.is_empty();
    server.proxy.inject(faults);
    let output =
        server.visitor().command(&["navigate", "--json", &server.url(app.path_for(check))]).args(&app.args).run();
    let verdict: Verdict =
        serde_json::from_str(&output.stdout).map_err(|_| Error::Command(Box::new(output.clone())))?;
    ensure(!verdict.fault, || format!("pelorus could not work: {output}"))?;
    let is_untested = has_fault && server.proxy.injected() == 0 && verdict.outcome == Outcome::Reached;
    ensure(!is_untested, || format!("no request of {} met the fault of {}", app.name, name_of(check)))?;
    Ok(verdict)
}

fn serve(app: &App) -> Result<()> {
    let server = Server::start(app)?;
    if app.signs_in {
        writeln!(io::stderr(), "Sign in as {USERNAME} with {PASSWORD}.")?;
    }
    writeln!(io::stdout(), "{}", server.url(&app.path))?;
    for line in io::stdin().lines() {
        let check = Check::from_str(line?.trim(), true).map_err(Error::Wrong)?;
        server.proxy.inject(app.faults_for(check)?);
        writeln!(io::stdout(), "{}", server.url(app.path_for(check)))?;
    }
    Ok(())
}
