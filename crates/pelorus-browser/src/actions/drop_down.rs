//! Selecting in a drop-down or list that the page draws itself.
//!
//! Libraries differ in how the options come to show, so each way that a person would try is tried in turn.

use std::collections::HashSet;

use pelorus_aria::{Node, NodeId, Ref, Snapshot, SnapshotOptions};
use pelorus_core::PageError;
use serde_json::json;

use super::{
    aim::Element,
    choose::{Choice, find_choice, position_of_choice},
    edit::{Entry, FieldKind},
    keyboard,
    pointer::Click,
};
use crate::{BrowserPage, settle::Patience};

/// How many screens of a list that draws only what is in view are looked through, in each direction.
const MOST_SCREENS: usize = 60;

/// The options that show at one moment.
#[derive(Default)]
struct Offer {
    choices: Vec<Choice>,
    elements: Vec<Element>,
}

impl Offer {
    fn has(&self, wanted: &str) -> bool {
        position_of_choice(&self.choices, wanted).is_some()
    }
}

/// The search for one option.
struct Search<'a> {
    page: &'a mut BrowserPage,
    widget: &'a Element,
    wanted: &'a str,
    /// What had a ref while the widget was closed, and so belongs to something else.
    foreign: HashSet<Ref>,
    offer: Offer,
}

impl BrowserPage {
    pub(super) async fn select_in_widget(&mut self, widget: &Element, wanted: &[String]) -> Result<(), PageError> {
        let Node { role, states, .. } = &widget.node;
        if !(is_list(&widget.node) || role == "combobox" || states.expanded.is_some() || widget.node.opens_list()) {
            return Err(PageError::Unsuitable(format!(
                "{} is not a drop-down or a list; click it instead",
                widget.reference
            )));
        }
        for wanted in wanted {
            Search { page: self, widget, wanted, foreign: HashSet::new(), offer: Offer::default() }.choose().await?;
        }
        Ok(())
    }
}

impl Search<'_> {
    async fn choose(mut self) -> Result<(), PageError> {
        let was_closed = self.open().await?;
        let (field, control) = self.widget.field().await?;
        let has_no_keyboard = self.widget.node.field.as_ref().is_some_and(|field| field.input_mode == "none");
        let has_calendar = control.call("opensDialog", []).await?;
        let takes_text = field.kind == FieldKind::Text && !field.read_only && (has_calendar || !has_no_keyboard);
        if takes_text && !self.is_found() && self.type_to_search(&control, has_calendar).await? {
            return Ok(());
        }
        if !takes_text {
            self.scroll_through().await?;
        }
        let found = find_choice(self.widget, &self.offer.choices, self.wanted);
        // With nothing open, the key would go on to close a dialog around the widget.
        if found.is_err() && was_closed && !takes_text && !self.offer.choices.is_empty() {
            keyboard::press(&self.page.tab, "Escape").await?;
        }
        let option = self.offer.elements.get(found?).ok_or(PageError::StaleRef(self.widget.reference))?;
        // The list itself is no passing message.
        option.document.call::<()>("forgetGlimpses", json!([])).await.ok();
        self.page.click(option, Click::default()).await?;
        self.page.tab.settle(Patience::ACTION).await.map(drop)
    }

    fn is_found(&self) -> bool {
        self.offer.has(self.wanted)
    }

    /// Makes the options show, and returns whether they had to be made to.
    async fn open(&mut self) -> Result<bool, PageError> {
        let snapshot = self.page.read(&SnapshotOptions::default()).await?;
        let now = snapshot.nodes.iter().find(|node| node.id == self.widget.node.id).unwrap_or(&self.widget.node);
        let is_unstated = now.states.expanded.is_none();
        if is_list(now) || now.states.expanded == Some(true) || is_unstated && !self.popup().await.is_empty() {
            self.offer = self.offer_in(&snapshot).await?;
            return Ok(false);
        }
        self.foreign = snapshot.nodes.iter().filter_map(|node| node.reference).collect();
        self.page.click(self.widget, Click::default()).await?;
        self.look().await?;
        let (_, control) = self.widget.field().await?;
        if self.offer.choices.is_empty() && control.call("focusIfClosed", []).await? {
            keyboard::press(&self.page.tab, "ArrowDown").await?;
            self.look().await?;
        }
        Ok(true)
    }

    /// Enters the text, which may bring the option up. Returns true if none came and the field takes the text as it is.
    async fn type_to_search(&mut self, control: &Element, has_calendar: bool) -> Result<bool, PageError> {
        let unsearched = std::mem::take(&mut self.offer);
        let value = async || control.call::<Option<String>>("fieldValue", []).await.map(Option::unwrap_or_default);
        let before = value().await?;
        self.page.fill(control, Entry::plain(self.wanted)).await?;
        self.look().await?;
        if self.is_found() {
            return Ok(false);
        }
        // A field that allows only its options drops other text when it is left.
        control.call::<()>("blur", []).await?;
        self.page.tab.settle(Patience::ACTION).await?;
        let after = value().await?;
        // A date comes back in the field's own format, and the focus would open its calendar over the page again.
        if has_calendar && (after == self.wanted || !after.is_empty() && after != before) {
            return Ok(true);
        }
        if after == self.wanted {
            return control.call::<bool>("focus", [json!(false)]).await.map(|_| true);
        }
        if self.offer.choices.is_empty() {
            self.offer = unsearched;
        }
        Ok(false)
    }

    /// Looks through a list that draws only the options in view. Any other ends the search at the first turn.
    async fn scroll_through(&mut self) -> Result<(), PageError> {
        for down in [true, false] {
            let mut passed = None;
            for _ in 0..MOST_SCREENS {
                let mut options = self.offer.elements.iter().zip(&self.offer.choices);
                let edge = if down { options.next_back() } else { options.next() };
                let Some((option, choice)) = edge.filter(|_| !self.is_found()) else { return Ok(()) };
                let is_new = passed.replace(choice.label.clone()).as_ref() != Some(&choice.label);
                if !(is_new && option.call("scrollPast", [json!(down)]).await?) {
                    break;
                }
                self.look().await?;
            }
        }
        Ok(())
    }

    async fn look(&mut self) -> Result<(), PageError> {
        self.page.tab.settle(Patience::ACTION).await?;
        let snapshot = self.page.read(&SnapshotOptions::default()).await?;
        self.offer = self.offer_in(&snapshot).await?;
        Ok(())
    }

    /// The elements in the popup that the widget names as its own, if that shows.
    async fn popup(&self) -> HashSet<NodeId> {
        let ids: Vec<u32> = self.widget.call("popupIds", []).await.unwrap_or_default();
        ids.into_iter().map(|element| NodeId { element, ..self.widget.node.id }).collect()
    }

    async fn offer_in(&self, snapshot: &Snapshot) -> Result<Offer, PageError> {
        let (nodes, popup) = (&snapshot.nodes, self.popup().await);
        let own = nodes.iter().position(|node| node.id == self.widget.node.id && is_list(node));
        let is_native = |at: usize| {
            let is_select = |above: usize| nodes[above].field.as_ref().is_some_and(|it| it.kind.starts_with("select"));
            nodes[at].role == "option" && snapshot.ancestors(at).take(2).any(is_select)
        };
        let belongs = |at: &usize| match nodes[*at].reference {
            Some(_) if !popup.is_empty() => popup.contains(&nodes[*at].id),
            Some(reference) => !self.foreign.contains(&reference) && !is_native(*at),
            None => false,
        };
        let mut near: Vec<usize> = own.map_or(0..nodes.len(), |at| snapshot.descendants(at)).filter(belongs).collect();
        // Where no option has a role, what can be clicked in the popup stands for them.
        let is_bounded = !(popup.is_empty() && self.foreign.is_empty());
        let has_roles = near.iter().any(|at| is_option(&nodes[*at]));
        near.retain(|at| if has_roles { is_option(&nodes[*at]) } else { is_bounded && nodes[*at].clickable });

        let labelled: Vec<(usize, String)> =
            near.into_iter().filter_map(|at| Some((at, label_of(snapshot, at)?))).collect();
        let mut offer = Offer::default();
        for (index, (at, label)) in labelled.iter().cloned().enumerate() {
            let is_wrapper =
                !has_roles && labelled.get(index + 1).is_some_and(|(next, _)| snapshot.descendants(at).contains(next));
            let Some(target) = nodes[at].reference.and_then(|own| snapshot.target(own)).filter(|_| !is_wrapper) else {
                continue;
            };
            offer.choices.push(Choice { value: label.clone(), label, disabled: nodes[at].states.disabled });
            offer.elements.push(self.page.element(&target)?);
        }
        Ok(offer)
    }
}

/// Whether its options always show.
fn is_list(node: &Node) -> bool {
    matches!(&*node.role, "listbox" | "radiogroup" | "menu") && node.states.expanded.is_none()
}

fn is_option(node: &Node) -> bool {
    matches!(&*node.role, "option" | "radio" | "treeitem") || node.role.starts_with("menuitem")
}

/// An option's name, or else the first text in it.
fn label_of(snapshot: &Snapshot, at: usize) -> Option<String> {
    let inside = snapshot.nodes[snapshot.descendants(at)].iter().filter(|node| node.is_text());
    [&snapshot.nodes[at]].into_iter().chain(inside).map(|node| node.name.clone()).find(|text| !text.is_empty())
}
