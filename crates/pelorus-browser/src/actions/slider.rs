//! Sets a slider that the page draws itself, with the arrow keys.

use pelorus_core::PageError;
use serde_json::json;

use super::{
    aim::{Element, Purpose},
    keyboard,
};
use crate::BrowserPage;

const MOST_PRESSES: usize = 1000;

impl BrowserPage {
    pub(super) async fn slide(&mut self, slider: &Element, text: &str) -> Result<(), PageError> {
        let reference = slider.reference;
        let wanted = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let Some((wanted, mut value)) = wanted.zip(slider.call::<Option<f64>>("sliderValue", []).await?) else {
            return Err(PageError::Unsuitable(format!(
                "{reference} is a slider, which takes a number and must state its own; else drag it, or press arrow keys"
            )));
        };
        self.aim(slider, Purpose::Keys).await?;
        let rises = wanted > value;
        let is_short = |value: f64| if rises { value < wanted } else { value > wanted };
        let has_focus = slider.call("focus", [json!(false)]).await?;
        for _ in 0..if has_focus { MOST_PRESSES } else { 0 } {
            if !is_short(value) {
                break;
            }
            keyboard::press(&self.tab, if rises { "ArrowUp" } else { "ArrowDown" }).await?;
            match slider.call::<Option<f64>>("sliderValue", []).await? {
                Some(now) if now.total_cmp(&value).is_ne() => value = now,
                _ => break,
            }
        }
        if (value - wanted).abs() < 1e-9 {
            return Ok(());
        }
        Err(PageError::NotTaken(format!(
            "the arrow keys took {reference} to {value}, and not to {wanted}; give a number within its range and step"
        )))
    }
}
