//! What passes over the socket, as lines of JSON: one [`Message`] from the caller, then [`Reply`]s until the last.

use std::{
    ffi::OsString,
    time::{Duration, SystemTime},
};

use pelorus::{Event, Failure, Request, Response};
use serde::{Deserialize, Serialize};

use crate::config::Config;

/// How often a keeper at work shows that it is alive, and an idle one asks itself whether it is still wanted.
pub const PULSE: Duration = Duration::from_secs(1);

/// A request, with all that it means in the caller's process.
#[derive(Serialize, Deserialize)]
pub struct Message {
    pub request: Request,
    pub config: Config,
    /// What the paths in the request and the configuration are relative to.
    pub folder: OsString,
    /// How much the caller wants logged.
    pub verbosity: u8,
    /// When the caller began to wait, since time in the queue counts against its timeout.
    pub sent: SystemTime,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The keeper is at work on the request. One that got no reply at all can safely be sent again.
    Working,
    Event(Box<Event>),
    Log(String),
    Ended(Result<Response, Failure>),
}

pub fn line(value: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}
