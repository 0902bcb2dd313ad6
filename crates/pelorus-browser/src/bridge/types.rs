//! The values that cross the bridge.

use pelorus_core::{Pending, Surface};
use serde::{Deserialize, Serialize};

/// An element's number within its document.
pub(crate) type ElementId = u32;

/// An element, which the browser hands over as a remote object and not as JSON.
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "Element | undefined"))]
pub(crate) struct Handle;

/// A place in a viewport, in CSS pixels.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

/// A box, in CSS pixels.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// What one document has under a point.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct PointHit {
    /// Innermost first; none outside the viewport.
    pub elements: Vec<ElementId>,
    /// If the first is a frame, the same point in that frame's viewport.
    pub in_frame: Option<Point>,
    /// The viewport's size.
    pub width: u32,
    pub height: u32,
}

/// What the pointer is aimed for, which decides the checks.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum AimPurpose {
    Press,
    /// A disabled element may be hovered.
    Hover,
    /// A field's own placeholder or frame may lie over it.
    Edit,
    /// Keys reach a field whatever lies over it.
    Keys,
    /// Only to learn where it is.
    Locate,
}

/// Where to point, or why an element can't be reached.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Aim {
    At(Point),
    /// By these elements, innermost first.
    Covered(Vec<ElementId>),
    Detached,
    Hidden,
    /// It is drawn, but beyond the reach of scrolling.
    OffScreen,
    Inert,
    Disabled,
    Moving,
}

/// What a document made of the first event of a press.
#[derive(Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum HitResult {
    None,
    Hit,
    Missed,
}

/// The form control that an element is, labels or wraps.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[expect(clippy::struct_excessive_bools, reason = "the facts are independent of each other")]
pub(crate) struct Field {
    /// For an option, its select.
    pub id: ElementId,
    pub kind: FieldKind,
    pub read_only: bool,
    pub disabled: bool,
    /// Whether it may be the way into a code editor, which keeps the text and the selection to itself.
    pub may_be_editor: bool,
    pub multiple: bool,
    pub has_datalist: bool,
    pub option_index: Option<usize>,
    /// The drop-down that the page draws in the place of this select, or for this label.
    pub widget: Option<ElementId>,
    /// Whether such a widget only shows what is chosen in the select.
    pub takes_value_itself: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum FieldKind {
    Text,
    Number,
    /// A date, time, colour or range input.
    Picker,
    Select,
    Option,
    File,
    Other,
}

/// What took a paste.
#[derive(Deserialize, PartialEq)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Pasted {
    None,
    Field,
    /// A script that keeps the text to itself.
    Editor,
}

/// One option of a drop-down.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Choice {
    pub label: String,
    pub value: String,
    pub disabled: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ScrollPosition {
    pub percent: u8,
    pub moved: bool,
}

/// Which of a step's work is waited for.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct WorkFilter {
    /// In milliseconds.
    pub longest_timer: u32,
    /// The addresses, without their queries, of requests that are known not to end.
    pub long_polls: Vec<String>,
}

/// What one document saw during the step.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct StepReport {
    pub unfinished: Option<UnfinishedJob>,
    pub failures: Vec<FailedRequest>,
    /// The texts that showed and are gone again.
    pub vanished: Vec<String>,
    /// The page has called `window.close()`, which the browser acts on a moment later.
    pub closing: bool,
    /// What the browser tells a person who submits a form with a wrong value in it.
    pub validation_message: Option<String>,
    /// Whether the page put something on the clipboard.
    pub copied: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct UnfinishedJob {
    pub kind: JobKind,
    pub url: Option<String>,
}

/// The kinds of asynchronous work that the hooks follow.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum JobKind {
    Timer,
    Interval,
    /// An animation frame, or an idle callback.
    Frame,
    /// Work of the browser that is sure to end, such as decoding or a database's.
    Task,
    Stream,
    Request,
    /// A `fetch` that is meant to outlive the page.
    Beacon,
    Socket,
    /// A further message on a socket that has answered.
    Sequel,
    /// The next of a server's events.
    Event,
    Worker,
    /// One that the page has posted to itself.
    Message,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct FailedRequest {
    pub url: String,
    /// 0 if there was no answer.
    pub status: u16,
}

/// What to read of a document.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct WalkRequest {
    pub scope: Option<WalkScope>,
    /// CSS.
    pub include: String,
    /// CSS.
    pub exclude: String,
    pub include_classes: Vec<String>,
    pub exclude_classes: Vec<String>,
    /// Elements to report even if they are hidden.
    pub requested: Vec<ElementId>,
    /// Whether the facts of the JSON form are wanted.
    pub details: bool,
    /// The version of the walk whose rows Rust holds, or 0 if it holds none. Unset for a walk that stands alone.
    pub since: Option<u32>,
    /// Whether it may ask for the style sheets of other origins, and not walk yet.
    pub asks_for_sheets: bool,
    pub most_elements: usize,
    pub most_levels: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub(crate) enum WalkScope {
    Css(String),
    Element(ElementId),
}

/// Why a document was not read.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) enum WalkRefusal {
    InvalidCss(String),
    TooLarge,
    TooDeep,
}

impl From<UnfinishedJob> for Pending {
    fn from(job: UnfinishedJob) -> Self {
        match (job.url, job.kind) {
            (Some(url), _) => Self::Request(url),
            (None, JobKind::Timer | JobKind::Interval | JobKind::Frame) => Self::Timer,
            (None, JobKind::Socket | JobKind::Sequel | JobKind::Event | JobKind::Worker | JobKind::Stream) => {
                Self::Message
            }
            (None, _) => Self::Activity,
        }
    }
}

/// What a document displays beyond its accessibility tree.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) struct SurfaceReport {
    #[cfg_attr(
        test,
        ts(type = r#"{ isFile: boolean, media: "none" | "small" | "large" | "live", hasSpinner: boolean,
        hasVacantRoot: boolean, hasEmptySlot: boolean, failedScripts: string[], errorOverlay: string | null }"#)
    )]
    pub surface: Surface,
    /// Whether the application's root holds so little that it may be the server's placeholder.
    pub root_may_be_as_served: bool,
}
