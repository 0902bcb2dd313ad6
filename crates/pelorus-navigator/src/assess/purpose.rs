//! What a form is for: its structure decides, and the words around it settle what that leaves open.

use std::ops::Range;

use pelorus_aria::{InputKind, Node, Role, Snapshot};
use url::Url;

use super::{
    fields::Asks,
    parts::{Parts, Shape},
    vocabulary::Topic,
    words::{LOGIN, Mark, Words},
};
use crate::target::same_page;

/// How far above a form its heading may be, in nodes.
const HEADING_REACH: usize = 6;

/// What a form is for, as far as the form itself tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    /// Signing up, changing a password, deleting an account and the like.
    Other,
    /// Built like a login form, on a page that seems to be about something else.
    Doubtful,
    /// Built like a login form; but so is a form that confirms a deletion, or takes an email address.
    Possible,
    /// Its fields are those of a login.
    Likely,
    /// Its address, heading or button says so too.
    SignIn,
}

/// The words in and around a form.
pub(super) struct Labels {
    button: Words,
    /// The legend of the fieldset around it.
    legend: Words,
    /// The `name` and `id` of the `<form>`.
    markup: Words,
    /// Where it is sent, if that is another page.
    action: Words,
    address: Words,
    heading: Words,
    /// The text between its heading and its end.
    prose: Words,
}

impl Labels {
    pub fn read(snapshot: &Snapshot, span: &Range<usize>, button: &str, action: Option<&Url>) -> Self {
        let page = Url::parse(&snapshot.url).ok();
        let action = action.filter(|action| page.as_ref().is_none_or(|page| !same_page(action, page)));
        let of_address = |url: Option<&Url>| url.map_or_else(|| Words::of(""), Words::of_address);
        let name_at = |position: Option<usize>| Words::of(position.map_or("", |at| &snapshot.nodes[at].name));
        let mut above = (0..span.start).rev().take(HEADING_REACH);
        let heading = above.find(|position| snapshot.nodes[*position].role == Role::Heading);
        let mut around = snapshot.ancestors(span.start).take(2);
        let legend = around.find(|position| matches!(snapshot.nodes[*position].role, Role::Group | Role::Form));
        let first_field = snapshot.nodes.get(span.start).and_then(|node| node.field.as_ref());
        let texts = snapshot.nodes.get(heading.unwrap_or(span.start)..span.end).unwrap_or_default().iter();
        let prose = texts.filter(|node| node.reference.is_none()).map(|node| node.name.as_str());
        Self {
            button: Words::of(button),
            legend: name_at(legend),
            markup: Words::of(first_field.map_or("", |field| &field.form_name)),
            action: of_address(action),
            address: of_address(page.as_ref()),
            heading: name_at(heading),
            prose: Words::of(&prose.take(HEADING_REACH * 2).collect::<Vec<_>>().join(" ")),
        }
    }

    /// What the form says of itself.
    fn own_mark(&self) -> Option<Mark> {
        let by_name = self.legend.sole_mark().or_else(|| self.markup.sole_mark());
        // A form for new accounts may be sent to the same address as the login beside it.
        let other_business = by_name.filter(|mark| *mark == Mark::OtherBusiness);
        self.button.mark().or(other_business).or_else(|| self.action.mark())
    }

    /// What the page around it says.
    fn page_mark(&self) -> Option<Mark> {
        self.address.mark().or_else(|| self.heading.sole_mark())
    }

    fn names_login(&self) -> bool {
        self.button.says_only(LOGIN)
            || [&self.heading, &self.legend].iter().any(|title| title.has_any(LOGIN) && title.len() <= 4)
            || [&self.address, &self.action].iter().any(|address| address.ends_in(LOGIN))
    }

    /// How much its own title speaks for a login, which decides between two forms that are built alike.
    pub fn title_score(&self) -> i8 {
        let score = |title: &Words| i8::from(title.has_any(LOGIN)) - i8::from(title.has(Topic::OtherBusiness));
        [&self.heading, &self.legend, &self.markup].into_iter().map(score).sum()
    }

    /// Whether it asks for the password again, and names no other business that the password would confirm.
    pub fn asks_to_confirm(&self) -> bool {
        let confirms = |words: &&Words| {
            words.has(Topic::Reauthentication) || (words.has(Topic::Confirm) && words.has(Topic::Password))
        };
        [&self.address, &self.action, &self.heading, &self.legend, &self.button].iter().any(confirms)
            && !self.prose.has(Topic::OtherBusiness)
    }
}

impl Purpose {
    /// `nodes` are those of the form.
    pub(super) fn of(parts: &Parts, labels: &Labels, nodes: &[Node]) -> Self {
        let (own_mark, page_mark) = (labels.own_mark(), labels.page_mark());
        let is_marked = |mark| own_mark == Some(mark) || (own_mark != Some(Mark::SignIn) && page_mark == Some(mark));
        if parts.repeats_password || is_marked(Mark::OtherBusiness) {
            return Self::Other;
        }
        // Sites put `new-password` on a login too, to keep autofill away; but so does a forced change.
        let sets_password = parts.has_autocomplete("new-password");
        let forces_change = sets_password && own_mark != Some(Mark::SignIn) && parts.shape == Shape::Password;
        if is_marked(Mark::SignIn) && !forces_change {
            return Self::SignIn;
        }
        let is_current = parts.has_autocomplete("current-password");
        let signs_up = parts.asks_for_details() || nodes.iter().any(belongs_to_sign_up);
        if sets_password || (signs_up && parts.password.is_some() && !is_current) {
            return Self::Other;
        }
        let remembers = parts.shape == Shape::NameAndPassword && nodes.iter().any(is_remember_me);
        if (labels.names_login() || remembers) && own_mark != Some(Mark::AccountPage) {
            return Self::SignIn;
        }
        let is_declared = match parts.shape {
            Shape::NameAndPassword => parts.has_autocomplete("username") && is_current,
            Shape::Name => parts.has_autocomplete("username"),
            Shape::Code => parts.main().any(|input| input.asks != Asks::Text),
            Shape::Password => false,
        };
        let is_account_page =
            own_mark == Some(Mark::AccountPage) || (page_mark == Some(Mark::AccountPage) && !is_declared);
        match parts.shape {
            Shape::Code if is_declared => Self::Likely,
            _ if is_account_page => Self::Doubtful,
            _ if is_declared => Self::Likely,
            Shape::Name if parts.main().all(|input| input.name_likeness() == 0) => Self::Doubtful,
            Shape::NameAndPassword if parts.extras.is_empty() || is_current => Self::Likely,
            _ => Self::Possible,
        }
    }
}

/// Whether the node is the box that keeps someone logged in, which only login forms have.
fn is_remember_me(node: &Node) -> bool {
    node.role == Role::Checkbox && Words::of_control(node).mentions("remember")
}

/// Whether the node is a control that sign-up forms have and login forms don't.
fn belongs_to_sign_up(node: &Node) -> bool {
    node.field.as_ref().is_some_and(|field| match field.kind {
        InputKind::Textarea | InputKind::File | InputKind::Date => true,
        InputKind::Checkbox => node.states.required,
        _ => false,
    })
}
