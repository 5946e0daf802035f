//! How a context reaches the network, where that is not as the machine does.

use std::ffi::OsString;

use pagehand_sanitize::Error;

use super::relay::Relay;
use super::system_proxy;
use crate::config::ContextConfig;
use crate::task::unblock;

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
    /// With `is_local`, the browser runs on this machine, and a fence keeps to the machine's proxy.
    pub(super) async fn open(config: &ContextConfig, is_local: bool) -> Result<Option<Self>, Error> {
        let (server, bypass_list, relay) = match (config.proxy()?, config.policy.fence()) {
            (None, None) => return Ok(None),
            (None, Some(fence)) => {
                let hosts = fence.clone();
                match unblock(move || if is_local { system_proxy::behind_fence(&hosts) } else { Ok(None) })
                    .await?
                {
                    Some((proxy, exempt)) => {
                        let relay = Relay::start(&proxy, fence.clone()).await?;
                        (
                            format!("{}://{}", proxy.scheme, relay.address()),
                            exempt.proxy_bypass_list(),
                            Some(relay),
                        )
                    }
                    None => (DEAD_PROXY.to_owned(), fence.proxy_bypass_list(), None),
                }
            }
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
