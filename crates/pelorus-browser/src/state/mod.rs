//! What is known of the browser's tabs, frames and requests. `events` keeps it up to date.

mod console_log;
mod details;
mod download_budget;
mod frame;
mod long_polls;
mod passkeys;
mod request_log;
mod resending;
mod shared;
mod tab_state;

pub(crate) use self::{
    console_log::LoggedMessage,
    details::{Details, Direction, Headers, WireHeaders},
    frame::{Answer, Navigation, Progress},
    long_polls::SILENCE,
    passkeys::Reported,
    request_log::{LoggedRequest, milliseconds_since},
    resending::{LONGEST_BODY, Outgoing},
    shared::{ContextState, Shared, State},
    tab_state::{AnnouncedPopup, FileChooser, InterceptAll, MOST_TABS, Overrides, TabState},
};
