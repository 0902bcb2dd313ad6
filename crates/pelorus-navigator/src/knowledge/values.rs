//! Takes the variables and the credentials out of a note's prose, and leaves placeholders.

use std::{collections::HashMap, sync::LazyLock};

use pelorus_core::{Account, PASSWORD, TOTP, USERNAME, Vault, is_password_name, placeholder};
use regex::{Captures, Regex};
use secrecy::{ExposeSecret, SecretString};

use super::{KnowledgeError, KnowledgeSources};

#[rustfmt::skip]
const SECRET_WORDS: &[&str] = &[
    "secret", "token", "apikey", "api_key", "api key", "credential", "private_key", "privatekey", "access_key", "jwt",
    "bearer",
];
/// The name of a password that stands in a sentence.
const NOTED_PASSWORD: &str = "noted_password";
const NAME_WORDS: &[&str] = &["username", "user", "login", "email", "e-mail", "user name", "account"];

/// `${env.NAME}` or `${config.a.b}`.
static VARIABLE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\$\{\s*(env|config)\.([0-9A-Za-z_.-]+)\s*\}").ok());

/// A key of up to three words, a colon or equals sign, and a quoted value or a word, in any Markdown emphasis.
static PAIR: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let key = r#"(?<key>[A-Za-z][0-9A-Za-z_-]*(?: [A-Za-z][0-9A-Za-z_-]*){0,2})[*`"']*[ \t]*[:=](?:\*\*|__)?[ \t]*"#;
    Regex::new(&format!(r#"{key}(?<value>`[^`\n]+`|"[^"\n]+"|'[^'\n]+'|[^ \t\n]+)"#)).ok()
});

/// "with password hunter22", or "the password for ada is `open sesame`".
static IN_SENTENCE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let lead = r"(?<lead>(?i-u:\bpass(?:word|phrase|code))(?<is>(?: (?:for|of)(?: [^ ]+){1,3}?)? is)? )";
    Regex::new(&format!(r#"{lead}(?<value>`[^`]+`|"[^"]+"|'[^']+'|[^ ]*[^ .,;:)])(?<stop>[.,;:)]*(?: |$))"#)).ok()
});
/// A shorter word after "password" is part of the sentence, as "8+" or "2FA" is.
const SHORTEST_IN_SENTENCE: usize = 6;

/// What a key or a variable's name says of its value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Name,
    Password,
    TotpKey,
    /// `name / password`.
    Both,
    Secret,
}

impl Kind {
    fn of(key: &str) -> Option<Self> {
        let key = key.to_lowercase();
        let words: Vec<&str> = key.split([' ', '_']).collect();
        let ends_in = |known: &[&str]| {
            known.iter().any(|word| key.strip_suffix(word).is_some_and(|rest| !rest.ends_with(char::is_alphabetic)))
        };
        if words.iter().any(|word| ["forgot", "reset", "wrong", "change"].contains(word)) {
            None
        } else if words.contains(&"totp") && (words.len() == 1 || ends_in(&["secret", "key", "seed"])) {
            Some(Self::TotpKey)
        } else if words.last().is_some_and(|last| is_password_name(last)) {
            Some(Self::Password)
        } else if ends_in(&["credentials"]) {
            Some(Self::Both)
        } else if ends_in(NAME_WORDS) {
            Some(Self::Name)
        } else {
            let is_secret = SECRET_WORDS.iter().any(|word| key.ends_with(word) || key.contains(&format!("{word}_")));
            (is_secret || ends_in(&["auth", "cert", "pin", "secret key", "access key"])).then_some(Self::Secret)
        }
    }
}

/// Moves the values of all notes into the secrets.
pub(super) struct Values<'a> {
    sources: &'a KnowledgeSources,
    secrets: &'a Vault,
    /// The name of each value so far, by the stem of that name.
    names: HashMap<String, HashMap<String, String>>,
}

impl<'a> Values<'a> {
    pub fn new(sources: &'a KnowledgeSources, secrets: &'a Vault) -> Self {
        Self { sources, secrets, names: HashMap::new() }
    }

    /// The prose with placeholders, and the first credentials that it gives.
    pub fn take_from(&mut self, source_name: &str, prose: &str) -> Result<(String, Account), KnowledgeError> {
        let mut account = Account::default();
        let mut lines = Vec::new();
        for line in prose.lines() {
            let line = self.take_pairs(source_name, line, &mut account)?;
            let line = self.take_from_sentence(source_name, &line)?;
            lines.push(self.take_variables(source_name, &line, None)?);
        }
        Ok((lines.join("\n"), account))
    }

    fn take_pairs(&mut self, source_name: &str, line: &str, account: &mut Account) -> Result<String, KnowledgeError> {
        let (mut done, mut rest) = (String::new(), line);
        while let Some((key, found)) = PAIR
            .as_ref()
            .and_then(|pair| pair.captures(rest))
            .and_then(|pair| Some((pair.name("key")?, pair.name("value")?)))
        {
            let (before, tail) = rest.split_at(found.start());
            done.push_str(before);
            rest = tail;
            let Some(kind) = Kind::of(key.as_str()) else { continue };
            let in_sentence = key.as_str().split(' ').count() > 2
                || done.rsplit_once(key.as_str()).is_some_and(|(lead, _)| lead.contains(char::is_alphabetic));
            let (written, after) = extent(kind, found.as_str(), tail, in_sentence);
            rest = after;
            let pair = written
                .split_once(" / ")
                .or_else(|| written.split_once('/').filter(|_| kind == Kind::Both && !written.contains("//")));
            done.push_str(&match (kind, pair) {
                (Kind::Both | Kind::Name, Some((name, password))) => {
                    let name = self.take(source_name, Kind::Name, USERNAME, name, account)?;
                    [name, self.take(source_name, Kind::Password, PASSWORD, password, account)?].join(" / ")
                }
                (Kind::Both, None) => written.to_owned(),
                _ => self.take(source_name, kind, key.as_str(), written, account)?,
            });
        }
        Ok(done + rest)
    }

    /// A sentence may be misread, so its password is kept from the model and is not taken for the login's.
    fn take_from_sentence(&mut self, source_name: &str, line: &str) -> Result<String, KnowledgeError> {
        let (mut done, mut end) = (String::new(), 0);
        for found in IN_SENTENCE.iter().flat_map(|pattern| pattern.captures_iter(line)) {
            let Some(written) = found.name("value") else { continue };
            let value = unquoted(written.as_str());
            let ends_clause = found.name("stop").is_some_and(|stop| stop.as_str() != " ");
            let is_word = value.chars().all(|letter| letter.is_lowercase() || letter == '-');
            let is_value = value != written.as_str()
                || (value.len() >= SHORTEST_IN_SENTENCE
                    && (value.contains(char::is_numeric) || (found.name("is").is_some() && (ends_clause || !is_word))));
            if is_value && !value.contains("{{") && !value.contains("${") {
                let name = self.name_literal(source_name, Kind::Secret, NOTED_PASSWORD, value)?;
                done.extend([&line[end..written.start()], &placeholder(&name)]);
                end = written.end();
            }
        }
        Ok(done + &line[end..])
    }

    /// What stands in the note in place of one value.
    fn take(
        &mut self,
        source_name: &str,
        kind: Kind,
        key: &str,
        written: &str,
        account: &mut Account,
    ) -> Result<String, KnowledgeError> {
        let value = unquoted(written.trim());
        let shown = if value.contains("${") || value.starts_with("{{") {
            self.take_variables(source_name, value, Some(kind))?
        } else if kind == Kind::Secret && value.len() < 4 {
            value.to_owned()
        } else {
            placeholder(&self.name_literal(source_name, kind, key, value)?)
        };
        let name = shown.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")).map(str::to_owned);
        match kind {
            Kind::Name => account.username = account.username.take().or(name),
            Kind::Password => account.password = account.password.take().or(name),
            _ => {}
        }
        // A user name is no secret, and a model may need to read it.
        Ok(if kind == Kind::Name && !value.contains("${") { written.to_owned() } else { shown })
    }

    fn name_literal(
        &mut self,
        source_name: &str,
        kind: Kind,
        key: &str,
        value: &str,
    ) -> Result<String, KnowledgeError> {
        let stem = match kind {
            Kind::Name => USERNAME.to_owned(),
            Kind::Password | Kind::Both => PASSWORD.to_owned(),
            Kind::TotpKey => TOTP.to_owned(),
            Kind::Secret => key.to_lowercase().replace([' ', '-'], "_"),
        };
        let is_free = |name: &String| self.secrets.value(name).is_none_or(|known| known.expose_secret() == value);
        let names = self.names.entry(stem.clone()).or_default();
        // The numbers up to the count of the values so far are taken.
        let numbered = (names.len().max(2)..usize::MAX).map(|number| format!("{stem}_{number}"));
        let name = names.entry(value.to_owned()).or_insert_with(|| {
            std::iter::once(stem.clone()).chain(numbered).find(is_free).unwrap_or_else(|| stem.clone())
        });
        let name = name.clone();
        self.store(source_name, Some(kind), &name, &value.into())
    }

    fn store(
        &mut self,
        source_name: &str,
        kind: Option<Kind>,
        name: &str,
        value: &SecretString,
    ) -> Result<String, KnowledgeError> {
        match kind {
            Some(Kind::TotpKey) if self.secrets.has(TOTP) => self.secrets.hide("totp_secret", value.expose_secret()),
            Some(Kind::TotpKey) => self
                .secrets
                .set_totp_key(value)
                .map_err(|cause| KnowledgeError::Secret { source_name: source_name.to_owned(), cause })?,
            Some(Kind::Name) => self.secrets.insert_public(name, value.clone()),
            Some(Kind::Password) => self.secrets.insert_password(name, value.clone()),
            _ => self.secrets.insert(name, value.clone()),
        }
        Ok(if kind == Some(Kind::TotpKey) { TOTP } else { name }.to_owned())
    }

    fn take_variables(&mut self, source_name: &str, text: &str, kind: Option<Kind>) -> Result<String, KnowledgeError> {
        let Some(variable) = text.contains("${").then(|| VARIABLE.as_ref()).flatten() else {
            return Ok(text.to_owned());
        };
        let mut failure = None;
        let replaced = variable.replace_all(text, |found: &Captures| match found.extract() {
            (_, ["config", name]) => self
                .sources
                .config
                .get(name)
                .filter(|_| Kind::of(&name.replace('.', "_")).is_none_or(|kind| kind == Kind::Name))
                .cloned()
                .unwrap_or_default(),
            (_, [_, name]) => self.take_variable(source_name, name, kind).unwrap_or_else(|error| {
                failure.get_or_insert(error);
                String::new()
            }),
        });
        failure.map_or(Ok(replaced.into_owned()), Err)
    }

    fn take_variable(&mut self, source_name: &str, name: &str, kind: Option<Kind>) -> Result<String, KnowledgeError> {
        let value = self.sources.variables.get(name).filter(|value| !value.expose_secret().is_empty());
        let value = value
            .ok_or_else(|| KnowledgeError::Unset { source_name: source_name.to_owned(), name: name.to_owned() })?;
        let own_name = match name {
            "PELORUS_USERNAME" => USERNAME,
            "PELORUS_PASSWORD" => PASSWORD,
            name => name,
        };
        self.store(source_name, kind.or(Kind::of(name)), own_name, value).map(|name| placeholder(&name))
    }
}

/// The value that starts `tail`, and what follows it. `word` is its first word, or all of it if quoted.
fn extent<'a>(kind: Kind, word: &'a str, tail: &'a str, in_sentence: bool) -> (&'a str, &'a str) {
    let after = tail.get(word.len()..).unwrap_or_default();
    let has_more = !after.trim().is_empty();
    let length = if matches!(kind, Kind::Both | Kind::Name) && after.starts_with(" / ") {
        word.len() + 3 + after.get(3..).and_then(|rest| rest.split(' ').next()).map_or(0, str::len)
    } else if unquoted(word) != word {
        word.len()
    } else if in_sentence || kind == Kind::Name || word.starts_with("${") || (has_more && word.ends_with([',', ';'])) {
        word.trim_end_matches([',', ';', '.']).len()
    } else if after.contains([':', '(']) || after.starts_with(" -") || !word.chars().all(char::is_alphabetic) {
        word.len()
    } else {
        // A passphrase has spaces.
        tail.trim_end().len()
    };
    tail.split_at_checked(length).unwrap_or((tail, ""))
}

fn unquoted(text: &str) -> &str {
    ["`", "\"", "'", "**"].iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_in_a_sentence_becomes_a_placeholder() {
        for (prose, secret) in [
            ("Log in as ada with password hunter22 and choose a tenant.", "hunter22"),
            ("The password is sunflowers.", "sunflowers"),
            ("The password for the admin user is `open sesame`, or was.", "`open sesame`"),
            ("Its passphrase is Tide-Table for now", "Tide-Table"),
            ("After the password, choose the tenant.", ""),
            ("The password is case-sensitive here, and the password field is below.", ""),
            ("The password is 8+ letters long.", ""),
        ] {
            let (sources, vault) = (KnowledgeSources::default(), Vault::default());
            let (shown, account) = Values::new(&sources, &vault).take_from("note", prose).unwrap();
            let wanted = if secret.is_empty() { prose.to_owned() } else { prose.replace(secret, "{{noted_password}}") };
            assert_eq!((shown, account.password), (wanted, None));
        }
    }
}
