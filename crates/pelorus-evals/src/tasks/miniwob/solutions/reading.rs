//! Reads instructions and pages, and acts on what was read.

use std::str::FromStr;

use pelorus_aria::Node;
use regex::Regex;

use crate::error::{Error, Result};
use crate::run::Hands;

/// The groups of the first match of `pattern`.
pub fn read<const N: usize>(text: &str, pattern: &str) -> Result<[String; N]> {
    let found = Regex::new(pattern).ok().and_then(|pattern| pattern.captures(text));
    let found = found.ok_or_else(|| Error::Wrong(format!("nothing matches {pattern}")))?;
    Ok(std::array::from_fn(|group| found.get(group + 1).map_or("", |part| part.as_str()).to_owned()))
}

/// The first `N` quoted parts of an instruction.
pub fn quoted<const N: usize>(task: &str) -> Result<[String; N]> {
    read(task, &r#""([^"]*)".*?"#.repeat(N))
}

pub fn number<T: FromStr>(text: &str) -> Result<T> {
    text.trim().parse().map_err(|_| Error::Wrong(format!("`{text}` is no number")))
}

pub fn nth<T>(items: impl IntoIterator<Item = T>, position: usize) -> Result<T> {
    items.into_iter().nth(position).ok_or_else(|| Error::Wrong(format!("the page has no item {}", position + 1)))
}

impl Hands<'_> {
    pub(super) fn click(&self, path: &str) -> Result<()> {
        self.act(&["click", &format!("@{path}")])
    }

    pub(super) fn fill(&self, path: &str, text: &str) -> Result<()> {
        self.act(&["fill", &format!("@{path}"), text])
    }

    pub(super) fn submit(&self) -> Result<()> {
        self.click(r#"button "Submit""#)
    }

    /// The nodes that have a ref and are `wanted`.
    pub(super) fn controls(&self, wanted: impl Fn(&Node) -> bool) -> Result<Vec<Node>> {
        Ok(self.page()?.nodes.into_iter().skip(1).filter(|node| node.reference.is_some() && wanted(node)).collect())
    }

    pub(super) fn with_role(&self, role: &str) -> Result<Vec<Node>> {
        self.controls(|node| node.role == role)
    }

    /// The controls that read exactly `name`, where a path would take any line that holds it.
    pub(super) fn named(&self, name: &str) -> Result<Vec<Node>> {
        self.controls(|node| node.name == name)
    }

    pub(super) fn on(&self, verb: &str, node: &Node, more: &[&str]) -> Result<()> {
        self.act(&[&[verb, &reference(node)], more].concat())
    }

    pub(super) fn on_named(&self, verb: &str, name: &str) -> Result<()> {
        self.on(verb, &nth(self.named(name)?, 0)?, &[])
    }

    /// The names and texts of the page, a line for each.
    pub(super) fn text(&self) -> Result<String> {
        Ok(self.page()?.nodes.into_iter().skip(1).map(|node| node.name + "\n").collect())
    }

    /// Calls `advance` until the page has a control that reads `name`.
    pub(super) fn search(&self, name: &str, mut advance: impl FnMut(usize) -> Result<()>) -> Result<()> {
        for turn in 0..20 {
            if !self.named(name)?.is_empty() {
                break;
            }
            advance(turn)?;
        }
        Ok(())
    }
}

pub fn reference(node: &Node) -> String {
    node.reference.map(|reference| reference.to_string()).unwrap_or_default()
}
