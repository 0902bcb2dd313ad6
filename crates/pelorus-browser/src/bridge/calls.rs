//! What Rust may ask of the script in a document's isolated world. `scripts/isolated/main.js` has to shown each call.

use super::{
    call::declare_calls,
    types::{
        Aim, AimPurpose, Choice, ElementId, Field, Handle, HitResult, Pasted, Point, PointHit, Rect, ScrollPosition,
        StepReport, SurfaceReport, WalkRequest, WorkFilter,
    },
};

declare_calls! {
    /// The facts of the document, as JSON text, which crosses the protocol several times as fast as objects do.
    fn read_document(request: &WalkRequest) -> String;
    /// The elements that may have a closed shadow root which came with the markup.
    fn take_possible_hosts() -> Vec<Handle>;
    /// Gives the texts of the style sheets that the last reading asked for.
    fn copy_sheets(texts: &[Option<String>]) -> ();
    /// Writes these refs into the page as attributes.
    fn inject_refs(refs: &[(ElementId, String)]) -> ();
    /// The element itself.
    fn element_of(id: ElementId) -> Handle;
    /// The elements inside this one that have been read.
    fn known_ids_within(id: ElementId) -> Vec<ElementId>;

    /// Makes all work that is under way background.
    fn begin_step() -> ();
    /// Waits at most `timeout` ms for the step's work, and tells whether there was any.
    @async fn settle(timeout: u32, filter: &WorkFilter, draw_first: bool) -> bool;
    fn step_report(filter: &WorkFilter) -> StepReport;
    /// Makes the next tick of each timer part of the step. A page learns by polling that its popup has closed.
    fn adopt_timers() -> ();
    /// Whether the document may have changed since it was last read.
    fn has_changed() -> bool;
    /// The elements that have changed for reasons of their own.
    fn background_ids() -> Vec<ElementId>;
    /// Forgets the texts that have shown during the step.
    fn forget_glimpses() -> ();
    @async fn next_task() -> ();
    @async fn next_frame() -> ();
    /// Lets a handler's next task or frame run, as it would between a person's keys.
    @async fn yield_to_page() -> ();

    /// Scrolls the element into reach, and finds a point on it. Each `attempt` starts with another alignment.
    @async fn aim(id: ElementId, purpose: AimPurpose, attempt: usize) -> Aim;
    fn aim_through_frame(frame: ElementId, point: Point, purpose: AimPurpose) -> Aim;
    /// Swallows a press that misses the element, and tells whether the press will close a field's panel.
    fn begin_hit_check(id: Option<ElementId>) -> bool;
    fn end_hit_check() -> HitResult;
    /// Whether the press has begun an HTML5 drag.
    fn is_dragging() -> bool;
    /// Whether the target of a drag is of one kind with what is dragged, as the items of a sortable list are.
    fn are_alike(source: ElementId, target: ElementId) -> bool;
    /// While this is set, a script's file picker opens an input's chooser, and drops are watched.
    fn set_uploading(is_uploading: bool) -> ();
    /// Whether the page has accepted what is being dragged over it.
    fn invites_drop() -> bool;
    /// Whether the page has looked at the files that were dropped.
    @async fn took_drop() -> bool;

    fn describe_field(id: ElementId) -> Option<Field>;
    fn field_value(id: ElementId) -> Option<String>;
    fn focus_field(id: ElementId, select_all: bool) -> bool;
    /// Pastes over the selection, where that differs from typing the text.
    fn paste_text(id: ElementId, text: &str, is_editor: bool) -> Pasted;
    /// The selection of an editor that keeps its text to itself.
    fn copy_text() -> Option<String>;
    fn blur_field(id: ElementId) -> ();
    fn is_focus_nearby(id: ElementId) -> bool;
    fn set_picker(id: ElementId, value: &str) -> bool;
    @async fn slider_value(id: ElementId) -> Option<f64>;
    fn list_options(id: ElementId) -> Vec<Choice>;
    fn select_options(id: ElementId, indexes: &[usize]) -> ();
    fn approach_select(id: ElementId) -> ();
    fn close_list(id: ElementId) -> ();

    /// The elements in the popup that a widget names as its own.
    fn popup_ids(id: ElementId) -> Vec<ElementId>;
    fn focus_if_closed(id: ElementId) -> bool;
    fn hides_text_nearby(id: ElementId, text: &str) -> bool;
    fn frames_text(id: ElementId, text: &str) -> bool;
    fn opens_dialog(id: ElementId) -> bool;
    fn is_chosen(id: ElementId, is_shown: bool) -> bool;
    fn scroll_past(id: ElementId, down: bool) -> bool;

    fn scroll_into_view(id: ElementId) -> ();
    /// Scrolls the element's box, or the document. `to` is a direction or a percentage.
    fn scroll_box(id: Option<ElementId>, to: &str) -> Option<ScrollPosition>;

    /// Every text that a picture or a PDF could show.
    fn list_texts() -> Vec<String>;
    /// Covers those of the listed texts that have these indexes, these fields, and every password that shows.
    fn cover_texts(indexes: &[usize], fields: &[ElementId], hide_frames: bool) -> ();
    fn draw_refs(refs: &[(ElementId, String)], beyond_view: bool) -> ();
    /// Takes the covers and the refs away.
    fn restore_after_picture() -> ();
    /// The box around all of the element, in its document's viewport.
    fn box_of(id: ElementId) -> Option<Rect>;
    fn page_width() -> u32;
    fn hit_test(point: Point) -> PointHit;
    /// The texts that have nearly the color of their background.
    fn faint_texts() -> Vec<String>;
    /// The elements whose own text no one can see, although it is rendered.
    fn unseen_ids() -> Vec<ElementId>;

    /// Pictures, spinners and the application's root are looked at only if the page has little text.
    fn read_surface(has_little_text: bool) -> SurfaceReport;
    /// Whether the application's root still holds what it has in this source of the document.
    fn is_root_as_served(source: &str) -> bool;
    /// The links as JSON text.
    fn read_links() -> String;
    /// The status with which the server answers a request for a page, unless the request fails.
    @async fn status_of(url: &str, timeout: u32) -> Option<u16>;

    /// The origin's storage as JSON text, because CDP limits how deeply a value may nest.
    @async fn read_storage() -> String;
    @async fn write_storage(json: &str) -> ();
    /// Whether one has opened.
    fn open_blank_popup() -> bool;
}
