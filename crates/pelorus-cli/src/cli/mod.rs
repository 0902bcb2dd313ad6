//! The grammar of the command line, which the shell and MCP share.

mod call;
mod command;
mod devtools_flags;
mod export_flags;
mod globals;
mod invocation;
mod job_flags;
mod shard;
mod snapshot_flags;

pub use call::Call;
pub use command::Command;
pub use export_flags::{Export, ExportFormat};
pub use globals::{DEFAULT_NAME, Globals, check_name};
pub use invocation::{Cli, Mode};
pub use job_flags::{NavigateJob, TaskJob};
