//! A browser on loan from a [WebDriver](https://www.w3.org/TR/webdriver2/#new-session) endpoint.
//!
//! The session is deleted when the browser is closed, dropped or idle, when its connection drops, when it offers no
//! CDP, and when it arrives after the caller has given up.

use std::sync::Arc;
use std::time::Duration;

use pagehand_sanitize::internal::scrub_line;
use pagehand_sanitize::{Error, Secrets};
use serde_json::{Value, json};
use ureq::http::Method;

use super::endpoint::{CONNECT_LIMIT, Endpoint};
use crate::cdp::Transport;
use crate::config::Config;
use crate::launch::{common_flags, is_root};

/// How long to wait in the queue. It is above Selenium's own default, so that the grid gives the reason.
const QUEUE_LIMIT: Duration = Duration::from_secs(600);

/// A WebDriver session. Dropping it deletes the session, and blocks meanwhile.
pub(super) struct Lease {
    grid: Endpoint,
    session: Endpoint,
    capabilities: Value,
}

/// What we ask for. Our browser's path, and being root, mean something on this machine only.
pub(super) fn capabilities(config: &Config, is_local: bool) -> Value {
    let mut flags: Vec<_> =
        common_flags(config).iter().map(|flag| flag.to_string_lossy().into_owned()).collect();
    flags.extend((is_local && is_root()).then(|| "--no-sandbox".to_owned()));
    // ChromeDriver would otherwise let a page open windows without a click.
    let mut options = json!({"args": flags, "excludeSwitches": ["disable-popup-blocking"]});
    if !config.browser.trusted.authorities.is_empty() {
        options["prefs"] = json!({"certificates.ca_certificates": config.browser.trusted.authorities});
    }
    if let Some(path) = config.browser.chrome.as_ref().filter(|_| is_local) {
        options["binary"] = path.to_string_lossy().into();
    }
    json!({"capabilities": {"alwaysMatch": {
        "browserName": "chrome",
        "unhandledPromptBehavior": "ignore",
        "goog:chromeOptions": options,
    }}})
}

impl Lease {
    /// Blocks until the grid has a browser free.
    pub(super) fn take(grid: &Endpoint, capabilities: &Value) -> Result<Self, Error> {
        let (status, answer) =
            grid.join(&["session"]).request(Method::POST, Some(capabilities), QUEUE_LIMIT)?;
        let value = &answer["value"];
        let Some(id) = value["sessionId"].as_str().filter(|_| status.is_success()) else {
            let words =
                value["message"].as_str().map(|words| scrub_line(&grid.redact(words), 400, &Secrets::none()));
            let said = words.map(|words| format!(", and said: {}", words.trim_end_matches('.')));
            return Err(
                grid.unreachable(format!("it answered {status} with no session{}", said.unwrap_or_default()))
            );
        };
        let (session, capabilities) = (grid.join(&["session", id]), value["capabilities"].clone());
        Ok(Self { grid: grid.clone(), session, capabilities })
    }

    pub(super) async fn connect(&self) -> Result<Arc<dyn Transport>, Error> {
        if let Some(socket) = self.capabilities["se:cdp"].as_str() {
            return self.grid.connect_to(socket).await;
        }
        let address = self.capabilities["goog:chromeOptions"]["debuggerAddress"].as_str();
        match address.and_then(|address| self.grid.neighbour(address)) {
            Some(debugger) => debugger.connect().await,
            None => Err(self.grid.unreachable("its session offers neither se:cdp nor a debuggerAddress")),
        }
    }

    /// A grid ends a session that has had no WebDriver command for a while. This one touches no page.
    pub(super) fn renew(&self) {
        let timeouts = self.session.join(&["timeouts"]);
        tokio::task::spawn_blocking(move || timeouts.request(Method::GET, None, CONNECT_LIMIT));
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let delete = |_| {
            let answer = self.session.request(Method::DELETE, None, CONNECT_LIMIT);
            answer.is_ok_and(|(status, _)| !status.is_server_error())
        };
        if !(0..3).any(delete) {
            tracing::warn!(grid = %self.grid, "the WebDriver session could not be deleted");
        }
    }
}
