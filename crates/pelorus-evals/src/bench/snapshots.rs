//! The default snapshot of whole pages: its time, its tokens, and how much of the page it holds.

use pelorus_aria::Snapshot;

use super::Bench;
use super::coverage::Coverage;
use super::timing::{take_turns, timed};
use crate::error::{Error, Result, ensure};
use crate::numbers::{ms, percent, real, tokens};
use crate::pages::{ELEMENTS_A_PART, catalogue, serve_pages};
use crate::table::Table;
use crate::tools::{AgentBrowser, KeptOpen, Playwright, Tool};

const COLUMNS: [&str; 10] = [
    "Page",
    "pelorus, one line changed",
    "pelorus",
    "Playwright",
    "agent-browser",
    "Tokens: pelorus",
    "Playwright",
    "agent-browser",
    "Playwright's controls",
    "Playwright's words",
];

/// After a change to the root, pelorus can keep nothing of its last walk.
const TOUCH_ALL: &str = "document.documentElement.toggleAttribute('data-touched'), ";

/// How pelorus compares on one page.
struct Ratios {
    speed: f64,
    tokens: f64,
    coverage: Coverage,
    yaml_to_json: f64,
}

pub fn measure(bench: &Bench) -> Result<Table> {
    let pages = bench.saved_pages()?;
    let site = serve_pages(&pages);
    let (mut own, mut playwright, mut agent_browser) = (KeptOpen::start(), Playwright::start(), AgentBrowser::start());
    let mut table = Table::new("A whole snapshot", COLUMNS);
    let mut all = Vec::new();
    for (position, page) in pages.iter().enumerate() {
        let mut tools: [&mut dyn Tool; 3] = [&mut own, &mut playwright, &mut agent_browser];
        let mut texts = Vec::new();
        for tool in &mut tools {
            tool.open(&site.url(&format!("/{position}")))?;
            texts.push(tool.snapshot()?);
        }
        let times = time_after_change(bench, &mut tools, TOUCH_ALL)?;
        let after_one_line = time_after_change(bench, &mut tools[..1], "")?[0];
        let sizes: Vec<_> = texts.iter().map(|text| tokens(text)).collect();
        let coverage = Coverage::of(&parse(&texts[0])?, &parse(&texts[1])?);
        let shares = [coverage.controls, coverage.words].map(percent);
        let figures = [after_one_line]
            .into_iter()
            .chain(times.iter().copied())
            .map(ms)
            .chain(sizes.iter().map(usize::to_string))
            .chain(shares);
        table.row([page.name.clone()].into_iter().chain(figures));
        all.push(Ratios {
            speed: times[1].min(times[2]) / times[0],
            tokens: real(sizes[2]) / real(sizes[0]),
            coverage,
            yaml_to_json: real(sizes[0]) / real(tokens(&own.run(&["snapshot", "--format", "json"])?)),
        });
    }
    add_targets(&mut table, &all);
    Ok(table)
}

fn add_targets(table: &mut Table, all: &[Ratios]) {
    let mean = |ratio: fn(&Ratios) -> f64| (all.iter().map(|it| ratio(it).ln()).sum::<f64>() / real(all.len())).exp();
    let (speed, size, saved) = (mean(|it| it.speed), mean(|it| it.tokens), 1.0 - mean(|it| it.yaml_to_json));
    let (controls, words) = (mean(|it| it.coverage.controls), mean(|it| it.coverage.words));
    table.note("Each target is a geometric mean over the pages. Words are counted once, and in a name only up to where names are cut.");
    table.target("4 times as fast as the faster peer", format!("{speed:.2}"), speed >= 4.0);
    table.target("2 times fewer tokens than agent-browser", format!("{size:.2}"), size >= 2.0);
    table.target("1.6 times fewer at least", format!("{size:.2}"), size >= 1.6);
    table.target("99% of Playwright's controls", percent(controls), controls >= 0.99);
    table.target("99% of Playwright's words", percent(words), words >= 0.99);
    table.target("YAML has 40% fewer tokens than JSON", percent(saved), saved >= 0.4);
}

/// How the time of a snapshot grows with the page.
pub fn measure_growth(bench: &Bench) -> Result<Table> {
    let sizes = [1000, 10_000, 100_000];
    let site = serve_pages(&sizes.map(|elements| catalogue(elements / ELEMENTS_A_PART)));
    let mut table = Table::new("Snapshots of growing pages", ["Elements", "Time", "For 1,000 elements"]);
    let mut own = KeptOpen::start();
    let mut rates = Vec::new();
    for (position, elements) in sizes.into_iter().enumerate() {
        own.open(&site.url(&format!("/{position}")))?;
        let time = time_after_change(bench, &mut [&mut own], TOUCH_ALL)?[0];
        let rate = time * 1000.0 / real(elements);
        table.row([elements.to_string(), ms(time), ms(rate)]);
        rates.push(rate);
    }
    let growth = rates[2] / rates[1];
    table.target("an element costs at most half as much again among 100,000", format!("{growth:.2}"), growth <= 1.5);
    Ok(table)
}

/// The median time of each tool's snapshot, which has to show a change made just before it.
fn time_after_change(bench: &Bench, tools: &mut [&mut dyn Tool], also: &str) -> Result<Vec<f64>> {
    let mut changes = 0;
    take_turns(bench.repetitions, tools, |tool| {
        changes += 1;
        let mark = format!("Change {changes}.");
        tool.js(&format!(
            "{also}document.body.append(Object.assign(document.createElement('p'), {{ innerText: '{mark}' }}))"
        ))?;
        let (text, time) = timed(|| tool.snapshot())?;
        ensure(text.contains(&mark), || format!("{} did not show the change", tool.name()))?;
        Ok(time)
    })
}

fn parse(text: &str) -> Result<Snapshot> {
    Snapshot::parse(text).map_err(|error| Error::Wrong(format!("a snapshot can't be read: {error}")))
}
