//! What the user is told when a page falls short of the goal, or no planner gets past a login.

use pelorus_core::{Code, LoginStep, Outage, PASSWORD, Remedy, SignIn, Step, StopKind, TOTP, Term, USERNAME};

use super::{
    ending::Ending,
    obstacle::Obstacle,
    route::{MailState, Route},
    rules::Rules,
    view::{UnmetGoal, View},
};
use crate::{
    assess::{Mention, caption, mention_of_mail},
    guard::Attempts,
};

/// The facts that explain an ending.
pub(super) struct Explanation<'a> {
    pub view: &'a View,
    pub rules: &'a Rules,
    pub attempts: &'a Attempts,
    pub route: &'a Route,
    pub last_step: Option<&'a Step>,
    /// What keeps the credentials out of the page's login form.
    pub obstacle: Option<Obstacle>,
    pub wants_in: bool,
    /// Whether the last login form stood at the target's own address.
    pub was_form_at_target: bool,
}

impl Explanation<'_> {
    /// Why the goal does not hold, as a fact for planners and users.
    pub fn fact(&self, unmet_goal: &UnmetGoal) -> String {
        let url = &self.view.url;
        match (unmet_goal, &self.rules.expect_url) {
            (UnmetGoal::LoginPage, _) => format!("{url} is a login page"),
            (UnmetGoal::Status(status), _) => format!("{url} answered with HTTP {status}"),
            (UnmetGoal::Address, Some(pattern)) => {
                format!("the page is at {url}, which does not match the expected {}", pattern.as_str())
            }
            (UnmetGoal::Address, None) => format!("the page was redirected to {url}, which is not the target"),
            (UnmetGoal::Text(text), _) => format!("the page does not show the expected text {text:?}"),
        }
    }

    /// The ending for a page that falls short, and that no planner can mend.
    pub fn falls_short(&self, unmet_goal: &UnmetGoal) -> Ending {
        let fact = self.fact(unmet_goal);
        let is_mid_login = self.attempts.state().attempt().is_some();
        match unmet_goal {
            UnmetGoal::LoginPage => self.stop_at_login_page(),
            UnmetGoal::Address if let Some(stop) = self.stop_for_mail() => stop,
            UnmetGoal::Status(401) if !is_mid_login => {
                Ending::failed(Code::HttpStatus, format!("{fact}, and may take HTTP authentication"))
                    .with_remedy(Remedy::Check(secrets(&[USERNAME, PASSWORD])))
            }
            UnmetGoal::Status(_) => Ending::failed(Code::HttpStatus, fact),
            UnmetGoal::Address if is_mid_login && !self.was_form_at_target && !self.view.assessment.is_logged_in => {
                let remedies = vec![Remedy::NameModel, Remedy::SignInByHand, Remedy::Allow(Term::ExpectUrl, None)];
                self.stop(StopKind::Blocked, Code::SignInUnfinished, format!("after the login {fact}"))
                    .with_remedy(Remedy::AnyOf(remedies))
            }
            UnmetGoal::Address if self.rules.expect_url.is_some() => Ending::failed(Code::UnexpectedUrl, fact),
            UnmetGoal::Address => {
                Ending::failed(Code::Redirected, fact).with_remedy(Remedy::Allow(Term::ExpectUrl, None))
            }
            UnmetGoal::Text(_) => Ending::failed(Code::TextMissing, fact),
        }
    }

    pub fn worth_asking(&self) -> Vec<String> {
        self.obstacle.as_ref().map_or_else(Vec::new, Obstacle::worth_asking)
    }

    fn stop(&self, kind: StopKind, code: Code, reason: String) -> Ending {
        Ending::stopped(kind, code, reason, self.worth_asking())
    }

    /// Why no planner gets past this login page.
    pub fn stop_at_login_page(&self) -> Ending {
        let page = &self.view.url;
        if let Some(stop) = self.stop_for_mail() {
            return stop;
        }
        match &self.obstacle {
            Some(Obstacle::Missing(names)) if names == &[TOTP] => {
                let (key, inbox) = (Remedy::Set(secrets(names)), Remedy::set(Term::Inbox));
                let (what, remedy) = match mention_of_mail(&self.view.snapshot) {
                    Mention::Word => ("a code that it sends by mail", inbox),
                    Mention::Address => ("a one-time code", Remedy::AnyOf(vec![inbox, key])),
                    Mention::None => ("a one-time code", key),
                };
                let reason = format!("the login at {page} asks for {what}");
                self.stop(StopKind::MissingKnowledge, Code::CodeMissing, reason).with_remedy(remedy)
            }
            Some(Obstacle::Missing(names)) => self.credentials_missing(names),
            Some(Obstacle::Captcha) => {
                let reason = format!("the login at {page} has a captcha, which only a person may answer");
                self.stop(StopKind::Captcha, Code::Captcha, reason).with_remedy(Remedy::SignInByHand)
            }
            Some(Obstacle::UnknownField(label)) => {
                let reason = format!("the login at {page} also asks for {label:?}");
                let remedies = vec![Remedy::Set(vec![Term::Knowledge, Term::Model]), Remedy::SignInByHand];
                self.stop(StopKind::MissingKnowledge, Code::FieldUnknown, reason).with_remedy(Remedy::AnyOf(remedies))
            }
            Some(Obstacle::Refused(_)) => self.stop_after_refusal(),
            None if self.view.assessment.consent.is_some() => {
                let reason = format!(
                    "{page} asks for consent, which pelorus gives only after its own login at a host that it trusts"
                );
                self.stop(StopKind::Blocked, Code::SignInUnfinished, reason).with_remedy(model_or_hand())
            }
            None if self.attempts.has_refusal() || matches!(self.attempts.state(), SignIn::Refused(_)) => {
                self.stop_after_refusal()
            }
            None => self.no_way_in(),
        }
    }

    /// The stop for a login whose mail could not be had.
    fn stop_for_mail(&self) -> Option<Ending> {
        let (reason, remedy) = match self.route.mail {
            MailState::NoInbox => {
                ("the login goes on with a code or a link that it sends by mail".to_owned(), Remedy::set(Term::Inbox))
            }
            MailState::NeverCame => (
                format!(
                    "no mail with a code or a link for this login came within {} s",
                    self.rules.limits.timeout.as_secs_f64()
                ),
                Remedy::AnyOf(vec![Remedy::Check(vec![Term::Inbox]), Remedy::Raise(Term::Timeout)]),
            ),
            _ => return None,
        };
        Some(self.stop(StopKind::MissingKnowledge, Code::MailMissing, reason).with_remedy(remedy))
    }

    /// The stop on a page of the login whose server is down.
    pub fn stop_for_outage(&self, outage: Outage) -> Ending {
        unavailable(&format!("the request for the login page {}", self.view.url), outage)
    }

    /// The stop on a page that has refused the credentials as HTTP authentication.
    pub fn stop_at_challenge(&self) -> Ending {
        let reason = format!("{} asks for HTTP authentication, and has refused the credentials", self.view.url);
        Ending::stopped(StopKind::Credentials, Code::SignInRefused, reason, Vec::new())
            .with_remedy(Remedy::Check(secrets(&[USERNAME, PASSWORD])))
    }

    fn credentials_missing(&self, names: &[&str]) -> Ending {
        let names: Vec<&str> = names.iter().copied().filter(|name| *name != TOTP).collect();
        let status = self.view.error_status().map(|status| format!(" (HTTP {status})")).unwrap_or_default();
        let expired = if self.rules.has_session { ", and the session does not open it" } else { "" };
        let reason = format!("{} is a login page{status}; there are no credentials for it{expired}", self.view.url);
        let missing = names.iter().map(|name| (*name).to_owned()).collect();
        Ending::stopped(StopKind::Credentials, Code::CredentialsMissing, reason, missing)
            .with_remedy(Remedy::AnyOf(vec![Remedy::Set(secrets(&names)), Remedy::set(Term::Session)]))
    }

    /// The stop at a login page that has refused nothing, and that pelorus can't pass.
    fn no_way_in(&self) -> Ending {
        let page = &self.view.url;
        let providers = self.view.login_page().map_or(&[][..], |login_page| &login_page.providers);
        let has_link = self.view.login_page().is_some_and(|login_page| login_page.login_link.is_some());
        if !self.wants_in && (has_link || !providers.is_empty()) {
            return self.credentials_missing(&[USERNAME, PASSWORD]);
        }
        let names: Vec<&str> = providers.iter().map(|position| caption(&self.view.snapshot, *position)).collect();
        let reason = match &self.rules.login.via {
            Some(via) if !names.is_empty() && self.route.choices.is_empty() => {
                format!("{page} is a login page, and {via:?} names no single one of its ways in: {names:?}")
            }
            _ if names.len() > 1 => format!("{page} is a login page with several ways in: {names:?}"),
            _ => {
                let error = self.last_step.and_then(|step| step.error.as_ref());
                let error = error.map(|error| format!(" ({}: {})", error.code, error.message)).unwrap_or_default();
                let reason = format!("{page} is a login page that pelorus can't pass by itself{error}");
                return self.stop(StopKind::Blocked, Code::SignInWall, reason).with_remedy(model_or_hand());
            }
        };
        let remedy = Remedy::AnyOf(vec![Remedy::ChooseLogin, Remedy::SignInByHand]);
        self.stop(StopKind::Blocked, Code::SignInWall, reason).with_remedy(remedy)
    }

    /// The stop at a login page whose login has been submitted, and did not get in.
    pub fn stop_after_refusal(&self) -> Ending {
        if let Some(outage) = self.attempts.outage() {
            return unavailable("the login request", outage);
        }
        if matches!(self.attempts.state(), SignIn::Refused(last) if last.step == Some(LoginStep::Name)) {
            let reason = "the login did not get past the user name; read how the page answered, and check that name";
            return Ending::stopped(StopKind::Credentials, Code::SignInRefused, reason, vec![USERNAME.to_owned()]);
        }
        let stop = |reason| self.stop(StopKind::Credentials, Code::SignInRefused, reason);
        match &self.route.landed_at {
            Some(landed) if self.was_form_at_target && self.view.login_page().is_some() => stop(format!(
                "the login led to {landed}, and the target still asks to log in; if the target is the login page \
                 itself, name a page behind it"
            ))
            .with_remedy(Remedy::Allow(Term::ExpectUrl, None)),
            _ if self.last_step.is_none() => stop(format!(
                "{} is a login page, and an earlier login did not get in; it is not tried again, since retries lock \
                 accounts",
                self.view.url
            )),
            _ => stop(format!(
                "the login did not get in, and is not tried again unchanged, since retries lock accounts; read how the \
                 page answered, and check {}",
                if self.attempts.has_tried_code() { "the one-time code" } else { "the credentials" }
            )),
        }
    }
}

fn unavailable(request: &str, outage: Outage) -> Ending {
    let reason = format!("{request} {outage}, so the server is at fault; try again later");
    Ending::stopped(StopKind::Blocked, Code::SignInUnavailable, reason, Vec::new())
}

fn secrets(names: &[&str]) -> Vec<Term> {
    names.iter().map(|name| Term::Secret((*name).to_owned())).collect()
}

fn model_or_hand() -> Remedy {
    Remedy::AnyOf(vec![Remedy::NameModel, Remedy::SignInByHand])
}
