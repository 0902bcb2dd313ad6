//! The summary of a crawl: its failures by cause, and what it left out.

use console::Style;
use pelorus_core::{CrawlSummary, SkipReason, SkippedLink, Verdict, findings};

use super::{Printer, Stream, one_line};

/// The report has them all.
const MOST_PAGES: usize = 5;
const MOST_SKIPPED: usize = 40;

pub fn print(verdicts: &[Verdict], summary: &CrawlSummary, printer: &Printer) {
    let line = |text: &str| printer.plain(Stream::Err, text);
    let heading = |style: Style, text: &str| printer.styled(Stream::Err, &[(style, &format!("\n{text}"))]);
    let unsafe_links: Vec<_> = summary.skipped.iter().filter(|link| is_about_the_link(link.reason)).collect();
    if !unsafe_links.is_empty() {
        heading(Style::new().bold(), "Not followed:");
        unsafe_links.iter().take(MOST_SKIPPED).for_each(|link| line(&format!("  {}", skipped(link))));
        if unsafe_links.len() > MOST_SKIPPED {
            line(&format!("  and {} more, which `pelorus report` lists", unsafe_links.len() - MOST_SKIPPED));
        }
    }
    for finding in findings(verdicts) {
        heading(Style::new().red().bold(), &format!("{}: {}", pages(finding.pages.len()), one_line(&finding.cause)));
        for page in finding.pages.iter().take(MOST_PAGES) {
            let found_on = page.found_on.as_ref().map(|url| format!(" (linked from {url})")).unwrap_or_default();
            line(&format!("  {}", one_line(&format!("{}{found_on}", page.url))));
        }
        if finding.pages.len() > MOST_PAGES {
            line(&format!("  and {} more", finding.pages.len() - MOST_PAGES));
        }
    }
    line("");
    for remark in remarks(summary) {
        printer.note(&remark);
    }
}

/// What the limits of the crawl left out, a sentence for each.
pub fn remarks(summary: &CrawlSummary) -> Vec<String> {
    let remark = |reason| {
        let pages = pages(Some(summary.count(reason)).filter(|count| *count > 0)?);
        Some(match reason {
            SkipReason::Excluded => format!("--only and --skip left out {pages}"),
            SkipReason::Sampled => format!("sampling left out {pages} like those probed; --per-pattern 0 probes all"),
            _ => format!("the crawl was cut short by --max-pages, with at least {pages} left"),
        })
    };
    [SkipReason::Excluded, SkipReason::Sampled, SkipReason::OverLimit].into_iter().filter_map(remark).collect()
}

/// As against a limit that the user has set.
pub fn is_about_the_link(reason: SkipReason) -> bool {
    !matches!(reason, SkipReason::Excluded | SkipReason::Sampled | SkipReason::OverLimit)
}

/// Such as `https://example.com/orders/1/delete may change something (and 6 like it)`.
pub fn skipped(link: &SkippedLink) -> String {
    let similar = if link.similar > 0 { format!(" (and {} like it)", link.similar) } else { String::new() };
    format!("{} {}{similar}", one_line(&link.url), link.reason)
}

fn pages(count: usize) -> String {
    format!("{count} page{}", if count == 1 { "" } else { "s" })
}
