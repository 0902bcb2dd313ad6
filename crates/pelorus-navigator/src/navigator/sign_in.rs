//! The way through a sign-in: what to offer planners at a wall, and what to tell the user if that is nothing.

use pelorus_core::{Account, Code, PASSWORD, SignInForm, StopKind, TOTP, USERNAME};
use url::Url;

use super::{Ending, Navigator, look::View};
use crate::{
    target::Place,
    wall::{Form, Passed, Stage, Wall, door},
};

/// How far the way in has come.
#[expect(clippy::struct_excessive_bools, reason = "the facts are independent of each other")]
pub(super) struct Entry {
    /// The page is the site's answer to the job's URL, and not one that a task has moved on to.
    pub heading_for_target: bool,
    /// The page last judged is a wall.
    pub at_wall: bool,
    pub last_wall: Option<Passed>,
    /// A password or code has been submitted, or a person has been at work.
    pub submitted: bool,
    /// That got in.
    pub signed_in: bool,
    pub signed_in_for_target: bool,
    /// A task has seen a page for signed-in users, so a later wall is of its own making.
    pub was_inside: bool,
    /// Where the last step led, if the target has not been requested since.
    pub landing: Option<Landing>,
    /// Where a sign-in had led before the target was requested again.
    pub landed_at: Option<Url>,
    /// A page's link to the sign-in has been followed.
    pub took_door: bool,
    /// Something lies over the wall's fields.
    pub is_covered: bool,
    /// A document whose wall is in doubt, and whether a stranger meets that too.
    pub vetted: Option<(Option<u32>, bool)>,
}

/// How a step of the sign-in arrived.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    /// The same document went on to another view, and none of its requests failed.
    pub by_script: bool,
}

impl Entry {
    pub fn new(heading_for_target: bool) -> Self {
        Self {
            heading_for_target,
            at_wall: false,
            last_wall: None,
            submitted: false,
            signed_in: false,
            signed_in_for_target: false,
            was_inside: false,
            landing: None,
            landed_at: None,
            took_door: false,
            is_covered: false,
            vetted: None,
        }
    }

    pub fn note_person(&mut self) {
        (self.submitted, self.landing) = (true, Some(Landing { by_script: false }));
    }

    /// Whether the page's form is a later step than the one last acted on.
    pub fn has_advanced(&self, view: &View) -> bool {
        let form = view.sign_in_form();
        self.last_wall.as_ref().zip(form).is_some_and(|(last, form)| last.stage != form.stage)
    }
}

/// Why the user's credentials can't simply be entered.
enum Obstacle {
    Missing(Vec<&'static str>),
    Refused(Vec<&'static str>),
    Captcha,
    Field(String),
}

impl Navigator<'_> {
    /// The addresses whose notes apply: the page's, and on the way in also the target's and the last wall's.
    pub(super) fn pages_in_play<'v>(&'v self, view: &'v View) -> Vec<&'v Url> {
        let on_the_way = self.job.url.iter().chain(self.entry.last_wall.as_ref().map(|wall| &wall.url));
        [&view.url]
            .into_iter()
            .chain(on_the_way.filter(|_| self.entry.heading_for_target || view.wall.is_some()))
            .collect()
    }

    fn account(&self, view: &View) -> Account {
        self.rules.knowledge.account(&self.pages_in_play(view), &view.snapshot, self.driver.vault(), &self.supplied)
    }

    /// Whether the user means to be signed in here.
    pub(super) fn wants_in(&self, view: &View) -> bool {
        self.rules.wants_in || !self.supplied.is_empty() || self.account(view).password.is_some()
    }

    /// A page that only points to the sign-in is in the way of nobody but those who mean to get in.
    pub(super) fn door(&self, view: &View) -> Option<Wall> {
        // A 403 is also what someone gets who has signed in, and may not go there.
        let is_stranger = !(self.rules.has_session || self.entry.submitted || self.driver.has_typed_secret());
        let was_refusing = view.status == Some(401) || (view.status == Some(403) && is_stranger);
        let texts = &self.rules.expect_text;
        let is_expected = || !texts.is_empty() && texts.iter().all(|text| view.snapshot.shows(text));
        door(&view.snapshot, &view.url, was_refusing).filter(|_| self.wants_in(view) && !is_expected())
    }

    /// The wall's form as planners see it.
    pub(super) fn sign_in_form(&self, view: &View) -> Option<SignInForm> {
        let form = view.sign_in_form()?;
        let account = self.account(view);
        let usable = self.obstacle(form, view, &account).is_none() && !self.entry.was_inside;
        Some(SignInForm { account: usable.then_some(account), ..form.describe(&view.snapshot) })
    }

    fn obstacle(&self, form: &Form, view: &View, account: &Account) -> Option<Obstacle> {
        let node = |position: Option<usize>| view.snapshot.nodes.get(position?);
        let is_empty =
            |position| node(position).is_some_and(|node| node.field.as_ref().is_some_and(|field| !field.filled));
        let needs_code =
            node(form.code.first().copied()).is_some_and(|node| form.password.is_none() || node.states.required);
        // A name alone gets nobody in, and may send them an email.
        let needs_password = form.password.is_some() || form.code.is_empty();
        let needs = [
            (USERNAME, is_empty(form.name) && account.username.is_none()),
            (PASSWORD, needs_password && account.password.is_none()),
            (TOTP, needs_code && account.code.is_none()),
        ];
        let missing: Vec<&str> =
            needs.into_iter().filter_map(|(name, is_missing)| is_missing.then_some(name)).collect();
        let secrets = self.driver.vault();
        let with_code = !form.code.is_empty() && account.code.is_some();
        let password = account.password.as_deref().and_then(|name| secrets.value(name)).filter(|_| needs_password);
        let password_refused = password.is_some_and(|password| self.attempts.has_tried(&password, with_code, secrets));
        let code_refused = !form.code.is_empty() && self.attempts.has_tried_code() && !secrets.has_given_code();
        if self.attempts.is_exhausted() {
            Some(Obstacle::Refused(Vec::new()))
        } else if form.captcha {
            Some(Obstacle::Captcha)
        } else if code_refused || (password_refused && self.attempts.has_tried_code() && !secrets.has_given_code()) {
            Some(Obstacle::Refused(vec![TOTP]))
        } else if password_refused && !(with_code && secrets.has_given_code()) {
            Some(Obstacle::Refused(vec![USERNAME, PASSWORD]))
        } else if !missing.is_empty() {
            Some(Obstacle::Missing(missing))
        } else {
            node(form.unanswered).map(|node| Obstacle::Field(node.label.clone().unwrap_or_else(|| node.name.clone())))
        }
    }

    /// The placeholders worth asking the user for on this page.
    pub(super) fn worth_asking(&self, view: &View) -> Vec<String> {
        let form = view.sign_in_form();
        match form.and_then(|form| self.obstacle(form, view, &self.account(view))) {
            Some(Obstacle::Missing(names) | Obstacle::Refused(names)) => names.into_iter().map(str::to_owned).collect(),
            _ => Vec::new(),
        }
    }

    /// Why no planner gets past this wall.
    pub(super) fn stop_at_wall(&self, view: &View) -> Ending {
        let page = self.driver.vault().masked(view.url.as_str());
        let form = view.sign_in_form();
        let by_hand = "sign in once by hand, from a terminal and with --session";
        let (kind, code, reason) = match form.and_then(|form| self.obstacle(form, view, &self.account(view))) {
            Some(Obstacle::Missing(names)) if names == [TOTP] => (
                StopKind::MissingKnowledge,
                Code::CodeMissing,
                format!("the sign-in at {page} asks for a one-time code; set PELORUS_TOTP_SECRET"),
            ),
            Some(Obstacle::Missing(names)) => {
                let variables: Vec<String> = names
                    .iter()
                    .filter(|name| **name != TOTP)
                    .map(|name| format!("PELORUS_{}", name.to_uppercase()))
                    .collect();
                let reason = format!(
                    "{page} is a sign-in wall, and there are no credentials for it; set {}, or give a --session that is still valid",
                    variables.join(" and ")
                );
                (StopKind::Credentials, Code::CredentialsMissing, reason)
            }
            Some(Obstacle::Captcha) => (
                StopKind::Captcha,
                Code::Captcha,
                format!("the sign-in at {page} has a captcha, which only a person may answer; {by_hand}"),
            ),
            Some(Obstacle::Field(label)) => {
                let reason = format!(
                    "the sign-in at {page} also asks for {label:?}; put that in a knowledge file and name a --model, or {by_hand}"
                );
                (StopKind::MissingKnowledge, Code::FieldUnknown, reason)
            }
            Some(Obstacle::Refused(_)) => return self.stop_after_refusal(view),
            None if self.attempts.has_refusal() => return self.stop_after_refusal(view),
            None if form.is_some_and(|form| form.stage == Stage::Name)
                && self.history.last().is_some_and(|step| step.reaction.sent) =>
            {
                let reason =
                    "the sign-in did not get past the user name; read how the page answered, and check that name";
                return Ending::stopped(StopKind::Credentials, Code::SignInRefused, reason, vec![USERNAME.to_owned()]);
            }
            None => {
                let last_error = self
                    .history
                    .last()
                    .and_then(|step| step.error.as_ref())
                    .map(|error| format!(" ({}: {})", error.code, error.message))
                    .unwrap_or_default();
                (
                    StopKind::Blocked,
                    Code::SignInWall,
                    format!(
                        "{page} is a sign-in wall that pelorus can't pass by itself{last_error}; name a --model, or {by_hand}"
                    ),
                )
            }
        };
        Ending::stopped(kind, code, reason, self.worth_asking(view))
    }

    pub(super) fn stop_after_refusal(&self, view: &View) -> Ending {
        let what = if self.attempts.has_tried_code() { "the one-time code" } else { "the credentials" };
        let landed = self.entry.landed_at.as_ref().filter(|_| {
            view.wall.is_some()
                && self.entry.last_wall.as_ref().is_some_and(|wall| self.place(&wall.url) == Place::Target)
        });
        let reason = match landed {
            Some(landed) => format!(
                "the sign-in led to {landed}, and the target still asks to sign in; if the target is the sign-in page itself, name a page behind it or pass --expect-url"
            ),
            None if self.history.is_empty() => format!(
                "{} is a sign-in wall, and an earlier sign-in did not get in; it is not tried again, since retries lock accounts",
                view.url
            ),
            None => format!(
                "the sign-in did not get in, and is not tried again unchanged, since retries lock accounts; read how the page answered, and check {what}"
            ),
        };
        Ending::stopped(StopKind::Credentials, Code::SignInRefused, reason, self.worth_asking(view))
    }
}
