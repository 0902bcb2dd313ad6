//! One URL or task, and running the loop on it.

use std::time::Duration;

use pelorus_core::{Code, Driver, Event, EventSink, Goal, Link, Planner, Raw, ResourceKind, Since, Vault, Verdict};
use pelorus_navigator::{Attempts, CrawlRole, Ending, Job, Navigator, Rules, is_logout_address};
use pelorus_plan::{RecipeFile, Recorder, SignInPlanner, ladder};
use url::Url;

use crate::{Error, Pelorus};

/// One URL or task, ready to be worked on.
pub(super) struct JobSpec {
    /// Its position among those of the run.
    pub number: usize,
    pub goal: Goal,
    pub url: Option<Url>,
    pub recipe: Option<RecipeFile>,
    /// Takes its steps, in a browser that stays open.
    pub recorder: Option<Recorder>,
    /// The part of its time that is gone already.
    pub spent: Duration,
    /// Whether it first waits for a server that is still starting.
    pub waits_for_server: bool,
    pub role: CrawlRole,
}

impl JobSpec {
    pub fn new(goal: Goal, url: Option<Url>) -> Self {
        Self {
            number: 0,
            goal,
            url,
            recipe: None,
            recorder: None,
            spent: Duration::ZERO,
            waits_for_server: true,
            role: CrawlRole::Alone,
        }
    }

    /// A URL of a run that is under way.
    pub fn reach(number: usize, url: &Url, vault: &Vault) -> Self {
        let goal = Goal::Reach(vault.masked(url.as_str()));
        Self { number, waits_for_server: false, ..Self::new(goal, Some(url.clone())) }
    }

    /// This job as the first of its run, which has the recipe and waits for the server.
    pub fn first(mut self, pelorus: &Pelorus) -> Result<Self, Error> {
        let open = |path| RecipeFile::open(path, &mut self.goal, self.url.as_ref());
        let recipe = pelorus.settings().recipe.as_deref().map(open).transpose()?;
        Ok(Self { recipe, waits_for_server: true, ..self })
    }

    pub fn is_reach(&self) -> bool {
        matches!(self.goal, Goal::Reach(_))
    }

    pub fn started(&self, vault: &Vault) -> Event {
        let task = self.goal.task().map(|task| vault.task_for_display(task));
        Event::Started { url: vault.masked(self.url.as_ref().map_or("", Url::as_str)), task }
    }

    /// The loop for this job. With no planners, it only looks at the page.
    pub fn navigator<'a>(
        &self,
        driver: &'a mut Driver,
        attempts: &'a mut Attempts,
        rules: &'a Rules,
        events: &'a dyn EventSink,
        planners: Vec<Box<dyn Planner>>,
    ) -> Navigator<'a> {
        let (goal, url) = (self.goal.clone(), self.url.clone());
        let job =
            Job { goal, url, planners, matcher: pelorus_plan::locate, events, number: self.number, spent: self.spent };
        let navigator = Navigator::new(driver, attempts, rules, job).in_role(self.role);
        if self.waits_for_server { navigator } else { navigator.without_wait_up() }
    }

    pub fn planners(&self, pelorus: &Pelorus) -> Vec<Box<dyn Planner>> {
        let may_sign_in = !matches!(self.goal, Goal::Instruction(_));
        let sign_in = may_sign_in.then(|| -> Box<dyn Planner> { Box::new(SignInPlanner::default()) });
        let own = pelorus.plug_ins.iter().map(|make| make());
        let recorder = self.recorder.clone().map(|recorder| -> Box<dyn Planner> { Box::new(recorder) });
        own.chain(recorder).chain(ladder(&self.goal, self.recipe.as_ref(), sign_in, pelorus.model())).collect()
    }

    /// Whether the URL is reached as the browser stands, with nothing expected of it and nothing done.
    pub async fn is_reached_as_is(&self, pelorus: &Pelorus, driver: &mut Driver) -> bool {
        let (rules, mut attempts) = (pelorus.rules().for_proof(), Attempts::default());
        self.navigator(driver, &mut attempts, &rules, pelorus.events.as_ref(), Vec::new()).drive().await.is_success()
    }
}

/// The links of a page, and where it was.
pub(super) struct PageLinks {
    pub page: Raw<Url>,
    pub links: Raw<Vec<Link>>,
}

/// What came of a job.
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own about the last page")]
pub(super) struct JobResult {
    pub ending: Ending,
    pub verdict: Verdict,
    /// If it logged in: a page that needs that login.
    pub login_url: Option<Url>,
    /// It ended at a login page, or half way through a login.
    pub is_at_login: bool,
    /// It fell short on a page where a planner might have got further.
    pub could_be_helped: bool,
    /// The page's scripts made requests, and so have had the chance to use a token.
    pub has_fetched: bool,
    /// The masked address of the last login form that it filled in.
    pub form_url: Option<Url>,
    /// For a crawl.
    pub links: Option<PageLinks>,
    /// Its address says that it logs out.
    is_logout: bool,
}

impl JobResult {
    /// Every job that has had a tab ends here, with the tab still on its page.
    pub async fn conclude(navigator: &mut Navigator<'_>, ending: Ending, spec: &JobSpec, rules: &Rules) -> Self {
        let verdict = navigator.conclude(&ending).await;
        navigator.driver().archive(true).await;
        // With an expected URL the target may be the login page, and a task may have logged in on its way.
        let is_target_protected =
            navigator.has_signed_in_for_target() && !(spec.is_reach() && rules.expect_url.is_some());
        let login_url = match &spec.url {
            _ if !navigator.has_signed_in() => None,
            Some(target) if is_target_protected => Some(target.clone()),
            _ => landing(navigator.driver()).or_else(|| spec.url.clone()),
        };
        let traffic = navigator.driver().traffic(Since::Document);
        let has_fetched = traffic.judge(|traffic| traffic.requests.iter().any(|made| made.kind == ResourceKind::Fetch));
        let (is_at_login, could_be_helped) = (navigator.is_at_sign_in(), navigator.could_be_helped());
        let is_logout = spec.url.as_ref().is_some_and(is_logout_address);
        let form_url = navigator.login_form_url().cloned();
        let links = navigator
            .links(&ending)
            .await
            .zip(navigator.driver().address())
            .map(|(links, page)| PageLinks { page, links });
        Self { ending, verdict, login_url, is_at_login, could_be_helped, has_fetched, form_url, links, is_logout }
    }

    /// The result of a job that got no tab.
    pub fn unstarted(spec: &JobSpec, ending: Ending, vault: &Vault) -> Self {
        let url = vault.masked(spec.url.as_ref().map_or("", Url::as_str));
        let verdict = ending.verdict(Verdict { url, ..Verdict::default() });
        Self {
            ending,
            verdict,
            login_url: None,
            is_at_login: false,
            could_be_helped: false,
            has_fetched: false,
            form_url: None,
            links: None,
            is_logout: false,
        }
    }

    /// Gives it another ending, with the same facts.
    pub fn end_as(&mut self, ending: Ending) {
        let facts = Verdict { kind: None, answer: None, ..std::mem::take(&mut self.verdict) };
        self.verdict = ending.verdict(facts);
        self.ending = ending;
    }

    pub fn code(&self) -> Option<Code> {
        self.verdict.code
    }

    /// Whether the site showed its page, as it would to someone who is logged in, if not with what was expected.
    pub fn has_shown_page(&self) -> bool {
        let is_only_unexpected = matches!(self.code(), Some(Code::TextMissing | Code::UnexpectedUrl));
        self.ending.is_success() || (is_only_unexpected && !self.is_at_login)
    }

    /// Whether the site has treated the browser as it would one that is logged out.
    pub fn suggests_logout(&self) -> bool {
        self.is_at_login
            || self.is_logout
            || self.code() == Some(Code::Redirected)
            || matches!(self.verdict.status, Some(401 | 403))
    }

    /// Whether the tab may be stuck, and so unfit for the next URL.
    pub fn may_have_hung(&self) -> bool {
        matches!(self.code(), Some(Code::Timeout | Code::Unresponsive | Code::PageCrashed | Code::NeverSettled))
    }
}

/// The tab's address without any token in it, which would let a browser in that has no session.
fn landing(driver: &Driver) -> Option<Url> {
    let (exact, mut masked) = (driver.address()?, Url::parse(&driver.location().url).ok()?);
    if exact.judge(|exact| exact.fragment() != masked.fragment()) {
        masked.set_fragment(None);
    }
    if exact.judge(|exact| exact.query() != masked.query()) {
        masked.set_query(None);
    }
    exact.judge(|exact| exact.path() == masked.path()).then_some(masked)
}
