//! Fills in secrets on their way to a page, where they may go.

use pelorus_aria::Target;
use secrecy::{ExposeSecret, SecretString};

use super::{
    PASSWORD, SecretError, Secrets, TOTP, USERNAME,
    placeholder::{Piece, code_position, pieces, sole_name},
    store::{Kind, Value},
};

impl Secrets {
    /// `text` with its placeholders filled in, if it has any and they may be typed into `target`.
    /// Braces around an unknown name stay as they are, unless they are the whole text.
    pub fn reveal(&mut self, text: &str, target: &Target) -> Result<Option<SecretString>, SecretError> {
        let (mut revealed, mut any, mut hidden) = (String::new(), false, false);
        for piece in pieces(text) {
            match piece {
                Piece::Placeholder { name, .. } if self.is_meant(name, text) => {
                    let value = self.value_for(name, target)?;
                    revealed.push_str(value.text.expose_secret());
                    (any, hidden) = (true, hidden || value.kind != Kind::Public);
                }
                Piece::Literal(written) | Piece::Placeholder { written, .. } => revealed.push_str(written),
            }
        }
        if hidden {
            self.typed.insert(target.node().id, text.to_owned());
        } else {
            self.typed.remove(&target.node().id);
        }
        Ok(any.then(|| revealed.into()))
    }

    fn is_meant(&self, name: &str, text: &str) -> bool {
        self.has(name)
            || [USERNAME, PASSWORD].contains(&name)
            || code_position(name).is_some()
            || sole_name(text).is_some()
    }

    fn value_for(&mut self, name: &str, target: &Target) -> Result<Value, SecretError> {
        let position = code_position(name);
        let known = self.values.get(name).cloned();
        if known.is_none() && position.is_none() {
            return Err(SecretError::Unknown(name.to_owned()));
        }
        let form_action = target.node().field.as_ref().map_or("", |field| &field.form_action);
        self.scope.admit(target.origin(), form_action)?;
        if let Some(value) = known {
            if value.kind == Kind::Password && !target.node().is_password() {
                return Err(SecretError::NotPasswordField { name: name.to_owned(), target: target.to_string() });
            }
            return Ok(value);
        }
        let text = self.codes.issue(position.filter(|position| *position > 0))?;
        let code = self.codes.issued().unwrap_or_default().to_owned();
        self.hide(TOTP, &code);
        Ok(Value { text: text.into(), kind: Kind::Secret })
    }
}
