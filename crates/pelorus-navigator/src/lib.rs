//! The loop of pelorus: goals, verdicts, guards, budgets and knowledge.
//!
//! A [`Navigator`] reads a page, asks its planners, acts, and judges the result by facts. It knows
//! nothing of CDP or of model providers.

mod assess;
mod crawl;
mod fixtures;
mod guard;
mod health;
mod knowledge;
mod mail;
mod navigator;
mod target;

pub use assess::is_logout_address;
pub use crawl::{CrawlRules, Frontier};
pub use guard::{Attempts, Bounds, Refusal};
pub use health::HealthRules;
pub use knowledge::{Knowledge, KnowledgeError, KnowledgeSources};
pub use mail::{Inbox, Mail, MailLink, MailWatch};
pub use navigator::{CrawlRole, Ending, Job, Limits, LoginRules, Navigator, Need, Rules};
pub use target::{InvalidPattern, UrlPattern};
