//! The settings, checked and made ready for jobs.

mod address;
mod pelorus;
mod prepare;
mod secret_command;

pub use self::pelorus::Pelorus;
