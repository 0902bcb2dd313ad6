//! Completes command names, and refs by their number or their element's name.

use std::sync::Arc;

use pelorus_aria::Snapshot;
use rustyline::{
    Context, Helper,
    completion::{Completer, Pair},
    highlight::Highlighter,
    hint::Hinter,
    validate::Validator,
};

use crate::{
    cli::Command,
    output::{one_line, printable},
};

const LONGEST_NAME: usize = 50;

#[derive(Default)]
pub struct Completion {
    pub page: Arc<Snapshot>,
}

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = line.get(..cursor).unwrap_or(line);
        let (before, word) = typed.rsplit_once(' ').unwrap_or(("", typed));
        let candidates = if matches!(before.trim(), "" | "help") { commands(word) } else { self.refs(word) };
        Ok((typed.len() - word.len(), candidates))
    }
}

impl Completion {
    fn refs(&self, word: &str) -> Vec<Pair> {
        let word = word.to_lowercase();
        let all = self.page.nodes.iter().filter_map(|node| Some((node.reference?.to_string(), node)));
        let (by_ref, others): (Vec<_>, Vec<_>) = all.partition(|(reference, _)| reference.starts_with(&word));
        let by_name = others.into_iter().filter(|(_, node)| node.name.to_lowercase().starts_with(&word));
        let found = if by_ref.is_empty() { by_name.collect() } else { by_ref };
        let pair = |(reference, node): (String, &pelorus_aria::Node)| {
            let name: String = one_line(&node.name).chars().take(LONGEST_NAME).collect();
            let display = printable(&format!("{reference} {} {name:?}", node.role)).into_owned();
            Pair { display, replacement: reference + " " }
        };
        found.into_iter().map(pair).collect()
    }
}

fn commands(word: &str) -> Vec<Pair> {
    let grammar = Command::grammar();
    let names = grammar.get_subcommands().map(clap::Command::get_name).chain(["help", "exit"]);
    let pair = |name: &str| Pair { display: name.to_owned(), replacement: format!("{name} ") };
    names.filter(|name| name.starts_with(word)).map(pair).collect()
}

impl Hinter for Completion {
    type Hint = String;
}

impl Highlighter for Completion {}
impl Validator for Completion {}
impl Helper for Completion {}
