//! Timing that is fair on a machine whose speed drifts.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::numbers::median;

/// Gives each contender a turn in each round, and returns the median milliseconds of each.
///
/// A turn returns the time of the part that counts. An extra first round warms up, and is left out.
pub fn take_turns<T>(
    rounds: NonZeroUsize,
    contenders: &mut [T],
    mut turn: impl FnMut(&mut T) -> Result<Duration>,
) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); contenders.len()];
    for round in 0..=rounds.get() {
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            let time = turn(contender)?;
            times.extend((round > 0).then_some(time.as_secs_f64() * 1000.0));
        }
    }
    Ok(times.into_iter().map(median).collect())
}

/// The result of `work`, and how long it took.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, Duration)> {
    let started = Instant::now();
    Ok((work()?, started.elapsed()))
}
