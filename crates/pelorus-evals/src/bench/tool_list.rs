//! What an MCP server's tool list costs in every prompt of its client.

use crate::error::Result;
use crate::numbers::{real, tokens};
use crate::table::Table;
use crate::tools::{McpServer, PelorusMcp, PlaywrightMcp};

pub fn measure() -> Result<Table> {
    let mut table = Table::new("MCP tool list", ["Server", "Tools", "Tokens (o200k)"]);
    let mut list = |name: &str, mut server: McpServer| -> Result<usize> {
        let tools = server.tools()?;
        let cost = tokens(&serde_json::to_string(&tools)?);
        table.row([name.to_owned(), tools.len().to_string(), cost.to_string()]);
        Ok(cost)
    };
    let cost = list("pelorus", PelorusMcp::start()?.0)?;
    let peer_cost = list("Playwright MCP", PlaywrightMcp::start()?.0)?;

    table.target("under 1,500 tokens", cost, cost < 1500);
    let share = real(cost) / real(peer_cost);
    table.target("at most half the tokens of Playwright MCP", format!("{share:.2}"), share <= 0.5);
    Ok(table)
}
