//! How far a tab has loaded that was adopted, or opened by a Control-click. The events that told of it came before we listened.

use std::time::Duration;

use serde_json::value::to_raw_value;
use serde_json::{Value, json};

use super::{State, Tab};
use crate::cdp::RawCommand;

/// How long a tab that has an address, and still shows its first blank page, may take to leave that.
const MAX_COMMIT_WAIT: Duration = Duration::from_secs(5);
const STAGE: &str = "document.URL == 'about:blank' ? 'blank' : document.readyState";

impl Tab {
    /// Makes up the events of a first document that came before we listened, if one did.
    pub(super) fn catch_up_with_commit(&self) {
        let (weak, cdp) = (self.downgrade(), self.cdp().clone());
        let ask = move |method, params| cdp.call_as::<Value, _>(RawCommand::new(method, params));
        let tree = ask("Page.getFrameTree", json!({}));
        // The task holds the tab only between its waits, so that a tab which nobody wants can close.
        tokio::spawn(async move {
            let frame = tree.await.ok()?["frameTree"]["frame"].take();
            let has_page = frame["url"].as_str().is_some_and(|url| url.contains("://"));
            let tab = weak.upgrade().filter(|tab| has_page && tab.url() == "about:blank")?;
            tab.apply_event(tab.cdp(), "Page.frameNavigated", &to_raw_value(&json!({"frame": frame})).ok()?);
            let document = tab.document();
            drop(tab);
            let stage = ask("Runtime.evaluate", json!({"expression": STAGE})).await.ok()?;
            let tab = weak
                .upgrade()
                .filter(|tab| stage["result"]["value"] != "loading" && tab.document() == document)?;
            tab.apply_event(tab.cdp(), "Page.domContentEventFired", &to_raw_value(&json!({})).ok()?);
            Some(())
        });
    }

    /// Waits for a first document that is on its way, and notes whether the document is still arriving.
    pub(crate) async fn catch_up_with_load(&self) {
        let (url, document) = (self.url(), self.document());
        // This is set first, so that an end of parsing that is reported meanwhile is not undone.
        self.state().update(|state| state.load.is_parsing = true);
        // It fails if the document is replaced, and events then tell of the new one.
        let stage = self.evaluate(STAGE, None).await.unwrap_or_default();
        let is_replaced = |state: &State| state.document_of(self.target()) != document;
        if stage == "blank" && url.starts_with("http") {
            let committed = self.state().until(|state| is_replaced(state) || state.interruption().is_some());
            tokio::time::timeout(MAX_COMMIT_WAIT, committed).await.ok();
        }
        if stage != "loading" {
            self.state().update(|state| state.load.is_parsing &= is_replaced(state));
        }
    }
}
