//! What a developer asks of a page beyond acting on it: requests in detail, mocks, emulation, pictures and script.

mod emulation;
mod exchange;
mod glob;
mod har;
mod mock;
mod picture;
mod point;
mod step_errors;

pub use emulation::{ColorScheme, Device, Emulation, InvalidEmulation, Viewport};
pub use exchange::{Body, Exchange, SocketMessage};
pub use glob::RequestGlob;
pub use har::HarFile;
pub use mock::{Mock, MockAnswer};
pub use picture::{Evaluation, PictureArea};
pub use point::Point;
pub(crate) use step_errors::error_notices;
pub use step_errors::fold_third_parties;
