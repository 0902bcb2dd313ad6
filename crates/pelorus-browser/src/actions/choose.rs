//! Choosing: ticking boxes and selecting options.

use std::time::{Duration, Instant};

use pelorus_aria::{Node, NodeId, Role, Snapshot, SnapshotOptions, Toggle};
use pelorus_core::{MouseButton, PageError};

use super::{
    aim::Element,
    choices::{find_choice, position_of_choice},
    edit::TextInput,
    pointer::Click,
};
use crate::{
    BrowserPage,
    bridge::{AimPurpose, Choice, FieldKind, calls},
    settle::SettleLimits,
};

/// How long options get to load after the page has settled.
pub(super) const OPTIONS_TIMEOUT: Duration = Duration::from_millis(2500);
pub(super) const OPTIONS_POLL: Duration = Duration::from_millis(100);

impl BrowserPage {
    /// Clicks, except on an option of a native select, which the page does not draw.
    pub(super) async fn click_or_choose(&mut self, element: &Element, click: Click<'_>) -> Result<(), PageError> {
        if click.button == MouseButton::Left && matches!(element.node.role, Role::Option | Role::Combobox) {
            let (field, select) = element.field().await?;
            match (field.kind, field.option_index) {
                (FieldKind::Option, _) if field.disabled => return Err(PageError::Disabled(element.reference)),
                (FieldKind::Option, _) if field.widget.is_some() => {
                    return Box::pin(self.select(element, std::slice::from_ref(&element.node.name))).await;
                }
                (FieldKind::Option, Some(index)) if click.modifiers.is_empty() && !click.double => {
                    return self.select_natively(&select, &[index]).await;
                }
                // The browser's own list would stay open over the page, and swallow the next input.
                (FieldKind::Select, _) => {
                    self.click(element, click).await?;
                    return element.call(&calls::close_list(element.id)).await;
                }
                _ => {}
            }
        }
        self.click(element, click).await
    }

    pub(super) async fn set_checked(&mut self, element: &Element, checked: bool) -> Result<(), PageError> {
        let reference = element.reference;
        let state_of = |node: &Node| node.states.checked.or(node.states.pressed).or(node.guessed_toggle());
        let wanted = if checked { Toggle::On } else { Toggle::Off };
        let Some(mut state) = state_of(&element.node) else {
            return Err(PageError::Unsuitable(format!(
                "{reference} is not a checkbox, radio button or switch; click it instead"
            )));
        };
        if state == Toggle::On && !checked && element.node.role.is_radio() {
            return Err(PageError::Unsuitable(format!(
                "{reference} is a radio button; check another of its group instead"
            )));
        }
        let mut element = element.clone();
        // A box with three states may pass through the third on its way.
        for _ in 0..2 {
            if state == wanted {
                return Ok(());
            }
            self.click(&element, Click::default()).await?;
            self.tab.settle(SettleLimits::ACTION).await?;
            // It may be gone, as a finished to-do is. The diff tells the rest.
            let Some(now) = self.look_at(&element).await? else { return Ok(()) };
            element = now;
            match state_of(&element.node).unwrap_or(Toggle::Off) {
                now if now == state => break,
                now => state = now,
            }
        }
        if state == wanted {
            return Ok(());
        }
        let change = if checked { "ticked" } else { "unticked" };
        Err(PageError::NotTaken(format!("{reference} was clicked, and the page did not let it become {change}")))
    }

    /// The element as it is now. The whole page is read only if the element can't be read by itself.
    async fn look_at(&mut self, element: &Element) -> Result<Option<Element>, PageError> {
        let alone = SnapshotOptions { scope: Some(element.reference.to_string()), ..SnapshotOptions::default() };
        let snapshot = match self.read(&alone).await {
            Ok(alone) if alone.nodes.iter().any(|node| node.id == element.node.id) => alone,
            _ => self.read(&SnapshotOptions::default()).await?,
        };
        Ok(self.redrawn(element, &snapshot))
    }

    /// The element as `snapshot` has it, or else the one that the page has drawn in its place.
    pub(super) fn redrawn(&self, element: &Element, snapshot: &Snapshot) -> Option<Element> {
        match snapshot.nodes.iter().find(|node| node.id == element.node.id && !node.is_text()) {
            Some(node) => Some(Element { node: node.clone(), ..element.clone() }),
            None => self.element(&snapshot.target(element.reference)?).ok(),
        }
    }

    pub(super) async fn select(&mut self, element: &Element, wanted: &[String]) -> Result<(), PageError> {
        let (field, select) = element.field().await?;
        if let Some(id) = field.widget {
            let known: Vec<Choice> =
                if field.takes_value_itself { select.call(&calls::list_options(select.id)).await? } else { Vec::new() };
            // The widget may know more options than its select, by a search.
            if wanted.iter().any(|wanted| position_of_choice(&known, wanted).is_none()) {
                let widget = self.widget_of(element, id).await?;
                return self.select_in_widget(&widget, wanted).await;
            }
        }
        if let (true, [wanted]) = (field.has_datalist, wanted) {
            return self.select_suggestion(&select, wanted).await;
        }
        if !matches!(field.kind, FieldKind::Select | FieldKind::Option) {
            return self.select_in_widget(element, wanted).await;
        }
        if wanted.len() > 1 && !select.field().await?.0.multiple {
            return Err(PageError::Unsuitable(format!(
                "{} takes one option; quote a label that has spaces",
                element.reference
            )));
        }
        let mut choices: Vec<Choice> = select.call(&calls::list_options(select.id)).await?;
        if wanted.iter().any(|wanted| position_of_choice(&choices, wanted).is_none()) {
            // Some load their options when a person comes to them.
            self.aim(&select, AimPurpose::Edit).await?;
            select.call(&calls::approach_select(select.id)).await?;
            choices = self.late_options(&select, |choices| choices.len() > 1).await?;
        }
        let indexes = wanted
            .iter()
            .map(|wanted| find_choice(element.reference, &choices, wanted))
            .collect::<Result<Vec<_>, _>>()?;
        self.select_natively(&select, &indexes).await
    }

    /// Enters the value of an option of a field's `datalist`, as the browser does when a person chooses one.
    async fn select_suggestion(&mut self, field: &Element, wanted: &str) -> Result<(), PageError> {
        let mut choices: Vec<Choice> = field.call(&calls::list_options(field.id)).await?;
        let before = field.call(&calls::field_value(field.id)).await?.unwrap_or_default();
        if position_of_choice(&choices, wanted).is_none() {
            // The page may look its suggestions up by what is typed.
            self.fill(field, TextInput::plain(wanted)).await?;
            choices = self.late_options(field, |choices| !choices.is_empty()).await?;
        }
        let found = find_choice(field.reference, &choices, wanted);
        self.fill(field, TextInput::plain(found.as_ref().map_or(&before, |at| &choices[*at].value))).await?;
        found.map(drop)
    }

    /// The options of a native list, once the page has settled and they are `enough`, or their time is up.
    async fn late_options(&mut self, list: &Element, enough: fn(&[Choice]) -> bool) -> Result<Vec<Choice>, PageError> {
        self.tab.settle(SettleLimits::ACTION).await?;
        let started = Instant::now();
        loop {
            let choices: Vec<Choice> = list.call(&calls::list_options(list.id)).await?;
            if enough(&choices) || started.elapsed() > OPTIONS_TIMEOUT {
                return Ok(choices);
            }
            tokio::time::sleep(OPTIONS_POLL).await;
        }
    }

    async fn select_natively(&mut self, select: &Element, indexes: &[usize]) -> Result<(), PageError> {
        self.aim(select, AimPurpose::Edit).await?;
        select.call(&calls::select_options(select.id, indexes)).await
    }

    /// The widget that a library draws for `element`.
    async fn widget_of(&mut self, element: &Element, id: u32) -> Result<Element, PageError> {
        let snapshot = self.read(&SnapshotOptions::default()).await?;
        let node = snapshot.nodes.into_iter().find(|node| node.id == NodeId { element: id, ..element.node.id });
        Ok(Element { id, at: None, node: node.ok_or(PageError::StaleRef(element.reference))?, ..element.clone() })
    }
}
