//! One walk of one document: what it is asked for, and what it answers.

use pelorus_aria::{Facts, Format, Kept, SnapshotOptions};
use pelorus_core::PageError;
use serde::Deserialize;
use serde_json::Value;

use super::{closed_roots, foreign_sheets};
use crate::{
    bridge::{WalkRefusal, WalkRequest, WalkScope, calls},
    document::Document,
};

/// The most elements of one document that are read.
const MOST_ELEMENTS: usize = 200_000;
/// The deepest nesting that is read. The browser's own parser stops at 512.
const MOST_LEVELS: usize = 1500;
/// How many closed shadow roots inside each other are followed, if they came with the markup.
const MOST_WALKS: usize = 8;

/// The part of a document that is read.
#[derive(Clone, Copy)]
pub(super) enum Scope<'a> {
    Whole,
    Css(&'a str),
    Element(u32),
    /// Only its frames, one of which may hold the scope.
    Nothing,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Outcome {
    Read { possible_hosts: usize, version: Option<u32>, kept: Vec<Kept>, facts: Facts },
    NeedsSheets(Vec<String>),
    Refused(WalkRefusal),
}

/// The facts of a document, as the next walk of it can build on them.
#[derive(Clone)]
pub(super) struct Walked {
    pub facts: Facts,
    /// The script's number for the walk, if it remembers it.
    version: Option<u32>,
    /// Whether the facts differ from those that the walk built on.
    pub has_changed: bool,
    /// How many rows the script sent.
    pub rows_read: usize,
}

/// Whether a walk with these options depends on the page alone, so that one can build on another.
pub(super) fn is_plain(options: &SnapshotOptions) -> bool {
    let WalkRequest { include, exclude, include_classes, exclude_classes, details, .. } =
        request(Scope::Whole, &[], options);
    let selects =
        !(include.is_empty() && exclude.is_empty() && include_classes.is_empty() && exclude_classes.is_empty());
    options.scope.is_none() && !selects && !details
}

/// Reads the facts of a document. `requested` are elements to report even if they are hidden.
pub(super) async fn walk(
    document: &Document,
    scope: Scope<'_>,
    requested: &[u32],
    options: &SnapshotOptions,
    mut earlier: Option<Walked>,
) -> Result<Walked, PageError> {
    let mut request = WalkRequest { asks_for_sheets: true, ..request(scope, requested, options) };
    let mut walks = 0;
    loop {
        walks += 1;
        request.since = is_plain(options).then(|| earlier.as_ref().and_then(|earlier| earlier.version).unwrap_or(0));
        let text: String = document.call(&calls::read_document(&request)).await?;
        request.asks_for_sheets = false;
        match serde_json::from_str(&text).map_err(|error| PageError::Script(error.to_string()))? {
            Outcome::NeedsSheets(urls) => foreign_sheets::copy(document, urls).await?,
            Outcome::Read { possible_hosts, version, kept, mut facts } => {
                let rows_read = facts.row_count();
                let has_changed = match earlier {
                    Some(earlier) => facts.complete(earlier.facts, &kept),
                    None => kept.is_empty().then_some(true),
                };
                let misfit = || PageError::Script("a walk kept rows that were never read".to_owned());
                let walked =
                    Walked { facts, version, has_changed: has_changed.ok_or_else(misfit)? || walks > 1, rows_read };
                if possible_hosts == 0 || walks == MOST_WALKS || !closed_roots::uncover(document).await? {
                    return Ok(walked);
                }
                earlier = Some(walked);
            }
            Outcome::Refused(WalkRefusal::TooLarge) => return Err(PageError::TooLarge { limit: MOST_ELEMENTS }),
            Outcome::Refused(WalkRefusal::TooDeep) => return Err(PageError::TooDeep { limit: MOST_LEVELS }),
            Outcome::Refused(WalkRefusal::InvalidCss(css)) => {
                return Err(PageError::Unsuitable(format!("{css:?} is not a CSS selector")));
            }
        }
    }
}

/// What a walk of the whole document answers, as the JSON that the page wrote.
pub(crate) async fn raw_facts(document: &Document) -> Result<Value, PageError> {
    let text: String =
        document.call(&calls::read_document(&request(Scope::Whole, &[], &SnapshotOptions::default()))).await?;
    let outcome: Value = serde_json::from_str(&text).map_err(|error| PageError::Script(error.to_string()))?;
    outcome.pointer("/read/facts").cloned().ok_or(PageError::TooLarge { limit: MOST_ELEMENTS })
}

fn request(scope: Scope<'_>, requested: &[u32], options: &SnapshotOptions) -> WalkRequest {
    WalkRequest {
        scope: match scope {
            Scope::Whole => None,
            Scope::Css(css) => Some(WalkScope::Css(css.to_owned())),
            Scope::Element(element) => Some(WalkScope::Element(element)),
            // No element has this number.
            Scope::Nothing => Some(WalkScope::Element(0)),
        },
        include: [&options.include[..], &options.include_tags].concat().join(", "),
        exclude: [&options.exclude[..], &options.exclude_tags].concat().join(", "),
        include_classes: options.include_classes.clone(),
        exclude_classes: options.exclude_classes.clone(),
        requested: requested.to_vec(),
        details: options.format == Format::Json,
        since: None,
        asks_for_sheets: false,
        most_elements: MOST_ELEMENTS,
        most_levels: MOST_LEVELS,
    }
}
