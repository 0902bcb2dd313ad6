//! The `bench` command: its parts and their inputs.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::ValueEnum;

use crate::error::{Error, Result};
use crate::pages::{SavedPage, catalogue, read_pages};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Bench {
    /// What to measure [default: all but the crawls, the jobs and the soak]
    parts: Vec<Part>,
    /// Timed turns for each tool, after one that warms up
    #[arg(long, short = 'n', default_value = "7")]
    pub(super) repetitions: NonZeroUsize,
    /// A folder of saved pages [default: generated pages]
    #[arg(long, value_name = "FOLDER")]
    pages: Option<PathBuf>,
    /// A corpus for the picker: picks.jsonl and snapshots/
    #[arg(long, value_name = "FOLDER")]
    pub(super) picks: Option<PathBuf>,
    /// The Web Platform Tests of accessible names
    #[arg(long, value_name = "FOLDER")]
    pub(super) accname: Option<PathBuf>,
    /// How many URLs lie behind the one sign-in
    #[arg(long, default_value = "200", value_name = "N")]
    pub(super) urls: NonZeroUsize,
    /// How many of them are probed at once
    #[arg(long, default_value = "4", value_name = "N")]
    pub(super) jobs: NonZeroUsize,
    /// Pages of the largest generated site to crawl
    #[arg(long, default_value = "5000", value_name = "N")]
    pub(super) crawl_pages: NonZeroUsize,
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
    /// The time, tokens and coverage of a snapshot
    Snapshots,
    /// The time of a snapshot, up to 100,000 elements
    Growth,
    /// Accessible names, against the Web Platform Tests
    Names,
    /// A click and the new state
    Steps,
    /// A step that changes one line, on pages of three sizes
    StepSize,
    /// What the embedded picker decides
    Picker,
    /// The size of a prompt on large pages
    Prompts,
    /// Whether a prompt shows the element that is needed
    Ranking,
    /// Many URLs behind one sign-in
    Urls,
    /// The tokens in the MCP tool list
    ToolList,
    /// Opening, a snapshot and a step through each interface, on pages of three sizes
    Interfaces,
    /// The calls and tokens of whole jobs in the Django admin and Gitea
    Jobs,
    /// A crawl of the Django admin
    Crawl,
    /// The time and memory of a crawl, up to 5,000 pages
    CrawlGrowth,
    /// Verdicts and memory over a long run
    Soak,
}

impl Bench {
    /// Prints each part's table. False if a part could not be measured; a missed target is only reported.
    pub fn run(&self) -> Result<bool> {
        let chosen = |part: &&Part| {
            if self.parts.is_empty() {
                !matches!(part, Part::Jobs | Part::Crawl | Part::CrawlGrowth | Part::Soak)
            } else {
                self.parts.contains(part)
            }
        };
        let mut complete = true;
        for part in Part::value_variants().iter().filter(chosen) {
            match self.measure(*part) {
                Ok(table) => writeln!(io::stdout(), "{table}")?,
                Err(error) => {
                    // A part that nobody named may go without its outside data.
                    complete &= self.parts.is_empty() && matches!(error, Error::NoInput(_));
                    writeln!(io::stderr(), "{part:?} was not measured: {error}\n")?;
                }
            }
        }
        Ok(complete)
    }

    fn measure(&self, part: Part) -> Result<Table> {
        match part {
            Part::Cold => super::cold::measure(self),
            Part::Snapshots => super::snapshots::measure(self),
            Part::Growth => super::snapshots::measure_growth(self),
            Part::Names => super::names::measure(self),
            Part::Steps => super::steps::measure(self),
            Part::StepSize => super::step_size::measure(self),
            Part::Picker => super::picker::measure(self),
            Part::Prompts => super::prompts::measure(self),
            Part::Ranking => super::prompts::measure_ranking(self),
            Part::Urls => super::urls::measure(self),
            Part::ToolList => super::tool_list::measure(),
            Part::Interfaces => super::interfaces::measure(self),
            Part::Jobs => super::jobs::measure(),
            Part::Crawl => super::crawl::measure(self),
            Part::CrawlGrowth => super::crawl::measure_growth(self),
            Part::Soak => super::soak::measure(self),
        }
    }

    /// At most three, for turns that take seconds and so even out noise by themselves.
    pub(super) fn few_repetitions(&self) -> NonZeroUsize {
        self.repetitions.min(NonZeroUsize::MIN.saturating_add(2))
    }

    /// The pages of `--pages`, or else generated ones.
    pub(super) fn saved_pages(&self) -> Result<Vec<SavedPage>> {
        self.pages.as_deref().map_or_else(|| Ok([100, 300, 1200].map(catalogue).into()), read_pages)
    }
}
