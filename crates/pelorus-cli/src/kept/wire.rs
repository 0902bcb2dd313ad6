//! What passes over the socket: one line of JSON from the caller, then frames back.
//!
//! A frame is a tag byte, a length and that many bytes, so a large snapshot is never re-encoded.

use std::{
    ffi::OsString,
    io::{self, Read},
};

use serde::{Deserialize, Serialize};

use crate::{
    config::Environment,
    failure::Exit,
    output::{Colors, Stream},
};

/// A command line, with all that it means in the caller's process.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub arguments: Vec<OsString>,
    pub folder: OsString,
    pub environment: Environment,
    pub colors: Colors,
}

pub enum Frame {
    /// The command is about to run. One that was never begun can safely be sent again.
    Begun,
    Text(Stream, Vec<u8>),
    Ended(Exit),
}

impl Frame {
    pub fn into_bytes(self) -> Vec<u8> {
        let (tag, body) = match self {
            Self::Begun => (b'b', Vec::new()),
            Self::Text(Stream::Out, text) => (b'o', text),
            Self::Text(Stream::Err, text) => (b'e', text),
            Self::Ended(exit) => (b'x', vec![exit as u8]),
        };
        [&[tag][..], &(body.len() as u64).to_le_bytes(), &body].concat()
    }

    pub fn read(socket: &mut impl Read) -> io::Result<Self> {
        let mut header = [0; 9];
        socket.read_exact(&mut header)?;
        let [tag, length @ ..] = header;
        let mut body = vec![0; usize::try_from(u64::from_le_bytes(length)).map_err(io::Error::other)?];
        socket.read_exact(&mut body)?;
        match (tag, body.as_slice()) {
            (b'b', _) => Ok(Self::Begun),
            (b'o', _) => Ok(Self::Text(Stream::Out, body)),
            (b'e', _) => Ok(Self::Text(Stream::Err, body)),
            (b'x', &[status]) => Ok(Self::Ended(status.into())),
            _ => Err(io::ErrorKind::InvalidData.into()),
        }
    }
}
