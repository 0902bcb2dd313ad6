//! Every way in: the command line, configuration, the kept-open browser, CI, the shell, MCP and reports.
#![cfg(test)]

mod ci;
mod command_line;
mod configuration;
mod debugging;
mod docs;
mod finding;
mod install;
mod kept_open;
mod mcp;
mod relay;
mod remote;
mod reports;
mod service;
mod shell;
mod stop_prompt;
mod support;
mod url_lists;
