//! Whether a page is a login page, which stands in the way, as against a page that merely has a login form.

use pelorus_aria::{Role, Snapshot};
use pelorus_core::LoginStep;
use url::Url;

use super::{
    arrival::{Arrival, Visitor},
    buttons::{is_button, submits},
    form::Form,
    layout::{self, A_FEW_LINES, A_SENTENCE},
    links, notices,
    parts::Shape,
    purpose::Purpose,
    reason::{FormRule, FormlessRule},
    words::{LOGIN, Words, is_login_address, is_login_page_address, is_logout_address},
};
use crate::target::{Place, is_root};

/// A page that is mainly a login.
#[derive(Clone, Debug, Default)]
pub(crate) struct LoginPage {
    /// There is none on a page that only offers providers, or waits for an approval.
    pub form: Option<Form>,
    /// The form could also be one for someone who is logged in. Only a fresh context can tell.
    pub is_in_doubt: bool,
    /// Where a page with no form says to log in.
    pub login_link: Option<Url>,
    /// The positions of the controls that start a login, on a page with no form.
    pub providers: Vec<usize>,
}

/// What the rules for login pages read.
pub(super) struct LoginPageRules<'a> {
    pub snapshot: &'a Snapshot,
    pub arrival: &'a Arrival<'a>,
    pub has_logout: bool,
}

impl LoginPageRules<'_> {
    /// Whether the form is the last login form again, or the step that follows it.
    fn continues(&self, form: &Form) -> bool {
        let Some(last) = self.arrival.last_form else { return false };
        let is_same_page = last.is_at(self.arrival.url);
        let is_on_the_way = is_same_page || self.arrival.place != Place::Target;
        match (last.shape, form.shape) {
            (before, now) if before == now => is_same_page && last.button == form.button_name(self.snapshot),
            (Shape::Name, Shape::Password) => is_on_the_way,
            (Shape::Name | Shape::Password | Shape::NameAndPassword, Shape::Code) => {
                is_on_the_way
                    && (form.purpose >= Purpose::Likely || !self.has_logout)
                    && layout::is_short(self.snapshot)
            }
            _ => false,
        }
    }

    /// Whether the form is one for logging in, however small a part of the page it is.
    pub fn purpose_rule(&self, form: &Form) -> FormRule {
        let arrival = self.arrival;
        if form.purpose == Purpose::Other {
            return FormRule::OtherBusiness;
        }
        if self.continues(form) {
            return FormRule::Continues;
        }
        let follows_login = arrival.last_form.is_some() && arrival.target.is_some();
        if form.step == LoginStep::Confirmation && (arrival.was_sent() || follows_login) {
            return FormRule::Confirms;
        }
        if arrival.was_turned_away() && (form.purpose > Purpose::Doubtful || form.password.is_some()) {
            return FormRule::TurnedAway;
        }
        match (form.purpose, form.shape) {
            (Purpose::Other | Purpose::Doubtful, _) => FormRule::OtherSubject,
            // On the target itself, a code is asked for in order to set up a second factor.
            (purpose, Shape::Code) if purpose >= Purpose::Likely && arrival.was_sent() => FormRule::SentThere,
            (purpose, Shape::Code) if purpose >= Purpose::Likely && self.asks_only_for_code() => FormRule::BuiltSo,
            (_, Shape::Code) => FormRule::NotAskedFor,
            (Purpose::SignIn, _) if arrival.place != Place::Target || !self.has_logout => FormRule::SaysSo,
            // A layout may always have its way to log out, and an application may draw itself under its login.
            (Purpose::SignIn, _) if form.password.is_some() => FormRule::IfShownToAnyone,
            _ if self.has_logout => FormRule::LoggedIn,
            (Purpose::Likely, _) => FormRule::BuiltSo,
            _ => self.unmarked_form_rule(form),
        }
    }

    /// Whether the page has too little beside its form to be setting up a second factor, which takes a key or a QR code.
    fn asks_only_for_code(&self) -> bool {
        let has_picture = layout::content(self.snapshot).any(|(_, node)| node.role == Role::Img);
        self.arrival.visitor != Visitor::SignedIn
            && self.arrival.target.is_some()
            && !(self.has_logout || has_picture)
            && layout::holds_less_than(self.snapshot, A_FEW_LINES)
    }

    /// Whether the page's title, or a provider's button beside the form, shows that it is a login page.
    fn has_login_surroundings(&self) -> bool {
        let title = Words::of(&self.snapshot.title);
        let providers = || links::providers(self.snapshot, self.arrival.url);
        layout::is_short(self.snapshot)
            && (title.has_any(LOGIN) || links::may_offer_provider(self.snapshot, &providers()))
    }

    /// The rule for a form that is built like a login, and says nothing of itself.
    fn unmarked_form_rule(&self, form: &Form) -> FormRule {
        let arrival = self.arrival;
        match form.shape {
            _ if arrival.last_form.is_some() => FormRule::NotAskedFor,
            _ if self.has_login_surroundings() => FormRule::OnLoginPage,
            Shape::Name if arrival.was_sent() && arrival.place == Place::Elsewhere => FormRule::SentThere,
            Shape::Name => FormRule::NotAskedFor,
            // A password alone may confirm a deletion, which only a member is asked to do.
            Shape::Password if arrival.was_sent() => FormRule::IfShownToAnyone,
            _ if arrival.was_sent() => FormRule::SentThere,
            _ if is_root(arrival.url) => FormRule::AtRoot,
            Shape::Password if form.may_be_gate && arrival.target.is_some() => FormRule::IfShownToAnyone,
            _ => FormRule::NotAskedFor,
        }
    }

    /// Whether the form is a login that stands in the way.
    pub fn form_rule(&self, form: &Form) -> FormRule {
        match self.purpose_rule(form) {
            rule if !rule.is_login() => rule,
            _ if !self.stands_out(form) => FormRule::SideBox,
            FormRule::IfShownToAnyone if self.arrival.is_private => FormRule::NotShownToAnyone,
            rule => rule,
        }
    }

    fn stands_out(&self, form: &Form) -> bool {
        let arrival = self.arrival;
        let is_full_form = form.shape == Shape::NameAndPassword;
        let is_first_redirect = arrival.was_sent() && arrival.place == Place::Elsewhere && arrival.last_form.is_none();
        let is_expected =
            arrival.was_turned_away() || is_login_address(arrival.url) || (is_full_form && is_first_redirect);
        // What was taken for a login page stays one while it is filled in.
        let is_same = arrival.last_form.is_some_and(|last| last.shape == form.shape) && self.continues(form);
        is_same
            || (is_expected && (is_full_form || layout::is_short(self.snapshot)))
            || layout::is_mainly(self.snapshot, &form.span)
            // A page that only asks to log in means the form in its frame.
            || (is_full_form && self.formless().is_some_and(|(_, rule)| rule == FormlessRule::Notice))
    }

    /// The page as a login page with no form, if it stands in for the target.
    pub fn formless(&self) -> Option<(LoginPage, FormlessRule)> {
        let (snapshot, arrival) = (self.snapshot, self.arrival);
        let is_short = layout::is_short(snapshot);
        // A login page that is missing or down is a fault of the site, and no credentials would help.
        if matches!(arrival.status, Some(429 | 500..))
            || (arrival.status == Some(404) && is_login_page_address(arrival.url))
        {
            return None;
        }
        let is_at_login = arrival.was_sent() && is_login_page_address(arrival.url);
        if self.has_logout || arrival.target.is_none() || !(is_short || is_at_login || arrival.may_need_login()) {
            return None;
        }
        let mut providers = if is_short || is_at_login { links::providers(snapshot, arrival.url) } else { Vec::new() };
        let only_control = if providers.is_empty() && is_short { links::only_control(snapshot) } else { None };
        let is_sent_to_login =
            is_login_address(arrival.url) || (arrival.notes_return_address() && !providers.is_empty());
        if is_at_login || (arrival.was_sent() && is_short && is_sent_to_login) {
            providers.extend(only_control);
            return Some((LoginPage { providers, ..LoginPage::default() }, FormlessRule::SentThere));
        }
        let is_headed_so = notices::is_headed_log_in(snapshot);
        let may_be_notice =
            layout::holds_less_than(snapshot, A_FEW_LINES) && arrival.status.is_none_or(|status| status < 400);
        if !(is_headed_so || may_be_notice || arrival.may_need_login()) {
            return None;
        }
        let login_link = links::login_link(snapshot, arrival.url);
        let has_way_in = login_link.is_some() || notices::login_controls(snapshot).next().is_some();
        // The page that follows a logout rightly offers to log in again.
        let may_ask = may_be_notice && !arrival.target.is_some_and(is_logout_address);
        let means_to_log_in = arrival.has_password || arrival.visitor != Visitor::Anonymous;
        let asks = || {
            if has_way_in {
                notices::speaks_of_login(snapshot)
            } else {
                means_to_log_in && notices::asks_to_log_in(snapshot)
            }
        };
        let rule = match arrival.status {
            _ if is_headed_so || (may_ask && asks()) => {
                providers.extend(only_control);
                FormlessRule::Notice
            }
            Some(status) if arrival.may_need_login() => {
                // Whatever a refusal's one button does, it can't harm an account that the browser does not have.
                if arrival.visitor == Visitor::Anonymous && status != 404 {
                    providers.extend(only_control.filter(|position| submits(&snapshot.nodes[*position])));
                }
                if login_link.is_none() && providers.is_empty() {
                    return None;
                }
                FormlessRule::Refusal(status)
            }
            _ if may_be_notice && links::offers_provider_by_name(snapshot, &providers) => FormlessRule::OnlyProviders,
            _ if may_ask && self.is_only_way_in() => FormlessRule::OnlyWayIn,
            _ => return None,
        };
        Some((LoginPage { login_link, providers, ..LoginPage::default() }, rule))
    }

    /// Whether the page's content is a "Log in" and little else. Any public page may have a link like that, so a link
    /// counts only at the end of a single sentence, and only if there is a password to try.
    fn is_only_way_in(&self) -> bool {
        let (snapshot, arrival) = (self.snapshot, self.arrival);
        let may_try = arrival.has_password && arrival.visitor != Visitor::SignedIn;
        let last = layout::content(snapshot).last().map_or(0, |(position, _)| position);
        let link_counts = |position| {
            may_try && snapshot.descendants(position).end > last && layout::holds_less_than(snapshot, A_SENTENCE)
        };
        notices::offers_only_login(snapshot)
            && notices::login_controls(snapshot)
                .any(|position| is_button(&snapshot.nodes[position]) || link_counts(position))
    }
}
