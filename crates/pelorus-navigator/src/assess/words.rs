//! Reads captions, identifiers and addresses as words. They only settle what the structure of a page leaves open.

use std::ops::Range;

use pelorus_aria::Node;
use percent_encoding::percent_decode_str;
use url::Url;

use super::vocabulary::{ARTICLES, CANCELLING, Topic, is_unspaced, topics_of, words_within};

const FILE_ENDINGS: &[&str] = &["php", "html", "htm", "aspx", "jsp", "cgi", "action", "do"];
/// How many letters a polite ending may add to an unspaced word, as in ログインしてください.
const LONGEST_ENDING: usize = 7;

/// The topics that name a login outright.
pub(super) const LOGIN: &[Topic] = &[Topic::Login, Topic::LocalLogin];

/// What some words say that a form is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    SignIn,
    AccountPage,
    OtherBusiness,
}

/// A known word or phrase in a text.
struct Match {
    topic: Topic,
    words: Range<usize>,
    /// False if it is only a small part of a run of unspaced letters.
    is_whole: bool,
}

/// The lower-case words of an identifier, a path or a phrase, and their topics.
pub(crate) struct Words {
    words: Vec<String>,
    matches: Vec<Match>,
}

impl Words {
    pub fn of(text: &str) -> Self {
        Self::new(split_words(text))
    }

    /// The words of a control's `name` and `id`.
    pub fn of_control(node: &Node) -> Self {
        node.field
            .as_ref()
            .map_or_else(|| Self::of(""), |field| Self::of(&format!("{} {}", field.html_name, field.html_id)))
    }

    /// The words of an address's path, of the route in its fragment, and of an `action` in its query.
    pub fn of_address(url: &Url) -> Self {
        let route = url.fragment().and_then(|route| route.split('?').next()).unwrap_or_default();
        let action = url.query_pairs().find(|(key, _)| ["action", "do", "mode"].contains(&key.as_ref()));
        let text = format!("{} {route} {}", url.path(), action.unwrap_or_default().1);
        let mut words = split_words(&percent_decode_str(&text).decode_utf8_lossy());
        words.pop_if(|last| FILE_ENDINGS.contains(&last.as_str()));
        Self::new(words)
    }

    fn new(words: Vec<String>) -> Self {
        let mut matches = Vec::new();
        for (start, word) in words.iter().enumerate() {
            // `sign in` and `sign_in` count as `signin`.
            let mut phrase = String::new();
            for (end, next) in (start + 1..).zip(words.iter().skip(start).take(3)) {
                phrase.push_str(next);
                matches.extend(topics_of(&phrase).iter().map(|&topic| Match {
                    topic,
                    words: start..end,
                    is_whole: true,
                }));
            }
            if is_unspaced(word) {
                matches.extend(words_within(word).map(|(known, topic)| {
                    let is_whole = word.chars().count() <= known.chars().count() + LONGEST_ENDING;
                    Match { topic, words: start..start + 1, is_whole }
                }));
            }
        }
        // Some words for logging out hold the one for logging in, as 退出登录 and "kirjaudu ulos" do.
        if matches.iter().any(|found| found.topic == Topic::Logout) {
            matches.retain(|found| found.topic != Topic::LocalLogin);
        }
        Self { words, matches }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// The position after the last word of any of these topics.
    fn end_of_last(&self, topics: &[Topic]) -> Option<usize> {
        self.matches.iter().filter(|found| topics.contains(&found.topic)).map(|found| found.words.end).max()
    }

    pub fn has(&self, topic: Topic) -> bool {
        self.has_any(&[topic])
    }

    pub fn has_any(&self, topics: &[Topic]) -> bool {
        self.end_of_last(topics).is_some()
    }

    pub fn ends_in(&self, topics: &[Topic]) -> bool {
        self.end_of_last(topics) == Some(self.len())
    }

    /// Whether it says this and nothing else, as "Please sign in" does and "Login help" does not.
    pub fn says_only(&self, topics: &[Topic]) -> bool {
        let covers = |found: &Match, position| {
            found.is_whole
                && found.words.contains(&position)
                && (topics.contains(&found.topic) || found.topic == Topic::Politeness)
        };
        self.has_any(topics) && (0..self.len()).all(|position| self.matches.iter().any(|found| covers(found, position)))
    }

    /// Whether it asks for this, as "Please sign in" and "Sign in to see this" do, and "Last login" does not.
    pub fn asks_for(&self, topics: &[Topic]) -> bool {
        let polite = || self.matches.iter().filter(|found| found.topic == Topic::Politeness);
        let mut named = self.matches.iter().filter(|found| topics.contains(&found.topic));
        named.any(|found| {
            polite().any(|next| next.words.start == found.words.end || next.words.end == found.words.start)
        })
    }

    /// Whether any word has this inside it.
    pub fn mentions(&self, part: &str) -> bool {
        self.words.iter().any(|word| word.contains(part))
    }

    /// Whether it turns down what a page offers.
    pub fn declines(&self) -> bool {
        self.has(Topic::Decline) || CANCELLING.contains(&self.words.concat().as_str())
    }

    /// What it says that a form is for. The last word that says anything decides, as in `/auth/register`.
    pub fn mark(&self) -> Option<Mark> {
        if self.has(Topic::Newsletter) {
            return Some(Mark::OtherBusiness);
        }
        let kinds: [(&[Topic], Mark); 3] = [
            (&[Topic::AccountPage], Mark::AccountPage),
            (&[Topic::Login, Topic::Authentication], Mark::SignIn),
            (&[Topic::OtherBusiness], Mark::OtherBusiness),
        ];
        let found = kinds.into_iter().filter_map(|(topics, mark)| Some((self.end_of_last(topics)?, mark)));
        found.max_by_key(|(position, _)| *position).map(|(_, mark)| mark)
    }

    /// The same, unless it names a login and something else, as "Sign in or register" does.
    pub fn sole_mark(&self) -> Option<Mark> {
        let names_login = self.has_any(&[Topic::Login, Topic::LocalLogin, Topic::Authentication]);
        if names_login && self.has_any(&[Topic::OtherBusiness, Topic::AccountPage]) { None } else { self.mark() }
    }
}

/// Splits at anything but letters and digits, and where camel case starts a word.
pub(crate) fn split_words(text: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(text.len());
    let mut previous = ' ';
    for letter in text.chars() {
        if previous.is_lowercase() && (letter.is_uppercase() || letter.is_numeric()) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
        previous = letter;
    }
    let words = spaced.split(|letter: char| !(letter.is_alphanumeric() || ('\u{e00}'..='\u{e7f}').contains(&letter)));
    words.filter(|word| !word.is_empty() && !ARTICLES.contains(word)).map(str::to_owned).collect()
}

/// Whether the address ends in a word for logging in, as `/users/sign_in`, `/login.php` and `/connexion` do.
pub(crate) fn is_login_address(url: &Url) -> bool {
    Words::of_address(url).ends_in(&[Topic::Login, Topic::LocalLogin, Topic::Authentication])
}

/// The same, for the plain words alone: `/admin/auth` may be any page.
pub(crate) fn is_login_page_address(url: &Url) -> bool {
    Words::of_address(url).ends_in(LOGIN)
}

/// Whether a caption is a plain "Log in", which names no provider.
pub(crate) fn says_only_log_in(caption: &str) -> bool {
    Words::of(caption).says_only(LOGIN)
}

/// Whether a caption or an identifier has a word for logging out.
pub(crate) fn names_logout(text: &str) -> bool {
    Words::of(text).has(Topic::Logout)
}

/// Whether the address ends in a word for logging out. `/help/logout-problems` does not.
pub fn is_logout_address(url: &Url) -> bool {
    Words::of_address(url).ends_in(&[Topic::Logout])
}
