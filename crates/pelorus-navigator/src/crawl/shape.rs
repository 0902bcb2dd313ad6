//! The shape of an address, which `/orders/1` and `/orders/2` share.

use std::collections::{HashMap, HashSet};

use super::address::{Address, HASH, is_id};

/// A page's content that links to more siblings than this is a list of records, whatever they are called.
const MOST_SIBLINGS: usize = 20;

/// Parameters by which one script serves different pages.
const ROUTING: &[&str] = &[
    "page",
    "p",
    "view",
    "action",
    "do",
    "controller",
    "module",
    "mod",
    "route",
    "r",
    "section",
    "tab",
    "screen",
    "option",
    "path",
    "post_type",
];

/// What a crawl has learnt of where a site's addresses have names of records.
#[derive(Debug, Default)]
pub(super) struct Shapes {
    /// The shapes whose next segment is the name of a record.
    lists: HashSet<String>,
    /// The shapes that the site's navigation links to. Each is a page of its own, even among the records of a list.
    sections: HashSet<String>,
}

impl Shapes {
    /// Learns from the links of one page, each with whether it is part of the navigation.
    pub fn learn<'a>(&mut self, links: impl IntoIterator<Item = (&'a Address, bool)>) {
        let mut children: HashMap<String, HashSet<&str>> = HashMap::new();
        for (address, is_navigation) in links {
            let mut shape = address.origin.clone();
            for (position, segment) in address.segments.iter().enumerate() {
                if is_navigation {
                    self.sections.insert(format!("{shape}/{}", generalise(segment)));
                } else if position > 0 && !shape.ends_with(HASH) && generalise(segment) == *segment {
                    children.entry(shape.clone()).or_default().insert(segment);
                }
                self.extend(&mut shape, segment);
            }
        }
        self.lists
            .extend(children.into_iter().filter(|(_, names)| names.len() > MOST_SIBLINGS).map(|(shape, _)| shape));
    }

    /// All the ways to filter, sort and page one path have one shape, since their combinations never end.
    pub fn of(&self, address: &Address, is_navigation: bool) -> String {
        let mut shape = address.origin.clone();
        for segment in &address.segments {
            self.extend(&mut shape, segment);
        }
        let routes = |(name, value): &&(String, String)| {
            (ROUTING.contains(&name.as_str()) || (is_navigation && address.query.len() == 1))
                && generalise(value) == *value
        };
        let (routing, other): (Vec<_>, Vec<_>) = address.query.iter().partition(routes);
        shape.extend(routing.into_iter().flat_map(|(name, value)| ["?", name, "=", value]));
        if other.is_empty() { shape } else { shape + "?*" }
    }

    fn extend(&self, shape: &mut String, segment: &str) {
        let (is_list, start) = (self.lists.contains(shape), shape.len() + 1);
        shape.extend(["/", &generalise(segment)]);
        if is_list && !self.sections.contains(shape) {
            shape.replace_range(start.., "*");
        }
    }
}

/// A segment with `*` for what varies from one record to the next.
fn generalise(segment: &str) -> String {
    if is_id(segment) {
        return "*".to_owned();
    }
    let mut letters: Vec<char> = segment.chars().map(|it| if it.is_ascii_digit() { '*' } else { it }).collect();
    letters.dedup_by(|next, last| *next == '*' && *last == '*');
    letters.into_iter().collect()
}
