//! Enters the user's credentials into the form that the loop has found, and sends it once.

use std::collections::{HashMap, HashSet};

use async_trait::async_trait;
use pelorus_aria::{Node, NodeId, Ref, Snapshot};
use pelorus_core::{
    Account, Action, Code, Decision, Plan, PlanError, Planner, SignInForm, Situation, Step, placeholder,
};

/// How many of a form's buttons are tried, where the first ones do nothing at all.
const MOST_BUTTONS: usize = 2;
/// A notice that comes back with new buttons must not keep the planner busy.
const MOST_DISMISSALS: usize = 4;
/// A script that takes over a form may empty it once. A field that loses its value again never keeps it.
const MOST_FILLS: u8 = 2;

/// Logs in with no model. It acts only while the login's state asks for credentials, so it passes once the page has
/// refused them, and the answer can be read.
#[derive(Default)]
pub struct SignInPlanner {
    form: FormProgress,
    /// The field that has had the user name. To enter that again could undo the step that it has passed.
    name_field: Option<NodeId>,
    /// The ways of putting away a notice over the form that have been tried.
    dismissals: Vec<Action>,
    proposal: Option<Proposal>,
    hints: usize,
}

/// What has been done to a form since the last submission.
#[derive(Default)]
struct FormProgress {
    round: u32,
    /// How often each field has been given its value.
    fills: HashMap<NodeId, u8>,
    /// The fields that have been clicked to make them take a value.
    woken: HashSet<NodeId>,
    /// The ways of sending it that have been tried.
    tried: Vec<Action>,
    /// A field refused its value, and half a form must not be sent.
    is_abandoned: bool,
    /// Something lay over it, or kept the focus from it.
    was_hindered: bool,
}

/// A field has gone, or does not keep its value.
struct Unfillable;

/// What was last proposed.
#[derive(Clone, Copy)]
enum Proposal {
    Entry,
    Sending,
    Dismissal,
}

#[async_trait]
impl Planner for SignInPlanner {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    async fn plan(&mut self, situation: &Situation<'_>) -> Result<Plan, PlanError> {
        if self.hints != situation.hints.len() {
            *self = Self { hints: situation.hints.len(), ..Self::default() };
        }
        let (proposal, action) = match (situation.sign_in, situation.dialog) {
            (Some(form), None) => self.decide(form, situation.snapshot).unzip(),
            _ => (None, None),
        };
        self.proposal = proposal;
        Ok(Plan::of(action.map(Decision::Act)))
    }

    fn observe(&mut self, _before: &Snapshot, step: &Step, _after: &Snapshot) {
        let Some(proposal) = self.proposal.take() else { return };
        let error = step.error_code();
        self.form.was_hindered |= matches!(error, Some(Code::Covered | Code::NotTaken));
        match proposal {
            // A value that was not taken leaves its field empty, and is entered once more.
            Proposal::Entry => self.form.is_abandoned |= error.is_some_and(|code| code != Code::NotTaken),
            Proposal::Dismissal if !step.reaction.is_empty() => {
                self.form = FormProgress { round: self.form.round, ..FormProgress::default() };
            }
            Proposal::Sending | Proposal::Dismissal => {}
        }
    }
}

impl SignInPlanner {
    pub(crate) const NAME: &'static str = "sign-in";

    fn decide(&mut self, form: &SignInForm, snapshot: &Snapshot) -> Option<(Proposal, Action)> {
        if self.form.round != form.round {
            self.form = FormProgress { round: form.round, ..FormProgress::default() };
        }
        if let Some(choice) = form.choice {
            let entry = form.account.as_ref().and_then(|account| self.fill(form, account, snapshot).ok().flatten());
            return entry.or_else(|| self.send([Action::click(choice)])).or_else(|| self.dismiss(form, false));
        }
        let account = form.account.as_ref()?;
        if !form.state.awaits_credentials() {
            return None;
        }
        if form.is_out_of_reach() || self.form.is_abandoned {
            return self.dismiss(form, form.is_out_of_reach());
        }
        let next = match self.fill(form, account, snapshot) {
            Ok(entry) => entry.or_else(|| self.send(ways_to_send(form, snapshot))),
            Err(Unfillable) => None,
        };
        next.or_else(|| self.dismiss(form, false))
    }

    /// The entry of the next value that the form lacks, if it lacks one.
    fn fill(
        &mut self,
        form: &SignInForm,
        account: &Account,
        snapshot: &Snapshot,
    ) -> Result<Option<(Proposal, Action)>, Unfillable> {
        for (reference, text) in values(form, account) {
            let field = node(snapshot, reference).ok_or(Unfillable)?;
            let fills = self.form.fills.get(&field.id).copied().unwrap_or(0);
            let is_filled = field.field.as_ref().is_some_and(|field| field.filled);
            if is_filled && (fills > 0 || self.name_field == Some(field.id)) {
                continue;
            }
            if fills >= MOST_FILLS {
                return Err(Unfillable);
            }
            self.form.tried.clear();
            return Ok(Some((Proposal::Entry, self.enter(form, field, reference, text))));
        }
        Ok(None)
    }

    fn enter(&mut self, form: &SignInForm, field: &Node, r#ref: Ref, text: String) -> Action {
        // To keep autofill away, some sites make a field read-only until it is clicked, or show a text field in the
        // place of the password's.
        let is_stand_in = form.password == Some(r#ref) && !field.is_password();
        if (field.states.readonly || is_stand_in) && self.form.woken.insert(field.id) {
            return Action::click(r#ref);
        }
        *self.form.fills.entry(field.id).or_default() += 1;
        if form.name == Some(r#ref) {
            self.name_field = Some(field.id);
        }
        // Boxes for one digit each often listen to keys alone.
        let is_empty_box = field.field.as_ref().is_some_and(|field| !field.filled && field.max_length == Some(1));
        if is_empty_box { Action::Type { r#ref, text } } else { Action::Fill { r#ref, text } }
    }

    /// The first of these ways that has not been tried.
    fn send(&mut self, ways: impl IntoIterator<Item = Action>) -> Option<(Proposal, Action)> {
        let way = ways.into_iter().find(|way| !self.form.tried.contains(way))?;
        self.form.tried.push(way.clone());
        Some((Proposal::Sending, way))
    }

    /// Tries to put away what is in the login's way. Escape would close a form that is in a dialog itself, so it is
    /// pressed only if another dialog has made the form inert.
    fn dismiss(&mut self, form: &SignInForm, is_inert: bool) -> Option<(Proposal, Action)> {
        if !(self.form.was_hindered || is_inert) || self.dismissals.len() >= MOST_DISMISSALS {
            return None;
        }
        let clicks = form.closers.iter().take(MOST_BUTTONS).map(|closer| Action::click(*closer));
        let way = clicks.chain(is_inert.then(|| press("Escape"))).find(|way| !self.dismissals.contains(way))?;
        self.dismissals.push(way.clone());
        Some((Proposal::Dismissal, way))
    }
}

/// The form's fields for which there is a value, each with its placeholder.
fn values<'a>(form: &'a SignInForm, account: &'a Account) -> impl Iterator<Item = (Ref, String)> + 'a {
    let plain = [(form.name, &account.username), (form.password, &account.password)];
    let plain = plain.into_iter().filter_map(|(field, name)| Some((field?, placeholder(name.as_ref()?))));
    let code = form.code.iter().zip(1..).filter_map(|(field, number)| {
        let name = account.code.as_ref()?;
        Some((*field, if form.code.len() == 1 { placeholder(name) } else { placeholder(&format!("{name}.{number}")) }))
    });
    plain.chain(code)
}

/// A click where one button stands out. Otherwise Enter goes first, since the form knows its own default.
fn ways_to_send(form: &SignInForm, snapshot: &Snapshot) -> Vec<Action> {
    let is_enabled = |button: &Ref| node(snapshot, *button).is_some_and(|node| !node.states.disabled);
    let click = |button: &Ref| is_enabled(button).then(|| Action::click(*button));
    let fields = form.name.iter().chain(&form.password).chain(&form.code);
    let has_focus = fields.filter_map(|field| node(snapshot, *field)).any(|node| node.states.focused);
    // Keys go to whatever has the focus, which outside the fields may be a link that resets the password.
    let key = |key: &str| has_focus.then(|| press(key));
    let enter = if form.enter_submits { key("Enter") } else { None };
    match form.buttons.first() {
        Some(button) if form.sure_of_button && is_enabled(button) => click(button).into_iter().chain(enter).collect(),
        // A disabled button may wait for a key to go down, which none does in a `fill`, or for the field to be left.
        Some(_) if form.sure_of_button => [key("End"), enter, key("Tab")].into_iter().flatten().collect(),
        _ => enter.into_iter().chain(form.buttons.iter().take(MOST_BUTTONS).filter_map(click)).collect(),
    }
}

fn press(key: &str) -> Action {
    Action::Press { key: key.to_owned() }
}

fn node(snapshot: &Snapshot, reference: Ref) -> Option<&Node> {
    snapshot.nodes.get(snapshot.position(reference)?)
}
