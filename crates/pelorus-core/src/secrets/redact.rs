//! Takes secrets out of whatever comes back from a page or a planner.

use pelorus_aria::{Node, Snapshot};

use super::Secrets;
use crate::{Action, Step};

impl Secrets {
    /// Replaces every secret in `text` with its placeholder.
    pub fn mask(&self, text: &mut String) {
        for mask in &self.masks {
            mask.apply(text);
        }
    }

    /// `text` with every secret replaced by its placeholder.
    pub fn masked(&self, text: impl Into<String>) -> String {
        let mut text = text.into();
        self.mask(&mut text);
        text
    }

    /// Masks what a step holds of its planner's words. Its reaction comes masked from the driver.
    pub fn mask_step(&self, step: &mut Step) {
        let texts = match &mut step.action {
            Some(
                Action::Open { url: text }
                | Action::Fill { text, .. }
                | Action::Type { text, .. }
                | Action::Wait { text },
            ) => Some(text),
            Some(Action::Dialog { text, .. }) => text.as_mut(),
            _ => None,
        };
        [&mut step.line]
            .into_iter()
            .chain(step.error.as_mut().map(|error| &mut error.message))
            .chain(texts)
            .for_each(|text| self.mask(text));
    }

    /// Takes every secret out of a snapshot.
    pub fn redact(&mut self, snapshot: &mut Snapshot) {
        if self.masks.is_empty() {
            return;
        }
        if self.typed.is_empty() && snapshot.nodes.iter().any(Node::is_password) {
            // A sign-in page that has had no secret yet can't be echoing one.
            let texts = || snapshot.nodes.iter().map(|node| node.name.as_str());
            self.masks.iter_mut().for_each(|mask| mask.spare_if_word_of(texts()));
        }
        snapshot.edit_text(|text| self.mask(text));
        // A field may show its secret cut, regrouped or one character at a time, which no mask finds.
        for node in snapshot.nodes.iter_mut().filter(|node| node.reference.is_some()) {
            if let (Some(value), Some(written)) =
                (node.value.as_mut().filter(|value| !value.is_empty()), self.typed.get(&node.id))
            {
                value.clone_from(written);
            }
        }
    }

    /// Whether a redacted snapshot had a secret in it, which a picture of the page would show.
    pub fn was_shown_in(&self, snapshot: &Snapshot) -> bool {
        let is_masked = |text: &String| text.contains("{{");
        !self.masks.is_empty()
            && snapshot.nodes.iter().any(|node| is_masked(&node.name) || node.value.iter().any(is_masked))
    }
}
