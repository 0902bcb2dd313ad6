//! Values that a planner may use by name, and never sees.

mod error;
mod mask;
mod one_time;
mod placeholder;
mod redact;
mod reveal;
mod scope;
mod store;

pub use error::SecretError;
pub use placeholder::{PASSWORD, TOTP, USERNAME, has_placeholder, is_placeholder, placeholder};
pub use scope::{Scope, Site};
pub use store::Secrets;
