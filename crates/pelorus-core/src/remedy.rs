//! What the user can do about a failure.
//!
//! A remedy is typed, because each interface has its own name for a setting: a flag on the command line, a field in
//! the library, an argument over MCP. A model has no way to change most settings, and is not told to.

use serde::{Deserialize, Serialize};

/// Something that a user can set or call, and that a remedy may name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumIter, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant has the name of its setting")]
pub enum Term {
    /// The value of the placeholder of this name, such as `password`.
    Secret(String),
    /// The command that reads the page.
    Snapshot,
    /// The command that answers a dialog.
    Dialog,
    /// The command that checks the set-up.
    Doctor,
    /// The command that fetches the headless shell.
    Install,
    /// The command that fetches a browser with a window.
    InstallHeaded,
    AllowFile,
    AllowHost,
    BaseUrl,
    Browser,
    CaFile,
    ExpectText,
    ExpectUrl,
    Grid,
    Headed,
    Ignore,
    Inbox,
    Knowledge,
    MaxSteps,
    Model,
    ModelKey,
    ModelSchema,
    ModelTimeout,
    ModelUrl,
    NoSandbox,
    PromptTokens,
    Scope,
    SecretCommand,
    Session,
    Timeout,
    TokenLimit,
    TrustHost,
    Url,
    Via,
}

impl Term {
    /// Its name in snake case, such as `expect_url`.
    pub fn key(&self) -> &'static str {
        self.into()
    }
}

/// How one interface names things for its users.
pub trait Vocabulary {
    /// The name, or `None` if these users have no such thing. Advice that needs it is then left out.
    fn name(&self, term: &Term) -> Option<String>;
}

/// The vocabulary of Rust programs, in which errors display.
pub struct LibraryTerms;

impl Vocabulary for LibraryTerms {
    fn name(&self, term: &Term) -> Option<String> {
        match term {
            Term::Secret(name) => Some(format!("the secret `{name}`")),
            Term::Snapshot => Some("a snapshot".to_owned()),
            Term::Dialog => Some("`Action::Dialog`".to_owned()),
            Term::Doctor => None,
            Term::Install | Term::InstallHeaded => Some("`install_browser`".to_owned()),
            setting => Some(format!("the setting `{}`", setting.key())),
        }
    }
}

/// What to do next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Remedy {
    /// Raise this limit.
    Raise(Term),
    /// Give each of these a value.
    Set(Vec<Term>),
    /// One of these may have a wrong value.
    Check(Vec<Term>),
    /// Do without this.
    LeaveOut(Term),
    /// If what was refused is wanted, this setting allows it, with this value if one is known.
    Allow(Term, Option<String>),
    /// Let a model decide.
    NameModel,
    /// Name one of several ways to log in.
    ChooseLogin,
    /// Read the page again.
    TakeSnapshot,
    /// Read less of the page.
    ReadPart,
    /// Answer the dialog.
    AnswerDialog,
    /// Check the set-up.
    RunDoctor,
    /// Fetch a browser with this command.
    InstallBrowser(Term),
    /// Run the browser without its sandbox.
    GiveUpSandbox,
    /// Log in by hand, and keep the session.
    SignInByHand,
    /// Any one of these.
    AnyOf(Vec<Remedy>),
}

impl Remedy {
    /// Give this a value.
    pub fn set(term: Term) -> Self {
        Self::Set(vec![term])
    }

    /// The advice for the users of one interface, unless they can't follow it.
    pub fn words(&self, vocabulary: &dyn Vocabulary) -> Option<String> {
        let name = |term| vocabulary.name(term);
        let names = |terms: &[Term]| {
            let names: Option<Vec<String>> = terms.iter().map(|term| vocabulary.name(term)).collect();
            names.map(|names| names.join(" and "))
        };
        Some(match self {
            Self::Raise(limit) => format!("allow more with {}", name(limit)?),
            Self::Set(terms) => format!("set {}", names(terms)?),
            Self::Check(terms) => format!("check {}", names(terms)?),
            Self::LeaveOut(term) => format!("leave out {}", name(term)?),
            Self::Allow(term, None) => format!("if that is right, allow it with {}", name(term)?),
            Self::Allow(term, Some(value)) => format!("if that is right, allow it with {} {value}", name(term)?),
            Self::NameModel => format!("name a model with {}", name(&Term::Model)?),
            Self::ChooseLogin => format!("choose one with {}", name(&Term::Via)?),
            Self::TakeSnapshot => format!("take {} to see the page as it is now", name(&Term::Snapshot)?),
            Self::ReadPart => format!("read a part of it with {}", name(&Term::Scope)?),
            Self::AnswerDialog => format!("answer it with {}", name(&Term::Dialog)?),
            Self::RunDoctor => format!("run {}", name(&Term::Doctor)?),
            Self::InstallBrowser(command) => format!("fetch a browser with {}", name(command)?),
            Self::GiveUpSandbox => format!("if you trust every page, go without it with {}", name(&Term::NoSandbox)?),
            Self::SignInByHand => format!("log in once by hand, from a terminal and with {}", name(&Term::Session)?),
            Self::AnyOf(remedies) => {
                let choices = remedies.iter().filter_map(|remedy| remedy.words(vocabulary));
                choices.reduce(|earlier, next| format!("{earlier}, or {next}"))?
            }
        })
    }
}

/// Takes the remedy, and writes it after the message.
pub(crate) fn append_advice(message: &mut String, remedy: &mut Option<Remedy>, vocabulary: &dyn Vocabulary) {
    if let Some(advice) = remedy.take().and_then(|remedy| remedy.words(vocabulary)) {
        message.extend(["; ", &advice]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_that_an_interface_has_no_words_for_is_left_out() {
        let cases = [
            (Remedy::RunDoctor, None),
            (Remedy::Set(vec![Term::Model, Term::Doctor]), None),
            (Remedy::AnyOf(vec![Remedy::RunDoctor]), None),
            (
                Remedy::AnyOf(vec![Remedy::set(Term::Browser), Remedy::RunDoctor, Remedy::LeaveOut(Term::Headed)]),
                Some("set the setting `browser`, or leave out the setting `headed`"),
            ),
        ];
        for (remedy, words) in cases {
            assert_eq!(remedy.words(&LibraryTerms).as_deref(), words, "{remedy:?}");
        }
    }
}
