//! One form of a page that could be part of a login.

use std::ops::Range;

use pelorus_aria::{Node, Ref, Role, Snapshot, Toggle};
use pelorus_core::{LoginStep, SignInForm};
use url::Url;

use super::{
    buttons::{Buttons, caption},
    dismiss::dismiss_buttons,
    fields::{Asks, Input, groups},
    parts::{Parts, Shape},
    purpose::{Labels, Purpose},
    vocabulary::Topic,
    words::Words,
};
use crate::target::same_page;

/// How far past its last field a form's buttons are looked for, in nodes.
const BUTTON_REACH: usize = 25;

/// A form with a user name, a password or a code. Its parts are positions in the snapshot.
#[derive(Clone, Debug)]
pub(crate) struct Form {
    pub shape: Shape,
    pub step: LoginStep,
    pub purpose: Purpose,
    pub name: Option<usize>,
    pub password: Option<usize>,
    pub code: Vec<usize>,
    /// From its first field to its last button.
    pub span: Range<usize>,
    pub action: Option<Url>,
    /// Whether it holds a captcha that nobody has answered.
    pub has_captcha: bool,
    /// A required field that is empty, and is none of the above.
    pub unknown_field: Option<usize>,
    pub(super) title_score: i8,
    /// Its markup says that it holds a login's password, or at least nothing else, such as a key.
    pub(super) may_be_gate: bool,
    /// Its password is a few digits, so a field like it on the next page is no one-time code.
    has_pin: bool,
    buttons: Buttons,
}

/// A login form that has been acted on, as it is remembered after its page has gone.
#[derive(Clone, Debug)]
pub(crate) struct PastForm {
    pub url: Url,
    pub shape: Shape,
    pub step: LoginStep,
    /// The origin of the frame that held it.
    pub origin: Option<String>,
    pub(super) button: String,
    action: Option<Url>,
    has_pin: bool,
}

impl PastForm {
    /// Whether the browser is still on that form's page, or on the one that the form was sent to.
    pub fn is_at(&self, url: &Url) -> bool {
        same_page(&self.url, url) || self.action.as_ref().is_some_and(|action| same_page(action, url))
    }
}

/// The page's forms that could be part of a login, and the others that hold a password.
pub(crate) fn forms(snapshot: &Snapshot, last: Option<&PastForm>) -> Vec<Form> {
    let expects_code = last.is_some_and(|last| last.step > LoginStep::Name && !last.has_pin);
    groups(snapshot).iter().filter_map(|inputs| Form::read(snapshot, inputs, expects_code)).collect()
}

impl Form {
    fn read(snapshot: &Snapshot, inputs: &[Input], expects_code: bool) -> Option<Self> {
        let parts = Parts::of(inputs, expects_code)?;
        let last = parts.main().max_by_key(|input| input.position)?;
        let end = end_of(snapshot, last);
        let buttons = Buttons::among(snapshot, last.position + 1..end, last.field.form);
        let end = buttons.ranked.iter().max().map_or(end, |button| button + 1).max(inputs.last()?.position + 1);
        let span = inputs.first()?.position..end;
        let action = Url::parse(&last.field.form_action).ok();
        let button = buttons.main.map_or("", |button| caption(snapshot, button));
        let labels = Labels::read(snapshot, &span, button, action.as_ref());
        let purpose = Purpose::of(&parts, &labels, snapshot.nodes.get(span.clone())?);
        let step = match parts.shape {
            Shape::Name => LoginStep::Name,
            Shape::Code => LoginStep::Code,
            _ if !parts.code.is_empty() => LoginStep::PasswordAndCode,
            Shape::Password if purpose != Purpose::Other && labels.asks_to_confirm() => LoginStep::Confirmation,
            Shape::Password | Shape::NameAndPassword => LoginStep::Password,
        };
        let is_empty = |input: &&Input| !input.field.filled;
        let unknown_field = parts.extras.iter().filter(is_empty).find(|input| input.node.states.required);
        Some(Self {
            shape: parts.shape,
            step,
            purpose,
            name: parts.name.map(|input| input.position),
            password: parts.password.map(|input| input.position),
            code: parts.code.iter().map(|input| input.position).collect(),
            action,
            has_captcha: inputs.iter().filter(is_empty).any(|input| input.asks == Asks::Captcha)
                || has_captcha_box(snapshot, span.clone()),
            unknown_field: unknown_field.map(|input| input.position),
            title_score: labels.title_score(),
            may_be_gate: parts.extras.is_empty() && !parts.main().any(|input| input.markup().has(Topic::OtherSecret)),
            has_pin: parts.password.is_some_and(|password| password.may_take_code()),
            span,
            buttons,
        })
    }

    /// Its nodes, with their positions.
    pub fn nodes<'a>(&self, snapshot: &'a Snapshot) -> impl Iterator<Item = (usize, &'a Node)> + use<'a> {
        numbered(snapshot, self.span.clone())
    }

    /// Whether the control at this position belongs to the same `<form>` as its fields.
    pub fn holds(&self, snapshot: &Snapshot, position: usize) -> bool {
        let owner = |at: usize| snapshot.nodes.get(at)?.field.as_ref()?.form;
        owner(position).is_some() && owner(position) == owner(self.span.start)
    }

    /// The positions of its name, password and code.
    pub fn fields(&self) -> impl Iterator<Item = usize> {
        self.name.into_iter().chain(self.password).chain(self.code.iter().copied())
    }

    /// The position of its likeliest button.
    pub fn button(&self) -> Option<usize> {
        self.buttons.main
    }

    /// The name of that button, which tells it from another form with the same fields.
    pub fn button_name<'a>(&self, snapshot: &'a Snapshot) -> &'a str {
        self.buttons.main.map_or("", |button| caption(snapshot, button))
    }

    /// Whether it is filled in and the focus has left it, and yet its button is disabled.
    pub fn waits_for_its_button(&self, snapshot: &Snapshot) -> bool {
        let is_done = |node: &Node| !node.states.focused && node.field.as_ref().is_some_and(|field| field.filled);
        self.fields().all(|position| is_done(&snapshot.nodes[position]))
            && self.buttons.main.is_some_and(|button| snapshot.nodes[button].states.disabled)
    }

    /// The origin of the frame that holds it.
    pub fn origin(&self, snapshot: &Snapshot) -> Option<String> {
        let document = snapshot.nodes.get(self.span.start)?.id.document;
        snapshot.frames.iter().find(|frame| frame.document == document).map(|frame| frame.origin.clone())
    }

    /// What is worth remembering of it.
    pub fn remember(&self, snapshot: &Snapshot, url: &Url) -> PastForm {
        PastForm {
            url: url.clone(),
            shape: self.shape,
            step: self.step,
            origin: self.origin(snapshot),
            button: self.button_name(snapshot).to_owned(),
            action: self.action.clone(),
            has_pin: self.has_pin,
        }
    }

    /// The form as planners see it.
    pub fn describe(&self, snapshot: &Snapshot) -> SignInForm {
        let reference = |position: &usize| snapshot.nodes.get(*position)?.reference;
        let all = |positions: &[usize]| -> Vec<Ref> { positions.iter().filter_map(reference).collect() };
        let own = self.span.start..self.buttons.main.map_or(self.span.end, |main| main + 1);
        SignInForm {
            name: self.name.as_ref().and_then(reference),
            password: self.password.as_ref().and_then(reference),
            code: all(&self.code),
            buttons: all(&self.buttons.ranked),
            sure_of_button: self.buttons.sure,
            enter_submits: self.buttons.enter_submits,
            closers: all(&dismiss_buttons(snapshot, own)),
            ..SignInForm::default()
        }
    }
}

fn numbered(snapshot: &Snapshot, range: Range<usize>) -> impl Iterator<Item = (usize, &Node)> {
    range.clone().zip(snapshot.nodes.get(range).unwrap_or_default())
}

/// Where the part of the page ends that could hold the buttons for this field.
fn end_of(snapshot: &Snapshot, last: &Input) -> usize {
    let after = last.position + 1;
    let following = || snapshot.nodes.iter().enumerate().skip(after);
    let owner = |node: &Node| node.field.as_ref().and_then(|field| field.form);
    let is_own = |node: &Node| last.field.form.is_some() && owner(node) == last.field.form;
    let starts_other = |node: &Node| {
        // A field in a shadow root has no owner, although the button beside it has.
        let is_other_form =
            owner(node).is_some() && !is_own(node) && (last.field.form.is_some() || node.role != Role::Button);
        is_other_form
            || node.role.is_dialog()
            || matches!(node.role, Role::Heading | Role::Main | Role::Navigation | Role::ContentInfo)
    };
    let nearby = following().take(BUTTON_REACH).take_while(|(_, node)| !starts_other(node)).last();
    let own = following().take(BUTTON_REACH * 20).rfind(|(_, node)| is_own(node) && node.role == Role::Button);
    nearby.into_iter().chain(own).map(|(position, _)| position + 1).max().unwrap_or(after)
}

/// Whether the form waits for a box to be ticked in a frame of its own, or in one named a captcha.
fn has_captcha_box(snapshot: &Snapshot, span: Range<usize>) -> bool {
    let document = snapshot.nodes.get(span.start).map(|node| node.id.document);
    let mut unticked = numbered(snapshot, span).filter(|(_, node)| node.states.checked == Some(Toggle::Off));
    unticked.any(|(_, node)| Some(node.id.document) != document || Words::of_control(node).mentions("captcha"))
}
