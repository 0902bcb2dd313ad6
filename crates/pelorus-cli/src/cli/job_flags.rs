//! The arguments of `navigate` and `run`.

use std::{num::NonZeroUsize, path::PathBuf};

use pelorus::{CrawlRules, Expectations, UrlPattern};

use super::shard::Shard;

#[derive(Clone, Default, clap::Args)]
pub struct NavigateJob {
    /// A URL, or a path below the base URL
    #[arg(value_name = "URL", required_unless_present = "lists")]
    pub urls: Vec<String>,
    /// Read more URLs from a list with one a line, a CSV export or a sitemap; - reads stdin
    #[arg(long = "urls", value_name = "FILE|URL")]
    pub lists: Vec<PathBuf>,
    /// Probe only the Ith of N shares of the URLs
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    #[command(flatten)]
    pub expectations: ExpectationFlags,
    #[command(flatten)]
    pub crawl: CrawlFlags,
}

#[derive(Clone, Default, clap::Args)]
pub struct CrawlFlags {
    /// Also probe the pages of the same origin that these link to, and so on
    #[arg(long = "crawl", id = "crawl", help_heading = "Crawling")]
    pub is_on: bool,
    /// How many pages to probe at most [default: 500]
    #[arg(long, value_name = "N", requires = "crawl", help_heading = "Crawling")]
    max_pages: Option<NonZeroUsize>,
    /// How many pages of one shape, such as /orders/1 and /orders/2, to probe; 0 for all [default: 3]
    #[arg(long, value_name = "N", requires = "crawl", help_heading = "Crawling")]
    per_pattern: Option<usize>,
    /// Follow only the links whose path matches (repeatable)
    #[arg(long, value_name = "GLOB", value_parser = UrlPattern::new, requires = "crawl", help_heading = "Crawling")]
    only: Vec<UrlPattern>,
    /// Follow no link whose path matches (repeatable)
    #[arg(long, value_name = "GLOB", value_parser = UrlPattern::new, requires = "crawl", help_heading = "Crawling")]
    skip: Vec<UrlPattern>,
}

impl CrawlFlags {
    /// `None` unless it is a crawl.
    pub fn rules(self, shard: Option<Shard>) -> Option<CrawlRules> {
        let defaults = CrawlRules::default();
        self.is_on.then_some(CrawlRules {
            max_pages: self.max_pages.map_or(defaults.max_pages, NonZeroUsize::get),
            per_pattern: self.per_pattern.unwrap_or(defaults.per_pattern),
            only: self.only,
            skip: self.skip,
            shard: shard.and_then(Shard::ordinal_and_count),
        })
    }
}

#[derive(Clone, Default, clap::Args)]
pub struct TaskJob {
    /// What to do, in plain words [default: the task of the recipe]
    #[arg(allow_hyphen_values = true, required_unless_present = "recipe")]
    pub task: Option<String>,
    /// The page to start on [default: that of the recipe, or the base URL]
    #[arg(long)]
    pub url: Option<String>,
    /// Write the result as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    #[command(flatten)]
    pub expectations: ExpectationFlags,
}

/// What a job must bring about, and the way there if it is known.
#[derive(Clone, Default, clap::Args)]
pub struct ExpectationFlags {
    /// A text that the page must show at the end (repeatable)
    #[arg(long, value_name = "TEXT")]
    pub expect_text: Vec<String>,
    /// A text that the page must not show at the end (repeatable)
    #[arg(long, value_name = "TEXT")]
    pub reject_text: Vec<String>,
    /// A glob that the final URL must match
    #[arg(long, value_name = "PATTERN")]
    pub expect_url: Option<String>,
    /// Replay these steps if the file exists, and write them after success
    #[arg(long, value_name = "FILE")]
    pub recipe: Option<PathBuf>,
}

impl From<ExpectationFlags> for Expectations {
    fn from(ExpectationFlags { expect_text, reject_text, expect_url, recipe }: ExpectationFlags) -> Self {
        Self { expect_text, reject_text, expect_url, recipe }
    }
}
