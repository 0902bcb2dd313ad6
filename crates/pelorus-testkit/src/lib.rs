//! Local sites, a scripted model and a runner for testing the `pelorus` binary.
//!
//! Everything is synchronous, stays on loopback, and cleans up when dropped. Waiting is always for a fact, with a
//! generous guard against hangs.
//!
//! ```no_run
//! use pelorus_testkit::{Pelorus, Site};
//!
//! let site = Site::page(r#"<button onclick="report('saved')">Save</button>"#);
//! let pelorus = Pelorus::new();
//! pelorus.ok(&["open", &site.url("/")]);
//! pelorus.ok(&["click", &pelorus.find_ref(r#"button "Save""#)]);
//! assert_eq!(site.events(), ["saved"]);
//! ```
#![expect(
    clippy::expect_used,
    clippy::panic,
    clippy::missing_panics_doc,
    reason = "a helper that can't do its job fails the test that called it"
)]

mod django;
mod log;
mod mail;
mod model;
mod process;
mod refs;
mod runner;
mod sample;
mod site;
pub mod tools;
mod visit;

pub use django::Django;
pub use log::HANG_GUARD;
pub use mail::{Dovecot, MailServer, Mailpit, message};
pub use model::{Model, Prompt, Reply};
pub use process::{BrowserWatch, Process};
pub use refs::{find_ref, refs_on_lines_with};
pub use runner::{Invocation, Output, Pelorus, Running};
pub use rustix::process::Signal;
pub use sample::SampleApp;
pub use site::{Request, Site, SiteBuilder, free_port, html};
pub use visit::Visit;
