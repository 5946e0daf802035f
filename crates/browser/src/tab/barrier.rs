//! Keeps a browser's tabs from the live views of that browser, even if one learns the address.

use std::sync::{Arc, Mutex, Weak};

use chromiumoxide_cdp::cdp::browser_protocol::fetch::{EnableParams, RequestPattern};

use super::Tab;
use crate::cdp::CdpSession;
use crate::lock;

/// No request is held up while there is no live view.
#[derive(Clone, Debug, Default)]
pub(crate) struct Blocklist(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    origins: Mutex<Vec<String>>,
    tabs: Mutex<Vec<Weak<Tab>>>,
}

impl Blocklist {
    /// Bars an origin, written with its last slash, in every tab. It is in force once this resolves.
    #[cfg(feature = "live-view")]
    pub(crate) async fn bar(&self, origin: &str) {
        /// A tab that is blocked by a dialog or a script takes it up when it next can.
        const PATIENCE: std::time::Duration = std::time::Duration::from_secs(1);

        lock(&self.0.origins).push(origin.to_owned());
        let tabs: Vec<_> = lock(&self.0.tabs).iter().filter_map(Weak::upgrade).collect();
        let mut calls = Vec::new();
        for tab in tabs {
            let frames: Vec<_> = tab.state.read(|state| state.remote_frames.values().cloned().collect());
            calls.extend(
                frames.iter().chain([&tab.cdp]).filter_map(|cdp| Some(cdp.call(tab.interception()?))),
            );
        }
        tokio::time::timeout(PATIENCE, futures_util::future::join_all(calls)).await.ok();
    }

    #[cfg(feature = "live-view")]
    pub(crate) fn lift(&self, origin: &str) {
        lock(&self.0.origins).retain(|own| own != origin);
    }

    pub(super) fn bars(&self, url: &str) -> bool {
        let origins = lock(&self.0.origins);
        !origins.is_empty()
            && origins.iter().any(|origin| pagehand_sanitize::internal::bare_url(url).starts_with(origin))
    }

    pub(super) fn add_tab(&self, tab: &Arc<Tab>) {
        let mut tabs = lock(&self.0.tabs);
        tabs.retain(|tab| tab.strong_count() > 0);
        tabs.push(Arc::downgrade(tab));
    }
}

impl Tab {
    pub(super) fn intercept(&self, cdp: &CdpSession) {
        self.interception().into_iter().for_each(|interception| cdp.send(interception));
    }

    /// Which requests have to pass us: all of them inside a fence, and otherwise those to a live view.
    fn interception(&self) -> Option<EnableParams> {
        if self.config.policy.fence().is_some() {
            return Some(EnableParams::default());
        }
        // A user name may stand before the host.
        let pattern = |origin: &String| RequestPattern {
            url_pattern: Some(format!("{}*", origin.replacen("//", "//*", 1))),
            ..Default::default()
        };
        let patterns: Vec<_> = lock(&self.config.person.barrier.0.origins).iter().map(pattern).collect();
        (!patterns.is_empty()).then(|| EnableParams { patterns: Some(patterns), ..Default::default() })
    }
}
