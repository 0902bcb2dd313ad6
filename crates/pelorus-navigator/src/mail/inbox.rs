//! What the loop needs from a mailbox.

use std::fmt::Debug;

use async_trait::async_trait;
use pelorus_core::Failure;
use url::Url;

/// A mailbox in which mailed codes and links arrive.
#[async_trait]
pub trait Inbox: Debug + Send + Sync {
    /// Begins to watch it. What it holds now does not count.
    async fn watch(&self) -> Result<Box<dyn MailWatch>, Failure>;
}

/// The mail that has come since some moment.
#[async_trait]
pub trait MailWatch: Send + Sync {
    /// The messages since the last call, oldest first. It does not wait for one.
    async fn take_new(&mut self) -> Result<Vec<Mail>, Failure>;
}

/// One message. It has no `Debug`, because it may hold a way in.
#[derive(Clone, Default)]
pub struct Mail {
    /// The addresses that it was sent to.
    pub recipients: Vec<String>,
    /// Its subject.
    pub subject: String,
    /// Its body as plain text, without the addresses of its links.
    pub text: String,
    /// Its links, in order.
    pub links: Vec<MailLink>,
}

/// A link in a message.
#[derive(Clone)]
pub struct MailLink {
    /// Its text, if it has one besides its address.
    pub text: String,
    /// Where it leads.
    pub url: Url,
}
