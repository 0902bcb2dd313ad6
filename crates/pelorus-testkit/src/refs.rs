//! Finds refs in snapshot text as a reader would, apart from the parser under test.

/// The ref of every line that holds `needle`, in order. Lines without a ref are passed over.
pub fn refs_on_lines_with(text: &str, needle: &str) -> Vec<String> {
    text.lines()
        .filter(|line| line.contains(needle))
        .filter_map(|line| Some(line.rsplit_once("[ref=")?.1.split_once(']')?.0.to_owned()))
        .collect()
}

/// The ref of the first line that holds `needle`, such as `button "Save"`.
#[track_caller]
pub fn find_ref(text: &str, needle: &str) -> String {
    let Some(found) = refs_on_lines_with(text, needle).into_iter().next() else {
        panic!("no line with a ref holds `{needle}` in:\n{text}");
    };
    found
}
