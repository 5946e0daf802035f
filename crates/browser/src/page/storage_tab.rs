//! A tab that visits origins only for their local storage. Each of its requests is answered here, so no server
//! hears of it, and no session is shown it.

use std::sync::{Arc, Weak};

use base64::prelude::{BASE64_STANDARD, Engine};
use chromiumoxide_cdp::cdp::browser_protocol::target::CloseTargetParams;
use chromiumoxide_cdp::cdp::browser_protocol::{fetch, network, page};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::calls::scripts;
use crate::cdp::{CdpSession, Listener, RawCommand, decode};
use crate::fault::{Fault, Result};
use crate::storage_state::Item;

/// The icon keeps the browser from asking for one after the tab has gone.
const BLANK_PAGE: &str = "<!doctype html><link rel=icon href=data:,>";

/// Dropping it closes it.
pub(crate) struct StorageTab {
    cdp: CdpSession,
    target: String,
}

impl StorageTab {
    pub(crate) fn new(cdp: CdpSession, target: &str) -> Arc<Self> {
        let tab = Arc::new(Self { cdp, target: target.to_owned() });
        tab.cdp.listen(Arc::downgrade(&tab) as Weak<dyn Listener>);
        tab.cdp.send(network::EnableParams::default());
        tab.cdp.send(network::SetBypassServiceWorkerParams::new(true));
        tab.cdp.send(fetch::EnableParams::default());
        tab
    }

    /// Stores `items` at an origin, and gives all that is stored there. `None` if the browser refuses either.
    pub(crate) async fn exchange(&self, origin: &str, items: &[Item]) -> Result<Option<Vec<Item>>> {
        let exchange = async {
            self.cdp
                .call_as::<serde::de::IgnoredAny, _>(page::NavigateParams::new(format!("{origin}/")))
                .await?;
            let script = json!({"expression": scripts::local_storage(origin, &items), "returnByValue": true});
            self.cdp.call(RawCommand::new("Runtime.evaluate", script)).await
        };
        match exchange.await {
            Ok(answer) => Ok(Vec::deserialize(&answer["result"]["value"]).ok()),
            Err(Fault::Refused(_) | Fault::Navigated) => Ok(None),
            Err(fault) => Err(fault),
        }
    }
}

impl Listener for StorageTab {
    fn event(&self, cdp: &CdpSession, method: &str, params: &RawValue) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Paused {
            request_id: String,
        }

        if method == "Fetch.requestPaused"
            && let Some(Paused { request_id }) = decode(params)
        {
            cdp.send(fetch::FulfillRequestParams {
                response_headers: Some(vec![fetch::HeaderEntry::new("Content-Type", "text/html")]),
                body: Some(BASE64_STANDARD.encode(BLANK_PAGE).into()),
                ..fetch::FulfillRequestParams::new(request_id, 200)
            });
        }
    }
}

impl Drop for StorageTab {
    fn drop(&mut self) {
        self.cdp.sibling("").send(CloseTargetParams::new(self.target.clone()));
        self.cdp.detach(&Fault::TabClosed);
    }
}
