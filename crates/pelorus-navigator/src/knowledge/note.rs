//! One knowledge file: its front matter, and its prose.

use pelorus_aria::Snapshot;
use pelorus_core::Account;
use url::Url;
use yaml_rust2::{Yaml, YamlLoader};

use super::{KnowledgeError, pattern::PagePattern, values::Values};

#[derive(Debug)]
pub(super) struct Note {
    pages: PagePattern,
    /// The level and text of headings that the page must have.
    headings: Vec<(u8, String)>,
    /// With placeholders for its secrets.
    pub body: String,
    /// The first credentials that it gives.
    pub account: Account,
}

impl Note {
    pub fn parse(source_name: &str, text: &str, values: &mut Values) -> Result<Self, KnowledgeError> {
        let unreadable = |cause: String| KnowledgeError::FrontMatter { source_name: source_name.to_owned(), cause };
        let (front, body) = split(text).ok_or_else(|| unreadable("no line of --- closes it".to_owned()))?;
        let front = YamlLoader::load_from_str(&front).map_err(|error| unreadable(error.to_string()))?;
        let front = front.first().and_then(Yaml::as_hash);
        let value = |key: &str| {
            front?.iter().find(|(name, _)| name.as_str().is_some_and(|name| name.eq_ignore_ascii_case(key)))
        };
        let text_of = |key: &str| match value(key).map(|(_, value)| value) {
            None | Some(Yaml::Null) => Ok(None),
            Some(Yaml::String(text)) => Ok(Some(text.clone())),
            Some(Yaml::Integer(number)) => Ok(Some(number.to_string())),
            Some(_) => Err(unreadable(format!("{key} must be one piece of text; put it in quotes"))),
        };
        let pages = text_of("url")?.or(text_of("path")?).unwrap_or_else(|| "*".to_owned());
        let pages = PagePattern::new(&pages).map_err(|error| unreadable(error.to_string()))?;
        let mut headings = Vec::new();
        for level in 1..=3 {
            headings.extend(text_of(&format!("h{level}"))?.map(|text| (level, text.to_lowercase())));
        }
        let (body, account) = values.take_from(source_name, &body)?;
        Ok(Self { pages, headings, body, account })
    }

    pub fn is_about(&self, url: &Url, snapshot: &Snapshot) -> bool {
        let shown = |(level, text): &(u8, String)| {
            snapshot
                .nodes
                .iter()
                .any(|node| node.states.level == Some(*level) && node.name.to_lowercase().contains(text))
        };
        self.pages.matches(url) && self.headings.iter().all(shown)
    }
}

/// The front matter and the body; `None` if the front matter is never closed.
fn split(text: &str) -> Option<(String, String)> {
    let is_fence = |line: &str| line.trim() == "---";
    let lines: Vec<&str> = text.trim().lines().collect();
    let Some((_, rest)) = lines.split_first().filter(|(first, _)| is_fence(first)) else {
        return Some((String::new(), text.trim().to_owned()));
    };
    let (front, body) = rest.split_at(rest.iter().position(|line| is_fence(line))?);
    let front: Vec<String> = front.iter().map(|line| quote_star(line)).collect();
    Some((front.join("\n"), body.get(1..)?.join("\n").trim().to_owned()))
}

/// People write `url: *`, which YAML would take for an alias.
fn quote_star(line: &str) -> String {
    match line.split_once(':') {
        Some((key, value)) if value.trim().starts_with('*') => format!("{key}: '{}'", value.trim().replace('\'', "''")),
        _ => line.to_owned(),
    }
}
