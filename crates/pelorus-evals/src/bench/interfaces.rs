//! The same work through each way into pelorus, on a small page, a large one, and one ten times as large.

use pelorus_testkit::Site;

use super::Bench;
use super::switch::{SWITCH, time_switch, with_switch};
use super::timing::{take_turns, timed};
use crate::error::{Result, succeeded};
use crate::numbers::ms;
use crate::pages::{ELEMENTS_A_PART, catalogue, serve_pages};
use crate::table::Table;
use crate::tools::{KeptOpen, Library, PelorusMcp, Shell, Tool, sandbox};

const PARTS: [usize; 3] = [20, 1000, 10_000];

type Start = fn() -> Result<Box<dyn Tool>>;

pub fn measure(bench: &Bench) -> Result<Table> {
    let site = serve_pages(&PARTS.map(|parts| with_switch(catalogue(parts))));
    let mut table = Table::new("Each interface", ["Interface", "Elements", "Open", "Snapshot", "Step"]);
    let starters: [Start; 4] = [
        || Ok(Box::new(KeptOpen::start())),
        || Ok(Box::new(Shell::start())),
        || Ok(Box::new(PelorusMcp::start()?)),
        || Ok(Box::new(Library::start()?)),
    ];
    for start in starters {
        let mut tool = start()?;
        for (url, elements) in pages(&site) {
            let open = take_turns(bench.few_repetitions(), &mut [()], |()| Ok(timed(|| tool.open(&url))?.1))?;
            let [snapshot, step] = time_switch(bench.few_repetitions(), tool.as_mut())?;
            table.row([tool.name().to_owned(), elements, ms(open[0]), ms(snapshot), ms(step)]);
        }
    }
    for (url, elements) in pages(&site) {
        let task = format!("Click {SWITCH}");
        let mut jobs =
            [vec!["navigate", &url], vec!["run", &task, "--url", &url, "--expect-text", "The switch is on."]];
        let times = take_turns(bench.few_repetitions(), &mut jobs, |job| Ok(succeeded(sandbox().run(job))?.elapsed))?;
        table.row(["pelorus navigate, run".to_owned(), elements, ms(times[0]), String::new(), ms(times[1])]);
    }
    table.note("`pelorus` alone is the kept-open browser, with a process for each command.");
    table.note("`navigate` and `run` start and end a browser. MCP gives a long snapshot in parts; this is the first.");
    Ok(table)
}

fn pages(site: &Site) -> impl Iterator<Item = (String, String)> {
    PARTS
        .iter()
        .enumerate()
        .map(|(position, parts)| (site.url(&format!("/{position}")), (parts * ELEMENTS_A_PART).to_string()))
}
