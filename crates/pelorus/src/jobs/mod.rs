//! The jobs, and the browser that stays open between them.

mod capture;
mod export;
mod job;
mod list;
mod one_shot;
mod open_browser;
mod recipe;
mod runner;
mod stops;
mod tab_factory;

pub use open_browser::OpenBrowser;
