//! Why the user's credentials can't simply be entered into a form.

use pelorus_aria::Snapshot;
use pelorus_core::{Account, PASSWORD, TOTP, USERNAME, Vault};

use crate::{assess::Form, guard::Attempts};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    /// These placeholders have no value.
    Missing(Vec<&'static str>),
    /// The values of these placeholders have been refused.
    Refused(Vec<&'static str>),
    Captcha,
    /// The form also requires the field with this label.
    UnknownField(String),
}

impl Obstacle {
    /// `has_other_proof` says that a mail or a passkey may take the place of a password.
    pub fn of(
        form: &Form,
        snapshot: &Snapshot,
        account: &Account,
        attempts: &Attempts,
        vault: &Vault,
        has_other_proof: bool,
    ) -> Option<Self> {
        let node = |position: Option<usize>| snapshot.nodes.get(position?);
        let needs_name = node(form.name).is_some_and(|node| node.field.as_ref().is_some_and(|field| !field.filled));
        let needs_code =
            node(form.code.first().copied()).is_some_and(|node| form.password.is_none() || node.states.required);
        // A name is not sent without a password to follow it, since that may send the user an email for nothing.
        let needs_password =
            form.password.is_some() || (form.code.is_empty() && (account.password.is_some() || !has_other_proof));

        let with_code = !form.code.is_empty() && account.code.is_some();
        let password = account.password.as_deref().and_then(|name| vault.value(name));
        let is_password_refused =
            needs_password && password.is_some_and(|password| attempts.has_tried(&password, with_code, vault));
        let is_code_refused = attempts.has_tried_code() && !vault.has_given_code();
        let has_new_code = with_code && vault.has_given_code();
        let missing = [
            (USERNAME, needs_name && account.username.is_none()),
            (PASSWORD, needs_password && account.password.is_none()),
            (TOTP, needs_code && account.code.is_none()),
        ];
        let missing: Vec<&str> =
            missing.into_iter().filter_map(|(name, is_missing)| is_missing.then_some(name)).collect();
        if attempts.is_exhausted() {
            Some(Self::Refused(Vec::new()))
        } else if form.has_captcha {
            Some(Self::Captcha)
        } else if is_code_refused && (is_password_refused || !form.code.is_empty()) {
            Some(Self::Refused(vec![TOTP]))
        } else if is_password_refused && !has_new_code {
            Some(Self::Refused(vec![USERNAME, PASSWORD]))
        } else if !missing.is_empty() {
            Some(Self::Missing(missing))
        } else {
            node(form.unknown_field)
                .map(|node| Self::UnknownField(node.label.clone().unwrap_or_else(|| node.name.clone())))
        }
    }

    /// The placeholders worth asking the user for.
    pub fn worth_asking(&self) -> Vec<String> {
        match self {
            Self::Missing(names) | Self::Refused(names) => names.iter().map(|name| (*name).to_owned()).collect(),
            Self::Captcha | Self::UnknownField(_) => Vec::new(),
        }
    }
}
