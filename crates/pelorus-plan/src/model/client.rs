//! A model that can be asked: it retries what is worth it, and remembers what the model can't do.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use backon::{ExponentialBuilder, Retryable};
use pelorus_core::{Code, PlanError, Remedy, Term};
use serde_json::Value;

use super::{
    Content, Endpoint, ErrorKind, ModelSettings, Price, ProviderError, Reply, Request, chat::Chat,
    settings::SMALLEST_PROMPT,
};

const BACKOFF: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(400)).with_max_times(3).with_jitter();

/// A provider that asks for a longer wait than this is given up on.
const LONGEST_WAIT: Duration = Duration::from_mins(1);

/// A language model, and Jev if it stands in front. Clones share their connections.
#[derive(Clone)]
pub struct Model(Arc<Shared>);

struct Shared {
    name: String,
    chat: Box<dyn Chat>,
    jev: Option<Endpoint>,
    jev_version: Option<String>,
    price: Option<Price>,
    /// Set by the user, or once the server has refused tools.
    reply_schema: AtomicBool,
    /// Cleared once the model has refused a picture.
    takes_images: AtomicBool,
    prompt_tokens: usize,
    /// Cleared once the model has refused a forced tool call.
    force_call: AtomicBool,
    /// Lowered each time that a prompt has not fitted the model's window.
    window: AtomicUsize,
}

impl Model {
    /// Checks the settings. Nothing is sent yet.
    pub fn new(settings: &ModelSettings) -> Result<Self, PlanError> {
        Ok(Self(Arc::new(Shared {
            name: settings.llm_name().to_owned(),
            chat: settings.chat()?,
            jev: settings.jev()?,
            jev_version: settings.jev_version(),
            price: settings.price,
            reply_schema: AtomicBool::new(settings.reply_schema),
            takes_images: AtomicBool::new(true),
            prompt_tokens: settings.budget()?,
            force_call: AtomicBool::new(true),
            window: AtomicUsize::new(usize::MAX),
        })))
    }

    pub(crate) fn jev(&self) -> Option<&Endpoint> {
        self.0.jev.as_ref()
    }

    pub(crate) fn replies_by_schema(&self) -> bool {
        self.0.reply_schema.load(Relaxed)
    }

    pub(crate) fn takes_images(&self) -> bool {
        self.0.takes_images.load(Relaxed)
    }

    pub(crate) fn jev_version(&self) -> Option<&str> {
        self.0.jev_version.as_deref()
    }

    pub(crate) fn prompt_tokens(&self) -> usize {
        self.0.prompt_tokens
    }

    /// Sends what `write` makes for a budget of tokens: `budget` at first, and less if that overflows.
    pub(crate) async fn ask(
        &self,
        budget: usize,
        write: impl Fn(usize) -> Result<Request, PlanError>,
    ) -> Result<Reply, PlanError> {
        loop {
            let budget = budget.min(self.0.window.load(Relaxed));
            let force_call = self.0.force_call.load(Relaxed);
            let request = write(budget)?;
            let failure = match self.send(&request, force_call).await {
                Ok(mut reply) => {
                    reply.usage.cost_usd = reply.usage.cost_usd.or(self.0.price.map(|price| price.of(&reply.usage)));
                    return Ok(reply);
                }
                Err(failure) => failure,
            };
            let reply = |content| Ok(Reply::new(content, None, None, &Value::Null));
            match failure.kind {
                ErrorKind::Garbled => return reply(Content::GARBLED),
                ErrorKind::Filtered => return reply(Content::Refused(self.0.chat.endpoint().describe(&failure))),
                ErrorKind::NoTools if !self.0.reply_schema.swap(true, Relaxed) => {
                    tracing::info!("the model takes no tools, so its replies are held to a schema");
                }
                ErrorKind::NoImages if request.picture.is_some() && self.0.takes_images.swap(false, Relaxed) => {}
                ErrorKind::ForcedCall if force_call => self.0.force_call.store(false, Relaxed),
                ErrorKind::Overflow if budget > SMALLEST_PROMPT => {
                    self.0.window.store((budget / 2).max(SMALLEST_PROMPT), Relaxed);
                }
                _ => return Err(self.explain(&failure)),
            }
        }
    }

    async fn send(&self, request: &Request, force_call: bool) -> Result<Reply, ProviderError> {
        let worth_it = |failure: &ProviderError| {
            failure.kind == ErrorKind::Passing && failure.wait.is_none_or(|wait| wait <= LONGEST_WAIT)
        };
        let report = |failure: &ProviderError, wait: Duration| {
            tracing::info!("asking the model again in {wait:.1?}: {}", self.0.chat.endpoint().describe(failure));
        };
        (|| self.0.chat.send(request, force_call))
            .retry(BACKOFF)
            .when(worth_it)
            .adjust(|failure, backoff| backoff.map(|backoff| failure.wait.unwrap_or(backoff)))
            .notify(report)
            .await
    }

    fn explain(&self, failure: &ProviderError) -> PlanError {
        let (code, problem, advice) = match failure.kind {
            ErrorKind::Unreachable => {
                (Code::ModelUnreachable, "can't be reached", "check its address, and that it runs")
            }
            ErrorKind::Timeout => (Code::ModelTimeout, "did not answer in time", "it may only be slow"),
            ErrorKind::Passing => (Code::ModelUnavailable, "is not available", "run the command again later"),
            ErrorKind::Key => (Code::ModelKey, "refused the key", "check the provider's variable"),
            ErrorKind::Quota => (Code::ModelQuota, "is out of quota or credit", "see the provider's billing page"),
            ErrorKind::Overflow => {
                (Code::ModelContext, "can't take even the smallest prompt", "give it a larger context window")
            }
            ErrorKind::Nonsense => (
                Code::ModelNonsense,
                "sent something that is no chat reply",
                "check its address, which often ends in /v1",
            ),
            ErrorKind::NeedsResponses => (
                Code::ModelRejected,
                "takes tools only through the Responses API",
                "name it as openai/NAME, and give its server in OPENAI_BASE_URL, which for Azure ends in /openai/v1",
            ),
            ErrorKind::ForcedCall
            | ErrorKind::NoTools
            | ErrorKind::NoImages
            | ErrorKind::Garbled
            | ErrorKind::Filtered
            | ErrorKind::Rejected => {
                (Code::ModelRejected, "refused the request", "check the model's name, address and key")
            }
        };
        let endpoint = self.0.chat.endpoint();
        let (origin, cause) = (endpoint.url.origin().ascii_serialization(), endpoint.describe(failure));
        let remedy = match failure.kind {
            ErrorKind::Timeout => Some(Remedy::Raise(Term::ModelTimeout)),
            ErrorKind::Key => Some(Remedy::Check(vec![Term::ModelKey])),
            _ => None,
        };
        PlanError::new(code, format!("the model {} at {origin} {problem} ({cause}); {advice}", self.0.name))
            .with_remedy(remedy)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Model").field(&self.0.name).finish()
    }
}
