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
            Term::Install => "`pelorus install`",
            Term::InstallHeaded => "`pelorus install --headed`",
            Term::Browser => "PELORUS_BROWSER",
            Term::ModelKey => "PELORUS_MODEL_KEY",
            flag => return Some(format!("--{}", flag.key().replace('_', "-"))),
        };
        Some(name.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
    use strum::IntoEnumIterator;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_flag_that_a_remedy_can_name_exists() {
        let grammar = Cli::command();
        let all = grammar.get_arguments().chain(grammar.get_subcommands().flat_map(clap::Command::get_arguments));
        let flags: Vec<_> = all.filter_map(clap::Arg::get_long).collect();
        for name in Term::iter().filter_map(|term| CommandLineTerms.name(&term)) {
            assert!(name.strip_prefix("--").is_none_or(|flag| flags.contains(&flag)), "{name}");
        }
    }
}
