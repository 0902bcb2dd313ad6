//! What a picture shows, and what a script gives.

use pelorus_aria::{NodeId, Target};
use serde_json::Value;

/// The part of a page that a picture shows. One pixel of it is one CSS pixel.
#[derive(Clone, Debug, Default)]
pub enum PictureArea {
    /// What is in view.
    #[default]
    Viewport,
    /// The whole document.
    FullPage,
    /// One element.
    Element(Box<Target>),
}

/// The result of a script.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// The value as JSON, with a short tag such as `<button id="save">Save</button>` for each element in it.
    pub value: Value,
    /// The element, if the value is one.
    pub element: Option<NodeId>,
}
