//! One-time codes, computed from a key or given by the user.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use totp_rs::{Builder, Secret, Totp};

use super::{error::SecretError, placeholder::TOTP};

/// A code with less time left than this might expire on its way to the server.
const SHORTEST_LIFE: Duration = Duration::from_secs(2);

#[derive(Clone, Default)]
pub(super) struct OneTimeCodes {
    generator: Option<Totp>,
    /// A code from the user, which goes before the generator's until it is spent.
    given: Option<String>,
    /// The code last typed. All boxes of a one-box-per-digit form must get the same one.
    issued: Option<String>,
    spent: Vec<String>,
}

impl OneTimeCodes {
    /// Takes a base32 key, spaced and cased in any way, or an `otpauth:` URL.
    pub fn set_key(&mut self, key: &str) -> Result<(), SecretError> {
        let generator = if key.trim().starts_with("otpauth:") {
            Totp::from_url_unchecked(key.trim()).ok()
        } else {
            let key = key.replace(|letter: char| letter.is_whitespace() || matches!(letter, '-' | '='), "");
            let secret = Secret::try_from_base32(key.to_uppercase()).ok();
            secret.map(|secret| Builder::new().with_secret(secret).build_noncompliant())
        };
        let usable =
            |totp: &Totp| totp.secret().as_bytes().len() >= 5 && totp.step() > 0 && (4..=9).contains(&totp.digits());
        self.generator = Some(generator.filter(usable).ok_or(SecretError::BadTotpKey)?);
        Ok(())
    }

    pub fn take_key(&mut self, newer: &Self) {
        self.generator = newer.generator.clone().or(self.generator.take());
    }

    pub fn give(&mut self, code: &str) {
        self.given = Some(code.split_whitespace().collect());
    }

    pub fn is_given(&self) -> bool {
        self.given.is_some()
    }

    pub fn is_available(&self) -> bool {
        self.generator.is_some() || self.given.is_some()
    }

    /// How long to wait for a code that will still be valid when it arrives.
    pub fn wait(&self) -> Duration {
        let Some(generator) = self.generator.as_ref().filter(|_| self.given.is_none()) else { return Duration::ZERO };
        let now = now();
        let left = Duration::from_secs(generator.next_step(now.as_secs())).saturating_sub(now);
        if left < SHORTEST_LIFE { left } else { Duration::ZERO }
    }

    /// The whole code, or its character at `position`, counted from 1.
    pub fn issue(&mut self, position: Option<usize>) -> Result<String, SecretError> {
        let unknown = || SecretError::Unknown(TOTP.to_owned());
        let generated = || Some(self.generator.as_ref()?.generate(now().as_secs()).to_string());
        let continued = self.issued.clone().filter(|_| position.is_some_and(|position| position > 1));
        let code = continued.or_else(|| self.given.clone()).or_else(generated).ok_or_else(unknown)?;
        if self.spent.contains(&code) {
            return Err(SecretError::CodeSpent);
        }
        self.issued = Some(code.clone());
        match position {
            None => Ok(code),
            Some(position) => code.chars().nth(position.wrapping_sub(1)).map(String::from).ok_or_else(unknown),
        }
    }

    pub fn issued(&self) -> Option<&str> {
        self.issued.as_deref()
    }

    pub fn spend(&mut self) {
        self.spent.extend(self.issued.take());
        self.given = None;
    }
}

fn now() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}
