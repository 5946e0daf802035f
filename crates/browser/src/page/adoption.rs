//! How far an adopted tab has loaded. The events that told of it came before we listened.

use std::time::Duration;

use super::{State, Tab};

/// How long a tab that has an address, and still shows its first blank page, may take to leave that.
const MAX_COMMIT_WAIT: Duration = Duration::from_secs(5);
const STAGE: &str = "document.URL == 'about:blank' ? 'blank' : document.readyState";

impl Tab {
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
