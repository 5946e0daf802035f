//! How a context reaches the network, where that is not as the machine does.

use std::ffi::OsString;

use pagehand_sanitize::Error;

use super::relay::Relay;
use crate::config::ContextConfig;

/// A proxy that can never be reached. Behind a fence, every host that is not let through goes to it.
const DEAD_PROXY: &str = "http://fence.invalid:9";
/// Withdraws Chromium's own exemption of loopback, so that everything goes to the proxy.
const NO_BYPASS: &str = "<-loopback>";

/// Chromium's proxy settings for a fence, a proxy or both.
pub(super) struct Route {
    pub(super) server: String,
    pub(super) bypass_list: String,
    _relay: Option<Relay>,
}

impl Route {
    pub(super) async fn open(config: &ContextConfig) -> Result<Option<Self>, Error> {
        let (server, bypass_list, relay) = match (config.proxy()?, config.policy.fence()) {
            (None, None) => return Ok(None),
            (None, Some(fence)) => (DEAD_PROXY.to_owned(), fence.proxy_bypass_list(), None),
            (Some(proxy), None) => {
                (format!("{}://{}", proxy.scheme, proxy.authority), NO_BYPASS.to_owned(), None)
            }
            // A bypass list cannot say "these hosts through the proxy, and all others nowhere".
            (Some(proxy), Some(fence)) => {
                let relay = Relay::start(&proxy, fence.clone()).await?;
                (format!("{}://{}", proxy.scheme, relay.address()), NO_BYPASS.to_owned(), Some(relay))
            }
        };
        Ok(Some(Self { server, bypass_list, _relay: relay }))
    }

    pub(super) fn flags(&self) -> [OsString; 2] {
        [
            format!("--proxy-server={}", self.server).into(),
            format!("--proxy-bypass-list={}", self.bypass_list).into(),
        ]
    }
}
