//! The commands that make a session emulate a screen, a language, a time zone and a network.

use chromiumoxide::cdp::browser_protocol::{emulation, network};
use futures::{FutureExt, future::BoxFuture};
use pelorus_core::{Emulation, PageError};

use crate::cdp::Session;

type Reply = BoxFuture<'static, Result<(), PageError>>;

/// Sends what takes the session from `before` to `wanted`. The replies tell of a locale or a time zone that is unknown.
pub(crate) fn emulate(session: &Session, is_top: bool, before: &Emulation, wanted: &Emulation) -> Vec<Reply> {
    let Emulation { device, color_scheme, locale, timezone, offline, .. } = wanted;
    let mut replies = Vec::new();
    if is_top && (before.size(), before.device) != (wanted.size(), *device) {
        replies.push(set_screen(session, wanted));
    }
    if before.device != *device {
        let touch = emulation::SetTouchEmulationEnabledParams { enabled: device.is_some(), max_touch_points: Some(5) };
        replies.push(session.send(touch).boxed());
    }
    if (before.device, &before.locale) != (*device, locale) {
        // An empty user agent leaves the browser's own.
        let agent = emulation::SetUserAgentOverrideParams::new(device.map_or("", |device| device.user_agent));
        replies.push(
            session.send(emulation::SetUserAgentOverrideParams { accept_language: locale.clone(), ..agent }).boxed(),
        );
    }
    if before.color_scheme != *color_scheme {
        let features =
            color_scheme.map(|scheme| emulation::MediaFeature::new("prefers-color-scheme", scheme.to_string()));
        let media = emulation::SetEmulatedMediaParams { media: None, features: Some(features.into_iter().collect()) };
        replies.push(session.send(media).boxed());
    }
    if before.locale != *locale {
        let reply = session.send(emulation::SetLocaleOverrideParams { locale: locale.clone() });
        replies.push(reply.map(name_refusal("locale", locale.as_deref(), "de-DE")).boxed());
    }
    if before.timezone != *timezone {
        let reply = session.send(emulation::SetTimezoneOverrideParams::new(timezone.clone().unwrap_or_default()));
        replies.push(reply.map(name_refusal("time zone", timezone.as_deref(), "Europe/Berlin")).boxed());
    }
    if before.offline != *offline {
        #[expect(deprecated, reason = "the two commands that replace it are missing from older browsers")]
        let conditions = network::EmulateNetworkConditionsParams::new(*offline == Some(true), 0, -1, -1);
        replies.push(session.send(conditions).boxed());
    }
    replies
}

fn set_screen(session: &Session, wanted: &Emulation) -> Reply {
    let Some(size) = wanted.size() else {
        return session.send(emulation::ClearDeviceMetricsOverrideParams::default()).boxed();
    };
    let pixel_ratio = wanted.device.map_or(1.0, |device| device.pixel_ratio);
    let metrics = emulation::SetDeviceMetricsOverrideParams {
        screen_width: Some(size.width.into()),
        screen_height: Some(size.height.into()),
        ..emulation::SetDeviceMetricsOverrideParams::new(size.width, size.height, pixel_ratio, wanted.device.is_some())
    };
    session.send(metrics).boxed()
}

/// A process has one locale and one time zone, so the browser also refuses every session in it but the first.
fn name_refusal(
    what: &str,
    value: Option<&str>,
    example: &str,
) -> impl FnOnce(Result<(), PageError>) -> Result<(), PageError> + use<> {
    let unknown = format!("the browser knows no {what} {:?}; write one such as {example}", value.unwrap_or_default());
    |reply| match reply {
        Err(PageError::Protocol { message, .. }) if message.starts_with("Invalid") => {
            Err(PageError::Unsuitable(unknown))
        }
        Err(PageError::Protocol { .. }) => Ok(()),
        reply => reply,
    }
}
