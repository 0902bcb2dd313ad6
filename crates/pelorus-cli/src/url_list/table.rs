//! A CSV export with a column of addresses.

use std::net::Ipv4Addr;

use super::entry::{Entry, InvalidLine};

const DELIMITERS: [u8; 4] = *b"\t;,|";
/// The usual headings of such a column, the surest first.
const HEADINGS: [&str; 9] = ["url", "uri", "address", "loc", "href", "link", "page", "path", "route"];
/// How many rows are looked at to find the layout. An export may have a title and dates above its header.
const FIRST_ROWS: usize = 30;

struct Row {
    line: usize,
    cells: Vec<String>,
}

/// The addresses, or `None` if the text is no table. `is_named_csv` is whether the file's name says that it is one.
pub fn parse(text: &str, is_named_csv: bool) -> Result<Option<Vec<Entry>>, InvalidLine> {
    let first_rows =
        DELIMITERS.map(|delimiter| (delimiter, rows(text, delimiter).take(FIRST_ROWS).collect::<Vec<_>>()));
    for (delimiter, first) in &first_rows {
        if let Some(header) = first.iter().rposition(|row| row.cells.len() > 1 && is_header(row, first)) {
            return column(&first[header], &rows(text, *delimiter).skip(header + 1).collect::<Vec<_>>()).map(Some);
        }
    }
    // With one column, a comma is a part of the URL.
    let first: Vec<_> = rows(text, b'\t').take(FIRST_ROWS).collect();
    let is_heading = |row: &Row| match &row.cells[..] {
        [cell] if is_named_csv => is_header(row, &first) && !cell.bytes().any(|byte| DELIMITERS.contains(&byte)),
        [cell] => ["url", "urls"].contains(&&*cell.to_lowercase()),
        _ => false,
    };
    if let Some(header) = first.iter().rposition(is_heading) {
        return column(&first[header], &rows(text, b'\t').skip(header + 1).collect::<Vec<_>>()).map(Some);
    }
    for (delimiter, _) in first_rows.iter().filter(|(_, first)| has_columns(first)) {
        let all: Vec<_> = rows(text, *delimiter).collect();
        if !has_columns(&all) {
            continue;
        }
        let header = all.iter().take_while(|row| !row.has_address()).last();
        let data = all.get(all.iter().position(Row::has_address).unwrap_or_default()..).unwrap_or_default();
        if header.is_some() || is_named_csv || is_clearly_split(data, *delimiter, text)? {
            return column(header.unwrap_or(&Row { line: 1, cells: Vec::new() }), data).map(Some);
        }
    }
    Ok(None)
}

/// Those that have anything in them and are no comment.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Valid text and rows of any length leave the reader nothing to fail on.
    let rows = reader.from_reader(text.as_bytes()).into_records().flatten().map(|record| {
        // The position is that of any empty lines before the record.
        let (line, start) = record.position().map_or((0, 0), |position| (position.line(), position.byte()));
        let rest = usize::try_from(start).ok().and_then(|start| text.get(start..)).unwrap_or_default();
        let line = usize::try_from(line).unwrap_or_default() + rest.bytes().take_while(|byte| *byte == b'\n').count();
        // Quotes that follow a space are still there.
        Row { line, cells: record.iter().map(|cell| cell.trim_matches('"').to_owned()).collect() }
    });
    rows.filter(|row| {
        // A column of row numbers may be headed `#`.
        let is_comment = row.cell(0).starts_with('#') && row.cell(0) != "#";
        !is_comment && row.cells.iter().any(|cell| !cell.is_empty() && cell != "#")
    })
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn has_address(&self) -> bool {
        self.cells.iter().any(|cell| is_address(cell))
    }
}

/// Whether it names a column of addresses, and stands above them. One of those may come before it, in a title.
fn is_header(row: &Row, first: &[Row]) -> bool {
    let earlier = || first.iter().filter(|other| other.line < row.line);
    let is_data = |other: &Row| other.cells.len() >= row.cells.len() && other.has_address();
    row.cells.iter().any(|cell| rank(cell).is_some())
        && !row.has_address()
        && !earlier().any(is_data)
        && (first.iter().any(|other| other.line > row.line && other.has_address())
            || earlier().all(|other| other.cells.iter().all(|cell| rank(cell).is_none())))
}

/// Whether the rows from the first address on all have several cells, and as many.
fn has_columns(rows: &[Row]) -> bool {
    let mut widths = rows.iter().skip_while(|row| !row.has_address()).map(|row| row.cells.len());
    widths.next().is_some_and(|first| first > 1 && widths.all(|width| width == first))
}

/// Whether rows with no header are cells, and not URLs that have the delimiter in them.
fn is_clearly_split(data: &[Row], delimiter: u8, text: &str) -> Result<bool, InvalidLine> {
    let has_comment = |row: &Row| row.cells.iter().any(|cell| cell.starts_with('#') || cell.contains(" #"));
    if data.iter().any(has_comment) {
        return Ok(false);
    }
    let is_url_alone = |row: &Row| is_address(row.cell(0)) && !row.cells.iter().any(|cell| cell.contains(' '));
    if delimiter == b'\t' || text.contains('"') || !data.iter().all(is_url_alone) {
        return Ok(true);
    }
    let may_be_title = |row: &Row| !row.cell(0).contains('?') && row.cell(1).starts_with(char::is_alphabetic);
    match data.first() {
        Some(row) if data.iter().all(may_be_title) => {
            let cause = format!(
                "the {:?} may be a part of the URL, or start another column; put the URL in quotes, or add a header \
                 that names its column URL",
                char::from(delimiter)
            );
            Err(InvalidLine { line: row.line, cause })
        }
        _ => Ok(false),
    }
}

/// The entries of the one column that holds addresses, or of the best named of several.
fn column(header: &Row, data: &[Row]) -> Result<Vec<Entry>, InvalidLine> {
    let filled = |column: usize| data.iter().filter(move |row| !row.cell(column).is_empty());
    let width = header.cells.len().max(data.first().map_or(0, |row| row.cells.len()));
    let mostly = |is_one: fn(&str) -> bool| -> Vec<usize> {
        let count = |column| filled(column).filter(|row| is_one(row.cell(column))).count();
        (0..width).filter(|column| 2 * count(*column) > filled(*column).count()).collect()
    };
    // A title such as `Node.js` looks like a host, so whole URLs and paths come first.
    let candidates = [is_full_address, is_address].into_iter().map(mostly).find(|columns| !columns.is_empty());
    let are_bare = candidates.is_none();
    let mut candidates = candidates.unwrap_or_else(|| (0..width).collect());
    let named = |column: &usize| rank(header.cell(*column)).unwrap_or(usize::MAX);
    let best = candidates.iter().map(named).min();
    candidates.retain(|column| Some(named(column)) == best);
    let [column] = candidates[..] else {
        let numbers: Vec<_> = candidates.iter().map(|column| (column + 1).to_string()).collect();
        let cause = format!("columns {} could each hold the URLs; head the right one URL", numbers.join(" and "));
        return Err(InvalidLine { line: header.line, cause });
    };
    let entry = |row: &Row| match row.cell(column) {
        text if is_address(text) || (are_bare && !text.contains(char::is_whitespace)) => {
            Ok(Entry { line: row.line, text: text.to_owned() })
        }
        _ => {
            let cause = format!("column {} holds no URL and no path that starts with /; remove the row", column + 1);
            Err(InvalidLine { line: row.line, cause })
        }
    };
    // Exports that were joined repeat their header.
    filled(column).filter(|row| row.cells != header.cells).map(entry).collect()
}

/// How surely a heading names addresses, lower being surer. `URL` goes before `Image URL`.
fn rank(heading: &str) -> Option<usize> {
    let heading = heading.to_lowercase();
    let words =
        || heading.split(|letter: char| !letter.is_alphanumeric()).map(|word| word.strip_suffix('s').unwrap_or(word));
    let is_word = |known: &&str| words().any(|word| word == known.strip_suffix('s').unwrap_or(known));
    let position = HEADINGS.iter().position(is_word)?;
    Some(if words().count() == 1 { position } else { HEADINGS.len() + position })
}

fn is_full_address(cell: &str) -> bool {
    cell.starts_with('/') || cell.split_once("://").is_some_and(|(scheme, _)| scheme.chars().all(char::is_alphabetic))
}

/// A URL, a path, or a host with no scheme.
fn is_address(cell: &str) -> bool {
    let host = cell.split(['/', ':', '?']).next().unwrap_or_default();
    let is_domain = host.rsplit_once('.').is_some_and(|(_, end)| end.len() > 1 && end.chars().all(char::is_alphabetic));
    let is_plain = host.chars().all(|letter| letter.is_alphanumeric() || "-._".contains(letter));
    is_full_address(cell) || (is_plain && (is_domain || host == "localhost" || host.parse::<Ipv4Addr>().is_ok()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses(text: &str, is_named_csv: bool) -> Result<Option<String>, usize> {
        let entries = parse(text, is_named_csv).map_err(|invalid| invalid.line)?;
        Ok(entries.map(|entries| entries.into_iter().map(|entry| entry.text).collect::<Vec<_>>().join(" ")))
    }

    #[test]
    fn the_column_of_addresses_is_found() {
        for text in [
            "URL,Title\n/a,First\n/b,Second\n",
            "Title;Address\nNode.js;/a\n;\n\"Two; or\nthree\";/b\n",
            "sep=,\nPages of March\n\n#,Top pages,Clicks\n1,/a,\"1,5\"\n2, \"/b\",7\n3,,0\n",
            "# A comment, with a comma\nImage URL\tURL\n/a.png\t/a\n/b.png\t/b\n",
            "Seite;Titel\n/a;Erste\n/b;Zweite\n",
            "/a,The first page\n/b,Second\n",
            "First,/a\nSecond,/b\n",
            "URL\n/a\n/b\n",
        ] {
            for is_named_csv in [true, false] {
                assert_eq!(addresses(text, is_named_csv), Ok(Some("/a /b".to_owned())), "{text}");
            }
        }
        assert_eq!(addresses("/a,First\n", true), Ok(Some("/a".to_owned())));
        assert_eq!(addresses("Address\n/a?x=1,2\n", true), Ok(Some("/a?x=1,2".to_owned())));
        assert_eq!(addresses("Path,Title\norders,Orders\n", true), Ok(Some("orders".to_owned())));
    }

    #[test]
    fn a_plain_list_is_no_table() {
        for text in [
            "/a\n/b,c\n",
            "/a?x=1,b\n",
            "/map/1,2\n",
            "\"/a,First\"\n",
            "address\norders\n",
            "/a # one, two\n",
            "/a\t# one\n",
        ] {
            assert_eq!(addresses(text, false), Ok(None), "{text}");
        }
    }

    #[test]
    fn what_is_in_doubt_is_refused_by_its_line() {
        for (text, line) in [
            ("\n/a,First\n/b,Second\n", 2),
            ("Source,Destination\n/a,/b\n", 1),
            ("URL,Views\n/a,1\n/b,2\n\nTotal,3\n", 5),
        ] {
            assert_eq!(addresses(text, false), Err(line), "{text}");
        }
    }
}
