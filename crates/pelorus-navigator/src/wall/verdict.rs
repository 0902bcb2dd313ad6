//! Whether a page is a wall, given how the browser came to it.

use pelorus_aria::Snapshot;
use url::Url;

use super::{Form, Purpose, Stage, forms, is_sign_in_address, layout, masks_sign_out, offers_sign_out};
use crate::target::{Place, is_below, is_root, same_page};

/// A page that is mainly a sign-in.
#[derive(Clone, Debug)]
pub(crate) struct Wall {
    /// There is none on a page that only offers providers, or waits for an approval.
    pub form: Option<Form>,
    /// It could also be a form for someone who has signed in: a password alone, or a dialog over a way to sign out.
    pub is_in_doubt: bool,
    /// Where a page with no form says to sign in.
    pub door: Option<Url>,
}

/// A wall that has been acted on.
#[derive(Clone, Debug)]
pub(crate) struct Passed {
    pub url: Url,
    pub action: Option<Url>,
    pub stage: Stage,
    button: String,
}

impl Passed {
    pub fn new(form: &Form, snapshot: &Snapshot, url: &Url) -> Self {
        Self {
            url: url.clone(),
            action: form.action.clone(),
            stage: form.stage,
            button: form.button_name(snapshot).to_owned(),
        }
    }

    /// Whether the browser is still on that wall's page, or on the one that its form was sent to.
    pub fn is_at(&self, url: &Url) -> bool {
        same_page(&self.url, url) || self.action.as_ref().is_some_and(|action| same_page(action, url))
    }
}

/// How the browser came to a page.
pub(crate) struct Arrival<'a> {
    pub url: &'a Url,
    pub status: Option<u16>,
    /// The URL asked for, if this page is the answer to that.
    pub target: Option<&'a Url>,
    pub last_wall: Option<&'a Passed>,
}

impl Arrival<'_> {
    fn place(&self) -> Place {
        self.target.map_or(Place::Target, |target| Place::of(self.url, target))
    }

    /// Whether the browser was sent away from the target, and not just deeper into it.
    fn was_sent(&self) -> bool {
        self.place() != Place::Target && !self.target.is_some_and(|target| is_below(self.url, target))
    }

    /// Whether the site has said that the target needs a sign-in: by its status, or by noting where to return.
    fn was_turned_away(&self) -> bool {
        let returns = |target: &Url| {
            let mut values = self.url.query_pairs().map(|(_, value)| value);
            values.any(|value| self.url.join(&value).is_ok_and(|back| value.contains('/') && same_page(&back, target)))
        };
        matches!(self.status, Some(401 | 403)) || (self.place() != Place::Target && self.target.is_some_and(returns))
    }

    /// Whether the form is the last wall again, or the step that follows it.
    fn continues(&self, form: &Form, snapshot: &Snapshot) -> bool {
        let Some(last) = self.last_wall else { return false };
        let on_the_way = last.is_at(self.url) || self.place() != Place::Target;
        match (last.stage, form.stage) {
            (before, now) if before == now => last.is_at(self.url) && last.button == form.button_name(snapshot),
            (Stage::Name, Stage::Password) => on_the_way,
            (Stage::Password | Stage::NameAndPassword, Stage::Code) => {
                on_the_way
                    && (form.purpose >= Purpose::Likely || !offers_sign_out(snapshot))
                    && layout::is_short(snapshot)
            }
            _ => false,
        }
    }

    /// Whether the form is one for signing in, however small a part of the page it is.
    pub fn signs_in(&self, form: &Form, snapshot: &Snapshot) -> bool {
        let unprompted = self.last_wall.is_none() && !offers_sign_out(snapshot);
        match (form.purpose, form.stage) {
            (Purpose::Other, _) => false,
            _ if self.continues(form, snapshot) => true,
            (Purpose::Doubtful, Stage::Name | Stage::Code) => false,
            _ if self.was_turned_away() => true,
            (Purpose::Doubtful, _) => false,
            // On a target, a code is asked for in order to set up a second factor.
            (purpose, Stage::Code) => purpose >= Purpose::Likely && self.was_sent(),
            (Purpose::SignIn, _) => self.place() != Place::Target || !offers_sign_out(snapshot),
            (Purpose::Likely, _) => !offers_sign_out(snapshot),
            (Purpose::Possible, Stage::Name) => unprompted && self.was_sent() && self.place() == Place::Elsewhere,
            (Purpose::Possible, _) => unprompted && (self.was_sent() || is_root(self.url)),
        }
    }

    /// The wall that the page is, if it is one.
    pub fn wall(&self, snapshot: &Snapshot) -> Option<Wall> {
        let announced = self.was_turned_away() || is_sign_in_address(self.url);
        let stands_out = |form: &Form| {
            let full_form = form.stage == Stage::NameAndPassword;
            let expected = announced
                || (full_form && self.was_sent() && self.place() == Place::Elsewhere && self.last_wall.is_none());
            // What was taken for a wall stays one while it is filled in.
            let is_same = self.last_wall.is_some_and(|last| last.stage == form.stage) && self.continues(form, snapshot);
            is_same
                || (expected && (full_form || layout::is_short(snapshot)))
                || layout::is_mainly(snapshot, &form.span)
        };
        let mut forms = forms(snapshot);
        forms.sort_by_key(|form| (form.password.is_none(), std::cmp::Reverse(form.purpose)));
        let form = forms.into_iter().take(8).find(|form| self.signs_in(form, snapshot) && stands_out(form));
        let formless = || {
            self.was_sent() && is_sign_in_address(self.url) && layout::is_short(snapshot) && !offers_sign_out(snapshot)
        };
        let is_in_doubt = form.as_ref().is_some_and(|form| {
            let is_bare = (form.purpose, form.stage) == (Purpose::Possible, Stage::Password) && self.was_sent();
            (is_bare || masks_sign_out(snapshot)) && !(self.was_turned_away() || self.continues(form, snapshot))
        });
        (form.is_some() || formless()).then_some(Wall { form, is_in_doubt, door: None })
    }
}
