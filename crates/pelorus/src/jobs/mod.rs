//! The jobs, and the browser that stays open between them.

mod address;
mod attend;
mod batch;
mod capture;
mod open_browser;
mod pelorus;
mod prepare;
mod session_file;
mod tabs;
mod task;
mod window;

pub use self::{open_browser::OpenBrowser, pelorus::Pelorus};
