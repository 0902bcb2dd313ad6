//! Whether a page works.
//!
//! [`health`] is pure. It judges from what the page displays, requested and threw, and so in any language.

mod appearance;
mod not_found;
mod requests;
mod retry_after;
mod rules;
#[cfg(test)]
mod tests;
mod throttle;
mod verdict;

pub(crate) use appearance::{Appearance, has_content};
pub(crate) use not_found::{Likeness, MadeUpPage, Route, may_be_missing};
pub(crate) use pelorus_core::OwnSite;
pub(crate) use requests::{failed_writes, is_made_good};
pub(crate) use retry_after::retry_after;
pub use rules::HealthRules;
pub(crate) use verdict::{Condition, Facts, Health, Span, health};
