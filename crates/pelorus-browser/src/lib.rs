//! Chromium over CDP for pelorus.
//!
//! A [`Browser`] has [`Context`]s, each with its own cookies, and a context has [`BrowserPage`]s,
//! which implement [`pelorus_core::Page`].

mod actions;
mod bridge;
mod browser;
mod capture;
mod cdp;
mod clipboard;
mod context;
mod devtools;
mod document;
mod events;
mod intercepting;
mod launch;
mod options;
mod page;
mod page_impl;
mod settle;
mod state;
mod step;
mod storage;
mod survey;
mod tab;

pub use browser::Browser;
pub use context::Context;
pub use launch::{
    BrowserVersion, FailedStart, InstallError, InstallOptions, Installed, LaunchError, OLDEST_CHROME, Release,
    StartError, install_browser,
};
pub use options::{BrowserOptions, ContextOptions, HttpLogin, SiteAccess};
pub use page::BrowserPage;
