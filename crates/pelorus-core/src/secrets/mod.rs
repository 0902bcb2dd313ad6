//! Keeps secrets: values that a planner may use by name and never sees, and tokens that a site issues.

mod error;
mod fetching;
mod fragments;
mod issued;
mod mask;
mod names;
mod one_time;
mod placeholder;
mod raw;
mod redactor;
mod scope;
mod source;
mod spelt;
mod store;
mod tokens;
mod vault;

pub use error::SecretError;
pub use names::{is_password_name, is_token_name};
pub use placeholder::{
    PASSWORD, TOTP, USERNAME, has_placeholder, is_placeholder, names_code, placeholder, placeholder_names,
};
pub use raw::{PageText, Raw};
pub(crate) use redactor::Redactor;
pub use redactor::SecretFilter;
pub use scope::{Scope, Site};
pub use source::SecretSource;
pub use vault::Vault;
