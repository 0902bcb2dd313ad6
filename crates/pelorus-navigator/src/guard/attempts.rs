//! The sign-ins that did not get in. None is submitted again unchanged, since retries lock accounts.

use std::collections::HashSet;

use pelorus_aria::{Node, NodeId, Snapshot};
use pelorus_core::{Action, BoundAction, Driver, Notice, Reaction, Secrets, USERNAME};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::{
    Refusal,
    intent::{Authority, Intent, digest, other_values, presses_enter},
};
use crate::wall::{Arrival, Form, Passed, Purpose, forms, forms_knowing, is_sign_in_address, offers_sign_out};

const MOST_REFUSED: usize = 2;

/// The password last typed.
#[derive(Clone, Copy)]
struct Typed {
    field: NodeId,
    digest: u64,
    /// A caller spelled it out, so the guard has no say.
    callers_own: bool,
}

struct Submission {
    /// A digest of all that the form held.
    data: u64,
    /// A digest of the user's credentials as they stood, if it had a password.
    credentials: Option<u64>,
    with_code: bool,
    /// The site went on to ask for a code, so it did not count against the account.
    advanced: bool,
    /// The form sent itself when its password was typed.
    by_typing: bool,
    wall: Passed,
}

/// Does actions on a page, and refuses those that would repeat a sign-in that did not get in.
#[derive(Default)]
pub struct Attempts {
    pending: Vec<Submission>,
    typed: Option<Typed>,
    /// The user name last seen in a form, for a later page that asks for the password alone.
    name: String,
    /// Tells one code from the next, since both show as `{{totp}}`.
    code: u64,
    /// The current document may be the answer to a submission, which a reload would send again.
    reload_resends: bool,
    submitted: u32,
}

impl Attempts {
    /// Whether a sign-in has been submitted that did not get in.
    pub fn has_refusal(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Whether no more sign-ins will be submitted.
    pub fn is_exhausted(&self) -> bool {
        self.pending.iter().filter(|submission| !submission.advanced).count() >= MOST_REFUSED
    }

    pub(crate) fn submitted(&self) -> u32 {
        self.submitted
    }

    /// Whether this password has been tried with the current user name, on a form like this one.
    pub(crate) fn has_tried(&self, password: &SecretString, with_code: bool, secrets: &Secrets) -> bool {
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
            let status = driver.page().location().status;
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

    pub(crate) async fn act(
        &mut self,
        driver: &mut Driver,
        action: &BoundAction,
        who: Authority<'_>,
    ) -> Result<Reaction, Refusal> {
        match action.action() {
            Action::Reload if self.reload_resends && self.has_refusal() => return Err(Refusal::Unchanged),
            Action::Open { .. } => self.reload_resends = false,
            Action::Back | Action::Forward => self.reload_resends = true,
            Action::Reload | Action::Tab { .. } | Action::Dialog { .. } | Action::Wait { .. } => {}
            _ if matches!(who, Authority::Caller) && driver.secrets().names().is_empty() => {}
            _ => {
                let before = driver.current().await?;
                if let Some(form) = self.form_at_stake(action, &before, driver.secrets()) {
                    return self.act_on(driver, action, who, &form, &before).await;
                }
            }
        }
        Ok(driver.act(action).await?)
    }

    /// The sign-in form that the action touches, or else the one that holds a password.
    fn form_at_stake(&self, action: &BoundAction, snapshot: &Snapshot, secrets: &Secrets) -> Option<Form> {
        let url = Url::parse(&snapshot.url).ok()?;
        let arrival =
            Arrival { url: &url, status: None, target: None, last_wall: self.pending.last().map(|last| &last.wall) };
        // A button that shows the password turns its field into plain text.
        let mut forms = forms_knowing(snapshot, self.typed.map(|typed| typed.field));
        let gets_secret = |form: &Form| match Intent::of(action, form, snapshot) {
            Intent::Password(text) => secrets.secret_named_by(text).is_some(),
            Intent::Code(text) => Secrets::names_code(text),
            _ => false,
        };
        let holds_typed = |form: &Form| {
            node_at(snapshot, form.password).is_some_and(|node| self.typed.is_some_and(|typed| typed.field == node.id))
        };
        let is_sign_in = |form: &Form| {
            form.purpose >= Purpose::Likely
                || (form.purpose == Purpose::Possible && form.password.is_some())
                || arrival.signs_in(form, snapshot)
        };
        forms.retain(|form| {
            form.purpose != Purpose::Other && (is_sign_in(form) || gets_secret(form) || holds_typed(form))
        });
        let is_touched = |form: &Form| {
            !matches!(Intent::of(action, form, snapshot), Intent::Nearby | Intent::Unrelated | Intent::Edit)
        };
        forms.into_iter().max_by_key(|form| (is_touched(form), is_loaded(form, snapshot)))
    }

    async fn act_on(
        &mut self,
        driver: &mut Driver,
        action: &BoundAction,
        who: Authority<'_>,
        form: &Form,
        before: &Snapshot,
    ) -> Result<Reaction, Refusal> {
        if let Some(name) =
            node_at(before, form.name).and_then(|node| node.value.as_deref()).filter(|name| !name.trim().is_empty())
        {
            self.name = name.trim().to_lowercase();
        }
        let intent = Intent::of(action, form, before);
        self.note_entry(intent, action, who, driver.secrets())?;
        let callers_own = matches!(who, Authority::Caller)
            && form.password.is_some()
            && self.typed.is_none_or(|typed| typed.callers_own);
        if callers_own || (form.password.is_none() && form.code.is_empty()) {
            return Ok(driver.act(action).await?);
        }
        let enters = matches!(intent, Intent::Password(text) | Intent::Code(text) if !text.is_empty());
        let loaded = enters || is_loaded(form, before);
        let submission = self.submission(form, before, intent, driver.secrets());
        let intent = if enters && presses_enter(action) { Intent::Send } else { intent };
        self.check(intent, loaded, submission.as_ref())?;
        let Some(submission) = submission.filter(|_| loaded && intent != Intent::Unrelated) else {
            return Ok(driver.act(action).await?);
        };

        // It is on record before it is made, in case the action is cancelled half way.
        let with_code = submission.with_code;
        self.pending.push(submission);
        let reaction = driver.act(action).await;
        let after = if reaction.as_ref().is_ok_and(|reaction| reaction.sent || !reaction.is_empty()) {
            driver.current().await.ok()
        } else {
            None
        };
        let sent = match &reaction {
            Ok(reaction) => was_sent(intent, reaction, form, before, after.as_deref()),
            Err(error) => {
                intent == Intent::Send
                    && matches!(error.code(), "timeout" | "unresponsive" | "page-crashed" | "navigation-failed")
            }
        };
        if sent {
            self.submitted += 1;
            self.reload_resends = reaction.as_ref().is_ok_and(loaded_document);
            if with_code {
                driver.secrets_mut().spend_code();
            }
            after.inspect(|after| self.note_progress(after));
        } else {
            self.pending.pop();
        }
        Ok(reaction?)
    }

    /// Marks a password as accepted if the page now asks for a code.
    pub(crate) fn note_progress(&mut self, snapshot: &Snapshot) {
        if let Some(last) = self.pending.last_mut().filter(|last| !last.with_code) {
            last.advanced |= forms(snapshot).iter().any(|form| !form.code.is_empty() && form.password.is_none());
        }
    }

    fn note_entry(
        &mut self,
        intent: Intent,
        action: &BoundAction,
        who: Authority,
        secrets: &Secrets,
    ) -> Result<(), Refusal> {
        match (intent, action.targets()) {
            (Intent::Keystroke, _) if matches!(who, Authority::Planner { .. }) => return Err(Refusal::Guess),
            (Intent::Password(text) | Intent::Code(text), _) if !who.may_enter(text, secrets) => {
                return Err(Refusal::Guess);
            }
            (Intent::Password(text), [target]) if !text.trim_matches(['\r', '\n']).is_empty() => {
                let secret = secrets.secret_named_by(text).map(ExposeSecret::expose_secret);
                let callers_own = secret.is_none() && matches!(who, Authority::Caller);
                self.typed = Some(Typed {
                    field: target.node().id,
                    digest: digest(secret.unwrap_or(text.trim_end())),
                    callers_own,
                });
            }
            // A spent code is refused where it would be typed, so one that is typed is new.
            (Intent::Code(text), _) if Secrets::names_code(text) && secrets.has_fresh_code() => {
                self.code = digest(self.submitted)
            }
            (Intent::Code(text), _) if !Secrets::names_code(text) && text.trim().len() > 1 => {
                self.code = digest(text.trim())
            }
            _ => {}
        }
        Ok(())
    }

    /// What the form would send now.
    fn submission(&self, form: &Form, snapshot: &Snapshot, intent: Intent, secrets: &Secrets) -> Option<Submission> {
        let password = form.password.map(|_| self.typed.map_or(0, |typed| typed.digest));
        let with_code =
            matches!(intent, Intent::Code(_)) || form.code.iter().any(|position| is_filled(snapshot, Some(*position)));
        Some(Submission {
            data: digest((&self.name, password, with_code.then_some(self.code), other_values(form, snapshot))),
            credentials: password.map(|password| credentials(password, secrets)),
            with_code,
            advanced: false,
            by_typing: matches!(intent, Intent::Password(_) | Intent::Edit),
            wall: Passed::new(form, snapshot, &Url::parse(&snapshot.url).ok()?),
        })
    }

    fn check(&self, intent: Intent, loaded: bool, submission: Option<&Submission>) -> Result<(), Refusal> {
        let same = self.pending.iter().find(|earlier| submission.is_some_and(|now| now.data == earlier.data));
        let has_failed = self.pending.iter().any(|earlier| !earlier.advanced);
        match intent {
            Intent::Unrelated => Ok(()),
            _ if self.is_exhausted() && (loaded || intent == Intent::Send) => Err(Refusal::TooManyTries),
            // An empty form is no correction.
            Intent::Send if !loaded && has_failed => Err(Refusal::Unchanged),
            Intent::Send | Intent::Nearby | Intent::Code(_) if loaded && same.is_some() => Err(Refusal::Unchanged),
            Intent::Password(_) if loaded && same.is_some_and(|earlier| earlier.by_typing) => Err(Refusal::Unchanged),
            _ => Ok(()),
        }
    }
}

fn credentials(password: u64, secrets: &Secrets) -> u64 {
    digest((password, secrets.value(USERNAME).map(ExposeSecret::expose_secret)))
}

fn node_at(snapshot: &Snapshot, position: Option<usize>) -> Option<&Node> {
    snapshot.nodes.get(position?)
}

fn is_filled(snapshot: &Snapshot, position: Option<usize>) -> bool {
    node_at(snapshot, position)
        .is_some_and(|node| node.reference.is_some() && node.field.as_ref().is_some_and(|field| field.filled))
}

/// Whether the form holds a password or a code.
fn is_loaded(form: &Form, snapshot: &Snapshot) -> bool {
    is_filled(snapshot, form.password.or(form.code.last().copied()))
}

fn loaded_document(reaction: &Reaction) -> bool {
    reaction.notices.iter().any(|notice| matches!(notice, Notice::Navigated { status: Some(_), .. }))
}

/// Whether the action submitted the form. The less it was meant to, the more it takes to think so.
fn was_sent(intent: Intent, reaction: &Reaction, form: &Form, before: &Snapshot, after: Option<&Snapshot>) -> bool {
    let asked_first = reaction.notices.iter().any(|notice| matches!(notice, Notice::DialogOpened { .. }));
    let Some(after) = after else {
        return (asked_first || reaction.sent) && matches!(intent, Intent::Send | Intent::Nearby);
    };
    let field = node_at(before, form.password.or(form.code.last().copied())).map(|node| node.id);
    let gone = !after.nodes.iter().any(|node| Some(node.id) == field);
    let answered = || {
        let told = reaction.notices.iter().any(|notice| {
            matches!(notice, Notice::RequestFailed { .. } | Notice::CameAndWent { .. } | Notice::DialogAnswered { .. })
        });
        told || !texts(after).is_subset(&texts(before))
    };
    match intent {
        Intent::Send => reaction.sent || gone || answered(),
        Intent::Nearby | Intent::Code(_) => reaction.sent && (gone || answered()),
        _ => reaction.sent && gone,
    }
}

fn texts(snapshot: &Snapshot) -> HashSet<&str> {
    snapshot.nodes.iter().filter(|node| node.reference.is_none()).map(|node| node.name.as_str()).collect()
}
