//! The vocabulary of pelorus: actions, decisions, events and secrets.
//!
//! A [`Page`] is something to act on, a [`Planner`] decides what to do with it, and the [`Driver`]
//! stands between them. Nothing here knows of CDP or HTTP.

mod action;
mod address;
mod bound;
mod causes;
mod code;
mod crawl;
mod devtools;
mod dialog;
mod driver;
mod event;
mod failure;
mod files;
pub mod locating;
mod locator;
mod net_error;
mod own_site;
mod page;
mod page_error;
mod passkey;
mod pending;
mod planner;
mod problem;
mod reaction;
mod remedy;
mod secrets;
mod sign_in;
mod sign_in_form;
mod storage;
mod surface;
pub mod surrogates;
pub mod tools;
mod traffic;

pub use action::{Action, DialogAnswer, Modifier, MouseButton, Scroll, TargetName};
pub use address::{is_loopback, parse_address, socket_via};
pub use bound::BoundAction;
pub use causes::{locate_in_toml, root_cause};
pub use code::Code;
pub use crawl::{CrawlSummary, Finding, SkipReason, SkippedLink, findings};
pub use devtools::{
    Body, ColorScheme, Device, Emulation, Evaluation, Exchange, HarFile, InvalidEmulation, Mock, MockAnswer,
    PictureArea, Point, RequestGlob, SocketMessage, Viewport, fold_third_parties,
};
pub use dialog::{Dialog, DialogKind};
pub use driver::{ActError, Driver};
pub use event::{Event, EventSink, Outcome, Step, Verdict};
pub use failure::Failure;
pub use files::{FileError, read_bytes, read_text, read_text_from, write_atomic, write_private};
pub use locator::{InvalidLocator, Locator, Match, Use, WordMatcher};
pub use net_error::NetError;
pub use own_site::OwnSite;
pub use page::{Effects, Location, Page, PageLog, TabInfo};
pub use page_error::PageError;
pub use passkey::Passkey;
pub use pending::Pending;
pub use planner::{Decision, Goal, Plan, PlanError, Planner, Query, Situation, Stop, StopKind, Usage};
pub use problem::{Problem, ProblemKind};
pub use reaction::{Notice, Reaction};
pub use remedy::{LibraryTerms, Remedy, Term, Vocabulary};
pub use secrets::{
    PASSWORD, PageText, Raw, Scope, SecretError, SecretFilter, SecretSource, Site, TOTP, USERNAME, Vault,
    has_placeholder, is_password_name, is_placeholder, is_token_name, names_code, placeholder, placeholder_names,
};
pub use sign_in::{Attempt, LoginStep, Observation, Outage, SignIn};
pub use sign_in_form::{Account, SignInForm};
pub use storage::{Cookie, InvalidSession, OriginState, RequestHeader, StorageItem, StorageState};
pub use surface::{Link, Media, Surface};
pub use traffic::{
    ConsoleMessage, Level, NetRequest, Realm, RequestState, ResourceKind, Since, SourceLocation, Traffic,
};
