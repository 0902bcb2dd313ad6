//! A set of variables, from a process or from a `.env` file.

use std::{collections::BTreeMap, env, error::Error};

use clap::{Args, FromArgMatches};
use serde::{Deserialize, Serialize};

use super::{ConfigError, Options};

pub const PREFIX: &str = "PELORUS_";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Environment(pub(super) BTreeMap<String, String>);

impl Environment {
    pub fn of_process() -> Self {
        Self(env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok())).collect())
    }

    /// An empty variable counts as unset, since that is what CI makes of a missing secret.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// Reads `PELORUS_MODEL_URL` as `--model-url`, and so on for each option that takes a value.
    pub(super) fn options(&self) -> Result<Options, ConfigError> {
        let mut options = Options::default();
        let mut grammar = None;
        for (name, value) in &self.0 {
            // PELORUS_SECRET is too likely to hold a secret rather than the name of one.
            let Some(key) = name.strip_prefix(PREFIX).filter(|key| *key != "SECRET" && !value.is_empty()) else {
                continue;
            };
            let grammar = grammar.get_or_insert_with(|| Options::augment_args(clap::Command::new("pelorus")));
            let flag = key.to_lowercase().replace('_', "-");
            if grammar
                .get_arguments()
                .any(|option| option.get_long() == Some(&flag) && option.get_action().takes_values())
            {
                let one = grammar
                    .try_get_matches_from_mut(["pelorus", &format!("--{flag}={value}")])
                    .and_then(|matches| Options::from_arg_matches(&matches))
                    .map_err(|error| {
                        ConfigError::value(
                            name,
                            error.source().map_or_else(|| error.kind().to_string(), ToString::to_string),
                        )
                    })?;
                options = options.over(one);
            }
        }
        Ok(options)
    }
}
