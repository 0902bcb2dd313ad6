//! Finds a secret that a page shows cut short, in groups, or spread over several elements.

use std::ops::Range;

/// What stands for the part of a value that is left out.
const ELLIPSES: [&str; 4] = ["…", "...", "***", "•••"];
/// How many characters of a cut value must show. Fewer are a hint that the page means to give, and could be guessed.
const FEWEST_SHOWN: usize = 8;

/// The places in `text` that hold the start of `secret` before an ellipsis, or its end after one.
///
/// Only the outermost characters are compared, so that a caller can't go on to guess the rest one by one.
pub(super) fn cut(secret: &str, text: &str) -> Vec<Range<usize>> {
    let head = secret.char_indices().nth(FEWEST_SHOWN).map(|(end, _)| &secret[..end]);
    let tail = secret.char_indices().nth_back(FEWEST_SHOWN - 1).map(|(start, _)| &secret[start..]);
    let Some((head, tail)) = head.zip(tail) else { return Vec::new() };
    let starts = text.match_indices(head).filter_map(|(start, _)| {
        let near = &text[start..text.ceil_char_boundary(start + secret.len() + ELLIPSES[3].len())];
        Some(start..start + ELLIPSES.iter().filter_map(|mark| near.find(mark)).min()?)
    });
    let ends = text.match_indices(tail).filter_map(|(at, _)| {
        let end = at + tail.len();
        let from = text.floor_char_boundary(end.saturating_sub(secret.len() + ELLIPSES[3].len()));
        let after = |mark: &&str| Some(from + text[from..end].rfind(mark)? + mark.len());
        Some(ELLIPSES.iter().filter_map(after).max()?..end)
    });
    starts.chain(ends).filter(|place| place.len() < secret.len()).collect()
}

/// Puts `placeholder` where `secret` runs through these texts, with nothing but gaps in between.
pub(super) fn mask_spread(secret: &str, placeholder: &str, texts: &mut [&mut String]) {
    let is_kept = |letter: &char| !letter.is_whitespace() && *letter != '|';
    let wanted: String = secret.chars().filter(is_kept).collect();
    let joined: String = texts.iter().flat_map(|text| text.chars()).filter(is_kept).collect();
    let mut places = joined.match_indices(&wanted).map(|(start, _)| start..start + wanted.len()).peekable();
    let mut at = 0;
    for text in texts {
        if places.peek().is_none() {
            return;
        }
        for letter in std::mem::take(*text).chars() {
            match places.peek() {
                Some(place) if at == place.start && is_kept(&letter) => text.push_str(placeholder),
                Some(place) if at > place.start => {}
                _ => text.push(letter),
            }
            at += if is_kept(&letter) { letter.len_utf8() } else { 0 };
            places.next_if(|place| at == place.end);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECRET: &str = "neap-tide-7731-öre";

    #[test]
    fn a_start_or_an_end_counts_beside_an_ellipsis() {
        for (text, found) in [
            ("key neap-tide-77… expires", &["neap-tide-77"][..]),
            ("neap-tid*********", &["neap-tid"]),
            ("key ...e-7731-öre.", &["e-7731-öre"]),
            ("neap-tid...7731-öre", &["neap-tid", "7731-öre"]),
            ("neap-ti… and neap-tide tables", &[]),
        ] {
            assert_eq!(cut(SECRET, text).into_iter().map(|place| &text[place]).collect::<Vec<_>>(), found, "{text}");
        }
    }

    #[test]
    fn gaps_and_the_edges_of_texts_hide_nothing() {
        for (texts, masked) in [
            (&["Key: neap-", "tide-77", "31-öre and more", "next"][..], &["Key: *", "", " and more", "next"][..]),
            (&["neap -tid | e-77 31-ö re, neap-tide-7731- öre"], &["*, *"]),
            (&["neap-tide-", "or", "7731-öre"], &["neap-tide-", "or", "7731-öre"]),
        ] {
            let mut texts: Vec<String> = texts.iter().map(|text| (*text).to_owned()).collect();
            mask_spread(SECRET, "*", &mut texts.iter_mut().collect::<Vec<_>>());
            assert_eq!(texts, masked);
        }
    }
}
