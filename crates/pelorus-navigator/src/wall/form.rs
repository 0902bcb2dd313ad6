//! One form of a page that could be part of a sign-in.

use std::ops::Range;

use pelorus_aria::{Node, NodeId, Ref, Snapshot};
use pelorus_core::SignInForm;
use url::Url;

use super::{
    Purpose, Stage,
    buttons::{Buttons, caption},
    closers::closers,
    entries::{Asks, Entry, groups},
    markup::Words,
    parts::Parts,
};

/// How far past its last field a form's buttons are looked for, in nodes.
const BUTTON_REACH: usize = 25;

/// A form with a user name, a password or a code. Its parts are positions in the snapshot.
#[derive(Clone, Debug)]
pub(crate) struct Form {
    pub stage: Stage,
    pub purpose: Purpose,
    pub name: Option<usize>,
    pub password: Option<usize>,
    pub code: Vec<usize>,
    /// From its first field to its last button.
    pub span: Range<usize>,
    pub action: Option<Url>,
    /// Whether it holds a captcha that nobody has answered.
    pub captcha: bool,
    /// A required field that is empty, and is none of the above.
    pub unanswered: Option<usize>,
    buttons: Buttons,
}

/// The page's forms that could be part of a sign-in, and the others that hold a password.
pub(crate) fn forms(snapshot: &Snapshot) -> Vec<Form> {
    forms_knowing(snapshot, None)
}

/// The same, where one field is known to hold a password whatever its type is now.
pub(crate) fn forms_knowing(snapshot: &Snapshot, password: Option<NodeId>) -> Vec<Form> {
    let page = Url::parse(&snapshot.url).ok();
    groups(snapshot, password).iter().filter_map(|entries| Form::read(snapshot, entries, page.as_ref())).collect()
}

impl Form {
    fn read(snapshot: &Snapshot, entries: &[Entry], page: Option<&Url>) -> Option<Self> {
        let parts = Parts::of(entries)?;
        let last = parts.main().max_by_key(|entry| entry.position)?;
        let end = end_of(snapshot, last);
        let buttons = Buttons::among(snapshot, last.position + 1..end, last.field.form);
        let end = buttons.ranked.iter().max().map_or(end, |button| button + 1).max(entries.last()?.position + 1);
        let span = entries.first()?.position..end;
        let is_open = |entry: &&Entry| !entry.field.filled;
        let mut form = Self {
            stage: parts.stage,
            purpose: Purpose::Possible,
            name: parts.name.map(|entry| entry.position),
            password: parts.password.map(|entry| entry.position),
            code: parts.code.iter().map(|entry| entry.position).collect(),
            action: Url::parse(&last.field.form_action).ok(),
            captcha: entries.iter().filter(is_open).any(|entry| entry.asks == Asks::Captcha)
                || has_captcha_box(snapshot, span.clone()),
            unanswered: parts
                .extras
                .iter()
                .filter(is_open)
                .find(|entry| entry.node.states.required)
                .map(|entry| entry.position),
            span,
            buttons,
        };
        form.purpose = Purpose::of(&form, &parts, snapshot, page);
        Some(form)
    }

    /// Its nodes.
    pub fn nodes<'a>(&self, snapshot: &'a Snapshot) -> impl Iterator<Item = (usize, &'a Node)> + use<'a> {
        numbered(snapshot, self.span.clone())
    }

    /// The name of its likeliest button, which tells it from another form with the same fields.
    pub fn button_name<'a>(&self, snapshot: &'a Snapshot) -> &'a str {
        self.buttons.main.map_or("", |button| caption(snapshot, button))
    }

    /// The form as planners see it.
    pub fn describe(&self, snapshot: &Snapshot) -> SignInForm {
        let reference = |position: &usize| snapshot.nodes.get(*position)?.reference;
        let all = |positions: &[usize]| -> Vec<Ref> { positions.iter().filter_map(reference).collect() };
        SignInForm {
            name: self.name.as_ref().and_then(reference),
            password: self.password.as_ref().and_then(reference),
            code: all(&self.code),
            buttons: all(&self.buttons.ranked),
            sure_of_button: self.buttons.sure,
            closers: all(&closers(snapshot, self.span.start..self.buttons.main.map_or(self.span.end, |main| main + 1))),
            account: None,
        }
    }
}

fn numbered(snapshot: &Snapshot, range: Range<usize>) -> impl Iterator<Item = (usize, &Node)> {
    range.clone().zip(snapshot.nodes.get(range).unwrap_or_default())
}

/// Where the part of the page ends that could hold the buttons for this field.
fn end_of(snapshot: &Snapshot, last: &Entry) -> usize {
    let after = last.position + 1;
    let near = || snapshot.nodes.iter().enumerate().skip(after);
    let is_own = |node: &Node| {
        last.field.form.is_some() && node.field.as_ref().is_some_and(|field| field.form == last.field.form)
    };
    let starts_other = |node: &Node| {
        let owner = node.field.as_ref().and_then(|field| field.form);
        // A field in a shadow root has no owner, although the button beside it has.
        let other_form = owner.is_some() && !is_own(node) && (last.field.form.is_some() || node.role != "button");
        other_form
            || matches!(
                node.role.as_ref(),
                "heading" | "main" | "navigation" | "contentinfo" | "dialog" | "alertdialog"
            )
    };
    let close = near().take(BUTTON_REACH).take_while(|(_, node)| !starts_other(node)).last();
    let own = near().take(BUTTON_REACH * 20).rfind(|(_, node)| is_own(node) && node.role == "button");
    close.into_iter().chain(own).map(|(position, _)| position + 1).max().unwrap_or(after)
}

/// Whether the form waits for a box to be ticked in a frame of its own, or in one named a captcha.
fn has_captcha_box(snapshot: &Snapshot, span: Range<usize>) -> bool {
    let document = snapshot.nodes.get(span.start).map(|node| node.id.document);
    let mut unticked =
        numbered(snapshot, span).filter(|(_, node)| node.states.checked == Some(pelorus_aria::Toggle::Off));
    unticked.any(|(_, node)| Some(node.id.document) != document || Words::of_control(node).mention("captcha"))
}
