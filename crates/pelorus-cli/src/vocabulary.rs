//! The names that the command line has for what a remedy mentions.

use pelorus_core::{PASSWORD, TOTP, Term, USERNAME, Vocabulary};

/// Flags, variables and commands.
pub struct CommandLineTerms;

impl Vocabulary for CommandLineTerms {
    fn name(&self, term: &Term) -> Option<String> {
        let name = match term {
            Term::Secret(name) => match name.as_str() {
                USERNAME => "PELORUS_USERNAME",
                PASSWORD => "PELORUS_PASSWORD",
                TOTP => "PELORUS_TOTP_SECRET",
                _ => return Some(format!("the variable {name}, and pass --secret {name}")),
            },
            Term::Snapshot => "a snapshot",
            Term::Dialog => "`dialog accept` or `dialog dismiss`",
            Term::Doctor => "`pelorus doctor`",
            Term::Browser => "PELORUS_BROWSER",
            Term::ModelKey => "PELORUS_MODEL_KEY",
            flag => return Some(format!("--{}", flag.key().replace('_', "-"))),
        };
        Some(name.to_owned())
    }
}
