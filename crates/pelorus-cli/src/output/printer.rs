//! The one way out for text. Whatever passes through is made safe for a terminal, then coloured.

use std::sync::Arc;

use console::Style;
use indicatif::ProgressBar;
use pelorus::{Failure, Verdict, Vocabulary};
use pelorus_aria::{Diff, Format, Mark, Snapshot, SnapshotOptions};
use serde::Serialize;
use serde_json::json;

use super::{Stream, printable, stdio};
use crate::{exit::Exit, vocabulary::CommandLineTerms};

/// Which of the user's streams take colours.
#[derive(Clone, Copy, Debug, Default)]
struct Colors {
    out: bool,
    err: bool,
}

impl Colors {
    /// Follows the terminal, `NO_COLOR` and `CLICOLOR_FORCE`.
    fn detect() -> Self {
        Self { out: console::colors_enabled(), err: console::colors_enabled_stderr() }
    }
}

type Destination = dyn Fn(Stream, String) + Send + Sync;

/// Prints for the users of one interface.
#[derive(Clone)]
pub struct Printer {
    /// Results are JSON, one object a line.
    pub json: bool,
    /// An opened page, a step and its diff are left out.
    pub quiet: bool,
    /// What these users call the settings and commands that a remedy names.
    pub vocabulary: &'static (dyn Vocabulary + Sync),
    colors: Colors,
    destination: Arc<Destination>,
}

impl Printer {
    /// Passes plain text to `destination`.
    pub fn new(
        vocabulary: &'static (dyn Vocabulary + Sync),
        destination: impl Fn(Stream, String) + Send + Sync + 'static,
    ) -> Self {
        Self { json: false, quiet: false, vocabulary, colors: Colors::default(), destination: Arc::new(destination) }
    }

    pub fn stdio(json: bool) -> Self {
        Self {
            json,
            colors: Colors::detect(),
            ..Self::new(&CommandLineTerms, |stream, text| stdio::write(stream, &text))
        }
    }

    /// This printer, lifting the bar off the screen for each text.
    pub fn above(&self, bar: ProgressBar) -> Self {
        let destination = Arc::clone(&self.destination);
        Self { destination: Arc::new(move |stream, text| bar.suspend(|| destination(stream, text))), ..self.clone() }
    }

    /// Prints the parts, each in its style, and ends the line.
    pub fn styled(&self, stream: Stream, parts: &[(Style, &str)]) {
        let colored = self.is_colored(stream);
        let mut line = String::new();
        for (style, text) in parts {
            let text = printable(text);
            if colored {
                line += &style.apply_to(text).force_styling(true).to_string();
            } else {
                line += &text;
            }
        }
        if !line.ends_with('\n') {
            line.push('\n');
        }
        (self.destination)(stream, line);
    }

    pub fn plain(&self, stream: Stream, text: &str) {
        self.styled(stream, &[(Style::new(), text)]);
    }

    /// Prints a result: `value` with `--json`, else `text`.
    pub fn result(&self, text: &str, value: &impl Serialize) {
        if self.json { self.value(value) } else { self.plain(Stream::Out, text) }
    }

    pub fn value(&self, value: &impl Serialize) {
        self.plain(Stream::Out, &serde_json::to_string(value).unwrap_or_default());
    }

    /// Prints a diff, with each line in the colour of its mark.
    pub fn diff(&self, stream: Stream, indent: &str, diff: &str) {
        let parts = diff.split_inclusive('\n').flat_map(|line| {
            let style = match line.chars().next() {
                Some('+') => Style::new().green(),
                Some('-') => Style::new().red(),
                _ => Style::new(),
            };
            let text = line.trim_end_matches('\n');
            [(Style::new(), indent), (style, text), (Style::new(), "\n")]
        });
        let mut parts: Vec<_> = parts.collect();
        parts.pop();
        self.styled(stream, &parts);
    }

    /// Prints each change in the colour of its mark.
    pub fn changes(&self, stream: Stream, diff: &Diff) {
        for change in diff.changes() {
            let style = match change.mark {
                Mark::Added => Style::new().green(),
                Mark::Removed => Style::new().red(),
                _ => Style::new(),
            };
            self.styled(stream, &[(style, &change.to_string())]);
        }
    }

    pub fn snapshot(&self, snapshot: &Snapshot, options: &SnapshotOptions) {
        let format = if self.json { Format::Json } else { options.format };
        self.plain(Stream::Out, &snapshot.render(&SnapshotOptions { format, ..options.clone() }));
    }

    pub fn error(&self, text: &str) {
        self.styled(Stream::Err, &[(Style::new().red().bold(), "error: "), (Style::new(), text)]);
    }

    pub fn note(&self, text: &str) {
        self.styled(Stream::Err, &[(Style::new().cyan(), "note: "), (Style::new(), text)]);
    }

    /// The verdict, with its remedy in its reason.
    pub fn worded(&self, mut verdict: Verdict) -> Verdict {
        verdict.word_remedy(self.vocabulary);
        verdict
    }

    /// Tells of the failure, if it is one, and gives the exit status.
    pub fn conclude(&self, result: Result<Exit, Failure>) -> Exit {
        result.unwrap_or_else(|failure| {
            let reason = failure.words(self.vocabulary);
            self.error(&reason);
            if self.json {
                self.value(&json!({"outcome": "failed", "code": failure.code, "reason": reason}));
            }
            Exit::from(&failure)
        })
    }

    fn is_colored(&self, stream: Stream) -> bool {
        match stream {
            Stream::Out => self.colors.out && !self.json,
            Stream::Err => self.colors.err,
        }
    }
}
