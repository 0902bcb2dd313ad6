//! Many probes in a row, and many steps in one browser.

use std::io::{self, Write};

use pelorus_testkit::{BrowserWatch, Process, SampleApp, Site};

use super::Bench;
use super::steps::BUTTONS;
use crate::error::{Error, Result};
use crate::table::Table;
use crate::tools::{KeptOpen, Tool, sandbox};

/// Growth after the first quarter of the steps that still counts as flat.
const FLAT_MB: f64 = 2.0;

pub fn measure(bench: &Bench) -> Result<Table> {
    let wrong_verdicts = probe(bench.soak_probes)?;
    let (missed, memory) = step(bench.soak_steps.get())?;

    let mut table = Table::new("Soak", ["What", "How many", "Wrong"]);
    table.row(["Probes in a row".to_owned(), bench.soak_probes.to_string(), wrong_verdicts.to_string()]);
    table.row(["Steps in one browser".to_owned(), bench.soak_steps.to_string(), missed.to_string()]);
    table.target("no wrong verdict or missed result", wrong_verdicts + missed, wrong_verdicts + missed == 0);
    let peak = memory.iter().copied().fold(0.0, f64::max);
    let growth = memory[memory.len() - 1] - memory[memory.len() / 4];
    table.target("pelorus's own memory stays under 50 MB", format!("{peak:.1} MB"), peak < 50.0);
    table.target("it is flat after the first quarter of the steps", format!("{growth:+.1} MB"), growth < FLAT_MB);
    Ok(table)
}

/// How many of `count` probes, of pages that are there and pages that are not, had the wrong exit code.
fn probe(count: usize) -> Result<usize> {
    let site = Site::builder()
        .redirect("/docs", "/docs/")
        .page("/docs/", "<h1>Docs</h1>")
        .page("/polls", "<h1>Live</h1><script>setInterval(() => fetch('/_delay/50'), 100)</script>")
        .page("/late-401", "Loading<script>fetch('/_delay/150').then(() => location.assign('/login'))</script>")
        .status("/broken", 500, "<h1>Broken</h1>");
    let app = SampleApp::on(site);
    let (stranger, member) = (sandbox(), sandbox().credentials(SampleApp::USERNAME, SampleApp::PASSWORD));
    let cases = [
        (&stranger, "/about", 0),
        (&stranger, "/missing", 1),
        (&stranger, "/docs", 0),
        (&stranger, "/broken", 1),
        (&stranger, "/polls", 0),
        (&stranger, "/dashboard", 1),
        (&member, "/dashboard", 0),
        (&stranger, "/late-401", 1),
    ];
    let mut wrong = 0;
    for (pelorus, path, code) in cases.into_iter().cycle().take(count) {
        let output = pelorus.run(&["navigate", &app.url(path)]);
        if output.code != Some(code) {
            wrong += 1;
            writeln!(io::stderr(), "expected exit {code} from {output}")?;
        }
    }
    Ok(wrong)
}

/// How many of `count` steps missed their result, and the megabytes of the kept-open process after each.
fn step(count: usize) -> Result<(usize, Vec<f64>)> {
    const STEPS_ON_A_PAGE: usize = 50;
    let (site, watch) = (Site::page(BUTTONS), BrowserWatch::new());
    let mut pelorus = KeptOpen(sandbox().env("PELORUS_BROWSER", watch.script()));
    let (mut missed, mut memory, mut buttons) = (0, Vec::new(), [String::new(), String::new()]);
    for click in (1..=STEPS_ON_A_PAGE).cycle().take(count) {
        if click == 1 {
            pelorus.open(&site.url("/"))?;
            buttons = [pelorus.find_ref("At once")?, pelorus.find_ref("After a request")?];
        }
        let diff = pelorus.step(&buttons[usize::from(click % 10 == 0)])?;
        missed += usize::from(!diff.contains(&format!("Result {click}.")));
        let kilobytes = watch.browser().parent().and_then(Process::memory_kb);
        memory.push(f64::from(kilobytes.ok_or(Error::Wrong("the kept-open process has gone".into()))?) / 1024.0);
    }
    Ok((missed, memory))
}
