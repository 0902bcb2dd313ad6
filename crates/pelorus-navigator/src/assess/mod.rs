//! What a page is: a login form, a choice of providers, a consent page, content, or nothing yet.
//!
//! [`assess`] is pure. It reads the structure of a snapshot, and words only where two kinds of page are built alike.

mod arrival;
mod assessment;
mod buttons;
mod consent;
mod dismiss;
mod fields;
mod form;
mod layout;
mod links;
mod login_page;
mod notices;
mod parts;
mod purpose;
mod reason;
mod tests;
mod vocabulary;
mod words;

pub(crate) use arrival::{Arrival, Visitor};
pub(crate) use assessment::{Assessment, assess};
pub(crate) use buttons::caption;
pub(crate) use dismiss::{dismiss_buttons, dismisses};
pub(crate) use form::{Form, PastForm};
pub(crate) use layout::{
    A_FEW_LINES, A_SENTENCE, A_SIDE_PANEL, LoadState, asks_something, content, holds_less_than, is_short,
};
pub(crate) use links::{choose_login_link, controls_named, only_button, passkey_control, password_control};
pub(crate) use login_page::LoginPage;
pub(crate) use notices::{Mention, may_be_part_of_login, mention_of_mail, postponing_control};
pub(crate) use parts::Shape;
pub(crate) use purpose::Purpose;
pub(crate) use vocabulary::Topic;
pub use words::is_logout_address;
pub(crate) use words::{Words, is_login_address, says_only_log_in};
pub(crate) use words::{is_login_page_address, names_logout, split_words};
