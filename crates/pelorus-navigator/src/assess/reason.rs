//! The facts from which a page's assessment follows. They are shown so that a wrong verdict explains itself.

use std::fmt;

use super::{layout::LoadState, parts::Shape, purpose::Purpose};

/// One fact that counted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Loaded(LoadState),
    /// The page has this control for logging out.
    Logout(String),
    /// The page has a form with this button, and a rule has ruled on it.
    Form {
        shape: Shape,
        button: String,
        purpose: Purpose,
        rule: FormRule,
    },
    /// The page has no form, and is a login page all the same.
    Formless(FormlessRule),
    Providers(Vec<String>),
    /// The page asks for consent, which this button gives.
    Consent(String),
}

/// The rule by which a form is a login in the way, or is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FormRule {
    Continues,
    TurnedAway,
    SentThere,
    Confirms,
    SaysSo,
    BuiltSo,
    OnLoginPage,
    AtRoot,
    /// It counts only if a fresh context is shown it too.
    IfShownToAnyone,
    OtherBusiness,
    OtherSubject,
    LoggedIn,
    NotAskedFor,
    SideBox,
    NotShownToAnyone,
}

impl FormRule {
    /// Whether the form is one for logging in.
    pub fn is_login(self) -> bool {
        use FormRule::{LoggedIn, NotAskedFor, NotShownToAnyone, OtherBusiness, OtherSubject, SideBox};
        !matches!(self, OtherBusiness | OtherSubject | LoggedIn | NotAskedFor | SideBox | NotShownToAnyone)
    }
}

/// The rule by which a page with no form is a login page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FormlessRule {
    SentThere,
    Refusal(u16),
    Notice,
    OnlyProviders,
    OnlyWayIn,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loaded(state) => f.write_str(match state {
                LoadState::Empty => "the page shows nothing",
                LoadState::Busy => "the page shows a spinner and little else",
                LoadState::FrameOnly => "the page shows its frame and no content",
                LoadState::Sparse => "the page shows only a phrase",
                LoadState::Full => "the page shows content",
            }),
            Self::Logout(name) => write!(f, "it has a way to log out: {name:?}"),
            Self::Form { shape, button, purpose, rule } => {
                let fields = match shape {
                    Shape::Name => "a user name",
                    Shape::Password => "a password",
                    Shape::NameAndPassword => "a user name and a password",
                    Shape::Code => "a code",
                };
                let verdict = if rule.is_login() { "is a login in the way" } else { "is not in the way" };
                write!(f, "the form with {fields} and the button {button:?} {verdict}: {}", explain(*rule, *purpose))
            }
            Self::Formless(FormlessRule::SentThere) => f.write_str("the site sent the browser to this page to log in"),
            Self::Formless(FormlessRule::Refusal(status)) => {
                write!(f, "it answered {status}, and offers a way to log in")
            }
            Self::Formless(FormlessRule::Notice) => f.write_str("it is a short notice that asks to log in"),
            Self::Formless(FormlessRule::OnlyProviders) => {
                f.write_str("it offers a login by a provider, and little else")
            }
            Self::Formless(FormlessRule::OnlyWayIn) => f.write_str("it offers a way to log in, and little else"),
            Self::Providers(names) => write!(f, "its ways to log in are {names:?}"),
            Self::Consent(button) => write!(f, "it asks for consent, which the button {button:?} gives"),
        }
    }
}

fn explain(rule: FormRule, purpose: Purpose) -> &'static str {
    match rule {
        FormRule::Continues => "it is the last login form again, or the step after it",
        FormRule::TurnedAway => "the site answered 401 or 403, or noted the target as the page to return to",
        FormRule::SentThere => "the site sent the browser here",
        FormRule::Confirms => "it asks to confirm the password",
        FormRule::SaysSo => "its button, heading or address says so",
        FormRule::BuiltSo => "its fields are those of a login",
        FormRule::OnLoginPage => "the page's title, or a provider's button beside it, speaks of logging in",
        FormRule::AtRoot => "it is all that the site's root shows",
        FormRule::IfShownToAnyone => "it is shown to someone whom the site does not know",
        FormRule::OtherBusiness => "it signs up, changes a password, deletes something or the like",
        FormRule::OtherSubject => "the page or its button is about something else",
        FormRule::LoggedIn if purpose == Purpose::SignIn => "it is a small part of a page with a way to log out",
        FormRule::LoggedIn => "the page has a way to log out",
        FormRule::NotAskedFor => "nothing says that it is a login, and the site did not send the browser here",
        FormRule::SideBox => "it is a small part of the page",
        FormRule::NotShownToAnyone => "a fresh context is not shown it",
    }
}
