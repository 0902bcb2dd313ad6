//! Where browsers come from: started here, attached to, or borrowed from a Selenium Grid.

mod check;
mod grid;
mod running;

pub use check::{BrowserInfo, Sandbox};
pub use grid::GridError;
pub(crate) use running::RunningBrowser;
