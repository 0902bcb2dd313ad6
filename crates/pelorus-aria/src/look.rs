//! How a control is drawn, as far as that can mark a state that no attribute declares.

/// The marks of a control. A change of them is a change of the page, although its line reads the same.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// Its classes and inline styles, or the formatting and selection in an editor, each ended by a line break.
    pub(crate) marks: String,
    /// A hash of the marks and the visibility of what it holds, such as an icon.
    pub(crate) inner: u64,
}

impl Look {
    /// How it differs from an `earlier` one, if it does.
    pub(crate) fn difference(&self, earlier: &Self) -> Option<String> {
        let lacking = |these: &Self, those: &Self| -> Vec<String> {
            these
                .marks
                .lines()
                .filter(|mark| !those.marks.lines().any(|other| other == *mark))
                .map(str::to_owned)
                .collect()
        };
        let (gained, lost) = (lacking(self, earlier).join(" "), lacking(earlier, self).join(" "));
        match (gained.is_empty(), lost.is_empty()) {
            _ if self == earlier => None,
            (true, true) => Some("looks different".to_owned()),
            (false, true) => Some(format!("now with {gained}")),
            (true, false) => Some(format!("now without {lost}")),
            (false, false) => Some(format!("now with {gained}, without {lost}")),
        }
    }
}
