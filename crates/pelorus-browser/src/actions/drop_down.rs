//! Selecting in a drop-down or list that the page draws itself.
//!
//! Libraries differ in how the options come to show, so each way that a person would try is tried in turn.

use std::{collections::HashSet, time::Instant};

use pelorus_aria::{Diff, Layout, Node, NodeId, Role, Snapshot, SnapshotOptions, Target};
use pelorus_core::PageError;

use super::{
    aim::Element,
    choices::{LISTED_OPTIONS, offered, position_of_choice},
    choose::{OPTIONS_POLL, OPTIONS_TIMEOUT},
    edit::TextInput,
    keyboard,
    options::{OptionOwner, ShownOptions, is_list},
    pointer::Click,
};
use crate::{
    BrowserPage,
    bridge::{FieldKind, calls},
    settle::SettleLimits,
};

/// How many screens of a list that draws only what is in view are looked through, in each direction.
const MOST_SCREENS: usize = 60;
/// How many nodes away from a widget the choices that it holds may be shown.
const CHIPS: usize = 6;
/// How many options that hold the wanted text are read line by line.
const MOST_SPLIT: usize = 8;

/// The search for one option.
struct Search<'a> {
    page: &'a mut BrowserPage,
    /// It follows the widget's ref through each redraw.
    widget: Element,
    wanted: &'a str,
    /// Whether no other option is to be chosen after it.
    is_last: bool,
    /// The page while the widget was closed, unless it was found open.
    closed: Option<Snapshot>,
    /// The page at the last look.
    latest: Snapshot,
    shown: ShownOptions,
    /// Whether the widget has been seen open, with options or without.
    has_opened: bool,
}

impl BrowserPage {
    pub(super) async fn select_in_widget(&mut self, widget: &Element, wanted: &[String]) -> Result<(), PageError> {
        let mut widget = widget.clone();
        for (index, label) in wanted.iter().enumerate() {
            let before = self.read(&SnapshotOptions::default()).await?;
            widget = self.redrawn(&widget, &before).unwrap_or(widget);
            if let Some(inner) = sole_combobox_in(&widget.node, &before) {
                widget = self.element(&inner)?;
            }
            let (closed, latest, shown) = Default::default();
            let mut search = Search {
                page: self,
                widget,
                wanted: label,
                is_last: index + 1 == wanted.len(),
                closed,
                latest,
                shown,
                has_opened: false,
            };
            search.choose(&before).await?;
            widget = search.widget;
        }
        Ok(())
    }
}

/// The one combobox in a frame that has a ref of its own.
fn sole_combobox_in(frame: &Node, page: &Snapshot) -> Option<Target> {
    let position = page.nodes.iter().position(|node| node.id == frame.id && node.role == Role::Generic)?;
    let mut inner = page.nodes[page.descendants(position)]
        .iter()
        .filter(|node| node.role == Role::Combobox && !node.is_native_select());
    page.target(inner.next().filter(|_| inner.next().is_none())?.reference?)
}

/// Whether its role or its ARIA states say that it has options.
fn declares_options(node: &Node) -> bool {
    is_list(node) || node.role == Role::Combobox || node.states.expanded.is_some() || node.opens_list()
}

impl Search<'_> {
    async fn choose(&mut self, before: &Snapshot) -> Result<(), PageError> {
        let position = before.nodes.iter().position(|node| node.id == self.widget.node.id);
        self.require_drop_down(before, position).await?;
        let (field, _) = self.widget.field().await?;
        let has_chip =
            !is_list(&self.widget.node) && self.widget.call(&calls::frames_text(self.widget.id, self.wanted)).await?;
        let was_closed = self.open(before).await?;
        let mut takes_text = false;
        if field.kind == FieldKind::Text && !field.read_only {
            let (_, control) = self.widget.field().await?;
            let has_no_keyboard = self.widget.node.field.as_ref().is_some_and(|field| field.input_mode == "none");
            let is_date = self.widget.node.role == Role::Textbox && is_date(self.wanted);
            let has_calendar = is_date || control.call(&calls::opens_dialog(control.id)).await?;
            takes_text = has_calendar || !has_no_keyboard;
            if takes_text && !self.is_found() && !has_chip && self.type_to_search(&control, has_calendar).await? {
                return Ok(());
            }
        }
        if !takes_text && !has_chip {
            // A lone option may only say that the rest are loading.
            self.wait_until(|shown| shown.choices.len() > 1 || shown.search_box.is_some()).await?;
            self.scroll_through().await?;
            self.use_search_box().await?;
        }
        let nearest = self.shown.position(self.wanted);
        let label = nearest.map_or(self.wanted, |at| &self.shown.choices[at].label).to_owned();
        let found = offered(self.widget.reference, &self.shown.choices, self.wanted, nearest);
        let is_in_dialog = position.is_some_and(|widget| before.dialog_around(widget).is_some());
        if let Ok(at) = found {
            let option = self.page.element(&self.shown.targets[at])?;
            // The list itself is no passing message.
            option.document.call(&calls::forget_glimpses()).await.ok();
            let shows = |label: &str| position.is_some_and(|widget| shows_choice(before, widget, label));
            // A click would take the choice back.
            if !option.call(&calls::is_chosen(option.id, has_chip || shows(&label))).await? {
                // The item of a menu may do its work unseen, but a list of values shows the new one.
                let is_value = option.node.role == Role::Option || self.shown.choices.iter().any(|it| shows(&it.label));
                let offered: Vec<String> = self.shown.choices.iter().map(|choice| choice.label.clone()).collect();
                let is_taken = self.click_option(&option, Some(before).filter(|_| is_value)).await?;
                if let Some(branches) = self.branches(&offered, &label) {
                    if was_closed {
                        self.close(takes_text, is_in_dialog).await?;
                    }
                    return Err(PageError::NotTaken(format!(
                        "the option {label:?} of {} only leads to {branches:?}; give one of those after it",
                        self.widget.reference
                    )));
                }
                if is_taken || has_chip || shows(&label) {
                    return Ok(());
                }
                if was_closed && !self.shown.choices.is_empty() {
                    self.close(takes_text, is_in_dialog).await?;
                }
                return Err(PageError::NotTaken(format!(
                    "the option {label:?} of {} was clicked, and the page did not take it",
                    self.widget.reference
                )));
            }
        }
        let has_options = !self.shown.choices.is_empty();
        if was_closed && (has_options || self.has_opened) {
            self.close(takes_text, is_in_dialog).await?;
        }
        match found {
            // Some take what is chosen off their list.
            Err(_) if has_chip => Ok(()),
            Err(_) if !has_options => Err(PageError::Unsuitable(format!(
                "{} showed no options for {:?}; if it is no drop-down, click or fill it",
                self.widget.reference, self.wanted
            ))),
            found => found.map(drop),
        }
    }

    /// Returns whether the click had any effect. It had none if the page is as it was, or is `unchosen` again, and
    /// the option has not been marked.
    async fn click_option(&mut self, option: &Element, unchosen: Option<&Snapshot>) -> Result<bool, PageError> {
        let open = std::mem::take(&mut self.latest);
        self.page.click(option, Click::default()).await?;
        self.look().await?;
        let is_as = |earlier: &Snapshot| Diff::between(earlier, &self.latest, &HashSet::new()).is_empty();
        let went_further =
            self.page.tab.with(|tab| tab.step.sent || tab.step.navigated || !tab.step.notices.is_empty());
        Ok(went_further != Some(false)
            || !(is_as(&open) || unchosen.is_some_and(is_as))
            || option.call(&calls::is_chosen(option.id, true)).await.unwrap_or_default())
    }

    /// The options that the last click brought up beside those `offered`, if it was to choose `label` and has not.
    fn branches(&self, offered: &[String], label: &str) -> Option<Vec<String>> {
        let labels = self.shown.choices.iter().map(|choice| choice.label.clone());
        let (kept, new): (Vec<_>, Vec<_>) = labels.partition(|it| offered.contains(it));
        let widget = self.latest.nodes.iter().position(|node| node.id == self.widget.node.id)?;
        let own = &self.latest.nodes[widget..self.latest.descendants(widget).end];
        let shows_it = |node: &Node| {
            !node.is_popup && node.role != Role::Option && (node.name == label || node.value.as_deref() == Some(label))
        };
        let is_branch = self.is_last && kept.len() >= offered.len() && !new.is_empty();
        (is_branch && !own.iter().any(shows_it)).then(|| new.into_iter().take(LISTED_OPTIONS).collect())
    }

    /// To try a button that is no drop-down would press it, so it must show some sign of being one.
    async fn require_drop_down(&self, page: &Snapshot, position: Option<usize>) -> Result<(), PageError> {
        let Element { node, reference, id, .. } = &self.widget;
        let may_be_one = match node.role {
            _ if declares_options(node) || node.has_arrow => true,
            Role::Textbox | Role::Searchbox => true,
            Role::Button | Role::Link if !node.leads_away() => {
                position.is_some_and(|at| Layout::new(page).looks_like_drop_down(at))
                    || self.widget.call(&calls::hides_text_nearby(*id, self.wanted)).await?
            }
            role => node.clickable && !role.is_control(),
        };
        if may_be_one {
            return Ok(());
        }
        Err(PageError::Unsuitable(format!("{reference} is not a drop-down or a list; click it instead")))
    }

    fn is_found(&self) -> bool {
        position_of_choice(&self.shown.choices, self.wanted).is_some()
    }

    /// Makes the options show, and returns whether they had to be made to.
    async fn open(&mut self, snapshot: &Snapshot) -> Result<bool, PageError> {
        let now = &self.widget.node;
        let is_unstated = now.states.expanded.is_none();
        if is_list(now) || now.states.expanded == Some(true) || is_unstated && !self.popup().await.is_empty() {
            (self.shown, self.has_opened, self.latest) = (self.shown_in(snapshot).await, true, snapshot.clone());
            return Ok(false);
        }
        self.closed = Some(snapshot.clone());
        self.page.click(&self.widget, Click::default()).await?;
        self.look().await?;
        if self.latest.url != snapshot.url && !declares_options(&self.widget.node) && !self.widget.node.has_arrow {
            let reference = self.widget.reference;
            return Err(PageError::NotTaken(format!(
                "{reference} is no drop-down; a click on it led to {}",
                self.latest.url
            )));
        }
        let count = |page: &Snapshot| page.nodes.iter().filter(|node| node.reference.is_some()).count();
        if self.shown.choices.is_empty() && count(&self.latest) < count(snapshot) {
            // It was open with nothing to say so, and the click has closed it.
            self.closed = Some(std::mem::take(&mut self.latest));
            self.page.click(&self.widget, Click::default()).await?;
            self.look().await?;
        }
        if !self.shown.choices.is_empty() {
            return Ok(true);
        }
        let (_, control) = self.widget.field().await?;
        if control.call(&calls::focus_if_closed(control.id)).await? {
            keyboard::press(&self.page.tab, "ArrowDown").await?;
            self.look().await?;
        }
        Ok(true)
    }

    /// Closes the list that was opened for nothing.
    async fn close(&mut self, takes_text: bool, is_in_dialog: bool) -> Result<(), PageError> {
        if takes_text {
            let (_, control) = self.widget.field().await?;
            control.call(&calls::blur_field(control.id)).await?;
            self.look().await?;
        }
        // The key might go on to close a dialog, or a form with no role that the widget is in.
        let wants_key = if takes_text { !self.shown.choices.is_empty() } else { declares_options(&self.widget.node) };
        if wants_key && !is_in_dialog {
            keyboard::press(&self.page.tab, "Escape").await?;
            self.look().await?;
        }
        // The list may lie over its widget, and then stays.
        let is_open = !takes_text && !self.shown.choices.is_empty();
        if is_open && self.page.click(&self.widget, Click::default()).await.is_ok() {
            self.page.tab.settle(SettleLimits::ACTION).await?;
        }
        Ok(())
    }

    /// Enters the label in the field that a list has at its top, if the option does not show without.
    async fn use_search_box(&mut self) -> Result<(), PageError> {
        let search_box = self.shown.search_box.take().filter(|_| !self.is_found());
        let Some(search_box) = search_box else { return Ok(()) };
        let (unsearched, search_box) = (std::mem::take(&mut self.shown), self.page.element(&search_box)?);
        self.page.fill(&search_box, TextInput::plain(self.wanted)).await?;
        self.look().await?;
        self.wait_until(|_| false).await?;
        if self.shown.position(self.wanted).is_none() {
            self.shown = unsearched;
        }
        Ok(())
    }

    /// Gives options that come late, by a long timer or a socket, some time to bring the wanted one or to be `enough`.
    async fn wait_until(&mut self, enough: impl Fn(&ShownOptions) -> bool) -> Result<(), PageError> {
        let started = Instant::now();
        while self.shown.position(self.wanted).is_none() && !enough(&self.shown) && started.elapsed() < OPTIONS_TIMEOUT
        {
            tokio::time::sleep(OPTIONS_POLL).await;
            self.look().await?;
        }
        Ok(())
    }

    /// Enters the text, which may bring the option up. Returns true if the field has none and takes the text as it is.
    async fn type_to_search(&mut self, control: &Element, has_calendar: bool) -> Result<bool, PageError> {
        let unsearched = std::mem::take(&mut self.shown);
        let value = async || control.call(&calls::field_value(control.id)).await.map(Option::unwrap_or_default);
        let before = value().await?;
        self.page.fill(control, TextInput::plain(self.wanted)).await?;
        // Some search only when a key goes down. This one leaves the text and the caret as they are.
        if !has_calendar {
            keyboard::press(&self.page.tab, "Delete").await?;
        }
        self.look().await?;
        // A search may know only the first word of what it then shows, as in "Leith (north quay)".
        if let (Some((word, _)), true) = (self.wanted.split_once(' '), self.shown.choices.is_empty() && !has_calendar) {
            self.page.fill(control, TextInput::plain(word)).await?;
            self.look().await?;
            if self.shown.choices.is_empty() {
                self.page.fill(control, TextInput::plain(self.wanted)).await?;
            }
        }
        self.wait_until(|_| has_calendar).await?;
        if self.shown.position(self.wanted).is_some() {
            return Ok(false);
        }
        if self.shown.choices.is_empty() {
            self.shown = unsearched;
        }
        if (self.has_opened || !declares_options(&self.widget.node)) && !has_calendar {
            // What is left in the field could be taken for a choice.
            let (_, control) = self.widget.field().await?;
            return self.page.fill(&control, TextInput::plain(&before)).await.map(|_| false);
        }
        // A field that allows only its options drops other text when it is left.
        control.call(&calls::blur_field(control.id)).await?;
        self.page.tab.settle(SettleLimits::ACTION).await?;
        let after = value().await?;
        // A date comes back in the field's own format, and the focus would open its calendar over the page again.
        if has_calendar {
            return Ok(after == self.wanted || !after.is_empty() && after != before);
        }
        Ok(after == self.wanted && control.call(&calls::focus_field(control.id, false)).await?)
    }

    /// Looks through a list that draws only the options in view. Any other ends the search at the first turn.
    async fn scroll_through(&mut self) -> Result<(), PageError> {
        for down in [true, false] {
            let mut passed = None;
            for _ in 0..MOST_SCREENS {
                let mut options = self.shown.targets.iter().zip(&self.shown.choices);
                let edge = if down { options.next_back() } else { options.next() };
                let (Some((option, choice)), false) = (edge, self.is_found()) else { return Ok(()) };
                let option = self.page.element(option)?;
                let is_new = passed.replace(choice.label.clone()).as_ref() != Some(&choice.label);
                if !(is_new && option.call(&calls::scroll_past(option.id, down)).await?) {
                    break;
                }
                self.look().await?;
            }
        }
        Ok(())
    }

    async fn look(&mut self) -> Result<(), PageError> {
        self.page.tab.settle(SettleLimits::ACTION).await?;
        let snapshot = self.page.read(&SnapshotOptions::default()).await?;
        if let Some(widget) = self.page.redrawn(&self.widget, &snapshot) {
            self.widget = widget;
        }
        self.shown = self.shown_in(&snapshot).await;
        let is_open = |node: &Node| node.id == self.widget.node.id && node.states.expanded == Some(true);
        self.has_opened |= !self.shown.choices.is_empty() || snapshot.nodes.iter().any(is_open);
        self.latest = snapshot;
        Ok(())
    }

    /// The elements in the popup that the widget names as its own, if that shows.
    async fn popup(&self) -> HashSet<NodeId> {
        let ids: Vec<u32> = self.widget.call(&calls::popup_ids(self.widget.id)).await.unwrap_or_default();
        ids.into_iter().map(|element| NodeId { element, ..self.widget.node.id }).collect()
    }

    async fn shown_in(&self, snapshot: &Snapshot) -> ShownOptions {
        let owner =
            OptionOwner { widget: self.widget.node.id, popup: &self.popup().await, closed: self.closed.as_ref() };
        let mut shown = owner.options_in(snapshot);
        let wanted = self.wanted.to_lowercase();
        let longer = (0..shown.choices.len()).filter(|at| shown.choices[*at].label.to_lowercase().contains(&wanted));
        let longer: Vec<usize> =
            if shown.position(self.wanted).is_none() { longer.take(MOST_SPLIT).collect() } else { Vec::new() };
        // A name runs an option's lines together, and the first may be what a person calls it.
        for at in longer {
            let Ok(option) = self.page.element(&shown.targets[at]) else { continue };
            let text = option.call(&calls::field_value(option.id)).await.ok().flatten().unwrap_or_default();
            shown.texts[at].extend(text.lines().map(|line| line.trim().to_owned()));
        }
        shown
    }
}

fn is_date(text: &str) -> bool {
    let parts: Vec<&str> = text.split(['-', '/', '.']).collect();
    parts.len() == 3 && parts.iter().all(|part| part.parse::<u16>().is_ok())
}

/// Whether the label stands in or beside the widget, as a choice that has been made does.
fn shows_choice(snapshot: &Snapshot, widget: usize, label: &str) -> bool {
    let near = snapshot.nodes.iter().take(snapshot.descendants(widget).end + CHIPS).skip(widget.saturating_sub(CHIPS));
    // What an input holds may only have been typed.
    let mut texts = near.filter(|node| node.role != Role::Option).flat_map(|node| {
        let may_be_typed = node.opens_list() && !node.states.readonly;
        [Some(&node.name), if may_be_typed { None } else { node.value.as_ref() }]
    });
    let button = snapshot.nodes.get(widget).filter(|node| node.role == Role::Button);
    button.is_some_and(|button| button.name.contains(label))
        || texts.any(|text| text.is_some_and(|text| text.split(", ").any(|part| part == label)))
}
