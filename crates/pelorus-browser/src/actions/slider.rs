//! Sets a slider that the page draws itself, with the arrow keys.

use pelorus_core::PageError;

use super::{aim::Element, keyboard};
use crate::{
    BrowserPage,
    bridge::{AimPurpose, calls},
    settle::SettleLimits,
};

const MOST_PRESSES: usize = 1000;

impl BrowserPage {
    pub(super) async fn slide(&mut self, slider: &Element, text: &str) -> Result<(), PageError> {
        let reference = slider.reference;
        let wanted = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let Some((wanted, mut value)) = wanted.zip(slider.call(&calls::slider_value(slider.id)).await?) else {
            return Err(PageError::Unsuitable(format!(
                "{reference} is a slider, which takes a number and must state its own; else drag it, or press arrow keys"
            )));
        };
        self.aim(slider, AimPurpose::Keys).await?;
        let rises = wanted > value;
        let is_short = |value: f64| if rises { value < wanted } else { value > wanted };
        let has_focus = slider.call(&calls::focus_field(slider.id, false)).await?;
        // The pattern asks for both pairs of keys, but many sliders heed only one.
        let keys = if rises { ["ArrowUp", "ArrowRight"] } else { ["ArrowDown", "ArrowLeft"] };
        for key in if has_focus { &keys[..] } else { &[] } {
            for _ in 0..MOST_PRESSES {
                if !is_short(value) {
                    break;
                }
                let now = self.nudge(slider, key, value).await?;
                let is_nearer = if rises { now > value } else { now < value };
                value = now;
                if !is_nearer {
                    break;
                }
            }
        }
        if (value - wanted).abs() < 1e-9 {
            return Ok(());
        }
        Err(PageError::NotTaken(format!(
            "the arrow keys took {reference} to {value}, and not to {wanted}; give a number within its range and step"
        )))
    }

    /// Presses the key, and returns the slider's value after it.
    async fn nudge(&self, slider: &Element, key: &str, before: f64) -> Result<f64, PageError> {
        let read = async || Ok(slider.call(&calls::slider_value(slider.id)).await?.unwrap_or(before));
        keyboard::press(&self.tab, key).await?;
        let at_once: f64 = read().await?;
        if at_once.total_cmp(&before).is_ne() {
            return Ok(at_once);
        }
        self.tab.settle(SettleLimits::GESTURE).await?;
        read().await
    }
}
