//! The shape of a snapshot, worked out once: parents, sections, titles and look-alikes.

mod describe;
mod surroundings;

use std::{borrow::Cow, ops::Range, sync::OnceLock};

use rustc_hash::FxHashMap;
use url::Url;

use crate::{Node, Role, Snapshot};

/// Ancestors beyond this many say nothing about a node, and cost time on a deep page.
const FARTHEST_ANCESTOR: usize = 60;

/// How far into an element with no name its text is read.
const TITLE_NODES: usize = 12;

/// A wrapper of at most this many nodes, such as a heading with its subtitle, is read as one line.
const SMALL_WRAPPER: usize = 6;

/// The controls, grouped by role and title, and each one's group.
type Groups = (Vec<Vec<usize>>, Vec<Option<usize>>);

/// A snapshot as a person reads it: what each node is called, and where it stands. Nodes are named by their position.
pub struct Layout<'a> {
    /// The nodes of the snapshot.
    pub nodes: &'a [Node],
    url: &'a str,
    parents: Vec<Option<usize>>,
    ends: Vec<usize>,
    /// The heading that each node stands under.
    headings: Vec<Option<usize>>,
    titles: Vec<Cow<'a, str>>,
    /// Most diffs need none.
    look_alikes: OnceLock<Groups>,
    /// The parts of each numbered row, by its grid and its number.
    row_parts: OnceLock<FxHashMap<(usize, u32), Vec<usize>>>,
    /// One article is the page's content. Several are the items of a feed.
    has_feed: bool,
    /// The page's `main`.
    main: Option<usize>,
}

impl<'a> Layout<'a> {
    /// Works out the shape of `snapshot`.
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let nodes = &snapshot.nodes[..];
        let parents = snapshot.parents();
        let ends = Snapshot::ends(&parents);
        let has_feed = nodes.iter().filter(|node| node.role == Role::Article).count() > 1;
        let main = nodes.iter().position(|node| node.role == Role::Main);
        let (headings, titles, look_alikes, row_parts) = Default::default();
        let mut layout =
            Self { nodes, url: &snapshot.url, parents, ends, headings, titles, look_alikes, row_parts, has_feed, main };
        layout.headings = layout.find_headings();
        layout.titles = (0..nodes.len()).map(|position| layout.find_title(position)).collect();
        layout
    }

    /// The node's role.
    pub fn role(&self, position: usize) -> Role {
        self.nodes[position].role
    }

    /// What a person would call the node: its name, else the text in it or beside it.
    pub fn title(&self, position: usize) -> &str {
        &self.titles[position]
    }

    /// The node's parent.
    pub fn parent(&self, position: usize) -> Option<usize> {
        self.parents[position]
    }

    /// The node's ancestors, nearest first.
    pub fn ancestors(&self, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parents[position], |above| self.parents[*above]).take(FARTHEST_ANCESTOR)
    }

    /// The node and its descendants.
    pub fn subtree(&self, position: usize) -> Range<usize> {
        position..self.ends[position]
    }

    /// The node's descendants.
    pub fn descendants(&self, position: usize) -> Range<usize> {
        position + 1..self.ends[position]
    }

    /// The children of the node's parent, itself among them.
    pub fn siblings(&self, position: usize) -> impl Iterator<Item = usize> {
        let all = self.parents[position].map_or(0..0, |parent| self.descendants(parent));
        std::iter::successors(Some(all.start), |at| self.ends.get(*at).copied()).take_while(move |at| *at < all.end)
    }

    /// The positions in `range`, less the options of native drop-downs.
    pub(crate) fn outside_selects(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let next = |at: &usize| Some(if self.nodes.get(*at)?.is_native_select() { self.ends[*at] } else { at + 1 });
        std::iter::successors(Some(range.start), next).take_while(move |at| *at < range.end)
    }

    /// A heading and all that stands under it.
    pub fn section(&self, heading: usize) -> Range<usize> {
        let is_under = |at: &usize| self.headings(*at).any(|above| above == heading);
        let end = (self.ends[heading]..self.nodes.len()).find(|at| !is_under(at));
        heading..end.unwrap_or(self.nodes.len())
    }

    /// The headings that the node stands under, nearest first.
    pub fn headings(&self, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.headings[position], |heading| self.headings[*heading])
    }

    /// The controls with this one's role and title, itself included, in page order.
    pub fn look_alikes(&self, position: usize) -> &[usize] {
        let (groups, group_of) = self.look_alikes.get_or_init(|| self.find_look_alikes());
        group_of[position].map_or(&[], |group| &groups[group])
    }

    /// The native drop-down or list that this node is an option of.
    pub fn select_of(&self, position: usize) -> Option<usize> {
        let option = &self.nodes[position];
        if option.role != Role::Option {
            return None;
        }
        self.ancestors(position).take(2).find(|above| {
            let node = &self.nodes[*above];
            node.is_native_select()
                || node.role == Role::Combobox
                || (node.role == Role::Listbox && option.reference.is_none())
        })
    }

    /// Whether two controls are links to one address, and so as good as each other.
    pub fn lead_to_one_place(&self, one: usize, other: usize) -> bool {
        let is_real = |url: &&String| !(url.is_empty() || url.ends_with(['#', '!']) || url.starts_with("javascript:"));
        self.nodes[one].url.as_ref().filter(is_real).is_some_and(|url| self.nodes[other].url.as_ref() == Some(url))
    }

    /// Whether the node is a link to the page that is shown, or to that page without its query.
    pub fn leads_here(&self, position: usize) -> bool {
        let node = &self.nodes[position];
        let is_here = |link: &str| {
            let mut here = Url::parse(self.url).ok()?;
            let there = here.join(link).ok()?;
            if there.query().is_none() {
                here.set_query(None);
            }
            Some(here == there)
        };
        node.leads_away() && node.url.as_deref().and_then(is_here).unwrap_or(false)
    }

    fn find_headings(&self) -> Vec<Option<usize>> {
        let level = |position: usize| self.nodes[position].states.level.unwrap_or(2);
        let mut open: Vec<(usize, usize)> = Vec::new();
        let heading_of = |position: usize| {
            let is_heading = self.role(position) == Role::Heading;
            let is_over = |(heading, end): &mut (usize, usize)| {
                *end <= position || (is_heading && level(*heading) >= level(position))
            };
            while open.pop_if(is_over).is_some() {}
            let heading = open.last().map(|(heading, _)| *heading);
            if is_heading {
                open.push((position, self.end_of_section(position)));
            }
            heading
        };
        (0..self.nodes.len()).map(heading_of).collect()
    }

    /// A heading governs the rest of its parent, not counting small wrappers that open a larger one.
    fn end_of_section(&self, heading: usize) -> usize {
        let is_wrapper = |position: &usize| {
            matches!(self.role(*position), Role::Generic | Role::Link | Role::Button | Role::Banner | Role::Caption)
                && self.subtree(*position).len() <= SMALL_WRAPPER
                && (self.role(*position) != Role::Generic || self.parents[*position] == position.checked_sub(1))
        };
        let end =
            self.ancestors(heading).find(|above| !is_wrapper(above)).map_or(self.nodes.len(), |above| self.ends[above]);
        self.nodes[heading].section_length.map_or(end, |length| end.min(heading + 1 + length as usize))
    }

    fn find_title(&self, position: usize) -> Cow<'a, str> {
        let node = &self.nodes[position];
        if !node.name.is_empty() || !(node.is_interactive() || node.role == Role::Heading) {
            return node.name.as_str().into();
        }
        let takes_value = node.role.is_field() || node.role == Role::Listbox;
        let inside = self.subtree(position).skip(1).take(if takes_value { 0 } else { TITLE_NODES });
        let texts: Vec<&str> = inside.map(|at| self.nodes[at].name.as_str()).filter(|text| !text.is_empty()).collect();
        if !texts.is_empty() {
            return texts.join(" ").into();
        }
        let beside = || {
            if takes_value {
                self.text_before(position)
            } else if node.role.is_checkable() {
                self.text_after(position)
            } else {
                None
            }
        };
        let own = node.label.as_deref().or_else(|| beside().map(|text| self.nodes[text].name.as_str()));
        // A sentence above a field is the page's prose, and its words may be about anything.
        let is_prose = |text: &str| takes_value && text.ends_with('.') && text.split(' ').count() > 3;
        own.filter(|text| !is_prose(text)).or(node.placeholder.as_deref()).unwrap_or_default().into()
    }

    /// The text that directly precedes the node, wrappers aside.
    pub fn text_before(&self, position: usize) -> Option<usize> {
        let text = self.first_text((position.saturating_sub(4)..position).rev())?;
        // Text that ends a link or a cell of the row above belongs there.
        let mut apart = self.ancestors(text).take_while(|above| !self.subtree(*above).contains(&position));
        apart.all(|above| !self.nodes[above].is_interactive() && !self.is_item(above)).then_some(text)
    }

    /// The text that directly follows the node, within its parent.
    pub fn text_after(&self, position: usize) -> Option<usize> {
        let within = self.parents[position].map_or(self.nodes.len(), |parent| self.ends[parent]);
        self.first_text((self.ends[position]..within).take(3))
    }

    fn first_text(&self, mut positions: impl Iterator<Item = usize>) -> Option<usize> {
        let said = positions.find(|at| !self.nodes[*at].name.is_empty() || self.nodes[*at].is_interactive())?;
        (self.nodes[said].is_text() || matches!(self.role(said), Role::Cell | Role::RowHeader)).then_some(said)
    }

    fn find_look_alikes(&self) -> Groups {
        let mut numbers = FxHashMap::default();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let group_of = |position: usize| {
            self.nodes[position].is_interactive().then(|| {
                let group = *numbers.entry((self.role(position), self.title(position))).or_insert(groups.len());
                groups.resize_with(numbers.len(), Vec::new);
                groups[group].push(position);
                group
            })
        };
        let group_of = (0..self.nodes.len()).map(group_of).collect();
        (groups, group_of)
    }
}
