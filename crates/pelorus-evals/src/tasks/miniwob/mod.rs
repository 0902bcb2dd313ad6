//! MiniWoB++ (Liu and others, 2018; kept by the Farama Foundation), scored by its own reward.

mod episode;
mod solutions;

pub use episode::episodes;
