//! What a list has learned of each site's login.

use pelorus_core::{Code, Site, Stop, StopKind};
use pelorus_navigator::{Ending, Need};
use url::Url;

/// After this many logins in a row have failed, as in an outage, the site's other URLs are not held up by more.
const MOST_FAILURES: u32 = 3;

#[derive(Clone, Default)]
pub(super) enum Login {
    #[default]
    Untried,
    /// A login lasts, and this page needs it. Loading it tells whether the session holds, and logs in again if not.
    Shared(Url),
    /// The site keeps its token in memory, so each page needs a login of its own.
    PerPage,
    /// No one will try again. The URLs behind it end like this.
    Barred(Ending),
}

#[derive(Default)]
pub(super) struct SiteState {
    site: Option<Site>,
    pub login: Login,
    /// The last page that was reached on a stored session. If it asks for a login now, that session has ended.
    pub last_reached: Option<Url>,
    failures: u32,
}

impl SiteState {
    /// Takes note of a job that has come to rest at the site's login.
    pub fn note_failure(&mut self, ending: &Ending) {
        self.failures += 1;
        let prefix = "it is behind a login, which is not tried again after an earlier URL";
        let mut ending = ending.clone();
        match &mut ending {
            Ending::Stopped(need) if need.code == Code::SignInUnavailable && self.failures < MOST_FAILURES => return,
            Ending::Stopped(need) => need.stop.reason = format!("{prefix} stopped: {}", need.stop.reason),
            Ending::Failed(failure) if self.failures >= MOST_FAILURES => {
                failure.message = format!("{prefix} failed: {}", failure.message);
            }
            _ => return,
        }
        self.login = Login::Barred(ending);
    }

    pub fn note_success(&mut self) {
        self.failures = 0;
    }
}

#[derive(Default)]
pub(super) struct Logins(Vec<SiteState>);

impl Logins {
    pub fn of(&mut self, url: &Url) -> &mut SiteState {
        let site = Site::of(url);
        let position = self.0.iter().position(|known| known.site == site).unwrap_or_else(|| {
            self.0.push(SiteState { site, ..SiteState::default() });
            self.0.len() - 1
        });
        &mut self.0[position]
    }
}

/// The ending of a URL that asks for a login while the session holds.
pub(super) fn not_allowed() -> Ending {
    blocked(Code::SignInWall, "it asks for a login although the run is logged in; the account may not be allowed there")
}

/// The ending of a URL that logs the browser out.
pub(super) fn ends_session() -> Ending {
    blocked(Code::EndsSession, "opening it ends the session, as a logout link does; the run has logged in again")
}

fn blocked(code: Code, reason: &str) -> Ending {
    Ending::Stopped(Need { stop: Stop::new(StopKind::Blocked, reason), code, missing: Vec::new() })
}
