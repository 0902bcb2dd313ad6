//! The logins that did not get in. None is submitted again unchanged, since retries lock accounts.

use pelorus_aria::{NodeId, Snapshot};
use pelorus_core::{LoginStep, Notice, Observation, Outage, Reaction, SignIn, USERNAME, Vault};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::{
    intent::{Intent, digest},
    refusal::Refusal,
};
use crate::assess::{Arrival, Assessment, PastForm, assess, is_login_address};

const MOST_REFUSED: usize = 2;

/// The password last typed.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub field: NodeId,
    pub digest: u64,
    /// A caller spelled it out, so the guard has no say.
    pub is_callers_own: bool,
}

/// What the site made of a submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Answer {
    /// It was refused, or nothing is known yet.
    NotIn,
    /// The site went on to a later step, so it did not count against the account.
    Accepted,
    /// Its code was refused, and the next code may be tried.
    CodeRenewed,
    Outage(Outage),
}

pub(super) struct Submission {
    /// A digest of all that the form held.
    pub data: u64,
    /// A digest of the user's credentials as they stood, if it had a password.
    pub credentials: Option<u64>,
    pub with_code: bool,
    /// The form sent itself when its password was typed.
    pub by_typing: bool,
    pub form: PastForm,
    pub answer: Answer,
}

/// Does actions on a page, and refuses those that would repeat a login that did not get in. It holds the login's state.
#[derive(Default)]
pub struct Attempts {
    state: SignIn,
    /// The submissions since the last login that got in.
    pub(super) pending: Vec<Submission>,
    pub(super) typed: Option<Typed>,
    /// The user name last seen in a form, for a later page that asks for the password alone.
    pub(super) name: String,
    /// Tells one code from the next, since both show as `{{totp}}`.
    pub(super) code: u64,
    /// The field that last got the user's code.
    pub(super) code_field: Option<NodeId>,
    /// The current document may be the answer to a submission, which a reload would send again.
    pub(super) reload_resends: bool,
    submissions: u32,
}

impl Attempts {
    /// Where the login stands.
    pub fn state(&self) -> SignIn {
        self.state
    }

    /// Moves the login's state on, and forgets the submissions that this clears.
    pub(crate) fn observe(&mut self, observation: Observation) {
        match observation {
            Observation::Sent(_) => self.submissions += 1,
            // A gateway's error shows that the application never saw the password, so a later job may send it.
            Observation::Started => self.pending.retain(|submission| {
                !matches!(submission.answer, Answer::Outage(Outage::Status(502..=504) | Outage::NoAnswer))
            }),
            Observation::ServerFailed(outage) if self.had_secret() => {
                self.pending.last_mut().into_iter().for_each(|last| last.answer = Answer::Outage(outage));
            }
            Observation::Admitted { .. } if self.had_secret() => self.forget_last_login(),
            _ => {}
        }
        self.state = self.state.on(observation);
    }

    fn had_secret(&self) -> bool {
        self.state.attempt().is_some_and(pelorus_core::Attempt::had_secret)
    }

    /// Whether a login has been submitted that did not get in.
    pub fn has_refusal(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Whether no more logins will be submitted.
    pub fn is_exhausted(&self) -> bool {
        self.failures() >= MOST_REFUSED
    }

    /// How many submissions have neither got in nor led on to a later step.
    pub(super) fn failures(&self) -> usize {
        self.pending.iter().filter(|submission| submission.answer != Answer::Accepted).count()
    }

    /// How many forms have been submitted in all.
    pub(crate) fn submissions(&self) -> u32 {
        self.submissions
    }

    pub(super) fn last_form(&self) -> Option<&PastForm> {
        self.pending.last().map(|last| &last.form)
    }

    /// How the server failed to judge the last submission, if it did.
    pub(crate) fn outage(&self) -> Option<Outage> {
        match self.pending.last().map(|last| last.answer) {
            Some(Answer::Outage(outage)) => Some(outage),
            _ => self.state.attempt()?.outage,
        }
    }

    /// Whether this password has been tried with the current user name, on a form like this one.
    pub(crate) fn has_tried(&self, password: &SecretString, with_code: bool, vault: &Vault) -> bool {
        let credentials = Some(credentials(digest(password.expose_secret()), vault));
        self.pending.iter().any(|tried| tried.credentials == credentials && tried.with_code == with_code)
    }

    pub(crate) fn has_tried_code(&self) -> bool {
        self.pending.iter().any(|tried| tried.with_code && tried.answer != Answer::CodeRenewed)
    }

    /// Forgets the steps that the site accepted, so that a login can start over with a new value.
    pub(crate) fn start_over(&mut self) {
        self.pending.retain(|submission| submission.answer != Answer::Accepted);
    }

    /// Allows the next code after a refused one, if the limit leaves room for it. A code that was sent together with
    /// the password gets no second try, since the password may be what was wrong.
    pub(crate) fn renew_code(&mut self) -> bool {
        let is_refused = matches!(self.state, SignIn::Refused(last) if last.step == Some(LoginStep::Code));
        let has_room = !self.is_exhausted();
        match self.pending.last_mut() {
            Some(last) if is_refused && has_room && last.answer == Answer::NotIn => last.answer = Answer::CodeRenewed,
            _ => return false,
        }
        self.start_over();
        self.observe(Observation::Retry);
        true
    }

    fn forget_last_login(&mut self) {
        self.pending.pop_if(|submission| submission.answer != Answer::Accepted);
        self.pending.retain(|submission| !matches!(submission.answer, Answer::Accepted | Answer::CodeRenewed));
    }

    fn assess(&self, snapshot: &Snapshot, url: &Url, status: Option<u16>) -> Assessment {
        assess(snapshot, &Arrival { status, last_form: self.last_form(), ..Arrival::at(url) })
    }

    /// Judges the last login where there is no target to judge it by. `answer` is the reaction to its submission, if
    /// that was the last step.
    pub(crate) fn judge_without_target(&mut self, snapshot: &Snapshot, status: Option<u16>, answer: Option<&Reaction>) {
        let (Some(last), Ok(url)) = (self.last_form(), Url::parse(&snapshot.url)) else { return };
        let page = self.assess(snapshot, &url, status);
        if status.is_some_and(|status| status >= 400) || page.forms.iter().any(|form| form.is_login) {
            return;
        }
        let has_moved_on = |answer: &Reaction| {
            let leaves_or_fails =
                |notice: &Notice| matches!(notice, Notice::Navigated { .. } | Notice::RequestFailed { .. });
            let is_in_place = !answer.notices.iter().any(leaves_or_fails);
            answer.is_settled() && (is_in_place || !(last.is_at(&url) || is_login_address(&url)))
        };
        if answer.is_some_and(has_moved_on) || page.is_logged_in {
            self.forget_last_login();
            self.state = self.state.on(Observation::Admitted { at_target: false });
        }
    }

    /// Takes note that the site has accepted the last submission, if the page now has a form for a later step.
    pub(crate) fn note_progress(&mut self, page: &Assessment) {
        let Some(last) = self.pending.last_mut() else { return };
        let asks = |step| last.form.step < step && page.forms.iter().any(|other| other.form.step == step);
        if asks(LoginStep::Confirmation) {
            // Only someone who is logged in is asked to confirm, and it takes the same password.
            self.forget_last_login();
        } else if asks(LoginStep::Code) && !last.with_code {
            last.answer = Answer::Accepted;
        }
    }

    /// The same, from a snapshot.
    pub(super) fn note_progress_in(&mut self, snapshot: &Snapshot) {
        if let Ok(url) = Url::parse(&snapshot.url) {
            self.note_progress(&self.assess(snapshot, &url, None));
        }
    }

    /// Refuses what would repeat a refused submission. `now` is what the form would send.
    pub(super) fn check(&self, intent: Intent, is_loaded: bool, now: &Submission) -> Result<(), Refusal> {
        let same = self.pending.iter().find(|earlier| earlier.data == now.data);
        match intent {
            Intent::Unrelated | Intent::Dismiss => Ok(()),
            _ if self.is_exhausted() && (is_loaded || intent == Intent::Send) => Err(Refusal::TooManyTries),
            // An empty form is no correction.
            Intent::Send if !is_loaded && self.failures() > 0 => Err(Refusal::Unchanged),
            Intent::Send | Intent::Nearby | Intent::Code(_) if is_loaded && same.is_some() => Err(Refusal::Unchanged),
            Intent::Password(_) if is_loaded && same.is_some_and(|earlier| earlier.by_typing) => {
                Err(Refusal::Unchanged)
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn credentials(password: u64, vault: &Vault) -> u64 {
    digest((password, vault.value(USERNAME).as_ref().map(ExposeSecret::expose_secret)))
}
