//! Keeps a long page or diff from flooding a terminal or an agent's context.

/// About 2,000 tokens.
const MOST_BYTES: usize = 8_000;

/// The start of `text`, in whole lines where they fit, and how to get the rest if there is more.
pub fn excerpt(text: &str) -> String {
    let (fits, beyond) = text.split_at(text.floor_char_boundary(MOST_BYTES));
    if beyond.trim().is_empty() {
        return text.to_owned();
    }
    let shown = fits.rsplit_once('\n').map_or(fits, |(whole_lines, _)| whole_lines);
    format!("{shown}\n# {} more lines; `snapshot` shows the whole page", beyond.lines().count())
}
