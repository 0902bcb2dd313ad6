//! Whether tabs may load pages at the same time.
//!
//! If a site replaces its token on each use, two tabs would send the same one, and the site would end the session.
//! So a list with a session loads pages one at a time until it has seen that this site does not.

/// How many pages that tell nothing are loaded one at a time, before the site is taken to be an ordinary one.
const MOST_TRIALS: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    /// One at a time for now, with this many pages loaded so far.
    Trying(u32),
    Parallel,
    OneAtATime,
}

/// What loading one page showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Evidence {
    /// Each load replaces a token.
    Rotates,
    /// The session was used and its tokens stayed, or it has none.
    Stable,
    /// The page did not use the session, as a public or broken one may not.
    Nothing,
}

impl Pace {
    pub fn after(self, evidence: Evidence) -> Self {
        match (self, evidence) {
            (Self::OneAtATime, _) | (_, Evidence::Rotates) => Self::OneAtATime,
            (Self::Trying(trials), Evidence::Nothing) if trials + 1 < MOST_TRIALS => Self::Trying(trials + 1),
            _ => Self::Parallel,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Evidence::*, *};

    #[test]
    fn pages_load_in_parallel_only_once_no_token_is_at_risk() {
        let cases: [(&[Evidence], Pace); 5] = [
            (&[Stable], Pace::Parallel),
            (&[Nothing, Nothing], Pace::Trying(2)),
            (&[Nothing, Rotates, Stable], Pace::OneAtATime),
            (&[Stable, Rotates], Pace::OneAtATime),
            (&[Nothing; 5], Pace::Parallel),
        ];
        for (loads, pace) in cases {
            assert_eq!(loads.iter().fold(Pace::Trying(0), |pace, load| pace.after(*load)), pace, "{loads:?}");
        }
    }
}
