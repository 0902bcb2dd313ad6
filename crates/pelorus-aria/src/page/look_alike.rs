//! Tells controls of one role and name apart, by the row that each stands in.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{dom::Dom, element::Described, words};
use crate::{Role, node::BESIDE};

/// The most items in a row. Anything larger is a part of the page.
const LARGEST_ROW: usize = 150;
/// How many elements with no role must say the same word to be taken for the buttons of a list.
const FEWEST_ALIKE: usize = 3;
/// How many ancestors up a row that can be clicked may be.
const LEVELS: usize = 6;
/// How many characters of a row tell its controls apart.
const LONGEST_CONTEXT: usize = 160;

/// A control and its row: the largest element around it that holds none of its look-alikes.
pub(super) struct ControlRow {
    pub control: usize,
    pub row: usize,
    pub has_look_alikes: bool,
}

/// The rows of all elements that get a ref.
pub(super) fn places(dom: &Dom, described: &[Option<Box<Described>>]) -> Vec<ControlRow> {
    let node = |at: usize| described.get(at)?.as_ref().filter(|element| element.wants_ref).map(|element| &element.node);
    // A button with no role, such as "delete" in each row, has only its word for a name.
    let word = |at: usize| {
        let is_button = dom.end(at) == at + 2 && node(at)?.clickable && dom.is_words(at + 1);
        let is_free = || !dom.ancestors(at).take(LEVELS).any(|above| node(above).is_some_and(|it| it.clickable));
        (is_button && is_free()).then(|| dom[at + 1].data.trim())
    };
    // So has an icon, such as the pencil and the bin of each row, only its label.
    let icon = |at: usize| {
        let node = node(at).filter(|node| !node.role.is_field() && !node.role.is_checkable())?;
        node.label.as_deref()?.split(BESIDE).next()
    };
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    for text in (1..described.len()).flat_map(|at| [word(at), icon(at)]).flatten() {
        *uses.entry(text).or_default() += 1;
    }
    let mut kinds: FxHashMap<(Role, &str, Option<&str>), Vec<usize>> = FxHashMap::default();
    for at in 1..described.len() {
        let Some(node) = node(at) else { continue };
        let word = word(at).filter(|word| node.name.is_empty() && uses[word] >= FEWEST_ALIKE);
        // A label that is used once, and names no icon, may be just the text of the row.
        let icon = icon(at).filter(|icon| uses[icon] > 1 || node.label.as_deref() != Some(icon));
        kinds.entry((node.role, word.unwrap_or(&node.name), icon)).or_default().push(at);
    }
    let mut rows = Vec::new();
    for ((role, name, _), all) in kinds {
        let address = |at: usize| dom[at].attribute("href").filter(|href| !href.starts_with(['#', 'j']));
        // Links to one address do the same, wherever they stand.
        if role == Role::Link && address(all[0]).is_some() && all.iter().all(|at| address(*at) == address(all[0])) {
            continue;
        }
        for (index, &control) in all.iter().enumerate() {
            let neighbours = [index.checked_sub(1), Some(index + 1)].map(|index| all.get(index?).copied());
            let is_own = |above: &usize| {
                dom.end(*above) - above <= LARGEST_ROW
                    && !neighbours.iter().flatten().any(|other| dom.contains(*above, *other))
            };
            let mut around = dom.ancestors(control).take_while(is_own);
            let row = match all.len() {
                // What has text and no name is known by that text.
                _ if name.is_empty() && (control..dom.end(control)).take(LARGEST_ROW).any(|at| dom.is_words(at)) => {
                    None
                }
                1 => around.find(|above| matches!(dom[*above].tag(), "li" | "tr")),
                _ if neighbours.iter().flatten().any(|other| dom[*other].depth == dom[control].depth) => around.last(),
                // Its look-alikes belong to other things, so nothing but its own words bounds its row.
                _ => around
                    .find(|above| (*above..dom.end(*above)).any(|at| dom.is_words(at) && !dom.contains(control, at))),
            };
            rows.push(ControlRow { control, row: row.unwrap_or(control), has_look_alikes: all.len() > 1 });
        }
    }
    rows
}

/// The words of rows. Several controls often share one.
#[derive(Default)]
pub(super) struct Contexts(FxHashMap<usize, String>);

impl Contexts {
    /// The words of a row, less those of the control's name.
    pub fn of(&mut self, dom: &Dom, row: usize, name: &str) -> String {
        let text = self.0.entry(row).or_insert_with(|| words::shown_text(dom, row, LARGEST_ROW));
        let mut context = match text.split_once(name) {
            Some(("", rest) | (rest, "")) => rest.trim().to_owned(),
            Some((before, after)) => [before, after].concat(),
            None => text.clone(),
        };
        if context.len() > LONGEST_CONTEXT {
            context.truncate(context.char_indices().nth(LONGEST_CONTEXT).map_or(context.len(), |(end, _)| end));
        }
        context
    }
}

/// Whether a row now holds something else altogether, as against an edit of what it held.
pub(super) fn is_other_content(before: &str, after: &str) -> bool {
    let words = |text| {
        let words = str::split(text, |c: char| !c.is_alphanumeric());
        words.filter(|word| word.contains(char::is_alphabetic)).collect::<FxHashSet<&str>>()
    };
    let (before, after) = (words(before), words(after));
    !before.is_empty() && !after.is_empty() && before.is_disjoint(&after)
}
