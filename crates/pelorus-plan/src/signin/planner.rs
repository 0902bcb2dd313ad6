//! Enters the user's credentials into the form that the loop has found, and sends it once.

use std::collections::HashSet;

use async_trait::async_trait;
use pelorus_aria::{Node, NodeId, Ref, Snapshot};
use pelorus_core::{
    Account, Action, Code, Decision, Plan, PlanError, Planner, SignInForm, Situation, Step, placeholder,
};

/// How many of a form's buttons are tried, where the first ones do nothing at all.
const MOST_BUTTONS: usize = 2;
/// A notice that comes back with new buttons must not keep the planner busy.
const MOST_CLEARINGS: usize = 4;

/// Signs in with no model. It passes once the page has answered, so that the answer can be read.
#[derive(Default)]
pub struct SignIn {
    /// The fields that have had their value.
    entered: HashSet<NodeId>,
    /// The fields that have been clicked to make them editable.
    woken: HashSet<NodeId>,
    /// The ways of sending the current form that have been tried.
    tried: Vec<Action>,
    /// The frames' origins where a name has been sent alone, which the loop does not keep count of.
    named_at: HashSet<String>,
    proposal: Option<Proposal>,
    /// The page has answered the current form.
    finished: bool,
    /// A field did not take its value, and half a form must not be sent.
    abandoned: bool,
    /// Something lay over the form, or kept the focus from it.
    was_hindered: bool,
    /// The ways of putting away a notice over the form that have been tried.
    cleared_by: Vec<Action>,
    hints: usize,
}

/// What was last proposed.
enum Proposal {
    Entry,
    Clearing,
    Sending { name_alone_at: Option<String> },
}

#[async_trait]
impl Planner for SignIn {
    fn name(&self) -> &'static str {
        Self::NAME
    }

    async fn plan(&mut self, situation: &Situation<'_>) -> Result<Plan, PlanError> {
        if self.hints != situation.hints.len() {
            *self = Self { hints: situation.hints.len(), ..Self::default() };
        }
        self.proposal = None;
        let form = situation.sign_in.filter(|_| situation.dialog.is_none());
        let action = form.and_then(|form| {
            let account = form.account.as_ref()?;
            let can_go_on = !(self.abandoned || form.is_out_of_reach());
            let next = if can_go_on { self.next(form, account, situation.snapshot) } else { None };
            next.or_else(|| self.clear(form))
        });
        Ok(Plan::of(action.map(Decision::Act)))
    }

    fn observe(&mut self, _before: &Snapshot, step: &Step, _after: &Snapshot) {
        self.was_hindered |=
            self.proposal.is_some() && matches!(step.error_code(), Some(Code::Covered | Code::NotTaken));
        match self.proposal.take() {
            Some(Proposal::Entry) => self.abandoned |= step.error.is_some(),
            Some(Proposal::Sending { name_alone_at }) if step.reaction.sent || !step.reaction.is_empty() => {
                (self.finished, self.was_hindered) = (true, false);
                self.named_at.extend(name_alone_at);
            }
            Some(Proposal::Clearing) if !step.reaction.is_empty() => {
                if std::mem::take(&mut self.abandoned) {
                    self.entered.clear();
                }
                self.tried.clear();
                self.was_hindered = false;
            }
            _ => {}
        }
    }
}

impl SignIn {
    pub(crate) const NAME: &'static str = "sign-in";

    fn next(&mut self, form: &SignInForm, account: &Account, snapshot: &Snapshot) -> Option<Action> {
        let name_alone = form.name.filter(|_| form.password.is_none() && form.code.is_empty());
        let name_alone_at =
            name_alone.and_then(|name| snapshot.target(name)).map(|name| name.origin().unwrap_or_default().to_owned());
        if name_alone_at.as_ref().is_some_and(|origin| self.named_at.contains(origin)) {
            return None;
        }
        let fields =
            entries(form, account).filter_map(|(reference, text)| Some((node(snapshot, reference)?, reference, text)));
        if let Some((field, reference, text)) = fields.into_iter().find(|(field, ..)| !self.entered.contains(&field.id))
        {
            (self.finished, self.proposal) = (false, Some(Proposal::Entry));
            self.tried.clear();
            return Some(self.enter(field, reference, text, form.code.len() > 1));
        }
        let action = ways_to_send(form, snapshot)
            .into_iter()
            .find(|way| !self.tried.contains(way))
            .filter(|_| !self.finished)?;
        self.tried.push(action.clone());
        // The key that wakes a disabled button is no attempt to send.
        self.proposal =
            Some(if action == press("End") { Proposal::Entry } else { Proposal::Sending { name_alone_at } });
        Some(action)
    }

    /// Tries to put away what is in the form's way. Escape would close a form that is in a dialog itself.
    fn clear(&mut self, form: &SignInForm) -> Option<Action> {
        if !(self.was_hindered || form.is_out_of_reach()) {
            return None;
        }
        let clicks = form.closers.iter().take(MOST_BUTTONS).map(|closer| Action::click(*closer));
        let mut ways = clicks.chain(form.is_out_of_reach().then(|| press("Escape")));
        let way = ways.find(|way| !self.cleared_by.contains(way)).filter(|_| self.cleared_by.len() < MOST_CLEARINGS)?;
        self.cleared_by.push(way.clone());
        self.proposal = Some(Proposal::Clearing);
        Some(way)
    }

    fn enter(&mut self, field: &Node, r#ref: Ref, text: String, in_boxes: bool) -> Action {
        // To keep autofill away, some sites make a field read-only until it is clicked.
        if field.states.readonly && self.woken.insert(field.id) {
            return Action::click(r#ref);
        }
        self.entered.insert(field.id);
        // Boxes often listen to keys alone.
        let is_empty_box =
            in_boxes && field.field.as_ref().is_some_and(|field| !field.filled && field.max_length == Some(1));
        if is_empty_box { Action::Type { r#ref, text } } else { Action::Fill { r#ref, text } }
    }
}

/// The form's fields for which there is a value, each with its placeholder.
fn entries<'a>(form: &'a SignInForm, account: &'a Account) -> impl Iterator<Item = (Ref, String)> + 'a {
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
    match form.buttons.first() {
        // A button may wait for a key to go down, which none does in a `fill`.
        Some(button) if form.sure_of_button => vec![click(button).unwrap_or_else(|| press("End")), press("Enter")],
        _ => [press("Enter")].into_iter().chain(form.buttons.iter().take(MOST_BUTTONS).filter_map(click)).collect(),
    }
}

fn press(key: &str) -> Action {
    Action::Press { key: key.to_owned() }
}

fn node(snapshot: &Snapshot, reference: Ref) -> Option<&Node> {
    snapshot.nodes.get(snapshot.position(reference)?)
}
