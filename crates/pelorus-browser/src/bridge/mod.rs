//! The bridge to the scripts that run in every document, ahead of the page's own.
//!
//! `calls` and `types` declare what Rust may ask of them. The test in `generate` writes the same as TypeScript into
//! `scripts/generated`, and `tsc` checks the scripts against that.

mod bundles;
mod call;
pub(crate) mod calls;
#[cfg(test)]
mod generate;
mod linker;
mod types;
#[cfg(test)]
mod typescript;

pub(crate) use self::{
    bundles::{Scripts, WORLD},
    call::Call,
    types::*,
};
