//! A sitemap or a sitemap index, as sitemaps.org defines them.

use quick_xml::{Reader, escape::unescape, events::Event};

use super::entry::{Entry, InvalidLine};

#[derive(Debug, PartialEq, Eq)]
pub enum Sitemap {
    Pages(Vec<Entry>),
    /// The addresses of further sitemaps.
    Index(Vec<Entry>),
}

pub fn parse(text: &str) -> Result<Sitemap, InvalidLine> {
    let mut reader = Reader::from_str(text);
    let (mut counted, mut line) = (0, 1);
    let mut line_at = |position: u64| {
        let position = usize::try_from(position).unwrap_or(usize::MAX).clamp(counted, text.len());
        line += text.bytes().skip(counted).take(position - counted).filter(|byte| *byte == b'\n').count();
        counted = position;
        line
    };
    let (mut open, mut is_index, mut entries) = (Vec::new(), false, Vec::<Entry>::new());
    loop {
        let line = line_at(reader.buffer_position());
        let invalid =
            |cause: &dyn std::fmt::Display| InvalidLine { line, cause: format!("it is no valid sitemap: {cause}") };
        let piece = match reader.read_event().map_err(|error| invalid(&error))? {
            Event::Start(tag) => {
                open.push(tag.local_name().as_ref().to_vec());
                match &open[..] {
                    [root] if root == b"sitemapindex" => is_index = true,
                    [root] if root != b"urlset" => {
                        return Err(invalid(
                            &"it starts with neither <urlset> nor <sitemapindex>, and may be a web page",
                        ));
                    }
                    _ if is_location(&open) => entries.push(Entry { line, text: String::new() }),
                    _ => {}
                }
                continue;
            }
            Event::End(_) => {
                open.pop();
                continue;
            }
            Event::Eof if open.is_empty() => break,
            Event::Eof => return Err(invalid(&"it is cut off")),
            Event::Text(text) => String::from_utf8_lossy(&text).into_owned(),
            Event::CData(text) => String::from_utf8_lossy(&text).into_owned(),
            Event::GeneralRef(name) if is_location(&open) => {
                let reference = format!("&{};", String::from_utf8_lossy(&name));
                unescape(&reference).map_err(|error| invalid(&error))?.into_owned()
            }
            _ => continue,
        };
        if is_location(&open)
            && let Some(entry) = entries.last_mut()
        {
            entry.text += &piece;
        }
    }
    entries.retain(|entry| !entry.text.trim().is_empty());
    Ok(if is_index { Sitemap::Index(entries) } else { Sitemap::Pages(entries) })
}

/// The `loc` of an image or a video lies deeper.
fn is_location(open: &[Vec<u8>]) -> bool {
    matches!(open, [_, _, name] if name == b"loc")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_pages_own_addresses_are_taken() {
        let text = "<?xml version='1.0'?>\n<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>
            <url><loc>/a?x=1&amp;y=&#50;</loc><image:image><image:loc>/a.png</image:loc></image:image></url>
            <!-- <url><loc>/old</loc></url> --><url><lastmod>2020-01-01</lastmod><loc><![CDATA[/b?x&y]]></loc></url></urlset>";
        let entry = |line, text: &str| Entry { line, text: text.to_owned() };
        assert_eq!(parse(text), Ok(Sitemap::Pages(vec![entry(3, "/a?x=1&y=2"), entry(4, "/b?x&y")])));
        let index = "<s:sitemapindex><s:sitemap><s:loc>/one.xml</s:loc></s:sitemap></s:sitemapindex>";
        assert_eq!(parse(index), Ok(Sitemap::Index(vec![entry(1, "/one.xml")])));
    }

    #[test]
    fn other_markup_is_refused_with_its_cause() {
        for (text, cause) in [
            ("<!doctype html><title>Log in</title>", "web page"),
            ("<urlset><url><loc>/a</loc></url>", "cut off"),
            ("<!DOCTYPE a [<!ENTITY e 'x'>]><urlset><url><loc>&e;</loc></url></urlset>", "entity"),
        ] {
            assert!(parse(text).unwrap_err().cause.contains(cause), "{text}");
        }
    }
}
