//! Reads lines: with editing and history from a terminal, and as they come from a pipe.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    sync::Arc,
};

use pelorus::Failure;
use pelorus_aria::Snapshot;
use pelorus_core::Code;
use rustyline::{CompletionType, Editor, config::Behavior, error::ReadlineError, history::FileHistory};

use super::completion::Completion;
use crate::runs;

type LineEditor = Editor<Completion, FileHistory>;

pub struct Input {
    /// None for a pipe.
    editor: Option<LineEditor>,
    history_file: Option<PathBuf>,
}

impl Input {
    pub fn new(keeps_history: bool) -> Result<Self, Failure> {
        if !io::stdin().is_terminal() {
            return Ok(Self { editor: None, history_file: None });
        }
        // The prompt goes to the terminal even when stdout is redirected.
        let config = rustyline::Config::builder().completion_type(CompletionType::List).behavior(Behavior::PreferTerm);
        let mut editor =
            config.max_history_size(1000).and_then(|config| Editor::with_config(config.build())).map_err(unreadable)?;
        let history_file =
            keeps_history.then(runs::own_folder).and_then(Result::ok).map(|folder| folder.join("history"));
        if let Some(file) = &history_file {
            drop(editor.load_history(file));
        }
        Ok(Self { editor: Some(editor), history_file })
    }

    pub fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    /// The next line, or None at the end. It waits on another thread, since the browser's events go on.
    pub async fn next(&mut self, page: Arc<Snapshot>) -> Result<Option<String>, Failure> {
        let mut editor = self.editor.take();
        let read = tokio::task::spawn_blocking(move || {
            let line = match &mut editor {
                Some(editor) => {
                    editor.set_helper(Some(Completion { page }));
                    editor.readline("pelorus> ")
                }
                None => io::stdin().lines().next().ok_or(ReadlineError::Eof).and_then(|line| Ok(line?)),
            };
            (editor, line)
        });
        let (editor, line) = read.await.map_err(unreadable)?;
        self.editor = editor;
        match line {
            Ok(line) => Ok(Some(line.trim_start_matches('\u{feff}').to_owned())),
            Err(ReadlineError::Interrupted) => Ok(Some(String::new())),
            Err(ReadlineError::Eof) => Ok(None),
            Err(error) => Err(unreadable(error)),
        }
    }

    pub fn remember(&mut self, line: &str) {
        let Some(editor) = &mut self.editor else { return };
        drop(editor.add_history_entry(line));
        if let Some(Err(cause)) = self.history_file.as_ref().map(|file| editor.append_history(file)) {
            tracing::warn!("could not keep the history: {cause}");
            self.history_file = None;
        }
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Failure {
    Failure::new(Code::Input, format!("could not read a line: {cause}"))
}
