//! A browser-driving agent runtime: probes, tasks and signed-in sessions.
//!
//! [`Pelorus`] runs the jobs of the command line, each in a browser of its own. For work that goes step by step, a
//! [`Session`] takes any command as a [`Request`], and an [`OpenBrowser`] has a method for each. A [`Planner`] of your
//! own plugs in with [`Pelorus::with_planner`].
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

mod browsers;
mod error;
mod inbox;
mod jobs;
mod runtime;
mod session;
mod settings;
mod storage;
mod user;

pub use async_trait::async_trait;
pub use browsers::{BrowserInfo, GridError, Sandbox};
pub use error::Error;
pub use jobs::OpenBrowser;
pub use pelorus_aria::{
    Change, Content, Details, Diff, Field, Format, Found, FoundPlace, Indent, InputKind, Mark, Node, NodeId, Paging,
    Position, Ref, Role, Snapshot, SnapshotOptions, States, Target, Toggle,
};
pub use pelorus_browser::{
    BrowserOptions, BrowserVersion, FailedStart, InstallError, InstallOptions, Installed, LaunchError, OLDEST_CHROME,
    Release, StartError, install_browser,
};
pub use pelorus_core::{
    Account, ActError, Action, Body, BoundAction, Code, ColorScheme, ConsoleMessage, Cookie, CrawlSummary, Decision,
    Device, Dialog, DialogAnswer, Driver, Emulation, Event, EventSink, Exchange, Failure, FileError, Finding, Goal,
    InvalidEmulation, InvalidSession, Level, LibraryTerms, Location, Locator, Mock, MockAnswer, Modifier, MouseButton,
    NetRequest, Notice, OriginState, Outcome, PageError, PageLog, Passkey, PictureArea, Plan, PlanError, Planner,
    Point, Problem, ProblemKind, Query, Raw, Reaction, Realm, Remedy, RequestGlob, RequestHeader, RequestState,
    ResourceKind, Scroll, SecretError, SignInForm, Since, Situation, SkipReason, SkippedLink, SocketMessage,
    SourceLocation, Step, Stop, StopKind, StorageItem, StorageState, TabInfo, Term, Usage, Vault, Verdict, Viewport,
    Vocabulary, findings,
};
pub use pelorus_navigator::{CrawlRules, InvalidPattern, KnowledgeError, KnowledgeSources, Refusal, UrlPattern};
pub use pelorus_plan::{ExtractError, ModelSettings, Recipe, RecipeError};
pub use runtime::Pelorus;
pub use secrecy::SecretString;
pub use session::{ActReport, Expectations, Request, Response, Session, StepReport, Trust};
pub use settings::Settings;
pub use url::Url;
pub use user::{Help, HelpRequest, User};
