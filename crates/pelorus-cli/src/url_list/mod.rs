//! The URLs that `--urls` names: in a plain list, a CSV export or a sitemap, on disk or on the web.

mod entry;
mod fetch;
mod lines;
mod reader;
mod sitemap;
mod source;
mod table;

pub use reader::ListReader;
