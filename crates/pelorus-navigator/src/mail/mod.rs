//! Codes and links that a login sends by mail.

mod finding;
mod inbox;

pub(crate) use finding::{Found, Wanted, find};
pub use inbox::{Inbox, Mail, MailLink, MailWatch};
