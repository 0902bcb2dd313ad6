//! The one loop behind `navigate`, `run` and `act`: look, plan, act, and judge.
//!
//! The rules are pure: `goal`, `waiting`, `route`, `obstacle` and `stops`. The other files do what they say.

mod arriving;
mod checkup;
mod clock;
mod crawling;
mod drive;
mod ending;
mod existence;
mod fresh_context;
mod goal;
mod look;
mod mail;
mod obstacle;
mod opening;
mod query;
mod reach;
mod repetition;
mod report;
mod route;
mod rules;
mod setbacks;
mod sign_in;
mod state;
mod step;
mod stops;
mod task;
mod turn;
mod unanswered;
mod view;
mod waiting;

pub use ending::{Ending, Need};
pub use rules::{Job, Limits, LoginRules, Rules};
pub use state::{CrawlRole, Navigator};
