//! How the cost of a step that changes one line grows with the page around that line.

use super::Bench;
use super::switch::{SWITCH, with_switch};
use super::timing::{take_turns, timed};
use crate::error::{Result, ensure};
use crate::numbers::ms;
use crate::pages::{ELEMENTS_A_PART, catalogue, serve_pages};
use crate::table::Table;
use crate::tools::{KeptOpen, Tool};

/// The number of elements, and the most that a step may cost against one on the first page.
const SIZES: [(usize, f64); 3] = [(160, 1.0), (8000, 2.0), (80_000, 5.0)];

pub fn measure(bench: &Bench) -> Result<Table> {
    let site = serve_pages(&SIZES.map(|(elements, _)| with_switch(catalogue(elements / ELEMENTS_A_PART))));
    let mut table = Table::new("A step that changes one line", ["Elements", "Step", "Against the small page"]);
    let mut tool = KeptOpen::start();
    let mut small = None;
    for (position, (elements, most)) in SIZES.into_iter().enumerate() {
        tool.open(&site.url(&format!("/{position}")))?;
        let switch = tool.find_ref(SWITCH)?;
        let time = take_turns(bench.repetitions, &mut [()], |()| {
            let (state, time) = timed(|| tool.step(&switch))?;
            ensure(state.contains("The switch is on."), || "a step did not show its result".to_owned())?;
            Ok(time)
        })?[0];
        let ratio = time / *small.get_or_insert(time);
        table.row([elements.to_string(), ms(time), format!("{ratio:.2}")]);
        if position > 0 {
            table.target(
                &format!("at most {most} times among {elements} elements"),
                format!("{ratio:.2}"),
                ratio <= most,
            );
        }
    }
    Ok(table)
}
