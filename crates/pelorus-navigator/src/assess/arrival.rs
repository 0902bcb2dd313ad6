//! How the browser came to a page, which decides what the same markup means.

use url::Url;

use super::form::PastForm;
use crate::target::{Place, is_below, same_page};

/// Who is asking for the page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Visitor {
    /// The site can't know them.
    #[default]
    Anonymous,
    /// They have a stored session, which may have expired.
    Returning,
    /// They have submitted a login in this browser.
    SignedIn,
}

/// The circumstances of one page.
#[derive(Clone, Copy)]
pub(crate) struct Arrival<'a> {
    pub url: &'a Url,
    pub status: Option<u16>,
    /// The URL asked for, if this page is the answer to that.
    pub target: Option<&'a Url>,
    /// Where the page is, seen from that target.
    pub place: Place,
    pub last_form: Option<&'a PastForm>,
    pub visitor: Visitor,
    /// Whether there is a password that has not been used yet.
    pub has_password: bool,
    /// A fresh context has asked for the target, and was not shown this page's form.
    pub is_private: bool,
}

impl<'a> Arrival<'a> {
    /// A page that nobody was sent to on the way to another.
    pub fn at(url: &'a Url) -> Self {
        Self {
            url,
            status: None,
            target: None,
            place: Place::Target,
            last_form: None,
            visitor: Visitor::Anonymous,
            has_password: false,
            is_private: false,
        }
    }

    /// Whether the browser was sent away from the target, and not just deeper into it.
    pub(super) fn was_sent(&self) -> bool {
        self.place != Place::Target && !self.target.is_some_and(|target| is_below(self.url, target))
    }

    /// Whether the site has said that the target needs a login: by its status, or by noting where to return.
    pub(super) fn was_turned_away(&self) -> bool {
        matches!(self.status, Some(401 | 403)) || self.notes_return_address()
    }

    pub(super) fn notes_return_address(&self) -> bool {
        let Some(target) = self.target else { return false };
        let is_target =
            |value: &str| value.contains('/') && self.url.join(value).is_ok_and(|back| same_page(&back, target));
        self.place != Place::Target && self.url.query_pairs().any(|(_, value)| is_target(&value))
    }

    /// Whether the status may mean "log in first".
    ///
    /// A 403 is also what a member gets who may not go there, and a 404 hides a page from strangers far less often than
    /// it means what it says. So both count only before a login, and a 404 only if there is a password to try.
    pub fn may_need_login(&self) -> bool {
        match self.status {
            Some(401) => true,
            Some(403) => self.visitor != Visitor::SignedIn,
            Some(404) => self.visitor != Visitor::SignedIn && self.has_password,
            _ => false,
        }
    }
}
