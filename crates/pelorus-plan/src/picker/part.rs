//! Finds the part of a page that a caller wants to read or scroll.

use pelorus_aria::{Layout, Role};
use pelorus_core::Use;

use super::{
    abstention::Abstention,
    vocabulary::{Class, class_of, words_of},
};
use crate::page::words;

/// The heading, named container or landmark that `name` means, if it means any.
pub(super) fn part_of_page(name: &str, purpose: Use, layout: &Layout<'_>) -> Option<Result<usize, Abstention>> {
    let all = words_of(name);
    let said: Vec<&str> = all.iter().map(String::as_str).filter(|word| !words::is_filler(word)).collect();
    let roles_of = |word: &str| match (word, class_of(word)) {
        ("page", _) => Some(&[Role::Root][..]),
        ("main" | "content", _) => Some(&[Role::Main][..]),
        ("table" | "grid", _) => Some(&[Role::Table, Role::Grid, Role::TreeGrid][..]),
        ("menu", _) => Some(&[Role::Menu][..]),
        ("header", _) => Some(&[Role::Banner][..]),
        (_, Class::Landmark(roles) | Class::Part(roles)) => Some(roles),
        _ => None,
    };
    let is_part = |at: &usize| {
        let node = &layout.nodes[*at];
        let is_holder = node.role == Role::Heading || !layout.descendants(*at).is_empty();
        is_holder && !node.role.is_control() && !node.is_covered && (purpose == Use::Read || node.reference.is_some())
    };
    let parts = || (0..layout.nodes.len()).filter(is_part);
    let is_called = |at: usize, said: &[&str]| {
        let node = &layout.nodes[at];
        let own = if node.role == Role::Heading { layout.title(at) } else { &node.name };
        let opening =
            layout.nodes.get(at + 1).filter(|first| node.role == Role::Group && own.is_empty() && first.is_text());
        let names = [Some(own), node.label.as_deref(), opening.map(|text| &*text.name)]
            .into_iter()
            .flatten()
            .map(pelorus_aria::without_aside);
        node.role != Role::Root
            && !said.is_empty()
            && names.map(words_of).any(|name| {
                let words: Vec<&str> = name.iter().map(String::as_str).filter(|word| !words::is_filler(word)).collect();
                // A heading may end with a count.
                words
                    .strip_prefix(said)
                    .is_some_and(|rest| matches!(rest, [] | [_] if rest.iter().all(|it| it.parse::<u32>().is_ok())))
            })
    };
    let mut found: Vec<usize> = parts().filter(|at| is_called(*at, &said)).collect();
    if let (true, Some((last, rest))) = (found.is_empty(), said.split_last()) {
        let roles = roles_of(last)?;
        found = parts()
            .filter(|at| is_called(*at, rest) || (rest.is_empty() && roles.contains(&layout.role(*at))))
            .collect();
    }
    // A section is named by the heading in it, and a box that scrolls by the heading that it opens with.
    if found.iter().any(|at| layout.nodes[*at].label.is_none()) {
        found.retain(|at| layout.nodes[*at].label.is_none());
    }
    let outermost = *found.first()?;
    found.retain(|at| !layout.descendants(outermost).contains(at));
    Some(if found.len() == 1 { Ok(outermost) } else { Err(Abstention::Ambiguous(layout.list(&found))) })
}

/// The one heading that has `name` among its words, or else the one plain text that is just that, and may head what follows.
pub(super) fn opening_text(name: &str, layout: &Layout<'_>) -> Option<usize> {
    let said = words_of(name);
    let having = |role: Role, fits: &dyn Fn(&[String]) -> bool| -> Vec<usize> {
        let is_shown = |at: &usize| layout.role(*at) == role && !layout.nodes[*at].is_covered && !said.is_empty();
        // The text of a row stands for that row.
        let is_apart = |at: &usize| role == Role::Heading || !layout.ancestors(*at).any(|above| layout.is_item(above));
        (0..layout.nodes.len())
            .filter(is_shown)
            .filter(|at| fits(&words_of(layout.title(*at))))
            .filter(is_apart)
            .collect()
    };
    let mut found = having(Role::Heading, &|own| own.windows(said.len()).any(|run| run == said));
    if found.is_empty() {
        found = having(Role::Text, &|own| own == said);
    }
    found.pop().filter(|_| found.is_empty())
}
