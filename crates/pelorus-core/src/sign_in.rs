//! Where a login stands. [`SignIn::on`] is the only way from one state to the next.

use std::fmt;

/// What one page of a login asks for, in the order in which sites ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoginStep {
    /// The user name alone.
    Name,
    /// The password, with or without the name.
    Password,
    /// The password and a one-time code together.
    PasswordAndCode,
    /// A one-time code alone.
    Code,
    /// The password again, from someone who is logged in.
    Confirmation,
}

/// How a server failed to judge a login. That says nothing about the credentials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outage {
    /// It answered 429, or 500 and above.
    Status(u16),
    /// It did not answer.
    NoAnswer,
    /// It has taken the request, and has not answered yet.
    Unfinished,
}

impl fmt::Display for Outage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "was answered with HTTP {status}"),
            Self::NoAnswer => f.write_str("got no answer"),
            Self::Unfinished => f.write_str("was not answered in time"),
        }
    }
}

/// The last thing that was done to get in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attempt {
    /// What was submitted. There is none for a link, a provider's button or a person's work.
    pub step: Option<LoginStep>,
    /// Whether a script took the answer, with no new document and no failed request.
    pub in_place: bool,
    /// How the server failed, if it did.
    pub outage: Option<Outage>,
}

impl Attempt {
    /// Whether a password or a code was submitted.
    pub fn had_secret(self) -> bool {
        self.step > Some(LoginStep::Name)
    }
}

/// Where a login stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SignIn {
    /// No login is in the way.
    #[default]
    NotMet,
    /// A login page is in the way, and no password or code has been submitted to it.
    AtLogin,
    /// Something has been done to get in, and the target has not been requested since.
    Submitted(Attempt),
    /// The site has taken the password, and asks for more.
    NextStep(Attempt),
    /// The target has been requested again, to see whether the attempt got in.
    Verifying(Attempt),
    /// The site asks again for what it was given.
    Refused(Attempt),
    /// The login got in.
    In {
        /// Whether it opened the job's own URL, as against a page that a task came to later.
        at_target: bool,
    },
    /// A task has seen a page for members without logging in, so a later login page is of its own making.
    AlreadyIn,
}

/// Something that bears on a login.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Observation {
    /// A job begins.
    Started,
    /// The page is a login form.
    LoginForm {
        /// What it asks for.
        step: LoginStep,
        /// Whether it is on another origin than the last one, as a provider's is.
        is_new_origin: bool,
    },
    /// The page is a login page with no form.
    LoginPage,
    /// The page is no login page.
    OtherPage,
    /// A task is on a page with a way to log out.
    MembersPage,
    /// A form was submitted.
    Sent(LoginStep),
    /// The server failed to judge that.
    ServerFailed(Outage),
    /// A link, a provider's button or a person may have got in without a form.
    LetThrough,
    /// A step led on.
    Moved {
        /// As in [`Attempt::in_place`].
        in_place: bool,
    },
    /// The target has been requested again.
    TargetRequested,
    /// The page is one that only a login opens.
    Admitted {
        /// As in [`SignIn::In`].
        at_target: bool,
    },
    /// There is something new to try with: a value from the user, or the next one-time code.
    Retry,
}

impl SignIn {
    /// The state after an observation.
    #[must_use]
    pub fn on(self, observation: Observation) -> Self {
        use Observation as O;
        match (self, self.attempt(), observation) {
            (_, _, O::Started) | (Self::AtLogin, _, O::OtherPage) => Self::NotMet,
            (_, _, O::Sent(step)) => Self::Submitted(Attempt { step: Some(step), ..Attempt::default() }),
            (Self::NotMet, _, O::LoginForm { .. } | O::LoginPage)
            | (Self::Refused(_) | Self::NextStep(_), _, O::Retry) => Self::AtLogin,
            (Self::NotMet | Self::AtLogin, _, O::MembersPage) => Self::AlreadyIn,
            (_, last, O::LetThrough) => Self::Submitted(Attempt { in_place: false, ..last.unwrap_or_default() }),
            (_, Some(last), O::Moved { in_place }) => Self::Submitted(Attempt { in_place, ..last }),
            (_, Some(_), O::Admitted { at_target }) => Self::In { at_target },
            (Self::Submitted(last), _, O::ServerFailed(outage)) => {
                Self::Submitted(Attempt { outage: Some(outage), ..last })
            }
            (Self::Submitted(last), _, O::TargetRequested) => Self::Verifying(last),
            (Self::Verifying(last), _, O::LoginPage) => match last.step {
                Some(_) => Self::Refused(last),
                None => Self::AtLogin,
            },
            (_, Some(last), O::LoginForm { step, is_new_origin }) => match last.step {
                None => Self::AtLogin,
                // A provider may ask for the name that the application has just taken.
                Some(LoginStep::Name) if step > LoginStep::Name || is_new_origin => Self::AtLogin,
                Some(sent) if step > sent => Self::NextStep(last),
                Some(_) => Self::Refused(last),
            },
            _ => self,
        }
    }

    /// The attempt that has not yet got in.
    pub fn attempt(self) -> Option<Attempt> {
        match self {
            Self::Submitted(attempt) | Self::NextStep(attempt) | Self::Verifying(attempt) | Self::Refused(attempt) => {
                Some(attempt)
            }
            Self::NotMet | Self::AtLogin | Self::In { .. } | Self::AlreadyIn => None,
        }
    }

    /// Whether a form is waiting for credentials that it has not had yet.
    pub fn awaits_credentials(self) -> bool {
        matches!(self, Self::AtLogin | Self::NextStep(_))
    }

    /// Whether the browser is at a login page, or half way through a login.
    pub fn is_under_way(self) -> bool {
        self == Self::AtLogin || self.attempt().is_some()
    }
}

#[cfg(test)]
mod tests {
    use LoginStep::{Code, Confirmation, Name, Password};
    use Observation::{
        Admitted, LetThrough, LoginPage, MembersPage, OtherPage, Retry, Sent, ServerFailed, TargetRequested,
    };

    use super::*;

    fn form(step: LoginStep) -> Observation {
        Observation::LoginForm { step, is_new_origin: false }
    }

    fn sent(step: LoginStep) -> Attempt {
        Attempt { step: Some(step), ..Attempt::default() }
    }

    #[test]
    fn each_course_of_a_login_ends_in_its_state() {
        let admitted = Admitted { at_target: true };
        let inside = SignIn::In { at_target: true };
        let down = Outage::Status(503);
        let cases: &[(&[Observation], SignIn)] = &[
            (&[OtherPage, admitted], SignIn::NotMet),
            (&[form(Password), OtherPage], SignIn::NotMet),
            (&[form(Password), Sent(Password), OtherPage, admitted], inside),
            (&[Sent(Password), form(Password)], SignIn::Refused(sent(Password))),
            (&[Sent(Password), form(Name)], SignIn::Refused(sent(Password))),
            (&[Sent(Password), LoginPage], SignIn::Submitted(sent(Password))),
            (&[Sent(Password), OtherPage, TargetRequested, LoginPage], SignIn::Refused(sent(Password))),
            (&[Sent(Password), form(Code)], SignIn::NextStep(sent(Password))),
            (&[Sent(Code), form(Confirmation)], SignIn::NextStep(sent(Code))),
            (&[Sent(Code), form(Code), Retry], SignIn::AtLogin),
            (&[Sent(Name), form(Password)], SignIn::AtLogin),
            (&[Sent(Name), form(Name)], SignIn::Refused(sent(Name))),
            (&[Sent(Name), Observation::LoginForm { step: Name, is_new_origin: true }], SignIn::AtLogin),
            (&[LoginPage, LetThrough, form(Password)], SignIn::AtLogin),
            (&[LoginPage, LetThrough, TargetRequested, OtherPage, admitted], inside),
            (&[Sent(Password), form(Password), Observation::Moved { in_place: false }, admitted], inside),
            (
                &[Sent(Password), ServerFailed(down), TargetRequested, form(Password)],
                SignIn::Refused(Attempt { outage: Some(down), ..sent(Password) }),
            ),
            (&[Sent(Password), admitted, form(Password)], inside),
            (&[MembersPage, form(Password)], SignIn::AlreadyIn),
            (&[Sent(Password), admitted, Observation::Started], SignIn::NotMet),
        ];
        for (course, end) in cases {
            assert_eq!(course.iter().copied().fold(SignIn::default(), SignIn::on), *end, "{course:?}");
        }
    }
}
