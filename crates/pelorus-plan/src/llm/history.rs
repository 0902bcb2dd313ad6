//! The steps so far as a model is shown them. It remembers nothing else, so each keeps what came of it while there is room.

use std::fmt::Write;

use pelorus_aria::estimate_tokens;
use pelorus_core::{Action, Query, Step};

use crate::text::{clip, first_lines};

/// The tokens for what an action did, if it is of the last reply, and if it is older.
const RECENT_EFFECT: usize = 100;
const OLD_EFFECT: usize = 30;

/// What was read before the last reply may take this fraction of the room.
const OLD_OUTPUT_SHARE: usize = 4;

const READ_PAGE: Query = Query::Read { target: None, offset: 0 };
/// Stands for a reading of the page that the prompt has anyway.
const AS_BELOW: &str = "(the page is below)";

/// The steps in `room` tokens. What the last reply read comes first, then the steps' lines, then older readings, and
/// then what the actions did. The effect of the very last step is left to the caller.
pub(super) fn history(steps: &[Step], room: usize, shows_whole_page: bool) -> String {
    let reply = steps.iter().rposition(|step| step.usage.model_calls > 0).unwrap_or_default();
    let last_action = steps.iter().rposition(|step| step.action.is_some());
    let outputs = steps.iter().enumerate().filter_map(|(at, step)| {
        let is_below = shows_whole_page && step.query == Some(READ_PAGE) && Some(at) > last_action;
        Some((at, if is_below { AS_BELOW } else { step.output.as_deref()? }))
    });
    let (old_outputs, new_outputs): (Vec<_>, Vec<_>) = outputs.partition(|(at, _)| *at < reply);

    let mut entries = Entries { steps, shown: vec![None; steps.len()], room };
    entries.share_out(&new_outputs, room * 4 / 5);
    let _ = (0..steps.len()).rev().all(|at| entries.shown[at].is_some() || entries.show(at, ""));
    entries.share_out(&old_outputs, room / OLD_OUTPUT_SHARE);
    for (at, step) in steps.iter().enumerate().rev().skip(1) {
        if step.output.is_none() && entries.shown[at].is_some() {
            entries.show(at, &effect(step, if at < reply { OLD_EFFECT } else { RECENT_EFFECT }));
        }
    }
    entries.shown.into_iter().flatten().collect()
}

struct Entries<'a> {
    steps: &'a [Step],
    shown: Vec<Option<String>>,
    /// The tokens that are left.
    room: usize,
}

impl Entries<'_> {
    /// Shows the step with `detail` below its line, if that fits.
    fn show(&mut self, at: usize, detail: &str) -> bool {
        let mut entry = line(at, &self.steps[at]);
        for detail in detail.lines().filter(|line| !line.trim().is_empty()) {
            let _ = writeln!(entry, "  {detail}");
        }
        let freed = self.shown[at].as_deref().map_or(0, estimate_tokens);
        let Some(room) = (self.room + freed).checked_sub(estimate_tokens(&entry)) else { return false };
        (self.room, self.shown[at]) = (room, Some(entry));
        true
    }

    /// Shows the outputs in `tokens`. The short ones stay whole, and the long ones share the rest equally.
    fn share_out(&mut self, outputs: &[(usize, &str)], tokens: usize) {
        /// For the remark on a cut, and for indents.
        const SLACK: usize = 12;
        let mut outputs = outputs.to_vec();
        outputs.sort_by_cached_key(|(_, output)| estimate_tokens(output));
        let floor = self.room.saturating_sub(tokens);
        for (index, (at, output)) in outputs.iter().enumerate() {
            let share = self.room.saturating_sub(floor) / (outputs.len() - index);
            let share = share.saturating_sub(estimate_tokens(&line(*at, &self.steps[*at])));
            let fits = estimate_tokens(output) + output.lines().count() <= share;
            let cut = first_lines(output, if fits { share } else { share.saturating_sub(SLACK) * 9 / 10 });
            self.show(*at, &cut);
        }
    }
}

fn line(at: usize, step: &Step) -> String {
    // An error's advice was for the step after it, and would mislead now.
    let outcome = match step.error_code() {
        Some(code) => format!(" (not done: {code})"),
        None if step.reaction.is_empty() && step.action.is_some() => " (no effect)".to_owned(),
        None => String::new(),
    };
    format!("{}. {}{outcome}\n", at + 1, clip(&step.line, 200))
}

/// The start of what an action did, less what its line says already.
fn effect(step: &Step, tokens: usize) -> String {
    let mut diff = step.reaction.diff.clone();
    diff.hide_echoes(step.action.as_ref().and_then(Action::field_set).as_slice());
    // Of a page that has been left, the first lines tell which it was.
    let mut left = if diff.is_whole_page() { tokens.min(OLD_EFFECT) } else { tokens };
    let changes = diff.changes().iter().map(ToString::to_string);
    let mut kept = String::new();
    for line in step.reaction.notices.iter().map(ToString::to_string).chain(changes) {
        if left == 0 {
            return kept + "…";
        }
        let line = clip(&line, 4 * tokens);
        left = left.saturating_sub(estimate_tokens(&line));
        kept.extend([&line, "\n"]);
    }
    kept
}

#[cfg(test)]
mod tests {
    use pelorus_core::{Reaction, Usage};

    use super::*;

    /// One reply that opens each of forty records and reads it.
    fn visits(body: &str) -> Vec<Step> {
        let visit = |number: usize| {
            let reaction = Reaction { diff: format!("+ heading \"Record {number}\"").into(), ..Reaction::default() };
            let open = Step {
                line: format!("CLICK \"Record {number}\""),
                action: Some(Action::Back),
                reaction,
                ..Step::default()
            };
            [
                open,
                Step {
                    line: READ_PAGE.to_string(),
                    query: Some(READ_PAGE),
                    output: Some(format!("Owner {number}.\n{body}")),
                    ..Step::default()
                },
            ]
        };
        (1..=40).flat_map(visit).collect()
    }

    #[test]
    fn each_reading_keeps_its_start_however_small_the_room() {
        for room in [2500, 12_000] {
            let text = history(&visits(&"Some more words about it.\n".repeat(100)), room, false);
            assert!(estimate_tokens(&text) <= room);
            assert!((1..=40).all(|number| text.contains(&format!("Owner {number}."))), "{text}");
        }
    }

    #[test]
    fn a_step_keeps_what_came_of_it_and_older_readings_shrink() {
        let mut steps = visits(&"Some more words about it.\n".repeat(20));
        let fresh = history(&steps, 14_000, true);
        assert!(fresh.contains("1. CLICK \"Record 1\"\n  + heading \"Record 1\"\n") && !fresh.contains("cut here"));
        assert!(fresh.ends_with("80. READ\n  (the page is below)\n"), "{fresh}");

        steps.push(Step {
            action: Some(Action::Back),
            usage: Usage { model_calls: 1, ..Usage::default() },
            ..Step::default()
        });
        let later = history(&steps, 14_000, true);
        assert!(later.contains("Owner 40.") && later.len() < fresh.len(), "{later}");
    }
}
