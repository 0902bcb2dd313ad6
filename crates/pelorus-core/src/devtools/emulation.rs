//! The screen, language, time zone and network that a page is made to see.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

const LARGEST_SIDE: u32 = 10_000;

const IPHONE: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) \
                      Version/17.5 Mobile/15E148 Safari/604.1";
const IPAD: &str = "Mozilla/5.0 (iPad; CPU OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) \
                    Version/17.5 Mobile/15E148 Safari/604.1";
const ANDROID: &str =
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36";

const DEVICES: &[Device] = &[
    Device::new("iPhone SE", 375, 667, 2.0, IPHONE),
    Device::new("iPhone 12", 390, 844, 3.0, IPHONE),
    Device::new("iPhone 13", 390, 844, 3.0, IPHONE),
    Device::new("iPhone 14", 390, 844, 3.0, IPHONE),
    Device::new("iPhone 14 Pro", 393, 852, 3.0, IPHONE),
    Device::new("iPhone 15", 393, 852, 3.0, IPHONE),
    Device::new("iPhone 15 Pro", 393, 852, 3.0, IPHONE),
    Device::new("iPhone 15 Pro Max", 430, 932, 3.0, IPHONE),
    Device::new("iPhone 16", 393, 852, 3.0, IPHONE),
    Device::new("Pixel 5", 393, 851, 2.75, ANDROID),
    Device::new("Pixel 7", 412, 915, 2.625, ANDROID),
    Device::new("Pixel 8", 412, 915, 2.625, ANDROID),
    Device::new("Galaxy S24", 360, 780, 3.0, ANDROID),
    Device::new("iPad Mini", 768, 1024, 2.0, IPAD),
    Device::new("iPad", 820, 1180, 2.0, IPAD),
    Device::new("iPad Pro 11", 834, 1194, 2.0, IPAD),
];

/// What to emulate. Whatever is unset is the browser's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Emulation {
    /// The size of the viewport. It takes the place of a device's.
    pub viewport: Option<Viewport>,
    /// A phone or tablet: its screen, pixel ratio, user agent and touch events.
    pub device: Option<Device>,
    /// What `prefers-color-scheme` says.
    pub color_scheme: Option<ColorScheme>,
    /// A language tag, such as `de-DE`.
    pub locale: Option<String>,
    /// A time zone, such as `Asia/Tokyo`.
    pub timezone: Option<String>,
    /// Whether every request fails.
    pub offline: Option<bool>,
}

impl Emulation {
    /// This, with what it leaves unset taken from `earlier`. A new device brings its own viewport.
    #[must_use]
    pub fn over(self, earlier: Self) -> Self {
        Self {
            viewport: if self.device.is_some() { self.viewport } else { self.viewport.or(earlier.viewport) },
            device: self.device.or(earlier.device),
            color_scheme: self.color_scheme.or(earlier.color_scheme),
            locale: self.locale.or(earlier.locale),
            timezone: self.timezone.or(earlier.timezone),
            offline: self.offline.or(earlier.offline),
        }
    }

    /// The size of the viewport, if that is emulated.
    pub fn size(&self) -> Option<Viewport> {
        self.viewport.or(self.device.map(|device| device.screen))
    }
}

impl fmt::Display for Emulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.device.map(String::from),
            self.size().map(String::from),
            self.color_scheme.map(|scheme| scheme.to_string()),
            self.locale.clone(),
            self.timezone.clone(),
            (self.offline == Some(true)).then(|| "offline".to_owned()),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        f.write_str(&if parts.is_empty() { "nothing".to_owned() } else { parts.join(", ") })
    }
}

/// A value that names nothing to emulate.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says what its variant means")]
pub enum InvalidEmulation {
    #[error("a viewport is a width and a height from 1 to {LARGEST_SIDE}, such as 390x844")]
    Viewport,
    #[error("no device has that name; there are {}", DEVICES.iter().map(|device| device.name).collect::<Vec<_>>().join(", "))]
    Device,
    #[error("a color scheme is dark or light")]
    ColorScheme,
}

/// A size in CSS pixels, written `390x844`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

impl FromStr for Viewport {
    type Err = InvalidEmulation;

    fn from_str(text: &str) -> Result<Self, InvalidEmulation> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LARGEST_SIDE).contains(side));
        let sides = text.split_once(['x', 'X', '×', ',']).and_then(|(width, height)| side(width).zip(side(height)));
        sides.map(|(width, height)| Self { width, height }).ok_or(InvalidEmulation::Viewport)
    }
}

impl From<Viewport> for String {
    fn from(Viewport { width, height }: Viewport) -> Self {
        format!("{width}x{height}")
    }
}

/// A phone or tablet, known by its name in any case and spacing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "String")]
#[expect(missing_docs, reason = "the fields are named for what they hold")]
pub struct Device {
    pub name: &'static str,
    pub screen: Viewport,
    pub pixel_ratio: f64,
    pub user_agent: &'static str,
}

impl Device {
    const fn new(name: &'static str, width: u32, height: u32, pixel_ratio: f64, user_agent: &'static str) -> Self {
        Self { name, screen: Viewport { width, height }, pixel_ratio, user_agent }
    }
}

impl FromStr for Device {
    type Err = InvalidEmulation;

    fn from_str(text: &str) -> Result<Self, InvalidEmulation> {
        let bare = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        DEVICES.iter().find(|device| bare(device.name) == bare(text)).copied().ok_or(InvalidEmulation::Device)
    }
}

impl From<Device> for String {
    fn from(device: Device) -> Self {
        device.name.to_owned()
    }
}

impl<'de> Deserialize<'de> for Device {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl TryFrom<String> for Viewport {
    type Error = InvalidEmulation;

    fn try_from(text: String) -> Result<Self, InvalidEmulation> {
        text.parse()
    }
}

/// A value of `prefers-color-scheme`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = InvalidEmulation, parse_err_fn = no_such_scheme)]
#[expect(missing_docs, reason = "each variant has its name in CSS")]
pub enum ColorScheme {
    Dark,
    Light,
}

fn no_such_scheme(_: &str) -> InvalidEmulation {
    InvalidEmulation::ColorScheme
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_viewport_is_read_as_people_write_it() {
        for text in ["390x844", "390X844", "390 × 844", "390,844"] {
            assert_eq!(text.parse(), Ok(Viewport { width: 390, height: 844 }));
        }
        for text in ["", "390", "0x844", "-1x5", "390x99999", "1x2x3"] {
            assert_eq!(text.parse::<Viewport>(), Err(InvalidEmulation::Viewport), "{text}");
        }
    }

    #[test]
    fn a_new_device_brings_its_own_viewport_and_keeps_the_rest() {
        let earlier = Emulation {
            viewport: "800x600".parse().ok(),
            color_scheme: Some(ColorScheme::Dark),
            ..Emulation::default()
        };
        let phone = Emulation { device: "iphone-15".parse().ok(), ..Emulation::default() };
        assert_eq!(phone.over(earlier).to_string(), "iPhone 15, 393x852, dark");
    }
}
