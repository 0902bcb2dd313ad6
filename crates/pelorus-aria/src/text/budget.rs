//! Keeps text within a number of tokens.

use crate::{Node, Snapshot, SnapshotOptions, view::Shown};

/// The tokens kept back for the note on what was left out.
const NOTE_TOKENS: usize = 40;
/// The most bytes of text on one line of a snapshot that is read part by part.
const LONGEST_LINE: usize = 2000;

/// About how many tokens a model makes of `text`, erring on the high side.
///
/// A real tokenizer takes longer to load than a snapshot takes, and each provider has its own.
pub fn estimate_tokens(text: &str) -> usize {
    let class = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' => b'a',
        b'0'..=b'9' => b'0',
        b' ' => b' ',
        0x80.. => 0x80,
        _ => b'.',
    };
    let same_piece = |a: &u8, b: &u8| class(*a) == class(*b) && !(a.is_ascii_lowercase() && b.is_ascii_uppercase());
    let tokens = |piece: &[u8]| match piece.first().copied().map(class) {
        Some(b'a') if piece.get(1).is_some_and(u8::is_ascii_uppercase) => piece.len().div_ceil(2),
        Some(b'a') if piece.len() > 12 => piece.len().div_ceil(3),
        Some(b'a') => piece.len().div_ceil(5),
        Some(b'0') => piece.len().div_ceil(3),
        // One space goes with what follows it, unless that is a number.
        Some(b' ') => usize::from(piece.len() > 1),
        Some(0x80) => (piece.len() * 2).div_ceil(5),
        _ => piece.len().div_ceil(2),
    };
    let spaced_numbers = text.as_bytes().windows(2).filter(|pair| pair[0] == b' ' && pair[1].is_ascii_digit());
    text.as_bytes().chunk_by(same_piece).map(tokens).sum::<usize>() + spaced_numbers.count()
}

/// `text` in pieces of at most `longest` bytes, cut at spaces where it has them.
pub fn pieces(mut text: &str, longest: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let most = text.floor_char_boundary(longest);
        let end = text[..most].rfind(' ').filter(|_| most < text.len()).map_or(most, |space| space + 1);
        let piece;
        (piece, text) = text.split_at(end);
        (end > 0).then(|| piece.trim_end())
    })
}

/// The snapshot with each long text on several lines, if it has any and is read part by part.
/// The cuts do not depend on the limit, so an offset means the same under any.
pub(super) fn in_pieces(snapshot: &Snapshot, options: &SnapshotOptions) -> Option<Snapshot> {
    let is_long = |node: &Node| node.is_text() && node.name.len() > LONGEST_LINE;
    let is_paged = options.max_tokens.is_some() || options.offset > 0;
    (is_paged && snapshot.nodes.iter().any(is_long)).then(|| {
        let lines = |node: &Node| match node {
            long if is_long(long) => {
                pieces(&long.name, LONGEST_LINE).map(|text| Node::text(text, long.depth)).collect()
            }
            other => vec![other.clone()],
        };
        Snapshot { nodes: snapshot.nodes.iter().flat_map(lines).collect(), ..Snapshot::default() }
    })
}

/// What remains of `max_tokens`.
pub(super) struct Budget {
    remaining: Option<usize>,
    started: bool,
}

impl Budget {
    /// The budget after `spent` is written.
    pub fn new(options: &SnapshotOptions, spent: &str) -> Self {
        let remaining = options.max_tokens.map(|tokens| tokens.saturating_sub(NOTE_TOKENS + estimate_tokens(spent)));
        Self { remaining, started: false }
    }

    /// Whether `piece` fits. The first always does, so reading page by page gets to the end.
    pub fn admits(&mut self, piece: &str) -> bool {
        let Some(remaining) = &mut self.remaining else { return true };
        // Long words and deep indents are cheap in tokens, but some readers limit bytes as well.
        let cost = estimate_tokens(piece).max(piece.len().div_ceil(4));
        let fits = cost <= *remaining || !self.started;
        *remaining = remaining.saturating_sub(cost);
        self.started = true;
        fits
    }
}

/// Says what follows the first `written` nodes, and how to get it.
pub(super) fn left_out(view: &[Shown<'_>], written: usize) -> String {
    let controls = view.iter().skip(written).filter(|shown| shown.node.is_interactive()).count();
    format!(
        "Left out: {} more nodes, {controls} with refs. Go on with --offset {written}, or use --scope or --interactive.",
        view.len() - written
    )
}
