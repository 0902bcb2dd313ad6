//! Waits for the code or link that a login sends by mail.

use std::time::Duration;

use pelorus_core::{
    Action, Code, Event, Failure, LoginStep, Observation, Raw, Remedy, SignIn, StopKind, TOTP, Term, USERNAME,
    placeholder,
};
use secrecy::ExposeSecret;
use tokio::time::Instant;

use super::{ending::Ending, route::MailState, state::Navigator, view::View};
use crate::{
    assess::{Mention, mention_of_mail},
    mail::{Found, Wanted, find},
};

const POLLING_INTERVAL: Duration = Duration::from_millis(400);

impl Navigator<'_> {
    /// Starts to watch the inbox before a step that may ask for a mail, so that no earlier message counts.
    pub(super) async fn watch_inbox(&mut self, action: &Action, page: &View) -> Result<(), Failure> {
        let Some(inbox) = &self.rules.login.inbox else { return Ok(()) };
        let may_send = matches!(action, Action::Click { .. } | Action::Press { .. } | Action::Type { .. });
        let starts_login = page.login_form().is_some_and(|form| form.step < LoginStep::Code);
        if !may_send || page.login_page().is_none() {
            return Ok(());
        }
        match &mut self.route.mail_watch {
            Some(watch) if starts_login => drop(watch.take_new().await?),
            Some(_) => {}
            unwatched => *unwatched = Some(inbox.watch().await?),
        }
        Ok(())
    }

    /// Whether the login on this page can only go on with a mail.
    pub(super) fn awaits_mail(&self, view: &View) -> bool {
        let (state, has_inbox) = (self.attempts.state(), self.route.mail_watch.is_some());
        let is_open = state.is_under_way() && self.route.mail == MailState::NotAwaited;
        if !is_open || self.attempts.outage().is_some() || self.choice(view).is_some() {
            return false;
        }
        let step = state.attempt().and_then(|attempt| attempt.step);
        let is_told = || mention_of_mail(&view.snapshot) == Mention::Word;
        match view.login_form() {
            Some(_) if !has_inbox => false,
            Some(form) if !form.code.is_empty() && state.awaits_credentials() => {
                let vault = self.driver.vault();
                let is_due = form.password.is_none() || step.is_some();
                is_due && !vault.has_given_code() && (!vault.has(TOTP) || is_told())
            }
            // The form may stay, beside the news that a link is on its way.
            Some(_) => matches!(state, SignIn::Refused(_)) && step == Some(LoginStep::Name),
            None if view.assessment.is_logged_in || view.error_status().is_some() => false,
            None if !matches!(state, SignIn::Submitted(_))
                || !self.must_request_target(view) && !self.route.is_further_step(view) =>
            {
                false
            }
            // In a language that is not known, a name that leads to no further form has led to a mail.
            None => (is_told() && self.has_asked_for_mail()) || (has_inbox && step == Some(LoginStep::Name)),
        }
    }

    /// Whether anything has been done that may make a site send mail, as a mere link to its login does not.
    fn has_asked_for_mail(&self) -> bool {
        self.route.last_form.is_some() || !self.route.choices.is_empty()
    }

    /// Waits for the mail. A code becomes `{{totp}}`, and a link is opened.
    pub(super) async fn receive_mail(&mut self, view: View) -> Result<View, Ending> {
        if self.route.mail_watch.is_none() {
            self.route.mail = MailState::NoInbox;
            return Ok(view);
        }
        self.emit(&Event::Note { text: "waiting for a code or link by mail".to_owned() });
        self.route.mail = MailState::NeverCame;
        let (clock, limit) = (self.clock.clone(), self.rules.limits.timeout);
        match clock.stopped_for(self.next_useful_mail(&view, limit)).await? {
            Some(Found::Code(code)) => {
                self.route.mail = MailState::GaveCode;
                self.driver.vault().hide(TOTP, &code);
                self.driver.vault().insert(TOTP, code.into());
                self.read_page().await
            }
            Some(Found::Link(url, tokens)) => {
                for token in tokens {
                    self.driver.vault().hide("token", &token);
                }
                let masked = self.driver.vault().masked(url.as_str());
                self.route.mail = MailState::GaveLink(masked.parse().unwrap_or_else(|_| url.clone()));
                self.emit(&Event::Note { text: format!("opening the mailed link {masked}") });
                self.attempts.observe(Observation::LetThrough);
                self.open(&Raw::new(url)).await
            }
            Some(Found::ForeignLink(host)) => {
                let reason = format!("the mailed link leads to {host}, which is not the site or a trusted host");
                let stop = Ending::stopped(StopKind::Blocked, Code::SecretForeignOrigin, reason, Vec::new());
                Err(stop.with_remedy(Remedy::Allow(Term::TrustHost, Some(host))))
            }
            None => Ok(view),
        }
    }

    /// A link to another host counts only if nothing better comes in time, since it may be in some other mail.
    async fn next_useful_mail(&mut self, view: &View, limit: Duration) -> Result<Option<Found>, Failure> {
        let vault = self.driver.vault();
        vault.fetch(&placeholder(USERNAME)).await?;
        let username = vault.value(USERNAME);
        let code_fields = view.login_form().map_or(&[][..], |form| &form.code);
        let code_length = match code_fields {
            [] => None,
            [only] => view.snapshot.nodes[*only].field.as_ref().and_then(|field| field.max_length?.try_into().ok()),
            boxes => Some(boxes.len()),
        };
        let wanted = Wanted {
            takes_code: !code_fields.is_empty(),
            code_length,
            username: username.as_ref().map(ExposeSecret::expose_secret),
            scope: self.driver.scope(),
        };
        let (started, mut foreign) = (Instant::now(), None);
        while let Some(watch) = &mut self.route.mail_watch
            && started.elapsed() < limit
        {
            // The newest goes first, since a site that sends two has withdrawn the older.
            for found in watch.take_new().await?.iter().rev().filter_map(|mail| find(mail, wanted)) {
                match found {
                    Found::ForeignLink(_) => foreign = Some(found),
                    _ => return Ok(Some(found)),
                }
            }
            tokio::time::sleep(POLLING_INTERVAL).await;
        }
        Ok(foreign)
    }
}
