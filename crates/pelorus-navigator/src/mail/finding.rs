//! Finds the code or the link in a message, among its dates, phone numbers and other links. Where two fit equally
//! well, neither is taken: a wrong code counts against the account, and a wrong link may lock it.

use std::sync::LazyLock;

use pelorus_core::Scope;
use regex::Regex;
use url::{Position, Url};

use super::inbox::{Mail, MailLink};
use crate::assess::{Topic, Words};

/// How far before a code the word for it may stand, in bytes.
const LABEL_REACH: usize = 60;
/// No link that logs someone in gets by with a shorter token.
const SHORTEST_TOKEN: usize = 12;

/// Digits that may be in two groups, or capitals and digits that may have a hyphen.
static CODE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?-u:\b)(?:[0-9]{3} [0-9]{3}|[A-Z0-9]{3,5}-[A-Z0-9]{3,5}|[A-Z0-9]{4,10})(?-u:\b)").ok()
});

/// What a login is waiting for.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    /// Whether the page has a field for a code.
    pub takes_code: bool,
    /// How many characters that takes, if the page tells.
    pub code_length: Option<usize>,
    /// The user name. If it is an address, mail to others is passed over.
    pub username: Option<&'a str>,
    /// Where a link may lead.
    pub scope: &'a Scope,
}

/// What a message holds for a login.
#[derive(PartialEq, Eq)]
#[cfg_attr(test, derive(Debug))]
pub(crate) enum Found {
    Code(String),
    /// A link, and the tokens in it.
    Link(Url, Vec<String>),
    /// A link that would do, but that leads to this untrusted host.
    ForeignLink(String),
}

pub(crate) fn find(mail: &Mail, wanted: Wanted) -> Option<Found> {
    if let Some(address) = wanted.username.map(str::trim).filter(|name| name.contains('@'))
        && !mail.recipients.iter().any(|recipient| recipient.eq_ignore_ascii_case(address))
    {
        return None;
    }
    if Words::of(&mail.subject).has(Topic::OtherBusiness) {
        return None;
    }
    let code = if wanted.takes_code { code_in(mail, wanted.code_length) } else { None };
    code.map(Found::Code).or_else(|| link_in(mail, wanted.scope))
}

/// The one with the highest score, unless another has that score too.
fn sole_best<T: PartialEq>(scored: Vec<(i8, T)>) -> Option<T> {
    let top = scored.iter().map(|(score, _)| *score).max()?;
    let mut best = scored.into_iter().filter(|(score, _)| *score == top).map(|(_, item)| item);
    let first = best.next()?;
    best.all(|other| other == first).then_some(first)
}

fn code_in(mail: &Mail, length: Option<usize>) -> Option<String> {
    let text = format!("{}\n{}", mail.subject, mail.text);
    let scored = CODE.as_ref()?.find_iter(&text).filter_map(|found| {
        let (before, after) = (&text[..found.start()], &text[found.end()..]);
        let plain = found.as_str().replace([' ', '-'], "");
        let is_digits = plain.bytes().all(|byte| byte.is_ascii_digit());
        let is_alone = before.rsplit('\n').next()?.trim().is_empty() && after.split('\n').next()?.trim().is_empty();
        // Capitals alone are a word, unless they are set apart and grouped.
        let is_grouped = plain.len() < found.len();
        let is_word = !(plain.contains(|letter: char| letter.is_ascii_digit()) || (is_alone && is_grouped));
        if is_word || is_part_of_number(before, after) {
            return None;
        }
        let label = Words::of(&before[before.floor_char_boundary(before.len().saturating_sub(LABEL_REACH))..]);
        let is_year = is_digits && plain.len() == 4 && (plain.starts_with("19") || plain.starts_with("20"));
        let points = [
            (is_alone, 3),
            (label.has_any(&[Topic::ShortCode, Topic::OneTimeCode]), 2),
            (is_digits && plain.len() == 6, 2),
            (length == Some(plain.len()), 3),
            (is_year, -3),
        ];
        let score: i8 = points.into_iter().filter_map(|(holds, points)| holds.then_some(points)).sum();
        let keeps_hyphen = !is_digits && length.is_none_or(|length| length >= found.len());
        let code = if keeps_hyphen { found.as_str().to_owned() } else { plain };
        (score >= 2 && length.is_none_or(|length| code.len() <= length)).then_some((score, code))
    });
    sole_best(scored.collect())
}

/// Whether it goes on on either side, as a part of a date, a time, a phone number or an address does.
fn is_part_of_number(before: &str, after: &str) -> bool {
    fn goes_on(mut letters: impl Iterator<Item = char>) -> bool {
        matches!((letters.next(), letters.next()), (Some('.' | ':' | '/' | '-' | ',' | ' '), Some('0'..='9')))
    }
    goes_on(before.chars().rev())
        || goes_on(after.chars())
        || before.ends_with(['#', '+', '@'])
        || after.starts_with('@')
}

fn link_in(mail: &Mail, scope: &Scope) -> Option<Found> {
    let usable = || mail.links.iter().filter_map(|link| Some((link_score(link)?, &link.url)));
    let (trusted, foreign): (Vec<_>, Vec<_>) = usable().partition(|(_, url)| scope.contains(url));
    if trusted.is_empty() {
        let (_, url) = foreign.into_iter().rev().max_by_key(|(score, _)| *score)?;
        return Some(Found::ForeignLink(url.host_str()?.to_owned()));
    }
    let url = sole_best(trusted)?;
    Some(Found::Link(url.clone(), tokens(url).map(str::to_owned).collect()))
}

/// How much speaks for the link being the one that logs in. There is none for one that must not be opened.
fn link_score(link: &MailLink) -> Option<i8> {
    use Topic::{
        Authentication, Confirm, Decline, Help, LocalLogin, Login, Logout, MagicLink, Newsletter, OtherBusiness, Report,
    };
    let words = [Words::of(&link.text), Words::of_address(&link.url)];
    let is_other = words.iter().any(|words| words.has_any(&[OtherBusiness, Newsletter, Logout, Decline, Help, Report]));
    if is_other || tokens(&link.url).next().is_none() {
        return None;
    }
    Some(
        words
            .iter()
            .map(|words| i8::from(words.has_any(&[Login, LocalLogin, Authentication, Confirm, MagicLink])))
            .sum(),
    )
}

/// The parts of an address that are too long and mixed to be words.
fn tokens(url: &Url) -> impl Iterator<Item = &str> {
    url[Position::BeforePath..].split(['/', '?', '&', '=', '#']).filter(|part| {
        part.len() >= SHORTEST_TOKEN
            && part.contains(|letter: char| letter.is_ascii_digit() || letter.is_ascii_uppercase())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::url;

    fn found(mail: &Mail, code_length: Option<usize>) -> Option<Found> {
        let mut scope = Scope::default();
        scope.set_home(&url("/"));
        find(mail, Wanted { takes_code: true, code_length, username: Some("Ada@example.test"), scope: &scope })
    }

    fn mail(subject: &str, text: &str, links: &[(&str, &str)]) -> Mail {
        let links =
            links.iter().map(|(text, address)| MailLink { text: (*text).to_owned(), url: url(address) }).collect();
        Mail {
            recipients: vec!["ada@example.test".to_owned()],
            subject: subject.to_owned(),
            text: text.to_owned(),
            links,
        }
    }

    #[test]
    fn a_code_is_told_from_the_other_numbers() {
        let footer = "Asked for from 192.168.100.200 on 2026-03-01 at 10:15.\nCall +44 1632 960123.\n© 2026 HARBOUR, 20457 Hamburg";
        for (subject, text, length, code) in [
            ("Sign in", "Your code is 482913.", None, Some("482913")),
            ("Anmeldung", "Gib das ein:\n\n  482 913\n", None, Some("482913")),
            ("482913 is your code", "Enter it within 10 minutes.", None, Some("482913")),
            ("ログイン", "認証コードは4829です。", None, Some("4829")),
            ("Sign in", "Enter this:\nKQX-WPD\n", None, Some("KQX-WPD")),
            ("Sign in", "Enter this:\nKQX-WPD\n", Some(6), Some("KQXWPD")),
            ("Sign in", "Ticket 771204. Enter 4829 to go on.", Some(4), Some("4829")),
            ("Sign in", "Either 482913 or 771204.", None, None),
            ("Reset your password", "Your code is 482913.", None, None),
            ("Welcome", "", None, None),
        ] {
            let expected = code.map(|code| Found::Code(code.to_owned()));
            assert_eq!(found(&mail(subject, &format!("{text}\n{footer}"), &[]), length), expected, "{text}");
        }
    }

    #[test]
    fn mail_to_someone_else_is_passed_over() {
        let recipients = vec!["grace@example.test".to_owned()];
        assert_eq!(found(&Mail { recipients, ..mail("Sign in", "Your code is 482913.", &[]) }, None), None);
    }

    #[test]
    fn the_link_is_one_with_a_token_that_leads_to_the_site_and_undoes_nothing() {
        let others = [
            ("Harbour", "/"),
            ("Unsubscribe", "/u/a81f0c7d2e9b4a66"),
            ("This was not me", "/lock?t=b81f0c7d2e9b4a66"),
            ("Tides", "http://other.test/t/c81f0c7d2e9b4a66"),
        ];
        let link = ("Klik hier", "/enter?t=d81f0c7d2e9b4a66");
        let links = [&others[..], &[link, link]].concat();
        let token = vec!["d81f0c7d2e9b4a66".to_owned()];
        assert_eq!(found(&mail("Hallo", "", &links), None), Some(Found::Link(url(link.1), token)));
        assert_eq!(found(&mail("Hallo", "", &others), None), Some(Found::ForeignLink("other.test".to_owned())));
        assert_eq!(found(&mail("Hallo", "", &[link, ("Of hier", "/other?t=e81f0c7d2e9b4a66")]), None), None);
    }
}
