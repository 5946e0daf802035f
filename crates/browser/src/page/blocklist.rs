//! Origins that no tab of a browser may reach, whatever the policy. They are those of its live views.

use std::sync::{Arc, Mutex, Weak};

use chromiumoxide_cdp::cdp::browser_protocol::fetch::{EnableParams, RequestPattern};
use pagehand_sanitize::internal::bare_url;

use super::Tab;
use crate::config::Config;
use crate::task::lock;

/// Clones share it. No request is paused for it while it is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Blocklist(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    origins: Mutex<Vec<String>>,
    tabs: Mutex<Vec<Weak<Tab>>>,
}

impl Blocklist {
    /// Blocks an origin, written with its last slash, in every tab. It is in force once this resolves.
    #[cfg(feature = "live-view")]
    pub(crate) async fn add(&self, origin: &str) {
        /// A tab that is blocked by a dialog or a script applies the change when it next can.
        const MAX_WAIT: std::time::Duration = std::time::Duration::from_secs(1);

        lock(&self.0.origins).push(origin.to_owned());
        let tabs: Vec<_> = lock(&self.0.tabs).iter().filter_map(Weak::upgrade).collect();
        let mut calls = Vec::new();
        for tab in tabs {
            if let Some(interception) = self.interception(&tab.setup().config) {
                calls.extend(tab.sessions().iter().map(|cdp| cdp.call(interception.clone())));
            }
        }
        tokio::time::timeout(MAX_WAIT, futures_util::future::join_all(calls)).await.ok();
    }

    #[cfg(feature = "live-view")]
    pub(crate) fn remove(&self, origin: &str) {
        lock(&self.0.origins).retain(|blocked| blocked != origin);
    }

    pub(super) fn blocks(&self, url: &str) -> bool {
        lock(&self.0.origins).iter().any(|origin| bare_url(url).starts_with(origin))
    }

    pub(super) fn add_tab(&self, tab: &Arc<Tab>) {
        let mut tabs = lock(&self.0.tabs);
        tabs.retain(|tab| tab.strong_count() > 0);
        tabs.push(Arc::downgrade(tab));
    }

    /// Which requests have to be paused: all of them behind a fence, and otherwise those to a blocked origin.
    pub(super) fn interception(&self, config: &Config) -> Option<EnableParams> {
        if config.context.policy.fence().is_some() {
            return Some(EnableParams::default());
        }
        // A user name may stand before the host.
        let pattern = |origin: &String| RequestPattern {
            url_pattern: Some(format!("{}*", origin.replacen("//", "//*", 1))),
            ..Default::default()
        };
        let patterns: Vec<_> = lock(&self.0.origins).iter().map(pattern).collect();
        (!patterns.is_empty()).then(|| EnableParams { patterns: Some(patterns), ..Default::default() })
    }
}
