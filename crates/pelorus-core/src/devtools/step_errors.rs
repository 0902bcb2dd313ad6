//! Puts the errors of a step into a few notices.

use url::Url;

use crate::{own_site::OwnSite, reaction::Notice, traffic::ConsoleMessage};

const MOST_ERRORS: usize = 5;
const LONGEST_TEXT: usize = 300;

/// One notice for each of the first few errors of the page at `page`. The messages must be masked already.
pub(crate) fn error_notices(mut messages: Vec<ConsoleMessage>, page: &str) -> Vec<Notice> {
    let page = Url::parse(page).ok();
    let site = OwnSite::of(&page);
    // An exception says more than the console errors that follow from it.
    messages.sort_by_key(|message| !message.level.is_uncaught());
    let (mut notices, mut foreign, mut more) = (Vec::new(), Vec::new(), 0);
    for message in &messages {
        let notice = notice_of(message, page.as_ref());
        let mut addresses = message.stack.iter().map(|call| call.url.as_str());
        match message.source().and_then(|source| foreign_host(&source.url, &site)) {
            Some(host) if addresses.all(|address| !site.contains(address)) => foreign.push(host),
            _ if notices.contains(&notice) => {}
            _ if notices.len() < MOST_ERRORS => notices.push(notice),
            _ => more += 1,
        }
    }
    notices.extend((more > 0).then_some(Notice::MoreErrors { count: more }));
    if !foreign.is_empty() {
        notices.push(third_party_notice(foreign, 0));
    }
    notices
}

/// Folds the failed requests of third parties, with their errors, into one notice. A single one keeps its own.
pub fn fold_third_parties(notices: &mut Vec<Notice>, page: &str) {
    let site = OwnSite::of(&Url::parse(page).ok());
    let is_foreign = |notice: &Notice| match notice {
        Notice::RequestFailed { url, .. } => foreign_host(url, &site).is_some(),
        other => matches!(other, Notice::ThirdParties { .. }),
    };
    if notices.iter().filter(|notice| is_foreign(notice)).count() < 2 {
        return;
    }
    let (mut hosts, mut unlisted) = (Vec::new(), 0);
    for notice in notices.extract_if(.., |notice| is_foreign(notice)) {
        match notice {
            Notice::RequestFailed { url, .. } => hosts.extend(foreign_host(&url, &site)),
            Notice::ThirdParties { hosts: listed, count } => {
                unlisted += count - listed.len();
                hosts.extend(listed);
            }
            _ => {}
        }
    }
    notices.push(third_party_notice(hosts, unlisted));
}

/// `hosts` has one entry for each failure, but for `unlisted` more.
fn third_party_notice(mut hosts: Vec<String>, unlisted: usize) -> Notice {
    let count = hosts.len() + unlisted;
    hosts.sort();
    hosts.dedup();
    hosts.truncate(MOST_ERRORS);
    Notice::ThirdParties { hosts, count }
}

/// A source map's own schemes, such as `webpack:`, name no host.
fn foreign_host(address: &str, site: &OwnSite) -> Option<String> {
    let url = Url::parse(address).ok().filter(|url| url.scheme().starts_with("http"))?;
    if site.contains(address) { None } else { url.host_str().map(str::to_owned) }
}

fn notice_of(message: &ConsoleMessage, page: Option<&Url>) -> Notice {
    let line = message.text.split_whitespace().collect::<Vec<_>>().join(" ");
    let kept = line.floor_char_boundary(LONGEST_TEXT);
    let text = if kept < line.len() { format!("{}…", &line[..kept]) } else { line };
    Notice::ScriptError { level: message.level, text, source: message.source().map(|source| source.relative_to(page)) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::traffic::{Level, SourceLocation};

    const PAGE: &str = "https://app.example.com/orders";

    fn error(level: Level, text: &str, scripts: &[&str]) -> ConsoleMessage {
        let stack = scripts.iter().map(|url| SourceLocation { url: (*url).to_owned(), line: 3, column: 1 }).collect();
        ConsoleMessage { level, text: text.to_owned(), stack, ..ConsoleMessage::default() }
    }

    fn lines(notices: &[Notice]) -> Vec<String> {
        notices.iter().map(Notice::to_string).collect()
    }

    #[test]
    fn each_own_error_has_one_line_and_third_parties_share_one() {
        let own = "https://app.example.com/src/cart.js";
        let mut notices = error_notices(
            vec![
                error(Level::Error, "two\nlines", &[own]),
                error(Level::Error, "two\nlines", &[own]),
                error(Level::Exception, "TypeError: x", &["https://cdn.test/lib.js", own]),
                error(Level::Exception, "ad", &["https://ads.test/a.js"]),
                error(Level::Error, "ad", &["https://ads.test/a.js"]),
            ],
            PAGE,
        );
        notices.push(Notice::request_refused("https://stats.test/hit".to_owned(), 500));
        notices.push(Notice::request_refused("https://api.example.com/cart".to_owned(), 500));
        fold_third_parties(&mut notices, PAGE);
        let expected = [
            "uncaught TypeError: x (https://cdn.test/lib.js:3:1)",
            "console error: two lines (/src/cart.js:3:1)",
            "request failed: https://api.example.com/cart (500)",
            "third parties had 3 failures: ads.test, stats.test",
        ];
        assert_eq!(lines(&notices), expected);
    }

    #[test]
    fn a_flood_of_errors_is_counted() {
        let notices = error_notices((0..50).map(|n| error(Level::Error, &n.to_string(), &[])).collect(), PAGE);
        assert_eq!(notices[MOST_ERRORS..], [Notice::MoreErrors { count: 45 }]);
    }
}
