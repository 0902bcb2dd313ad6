//! One form of a page, and what it is for.

use std::ops::Range;

use pelorus_aria::{Node, NodeId, Ref, Snapshot};
use pelorus_core::SignInForm;
use url::Url;

use super::{
    buttons,
    entries::{Asks, Entry, groups},
    markup::{Mark, Words},
};
use crate::target::same_page;

/// How far past its last field a form's buttons are looked for, in nodes.
const BUTTON_REACH: usize = 25;

/// What a form asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Name,
    Password,
    NameAndPassword,
    Code,
}

/// What a form is for, as far as the form itself tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    /// Signing up, changing a password, deleting an account and the like.
    Other,
    /// Built like a sign-in form, on a page that seems to be about something else.
    Doubtful,
    /// Built like a sign-in form; but so is a form that confirms a deletion, or takes an email address.
    Possible,
    /// Its fields are those of a sign-in.
    Likely,
    /// Its address or its button says so too.
    SignIn,
}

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
    buttons: Vec<usize>,
    sure_of_button: bool,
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
        let asking = |asks| entries.iter().filter(move |entry| entry.asks == asks);
        let password = asking(Asks::Password).next();
        let mut code: Vec<&Entry> = asking(Asks::CodeBox).collect();
        if !(4..=10).contains(&code.len()) {
            code = asking(Asks::Code).collect();
        }
        let texts = asking(Asks::Text).filter(|text| password.is_none_or(|password| text.position < password.position));
        let mut name = texts.max_by_key(|text| text.name_likeness());
        let alone = entries.len() - asking(Asks::Captcha).count() == 1;
        if password.is_none() && alone {
            code.extend(name.take_if(|text| text.name_likeness() < 3 && text.may_take_code()));
        }
        let stage = match (name, password) {
            (Some(_), Some(_)) => Stage::NameAndPassword,
            (None, Some(_)) => Stage::Password,
            _ if !code.is_empty() => Stage::Code,
            (Some(_), None) if alone => Stage::Name,
            _ => return None,
        };
        let main: Vec<&Entry> = name.into_iter().chain(password).chain(code.iter().copied()).collect();
        let (first, last) =
            (main.iter().min_by_key(|entry| entry.position)?, main.iter().max_by_key(|entry| entry.position)?);
        let end = end_of(snapshot, last);
        let (buttons, sure_of_button) = buttons::rank(snapshot, last.position + 1..end, last.field.form);
        let start = entries.first().map_or(first.position, |entry| entry.position);
        let span = start..buttons.iter().max().map_or(end, |button| button + 1).max(entries.last()?.position + 1);
        let extras: Vec<&Entry> =
            asking(Asks::Text).filter(|text| main.iter().all(|part| part.position != text.position)).collect();
        let mut form = Self {
            stage,
            purpose: Purpose::Possible,
            name: name.map(|entry| entry.position),
            password: password.map(|entry| entry.position),
            code: code.iter().map(|entry| entry.position).collect(),
            action: Url::parse(&last.field.form_action).ok(),
            captcha: asking(Asks::Captcha).any(|entry| !entry.field.filled) || has_captcha_box(snapshot, span.clone()),
            unanswered: extras
                .iter()
                .find(|entry| entry.node.states.required && !entry.field.filled)
                .map(|entry| entry.position),
            span,
            buttons,
            sure_of_button,
        };
        let repeats_password = asking(Asks::Password).count() > 1;
        form.purpose =
            if repeats_password { Purpose::Other } else { form.judge(snapshot, page, &main, !extras.is_empty()) };
        Some(form)
    }

    fn judge(&self, snapshot: &Snapshot, page: Option<&Url>, main: &[&Entry], has_extras: bool) -> Purpose {
        let completes = |token: &str| main.iter().any(|entry| entry.field.autocomplete.contains(token));

        let elsewhere = self.action.as_ref().filter(|action| page.is_none_or(|page| !same_page(action, page)));
        let own_mark = Words::of(self.button_name(snapshot)).mark();
        let own_mark = own_mark.or_else(|| elsewhere.and_then(|action| Words::of_address(action).mark()));
        let page_mark = page.and_then(|page| Words::of_address(page).mark());
        let marked = |mark| own_mark == Some(mark) || (own_mark != Some(Mark::SignIn) && page_mark == Some(mark));
        if marked(Mark::OtherBusiness) {
            return Purpose::Other;
        }
        // Sites put `new-password` on a sign-in too, to keep autofill away; but so does a forced change.
        let sets_password =
            completes("new-password") && (own_mark != Some(Mark::SignIn) && self.stage == Stage::Password);
        if marked(Mark::SignIn) && !sets_password {
            return Purpose::SignIn;
        }
        let signs_up = has_extras || numbered(snapshot, self.span.clone()).any(|(_, node)| asks_for_more(node));
        if completes("new-password") || (signs_up && self.password.is_some() && !completes("current-password")) {
            return Purpose::Other;
        }
        let declared = match self.stage {
            Stage::NameAndPassword => completes("username") && completes("current-password"),
            Stage::Name => completes("username"),
            Stage::Code => main.iter().any(|entry| entry.asks != Asks::Text),
            Stage::Password => false,
        };
        let account_page = own_mark == Some(Mark::AccountPage) || (page_mark == Some(Mark::AccountPage) && !declared);
        match self.stage {
            Stage::Code if declared => Purpose::Likely,
            _ if account_page => Purpose::Doubtful,
            Stage::Name if main.iter().all(|entry| entry.name_likeness() == 0) => Purpose::Doubtful,
            stage if declared || stage == Stage::NameAndPassword => Purpose::Likely,
            _ => Purpose::Possible,
        }
    }

    /// Its nodes.
    pub fn nodes<'a>(&self, snapshot: &'a Snapshot) -> impl Iterator<Item = (usize, &'a Node)> + use<'a> {
        numbered(snapshot, self.span.clone())
    }

    /// The name of its likeliest button, which tells it from another form with the same fields.
    pub fn button_name<'a>(&self, snapshot: &'a Snapshot) -> &'a str {
        self.buttons.first().map_or("", |button| buttons::caption(snapshot, *button))
    }

    /// The form as planners see it, unless a dialog keeps its fields out of reach.
    pub fn describe(&self, snapshot: &Snapshot) -> Option<SignInForm> {
        let reference = |position: &usize| snapshot.nodes.get(*position)?.reference;
        let all = |positions: &[usize]| -> Vec<Ref> { positions.iter().filter_map(reference).collect() };
        let form = SignInForm {
            name: self.name.as_ref().and_then(reference),
            password: self.password.as_ref().and_then(reference),
            code: all(&self.code),
            buttons: all(&self.buttons),
            sure_of_button: self.sure_of_button,
            account: None,
        };
        (form.name.is_some() || form.password.is_some() || !form.code.is_empty()).then_some(form)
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
        other_form || matches!(node.role.as_ref(), "heading" | "main" | "navigation" | "contentinfo" | "dialog")
    };
    let close = near().take(BUTTON_REACH).take_while(|(_, node)| !starts_other(node)).last();
    let own = near().take(BUTTON_REACH * 20).rfind(|(_, node)| is_own(node) && node.role == "button");
    close.into_iter().chain(own).map(|(position, _)| position + 1).max().unwrap_or(after)
}

/// Whether the node is a control that sign-up forms have and sign-in forms don't.
fn asks_for_more(node: &Node) -> bool {
    let kind = node.field.as_ref().map_or("", |field| &field.kind);
    matches!(kind, "textarea" | "file" | "date") || (kind == "checkbox" && node.states.required)
}

/// Whether the form waits for a box to be ticked in a frame of its own, or in one named a captcha.
fn has_captcha_box(snapshot: &Snapshot, span: Range<usize>) -> bool {
    let document = snapshot.nodes.get(span.start).map(|node| node.id.document);
    let mut unticked =
        numbered(snapshot, span).filter(|(_, node)| node.states.checked == Some(pelorus_aria::Toggle::Off));
    unticked.any(|(_, node)| Some(node.id.document) != document || Words::of_control(node).mention("captcha"))
}
