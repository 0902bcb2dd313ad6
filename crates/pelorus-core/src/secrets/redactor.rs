//! Stands between the vault and one page: fills in secrets on the way there, and takes them out on the way back.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use pelorus_aria::{Node, NodeId, Snapshot, Target};
use secrecy::{ExposeSecret, SecretString};

use super::{
    error::SecretError,
    mask::Mask,
    placeholder::{PASSWORD, Piece, TOTP, USERNAME, code_position, pieces, placeholder, sole_name},
    scope::Scope,
    store::{Kind, Value},
    vault::Vault,
};

/// What a page may ask about secrets, and tell of them. It can't read one.
pub trait SecretFilter: Send + Sync {
    /// Whether a picture must not show this text.
    fn holds_secret(&self, text: &str) -> bool;

    /// The text as it would be printed.
    fn masked(&self, text: &str) -> String;

    /// Whether this part of a request holds a secret of the user's, after one was typed into this page.
    fn carries_typed_secret(&self, text: &str) -> bool;

    /// The fields that a secret was typed into. They may show it cut or regrouped.
    fn secret_fields(&self) -> Vec<NodeId>;

    /// Whether the page shows `text` once its secrets are masked. A match against the raw page would let a
    /// caller guess an echoed secret letter by letter.
    fn shows(&self, snapshot: Snapshot, text: &str) -> bool;

    /// Tells of a cookie that was set or sent.
    fn note_cookie(&self, name: &str, value: &str, http_only: bool);

    /// Tells of a header of a request or a response.
    fn note_header(&self, name: &str, value: &str);
}

/// What has been typed into one page.
#[derive(Default)]
struct TypingLog {
    /// The fields that hold a secret now, each with the text as the planner wrote it.
    fields: HashMap<NodeId, String>,
    /// Stays set when those fields are cleared.
    has_typed_secret: bool,
}

pub(crate) struct Redactor {
    pub vault: Vault,
    typing: Mutex<TypingLog>,
}

impl Redactor {
    pub fn new(vault: Vault) -> Self {
        Self { vault, typing: Mutex::default() }
    }

    fn typing(&self) -> MutexGuard<'_, TypingLog> {
        self.typing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_typed_secret(&self) -> bool {
        self.typing().has_typed_secret
    }

    /// `text` with its placeholders filled in, if it has any and they may be typed into `target` of `page`.
    pub fn reveal(
        &self,
        text: &str,
        target: &Target,
        page: &Snapshot,
        scope: &Scope,
    ) -> Result<Option<SecretString>, SecretError> {
        let (mut revealed, mut has_value, mut has_secret) = (String::new(), false, false);
        for piece in pieces(text) {
            match piece {
                Piece::Placeholder { name, .. } if self.is_meant(name, text, target.node()) => {
                    let value = self.value_for(name, target, scope)?;
                    revealed.push_str(value.text.expose_secret());
                    has_value = true;
                    has_secret |= value.kind != Kind::Public;
                }
                Piece::Literal(written) | Piece::Placeholder { written, .. } => revealed.push_str(written),
            }
        }
        let mut typing = self.typing();
        if has_secret {
            typing.fields.insert(target.node().id, text.to_owned());
            typing.has_typed_secret = true;
            self.vault.write().has_been_typed = true;
        } else if target.node().is_password() && !has_value && !text.trim().is_empty() {
            // A password that is spelt out is as secret as one that is named.
            typing.fields.insert(target.node().id, self.vault.note_spelt_out(text, page));
        } else {
            typing.fields.remove(&target.node().id);
        }
        Ok(has_value.then(|| revealed.into()))
    }

    /// Braces around a name that has no value are plain text, as in a template. They are a mistake if they are all
    /// that goes into a password field, or if they are all of the text and name a credential.
    fn is_meant(&self, name: &str, text: &str, field: &Node) -> bool {
        let position = code_position(name);
        let is_credential = [USERNAME, PASSWORD].contains(&name) || position.is_some();
        self.vault.has(if position.is_some() { TOTP } else { name })
            || (sole_name(text).is_some() && (is_credential || field.is_password()))
    }

    fn value_for(&self, name: &str, target: &Target, scope: &Scope) -> Result<Value, SecretError> {
        let position = code_position(name);
        let known = self.vault.read().values.get(name).cloned();
        if known.is_none() && position.is_none() {
            return Err(SecretError::Unknown(name.to_owned()));
        }
        let form_action = target.node().field.as_ref().map_or("", |field| &field.form_action);
        scope.admit(target.origin(), form_action)?;
        if let Some(value) = known {
            if value.kind == Kind::Password && !target.node().is_password() {
                return Err(SecretError::NotPasswordField { name: name.to_owned(), target: target.to_string() });
            }
            return Ok(value);
        }
        let mut store = self.vault.write();
        let text = store.codes.issue(position.filter(|position| *position > 0))?;
        let mask = Mask::new(store.codes.issued().unwrap_or_default(), placeholder(TOTP));
        store.add_mask(mask);
        Ok(Value { text: text.into(), kind: Kind::Secret })
    }

    /// Takes every secret out of a snapshot.
    pub fn redact(&self, snapshot: &mut Snapshot) {
        if let Ok(url) = snapshot.url.parse() {
            self.vault.note_address(&url);
        }
        let has_been_typed = self.vault.read().has_been_typed;
        if !has_been_typed && snapshot.nodes.iter().any(Node::is_password) {
            // A login page that has had no secret yet can't be echoing one.
            let texts = || snapshot.nodes.iter().map(|node| node.name.as_str());
            self.vault.write().masks.iter_mut().for_each(|mask| mask.treat_as_public_if_word_of(texts()));
        }
        {
            let store = self.vault.read();
            snapshot.edit_text(|text| {
                store.mask(text);
            });
            for mask in store.masks.iter().chain(&store.spelt_out) {
                mask.apply_across(&mut snapshot.nodes.iter_mut().map(|node| &mut node.name).collect::<Vec<_>>());
                mask.apply_across(&mut snapshot.blocks.iter_mut().map(|block| &mut block.text).collect::<Vec<_>>());
                mask.apply_across(&mut [&mut snapshot.visible_text]);
            }
        }
        // A field may show its secret cut, regrouped or one character at a time, which no mask finds.
        let typing = self.typing();
        for node in snapshot.nodes.iter_mut().filter(|node| node.reference.is_some()) {
            if let Some(value) = node.value.as_mut().filter(|value| !value.is_empty())
                && let Some(written) = typing.fields.get(&node.id)
            {
                value.clone_from(written);
            }
        }
    }
}

impl SecretFilter for Redactor {
    fn holds_secret(&self, text: &str) -> bool {
        self.vault.read().mask(&mut text.to_owned())
    }

    fn masked(&self, text: &str) -> String {
        self.vault.masked(text)
    }

    fn carries_typed_secret(&self, text: &str) -> bool {
        self.has_typed_secret() && self.vault.read().masks.iter().any(|mask| !mask.find(text).is_empty())
    }

    fn secret_fields(&self) -> Vec<NodeId> {
        self.typing().fields.keys().copied().collect()
    }

    fn shows(&self, mut snapshot: Snapshot, text: &str) -> bool {
        self.redact(&mut snapshot);
        snapshot.mentions(&self.vault.masked(text))
    }

    fn note_cookie(&self, name: &str, value: &str, http_only: bool) {
        self.vault.note_cookie(name, value, http_only);
    }

    fn note_header(&self, name: &str, value: &str) {
        self.vault.note_named_value(name, value);
    }
}
