//! How much the embedded picker decides of a corpus of instructions, how rightly and how fast.

use std::hint::black_box;

use pelorus_plan::{PickReport, pick};

use super::Bench;
use super::corpus::read_cases;
use super::timing::{take_turns, timed};
use crate::error::{Error, Result};
use crate::numbers::{median, ms, real};
use crate::table::Table;

pub fn measure(bench: &Bench) -> Result<Table> {
    let mut table = Table::new("Embedded picker", ["Not got right", "Decision"]);
    let folder = bench.picks.as_ref().ok_or(Error::NoInput("a corpus with --picks"))?;
    let cases = read_cases(folder)?;
    let (mut decided, mut wrong, mut times) = (0, 0, Vec::new());
    for (case, snapshot) in &cases {
        let turn = |(): &mut ()| Ok(timed(|| Ok(black_box(pick(&case.instruction, snapshot))))?.1);
        times.extend(take_turns(bench.repetitions, &mut [()], turn)?);
        let result = pick(&case.instruction, snapshot);
        let report = PickReport::from(&result);
        decided += usize::from(result.is_ok() && !case.refs.is_empty());
        if result.is_ok() && !case.is_met_by(&serde_json::to_value(&report)?) {
            wrong += 1;
            table.row([case.instruction.clone(), format!("WRONG: {report}")]);
        } else if result.is_err() && !case.refs.is_empty() {
            table.row([case.instruction.clone(), report.to_string()]);
        }
    }
    let answerable = cases.iter().filter(|(case, _)| !case.refs.is_empty()).count();
    let share = 100.0 * real(decided) / real(answerable);
    table.target("80% of the answerable decided", format!("{decided} of {answerable}, {share:.0}%"), share >= 80.0);
    table.target("none wrong", format!("{wrong} in {} instructions", cases.len()), wrong == 0);
    let longest = times.iter().copied().fold(0.0, f64::max);
    table.target(
        "under 5 ms a decision",
        format!("median {}, longest {}", ms(median(times)), ms(longest)),
        longest < 5.0,
    );
    Ok(table)
}
