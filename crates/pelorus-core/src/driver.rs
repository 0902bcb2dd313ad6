//! The one way to a page. It binds refs, fills in secrets on the way in and masks them on the way
//! out, and turns the snapshots on either side of an action into its reaction.

mod devtools;
mod untaken;

use std::{collections::HashSet, sync::Arc, time::Duration};

use pelorus_aria::{Diff, NodeId, Snapshot, SnapshotOptions};
use url::Url;

use crate::{
    Action, BoundAction, Code, ConsoleMessage, Dialog, Effects, Failure, HarFile, Link, Location, Notice, Page,
    PageError, PageLog, PageText, Raw, Reaction, Scope, SecretError, Since, StorageState, Surface, TabInfo, Traffic,
    Vault, devtools::error_notices, secrets::Redactor,
};

/// How many passing texts a reaction tells of: the last ones, since the first are often "Loading".
const MOST_GLIMPSES: usize = 5;

/// The longest timer that is waited for after a click or a key that has changed nothing.
const LATE_ANSWER: Duration = Duration::from_secs(3);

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

/// The last reading of the page.
#[derive(Clone)]
struct Reading {
    snapshot: Arc<Snapshot>,
    /// The vault's revision when it was masked.
    revision: u64,
}

/// Drives a [`Page`]. Nothing that it returns holds a secret, but for a [`Raw`] and a session.
pub struct Driver {
    page: Box<dyn Page>,
    redactor: Arc<Redactor>,
    scope: Scope,
    options: SnapshotOptions,
    /// The options of the last snapshot that had a scope. They stand in for a page that is too large to read whole.
    part: Option<SnapshotOptions>,
    last: Option<Reading>,
    har: Option<Arc<HarFile>>,
    /// What changed by itself during the last action.
    background: HashSet<NodeId>,
}

/// Secrets.
impl Driver {
    /// Drives `page`, reading it with `options` around each action. Secrets are typed only within `scope`.
    pub fn new(mut page: Box<dyn Page>, vault: Vault, scope: Scope, options: SnapshotOptions) -> Self {
        let redactor = Arc::new(Redactor::new(vault));
        page.set_secret_filter(Arc::<Redactor>::clone(&redactor));
        Self { page, redactor, scope, options, part: None, last: None, har: None, background: HashSet::new() }
    }

    /// A driver of a blank page that shares no cookies or storage with this one.
    pub async fn in_fresh_context(&mut self) -> Result<Self, PageError> {
        let page = self.page.in_fresh_context().await?;
        Ok(Self::new(page, self.vault().clone(), self.scope.clone(), SnapshotOptions::default()))
    }

    /// The secrets in use.
    pub fn vault(&self) -> &Vault {
        &self.redactor.vault
    }

    /// Where secrets may be typed.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// Where secrets may be typed, to set the home or add trusted hosts.
    pub fn scope_mut(&mut self) -> &mut Scope {
        &mut self.scope
    }

    /// Whether a secret has ever been typed into this page.
    pub fn has_typed_secret(&self) -> bool {
        self.redactor.has_typed_secret()
    }

    /// The cookies, and the storage of every origin visited or loaded.
    pub async fn storage_state(&mut self) -> Result<StorageState, PageError> {
        let state = self.page.storage_state().await.map_err(|error| self.masked(error))?;
        self.vault().note_session(&state);
        Ok(state)
    }

    /// Adds the cookies and storage of a session.
    pub async fn load_storage_state(&mut self, state: &StorageState) -> Result<(), PageError> {
        self.vault().note_session(state);
        self.page.load_storage_state(state).await.map_err(|error| self.masked(error))
    }

    fn redact<T: PageText>(&self, value: T) -> T {
        self.vault().redact(Raw::new(value))
    }
}

/// Reading.
impl Driver {
    /// Sets how the page is read around each action.
    pub fn read_with(&mut self, options: SnapshotOptions) {
        if !options.reads_like(&self.options) {
            self.last = None;
        }
        self.options = options;
    }

    /// Reads the page afresh with these options.
    pub async fn snapshot(&mut self, options: &SnapshotOptions) -> Result<Arc<Snapshot>, PageError> {
        let snapshot = self.page.snapshot(options).await.map_err(|error| self.masked(error))?;
        let reading = self.reading_of(snapshot);
        if options.scope.is_some() {
            self.part = Some(options.clone());
        }
        self.last = options.reads_like(&self.options).then(|| reading.clone());
        Ok(reading.snapshot)
    }

    /// The page as it is now, read again only if it has changed.
    pub async fn current(&mut self) -> Result<Arc<Snapshot>, PageError> {
        match self.last.clone() {
            Some(last) if last.revision == self.vault().revision() && !self.page.has_changed().await => {
                Ok(last.snapshot)
            }
            _ => {
                let snapshot = self.read().await?;
                Ok(self.keep(snapshot))
            }
        }
    }

    /// The page as it is now, with its paragraphs, for [`Snapshot::find`] and [`Snapshot::markdown`].
    pub async fn current_for_reading(&mut self) -> Result<Arc<Snapshot>, PageError> {
        let snapshot = self.read_as(true).await?;
        Ok(self.keep(snapshot))
    }

    /// Whether a person can see the text on the page, secrets included. This is for what the user expects: any other
    /// caller could guess a secret with it.
    pub async fn shows_unmasked(&mut self, text: &str) -> Result<bool, PageError> {
        let mut snapshot = self.read_as(true).await?;
        // Finding out takes the box of every text, so it is left until it could change the answer.
        let unseen = if snapshot.shows(text) { self.page.unseen().await } else { Vec::new() };
        if !unseen.is_empty() {
            let options = SnapshotOptions { unseen, ..self.options.clone() };
            snapshot = self.page.snapshot(&options).await.map_err(|error| self.masked(error))?;
        }
        let shows = snapshot.shows(text);
        self.keep(snapshot);
        Ok(shows)
    }

    async fn read(&mut self) -> Result<Snapshot, PageError> {
        self.read_as(false).await
    }

    async fn read_as(&mut self, for_reading: bool) -> Result<Snapshot, PageError> {
        let read =
            match (self.page.snapshot(&SnapshotOptions { for_reading, ..self.options.clone() }).await, &self.part) {
                (Err(PageError::TooLarge { .. }), Some(part)) => {
                    self.page.snapshot(&SnapshotOptions { for_reading, ..part.clone() }).await
                }
                (read, _) => read,
            };
        read.map_err(|error| self.masked(error))
    }

    fn reading_of(&self, mut snapshot: Snapshot) -> Reading {
        self.redactor.redact(&mut snapshot);
        Reading { snapshot: Arc::new(snapshot), revision: self.vault().revision() }
    }

    fn keep(&mut self, snapshot: Snapshot) -> Arc<Snapshot> {
        Arc::clone(&self.last.insert(self.reading_of(snapshot)).snapshot)
    }

    /// The page as it was last read, which is empty if it has not been.
    pub fn last_snapshot(&self) -> Arc<Snapshot> {
        self.last.as_ref().map(|last| Arc::clone(&last.snapshot)).unwrap_or_default()
    }

    /// Whether the page may have changed since it was last read.
    pub async fn has_changed(&mut self) -> bool {
        self.page.has_changed().await
    }

    /// Where the current tab is, masked.
    pub fn location(&self) -> Location {
        self.redact(self.page.location())
    }

    /// The current tab's exact address, to judge it or to open it again.
    pub fn address(&self) -> Option<Raw<Url>> {
        Url::parse(&self.page.location().url).ok().map(Raw::new)
    }

    /// The dialog that blocks the current tab.
    pub fn dialog(&self) -> Option<Dialog> {
        self.redact(self.page.dialog())
    }

    /// The open tabs, oldest first.
    pub async fn tabs(&mut self) -> Result<Vec<TabInfo>, PageError> {
        let tabs = self.page.tabs().await.map_err(|error| self.masked(error))?;
        Ok(self.redact(tabs))
    }

    /// The requests and console messages of the current tab.
    pub fn traffic(&self, since: Since) -> Raw<Traffic> {
        Raw::new(self.page.traffic(since))
    }

    /// What the current tab displays beyond its tree. With much text, only an error overlay is looked for.
    pub async fn surface(&mut self, has_little_text: bool) -> Result<Surface, PageError> {
        let surface = self.page.surface(has_little_text).await.map_err(|error| self.masked(error))?;
        Ok(self.redact(surface))
    }

    /// The links of the current tab, hidden ones included.
    pub async fn links(&mut self) -> Result<Raw<Vec<Link>>, PageError> {
        self.page.links().await.map(Raw::new).map_err(|error| self.masked(error))
    }

    /// Requests a page of the current origin without loading it. A redirect is 302, and a failure `None`.
    pub async fn status_of(&mut self, url: &Raw<Url>) -> Result<Option<u16>, PageError> {
        self.page.status_of(url.clone().into_inner().as_str()).await.map_err(|error| self.masked(error))
    }

    /// The console errors and failed requests since the last call.
    pub fn take_log(&mut self) -> Vec<PageLog> {
        let log = self.page.take_log();
        self.redact(log)
    }

    /// Empties the HTTP cache, so that the next page comes from its server.
    pub async fn clear_cache(&mut self) -> Result<(), PageError> {
        self.page.clear_cache().await
    }
}

/// Acting.
impl Driver {
    /// Sets how long a server may take to answer a navigation, and how long `wait` waits.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.page.set_timeout(timeout);
    }

    /// Opens an address, and returns what happened on the way. It makes no diff, which costs as much as a snapshot.
    pub async fn open(&mut self, url: &Raw<Url>) -> Result<Vec<Notice>, PageError> {
        let url = url.clone().into_inner();
        self.vault().note_address(&url);
        self.act_without_diff(&BoundAction::open(url.into())).await
    }

    /// Does an action that takes no secret, and returns what happened on the way, without a diff.
    pub async fn act_without_diff(&mut self, action: &BoundAction) -> Result<Vec<Notice>, PageError> {
        let effects = self.page.act(action).await.map_err(|error| self.masked(error))?;
        Ok(self.notices(effects.notices, effects.errors))
    }

    /// Looks up the action's refs on the page as it is now.
    pub async fn bind(&mut self, action: Action) -> Result<BoundAction, PageError> {
        let snapshot = if action.refs().is_empty() { Arc::default() } else { self.current().await? };
        BoundAction::new(action, &snapshot)
    }

    /// Does the action, and returns when the page has settled.
    pub async fn act(&mut self, action: &BoundAction) -> Result<Reaction, ActError> {
        let before = match action.action() {
            // These are the ways out of a page that can't be read.
            Action::Open { .. }
            | Action::Back
            | Action::Forward
            | Action::Reload
            | Action::Tab { .. }
            | Action::Dialog { .. }
            | Action::Wait { .. } => self.last_snapshot(),
            _ => self.current().await?,
        };
        // A planner may have taken its time, and the page may have recycled the element since.
        let action = self.with_secrets(action, &before)?;
        let effects = self.page.act(&action).await.map_err(|error| self.masked(error))?;
        // These cause nothing, so what the page did by itself is their very result.
        let all_changes = matches!(action.action(), Action::Wait { .. } | Action::Tab { .. });
        let mut reaction = self.reaction(&before, effects, all_changes).await?;
        let is_press = matches!(action.action(), Action::Click { .. } | Action::Press { .. });
        if is_press && reaction.is_empty() && reaction.is_settled() {
            // This costs no time unless the step has set a longer timer, which may yet bring its result.
            reaction.join(self.settle(LATE_ANSWER).await?);
        }
        if let Some(error) = untaken::fill_error(action.action(), &reaction) {
            return Err(error.into());
        }
        Ok(reaction)
    }

    /// The action as it goes to the page: looked up again, and with what its placeholders stand for.
    fn with_secrets(&self, action: &BoundAction, page: &Snapshot) -> Result<BoundAction, ActError> {
        let secret = match (action.action(), action.targets()) {
            (Action::Fill { text, .. } | Action::Type { text, .. }, [target]) => {
                self.redactor.reveal(text, target, page, &self.scope)?
            }
            (Action::Open { url }, _) if let Ok(url) = Url::parse(url) => {
                if let Some(written) = self.vault().address_as_written(&url) {
                    return Ok(BoundAction::open(written.into()));
                }
                self.vault().note_address(&url);
                None
            }
            _ => None,
        };
        Ok(action.ready(page, secret)?)
    }

    /// The nodes that changed by themselves during the last action, and that its diff left out.
    pub fn background(&self) -> &HashSet<NodeId> {
        &self.background
    }

    /// Waits longer for what the last action left unfinished.
    pub async fn settle(&mut self, ceiling: Duration) -> Result<Reaction, PageError> {
        let before = self.last_snapshot();
        let effects = self.page.settle(ceiling).await.map_err(|error| self.masked(error))?;
        self.reaction(&before, effects, false).await
    }

    /// A refused action may have read the page for itself, so what we hold may be out of date unnoticed.
    fn masked(&mut self, mut error: PageError) -> PageError {
        if !matches!(error, PageError::DialogOpen(_)) {
            self.last = None;
        }
        error.texts_mut().into_iter().for_each(|text| self.vault().mask(text));
        error
    }

    fn notices(&self, notices: Vec<Notice>, errors: Vec<ConsoleMessage>) -> Vec<Notice> {
        let mut notices = self.redact(notices);
        if !errors.is_empty() {
            notices.extend(error_notices(self.redact(errors), &self.location().url));
        }
        notices
    }

    async fn reaction(
        &mut self,
        before: &Arc<Snapshot>,
        effects: Effects,
        all_changes: bool,
    ) -> Result<Reaction, PageError> {
        let Effects { notices, glimpses, sent, errors } = effects;
        let read = self.read().await.map(|snapshot| self.keep(snapshot));
        let mut notices = self.notices(notices, errors);
        let after = match read {
            Ok(after) => after,
            Err(PageError::DialogOpen(_)) => {
                // The answer to the dialog is compared with the page as it was before.
                let revision = self.vault().revision();
                self.last = Some(Reading { snapshot: Arc::clone(before), revision });
                return Ok(Reaction { notices, diff: Diff::default(), sent });
            }
            Err(error) => return Err(error),
        };
        for mut text in glimpses.into_iter().rev().take(MOST_GLIMPSES).rev() {
            self.vault().mask(&mut text);
            // Of a panel that came and stayed, only the lines that went again are news.
            let has_gone = |line: &&str| !after.mentions(line) && !before.mentions(line);
            let text = text.lines().filter(has_gone).collect::<Vec<_>>().join(" ");
            if !text.is_empty() {
                notices.push(Notice::CameAndWent { text });
            }
        }
        self.background = if all_changes { HashSet::new() } else { self.page.background().await };
        Ok(Reaction { notices, diff: Diff::between(before, &after, &self.background), sent })
    }
}
