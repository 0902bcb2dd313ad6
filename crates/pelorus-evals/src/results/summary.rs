//! A run in one table.

use std::collections::{BTreeMap, BTreeSet};

use pelorus_core::Usage;

use super::file::{PlannerKind, Results, Total};
use crate::numbers::{percent, real};
use crate::table::Table;
use crate::tasks::Set;

impl Results {
    /// The table, and whether the targets of the planner's row are met.
    pub fn summary(&self) -> (Table, bool) {
        let title = match self.header.planner {
            PlannerKind::Reference => "Reference solutions".to_owned(),
            PlannerKind::Embedded => "Embedded planners, with no model".to_owned(),
            PlannerKind::Model => format!("With the model {}", self.header.model.as_deref().unwrap_or_default()),
        };
        let columns = [
            "Set",
            "Passed",
            "95% interval",
            "Wrong actions",
            "Actions by",
            "Model calls",
            "Tokens",
            "Cost",
            "Mean time",
        ];
        let mut table = Table::new(title, columns);
        let mut all_met = !self.episodes.is_empty();
        for (set, total) in self.totals(|episode| episode.set) {
            table.row([set.to_string()].into_iter().chain(cells(&total)));

            let (rate, wrong) = (total.rate(total.passes()), total.wrong_actions());
            let least = match (self.header.planner, set) {
                (PlannerKind::Reference, Set::Miniwob) => Some(0.95),
                (PlannerKind::Reference, _) | (PlannerKind::Embedded, Set::SignIns) => Some(1.0),
                _ => None,
            };
            if let Some(least) = least {
                table.target(&format!("{set}, {} passed", percent(least)), percent(rate), rate >= least);
                all_met &= rate >= least;
            }
            if self.header.planner == PlannerKind::Embedded {
                table.target(&format!("{set}, no wrong action"), wrong, wrong == 0);
                all_met &= wrong == 0;
            }
        }
        (table, all_met)
    }
}

fn cells(total: &Total) -> [String; 8] {
    let mut usage = Usage::default();
    let mut actions: BTreeMap<&str, usize> = BTreeMap::new();
    for episode in &total.0 {
        usage += episode.usage;
        for (planner, count) in &episode.actions {
            *actions.entry(planner).or_default() += count;
        }
    }
    let all_actions = real(actions.values().sum::<usize>().max(1));
    let shares: Vec<_> =
        actions.iter().map(|(by, count)| format!("{by} {}", percent(real(*count) / all_actions))).collect();
    // Plays of one task, and seeds of one MiniWoB++ task, mostly end alike, so they count as one trial.
    let tasks: BTreeSet<_> = total.0.iter().map(|episode| episode.task.split('#').next()).collect();
    let rate = total.rate(total.passes());
    let [low, high] = wilson_interval(rate, real(tasks.len()));
    let milliseconds: f64 = total.0.iter().map(|episode| f64::from(episode.ms)).sum();
    [
        format!("{} of {} ({})", total.passes(), total.0.len(), percent(rate)),
        format!("{} to {}", percent(low), percent(high)),
        total.wrong_actions().to_string(),
        shares.join(", "),
        usage.model_calls.to_string(),
        (usage.input_tokens + usage.output_tokens).to_string(),
        usage
            .cost_usd
            .map_or_else(|| if usage.model_calls == 0 { "none" } else { "unknown" }.into(), |it| format!("${it:.4}")),
        format!("{:.1} s", milliseconds / real(total.0.len()) / 1000.0),
    ]
}

/// Wilson's 95% interval, which stays meaningful at rates of 0 and 1.
fn wilson_interval(rate: f64, trials: f64) -> [f64; 2] {
    const Z: f64 = 1.96;
    let weight = Z * Z / trials;
    let spread = Z * ((rate * (1.0 - rate) + weight / 4.0) / trials).sqrt();
    [-spread, spread].map(|side| ((rate + weight / 2.0 + side) / (1.0 + weight)).max(0.0))
}

#[cfg(test)]
mod tests {
    use super::{percent, wilson_interval};

    #[test]
    fn the_interval_has_the_textbook_values() {
        assert_eq!(wilson_interval(0.5, 100.0).map(percent), ["40.4%", "59.6%"]);
        assert_eq!(wilson_interval(1.0, 10.0).map(percent), ["72.2%", "100%"]);
        assert_eq!(wilson_interval(0.0, 10.0).map(percent), ["0%", "27.8%"]);
    }
}
