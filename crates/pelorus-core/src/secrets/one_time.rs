//! One-time codes, computed from a key or given by the user.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use totp_rs::{Algorithm, Builder, Secret, Totp};
use url::Url;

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
        let generator = match Url::parse(key.trim()) {
            Ok(url) if url.scheme() == "otpauth" => generator_of(&url),
            _ => secret_of(key).map(|secret| Builder::new().with_secret(secret).build_noncompliant()),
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

    pub fn is_given_spent(&self) -> bool {
        self.given.as_ref().is_some_and(|code| self.spent.contains(code))
    }

    pub fn is_available(&self) -> bool {
        self.generator.is_some() || self.given.is_some()
    }

    /// How long to wait for a code that has not been submitted, and that will still be valid when it arrives.
    pub fn wait(&self) -> Duration {
        let Some(generator) = self.generator.as_ref().filter(|_| self.given.is_none()) else { return Duration::ZERO };
        let now = now();
        let left = Duration::from_secs(generator.next_step(now.as_secs())).saturating_sub(now);
        let is_spent = self.spent.contains(&generator.generate(now.as_secs()).to_string());
        if is_spent || left < SHORTEST_LIFE { left } else { Duration::ZERO }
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

fn secret_of(key: &str) -> Option<Secret> {
    let key = key.replace(|letter: char| letter.is_whitespace() || matches!(letter, '-' | '='), "");
    Secret::try_from_base32(key.to_uppercase()).ok()
}

/// The label and the issuer are left unread: they change no code, and sites write them against the format's rules.
fn generator_of(url: &Url) -> Option<Totp> {
    let parameter =
        |name: &str| url.query_pairs().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
    if !url.host_str()?.eq_ignore_ascii_case("totp") {
        return None;
    }
    let algorithm = match parameter("algorithm").map(|name| name.to_uppercase().replace('-', "")).as_deref() {
        None | Some("SHA1") => Algorithm::SHA1,
        Some("SHA256") => Algorithm::SHA256,
        Some("SHA512") => Algorithm::SHA512,
        Some(_) => return None,
    };
    let builder = Builder::new()
        .with_secret(secret_of(&parameter("secret")?)?)
        .with_algorithm(algorithm)
        .with_digits(parameter("digits").map_or(Some(6), |digits| digits.parse().ok())?)
        .with_step_duration(parameter("period").map_or(Some(30), |seconds| seconds.parse().ok())?);
    Some(builder.build_noncompliant())
}

fn now() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The key of RFC 6238, whose code at second 59 is 94287082.
    const KEY: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";

    fn code_at_59(key: &str) -> Result<String, SecretError> {
        let mut codes = OneTimeCodes::default();
        codes.set_key(key)?;
        Ok(codes.generator.unwrap().generate(59).to_string())
    }

    #[test]
    fn addresses_are_read_as_sites_write_them() {
        for (address, code) in [
            (format!("otpauth://totp/Contoso%3Aada%40contoso.com?secret={KEY}&issuer=Microsoft"), "287082"),
            (format!("otpauth://totp/Google%3Aada?secret={}&issuer=Google", KEY.to_lowercase()), "287082"),
            (format!("otpauth://totp/Slack%20(Acme):ada?secret={KEY}&issuer=Slack"), "287082"),
            (format!("otpauth://totp/My+Co:ada?secret={KEY}======&issuer=My+Co"), "287082"),
            (format!("otpauth://totp/ada?secret={KEY}&digits=8&algorithm=sha1&period=30"), "94287082"),
        ] {
            assert_eq!(code_at_59(&address).as_deref(), Ok(code), "{address}");
        }
    }

    #[test]
    fn an_address_that_would_give_wrong_codes_is_refused() {
        for end in ["hotp/a?counter=1", "totp/a?algorithm=MD5", "totp/a?period=0", "totp/a?digits=many"] {
            assert_eq!(code_at_59(&format!("otpauth://{end}&secret={KEY}")), Err(SecretError::BadTotpKey), "{end}");
        }
    }
}
