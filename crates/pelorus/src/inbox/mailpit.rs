//! Mailpit, through its HTTP API.

use std::collections::HashSet;

use async_trait::async_trait;
use pelorus_core::Failure;
use pelorus_navigator::{Inbox, Mail, MailWatch};
use reqwest::{Certificate, Client, Response};
use serde::Deserialize;

use super::{
    access::{Access, AnyError, LARGEST_MESSAGE, MOST_MESSAGES},
    message,
};

#[derive(Debug)]
pub(super) struct Mailpit(pub Access);

struct Watch {
    access: Access,
    client: Client,
    /// The ids of the messages that have been listed. Mailpit's clock need not agree with ours.
    seen: HashSet<String>,
}

#[derive(Deserialize)]
struct Listing {
    /// The newest come first.
    messages: Vec<Summary>,
}

#[derive(Deserialize)]
struct Summary {
    #[serde(rename = "ID")]
    id: String,
    #[serde(rename = "Size")]
    size: usize,
}

#[async_trait]
impl Inbox for Mailpit {
    async fn watch(&self) -> Result<Box<dyn MailWatch>, Failure> {
        let connect = async {
            let authorities = Certificate::from_pem_bundle(&self.0.authorities()?)?;
            let builder = Client::builder().tls_certs_merge(authorities);
            let client = if self.0.is_local() { builder.no_proxy() } else { builder }.build()?;
            let mut watch = Watch { access: self.0.clone(), client, seen: HashSet::new() };
            watch.seen = watch.list().await?.into_iter().map(|message| message.id).collect();
            Ok(watch)
        };
        Ok(Box::new(self.0.exchange(connect).await?))
    }
}

#[async_trait]
impl MailWatch for Watch {
    async fn take_new(&mut self) -> Result<Vec<Mail>, Failure> {
        self.access.clone().exchange(self.read_new()).await
    }
}

impl Watch {
    async fn get(&self, path: &str, query: Option<&str>) -> Result<Response, AnyError> {
        let mut url = self.access.url.clone();
        url.set_path(&format!("{}/api/v1/{path}", url.path().trim_end_matches('/')));
        url.set_query(query);
        let answer = self.client.get(url).send().await.and_then(Response::error_for_status);
        Ok(answer.map_err(reqwest::Error::without_url)?)
    }

    async fn list(&self) -> Result<Vec<Summary>, AnyError> {
        let listing = self.get("messages", Some(&format!("limit={MOST_MESSAGES}"))).await?.json::<Listing>().await;
        Ok(listing.map_err(|_| "it does not answer as Mailpit does")?.messages)
    }

    async fn read_new(&mut self) -> Result<Vec<Mail>, AnyError> {
        // An old message moves up into the list when a newer one is deleted, and then stands below one that was seen.
        let new: Vec<Summary> =
            self.list().await?.into_iter().take_while(|message| !self.seen.contains(&message.id)).collect();
        let mut mails = Vec::new();
        for Summary { id, size } in new.into_iter().rev() {
            // The API's own form of a message would mark it as read. One that has been deleted since is passed over.
            if size <= LARGEST_MESSAGE
                && let Ok(raw) = self.get(&format!("message/{id}/raw"), None).await
            {
                mails.extend(message::parse(&raw.bytes().await?));
            }
            self.seen.insert(id);
        }
        Ok(mails)
    }
}
