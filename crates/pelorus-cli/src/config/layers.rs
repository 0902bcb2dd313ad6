//! Stacks the sources of settings, and keeps a found file from setting what it may not.

use std::{collections::BTreeMap, path::Path};

use pelorus_core::read_text;
use serde::{Deserialize, Serialize};

use super::{ConfigError, Environment, Options, dotenv, file};
use crate::cli::Globals;

const LARGEST_FILE: u64 = 1 << 20;

/// A file that is read if it lies in the working folder, and the flag that names a trusted one.
#[derive(Clone, Copy)]
struct Source {
    file: &'static str,
    flag: &'static str,
}

const DOTENV: Source = Source { file: ".env", flag: "--env-file" };
const TOML: Source = Source { file: "pelorus.toml", flag: "--config" };

/// All that one caller has said, by any means.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Config {
    pub options: Options,
    /// Those of the options that this very command line gave.
    pub flags: Options,
    pub verbose: bool,
    /// The caller's real variables, and those of a file that they named.
    pub(super) trusted: Environment,
    /// The variables of `.env`, with the real value wherever there is one.
    pub(super) dotenv: Environment,
    pub(super) scalars: BTreeMap<String, String>,
}

impl Config {
    pub fn load(globals: &Globals, mut trusted: Environment) -> Result<Self, ConfigError> {
        let mut options = globals.options.clone().over(trusted.options()?);

        let mut dotenv = DOTENV.read(globals.env_file.as_deref(), dotenv::parse)?;
        for (name, value) in &mut dotenv.0 {
            if let Some(real) = trusted.get(name) {
                real.clone_into(value);
            }
        }
        options = DOTENV.add_below(options, dotenv.options()?, globals.env_file.is_some())?;
        if globals.env_file.is_some() {
            trusted.0.extend(dotenv.0.clone());
        }

        let file = TOML.read(globals.config.as_deref(), file::parse)?;
        options = TOML.add_below(options, file.options, globals.config.is_some())?;
        let (flags, verbose) = (globals.options.clone(), globals.verbose > 0);
        Ok(Self { options, flags, verbose, trusted, dotenv, scalars: file.scalars })
    }

    /// What is left when the files can't be read: the flags, and the variables if they are valid.
    pub fn without_files(globals: &Globals, trusted: Environment) -> Self {
        let options = globals.options.clone().over(trusted.options().unwrap_or_default());
        Self { options, trusted, ..Self::default() }
    }

    /// This configuration under the flags of a line typed in the shell.
    pub fn under(&self, flags: Options) -> Self {
        Self { options: flags.clone().over(self.options.clone()), flags, ..self.clone() }
    }

    /// A variable of the process or of `.env`.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.trusted.get(name).or_else(|| self.dotenv.get(name))
    }
}

impl Source {
    fn read<T: Default>(
        self,
        named: Option<&Path>,
        parse: fn(&Path, &str) -> Result<T, ConfigError>,
    ) -> Result<T, ConfigError> {
        let path = named.unwrap_or(Path::new(self.file));
        // A Python virtual environment is often a folder called .env.
        if named.is_none() && !path.is_file() {
            return Ok(T::default());
        }
        parse(path, &read_text(path, LARGEST_FILE)?)
    }

    /// Ignoring a forbidden proxy or model address would quietly send traffic elsewhere, so it is an error.
    fn add_below(self, upper: Options, own: Options, is_named: bool) -> Result<Options, ConfigError> {
        let allowed = upper.needing_named_file();
        let merged = upper.over(own);
        match merged.needing_named_file().into_iter().find(|what| !is_named && !allowed.contains(what)) {
            Some(what) => Err(ConfigError::Untrusted { file: self.file, what, flag: self.flag }),
            None => Ok(merged),
        }
    }
}
