//! Reads sign-in forms from the structure of a page, and tells a wall from a page that merely has one.

mod buttons;
mod closers;
mod door;
mod entries;
mod form;
mod layout;
mod markup;
mod parts;
mod purpose;
mod verdict;

pub(crate) use door::door;
pub(crate) use form::{Form, forms, forms_knowing};
pub(crate) use layout::{Fullness, asks_something, fullness, masks_sign_out, offers_sign_out};
pub(crate) use markup::is_sign_in_address;
pub(crate) use parts::Stage;
pub(crate) use purpose::Purpose;
pub(crate) use verdict::{Arrival, Passed, Wall};
