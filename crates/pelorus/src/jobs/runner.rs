//! A browser with its main tab and its session, and the one sequence that every job goes through.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use futures::future::{OptionFuture, join};
use pelorus_aria::SnapshotOptions;
use pelorus_browser::Context;
use pelorus_core::{
    BoundAction, Code, Driver, Event, Failure, FileError, HarFile, PASSWORD, PageError, Reaction, Remedy, StorageState,
    Term, Verdict,
};
use pelorus_navigator::{Attempts, Ending};
use tokio::time::timeout;
use url::Url;

use super::{
    capture::Capture,
    job::{JobResult, JobSpec},
    recipe,
    stops::drive_with_help,
    tab_factory::TabFactory,
};
use crate::{
    Error, Pelorus,
    browsers::RunningBrowser,
    storage::{SessionStore, expiry},
};

/// A job that has succeeded gets at least this long to keep its session, even if its time is used up.
const LEAST_TIME_TO_SAVE: Duration = Duration::from_millis(1500);
/// How long a tab that may have hung gets to tell its tokens.
const TIME_AFTER_HANG: Duration = Duration::from_millis(700);

/// What becomes of the main tab after a job.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TabUse {
    Ends,
    /// It stays open for the user.
    Stays,
    /// It goes on to the other URLs of a list, whose other tabs need its session even if no file does.
    LeadsList,
}

/// What is known of the browser's login, beyond the last state that worked.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Standing {
    #[default]
    Good,
    /// The site has treated it as logged out since.
    InDoubt,
    /// It comes from a login that has not been proved, and so must stay out of the file.
    Unproved,
}

pub(super) struct Runner {
    pub pelorus: Pelorus,
    pub browser: RunningBrowser,
    pub tabs: TabFactory,
    pub store: SessionStore,
    /// Made on first use, since a context must know the home that its headers go to.
    context: Option<Context>,
    driver: Option<Driver>,
    attempts: Attempts,
    standing: Standing,
    /// Whether a secret had been typed when the session was last kept.
    had_typed_secret: bool,
    has_told_of_saving: bool,
}

/// The browser and its main tab.
impl Runner {
    pub async fn start(pelorus: &Pelorus, mut tabs: TabFactory, store: SessionStore) -> Result<Self, Error> {
        let har = pelorus.settings().har.as_deref().map(|path| HarFile::create(path, tabs.vault.clone()));
        tabs.har = har.transpose()?.map(Arc::new);
        Ok(Self {
            pelorus: pelorus.clone(),
            browser: RunningBrowser::start(pelorus.settings()).await?,
            tabs,
            store,
            context: None,
            driver: None,
            attempts: Attempts::default(),
            standing: Standing::Good,
            had_typed_secret: false,
            has_told_of_saving: false,
        })
    }

    /// Goes on in another browser, from the last state that worked.
    pub fn move_to(&mut self, browser: RunningBrowser) {
        (self.driver, self.context, self.browser) = (None, None, browser);
    }

    pub fn set_home(&mut self, url: &Url) {
        self.tabs.set_home(&self.pelorus, url);
        self.share_scope();
    }

    pub fn reconfigure(&mut self, pelorus: Pelorus) {
        self.tabs.vault.absorb(pelorus.vault());
        self.tabs.scope.add_hosts(pelorus.scope());
        self.share_scope();
        self.pelorus = pelorus;
    }

    fn share_scope(&mut self) {
        if let Some(driver) = &mut self.driver {
            driver.scope_mut().clone_from(&self.tabs.scope);
        }
    }

    /// The main tab, opened with the session if need be.
    pub async fn driver(&mut self) -> Result<&mut Driver, Error> {
        let (context, driver) = self.lend_tab().await?;
        self.context = Some(context);
        Ok(self.driver.insert(driver))
    }

    /// Gives up the main tab, until [`return_tab`](Self::return_tab) or the next use opens another.
    pub async fn lend_tab(&mut self) -> Result<(Context, Driver), Error> {
        let (context, driver, session) = (self.context.clone(), self.driver.take(), self.store.state().cloned());
        let opening = Box::pin(async {
            match (context, driver) {
                (Some(context), Some(driver)) => Ok((context, driver)),
                (Some(context), None) => {
                    let driver = self.tabs.tab(&context, session.map(|session| session.per_tab()).as_ref()).await?;
                    Ok((context, driver))
                }
                (None, _) => self.tabs.in_main_context(&self.browser, session.as_deref()).await,
            }
        });
        let opened =
            if self.store.state().is_some() { within_limit(&self.pelorus, opening).await } else { opening.await };
        let (context, driver) = opened.map_err(|error| self.store.blame(error))?;
        self.context = Some(context.clone());
        Ok((context, driver))
    }

    /// With `None`, as for a tab that has hung, the next use opens another.
    pub fn return_tab(&mut self, driver: Option<Driver>) {
        self.driver = driver;
    }

    /// Adds the session in this file, if it exists, and keeps the browser's session there from now on.
    pub async fn load_session(&mut self, file: &Path) -> Result<(), Error> {
        let store = SessionStore::open(Some(file))?;
        if !self.store.is_kept_in(file) {
            self.keep_replaced_tokens().await;
        }
        if let (Some(driver), Some(session), false) = (&mut self.driver, store.state(), self.browser.is_users_own()) {
            within_limit(&self.pelorus, driver.load_storage_state(session))
                .await
                .map_err(|error| store.blame(error))?;
        }
        (self.store, self.standing) = (store, Standing::Good);
        Ok(())
    }

    /// Adds the main tab's new requests to the HAR file, if there is one.
    pub async fn archive(&mut self, is_last: bool) {
        OptionFuture::from(self.driver.as_mut().map(|driver| driver.archive(is_last))).await;
        self.tabs.har.iter().for_each(|har| har.mask_again());
    }

    pub fn has_failed_login(&self) -> bool {
        self.attempts.has_refusal()
    }

    /// Does the user's own action.
    pub async fn perform(&mut self, action: &BoundAction) -> Result<Reaction, Error> {
        let driver = self.driver.as_mut().ok_or(PageError::TabClosed)?;
        Ok(self.attempts.perform(driver, action).await?)
    }
}

/// Jobs.
impl Runner {
    /// A whole job: it is announced, carried out, and its verdict published.
    pub async fn work_on(&mut self, spec: &JobSpec, tab: TabUse) -> Result<Verdict, Error> {
        self.driver().await?;
        self.pelorus.events.emit(spec.number, &spec.started(&self.tabs.vault));
        let result = Box::pin(self.carry_out(spec, tab)).await?;
        Ok(self.publish(spec, result.verdict))
    }

    /// Runs the loop with the planners and the user at hand, and then keeps the recipe and the session.
    pub async fn carry_out(&mut self, spec: &JobSpec, tab: TabUse) -> Result<JobResult, Error> {
        self.driver().await?;
        let Self { pelorus, browser, tabs, store, driver, attempts, .. } = self;
        let driver = driver.as_mut().ok_or(PageError::TabClosed)?;
        // A verdict on a URL must not depend on what a snapshot is set to leave out.
        driver.read_with(if spec.is_reach() {
            SnapshotOptions::default()
        } else {
            pelorus.settings().snapshot.clone()
        });
        let checking = recipe::with_checks(pelorus, spec)?;
        let work = async {
            let (rules, events) = (checking.rules(), pelorus.events.as_ref());
            let mut navigator = spec.navigator(driver, attempts, rules, events, spec.planners(pelorus));
            let ending = drive_with_help(pelorus, spec, &mut navigator, tabs).await;
            JobResult::conclude(&mut navigator, ending, spec, rules).await
        };
        // The proof's context takes a new process, which can start while the login waits for its server.
        let will_prove = spec.is_reach() && pelorus.has_password() && store.name().is_some() && store.state().is_none();
        let probe_tabs = tabs.clone().for_probes();
        let spare = OptionFuture::from(will_prove.then(|| probe_tabs.in_new_context(browser, None)));
        let (mut result, spare) = join(work, spare).await;
        recipe::save(&self.pelorus, spec, &mut result, &self.tabs.vault);
        if spec.url.is_some() {
            self.keep_session(spec, &mut result, tab, spare.and_then(Result::ok)).await;
        }
        Ok(result)
    }

    /// Makes a verdict final.
    pub fn publish(&self, spec: &JobSpec, mut verdict: Verdict) -> Verdict {
        let vault = &self.tabs.vault;
        let is_unused =
            self.pelorus.vault().has(PASSWORD) && !vault.has_been_typed() && !vault.has_answered_challenge();
        if is_unused && spec.number == 0 && spec.url.is_some() && verdict.exit_code() == 0 {
            verdict.notes.push("the credentials went unused, since no login form asked for them".to_owned());
        }
        self.pelorus.events.emit(spec.number, &Event::Finished(verdict.clone()));
        verdict
    }
}

/// Keeping the session.
impl Runner {
    /// Keeps the session after a job in the main tab. A success becomes a failure if the file can't be written.
    /// Tells whether the site has replaced a token.
    pub async fn keep_session(
        &mut self,
        spec: &JobSpec,
        result: &mut JobResult,
        tab: TabUse,
        spare: Option<(Context, Driver)>,
    ) -> bool {
        let has_typed = self.driver.as_ref().is_some_and(Driver::has_typed_secret);
        let is_unproved = self.standing == Standing::Unproved && tab == TabUse::Stays;
        if (is_unproved || (has_typed && !self.had_typed_secret)) && spec.is_reach() && result.ending.is_success() {
            // A login that was not seen as one, or that the user made step by step, has to be proved too.
            result.login_url = result.login_url.take().or_else(|| spec.url.clone());
        }
        self.had_typed_secret |= has_typed && result.ending.is_success();
        let has_session = self.store.state().is_some() || result.login_url.is_some() || result.verdict.steps > 0;
        if self.store.name().is_none() && !(tab == TabUse::LeadsList && has_session) {
            return false;
        }
        let started = Instant::now();
        let left =
            self.pelorus.rules().limits.timeout.saturating_sub(Duration::from_millis(result.verdict.duration_ms));
        let time = if result.may_have_hung() { TIME_AFTER_HANG } else { left.max(LEAST_TIME_TO_SAVE) };
        let kept = timeout(time, self.capture_or_renew(spec, result, tab, spare)).await.unwrap_or_else(|_| {
            let late = PageError::Timeout("the session to be captured and proved".to_owned());
            Err(Failure::from(late).with_remedy(Remedy::Raise(Term::Timeout)))
        });
        result.verdict.duration_ms += u64::try_from(started.elapsed().as_millis()).unwrap_or_default();
        kept.unwrap_or_else(|failure| {
            if self.store.name().is_some() && result.ending.is_success() {
                result.end_as(Ending::Failed(failure));
            } else if matches!(failure.code, Code::SessionUnproved | Code::SessionNotWritten) {
                result.verdict.notes.push(failure.message);
            }
            false
        })
    }

    async fn capture_or_renew(
        &mut self,
        spec: &JobSpec,
        result: &mut JobResult,
        tab: TabUse,
        spare: Option<(Context, Driver)>,
    ) -> Result<bool, Failure> {
        let (mut has_rotated, is_success) = (false, result.ending.is_success());
        let is_saved = if let Some(url) = &result.login_url {
            // A list needs the login for its other URLs, and a site that has failed one proof would fail the next.
            let is_wanted = if tab == TabUse::LeadsList { self.standing != Standing::Unproved } else { is_success };
            self.capture(JobSpec::reach(spec.number, url, &self.tabs.vault), is_wanted, tab, spare).await?
        } else {
            self.observe(result);
            if self.store.state().is_some() || is_success {
                has_rotated = self.renew(result.has_shown_page()).await?;
            }
            self.save_renewed(is_success).map_err(not_written)?
        };
        if is_saved && is_success {
            self.tell_of_saving(spec, &mut result.verdict);
        }
        Ok(has_rotated)
    }

    /// Takes the session of a new login and, if that is wanted, proves and writes it. Tells whether it was written.
    async fn capture(
        &mut self,
        proof: JobSpec,
        is_wanted: bool,
        tab: TabUse,
        spare: Option<(Context, Driver)>,
    ) -> Result<bool, Failure> {
        self.standing = Standing::Unproved;
        if tab == TabUse::LeadsList {
            let state = self.driver.as_mut().ok_or(PageError::TabClosed)?.storage_state().await?;
            self.store.replace(state);
        }
        if self.store.name().is_none() || !is_wanted {
            return Ok(false);
        }
        let capture = Capture { pelorus: &self.pelorus, browser: &self.browser, tabs: &self.tabs, proof, spare };
        let state = if tab == TabUse::Ends {
            capture.and_close(self.driver.take().ok_or(PageError::TabClosed)?).await?
        } else {
            capture.and_go_on(self.driver.as_mut().ok_or(PageError::TabClosed)?).await?
        };
        self.store.replace(state);
        self.standing = Standing::Good;
        self.store.save(true).map_err(not_written)
    }

    /// Learns from a result, in any tab, that the browser may have been logged out.
    pub fn observe(&mut self, result: &JobResult) {
        if result.suggests_logout() && self.standing == Standing::Good {
            self.standing = Standing::InDoubt;
        }
    }

    /// A page that needs the login has just been reached.
    pub fn confirm_login(&mut self) {
        if self.standing == Standing::InDoubt {
            self.standing = Standing::Good;
        }
    }

    /// Brings the known state up to date from the main tab, and tells whether the site has replaced a token.
    pub async fn renew(&mut self, has_shown_page: bool) -> Result<bool, Failure> {
        let now = self.driver().await?.storage_state().await?;
        Ok(self.store.update(now, has_shown_page && self.standing != Standing::InDoubt))
    }

    /// Writes the session after a success, and whenever the file's token is spent. Tells whether it was written.
    pub fn save_renewed(&mut self, is_success: bool) -> Result<bool, FileError> {
        if self.standing != Standing::Unproved && (is_success || self.store.is_file_spent()) {
            self.store.save(false)
        } else {
            Ok(false)
        }
    }

    /// Gives the file the tokens that the site has replaced, unless the user may have logged in as someone else.
    pub async fn keep_replaced_tokens(&mut self) {
        let is_same_login = self.driver.as_ref().is_some_and(|tab| self.had_typed_secret || !tab.has_typed_secret());
        if is_same_login
            && self.store.has_tokens()
            && let Ok(Ok(_)) = timeout(LEAST_TIME_TO_SAVE, self.renew(false)).await
            && let Err(error) = self.save_renewed(false)
        {
            tracing::warn!("the session file still has a token that is spent: {error}");
        }
    }

    fn tell_of_saving(&mut self, spec: &JobSpec, verdict: &mut Verdict) {
        let expires = self.store.state().zip(spec.url.as_ref()).and_then(|(state, url)| expiry(state, url));
        verdict.session_expires = expires.map(|time| time.to_string());
        // A list may write it after each URL.
        if let Some(file) = self.store.name()
            && !(std::mem::replace(&mut self.has_told_of_saving, true) && spec.number > 0)
        {
            self.pelorus.note(spec.number, format!("saved the session to {}", file.display()));
        }
    }

    /// The part of the session that each new tab needs.
    pub fn per_tab(&self) -> Option<Arc<StorageState>> {
        self.store.state().map(|state| Arc::new(state.per_tab()))
    }
}

fn not_written(error: FileError) -> Failure {
    Failure::new(Code::SessionNotWritten, error)
}

async fn within_limit<T>(
    pelorus: &Pelorus,
    loading: impl Future<Output = Result<T, PageError>>,
) -> Result<T, PageError> {
    let loaded = timeout(pelorus.rules().limits.timeout, loading).await;
    loaded.map_err(|_| PageError::Timeout("the session to be loaded".to_owned()))?
}
