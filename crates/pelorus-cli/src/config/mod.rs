//! Configuration: flags over variables over `.env` over `pelorus.toml` over defaults.

mod declare;
mod dotenv;
mod environment;
mod error;
mod file;
mod layers;
mod options;
mod settings;
mod values;

pub use environment::Environment;
pub use error::ConfigError;
pub use layers::Config;
pub use options::Options;
pub use values::Seconds;
