//! Every action passes here, and is refused if it would repeat a sign-in that did not get in.

use pelorus_aria::Snapshot;
use pelorus_core::{Action, BoundAction, Driver, Reaction, Vault};
use secrecy::ExposeSecret;
use url::Url;

use super::{
    Attempts, Refusal,
    attempts::{Submission, Typed, credentials},
    intent::{Authority, Intent, digest, other_values, presses_enter},
    sending::{is_filled, is_loaded, loaded_document, may_follow_input, node_at, was_sent},
};
use crate::wall::{Arrival, Form, Passed, Purpose, Stage, forms_knowing, offers_sign_out};

impl Attempts {
    pub(crate) async fn act(
        &mut self,
        driver: &mut Driver,
        action: &BoundAction,
        who: Authority<'_>,
    ) -> Result<Reaction, Refusal> {
        match action.action() {
            Action::Reload if self.reload_resends && self.has_refusal() => return Err(Refusal::Unchanged),
            // A form sent by GET is sent again by a step through the history.
            Action::Back | Action::Forward if self.has_refusal() && matches!(who, Authority::Planner { .. }) => {
                return Err(Refusal::Unchanged);
            }
            Action::Open { .. } => self.reload_resends = false,
            Action::Back | Action::Forward => self.reload_resends = true,
            Action::Reload | Action::Tab { .. } | Action::Dialog { .. } | Action::Wait { .. } => {}
            _ if matches!(who, Authority::Caller) && driver.vault().names().is_empty() => {}
            _ => {
                let before = driver.current().await?;
                if let Some(form) = self.form_at_stake(action, &before, driver.vault()) {
                    return self.act_on(driver, action, who, &form, &before).await;
                }
            }
        }
        self.act_beside(driver, action).await
    }

    /// Does an action that is not taken for a submission, and sees to it that it makes no old one again.
    async fn act_beside(&self, driver: &mut Driver, action: &BoundAction) -> Result<Reaction, Refusal> {
        let mut action = action.clone();
        action.without_resending = self.failures() > 0;
        Ok(driver.act(&action).await?)
    }

    /// The sign-in form that the action touches, or else the one that holds a password.
    fn form_at_stake(&self, action: &BoundAction, snapshot: &Snapshot, secrets: &Vault) -> Option<Form> {
        let url = Url::parse(&snapshot.url).ok()?;
        let arrival =
            Arrival { url: &url, status: None, target: None, last_wall: self.pending.last().map(|last| &last.wall) };
        // A button that shows the password turns its field into plain text.
        let mut forms = forms_knowing(snapshot, self.typed.map(|typed| typed.field));
        let gets_secret = |form: &Form| match Intent::of(action, form, snapshot) {
            Intent::Password(text) => secrets.secret_named_by(text).is_some(),
            Intent::Code(text) => pelorus_core::names_code(text),
            _ => false,
        };
        let holds_typed = |form: &Form| {
            let known = [self.typed.map(|typed| typed.field), self.code_field];
            form.password
                .iter()
                .chain(&form.code)
                .any(|position| node_at(snapshot, Some(*position)).is_some_and(|node| known.contains(&Some(node.id))))
        };
        let is_sign_in = |form: &Form| {
            let may_be =
                form.purpose >= Purpose::Likely || (form.purpose == Purpose::Possible && form.password.is_some());
            // Until a sign-in has got in, any form that takes a password or a code may be its next step.
            (may_be && !offers_sign_out(snapshot))
                || arrival.signs_in(form, snapshot)
                || (self.has_refusal() && form.stage != Stage::Name)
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
        self.note_entry(intent, action, who, driver.vault())?;
        let callers_own = matches!(who, Authority::Caller)
            && form.password.is_some()
            && self.typed.is_none_or(|typed| typed.callers_own);
        if callers_own || (form.password.is_none() && form.code.is_empty()) {
            return Ok(driver.act(action).await?);
        }
        let enters = matches!(intent, Intent::Password(text) | Intent::Code(text) if !text.is_empty());
        let loaded = enters || is_loaded(form, before);
        let submission = self.submission(form, before, intent, driver.vault());
        let intent = if enters && presses_enter(action) { Intent::Send } else { intent };
        self.check(intent, loaded, submission.as_ref())?;
        let Some(submission) = submission.filter(|_| loaded && intent != Intent::Unrelated) else {
            return self.act_beside(driver, action).await;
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
            Err(error) => intent == Intent::Send && may_follow_input(error),
        };
        if sent {
            self.submitted += 1;
            self.reload_resends = reaction.as_ref().is_ok_and(loaded_document);
            if with_code {
                driver.vault().spend_code();
            }
            after.inspect(|after| self.note_progress(after));
        } else {
            self.pending.pop();
        }
        Ok(reaction?)
    }

    fn note_entry(
        &mut self,
        intent: Intent,
        action: &BoundAction,
        who: Authority,
        secrets: &Vault,
    ) -> Result<(), Refusal> {
        match (intent, action.targets()) {
            (Intent::Keystroke, _) if matches!(who, Authority::Planner { .. }) => return Err(Refusal::Guess),
            (Intent::Password(text) | Intent::Code(text), _) if !who.may_enter(text, secrets) => {
                return Err(Refusal::Guess);
            }
            (Intent::Password(text), [target]) if !text.trim_matches(['\r', '\n']).is_empty() => {
                let named = secrets.secret_named_by(text);
                let secret = named.as_ref().map(ExposeSecret::expose_secret);
                let callers_own = secret.is_none() && matches!(who, Authority::Caller);
                self.typed = Some(Typed {
                    field: target.node().id,
                    digest: digest(secret.unwrap_or(text.trim_end())),
                    callers_own,
                });
            }
            // A spent code is refused where it would be typed, so one that is typed is new.
            (Intent::Code(text), [target]) if pelorus_core::names_code(text) && secrets.has_fresh_code() => {
                (self.code, self.code_field) = (digest(self.submitted), Some(target.node().id));
            }
            (Intent::Code(text), _) if !pelorus_core::names_code(text) && text.trim().len() > 1 => {
                self.code = digest(text.trim());
            }
            _ => {}
        }
        Ok(())
    }

    /// What the form would send now.
    fn submission(&self, form: &Form, snapshot: &Snapshot, intent: Intent, secrets: &Vault) -> Option<Submission> {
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
        match intent {
            Intent::Unrelated => Ok(()),
            _ if self.is_exhausted() && (loaded || intent == Intent::Send) => Err(Refusal::TooManyTries),
            // An empty form is no correction.
            Intent::Send if !loaded && self.failures() > 0 => Err(Refusal::Unchanged),
            Intent::Send | Intent::Nearby | Intent::Code(_) if loaded && same.is_some() => Err(Refusal::Unchanged),
            Intent::Password(_) if loaded && same.is_some_and(|earlier| earlier.by_typing) => Err(Refusal::Unchanged),
            _ => Ok(()),
        }
    }
}
