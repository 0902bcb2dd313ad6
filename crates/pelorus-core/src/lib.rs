//! The vocabulary of pelorus: actions, decisions, events and secrets.
//!
//! A [`Page`] is something to act on, a [`Planner`] decides what to do with it, and the [`Driver`]
//! stands between them. Nothing here knows of CDP or HTTP.

mod action;
mod bound;
mod driver;
mod event;
mod files;
mod page;
mod page_error;
mod planner;
mod reaction;
mod secrets;
mod sign_in;
mod storage;
pub mod tools;

pub use action::{Action, DialogAnswer, Modifier, MouseButton, Scroll};
pub use bound::BoundAction;
pub use driver::{ActError, Driver};
pub use event::{Event, EventSink, Outcome, Step, Verdict};
pub use files::{FileError, read_text, write_atomic, write_private};
pub use page::{Effects, Location, Page, PageLog, TabInfo};
pub use page_error::PageError;
pub use planner::{Decision, Goal, Plan, PlanError, Planner, Situation, Stop, StopKind, Usage};
pub use reaction::{Dialog, Notice, Reaction};
pub use secrets::{PASSWORD, Scope, SecretError, Secrets, Site, TOTP, USERNAME, placeholder};
pub use sign_in::{Account, SignInForm};
pub use storage::{Cookie, InvalidSession, OriginState, StorageItem, StorageState};
