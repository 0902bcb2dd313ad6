//! The names that an MCP caller has for what a remedy mentions.

use pelorus::{Term, Vocabulary};

/// Tools and their arguments. A caller can't change a setting, so it is not told to.
pub struct McpTerms;

impl Vocabulary for McpTerms {
    fn name(&self, term: &Term) -> Option<String> {
        let name = match term {
            Term::Snapshot => "a snapshot",
            Term::Dialog => "the `dialog` tool",
            Term::Scope => "the `scope` of `snapshot`",
            Term::ExpectText => "`expect_text`",
            _ => return None,
        };
        Some(name.to_owned())
    }
}
