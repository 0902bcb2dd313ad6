//! The mailboxes that mailed codes and links are read from. Neither is ever changed, not even to mark a message as read.

mod access;
mod imap;
mod mailpit;
mod message;

use std::{path::Path, sync::Arc};

use pelorus_navigator::Inbox;
use url::Url;

use crate::error::Error;

/// The mailbox at this address. Nothing is connected to until a login needs it.
pub(crate) fn at(url: &Url, ca_file: Option<&Path>) -> Result<Arc<dyn Inbox>, Error> {
    let access = access::Access { url: url.clone(), ca_file: ca_file.map(Path::to_owned) };
    let invalid = |why| Err(Error::Inbox(why));
    match url.scheme() {
        _ if !url.has_host() => invalid("has no host"),
        "http" | "https" => Ok(Arc::new(mailpit::Mailpit(access))),
        "imap" if !access.is_local() => invalid("would get its password in the clear; use imaps://"),
        "imap" | "imaps" if url.username().is_empty() || url.password().is_none() => {
            invalid("needs a user name and a password, as in imaps://USER:PASSWORD@HOST")
        }
        "imap" | "imaps" => Ok(Arc::new(imap::Imap(access))),
        _ => invalid("is an imaps:// address, or the http:// address of Mailpit"),
    }
}
