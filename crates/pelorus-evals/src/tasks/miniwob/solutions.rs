//! Placeholder
use crate::error::Result;
use crate::run::Hands;
pub type Solution = fn(&Hands, &str) -> Result<()>;
pub const SOLUTIONS: &[(&str, Solution)] = &[];
