//! The one way to a page. It binds refs, fills in secrets on the way in and masks them on the way
//! out, and turns the snapshots on either side of an action into its reaction.

use std::{collections::HashSet, sync::Arc, time::Duration};

use pelorus_aria::{Diff, Snapshot, SnapshotOptions};

use crate::{Action, BoundAction, Code, Effects, Failure, Notice, Page, PageError, Reaction, SecretError, Secrets};

/// How many passing texts a reaction tells of: the last ones, since the first are often "Loading".
const MOST_GLIMPSES: usize = 5;

/// Why an action was not done.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ActError {
    /// The page or the browser refused.
    #[error(transparent)]
    Page(#[from] PageError),
    /// A secret would have gone where it does not belong.
    #[error(transparent)]
    Secret(#[from] SecretError),
}

impl ActError {
    /// A name for the kind of error that programs can rely on.
    pub fn code(&self) -> Code {
        match self {
            Self::Page(error) => error.code(),
            Self::Secret(error) => error.code(),
        }
    }
}

impl From<ActError> for Failure {
    fn from(error: ActError) -> Self {
        match error {
            ActError::Page(error) => error.into(),
            ActError::Secret(error) => error.into(),
        }
    }
}

/// Drives a [`Page`]. The snapshots and reactions that it returns hold no secret.
pub struct Driver {
    page: Box<dyn Page>,
    secrets: Secrets,
    options: SnapshotOptions,
    last: Option<Arc<Snapshot>>,
}

impl Driver {
    /// Drives `page`, reading it with `options` around each action.
    pub fn new(page: Box<dyn Page>, secrets: Secrets, options: SnapshotOptions) -> Self {
        Self { page, secrets, options, last: None }
    }

    /// The raw page, for facts that masking must not change. Mask what you show of them.
    pub fn page(&mut self) -> &mut dyn Page {
        self.page.as_mut()
    }

    /// The secrets in use.
    pub fn secrets(&self) -> &Secrets {
        &self.secrets
    }

    /// The secrets in use, to add what the user has supplied since.
    pub fn secrets_mut(&mut self) -> &mut Secrets {
        self.last = None;
        &mut self.secrets
    }

    /// Reads the page afresh with these options.
    pub async fn snapshot(&mut self, options: &SnapshotOptions) -> Result<Arc<Snapshot>, PageError> {
        let mut snapshot = self.page.snapshot(options).await.map_err(|error| self.masked(error))?;
        self.secrets.redact(&mut snapshot);
        let snapshot = Arc::new(snapshot);
        self.last = options.reads_like(&self.options).then(|| Arc::clone(&snapshot));
        Ok(snapshot)
    }

    /// The page as it is now, read again only if it has changed.
    pub async fn current(&mut self) -> Result<Arc<Snapshot>, PageError> {
        match self.last.clone() {
            Some(last) if !self.page.has_changed().await => Ok(last),
            _ => self.snapshot(&self.options.clone()).await,
        }
    }

    /// Looks up the action's refs on the page as it is now.
    pub async fn bind(&mut self, action: Action) -> Result<BoundAction, PageError> {
        let snapshot = if action.refs().is_empty() { Arc::default() } else { self.current().await? };
        BoundAction::new(action, &snapshot)
    }

    /// Does the action, and returns when the page has settled.
    pub async fn act(&mut self, action: &BoundAction) -> Result<Reaction, ActError> {
        let secret = match (action.action(), action.targets()) {
            (Action::Fill { text, .. } | Action::Type { text, .. }, [target]) => self.secrets.reveal(text, target)?,
            _ => None,
        };
        let before = match action.action() {
            // These are the ways out of a page that can't be read.
            Action::Open { .. }
            | Action::Back
            | Action::Forward
            | Action::Reload
            | Action::Tab { .. }
            | Action::Dialog { .. }
            | Action::Wait { .. } => self.last.clone().unwrap_or_default(),
            _ => self.current().await?,
        };
        // A planner may have taken its time, and the page may have recycled the element since.
        let action = action.ready(&before, secret, &self.secrets)?;
        let effects = self.page.act(&action).await.map_err(|error| self.masked(error))?;
        // These cause nothing, so what the page did by itself is their very result.
        let all_changes = matches!(action.action(), Action::Wait { .. } | Action::Tab { .. });
        let reaction = self.reaction(&before, effects, all_changes).await?;
        let is_erased =
            matches!(&reaction.notices[..], [Notice::ValueChanged { value: Some(value) }] if value.is_empty());
        if let (true, [field]) = (is_erased && reaction.diff.is_empty() && !reaction.sent, action.targets()) {
            let why = format!(
                "the page took none of the text for {}; use `type`, or another form of the value",
                field.reference()
            );
            return Err(PageError::NotTaken(why).into());
        }
        Ok(reaction)
    }

    /// Waits longer for what the last action left unfinished.
    pub async fn settle(&mut self, ceiling: Duration) -> Result<Reaction, PageError> {
        let before = self.last.clone().unwrap_or_default();
        let effects = self.page.settle(ceiling).await.map_err(|error| self.masked(error))?;
        self.reaction(&before, effects, false).await
    }

    /// A refused action may have read the page for itself, so what we hold may be out of date unnoticed.
    fn masked(&mut self, mut error: PageError) -> PageError {
        if !matches!(error, PageError::DialogOpen(_)) {
            self.last = None;
        }
        error.texts_mut().into_iter().for_each(|text| self.secrets.mask(text));
        error
    }

    async fn reaction(
        &mut self,
        before: &Arc<Snapshot>,
        effects: Effects,
        all_changes: bool,
    ) -> Result<Reaction, PageError> {
        let Effects { mut notices, glimpses, sent } = effects;
        notices.iter_mut().flat_map(Notice::texts_mut).for_each(|text| self.secrets.mask(text));
        let after = match self.snapshot(&self.options.clone()).await {
            Ok(after) => after,
            Err(PageError::DialogOpen(_)) => {
                // The answer to the dialog is compared with the page as it was before.
                self.last = Some(Arc::clone(before));
                return Ok(Reaction { notices, diff: String::new(), sent });
            }
            Err(error) => return Err(error),
        };
        for mut text in glimpses.into_iter().rev().take(MOST_GLIMPSES).rev() {
            self.secrets.mask(&mut text);
            if !after.shows(&text) && !before.shows(&text) {
                notices.push(Notice::CameAndWent { text });
            }
        }
        let background = if all_changes { HashSet::new() } else { self.page.background().await };
        let changes = Diff::between(before, &after, &background);
        let mut diff = changes.to_string();
        if changes.is_empty() && !diff.is_empty() {
            notices.push(Notice::Redrawn { remarks: std::mem::take(&mut diff) });
        }
        Ok(Reaction { notices, diff, sent })
    }
}
