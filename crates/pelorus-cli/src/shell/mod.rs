//! The interactive shell: commands and plain instructions, one a line.

mod completion;
mod input;
mod line;
mod repl;

pub use repl::run;
