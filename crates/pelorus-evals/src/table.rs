//! Results as Markdown.

use std::fmt;

/// A titled table, with remarks and verdicts on targets below it.
pub struct Table {
    title: String,
    rows: Vec<Vec<String>>,
    notes: Vec<String>,
}

impl Table {
    pub fn new(title: impl Into<String>, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        let mut table = Self { title: title.into(), rows: Vec::new(), notes: Vec::new() };
        table.row(columns);
        table
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item: Into<String>>) {
        self.rows.push(cells.into_iter().map(|cell| cell.into().replace('|', "\\|").replace('\n', " ")).collect());
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Says whether a target is met, with the figure that decides it.
    pub fn target(&mut self, target: &str, measured: impl fmt::Display, met: bool) {
        self.note(format!("{}: {target} (measured: {measured})", if met { "Met" } else { "NOT MET" }));
    }

    /// The target of being `factor` times as fast as `peer`.
    pub fn speed_target(&mut self, what: &str, factor: f64, peer: &str, peer_time: f64, own_time: f64) {
        let ratio = peer_time / own_time;
        self.target(&format!("{what}, {factor} times as fast as {peer}"), format!("{ratio:.2}"), ratio >= factor);
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| self.rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
        let widths: Vec<usize> = (0..).map_while(width).collect();
        let mut lines = self.rows.clone();
        lines.insert(1, widths.iter().map(|width| "-".repeat(*width)).collect());

        writeln!(f, "### {}\n", self.title)?;
        for line in lines {
            let cells: Vec<_> = line.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            writeln!(f, "| {} |", cells.join(" | "))?;
        }
        if !self.notes.is_empty() {
            writeln!(f, "\n- {}", self.notes.join("\n- "))?;
        }
        Ok(())
    }
}
