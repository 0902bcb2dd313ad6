//! Whether a page shows a text.

use crate::Snapshot;

/// In [`Snapshot::visible_text`], stands where two elements meet inside what would be one word, as in "Inbox19".
pub(crate) const SEAM: char = '\u{1f}';

/// What lies between two characters of a page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    Space,
    /// The edge of an element, which may or may not look like a space.
    Edge,
}

impl Snapshot {
    /// Whether a person can read these whole words on the page, however its markup splits them.
    ///
    /// An empty text is never shown. Neither is a name that only assistive technology gets, the page's title, or an
    /// option of a closed drop-down. Text that styles put out of sight is known for that only in a snapshot that was
    /// taken [for reading](crate::SnapshotOptions::for_reading).
    pub fn shows(&self, text: &str) -> bool {
        let from_file = || {
            self.nodes.iter().flat_map(|node| [&*node.name, "\n", node.value.as_deref().unwrap_or(""), "\n"]).collect()
        };
        let page: &String = if self.frames.is_empty() { &from_file() } else { &self.visible_text };
        // Styles may show in capitals what was not written so.
        holds_words(page, text) || (!text.contains(char::is_lowercase) && holds_words(&page.to_uppercase(), text))
    }

    /// Whether the text is anywhere in the page's names, values or text, also as a part of a word.
    pub fn mentions(&self, text: &str) -> bool {
        let squeeze = |text: &str| text.split_whitespace().collect::<String>();
        let parts = self.nodes.iter().flat_map(|node| [Some(&node.name), node.value.as_ref()]);
        let page: String = parts.flatten().map(|part| squeeze(part)).collect();
        let wanted = squeeze(text);
        let holds = |page: String| {
            page.contains(&wanted) || (!wanted.contains(char::is_lowercase) && page.to_uppercase().contains(&wanted))
        };
        holds(page) || holds(squeeze(&self.visible_text))
    }
}

/// The text without its gaps, and the gap before each of its bytes.
fn squeeze(text: &str) -> (String, Vec<Gap>) {
    let (mut squeezed, mut gaps, mut gap) =
        (String::with_capacity(text.len()), Vec::with_capacity(text.len()), Gap::None);
    for c in text.chars() {
        match c {
            '\n' | SEAM => gap = Gap::Edge,
            _ if c.is_whitespace() => gap = gap.max(Gap::Space),
            _ => {
                squeezed.push(c);
                gaps.push(std::mem::replace(&mut gap, Gap::None));
                gaps.resize(squeezed.len(), Gap::None);
            }
        }
    }
    (squeezed, gaps)
}

fn holds_words(page: &str, wanted: &str) -> bool {
    let ((page, gaps), (wanted, wanted_gaps)) = (squeeze(page), squeeze(wanted));
    let Some(first) = wanted.chars().next() else { return false };
    let is_in_word = |at: usize| {
        page[..at].chars().next_back().is_some_and(is_spaced_letter) && page[at..].starts_with(is_spaced_letter)
    };
    let is_edge = |at: usize| !is_in_word(at) || gaps[at] != Gap::None;
    let fits = |start: usize| {
        let is_spaced_alike = |offset: usize| match (gaps[start + offset], wanted_gaps[offset]) {
            (Gap::Edge, _) => true,
            (gap, wanted) => (gap == Gap::None) == (wanted == Gap::None) || !is_in_word(start + offset),
        };
        is_edge(start)
            && is_edge(start + wanted.len())
            && wanted.char_indices().skip(1).all(|(offset, _)| is_spaced_alike(offset))
    };
    let next = |from: usize| page[from..].find(&wanted).map(|found| from + found);
    std::iter::successors(next(0), |start| next(start + first.len_utf8())).any(fits)
}

/// Whether it is a letter or digit of a script that puts spaces between its words. Korean glues endings to them.
fn is_spaced_letter(c: char) -> bool {
    c.is_alphanumeric()
        && !matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{d7af}' | '\u{ff00}'..)
}
