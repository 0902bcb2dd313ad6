//! Short pages on the way in: one that says to log in, one that tells of a mail, and an offer that can be put off.

use pelorus_aria::{Node, Role, Snapshot};

use super::{
    buttons::{caption, is_button},
    layout::{A_FEW_LINES, A_SIDE_PANEL, content, holds_less_than, is_short},
    vocabulary::Topic,
    words::{LOGIN, Words},
};

/// A longer caption is no "Remind me later".
const MOST_POSTPONING_WORDS: usize = 4;

/// How a page refers to mail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mention {
    None,
    /// It shows an address, which may only be the user name.
    Address,
    Word,
}

fn is_control(node: &Node) -> bool {
    is_button(node) || node.leads_away()
}

/// The texts of the page's content, with the labels of its fields and without its links and buttons.
fn prose(snapshot: &Snapshot) -> impl Iterator<Item = &str> {
    content(snapshot).filter(|(_, node)| !is_control(node)).map(|(_, node)| node.name.as_str())
}

/// Whether a short page tells of a mail. One that speaks of an authenticator or a password does not, since it may
/// only say "wrong email or password".
pub(crate) fn mention_of_mail(snapshot: &Snapshot) -> Mention {
    if !holds_less_than(snapshot, A_SIDE_PANEL) {
        return Mention::None;
    }
    let (addresses, others): (Vec<&str>, Vec<&str>) =
        prose(snapshot).flat_map(str::split_whitespace).partition(|word| word.contains('@'));
    let words = Words::of(&others.join(" "));
    let names_password = words.has(Topic::Password) && !words.has(Topic::OneTimeCode);
    if names_password || words.mentions("authenticator") {
        Mention::None
    } else if words.has(Topic::Mail) {
        Mention::Word
    } else if addresses.is_empty() {
        Mention::None
    } else {
        Mention::Address
    }
}

/// The position of the one control that puts off what a short page offers, such as "Not now".
pub(crate) fn postponing_control(snapshot: &Snapshot) -> Option<usize> {
    let postpones = |(position, node): &(usize, &Node)| {
        let said = Words::of(caption(snapshot, *position));
        // "Skip to content" leads to a place on the page.
        let stays =
            node.url.as_ref().is_some_and(|url| url.len() > 1 && url.starts_with('#') && !url.starts_with("#/"));
        said.has(Topic::Later) && said.len() <= MOST_POSTPONING_WORDS && !stays
    };
    let controls = content(snapshot).filter(|(_, node)| node.reference.is_some() && is_control(node));
    let mut found = is_short(snapshot).then_some(controls)?.filter(postpones);
    let (position, _) = found.next()?;
    found.next().is_none().then_some(position)
}

/// Whether the page is a few sentences under a heading that does nothing but ask to log in.
pub(super) fn is_headed_log_in(snapshot: &Snapshot) -> bool {
    let heading = content(snapshot).find(|(_, node)| node.role == Role::Heading);
    heading.is_some_and(|(_, heading)| Words::of(&heading.name).says_only(LOGIN))
        && holds_less_than(snapshot, A_SIDE_PANEL)
}

/// Whether the page's prose asks to log in, in so many words.
pub(super) fn asks_to_log_in(snapshot: &Snapshot) -> bool {
    prose(snapshot).map(Words::of).any(|words| words.asks_for(LOGIN) && !words.has(Topic::Help))
}

/// Whether the page is a short notice that may still be part of a login: it has an alert or a way back, or it speaks
/// of a mail, an approval or the login itself. Only the target can tell whether such a login got in.
pub(crate) fn may_be_part_of_login(snapshot: &Snapshot) -> bool {
    use Topic::{Authentication, Confirm, Grant, LocalLogin, Login, Password, SideIssue};
    let leads_back = |(position, node): (usize, &Node)| {
        let said = Words::of(caption(snapshot, position));
        node.role == Role::Alert
            || (is_control(node) && (said.declines() || said.has_any(&[SideIssue, Login, LocalLogin])))
    };
    let is_on_topic = |text| Words::of(text).has_any(&[Login, LocalLogin, Authentication, Confirm, Grant, Password]);
    mention_of_mail(snapshot) == Mention::Word
        || (holds_less_than(snapshot, A_FEW_LINES)
            && (content(snapshot).any(leads_back) || prose(snapshot).any(is_on_topic)))
}

/// Whether the page is a sentence or two that speak of logging in, as "Please log in to see this page" does.
pub(super) fn speaks_of_login(snapshot: &Snapshot) -> bool {
    if !holds_less_than(snapshot, A_FEW_LINES) {
        return false;
    }
    let words = Words::of(&prose(snapshot).collect::<Vec<_>>().join(" "));
    let is_in_sentence = |position: usize| {
        let is_text = |at: usize| snapshot.nodes.get(at).filter(|node| node.role == Role::Text);
        let goes_on =
            is_text(snapshot.descendants(position).end).is_some_and(|next| next.name.starts_with(char::is_lowercase));
        goes_on && is_text(position.saturating_sub(1)).is_some()
    };
    !words.has(Topic::Help) && (words.has_any(LOGIN) || login_controls(snapshot).any(is_in_sentence))
}

/// The positions of the links and buttons in the page's content that say "Log in" and no more.
pub(super) fn login_controls(snapshot: &Snapshot) -> impl Iterator<Item = usize> {
    let controls = content(snapshot).filter(|(_, node)| node.reference.is_some() && is_control(node));
    controls.map(|(position, _)| position).filter(|position| Words::of(caption(snapshot, *position)).says_only(LOGIN))
}

/// Whether the page's content has no other controls than for logging in, signing up and getting help, and is no
/// help page itself.
pub(super) fn offers_only_login(snapshot: &Snapshot) -> bool {
    let topics = [Topic::Login, Topic::LocalLogin, Topic::OtherBusiness, Topic::Help, Topic::Terms];
    let mut controls = content(snapshot).filter(|(_, node)| is_control(node) || node.role.is_field());
    controls.all(|(position, _)| Words::of(caption(snapshot, position)).has_any(&topics))
        && !prose(snapshot).any(|text| Words::of(text).has(Topic::Help))
}
