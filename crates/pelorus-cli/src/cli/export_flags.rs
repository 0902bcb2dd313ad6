//! The arguments of `export`.

use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Export {
    /// A session file, or a recipe
    pub file: PathBuf,
    /// What to print
    #[arg(long = "as", value_name = "FORMAT")]
    pub format: ExportFormat,
    /// The address that the headers are for, or at which the test starts
    #[arg(long)]
    pub url: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ExportFormat {
    /// A session's cookies in Netscape's format, for curl, wget and yt-dlp
    #[value(alias = "cookies.txt")]
    CookiesTxt,
    /// The Cookie and Authorization lines that the application sends to --url, for curl -H @FILE
    Headers,
    /// A recipe as a test for @playwright/test
    Playwright,
}
