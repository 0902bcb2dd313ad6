//! The controls that some words could mean.

use pelorus_aria::{Layout, Role};
use pelorus_core::Use;

use super::{
    abstention::Abstention,
    aliases::{Name, Source, names_of, spelling, without_count},
    selection::SelectionBar,
    vocabulary::words_of,
};
use crate::page::words;

/// How many controls an error offers in place of one that is absent.
const MOST_OFFERED: usize = 3;

pub(super) struct Candidates<'a> {
    pub layout: &'a Layout<'a>,
    pub controls: Vec<(usize, Vec<Name<'a>>)>,
    selection: Option<SelectionBar>,
}

impl<'a> Candidates<'a> {
    /// The nodes that `suits` accepts, but for those that a modal dialog covers.
    pub fn new(layout: &'a Layout<'a>, suits: impl Fn(usize) -> bool) -> Self {
        Self::among(layout, |at| !layout.nodes[at].is_covered && suits(at))
    }

    /// The controls that a modal dialog covers.
    pub fn covered(layout: &'a Layout<'a>) -> Self {
        Self::among(layout, |at| layout.nodes[at].is_covered && layout.nodes[at].is_interactive())
    }

    fn among(layout: &'a Layout<'a>, is_wanted: impl Fn(usize) -> bool) -> Self {
        let controls = (0..layout.nodes.len()).filter(|at| is_wanted(*at) && !layout.wraps_page(*at));
        let selection = SelectionBar::of(layout);
        let with_names = |at: usize| {
            let mut names = names_of(layout, at);
            let is_for_all = selection.as_ref().is_some_and(|bar| bar.box_for_all() == at);
            names.extend(is_for_all.then(|| Name::new("select all", Source::Caption)));
            (at, names)
        };
        Self { layout, controls: controls.map(with_names).collect(), selection }
    }

    /// The control that has this very name, if any has. A name to the letter beats one in other capitals or punctuation.
    pub fn named_exactly(&self, text: &str, purpose: Use) -> Option<Result<usize, Abstention>> {
        let (layout, said) = (self.layout, spelling(text));
        // "New" may well mean "+ New", but who writes the sign means the button that has it.
        let has_sign = text.contains(|letter: char| !letter.is_alphanumeric() && letter != ' ');
        let rank = |(at, names): &(usize, Vec<Name<'_>>)| {
            let alike = names.iter().filter(|name| name.words == said && !said.is_empty());
            let (source, is_respelled) =
                alike.map(|name| (name.source, !name.text.eq_ignore_ascii_case(text))).min()?;
            let node = &layout.nodes[*at];
            let is_drop_down = matches!(node.role, Role::Combobox | Role::Listbox)
                || node.states.expanded.is_some()
                || layout.looks_like_drop_down(*at);
            Some(match purpose {
                // A drop-down under the caption "Labels" is meant before a link of that name.
                Use::Select if is_drop_down => ((0, source.min(Source::Uncounted), false), *at),
                Use::Select if source == Source::Cell => return None,
                Use::Select => ((1, source, is_respelled), *at),
                // People seldom mean to click a field.
                Use::Press if source == Source::Own => {
                    ((u8::from(node.role.is_field()), source, is_respelled && has_sign), *at)
                }
                Use::Press => ((1, source, false), *at),
                _ => ((0, source, is_respelled), *at),
            })
        };
        let ranked: Vec<_> = self.controls.iter().filter_map(rank).collect();
        // What has just been opened is what a person looks at, however its name is dressed.
        let in_front = self.in_front(ranked.iter().map(|(_, at)| *at).collect());
        let ranked: Vec<_> = ranked.into_iter().filter(|(_, at)| in_front.binary_search(at).is_ok()).collect();
        let best = ranked.iter().map(|(rank, _)| *rank).min()?;
        let mut found: Vec<usize> = ranked.iter().filter(|(rank, _)| *rank == best).map(|(_, at)| *at).collect();
        if purpose == Use::Press && found.iter().all(|at| is_site_wide(layout, *at)) {
            found.extend(counted_tab(layout, ranked.iter().map(|(_, at)| *at)));
            found.sort_unstable();
        }
        Some(self.sole(found))
    }

    /// The one control that a list of rivals would call `NAME in PLACE`: it is in that section, and in none of its rows.
    pub fn listed_as(&self, text: &str) -> Option<usize> {
        let (name, place) = text.split_once(" in ")?;
        let (name, place) = (spelling(name), words_of(place));
        let is_listed_so = |(at, names): &&(usize, Vec<Name<'_>>)| {
            let section = || self.layout.named_sections(*at).next().map(|section| self.layout.title(section));
            let is_in_row = || {
                self.layout
                    .whereabouts(*at)
                    .zip(section())
                    .is_none_or(|(own, section)| !section.starts_with(own.trim_end_matches('…')))
            };
            names.iter().any(|own| own.words == name)
                && section().is_some_and(|title| words_of(title).starts_with(&place))
                && !is_in_row()
        };
        let mut found = self.controls.iter().filter(is_listed_so);
        found.next().filter(|_| found.next().is_none()).map(|(at, _)| *at)
    }

    /// Of equal matches, those in an open menu, a modal dialog or the bar of the ticked rows, if any are.
    pub fn in_front(&self, mut positions: Vec<usize>) -> Vec<usize> {
        let layout = self.layout;
        let layer =
            |at: &usize| (layout.nodes[*at].is_popup, layout.ancestors(*at).any(|above| layout.nodes[above].modal));
        let front = positions.iter().map(layer).max().unwrap_or_default();
        positions.retain(|at| layer(at) == front);
        // The options of a native select show only once it is opened.
        let is_unseen =
            |at: &usize| layout.select_of(*at).is_some_and(|select| layout.nodes[select].is_native_select());
        if positions.iter().any(|at| layout.role(*at) == Role::Option && !is_unseen(at)) {
            positions.retain(|at| !is_unseen(at));
        }
        let for_ticked_rows = self.selection.as_ref().and_then(|bar| bar.command_among(layout, &positions));
        for_ticked_rows.map_or(positions, |command| vec![command])
    }

    /// The one control that these come to: links to one address are one, and so are a control and its wrapper.
    pub fn sole(&self, mut positions: Vec<usize>) -> Result<usize, Abstention> {
        let layout = self.layout;
        let all = positions.clone();
        positions.retain(|outer| {
            let next = all.get(all.partition_point(|at| at <= outer));
            let wraps = next.is_some_and(|inner| layout.descendants(*outer).contains(inner));
            !wraps || layout.role(*outer).is_control()
        });
        // Beside the button that sends a form, a link to that very form is not meant.
        let sends = |at: &usize| layout.nodes[*at].sends_form();
        if positions.iter().any(sends) {
            positions.retain(|at| !layout.leads_here(*at));
        }
        let first = *positions.first().ok_or(Abstention::NoMatch)?;
        positions.retain(|at| {
            *at == first
                || !(layout.lead_to_one_place(first, *at)
                    || layout.descendants(first).contains(at) && !layout.role(*at).is_control())
        });
        if positions.len() == 1 { Ok(first) } else { Err(Abstention::Ambiguous(layout.list(&positions))) }
    }

    /// The controls whose names share most words with `text`, one of each name.
    pub fn closest(&self, text: &str) -> Vec<usize> {
        let said = words_of(text);
        let stems: Vec<&str> =
            said.iter().filter(|word| !words::is_filler(word)).map(|word| words::stem(word)).collect();
        let shared = |name: &Name<'_>| {
            let count = stems.iter().filter(|stem| name.words.iter().any(|word| words::stem(word) == **stem)).count();
            (count * 100).saturating_sub(name.words.len().min(99))
        };
        let is_first = |at: usize| self.layout.look_alikes(at).first().is_none_or(|first| *first == at);
        let scored = self
            .controls
            .iter()
            .filter(|(at, _)| is_first(*at) && !self.layout.is_pane(*at))
            .filter_map(|(at, names)| Some((names.iter().map(shared).max()?, *at)));
        let mut scored: Vec<_> = scored.filter(|(score, _)| *score > 0).collect();
        scored.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
        scored.into_iter().take(MOST_OFFERED).map(|(_, at)| at).collect()
    }
}

/// Whether the node is in a bar that stands outside the page's own content.
fn is_site_wide(layout: &Layout<'_>, position: usize) -> bool {
    let around = || layout.ancestors(position).map(|above| layout.role(above));
    around().any(Role::is_page_chrome) && !around().any(|role| role == Role::Main)
}

/// The tab "Issues 5" of a project, which is as much "Issues" as the site's link of that name. Several are a series.
fn counted_tab(layout: &Layout<'_>, alike: impl Iterator<Item = usize>) -> Option<usize> {
    let mut tabs = alike.filter(|at| {
        let around = || layout.ancestors(*at).map(|above| layout.role(above));
        matches!(layout.role(*at), Role::Link | Role::Tab)
            && without_count(layout.title(*at)).is_some()
            && around().any(|role| role == Role::Main)
            && !around().any(|role| role == Role::Row)
    });
    tabs.next().filter(|_| tabs.next().is_none())
}
