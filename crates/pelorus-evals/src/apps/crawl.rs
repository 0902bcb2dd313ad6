//! Crawls an application as it is, and then with faults planted in it.

use std::collections::BTreeSet;

use pelorus_core::{Outcome, Verdict, findings};
use pelorus_testkit::Pelorus;
use regex::{Regex, RegexSet};

use super::catalogue::{App, Crawl};
use super::server::Server;
use crate::error::{Result, succeeded};
use crate::table::Table;
use crate::tools::patient;

/// The table, and whether every target was met.
pub fn grade(apps: &[App]) -> Result<(Table, bool)> {
    let columns = ["Application", "Pages", "Planted faults found", "Findings", "False alarms", "Its data"];
    let mut table = Table::new("Crawls of real applications", columns);
    let mut is_right = true;
    for (app, crawl) in apps.iter().filter_map(|app| Some((app, app.crawl.as_ref()?))) {
        let server = Server::start(app)?;
        let (visitor, start) = (server.visitor(), server.url(&app.path));
        // A login is recorded in the data, so it comes first.
        succeeded(visitor.run(&["navigate", &start, "--session", "session.json"]))?;
        let data = server.data()?;

        let sound = run(&visitor, &start)?;
        server
            .proxy
            .inject(crawl.faults.iter().map(|it| Ok((Regex::new(&it.paths)?, it.fault))).collect::<Result<_>>()?);
        let faulty = run(&visitor, &start)?;

        let (missed, alarms) = mistakes(crawl, &sound, &faulty)?;
        let (after, on_view) = (server.data()?, RegexSet::new(&crawl.written_on_view)?);
        let changes: Vec<_> = data.symmetric_difference(&after).filter(|it| !on_view.is_match(it)).cloned().collect();
        table.row([
            app.name.clone(),
            sound.len().to_string(),
            format!("{} of {}", crawl.faults.len() - missed.len(), crawl.faults.len()),
            findings(&faulty).len().to_string(),
            alarms.len().to_string(),
            if changes.is_empty() { "Unchanged" } else { "CHANGED" }.to_owned(),
        ]);
        for (what, lines) in [("missed", missed), ("false alarm", alarms), ("changed", changes)] {
            is_right &= lines.is_empty();
            for line in lines {
                table.note(format!("{}, {what}: {line}", app.name));
            }
        }
    }
    Ok((table, is_right))
}

fn run(visitor: &Pelorus, start: &str) -> Result<Vec<Verdict>> {
    let output = patient(visitor.command(&["navigate", start, "--crawl", "--json", "--session", "session.json"])).run();
    Ok(output.stdout.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?)
}

/// The planted faults that some page got past, or that no page met; and the pages that failed without cause.
fn mistakes(crawl: &Crawl, sound: &[Verdict], faulty: &[Verdict]) -> Result<(Vec<String>, Vec<String>)> {
    let has_failed = |verdict: &&Verdict| verdict.outcome != Outcome::Reached;
    let broken_anyway = RegexSet::new(&crawl.broken)?;
    let mut missed = Vec::new();
    let mut affected = BTreeSet::new();
    for fault in &crawl.faults {
        let breaks = Regex::new(&fault.breaks)?;
        let pages: Vec<_> = faulty.iter().filter(|verdict| breaks.is_match(&verdict.url)).collect();
        if pages.is_empty() || !pages.iter().all(has_failed) {
            missed.push(fault.paths.clone());
        }
        affected.extend(pages.into_iter().map(|verdict| &verdict.url));
    }
    let alarms = sound.iter().chain(faulty.iter().filter(|verdict| !affected.contains(&verdict.url)));
    let alarms = alarms.filter(has_failed).filter(|verdict| !broken_anyway.is_match(&verdict.url));
    Ok((missed, alarms.map(|it| format!("{} {}", it.url, it.reason.as_deref().unwrap_or_default())).collect()))
}
