//! A mailbox on an IMAP server.

use std::{fmt::Debug, sync::Arc};

use async_imap::{Client, Session, error::Error};
use async_trait::async_trait;
use futures::TryStreamExt;
use pelorus_core::Failure;
use pelorus_navigator::{Inbox, Mail, MailWatch};
use percent_encoding::percent_decode_str;
use rustls_platform_verifier::Verifier;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    sync::Mutex,
};
use tokio_rustls::{
    TlsConnector,
    rustls::{
        ClientConfig,
        crypto::aws_lc_rs,
        pki_types::{CertificateDer, ServerName, pem::PemObject},
    },
};

use super::{
    access::{Access, AnyError, LARGEST_MESSAGE, MOST_MESSAGES},
    message,
};

trait Stream: AsyncRead + AsyncWrite + Debug + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Debug + Unpin + Send> Stream for T {}

#[derive(Debug)]
pub(super) struct Imap(pub Access);

struct Watch {
    access: Access,
    /// The lock only makes it `Sync`.
    session: Mutex<Session<Box<dyn Stream>>>,
    /// The lowest UID of a message that has not been seen. The server's clock need not agree with ours.
    next_uid: u32,
}

#[async_trait]
impl Inbox for Imap {
    async fn watch(&self) -> Result<Box<dyn MailWatch>, Failure> {
        Ok(Box::new(self.0.exchange(self.open()).await?))
    }
}

impl Imap {
    async fn open(&self) -> Result<Watch, AnyError> {
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let url = &self.0.url;
        let mut client = Client::new(self.connect().await?);
        client.read_response().await?.ok_or("it closed the connection")?;
        let login = client.login(decoded(url.username()), decoded(url.password().unwrap_or_default())).await;
        let mut session = login.map_err(|(error, _)| -> AnyError {
            if matches!(error, Error::No(_)) { "it refused the user name or the password".into() } else { error.into() }
        })?;
        let folder = decoded(url.path().trim_matches('/'));
        let folder = if folder.is_empty() { "INBOX" } else { &folder };
        let mailbox = session.examine(folder).await.map_err(|_| format!("it has no folder {folder:?}"))?;
        let next_uid = mailbox.uid_next.ok_or("it does not tell the number of its next message")?;
        Ok(Watch { access: self.0.clone(), session: Mutex::new(session), next_uid })
    }

    async fn connect(&self) -> Result<Box<dyn Stream>, AnyError> {
        let is_secure = self.0.url.scheme() == "imaps";
        let port = self.0.url.port().unwrap_or(if is_secure { 993 } else { 143 });
        let socket = TcpStream::connect((self.0.host(), port)).await?;
        if !is_secure {
            return Ok(Box::new(socket));
        }
        let authorities = CertificateDer::pem_slice_iter(&self.0.authorities()?).collect::<Result<Vec<_>, _>>()?;
        let provider = Arc::new(aws_lc_rs::default_provider());
        // rustls calls every verifier but its own dangerous. This one is the system's, which reqwest uses too.
        let config = ClientConfig::builder_with_provider(Arc::clone(&provider))
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(Verifier::new_with_extra_roots(authorities, provider)?))
            .with_no_client_auth();
        let name = ServerName::try_from(self.0.host().to_owned())?;
        Ok(Box::new(TlsConnector::from(Arc::new(config)).connect(name, socket).await?))
    }
}

#[async_trait]
impl MailWatch for Watch {
    async fn take_new(&mut self) -> Result<Vec<Mail>, Failure> {
        self.access.clone().exchange(self.read_new()).await
    }
}

impl Watch {
    async fn read_new(&mut self) -> Result<Vec<Mail>, AnyError> {
        let session = self.session.get_mut();
        // Some servers show new mail only after a command that lets them report it.
        session.noop().await?;
        // A range that ends in `*` always has the last message, however old that is.
        let found = session.uid_search(format!("UID {}:*", self.next_uid)).await?;
        let mut uids: Vec<u32> = found.into_iter().filter(|uid| *uid >= self.next_uid).collect();
        uids.sort_unstable();
        let mut mails = Vec::new();
        for uid in uids.iter().rev().take(MOST_MESSAGES).rev() {
            let fetching = session.uid_fetch(uid.to_string(), format!("BODY.PEEK[]<0.{LARGEST_MESSAGE}>")).await?;
            let fetched: Vec<_> = fetching.try_collect().await?;
            mails.extend(fetched.iter().filter_map(|fetched| message::parse(fetched.body()?)));
            self.next_uid = uid.saturating_add(1);
        }
        Ok(mails)
    }
}
