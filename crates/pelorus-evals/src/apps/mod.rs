//! Real applications, probed working and broken.

mod catalogue;
mod command;
mod proxy;
mod server;

pub use command::Apps;
