//! What each request does in the browser.

use std::{path::Path, time::Duration};

use pelorus_aria::{Diff, Format, Snapshot, SnapshotOptions, Wording};
use pelorus_core::{
    Action, Code, Failure, Location, Locator, Notice, Outcome, PageError, Remedy, Since, Term, locating,
};

use pelorus_plan::locate;

use super::{devtools, request::Request, response::Response, script::Script, trust::Trust};
use crate::{OpenBrowser, Pelorus, Settings};

/// Lets the page give up first, since it knows what it was waiting for.
const GRACE: Duration = Duration::from_secs(1);

/// Carries out the request within its time limit.
pub(super) async fn execute(
    browser: &mut OpenBrowser,
    pelorus: &Pelorus,
    request: Request,
    trust: Trust,
) -> Result<Response, Failure> {
    let limit = pelorus.settings().timeout.unwrap_or(Settings::TIMEOUT);
    let is_planned = request.is_planned();
    let work = async {
        browser.driver().await?.set_timeout(limit);
        Command { browser, pelorus, trust, limit: limit.saturating_add(GRACE) }.dispatch(request).await
    };
    if is_planned {
        // The loop keeps its own deadline, which stands still while the user is being asked.
        return work.await;
    }
    tokio::time::timeout(limit.saturating_add(GRACE), work).await.map_err(|_| {
        Failure::from(PageError::Timeout(format!("the page, after {limit:?}")))
            .with_remedy(Remedy::Raise(Term::Timeout))
    })?
}

/// One request's use of the browser.
struct Command<'a> {
    browser: &'a mut OpenBrowser,
    pelorus: &'a Pelorus,
    trust: Trust,
    /// The time for one step.
    limit: Duration,
}

impl Command<'_> {
    async fn dispatch(mut self, request: Request) -> Result<Response, Failure> {
        Ok(match request {
            Request::Open { url, sign_in: true, .. } => self.open_logged_in(&url).await?,
            Request::Open { url, session, .. } => self.open(&url, session.as_deref()).await?,
            Request::Action(Action::Open { url }) => self.open(&url, None).await?,
            Request::Action(action) => self.perform(action).await?,
            Request::Navigate { urls, .. } => self.navigate(&urls).await?,
            Request::Run { task, url, .. } => {
                let verdict = Box::new(self.browser.run(&task, url.as_deref()).await?);
                Response::Ran { task: verdict.task.clone().unwrap_or_default(), verdict }
            }
            Request::Act { steps, terse } => {
                let wording = if terse { Wording::Terse } else { Wording::Full };
                let script = Script::new(self.browser, self.pelorus, self.trust, wording);
                Response::Stepped(Box::new(Box::pin(script.run(&steps, self.limit)).await?))
            }
            Request::Find { text } => {
                Response::Found(locating::find(self.browser.driver().await?, &text, Wording::Full).await?)
            }
            Request::Read { target, paging } => Response::Text(
                locating::read(self.browser.driver().await?, target.as_ref(), paging, Wording::Full, locate).await?,
            ),
            Request::Extract { what, schema } => Response::Extracted(self.browser.extract(&what, schema).await?),
            Request::Snapshot(options) => {
                Response::Snapshot(self.browser.driver().await?.snapshot(&options).await?.render(&options))
            }
            Request::Tabs => self.tabs().await?,
            Request::NewTab { url } => {
                self.browser.driver().await?.new_tab().await?;
                match url {
                    Some(url) => self.open(&url, None).await?,
                    None => self.tabs().await?,
                }
            }
            Request::CloseTab { number } => {
                self.browser.driver().await?.close_tab(number).await?;
                self.tabs().await?
            }
            Request::Js { code, target } => devtools::js(self.browser.driver().await?, &code, target.as_ref()).await?,
            Request::Screenshot { target, full_page, refs } => {
                devtools::screenshot(self.browser.driver().await?, target.as_ref(), full_page, refs).await?
            }
            Request::Pdf => Response::Pdf(self.browser.driver().await?.pdf().await?),
            Request::Console { errors, all } => devtools::console(self.browser.driver().await?, errors, all).await,
            Request::Requests { pattern, failed, all } => {
                devtools::requests(self.browser.driver().await?, pattern.as_ref(), failed, all)
            }
            Request::Exchange { which, full } => devtools::exchange(self.browser.driver().await?, &which, full).await?,
            Request::Mock { mock } => devtools::mock(self.browser.driver().await?, mock).await?,
            Request::ClearMocks { pattern } => devtools::clear_mocks(self.browser.driver().await?, pattern).await?,
            Request::Emulate { changes, reset } => {
                devtools::emulate(self.browser.driver().await?, changes, reset).await?
            }
            Request::Save { file } => {
                self.save(&file).await?;
                Response::Saved(file)
            }
            Request::Record { file } => Response::Recorded { note: self.browser.record(&file)?, file },
            Request::Close => Response::Closed,
        })
    }

    async fn open(&mut self, url: &str, session: Option<&Path>) -> Result<Response, Failure> {
        let seen = self.browser.driver().await?.last_snapshot();
        let notices = self.browser.open(url, session).await?.notices;
        self.opened(&seen, notices).await
    }

    /// As with a plain `open`, a page that is missing or broken is shown. Only a login that did not get in is an error.
    async fn open_logged_in(&mut self, url: &str) -> Result<Response, Failure> {
        let seen = self.browser.driver().await?.last_snapshot();
        let verdict = self.browser.navigate(url).await?;
        let has_page = |code| {
            use Code::{HttpStatus, NotFound, PageBroken, Redirected, UnexpectedUrl};
            verdict.outcome != Outcome::Stopped
                && matches!(code, HttpStatus | NotFound | PageBroken | Redirected | UnexpectedUrl)
        };
        if let Some(code) = verdict.code.filter(|code| !has_page(*code)) {
            return Err(Failure::new(code, verdict.reason.unwrap_or_default()).with_remedy(verdict.remedy));
        }
        self.opened(&seen, vec![Notice::Navigated { url: verdict.final_url, status: verdict.status }]).await
    }

    async fn opened(&mut self, seen: &Snapshot, notices: Vec<Notice>) -> Result<Response, Failure> {
        // All of the page is new, so it reads better than its diff. A notice tells of a dialog that hides it.
        let page = match self.page(Some(seen)).await {
            Err(failure) if failure.code == Code::DialogOpen => String::new(),
            page => page?,
        };
        let Location { url, status, .. } = self.browser.driver().await?.location();
        Ok(Response::Opened { url, status, notices, page })
    }

    async fn perform(&mut self, action: Action<Locator>) -> Result<Response, Failure> {
        self.browser.reveal(&action).await?;
        let (action, points) = locating::resolve(self.browser.driver().await?, action, locate).await?;
        let step = Box::new(self.browser.perform_at(action, points).await?);
        let Location { url, status, .. } = self.browser.driver().await?.location();
        let mut news = step.reaction.diff.clone();
        news.hide_echoes(step.action.as_ref().and_then(Action::field_set).as_slice());
        Ok(Response::Acted { url, status, step, news })
    }

    async fn navigate(&mut self, urls: &[String]) -> Result<Response, Failure> {
        let mut verdicts = Vec::new();
        for url in urls {
            let mut verdict = self.browser.navigate(url).await?;
            let requests = self.browser.driver().await?.requests(Since::Document);
            if let Some(mocked) = requests.iter().find(|request| request.mocked) {
                verdict.notes.push(format!("the page got mocked answers, as for {}", mocked.url));
            }
            verdicts.push(verdict);
        }
        // If the page can't be read, its verdict has said why.
        Ok(Response::Navigated { verdicts, page: self.page(None).await.ok() })
    }

    async fn tabs(&mut self) -> Result<Response, Failure> {
        Ok(Response::Tabs(self.browser.driver().await?.tabs().await?))
    }

    async fn save(&mut self, file: &Path) -> Result<(), Failure> {
        // After a restart, this would replace a good session with an empty one.
        if self.browser.driver().await?.location().url == "about:blank" {
            return Err(Failure::new(Code::NothingToSave, "no page is open, so nothing was saved; open one first"));
        }
        Ok(self.browser.save(file).await?)
    }

    /// The page in brief, or its snapshot if the user has set how that is written.
    async fn page(&mut self, seen: Option<&Snapshot>) -> Result<String, Failure> {
        let page = self.browser.driver().await?.current().await?;
        let options = SnapshotOptions { format: Format::Yaml, ..self.pelorus.settings().snapshot.clone() };
        if options != SnapshotOptions::default() {
            return Ok(page.render(&options));
        }
        // A caller who opens the same address again wants to see all of it again.
        Ok(format!("{}\n", Diff::of_page(&page, seen.filter(|seen| seen.url != page.url))))
    }
}
