//! Completes a prompt with as much of the page as its budget allows, and keeps the model's place in it.

use pelorus_aria::{Node, Ref, Snapshot, SnapshotOptions, estimate_tokens};
use pelorus_core::{PlanError, tools::ToolSpec};
use serde_json::{Value, json};

use super::{schema_reply, tools::Control};
use crate::{
    model::{Form, Request, function},
    page::{Excerpt, ExcerptOptions, Interest, Share},
    prompts::render,
    text::{clip, first_lines},
};

/// The tokens of `page.md` itself, and of the request's envelope.
const WRAPPING: usize = 120;

/// However long the rest of the prompt is, the page gets this many tokens.
const SMALLEST_PAGE: usize = 400;

/// A prompt that lacks only the page.
pub(super) struct Draft<'a> {
    pub system: String,
    /// The start of the user's message, which is the same at each step.
    pub goal: String,
    pub user: String,
    pub tools: Vec<ToolSpec>,
    pub by_schema: bool,
    pub snapshot: &'a Snapshot,
    pub options: SnapshotOptions,
    pub interest: Interest<'a>,
    /// An element that a schema leaves out, because acting on it again would get nowhere.
    pub spent: Option<Ref>,
}

impl Draft<'_> {
    /// What is left of `budget` for the page.
    pub fn room(&self, budget: usize) -> usize {
        let tools: Value = self.tools.iter().map(function).collect();
        // The estimate is made for prose, and JSON's punctuation merges into far fewer tokens.
        let tools = estimate_tokens(&tools.to_string()) * 2 / 3;
        budget.saturating_sub(
            [&self.system, &self.goal, &self.user].into_iter().map(|text| estimate_tokens(text)).sum::<usize>()
                + tools
                + WRAPPING,
        )
    }
}

/// What a model has chosen to read and to remember.
#[derive(Default)]
pub(super) struct Reader {
    share: Share,
    parts_read: Vec<usize>,
    notes: Vec<String>,
}

impl Reader {
    pub fn read_more(&mut self, search: Option<String>, part: Option<usize>) {
        let next = self.parts_read.last().map_or(1, |last| last.saturating_add(1));
        self.share = match (search.filter(|words| !words.trim().is_empty()), part) {
            (Some(words), None | Some(0)) => Share::Search(words),
            (_, part) => {
                let part = part.unwrap_or(next).max(1);
                self.parts_read.push(part);
                Share::Part(part)
            }
        };
    }

    pub fn share(&self) -> &Share {
        &self.share
    }

    pub fn note(&mut self, text: &str) {
        self.notes.push(format!("{text:?}"));
    }

    /// The page has changed, and its parts with it.
    pub fn lose_place(&mut self) {
        self.share = Share::Best;
        self.parts_read.clear();
    }

    pub fn complete(&self, mut draft: Draft<'_>, budget: usize) -> Result<Request, PlanError> {
        let newest_first: Vec<&str> = self.notes.iter().rev().map(String::as_str).collect();
        let notes = first_lines(&newest_first.join("\n"), budget / 8);
        let address = format!("URL: {}\n", clip(&draft.snapshot.url, 200));
        let spent = estimate_tokens(&notes) + estimate_tokens(&address);
        let room = |draft: &Draft<'_>| draft.room(budget).saturating_sub(spent).max(SMALLEST_PAGE);

        let excerpt = Excerpt::whole(draft.snapshot, &draft.options, room(&draft)).unwrap_or_else(|| {
            if draft.tools.iter().all(|tool| tool.name != "read_more") {
                draft.tools.extend(Control::tools(&["read_more"]));
            }
            let (interest, options) = (draft.interest, &draft.options);
            let part = budget * 2 / 5;
            let asked = ExcerptOptions { interest, share: &self.share, options, room: room(&draft), part };
            Excerpt::of_large(draft.snapshot, &asked)
        });
        let context = json!({
            "notes": notes,
            "page": address + &excerpt.text,
            "outline": excerpt.outline,
            "part": self.parts_read.last().filter(|_| matches!(self.share, Share::Part(_))),
            "searched": matches!(self.share, Share::Search(_)),
            "read": self.parts_read,
        });
        let Draft { mut system, goal, mut user, tools, by_schema, snapshot, spent: spent_ref, .. } = draft;
        user += &render("page.md", context)?;
        let request =
            |system, form| Request { system, goal, user, picture: None, form, reply_tokens: Request::REPLY_TOKENS };
        if !by_schema {
            return Ok(request(system, Form::Tools(tools)));
        }
        // A server enforces the schema without showing it to the model.
        let describe = |tool: &ToolSpec| {
            let arguments: Vec<&String> = schema_reply::arguments(tool).map(|(name, _)| name).collect();
            json!({"name": tool.name, "description": tool.description, "arguments": arguments})
        };
        system += "\n";
        system += &render("reply-schema.md", json!({"tools": tools.iter().map(describe).collect::<Value>()}))?;
        let is_open = |reference: Ref| excerpt.refs.contains(&reference) && Some(reference) != spent_ref;
        let elements: Vec<&Node> = snapshot.nodes.iter().filter(|node| node.reference.is_some_and(is_open)).collect();
        Ok(request(system, Form::Schema(schema_reply::reply_schema(&tools, &elements))))
    }
}
