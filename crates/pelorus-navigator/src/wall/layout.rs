//! How much a page holds, and where.

use std::ops::Range;

use pelorus_aria::{Node, Snapshot};

use super::{Form, Purpose, forms, markup::Words};

/// The landmarks that frame every page of a site.
const FRAMING: &[&str] = &["banner", "navigation", "complementary", "contentinfo", "menu", "menubar"];

// Amounts of text, in bytes.
const NEXT_TO_NOTHING: usize = 25;
const A_SENTENCE: usize = 80;
const A_FEW_LINES: usize = 200;
const A_SIDE_PANEL: usize = 500;
const A_PAGE_OF_TERMS: usize = 1500;

/// Whether a page looks as if it has arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fullness {
    /// Nothing at all.
    Empty,
    /// A spinner or the like, and little else.
    Busy,
    /// A phrase that may be all there is, or may stand in for what is coming.
    Sparse,
    Full,
}

/// The nodes outside the site's framing, with their positions.
pub(super) fn content(snapshot: &Snapshot) -> impl Iterator<Item = (usize, &Node)> {
    let mut framing_depth = None;
    snapshot.nodes.iter().enumerate().filter(move |(_, node)| {
        framing_depth = framing_depth.filter(|depth| node.depth > *depth);
        if framing_depth.is_none() && FRAMING.contains(&node.role.as_ref()) {
            framing_depth = Some(node.depth);
        }
        framing_depth.is_none() && node.role != Node::ROOT
    })
}

/// Links weigh half, since sites without landmarks frame their pages with them.
fn weight(node: &Node) -> usize {
    match node.role.as_ref() {
        "option" => 0,
        "link" => node.name.len() / 2,
        _ => node.name.len(),
    }
}

fn holds_less_than(snapshot: &Snapshot, limit: usize, counts: impl Fn(usize) -> bool) -> bool {
    let mut total = 0;
    content(snapshot).filter(|(position, _)| counts(*position)).all(|(_, node)| {
        total += weight(node);
        total < limit
    })
}

pub(crate) fn fullness(snapshot: &Snapshot) -> Fullness {
    let is_spinner = |node: &Node| {
        let trails_off =
            node.name.ends_with('…') || node.name.ends_with("...") || node.name.eq_ignore_ascii_case("loading");
        // A frame is busy if it hangs, which says nothing of the page around it.
        (node.states.busy && node.role != "iframe")
            || (node.role == "progressbar" && node.value.is_none())
            || (trails_off && node.reference.is_none())
    };
    let is_a_phrase = || {
        let has_heading = content(snapshot).any(|(_, node)| node.role == "heading");
        holds_less_than(snapshot, if has_heading { NEXT_TO_NOTHING } else { A_SENTENCE }, |_| true)
    };
    if snapshot.nodes.iter().all(|node| node.role == Node::ROOT) {
        Fullness::Empty
    } else if holds_less_than(snapshot, A_FEW_LINES, |_| true) && content(snapshot).any(|(_, node)| is_spinner(node))
        || is_a_bare_frame(snapshot)
    {
        Fullness::Busy
    } else if is_a_phrase() && !asks_something(snapshot) {
        Fullness::Sparse
    } else {
        Fullness::Full
    }
}

/// Whether there is only the framing of an application, and a link that skips to nothing yet.
fn is_a_bare_frame(snapshot: &Snapshot) -> bool {
    let skips = |node: &Node| node.url.as_ref().is_some_and(|url| url.len() > 1 && url.starts_with('#'));
    let shown = || content(snapshot).map(|(_, node)| node).filter(|node| !matches!(&*node.role, "main" | "iframe"));
    shown().next().is_some() && shown().all(skips) && snapshot.nodes.iter().any(|node| FRAMING.contains(&&*node.role))
}

/// Whether the page's content has a field or a button.
pub(crate) fn asks_something(snapshot: &Snapshot) -> bool {
    content(snapshot).any(|(_, node)| node.reference.is_some() && (node.field.is_some() || node.role == "button"))
}

/// Whether the page has a way to sign out, and so is shown to someone who has signed in.
pub(crate) fn offers_sign_out(snapshot: &Snapshot) -> bool {
    has_sign_out(snapshot) && !is_locked(snapshot)
}

/// An application may draw its whole frame, and then mask it until someone signs in.
pub(crate) fn masks_sign_out(snapshot: &Snapshot) -> bool {
    has_sign_out(snapshot) && is_locked(snapshot)
}

fn is_locked(snapshot: &Snapshot) -> bool {
    let says_so = |form: &Form| Words::of(form.button_name(snapshot)).only_ask_to_sign_in();
    let locks = |form: &Form| form.purpose == Purpose::SignIn && says_so(form) && is_over_mask(snapshot, &form.span);
    // Hardly any page has a mask, and its forms are dearer to read.
    is_over_mask(snapshot, &(0..snapshot.nodes.len())) && forms(snapshot).iter().any(locks)
}

fn has_sign_out(snapshot: &Snapshot) -> bool {
    let mut controls =
        snapshot.nodes.iter().filter(|node| matches!(node.role.as_ref(), "link" | "button" | "menuitem"));
    controls.any(|node| {
        let address = node.url.as_deref().or(node.field.as_ref().map(|field| field.form_action.as_str()));
        // A return address in the query may name any page.
        let address = address.and_then(|address| address.split(['&', '%']).next());
        let short_name = Some(node.name.as_str()).filter(|name| name.len() < 20);
        address.into_iter().chain(short_name).any(|text| Words::of(text).sign_out())
    })
}

fn is_over_mask(snapshot: &Snapshot, span: &Range<usize>) -> bool {
    let mut fields = snapshot.nodes.get(span.clone()).into_iter().flatten().filter_map(|node| node.field.as_ref());
    fields.any(|field| field.over_mask)
}

/// Whether the page says no more than a few sentences.
pub(super) fn is_a_notice(snapshot: &Snapshot) -> bool {
    holds_less_than(snapshot, A_SIDE_PANEL, |_| true)
}

/// Whether the page has no more text than a sign-in page has.
pub(super) fn is_short(snapshot: &Snapshot) -> bool {
    holds_less_than(snapshot, A_PAGE_OF_TERMS, |_| true)
}

/// Whether the page is mainly the form at `span`.
pub(super) fn is_mainly(snapshot: &Snapshot, span: &Range<usize>) -> bool {
    let roles: Vec<&str> = snapshot.ancestors(span.start).map(|above| snapshot.nodes[above].role.as_ref()).collect();
    if roles.iter().any(|role| role.ends_with("dialog")) || is_over_mask(snapshot, span) {
        return true;
    }
    let headings = || content(snapshot).filter(|(_, node)| node.role == "heading").map(|(position, _)| position);
    let (above, below) = (
        headings().take_while(|heading| *heading < span.start).last(),
        headings().find(|heading| *heading >= span.end),
    );
    let opens_content = |node: &Node| matches!(node.role.as_ref(), "main" | "article") || node.states.level == Some(1);
    let first_content = snapshot.nodes.iter().position(opens_content).or(below.filter(|_| above.is_none()));
    let in_header = above.is_none() && first_content.is_some_and(|first| first >= span.end);
    if in_header || roles.iter().any(|role| FRAMING.contains(role)) {
        return below.is_none() && holds_less_than(snapshot, NEXT_TO_NOTHING, |position| !span.contains(&position));
    }
    let section = above.unwrap_or_default()..below.unwrap_or(usize::MAX);
    is_short(snapshot) && holds_less_than(snapshot, A_SIDE_PANEL, |position| !section.contains(&position))
}
