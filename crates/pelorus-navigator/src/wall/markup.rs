//! The words of a page's markup: addresses, field names and ids. Programmers write these in English
//! whatever language the page speaks. They only settle what the structure of a form leaves open.

use pelorus_aria::Node;
use url::Url;

#[rustfmt::skip]
const SIGN_IN: &[&str] = &[
    "login", "signin", "logon", "signon", "auth", "authenticate", "authorize", "sso", "oauth", "saml", "unlock", "mfa",
    "2fa", "otp", "totp", "twofactor",
];
/// Those of them that can't be the topic of a page of documentation.
const PLAIN_SIGN_IN: &[&str] = &["login", "signin", "logon"];
/// What may stand around one in a request.
const ASKING: &[&str] = &["please", "required", "to", "continue", "first"];
const SIGN_OUT: &[&str] = &["logout", "signout", "logoff"];
/// Forms that must never be sent in the hope of signing in.
#[rustfmt::skip]
const OTHER_BUSINESS: &[&str] = &[
    "signup", "register", "registration", "delete", "deletion", "destroy", "remove", "deactivate", "closeaccount",
    "createaccount", "changepassword", "passwordchange", "reset", "forgot", "lostpassword", "recover", "subscribe",
    "newsletter",
];
/// These name a form's business, but may also name a page that shows a sign-in form in its own place.
#[rustfmt::skip]
const ACCOUNT_PAGES: &[&str] = &[
    "settings", "profile", "preferences", "change", "update", "edit", "save", "create", "add", "join", "invite",
    "install", "setup", "confirm", "close", "cancel", "transfer",
];

/// What some markup says that a form is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    SignIn,
    AccountPage,
    OtherBusiness,
}

/// The lower-case words of an identifier, a path or a phrase.
pub(super) struct Words(Vec<String>);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut spaced = String::new();
        let mut previous = ' ';
        for letter in text.chars() {
            if previous.is_lowercase() && (letter.is_uppercase() || letter.is_numeric()) {
                spaced.push(' ');
            }
            spaced.extend(letter.to_lowercase());
            previous = letter;
        }
        Self(
            spaced
                .split(|letter: char| !letter.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .map(str::to_owned)
                .collect(),
        )
    }

    /// The words of a control's `name` and `id`.
    pub fn of_control(node: &Node) -> Self {
        Self::of(&node.field.as_ref().map(|field| format!("{} {}", field.html_name, field.html_id)).unwrap_or_default())
    }

    /// The words of an address's path, of the route in its fragment, and of an `action` in its query.
    pub fn of_address(url: &Url) -> Self {
        let route = url.fragment().and_then(|route| route.split('?').next()).unwrap_or_default();
        let action = url.query_pairs().find(|(key, _)| ["action", "do", "mode"].contains(&key.as_ref()));
        Self::of(&format!("{} {route} {}", url.path(), action.unwrap_or_default().1))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Where the last of these words stands, counting `sign in` and `sign_in` as `signin`.
    fn last_of(&self, known: &[&str]) -> Option<usize> {
        let is_known = |word: &str| known.contains(&word);
        let pairs =
            self.0.iter().zip(self.0.iter().skip(1)).map(|(first, second)| is_known(&format!("{first}{second}")));
        let found = self.0.iter().zip(std::iter::once(false).chain(pairs)).map(|(word, pair)| pair || is_known(word));
        found.enumerate().filter_map(|(position, found)| found.then_some(position)).last()
    }

    pub fn has(&self, known: &[&str]) -> bool {
        self.last_of(known).is_some()
    }

    pub fn mention(&self, part: &str) -> bool {
        self.0.iter().any(|word| word.contains(part))
    }

    /// The last word that says anything decides, as in `/auth/register`.
    pub fn mark(&self) -> Option<Mark> {
        let kinds =
            [(ACCOUNT_PAGES, Mark::AccountPage), (SIGN_IN, Mark::SignIn), (OTHER_BUSINESS, Mark::OtherBusiness)];
        let found = kinds.into_iter().filter_map(|(known, mark)| Some((self.last_of(known)?, mark)));
        found.max_by_key(|(position, _)| *position).map(|(_, mark)| mark)
    }

    pub fn is_of_one_mind(&self) -> bool {
        !self.has(SIGN_IN) || !(self.has(OTHER_BUSINESS) || self.has(ACCOUNT_PAGES))
    }

    /// Whether it is "Log in" or "Please sign in", as against "Login help".
    pub fn only_ask_to_sign_in(&self) -> bool {
        let rest: String = self.0.iter().map(String::as_str).filter(|word| !ASKING.contains(word)).collect();
        PLAIN_SIGN_IN.contains(&rest.as_str())
    }

    pub fn end_in_signing_in(&self) -> bool {
        self.end_in(PLAIN_SIGN_IN)
    }

    /// A file's ending does not count.
    fn end_in(&self, known: &[&str]) -> bool {
        let is_ending =
            |word: &String| ["php", "html", "htm", "aspx", "jsp", "cgi", "action", "do"].contains(&word.as_str());
        let length = self.len() - usize::from(self.0.last().is_some_and(is_ending));
        self.last_of(known).is_some_and(|position| position + 1 == length)
    }

    pub fn sign_out(&self) -> bool {
        self.has(SIGN_OUT)
    }
}

/// Whether the address ends in a word for signing in, as `/users/sign_in` and `/login.php` do.
pub(crate) fn is_sign_in_address(url: &Url) -> bool {
    Words::of_address(url).end_in(SIGN_IN)
}
