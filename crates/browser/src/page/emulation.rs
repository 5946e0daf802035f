//! Makes a tab and its frames show pages the host's device.

use pagehand_sanitize::ErrorKind;
use pagehand_sanitize::internal::{clip, quoted};
use serde_json::json;

use super::{Point, Tab, TabSetup};
use crate::cdp::{CdpSession, RawCommand};
use crate::config::{ColorScheme, Device, VIEWPORT};
use crate::fault::{Fault, Result};

/// Sets the size of a tab's viewport. With `has_own_size`, the tab keeps its size unless the host chose one.
pub(super) fn set_viewport(cdp: &CdpSession, device: &Device, has_own_size: bool) {
    let chosen = device.viewport.map(|(width, height)| (i64::from(width), i64::from(height)));
    let size = chosen.or((!has_own_size).then_some(VIEWPORT));
    if size.is_some() || device.scale.is_some() || device.is_mobile {
        // Zero leaves a side or the scale as it is.
        let (width, height) = size.unwrap_or_default();
        let scale = device.scale.unwrap_or(if size.is_some() { 1.0 } else { 0.0 });
        let metrics = json!({
            "width": width, "height": height, "screenWidth": width, "screenHeight": height,
            "deviceScaleFactor": scale, "mobile": device.is_mobile,
        });
        cdp.send(RawCommand::new("Emulation.setDeviceMetricsOverride", metrics));
    }
}

/// Sets all that an out-of-process frame does not take from its tab.
pub(super) fn set_environment(cdp: &CdpSession, setup: &TabSetup) {
    let device = &setup.config.context.device;
    let send = |method: &'static str, params| cdp.send(RawCommand::new(method, params));
    if device.has_touch() {
        send("Emulation.setTouchEmulationEnabled", json!({"enabled": true, "maxTouchPoints": 5}));
    }
    if let Some(identity) = device.user_agent_override(&setup.user_agent) {
        send("Emulation.setUserAgentOverride", identity);
    }
    if let Some(locale) = &device.locale {
        send("Emulation.setLocaleOverride", json!({"locale": locale}));
    }
    if let Some(timezone) = &device.timezone {
        cdp.send(timezone_override(timezone));
    }
    if let Some(scheme) = device.color_scheme {
        let value = match scheme {
            ColorScheme::Light => "light",
            ColorScheme::Dark => "dark",
        };
        send(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": value}]}),
        );
    }
}

/// Lets a paused worker run, with the tab's user agent and locale. Those last only while it stays attached.
pub(crate) fn release_worker(cdp: &CdpSession, session: String, setup: &TabSetup) {
    let device = &setup.config.context.device;
    let worker = cdp.sibling(&session);
    let send = |method: &'static str, params| worker.send(RawCommand::new(method, params));
    if setup.config.browser.is_page() && setup.config.context.policy.fence().is_some() {
        send("Runtime.evaluate", json!({"expression": super::calls::scripts::WORKER_WITHOUT_SOCKETS}));
    }
    let Some(identity) = device.user_agent_override(&setup.user_agent) else {
        return cdp.resume_and_detach(session);
    };
    // A service worker's requests take the override only while this domain is on.
    send("Network.enable", json!({"maxTotalBufferSize": 0, "maxResourceBufferSize": 0}));
    send("Network.setUserAgentOverride", identity);
    if let Some(locale) = &device.locale {
        send("Emulation.setLocaleOverride", json!({"locale": locale}));
    }
    send("Runtime.runIfWaitingForDebugger", json!({}));
}

fn timezone_override(timezone: &str) -> RawCommand {
    RawCommand::new("Emulation.setTimezoneOverride", json!({"timezoneId": timezone}))
}

impl Tab {
    /// Where the screen's corner is in the viewport. On a phone, a page that is too wide has a viewport larger than
    /// the screen, which pans over it.
    pub(super) async fn pan(&self) -> Result<Point> {
        if !self.setup().config.context.device.is_mobile {
            return Ok(Point::default());
        }
        let metrics = self.call(RawCommand::new("Page.getLayoutMetrics", json!({}))).await?;
        let offset = |name: &str| metrics["cssVisualViewport"][name].as_f64().unwrap_or(0.0);
        Ok(Point { x: offset("offsetX"), y: offset("offsetY") })
    }

    /// Fails if the browser does not know the host's time zone.
    pub(crate) async fn check_timezone(&self) -> Result<()> {
        let Some(timezone) = &self.setup().config.context.device.timezone else { return Ok(()) };
        match self.call(timezone_override(timezone)).await {
            Err(Fault::Refused(reason)) if reason.contains("Invalid") => {
                let name = quoted(&clip(timezone, 60));
                let message =
                    format!("The host's time zone {name} is unknown. It needs a name such as Europe/Berlin.");
                Err(Fault::new(ErrorKind::InvalidInput, message))
            }
            Err(Fault::Refused(_)) | Ok(_) => Ok(()),
            Err(fault) => Err(fault),
        }
    }
}
