//! A browser-driving agent runtime: probes, tasks and signed-in sessions.
//!
//! [`Pelorus`] runs the jobs of the command line, each in a browser of its own, and starts an
//! [`OpenBrowser`] for work that goes step by step. A [`Planner`] of your own plugs in with
//! [`Pelorus::with_planner`].
//!
//! ```no_run
//! use pelorus::{Outcome, Pelorus, Settings};
//!
//! # async fn example() -> Result<(), pelorus::Error> {
//! let pelorus = Pelorus::new(Settings {
//!     username: Some("ada".to_owned()),
//!     password: Some("correct horse".into()),
//!     session: Some("session.json".into()),
//!     ..Settings::default()
//! })?;
//! let verdicts = pelorus.navigate(&["https://example.com/admin".to_owned()]).await?;
//! assert!(verdicts.iter().all(|verdict| verdict.outcome == Outcome::Reached));
//! # Ok(())
//! # }
//! ```

mod error;
mod jobs;
mod settings;
mod user;

pub use async_trait::async_trait;
pub use error::Error;
pub use jobs::{OpenBrowser, Pelorus};
pub use pelorus_aria::{InputKind, Node, Ref, Role, Snapshot, SnapshotOptions};
pub use pelorus_browser::BrowserOptions;
pub use pelorus_core::{
    Action, Decision, Driver, Event, EventSink, Goal, Notice, Outcome, PageError, Plan, PlanError, Planner, Reaction,
    Situation, Step, Stop, StopKind, Usage, Verdict,
};
pub use pelorus_navigator::KnowledgeSources;
pub use pelorus_plan::ModelSettings;
pub use secrecy::SecretString;
pub use settings::Settings;
pub use user::{Help, HelpRequest, User};
