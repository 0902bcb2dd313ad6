//! One step: a click, and then the new state, which has to show the click's result.

use std::time::Duration;

use pelorus_testkit::Site;

use super::Bench;
use super::switch::{time_switch, with_switch};
use super::timing::{take_turns, timed};
use crate::error::{Result, ensure};
use crate::numbers::ms;
use crate::pages::serve_pages;
use crate::table::Table;
use crate::tools::{AgentBrowser, KeptOpen, Playwright, PlaywrightMcp, Tool};

/// A page whose buttons show `Result N.` at their Nth click.
pub const BUTTONS: &str = include_str!("steps.html");

pub fn measure(bench: &Bench) -> Result<Table> {
    let mut tools: [Box<dyn Tool>; 4] = [
        Box::new(KeptOpen::start()),
        Box::new(Playwright::start()),
        Box::new(AgentBrowser::start()),
        Box::new(PlaywrightMcp::start()?),
    ];
    let mut table = Table::new("One step", ["Button"].into_iter().chain(tools.iter().map(|tool| tool.name())));

    let site = Site::page(BUTTONS);
    let cases =
        [("Changes the page at once", "At once", 1.0, 1), ("Fetches for 100 ms first", "After a request", 6.0, 3)];
    for (row, button, factor, peer) in cases {
        let mut clickers = Vec::new();
        for tool in &mut tools {
            tool.open(&site.url("/"))?;
            clickers.push(Clicker { reference: tool.find_ref(button)?, tool: tool.as_mut(), clicks: 0, missed: 0 });
        }
        let times = take_turns(bench.repetitions, &mut clickers, Clicker::click)?;
        table.row([row.to_owned()].into_iter().chain(clickers.iter().zip(&times).map(|(it, time)| it.cell(*time))));
        table.speed_target(row, factor, clickers[peer].tool.name(), times[peer], times[0]);
        let missed = clickers[0].missed;
        table.target(&format!("{row}, the result is never missed"), format!("{missed} missed"), missed == 0);

        if button == "At once" {
            on_the_largest_page(bench, tools[0].as_mut(), times[0], &mut table)?;
        }
    }
    Ok(table)
}

struct Clicker<'a> {
    tool: &'a mut dyn Tool,
    reference: String,
    clicks: usize,
    missed: usize,
}

impl Clicker<'_> {
    fn click(&mut self) -> Result<Duration> {
        self.clicks += 1;
        let expected = format!("Result {}.", self.clicks);
        let (mut state, time) = timed(|| self.tool.step(&self.reference))?;
        self.missed += usize::from(!state.contains(&expected));
        // A late result must not pass for that of the next click.
        for _ in 0..1000 {
            if state.contains(&expected) {
                break;
            }
            state = self.tool.snapshot()?;
        }
        ensure(state.contains(&expected), || format!("the click of {} had no effect", self.tool.name()))?;
        Ok(time)
    }

    fn cell(&self, time: f64) -> String {
        match self.missed {
            0 => ms(time),
            missed => format!("result missed {missed} of {}", self.clicks),
        }
    }
}

fn on_the_largest_page(bench: &Bench, tool: &mut dyn Tool, small_step: f64, table: &mut Table) -> Result<()> {
    let Some(page) = bench.saved_pages()?.into_iter().max_by_key(|page| page.html.len()) else { return Ok(()) };
    let name = page.name.clone();
    let site = serve_pages(&[with_switch(page)]);
    tool.open(&site.url("/0"))?;
    let [snapshot, step] = time_switch(bench.repetitions, tool)?;
    table.target(
        &format!("a step on {name} costs at most one snapshot more than on a small page"),
        format!("step {}, snapshot {}, small step {}", ms(step), ms(snapshot), ms(small_step)),
        step <= small_step + snapshot,
    );
    Ok(())
}
