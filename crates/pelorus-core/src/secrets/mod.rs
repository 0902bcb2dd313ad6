//! Values that a planner may use by name, and never sees.

mod error;
mod mask;
mod one_time;
mod placeholder;
mod scope;
mod store;

pub use error::SecretError;
pub use placeholder::{PASSWORD, TOTP, USERNAME, placeholder};
pub use scope::{Scope, Site};
pub use store::Secrets;
