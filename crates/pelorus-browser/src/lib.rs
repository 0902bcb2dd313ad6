//! Chromium over CDP for pelorus.
//!
//! A [`Browser`] has [`Context`]s, each with its own cookies, and a context has [`BrowserPage`]s,
//! which implement [`pelorus_core::Page`].

mod actions;
mod browser;
mod capture;
mod cdp;
mod document;
mod events;
mod holding;
mod launch;
mod options;
mod page;
mod screenshot;
mod scripts;
mod settle;
mod state;
mod step;
mod storage;
mod tab;

pub use browser::{Browser, Context};
pub use launch::{LaunchError, find_browser};
pub use options::{BrowserOptions, ContextOptions, SiteAccess};
pub use page::BrowserPage;
