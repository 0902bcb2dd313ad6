//! The actions, done with real input events. Each checks its target first, and its result after.

mod aim;
mod at_point;
mod choices;
mod choose;
mod drag;
mod drag_event;
mod drop_down;
mod edit;
mod keyboard;
mod mac_commands;
mod navigate;
mod options;
mod pointer;
mod scroll;
mod slider;
mod upload;

use pelorus_core::{Action, BoundAction, PageError};

use self::{
    edit::{ReadBack, TextInput},
    pointer::Click,
};
use crate::BrowserPage;

impl BrowserPage {
    /// Does the action without waiting for the page's answer. A `fill` leaves a value to read back.
    pub(crate) async fn perform(&mut self, bound: &BoundAction) -> Result<Option<ReadBack>, PageError> {
        let mut elements = bound.targets().iter().map(|target| self.element(target)).collect::<Result<Vec<_>, _>>()?;
        elements.iter_mut().zip(&bound.points).for_each(|(element, point)| element.at = *point);
        match (bound.action(), elements.as_slice()) {
            (Action::Open { url }, _) => self.go_to(url).await,
            (Action::Back, _) => self.go_through_history(-1).await,
            (Action::Forward, _) => self.go_through_history(1).await,
            (Action::Reload, _) => self.reload().await,
            (Action::Dialog { answer, text }, _) => self.answer_dialog(*answer, text.clone()).await,
            (Action::Wait { text }, _) => self.wait_for_text(text).await,
            (Action::Press { key }, _) => keyboard::press(&self.tab, key).await,
            (Action::Click { double, button, modifiers, .. }, [element]) => {
                self.click_or_choose(element, Click { double: *double, button: *button, modifiers }).await
            }
            (Action::Hover { .. }, [element]) => self.hover(element).await,
            (Action::Check { .. }, [element]) => self.set_checked(element, true).await,
            (Action::Uncheck { .. }, [element]) => self.set_checked(element, false).await,
            (Action::Fill { text, .. }, [element]) => return self.fill(element, TextInput::of(bound, text)).await,
            (Action::Type { text, .. }, [element]) => self.type_into(element, TextInput::of(bound, text)).await,
            (Action::Select { options, .. }, [element]) => self.select(element, options).await,
            (Action::Upload { files, .. }, [element]) => self.upload(element, files).await,
            (Action::Scroll { to, .. }, [element]) => self.scroll(element, *to).await,
            (Action::Drag { .. }, [source, onto]) if onto.at.is_none() => self.drag(source, onto).await,
            (Action::Drag { .. }, [first, others @ ..]) => self.stroke(first, others).await,
            // The tab was chosen as the step began, and binding gives every other action its elements.
            _ => Ok(()),
        }
        .map(|()| None)
    }
}
