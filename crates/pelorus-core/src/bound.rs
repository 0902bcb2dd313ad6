//! An action whose refs have been looked up in a snapshot.

use std::fmt;

use pelorus_aria::{Ref, Snapshot, Target};
use secrecy::{ExposeSecret, SecretString};

use crate::{Action, DialogAnswer, MouseButton, PageError, Point, Vault, is_placeholder, placeholder_names};

/// The only form in which an action reaches a [`Page`](crate::Page).
/// It displays as the step's line, such as `FILL role:textbox "Password" "{{password}}"`.
#[derive(Clone, Debug)]
pub struct BoundAction {
    action: Action,
    targets: Vec<Target>,
    secret: Option<SecretString>,
    /// For each target, the point of the viewport at which to act on it. Where there is none, the browser finds one.
    pub points: Vec<Option<Point>>,
    /// A `fill` or `type` goes to its field even if something lies over that, as a keyboard's input does.
    pub under_cover: bool,
    /// A request that repeats an earlier one with a secret in it is held back.
    pub without_resending: bool,
    /// It may submit a login form, so the requests that it makes are remembered as a login's.
    pub may_submit_login: bool,
}

impl BoundAction {
    /// Looks up the action's refs, and refuses one that the snapshot does not have.
    pub fn new(action: Action, snapshot: &Snapshot) -> Result<Self, PageError> {
        Self::with(action, |reference| snapshot.described_target(reference))
    }

    fn with(action: Action, target: impl Fn(Ref) -> Option<Target>) -> Result<Self, PageError> {
        let look_up = |reference: Ref| target(reference).ok_or(PageError::StaleRef(reference));
        let targets = action.refs().into_iter().map(look_up).collect::<Result<_, _>>()?;
        Ok(Self {
            action,
            targets,
            secret: None,
            points: Vec::new(),
            under_cover: false,
            without_resending: false,
            may_submit_login: false,
        })
    }

    /// The action as it was asked for, placeholders and all.
    pub fn action(&self) -> &Action {
        &self.action
    }

    /// The elements of [`Action::refs`], in the same order.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// What a `fill` or `type` really enters, if its text had placeholders.
    pub fn secret(&self) -> Option<&str> {
        self.secret.as_ref().map(ExposeSecret::expose_secret)
    }

    /// The action as logs and recipes keep it: with a placeholder for a password that is spelt out for `page`.
    pub fn for_the_record(&self, vault: &Vault, page: &Snapshot) -> Action {
        let mut action = self.action.clone();
        if let Action::Fill { text, .. } | Action::Type { text, .. } = &mut action
            && self.spells_password(text.trim())
            && !placeholder_names(text).any(|name| vault.knows(name))
        {
            *text = vault.note_spelt_out(text, page);
        }
        action
    }

    fn spells_password(&self, text: &str) -> bool {
        !text.is_empty() && !is_placeholder(text) && self.targets.iter().any(|target| target.node().is_password())
    }

    /// Opens an address that may hold a secret. It is made by the driver, and never displayed.
    pub(crate) fn open(url: String) -> Self {
        Self {
            action: Action::Open { url },
            targets: Vec::new(),
            secret: None,
            points: Vec::new(),
            under_cover: false,
            without_resending: false,
            may_submit_login: false,
        }
    }

    /// The action as it goes to the page: looked up again in `snapshot`, and with its secret.
    pub(crate) fn ready(&self, snapshot: &Snapshot, secret: Option<SecretString>) -> Result<Self, PageError> {
        let Self { action, targets, .. } = Self::with(self.action.clone(), |reference| snapshot.target(reference))?;
        Ok(Self { action, targets, secret, points: self.points.clone(), ..*self })
    }
}

impl fmt::Display for BoundAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.action.verb().to_uppercase())?;
        let mut last = None;
        for (index, target) in self.targets.iter().enumerate() {
            let point = self.points.get(index).copied().flatten();
            // A stroke names its canvas once.
            if last.replace(target.reference()) != Some(target.reference()) || point.is_none() {
                write!(f, " {target}")?;
            }
            point.iter().try_for_each(|point| write!(f, " {point}"))?;
        }
        match &self.action {
            Action::Open { url } => write!(f, " {url}"),
            Action::Tab { number } => write!(f, " {number}"),
            Action::Click { double, button, modifiers, .. } => {
                let how = [
                    double.then(|| "double".to_owned()),
                    (*button != MouseButton::Left).then(|| format!("{button:?}")),
                ];
                let held = modifiers.iter().map(|key| format!("{key:?}"));
                how.into_iter().flatten().chain(held).try_for_each(|word| write!(f, " {}", word.to_lowercase()))
            }
            Action::Fill { text, .. } | Action::Type { text, .. } if self.spells_password(text) => {
                f.write_str(" (hidden)")
            }
            Action::Fill { text, .. }
            | Action::Type { text, .. }
            | Action::Wait { text }
            | Action::Press { key: text } => {
                write!(f, " {text:?}")
            }
            Action::Select { options, .. } => options.iter().try_for_each(|option| write!(f, " {option:?}")),
            Action::Upload { files, .. } => files.iter().try_for_each(|file| write!(f, " \"{}\"", file.display())),
            Action::Scroll { to: Some(to), .. } => write!(f, " {to}"),
            Action::Dialog { answer, text } => {
                f.write_str(if *answer == DialogAnswer::Accept { " accept" } else { " dismiss" })?;
                text.iter().try_for_each(|text| write!(f, " {text:?}"))
            }
            _ => Ok(()),
        }
    }
}
