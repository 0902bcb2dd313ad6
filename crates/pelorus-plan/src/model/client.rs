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
use pelorus_core::{Code, PlanError};

use super::{Endpoint, Failure, FailureKind, ModelSettings, Reply, Request, chat::Chat, settings::SMALLEST_PROMPT};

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
    reply_schema: bool,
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
            reply_schema: settings.reply_schema,
            prompt_tokens: settings.prompt_tokens,
            force_call: AtomicBool::new(true),
            window: AtomicUsize::new(usize::MAX),
        })))
    }

    pub(crate) fn jev(&self) -> Option<&Endpoint> {
        self.0.jev.as_ref()
    }

    pub(crate) fn replies_by_schema(&self) -> bool {
        self.0.reply_schema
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
            let failure = match self.send(&write(budget)?, force_call).await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            match failure.kind {
                FailureKind::ForcedCall if force_call => self.0.force_call.store(false, Relaxed),
                FailureKind::Overflow if budget > SMALLEST_PROMPT => {
                    self.0.window.store((budget / 2).max(SMALLEST_PROMPT), Relaxed);
                }
                _ => return Err(self.explain(&failure)),
            }
        }
    }

    async fn send(&self, request: &Request, force_call: bool) -> Result<Reply, Failure> {
        let worth_it = |failure: &Failure| {
            failure.kind == FailureKind::Passing && failure.wait.is_none_or(|wait| wait <= LONGEST_WAIT)
        };
        let report = |failure: &Failure, wait: Duration| {
            tracing::info!("asking the model again in {wait:.1?}: {}", self.0.chat.endpoint().describe(failure));
        };
        (|| self.0.chat.send(request, force_call))
            .retry(BACKOFF)
            .when(worth_it)
            .adjust(|failure, backoff| backoff.map(|backoff| failure.wait.unwrap_or(backoff)))
            .notify(report)
            .await
    }

    fn explain(&self, failure: &Failure) -> PlanError {
        let (code, problem, advice) = match failure.kind {
            FailureKind::Unreachable => {
                (Code::ModelUnreachable, "can't be reached", "check its address, and that it runs")
            }
            FailureKind::Timeout => {
                (Code::ModelTimeout, "did not answer in time", "raise --model-timeout if it is slow")
            }
            FailureKind::Passing => (Code::ModelUnavailable, "is not available", "run the command again later"),
            FailureKind::Key => {
                (Code::ModelKey, "refused the key", "set a valid one in PELORUS_MODEL_KEY or the provider's variable")
            }
            FailureKind::Quota => (Code::ModelQuota, "is out of quota or credit", "see the provider's billing page"),
            FailureKind::Overflow => {
                (Code::ModelContext, "can't take even the smallest prompt", "give it a larger context window")
            }
            FailureKind::Nonsense => (
                Code::ModelNonsense,
                "sent something that is no chat reply",
                "check its address, which often ends in /v1",
            ),
            FailureKind::ForcedCall | FailureKind::Rejected => {
                (Code::ModelRejected, "refused the request", "check the model's name, address and key")
            }
        };
        let endpoint = self.0.chat.endpoint();
        let (origin, cause) = (endpoint.url.origin().ascii_serialization(), endpoint.describe(failure));
        PlanError::new(code, format!("the model {} at {origin} {problem} ({cause}); {advice}", self.0.name))
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Model").field(&self.0.name).finish()
    }
}
