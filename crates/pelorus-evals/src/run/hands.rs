//! What a reference solution may do: read the default snapshot, and run browser commands on its refs.

use std::cell::Cell;

use pelorus_aria::{Node, Snapshot, SnapshotOptions};
use pelorus_testkit::Pelorus;

use crate::error::{Error, Result, ensure};

pub struct Hands<'a> {
    pelorus: &'a Pelorus,
    actions: Cell<usize>,
}

impl<'a> Hands<'a> {
    pub(super) fn new(pelorus: &'a Pelorus) -> Self {
        Self { pelorus, actions: Cell::new(0) }
    }

    pub(super) fn actions(&self) -> usize {
        self.actions.get()
    }

    pub(super) fn open(&self, url: &str) -> Result<()> {
        self.command(&["open", url]).map(drop)
    }

    /// The page as a model would read it: the printed snapshot. A nameless control goes by the text that opens it.
    pub fn page(&self) -> Result<Snapshot> {
        let text = self.command(&["snapshot"])?;
        let mut page = Snapshot::parse(&text).map_err(|error| Error::Wrong(format!("snapshot: {error}")))?;
        for position in 2..page.nodes.len() {
            if let [control, first] = &mut page.nodes[position - 1..=position]
                && (control.clickable && control.name.is_empty() && first.is_text() && first.depth > control.depth)
            {
                control.name = std::mem::take(&mut first.name);
            }
        }
        Ok(page)
    }

    /// Carries out the steps of a task file. `["shows", PATH]` only checks that the page has those lines.
    pub fn follow(&self, steps: &[Vec<String>]) -> Result<()> {
        steps.iter().try_for_each(|step| match step.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["shows", path] => ensure(find(&self.page()?, path, |_| true).is_some(), || format!("no line has {path}")),
            ref words => self.act(words),
        })
    }

    /// Runs a browser command, in which a word `@PATH` stands for the ref that [`find`] gives.
    pub fn act(&self, words: &[&str]) -> Result<()> {
        let resolve = |word: &&str| word.strip_prefix('@').map_or(Ok((*word).to_owned()), |path| self.reference(path));
        let words = words.iter().map(resolve).collect::<Result<Vec<_>>>()?;
        self.actions.update(|count| count + 1);
        self.command(&words.iter().map(String::as_str).collect::<Vec<_>>()).map(drop)
    }

    fn reference(&self, path: &str) -> Result<String> {
        let found = find(&self.page()?, path, |node| node.reference.is_some()).and_then(|node| node.reference);
        found.map(|it| it.to_string()).ok_or_else(|| Error::Wrong(format!("no line with a ref has {path}")))
    }

    fn command(&self, args: &[&str]) -> Result<String> {
        let output = self.pelorus.run(args);
        ensure(output.code == Some(0), || format!("{}: {}", args.join(" "), output.stderr.trim()))?;
        Ok(output.stdout)
    }
}

/// Follows a path such as `Kittiwake >> Delete` down the page: each part is text of a line at or after the line of
/// the part before it. The last line must also be `wanted`.
fn find<'a>(page: &'a Snapshot, path: &str, wanted: fn(&Node) -> bool) -> Option<&'a Node> {
    let options = SnapshotOptions::default();
    let holds = |node: &Node, text: &str| node.line(&options).contains(text);
    let mut parts: Vec<_> = path.split(" >> ").collect();
    let last = parts.pop()?;
    // The root has a ref, and repeats the title.
    let below_root = page.nodes.get(1..)?;
    let rest =
        parts.iter().try_fold(below_root, |rest, part| rest.get(rest.iter().position(|node| holds(node, part))?..))?;
    rest.iter().find(|node| wanted(node) && holds(node, last))
}
