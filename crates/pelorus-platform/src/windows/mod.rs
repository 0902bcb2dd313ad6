//! Windows.

mod calls;
pub mod files;
pub mod process;
pub mod socket;
pub mod system;

pub mod signals {
    pub use tokio::signal::windows::{ctrl_break as requests_to_end, ctrl_c as interrupts, ctrl_close as hangups};
}
