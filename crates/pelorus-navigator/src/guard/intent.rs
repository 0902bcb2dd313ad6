//! What an action would do to a sign-in form.

use std::hash::{DefaultHasher, Hash, Hasher};

use pelorus_aria::{InputKind, Node, NodeId, Role, Snapshot, Toggle};
use pelorus_core::{Action, BoundAction, Vault};

use super::bounds::mentions;
use crate::assess::{Form, dismisses};

/// Who asks for an action.
#[derive(Clone, Copy)]
pub(crate) enum Authority<'a> {
    /// The user, or a program in the user's place. A password that it spells out is its own affair.
    Caller,
    /// A planner, which may enter only the secrets and what stands in the user's words.
    Planner {
        user_words: &'a str,
        /// A field of the form that the loop has found in its way.
        login_page_field: Option<NodeId>,
    },
}

impl Authority<'_> {
    pub(super) fn login_page_field(self) -> Option<NodeId> {
        match self {
            Self::Caller => None,
            Self::Planner { login_page_field, .. } => login_page_field,
        }
    }

    pub(super) fn may_enter(self, text: &str, vault: &Vault) -> bool {
        let Self::Planner { user_words, .. } = self else { return true };
        let text = text.trim_end_matches(['\r', '\n']);
        let supplied = vault.secret_named_by(text).is_some() || pelorus_core::names_code(text);
        let is_phrase = text.contains(' ') && user_words.contains(text);
        text.is_empty() || supplied || is_phrase || mentions(user_words).any(|word| word == text)
    }
}

/// How an action bears on one form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Intent<'a> {
    /// Puts this text into the password field.
    Password(&'a str),
    /// Puts this text into a field for the code.
    Code(&'a str),
    /// Presses a character's key in one of those fields.
    Keystroke,
    /// Changes something else in the form, which a script might take as its cue to send it.
    Edit,
    /// Presses one of the form's buttons, or Enter.
    Send,
    /// Clicks something outside the form, which a script might have wired to it.
    Nearby,
    /// Clicks a button of a notice, such as the OK of a dialog that reports an error.
    Dismiss,
    Unrelated,
}

impl<'a> Intent<'a> {
    pub fn of(action: &'a BoundAction, form: &Form, snapshot: &Snapshot) -> Self {
        let focused = || snapshot.nodes.iter().rposition(|node| node.states.focused);
        let position = action.targets().first().map_or_else(focused, |target| snapshot.position(target.reference()));
        let node = position.and_then(|position| snapshot.nodes.get(position));
        let owner = |node: &Node| node.field.as_ref().and_then(|field| field.form);
        let own_form = form.nodes(snapshot).find_map(|(_, node)| owner(node));
        let inside = position.is_some_and(|position| form.span.contains(&position))
            || (own_form.is_some() && node.and_then(owner) == own_form);
        let (in_password, in_code) =
            (position.is_some() && position == form.password, position.is_some_and(|at| form.code.contains(&at)));
        match action.action() {
            Action::Fill { text, .. } | Action::Type { text, .. } if in_password => Self::Password(text),
            Action::Fill { text, .. } | Action::Type { text, .. } if in_code => Self::Code(text),
            Action::Press { key } if !activates(key) => {
                let writes = key
                    .rsplit('+')
                    .next()
                    .is_some_and(|key| key.chars().count() <= 1 || key.starts_with("Key") || key.starts_with("Digit"));
                if writes && (in_password || in_code) { Self::Keystroke } else { Self::Edit }
            }
            Action::Type { text, .. }
                if !presses_enter(action) && (node.is_some_and(is_for_input) || text.is_empty()) =>
            {
                Self::Edit
            }
            Action::Fill { .. } | Action::Select { .. } | Action::Check { .. } | Action::Uncheck { .. } => Self::Edit,
            Action::Click { .. } if node.is_some_and(is_for_input) => Self::Edit,
            Action::Click { .. } if node.is_some_and(Node::leads_away) => Self::Unrelated,
            Action::Click { .. } if position.is_some_and(|at| is_of_notice(snapshot, at, form)) => Self::Dismiss,
            Action::Click { .. }
            | Action::Type { .. }
            | Action::Press { .. }
            | Action::Drag { .. }
            | Action::Upload { .. } => {
                if inside || position.is_none() {
                    Self::Send
                } else {
                    Self::Nearby
                }
            }
            _ => Self::Unrelated,
        }
    }
}

/// Whether the control closes a notice: it says so, or it is in a dialog or an alert that does not hold the form.
fn is_of_notice(snapshot: &Snapshot, position: usize, form: &Form) -> bool {
    let is_own_submit = snapshot.nodes[position].field.as_ref().is_some_and(|field| {
        field.kind == InputKind::Submit
            && field.form.is_some()
            && field.form == snapshot.nodes[form.span.start].field.as_ref().and_then(|first| first.form)
    });
    let notice = snapshot.ancestors(position).find(|above| {
        let role = snapshot.nodes[*above].role;
        role.is_dialog() || role == Role::Alert
    });
    let is_apart = notice.is_some_and(|notice| !snapshot.descendants(notice).contains(&form.span.start));
    !is_own_submit && (is_apart || dismisses(snapshot, position))
}

/// Whether a `type` has Enter among its keys.
pub(super) fn presses_enter(action: &BoundAction) -> bool {
    matches!(action.action(), Action::Type { text, .. } if text.contains(['\n', '\r']))
}

fn activates(key: &str) -> bool {
    let key = key.to_lowercase();
    ["enter", "return", "space", " ", "\n", "\r"].iter().any(|activator| key.ends_with(activator))
}

fn is_for_input(node: &Node) -> bool {
    node.role.is_field() || node.role.is_checkable() || node.role == Role::Option
}

pub(super) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// What the form's other controls hold, leaving out those that are empty or unticked.
pub(super) fn other_values(form: &Form, snapshot: &Snapshot) -> Vec<String> {
    let is_main = |position| [form.name, form.password].contains(&Some(position)) || form.code.contains(&position);
    let others = form.nodes(snapshot).filter(|(position, node)| !is_main(*position) && is_for_input(node));
    let held = |node: &Node| {
        let ticked = node.states.checked == Some(Toggle::On);
        node.value
            .as_deref()
            .map(str::trim)
            .filter(|value| !value.is_empty())
            .map(str::to_owned)
            .or(ticked.then(|| node.name.clone()))
    };
    others.filter_map(|(_, node)| held(node)).collect()
}
