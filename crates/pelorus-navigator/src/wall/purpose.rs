//! What a form is for: its structure decides, and the words of its markup settle what that leaves open.

use pelorus_aria::{Node, Snapshot};
use url::Url;

use super::{
    Form, Stage,
    entries::Asks,
    markup::{Mark, Words},
    parts::Parts,
};
use crate::target::same_page;

/// How far above a form its heading may be, in nodes.
const HEADING_REACH: usize = 6;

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

impl Purpose {
    pub(super) fn of(form: &Form, parts: &Parts, snapshot: &Snapshot, page: Option<&Url>) -> Self {
        let sent_elsewhere = form.action.as_ref().filter(|action| page.is_none_or(|page| !same_page(action, page)));
        let own_mark =
            Words::of(form.button_name(snapshot)).mark().or_else(|| Words::of_address(sent_elsewhere?).mark());
        let page_mark = page.and_then(|page| Words::of_address(page).mark()).or_else(|| heading_mark(form, snapshot));
        let marked = |mark| own_mark == Some(mark) || (own_mark != Some(Mark::SignIn) && page_mark == Some(mark));
        if parts.repeats_password || marked(Mark::OtherBusiness) {
            return Self::Other;
        }
        // Sites put `new-password` on a sign-in too, to keep autofill away; but so does a forced change.
        let sets_password = parts.completes("new-password");
        let forces_change = sets_password && own_mark != Some(Mark::SignIn) && form.stage == Stage::Password;
        if marked(Mark::SignIn) && !forces_change {
            return Self::SignIn;
        }
        let is_current = parts.completes("current-password");
        let signs_up = parts.asks_for_details() || form.nodes(snapshot).any(|(_, node)| asks_for_more(node));
        if sets_password || (signs_up && form.password.is_some() && !is_current) {
            return Self::Other;
        }
        let declared = match form.stage {
            Stage::NameAndPassword => parts.completes("username") && is_current,
            Stage::Name => parts.completes("username"),
            Stage::Code => parts.main().any(|entry| entry.asks != Asks::Text),
            Stage::Password => false,
        };
        let account_page = own_mark == Some(Mark::AccountPage) || (page_mark == Some(Mark::AccountPage) && !declared);
        match form.stage {
            Stage::Code if declared => Self::Likely,
            _ if account_page => Self::Doubtful,
            _ if declared => Self::Likely,
            Stage::Name if parts.main().all(|entry| entry.name_likeness() == 0) => Self::Doubtful,
            Stage::NameAndPassword if parts.extras.is_empty() || is_current => Self::Likely,
            _ => Self::Possible,
        }
    }
}

/// What the heading just above the form says, unless it says two things, as "Sign in or register" does.
fn heading_mark(form: &Form, snapshot: &Snapshot) -> Option<Mark> {
    let mut above = snapshot.nodes.get(..form.span.start)?.iter().rev().take(HEADING_REACH);
    let words = Words::of(&above.find(|node| node.role == "heading")?.name);
    words.mark().filter(|_| words.is_of_one_mind())
}

/// Whether the node is a control that sign-up forms have and sign-in forms don't.
fn asks_for_more(node: &Node) -> bool {
    let kind = node.field.as_ref().map_or("", |field| &field.kind);
    matches!(kind, "textarea" | "file" | "date") || (kind == "checkbox" && node.states.required)
}
