//! The `bench` command: its parts and their inputs.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::ValueEnum;

use crate::error::Result;
use crate::pages::{SavedPage, catalogue, read_pages};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Bench {
    /// What to measure [default: all but the soak]
    parts: Vec<Part>,
    /// Timed turns for each tool, after one that warms up
    #[arg(long, short = 'n', default_value = "7")]
    pub(super) repetitions: NonZeroUsize,
    /// A folder of saved pages [default: generated pages]
    #[arg(long, value_name = "FOLDER")]
    pages: Option<PathBuf>,
    /// How many URLs lie behind the one sign-in
    #[arg(long, default_value = "200", value_name = "N")]
    pub(super) urls: NonZeroUsize,
    /// How many of them are probed at once
    #[arg(long, default_value = "4", value_name = "N")]
    pub(super) jobs: NonZeroUsize,
    /// Probes in the soak
    #[arg(long, default_value = "1000", value_name = "N")]
    pub(super) soak_probes: usize,
    /// Steps in the soak
    #[arg(long, default_value = "2000", value_name = "N")]
    pub(super) soak_steps: NonZeroUsize,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Part {
    /// A probe and a sign-in, from no browser to no browser
    Cold,
    /// A click and the new state
    Steps,
    /// Many URLs behind one sign-in
    Urls,
    /// The tokens in the MCP tool list
    ToolList,
    /// Verdicts and memory over a long run
    Soak,
}

impl Bench {
    /// Prints each part's table. False if a part could not be measured; a missed target is only reported.
    pub fn run(&self) -> Result<bool> {
        let chosen =
            |part: &&Part| if self.parts.is_empty() { **part != Part::Soak } else { self.parts.contains(part) };
        let mut complete = true;
        for part in Part::value_variants().iter().filter(chosen) {
            match self.measure(*part) {
                Ok(table) => writeln!(io::stdout(), "{table}")?,
                Err(error) => {
                    complete = false;
                    writeln!(io::stderr(), "{part:?} was not measured: {error}\n")?;
                }
            }
        }
        Ok(complete)
    }

    fn measure(&self, part: Part) -> Result<Table> {
        match part {
            Part::Cold => super::cold::measure(self),
            Part::Steps => super::steps::measure(self),
            Part::Urls => super::urls::measure(self),
            Part::ToolList => super::tool_list::measure(),
            Part::Soak => super::soak::measure(self),
        }
    }

    /// The pages of `--pages`, or else generated ones.
    pub(super) fn saved_pages(&self) -> Result<Vec<SavedPage>> {
        self.pages.as_deref().map_or_else(|| Ok([100, 300, 1200].map(catalogue).into()), read_pages)
    }
}
