//! What a page is, decided once for each snapshot.

use std::cmp::Reverse;

use pelorus_aria::Snapshot;

use super::{
    arrival::Arrival,
    buttons::caption,
    consent::consent_button,
    form::{Form, forms},
    layout::LoadState,
    links::logout_control,
    login_page::{LoginPage, LoginPageRules},
    reason::{FormRule, Reason},
};

/// How many of a page's forms are judged, the likeliest first.
const MOST_FORMS: usize = 8;

/// What a page is, and why.
#[derive(Clone, Debug)]
pub(crate) struct Assessment {
    pub load_state: LoadState,
    /// The forms that could be part of a login, and the others that hold a password.
    pub forms: Vec<AssessedForm>,
    /// Whether it has a way to log out.
    pub has_logout: bool,
    /// Whether it is shown to someone who is logged in: it has a way to log out, and no login form overrules that.
    pub is_logged_in: bool,
    /// The login that stands in the way.
    pub login_page: Option<LoginPage>,
    /// The position of the button that gives consent, if it is a provider's consent page.
    pub consent: Option<usize>,
    pub reasons: Vec<Reason>,
}

/// A form, and whether it is one for logging in, however small a part of the page it is.
#[derive(Clone, Debug)]
pub(crate) struct AssessedForm {
    pub form: Form,
    pub is_login: bool,
}

/// Decides what a page is from its snapshot and from how the browser came to it.
pub(crate) fn assess(snapshot: &Snapshot, arrival: &Arrival) -> Assessment {
    let load_state = LoadState::of(snapshot);
    let logout = logout_control(snapshot, arrival.url);
    let name = |position| caption(snapshot, position).to_owned();
    let mut reasons = vec![Reason::Loaded(load_state)];
    reasons.extend(logout.map(|position| Reason::Logout(name(position))));

    let rules = LoginPageRules { snapshot, arrival, has_logout: logout.is_some() };
    let mut forms = forms(snapshot, arrival.last_form);
    forms.sort_by_key(|form| (form.password.is_none(), Reverse(form.purpose), Reverse(form.title_score)));
    let mut login_page = None;
    for form in forms.iter().take(MOST_FORMS) {
        let rule = rules.form_rule(form);
        let button = form.button_name(snapshot).to_owned();
        reasons.push(Reason::Form { shape: form.shape, button, purpose: form.purpose, rule });
        if rule.is_login() {
            let is_in_doubt = rule == FormRule::IfShownToAnyone;
            login_page = Some(LoginPage { form: Some(form.clone()), is_in_doubt, ..LoginPage::default() });
            break;
        }
    }

    let mut consent = None;
    if login_page.is_none() {
        consent = consent_button(snapshot, arrival, logout.is_some());
        if let Some(button) = consent {
            reasons.push(Reason::Consent(name(button)));
            login_page = Some(LoginPage::default());
        } else if let Some((formless, rule)) = rules.formless() {
            reasons.push(Reason::Formless(rule));
            if !formless.providers.is_empty() {
                reasons.push(Reason::Providers(formless.providers.iter().copied().map(name).collect()));
            }
            login_page = Some(formless);
        }
    }

    let is_logged_in = logout.is_some() && login_page.is_none();
    let forms = forms.into_iter().map(|form| AssessedForm { is_login: rules.purpose_rule(&form).is_login(), form });
    Assessment {
        load_state,
        forms: forms.collect(),
        has_logout: logout.is_some(),
        is_logged_in,
        login_page,
        consent,
        reasons,
    }
}
