//! Reading a snapshot as a person does: what each element is called, where it stands, and how much
//! it has to do with a goal.

mod address;
mod context;
mod excerpt;
mod rank;
pub(crate) mod words;

pub(crate) use address::with_absolute_url;
pub(crate) use excerpt::{Excerpt, ExcerptOptions, Share};
pub(crate) use pelorus_aria::Layout;
pub(crate) use rank::{Interest, rank};
