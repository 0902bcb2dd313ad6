//! What both kinds of mailbox need in order to connect.

use std::{error::Error, fmt, net::IpAddr, path::PathBuf, time::Duration};

use pelorus_core::{Code, Failure, Remedy, Term, read_bytes, root_cause};
use url::Url;

/// How long one exchange with the server may take.
const TIME_TO_ANSWER: Duration = Duration::from_secs(15);
/// A login's mail is far smaller. The rest of a larger message is not read.
pub(super) const LARGEST_MESSAGE: usize = 1 << 20;
/// How many of the newest messages are read at one time.
pub(super) const MOST_MESSAGES: usize = 50;

pub(super) type AnyError = Box<dyn Error + Send + Sync>;

#[derive(Clone)]
pub(super) struct Access {
    /// It may hold a password.
    pub url: Url,
    pub ca_file: Option<PathBuf>,
}

impl Access {
    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default().trim_matches(['[', ']'])
    }

    pub fn is_local(&self) -> bool {
        self.host() == "localhost" || self.host().parse().is_ok_and(|address: IpAddr| address.is_loopback())
    }

    /// The certificate authorities to trust besides the system's, in PEM.
    pub fn authorities(&self) -> Result<Vec<u8>, AnyError> {
        Ok(self.ca_file.as_deref().map(|path| read_bytes(path, 1 << 22)).transpose()?.unwrap_or_default())
    }

    /// Runs one exchange with the server within its time.
    pub async fn exchange<T>(&self, work: impl Future<Output = Result<T, AnyError>>) -> Result<T, Failure> {
        let cause = match tokio::time::timeout(TIME_TO_ANSWER, work).await {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(error)) => root_cause(error.as_ref()),
            Err(_) => format!("it did not answer within {} s", TIME_TO_ANSWER.as_secs()),
        };
        let failure =
            Failure::new(Code::InboxUnreadable, format!("the inbox at {} can't be read: {cause}", self.host()));
        Err(failure.with_remedy(Remedy::Check(vec![Term::Inbox])))
    }
}

impl fmt::Debug for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.host())
    }
}
