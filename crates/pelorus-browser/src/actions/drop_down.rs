//! Selecting in a drop-down or list that the page draws itself.
//!
//! Libraries differ in how the options come to show, so each way that a person would try is tried in turn.

use std::collections::HashSet;

use pelorus_aria::{Node, NodeId, Ref, Role, Snapshot, SnapshotOptions, Target};
use pelorus_core::PageError;

use super::{
    aim::Element,
    choose::{find_choice, position_of_choice},
    edit::TextInput,
    keyboard,
    options::{OptionOwner, is_list},
    pointer::Click,
};
use crate::{
    BrowserPage,
    bridge::{Choice, FieldKind, calls},
    settle::SettleLimits,
};

/// How many screens of a list that draws only what is in view are looked through, in each direction.
const MOST_SCREENS: usize = 60;
/// How many nodes away from a widget the choices that it holds may be shown.
const CHIPS: usize = 6;

/// The options that show at one moment.
#[derive(Default)]
struct ShownOptions {
    choices: Vec<Choice>,
    targets: Vec<Target>,
}

impl ShownOptions {
    /// The option with this label, or else the only one that just adds where or what it is: "Oslo, Norway" for "Oslo".
    fn position(&self, wanted: &str) -> Option<usize> {
        let qualifies = |at: &usize| {
            let rest = self.choices[*at].label.strip_prefix(wanted);
            rest.is_some_and(|rest| [", ", " (", " - ", " – "].iter().any(|joint| rest.starts_with(joint)))
        };
        let longer: Vec<usize> = (0..self.choices.len()).filter(qualifies).collect();
        let only_longer = if let [only] = longer[..] { Some(only) } else { None };
        position_of_choice(&self.choices, wanted).or(only_longer)
    }
}

/// The search for one option.
struct Search<'a> {
    page: &'a mut BrowserPage,
    widget: &'a Element,
    wanted: &'a str,
    /// What had a ref while the widget was closed, and so belongs to something else.
    foreign: HashSet<Ref>,
    shown: ShownOptions,
    /// Whether the widget has been seen open, with options or without.
    has_opened: bool,
}

impl BrowserPage {
    pub(super) async fn select_in_widget(&mut self, widget: &Element, wanted: &[String]) -> Result<(), PageError> {
        let Node { role, states, .. } = &widget.node;
        if !(is_list(&widget.node) || *role == Role::Combobox || states.expanded.is_some() || widget.node.opens_list())
        {
            return Err(PageError::Unsuitable(format!(
                "{} is not a drop-down or a list; click it instead",
                widget.reference
            )));
        }
        for wanted in wanted {
            let (foreign, shown) = Default::default();
            Search { page: self, widget, wanted, foreign, shown, has_opened: false }.choose().await?;
        }
        Ok(())
    }
}

impl Search<'_> {
    async fn choose(mut self) -> Result<(), PageError> {
        let before = self.page.read(&SnapshotOptions::default()).await?;
        let position = before.nodes.iter().position(|node| node.id == self.widget.node.id);
        let was_closed = self.open(&before).await?;
        let (field, control) = self.widget.field().await?;
        let has_no_keyboard = self.widget.node.field.as_ref().is_some_and(|field| field.input_mode == "none");
        let has_calendar = control.call(&calls::opens_dialog(control.id)).await?;
        let takes_text = field.kind == FieldKind::Text && !field.read_only && (has_calendar || !has_no_keyboard);
        if !takes_text {
            self.scroll_through().await?;
        } else if !self.is_found() && self.type_to_search(&control, has_calendar).await? {
            return Ok(());
        }
        let label = self.shown.position(self.wanted).map_or(self.wanted, |at| &self.shown.choices[at].label);
        let found = find_choice(self.widget, &self.shown.choices, label);
        if let Ok(at) = found {
            let option = self.page.element(&self.shown.targets[at])?;
            // The list itself is no passing message.
            option.document.call(&calls::forget_glimpses()).await.ok();
            let is_shown = position.is_some_and(|widget| shows_choice(&before, widget, label));
            // A click would take the choice back.
            if !option.call(&calls::is_chosen(option.id, is_shown)).await? {
                self.page.click(&option, Click::default()).await?;
                return self.page.tab.settle(SettleLimits::ACTION).await.map(drop);
            }
        }
        // The key might clear a field, or go on to close a dialog.
        let is_in_dialog = position.is_some_and(|widget| before.dialog_around(widget).is_some());
        if was_closed && !takes_text && !is_in_dialog && !self.shown.choices.is_empty() {
            keyboard::press(&self.page.tab, "Escape").await?;
            self.page.tab.settle(SettleLimits::ACTION).await?;
        }
        found.map(drop)
    }

    fn is_found(&self) -> bool {
        position_of_choice(&self.shown.choices, self.wanted).is_some()
    }

    /// Makes the options show, and returns whether they had to be made to.
    async fn open(&mut self, snapshot: &Snapshot) -> Result<bool, PageError> {
        let now = snapshot.nodes.iter().find(|node| node.id == self.widget.node.id).unwrap_or(&self.widget.node);
        let is_unstated = now.states.expanded.is_none();
        if is_list(now) || now.states.expanded == Some(true) || is_unstated && !self.popup().await.is_empty() {
            (self.shown, self.has_opened) = (self.shown_in(snapshot).await, true);
            return Ok(false);
        }
        self.foreign = snapshot.nodes.iter().filter_map(|node| node.reference).collect();
        self.page.click(self.widget, Click::default()).await?;
        self.look().await?;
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
        if self.shown.position(self.wanted).is_some() {
            return Ok(false);
        }
        if self.shown.choices.is_empty() {
            self.shown = unsearched;
        }
        if self.has_opened && !has_calendar {
            // What is left in the field could be taken for a choice.
            return self.page.fill(control, TextInput::plain(&before)).await.map(|_| false);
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
        self.shown = self.shown_in(&snapshot).await;
        let is_open = |node: &Node| node.id == self.widget.node.id && node.states.expanded == Some(true);
        self.has_opened |= !self.shown.choices.is_empty() || snapshot.nodes.iter().any(is_open);
        Ok(())
    }

    /// The elements in the popup that the widget names as its own, if that shows.
    async fn popup(&self) -> HashSet<NodeId> {
        let ids: Vec<u32> = self.widget.call(&calls::popup_ids(self.widget.id)).await.unwrap_or_default();
        ids.into_iter().map(|element| NodeId { element, ..self.widget.node.id }).collect()
    }

    async fn shown_in(&self, snapshot: &Snapshot) -> ShownOptions {
        let owner = OptionOwner { widget: self.widget.node.id, popup: &self.popup().await, foreign: &self.foreign };
        let (choices, targets) = owner.options_in(snapshot).into_iter().unzip();
        ShownOptions { choices, targets }
    }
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
