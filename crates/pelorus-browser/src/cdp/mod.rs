//! The wire: messages to and from the browser, over a pipe or a WebSocket.

mod connection;
mod streams;
mod surrogates;
mod transport;
mod values;

pub(crate) use connection::{Connection, Incoming, Session};
pub(crate) use streams::Content;
pub(crate) use transport::Transport;
pub(crate) use values::{Evaluated, Exception, RemoteValue, StackTrace};
