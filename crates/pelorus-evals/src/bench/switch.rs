//! A step that can be timed on any page, even one that runs no script.

use std::num::NonZeroUsize;

use super::timing::{take_turns, timed};
use crate::error::{Result, ensure};
use crate::pages::SavedPage;
use crate::tools::Tool;

/// The name of the control that [`with_switch`] adds.
pub const SWITCH: &str = "Benchmark switch";

/// Adds a control that changes the page with no script, as the first element of its body.
pub fn with_switch(mut page: SavedPage) -> SavedPage {
    let style = "position: fixed; top: 0; z-index: 2147483647; background: white";
    let start = ["<body", "<main"].into_iter().find_map(|tag| page.html.find(tag)).unwrap_or_default();
    let inside = page.html[start..].find('>').map_or(0, |end| start + end + 1);
    page.html.insert_str(
        inside,
        &format!("<details style='{style}'><summary>{SWITCH}</summary>The switch is on.</details>"),
    );
    page
}

/// The median times of a snapshot and of a step on an open page from [`with_switch`].
pub fn time_switch(rounds: NonZeroUsize, tool: &mut dyn Tool) -> Result<[f64; 2]> {
    let switch = tool.find_ref(SWITCH)?;
    let times = take_turns(rounds, &mut [false, true], |is_step| {
        let (state, time) = timed(|| if *is_step { tool.step(&switch) } else { tool.snapshot() })?;
        let expected = if *is_step { "The switch is on." } else { SWITCH };
        ensure(state.contains(expected), || format!("{} did not show `{expected}`", tool.name()))?;
        Ok(time)
    })?;
    Ok([times[0], times[1]])
}
