//! Runs the `pelorus` binary, and other programs, as a user would.

mod invocation;
mod output;
mod running;
mod sandbox;

pub use invocation::Invocation;
pub use output::Output;
pub use running::Running;
pub use sandbox::Pelorus;
