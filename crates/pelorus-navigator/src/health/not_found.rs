//! Finds a "not found" page that answers 200: it is what the site shows for a made-up address beside it.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use pelorus_aria::{Role, Snapshot};
use pelorus_core::{Media, Problem, ProblemKind};
use percent_encoding::percent_decode_str;
use regex::Regex;
use tokio::sync::OnceCell;
use url::Url;

use super::appearance::{Appearance, count, prose, says_something};
use crate::assess::{A_SIDE_PANEL, content, is_short};

/// It explains itself in the site's logs.
const MADE_UP: &str = "pelorus-no-such-page";

/// Times of day and request ids, which differ between two loads of one page.
#[expect(clippy::unwrap_used, reason = "the expression is a constant")]
static VOLATILE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d+:\d\d(:\d\d)?(\.\d+)?|[0-9a-f-]{16,}").unwrap());

/// An address, split at the part that names the page: the last segment of its hash route, or else of its path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Route {
    /// The address up to the route, such as `https://example.com` or `https://example.com/app/#`.
    base: String,
    /// Such as `/orders/`.
    parent: String,
    name: String,
    /// A trailing slash, or a file's extension.
    suffix: String,
}

impl Route {
    /// `None` for a home page, which has nothing beside it.
    pub fn of(url: &Url) -> Option<Self> {
        let origin = url.origin().ascii_serialization();
        let is_route =
            |fragment: &&str| fragment.starts_with(['/', '!']) || (url.path() == "/" && !fragment.contains('='));
        let (base, route) = match url.fragment().filter(is_route) {
            Some(fragment) => (format!("{}#", &url[..url::Position::AfterQuery]), fragment.split('?').next()?),
            None => (origin, url.path()),
        };
        let trimmed = route.trim_end_matches('/');
        let (parent, file) = trimmed.split_at(trimmed.rfind(['/', '!']).map_or(0, |slash| slash + 1));
        let is_extension = |(_, extension): &(&str, &str)| ["html", "htm", "php", "aspx", "jsp"].contains(extension);
        let name = file.rsplit_once('.').filter(is_extension).map_or(file, |(name, _)| name);
        let suffix = route[parent.len() + name.len()..].to_owned();
        (!matches!(name, "" | "index")).then(|| Self { base, parent: parent.to_owned(), name: name.to_owned(), suffix })
    }

    pub fn is_in_fragment(&self) -> bool {
        self.base.ends_with('#')
    }

    /// The route beside this one at which no site has a page.
    pub fn made_up(&self) -> Self {
        Self { name: MADE_UP.to_owned(), ..self.clone() }
    }

    pub fn url(&self) -> Option<Url> {
        Url::parse(&format!("{}{}{}{}", self.base, self.parent, self.name, self.suffix)).ok()
    }

    /// The root of the site, or the page that holds the hash routes.
    pub fn root(&self) -> Option<Url> {
        Url::parse(self.base.trim_end_matches('#')).ok()
    }

    /// The first folder of its path, if it is in one.
    pub fn first_folder(&self) -> Option<Self> {
        let name = self.parent.split('/').nth(1).filter(|name| !name.is_empty() && !self.is_in_fragment())?;
        Some(Self { base: self.base.clone(), parent: "/".to_owned(), name: name.to_owned(), suffix: "/".to_owned() })
    }

    /// Whether this folder may hold the application that shows this page: it has no links, or some lead into the folder.
    pub fn may_hold(&self, page: &Snapshot) -> bool {
        let Some(folder) = self.url() else { return false };
        let links = page.nodes.iter().filter_map(|node| folder.join(node.url.as_ref()?).ok());
        let mut own = links.filter(|link| link.origin() == folder.origin()).peekable();
        own.peek().is_none() || own.any(|link| format!("{}/", link.path()).starts_with(folder.path()))
    }

    /// The part of the site that it is in. `/orders/1/items` and `/orders/2/items` are in the same.
    fn part(&self) -> String {
        let segments =
            self.parent.split('/').map(|it| if it.contains(|c: char| c.is_ascii_digit()) { "*" } else { it });
        format!("{}{}", self.base, segments.collect::<Vec<_>>().join("/"))
    }

    fn words(&self) -> Vec<String> {
        words(&percent_decode_str(&format!("{}{}", self.parent, self.name)).decode_utf8_lossy())
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase).collect()
}

/// Whether a page gives cause to compare it with a made-up address.
pub(crate) fn may_be_missing(snapshot: &Snapshot, appearance: Appearance, problems: &[Problem], route: &Route) -> bool {
    let asked_in_vain = |problem: &Problem| {
        problem.kind == ProblemKind::Request
            && matches!(problem.status, Some(404 | 410))
            && problem.url.as_ref().is_some_and(|url| url.split(['/', '?', '=', '&', '.']).any(|it| it == route.name))
    };
    let shown = || content(snapshot).map(|(_, node)| node).filter(|node| says_something(node));
    let is_404 = |text: &String| route.name != "404" && words(text).iter().any(|word| word == "404");
    // A page that exists is mostly headed by what its address calls it, or has something to work with.
    let is_a_bare_notice = || {
        let heading = shown().find(|node| node.role == Role::Heading).or_else(|| shown().next());
        let is_one_message = is_short(snapshot) && count(snapshot, |role| role == Role::Heading) == 1;
        (is_one_message || prose(snapshot) < A_SIDE_PANEL)
            && !heading.is_some_and(|heading| is_named_after(&heading.name, route))
            && count(snapshot, |role| role == Role::Row) == 0
            // It may offer a search.
            && count(snapshot, Role::is_field) <= 1
    };
    let is_titled_404 = || {
        let headings = shown().filter(|node| node.role == Role::Heading).map(|node| &node.name);
        headings.take(2).chain([&snapshot.title]).any(is_404)
    };
    appearance == Appearance::Placeholder
        || is_titled_404()
        || (is_short(snapshot) && (problems.iter().any(asked_in_vain) || shown().any(|node| is_404(&node.name))))
        || is_a_bare_notice()
}

/// Whether at least half of the heading's words are in the route, give or take an ending. A folder's name is enough only
/// for a record, since it may head every page in that folder.
fn is_named_after(heading: &str, route: &Route) -> bool {
    let heading = words(heading);
    let same_stem = |one: &str, other: &str| one == other || (other.len() >= 3 && one.starts_with(other));
    let shared = |with: Vec<String>| {
        heading.iter().filter(|word| with.iter().any(|it| same_stem(word, it) || same_stem(it, word))).count()
    };
    let is_record = route.name.contains(|letter: char| letter.is_ascii_digit());
    let names_it = is_record || shared(words(&percent_decode_str(&route.name).decode_utf8_lossy())) > 0;
    !heading.is_empty() && names_it && 2 * shared(route.words()) >= heading.len()
}

/// What a page shows, reduced to what stays the same from one load to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Likeness {
    text: String,
    media: Media,
}

impl Likeness {
    pub fn of(snapshot: &Snapshot, media: Media) -> Self {
        let texts = snapshot.nodes.iter().flat_map(|node| [Some(&node.name), node.value.as_ref()]).flatten();
        let text = texts.map(String::as_str).collect::<Vec<_>>().join(" ");
        Self { text: letters(&VOLATILE.replace_all(&text, "")), media }
    }

    /// Whether this page, at `route`, is the one that was shown at `made_up`. Each may quote its own address.
    pub fn is_like(&self, route: &Route, other: &Self, made_up: &Route) -> bool {
        let path = |route: &Route| route.words().concat();
        let name = |route: &Route| letters(&percent_decode_str(&route.name).decode_utf8_lossy());
        let as_if_here = other.text.replace(&path(made_up), &path(route)).replace(&name(made_up), &name(route));
        let without_ids = || other.text.replace(&name(made_up), &letters(&VOLATILE.replace_all(&route.name, "")));
        self.media == other.media && (self.text == as_if_here || self.text == without_ids())
    }
}

fn letters(text: &str) -> String {
    words(text).concat()
}

/// What one part of a site shows at a made-up address.
#[derive(Clone, Debug)]
pub(crate) struct MadeUpPage {
    pub route: Route,
    pub likeness: Likeness,
}

/// What is known of one part of a site. Each fact is found out once, by the first page that needs it.
#[derive(Debug, Default)]
pub(crate) struct Part {
    /// `None` if the site answers a made-up address with an error status, or leads away from it.
    pub made_up: OnceCell<Option<MadeUpPage>>,
    /// Whether that page is the home page.
    pub is_home: OnceCell<bool>,
    /// Where a made-up address leads, if that is another page than the home page.
    pub leads_to: OnceCell<Option<Route>>,
}

#[derive(Debug, Default)]
pub(crate) struct MadeUpPages(Mutex<HashMap<String, Arc<Part>>>);

impl MadeUpPages {
    pub fn beside(&self, route: &Route) -> Arc<Part> {
        Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(route.part()).or_default())
    }
}
