//! Every action passes here, and is refused if it would repeat a login that did not get in.

use pelorus_aria::{NodeId, Snapshot};
use pelorus_core::{ActError, Action, BoundAction, Driver, Observation, Reaction, Since, Vault, names_code};
use secrecy::ExposeSecret;
use url::Url;

use super::{
    attempts::{Answer, Attempts, Submission, Typed, credentials},
    intent::{Authority, Intent, digest, other_values, presses_enter},
    refusal::Refusal,
    sending::{is_filled, is_loaded, loaded_document, may_follow_input, node_at, outage, was_sent},
};
use crate::assess::{Arrival, Form, Purpose, Shape, assess};

impl Attempts {
    /// Does a caller's own action.
    pub async fn perform(&mut self, driver: &mut Driver, action: &BoundAction) -> Result<Reaction, Refusal> {
        let submissions = self.submissions();
        let reaction = self.act(driver, action, Authority::Caller).await?;
        let was_submitted = self.submissions() > submissions;
        if was_submitted {
            self.note_outage(driver);
        }
        if self.has_refusal()
            && let Ok(snapshot) = driver.current().await
        {
            self.judge_without_target(&snapshot, driver.location().status, was_submitted.then_some(&reaction));
        }
        Ok(reaction)
    }

    /// Takes note if the server failed to judge what the last step submitted.
    pub(crate) fn note_outage(&mut self, driver: &Driver) {
        let page = self.last_form().map(|form| form.url.clone()).or_else(|| Url::parse(&driver.location().url).ok());
        if let Some(page) = page
            && let Some(outage) = driver.traffic(Since::Step).judge(|traffic| outage(&traffic.requests, &page))
        {
            self.observe(Observation::ServerFailed(outage));
        }
    }

    pub(crate) async fn act(
        &mut self,
        driver: &mut Driver,
        action: &BoundAction,
        who: Authority<'_>,
    ) -> Result<Reaction, Refusal> {
        if let Action::Fill { text, .. } | Action::Type { text, .. } = action.action() {
            driver.vault().fetch(text).await.map_err(ActError::Secret)?;
        }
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
                if let Ok(url) = Url::parse(&before.url)
                    && let Some(form) =
                        self.form_at_stake(action, &before, &url, who.login_page_field(), driver.vault())
                {
                    return self.act_on(driver, action, who, &form, &before, &url).await;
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

    /// The login form that the action touches, or else the one that holds a password.
    fn form_at_stake(
        &self,
        action: &BoundAction,
        snapshot: &Snapshot,
        url: &Url,
        login_page_field: Option<NodeId>,
        vault: &Vault,
    ) -> Option<Form> {
        // Most pages have no field that a login could use, and need not be assessed.
        if !snapshot.nodes.iter().any(|node| node.role.is_field()) {
            return None;
        }
        let page = assess(snapshot, &Arrival { last_form: self.last_form(), ..Arrival::at(url) });
        let gets_secret = |form: &Form| match Intent::of(action, form, snapshot) {
            Intent::Password(text) => vault.secret_named_by(text).is_some(),
            Intent::Code(text) => names_code(text),
            _ => false,
        };
        let known_fields = [self.typed.map(|typed| typed.field), self.code_field, login_page_field];
        let is_known =
            |form: &Form| form.fields().any(|position| known_fields.contains(&Some(snapshot.nodes[position].id)));
        let may_be_login = |form: &Form| {
            let is_built_so =
                form.purpose >= Purpose::Likely || (form.purpose == Purpose::Possible && form.password.is_some());
            // Until a login has got in, any form that takes a password or a code may be its next step.
            (is_built_so && !page.is_logged_in) || (self.has_refusal() && form.shape != Shape::Name)
        };
        let at_stake = page.forms.iter().filter(|assessed| {
            let form = &assessed.form;
            form.purpose != Purpose::Other
                && (assessed.is_login || may_be_login(form) || gets_secret(form) || is_known(form))
        });
        let is_touched = |form: &Form| {
            matches!(
                Intent::of(action, form, snapshot),
                Intent::Password(_) | Intent::Code(_) | Intent::Keystroke | Intent::Send
            )
        };
        at_stake
            .map(|assessed| &assessed.form)
            .max_by_key(|form| (is_touched(form), is_loaded(form, snapshot)))
            .cloned()
    }

    async fn act_on(
        &mut self,
        driver: &mut Driver,
        action: &BoundAction,
        who: Authority<'_>,
        form: &Form,
        before: &Snapshot,
        url: &Url,
    ) -> Result<Reaction, Refusal> {
        let name = node_at(before, form.name).and_then(|node| node.value.as_deref()).map_or("", str::trim);
        if !name.is_empty() {
            self.name = name.to_lowercase();
        }
        let intent = Intent::of(action, form, before);
        self.note_entry(intent, action, who, driver.vault())?;
        let is_callers_own = matches!(who, Authority::Caller)
            && form.password.is_some()
            && self.typed.is_none_or(|typed| typed.is_callers_own);
        if is_callers_own {
            return Ok(driver.act(action).await?);
        }
        if form.shape == Shape::Name {
            // A name alone locks no account, so it is only noted.
            let reaction = driver.act(action).await?;
            let after = driver.current().await.ok();
            if intent == Intent::Send
                && is_filled(before, form.name)
                && was_sent(intent, &reaction, form, before, after.as_deref())
            {
                self.observe(Observation::Sent(form.step));
            }
            return Ok(reaction);
        }
        let enters = matches!(intent, Intent::Password(text) | Intent::Code(text) if !text.is_empty());
        let is_loaded = enters || is_loaded(form, before);
        let submission = self.submission(form, before, url, intent, driver.vault());
        let intent = if enters && presses_enter(action) { Intent::Send } else { intent };
        self.check(intent, is_loaded, &submission)?;
        let is_harmless = intent == Intent::Unrelated || (intent == Intent::Dismiss && self.failures() > 0);
        if !is_loaded || is_harmless {
            return self.act_beside(driver, action).await;
        }

        // It is on record before it is made, in case the action is cancelled half way.
        let with_code = submission.with_code;
        self.pending.push(submission);
        let mut action = action.clone();
        action.may_submit_login = intent == Intent::Send;
        let reaction = driver.act(&action).await;
        let has_reacted = reaction.as_ref().is_ok_and(|reaction| reaction.sent || !reaction.is_empty());
        // The driver has just read the page, for the reaction.
        let after = (has_reacted && driver.dialog().is_none()).then(|| driver.last_snapshot());
        let is_sent = match &reaction {
            Ok(reaction) => was_sent(intent, reaction, form, before, after.as_deref()),
            Err(error) => intent == Intent::Send && may_follow_input(error),
        };
        if !is_sent {
            self.pending.pop();
            return Ok(reaction?);
        }
        self.observe(Observation::Sent(form.step));
        self.reload_resends = reaction.as_ref().is_ok_and(loaded_document);
        if with_code {
            driver.vault().spend_code();
        }
        if let Some(after) = after {
            self.note_progress_in(&after);
        }
        Ok(reaction?)
    }

    /// Refuses a password or code that the user did not supply, and remembers one that is typed.
    pub(super) fn note_entry(
        &mut self,
        intent: Intent,
        action: &BoundAction,
        who: Authority,
        vault: &Vault,
    ) -> Result<(), Refusal> {
        match (intent, action.targets()) {
            (Intent::Keystroke, _) if matches!(who, Authority::Planner { .. }) => return Err(Refusal::Guess),
            (Intent::Password(text) | Intent::Code(text), _) if !who.may_enter(text, vault) => {
                return Err(Refusal::Guess);
            }
            (Intent::Password(text), [target]) if !text.trim_matches(['\r', '\n']).is_empty() => {
                let named = vault.secret_named_by(text);
                let secret = named.as_ref().map(ExposeSecret::expose_secret);
                self.typed = Some(Typed {
                    field: target.node().id,
                    digest: digest(secret.unwrap_or(text.trim_end())),
                    is_callers_own: secret.is_none() && matches!(who, Authority::Caller),
                });
            }
            // A spent code is refused where it would be typed, so one that is typed is new.
            (Intent::Code(text), [target]) if names_code(text) && vault.has_fresh_code() => {
                (self.code, self.code_field) = (digest(self.submissions()), Some(target.node().id));
            }
            (Intent::Code(text), _) if !names_code(text) && text.trim().len() > 1 => self.code = digest(text.trim()),
            _ => {}
        }
        Ok(())
    }

    /// What the form would send now.
    pub(super) fn submission(
        &self,
        form: &Form,
        snapshot: &Snapshot,
        url: &Url,
        intent: Intent,
        vault: &Vault,
    ) -> Submission {
        let password = form.password.map(|_| self.typed.map_or(0, |typed| typed.digest));
        let with_code =
            matches!(intent, Intent::Code(_)) || form.code.iter().any(|position| is_filled(snapshot, Some(*position)));
        Submission {
            data: digest((&self.name, password, with_code.then_some(self.code), other_values(form, snapshot))),
            credentials: password.map(|password| credentials(password, vault)),
            with_code,
            by_typing: matches!(intent, Intent::Password(_) | Intent::Edit),
            form: form.remember(snapshot, url),
            answer: Answer::NotIn,
        }
    }
}
