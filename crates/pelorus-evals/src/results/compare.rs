//! What changed between two runs.

use super::file::{Results, Total};
use crate::table::Table;

/// The tasks that changed, and whether none got worse: a lower pass rate, or more wrong actions an episode.
pub fn compare(before: &Results, after: &Results) -> (Table, bool) {
    let [before, after] = [before, after].map(|run| run.totals(|episode| (episode.set, episode.task.as_str())));
    let rates = |total: &Total| [total.rate(total.passes()), -total.rate(total.wrong_actions())];
    let describe = |total: &Total| format!("{} of {}, {} wrong", total.passes(), total.0.len(), total.wrong_actions());

    let mut table = Table::new("Changes", ["Task", "Change", "Before", "After", "Why"]);
    let (mut shared, mut regressions) = (0, 0);
    for (task, old, new) in before.iter().filter_map(|(key, old)| Some((key.1, old, after.get(key)?))) {
        shared += 1;
        let pairs = || rates(old).into_iter().zip(rates(new));
        let is_worse = pairs().any(|(old, new)| new < old);
        regressions += usize::from(is_worse);
        if is_worse || pairs().any(|(old, new)| new > old) {
            let why = new.0.iter().find_map(|episode| episode.miss.as_deref()).unwrap_or_default();
            table.row([task, if is_worse { "REGRESSION" } else { "better" }, &describe(old), &describe(new), why]);
        }
    }
    let unshared = before.len() + after.len() - 2 * shared;
    table.note(format!("Regressions: {regressions}. Tasks in both runs: {shared}; in only one: {unshared}."));
    (table, regressions == 0 && shared > 0)
}
