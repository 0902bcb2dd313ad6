//! A list of URLs: log in once, and probe the rest in parallel.
//!
//! Probes only look. A URL that needs more is attended alone, with the planners, since pages that load during a login
//! can replace the cookies that its form depends on.

mod attending;
mod crawl;
mod fleet;
mod lane;
mod logins;
mod pace;
mod probe;
mod probing;
mod queue;
mod scheduler;

pub(super) use scheduler::Scheduler;
