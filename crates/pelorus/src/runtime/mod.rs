//! The settings, checked and made ready for jobs.

mod address;
mod pelorus;
mod prepare;

pub use self::pelorus::Pelorus;
