//! The `navigate` job: sign in once, and probe the rest in parallel.
//!
//! Probes only look. A URL that needs more waits its turn and is attended alone, since pages that
//! load during a sign-in can replace the cookies that its form depends on.

mod probes;
mod results;
mod rounds;
