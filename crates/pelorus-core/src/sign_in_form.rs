//! A login page that stands in the way, as the loop describes it to planners.

use pelorus_aria::Ref;

use crate::sign_in::SignIn;

/// The part of a sign-in that one page asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SignInForm {
    /// Where the login stands.
    pub state: SignIn,
    /// Changes with each submission and each choice, so that a planner can tell a new round on the same form.
    pub round: u32,
    /// The control to click in place of filling in a form: a provider, a method, or the button of a consent page.
    /// If it needs the user name first, [`name`](Self::name) and [`account`](Self::account) are set too.
    pub choice: Option<Ref>,
    /// The field for the user name.
    pub name: Option<Ref>,
    /// The field for the password.
    pub password: Option<Ref>,
    /// The field for a one-time code, or one box for each of its characters.
    pub code: Vec<Ref>,
    /// The buttons that could send it, the likeliest first.
    pub buttons: Vec<Ref>,
    /// Whether the first of those stands out from the rest.
    pub sure_of_button: bool,
    /// False if the Enter key would press a submit button that does something else.
    pub enter_submits: bool,
    /// The buttons that put away a notice over the form without agreeing to more than it must, the likeliest first.
    pub closers: Vec<Ref>,
    /// The placeholders to enter, unless something is missing or only a person can go on.
    pub account: Option<Account>,
}

impl SignInForm {
    /// Whether a modal dialog keeps all of its fields out of reach.
    pub fn is_out_of_reach(&self) -> bool {
        self.name.is_none() && self.password.is_none() && self.code.is_empty()
    }
}

/// The names of the placeholders that hold the credentials for a form.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Account {
    /// For the user name.
    pub username: Option<String>,
    /// For the password.
    pub password: Option<String>,
    /// For the one-time code.
    pub code: Option<String>,
}
