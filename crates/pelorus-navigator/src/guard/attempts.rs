//! The sign-ins that did not get in. None is submitted again unchanged, since retries lock accounts.

use pelorus_aria::{NodeId, Snapshot};
use pelorus_core::{BoundAction, Driver, Notice, Reaction, USERNAME, Vault};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::{
    Refusal,
    intent::{Authority, digest},
};
use crate::wall::{Arrival, Passed, forms, is_sign_in_address, offers_sign_out};

const MOST_REFUSED: usize = 2;

/// The password last typed.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub field: NodeId,
    pub digest: u64,
    /// A caller spelled it out, so the guard has no say.
    pub callers_own: bool,
}

pub(super) struct Submission {
    /// A digest of all that the form held.
    pub data: u64,
    /// A digest of the user's credentials as they stood, if it had a password.
    pub credentials: Option<u64>,
    pub with_code: bool,
    /// The site went on to ask for a code, so it did not count against the account.
    pub advanced: bool,
    /// The form sent itself when its password was typed.
    pub by_typing: bool,
    pub wall: Passed,
}

/// Does actions on a page, and refuses those that would repeat a sign-in that did not get in.
#[derive(Default)]
pub struct Attempts {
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
    pub(super) submitted: u32,
}

impl Attempts {
    /// Whether a sign-in has been submitted that did not get in.
    pub fn has_refusal(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Whether no more sign-ins will be submitted.
    pub fn is_exhausted(&self) -> bool {
        self.failures() >= MOST_REFUSED
    }

    /// How many submissions have neither got in nor led on to a code.
    pub(super) fn failures(&self) -> usize {
        self.pending.iter().filter(|submission| !submission.advanced).count()
    }

    pub(crate) fn submitted(&self) -> u32 {
        self.submitted
    }

    /// Whether this password has been tried with the current user name, on a form like this one.
    pub(crate) fn has_tried(&self, password: &SecretString, with_code: bool, secrets: &Vault) -> bool {
        let credentials = Some(credentials(digest(password.expose_secret()), secrets));
        self.pending.iter().any(|tried| tried.credentials == credentials && tried.with_code == with_code)
    }

    pub(crate) fn has_tried_code(&self) -> bool {
        self.pending.iter().any(|tried| tried.with_code)
    }

    /// Forgets the steps that the site accepted, so that a sign-in can start over with a new value.
    pub(crate) fn start_over(&mut self) {
        self.pending.retain(|submission| !submission.advanced);
    }

    /// The last sign-in got in.
    pub(crate) fn got_in(&mut self) {
        self.pending.pop_if(|submission| !submission.advanced);
        self.start_over();
    }

    /// Does a caller's own action.
    pub async fn perform(&mut self, driver: &mut Driver, action: &BoundAction) -> Result<Reaction, Refusal> {
        let before = self.submitted;
        let reaction = self.act(driver, action, Authority::Caller).await?;
        if self.has_refusal()
            && let Ok(snapshot) = driver.current().await
        {
            let status = driver.location().status;
            self.judge_by_landing(&snapshot, status, (self.submitted > before).then_some(&reaction));
        }
        Ok(reaction)
    }

    /// Judges the last sign-in where there is no target to judge it by. `answer` is the reaction to
    /// its submission, if that was the last step.
    pub(crate) fn judge_by_landing(&mut self, snapshot: &Snapshot, status: Option<u16>, answer: Option<&Reaction>) {
        let (Some(last), Ok(url)) = (self.pending.last(), Url::parse(&snapshot.url)) else { return };
        let arrival = Arrival { url: &url, status, target: None, last_wall: Some(&last.wall) };
        if status.is_some_and(|status| status >= 400)
            || forms(snapshot).iter().any(|form| arrival.signs_in(form, snapshot))
        {
            return;
        }
        let moved_on = |answer: &Reaction| {
            let in_place = !answer
                .notices
                .iter()
                .any(|notice| matches!(notice, Notice::Navigated { .. } | Notice::RequestFailed { .. }));
            answer.is_settled() && (in_place || !(last.wall.is_at(&url) || is_sign_in_address(&url)))
        };
        if answer.is_some_and(moved_on) || offers_sign_out(snapshot) {
            self.got_in();
        }
    }

    /// Marks a password as accepted if the page now asks for a code.
    pub(crate) fn note_progress(&mut self, snapshot: &Snapshot) {
        if let Some(last) = self.pending.last_mut().filter(|last| !last.with_code) {
            last.advanced |= forms(snapshot).iter().any(|form| !form.code.is_empty() && form.password.is_none());
        }
    }
}

pub(super) fn credentials(password: u64, secrets: &Vault) -> u64 {
    digest((password, secrets.value(USERNAME).as_ref().map(ExposeSecret::expose_secret)))
}
