//! Real applications, probed and crawled, working and broken.

mod catalogue;
mod command;
mod crawl;
mod proxy;
mod server;

pub use catalogue::App;
pub use command::Apps;
pub use server::Server;
