//! Origins that no tab of a browser may reach, whatever the policy. They are those of its live views.

use std::sync::{Arc, Mutex};

use pagehand_sanitize::internal::bare_url;

use crate::task::lock;

/// Clones share it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Blocklist(Arc<Mutex<Vec<String>>>);

impl Blocklist {
    /// Blocks an origin, written with its last slash. It is in force at once, since tabs pause every request.
    #[cfg(feature = "live-view")]
    pub(crate) fn add(&self, origin: &str) {
        lock(&self.0).push(origin.to_owned());
    }

    #[cfg(feature = "live-view")]
    pub(crate) fn remove(&self, origin: &str) {
        lock(&self.0).retain(|blocked| blocked != origin);
    }

    pub(super) fn blocks(&self, url: &str) -> bool {
        lock(&self.0).iter().any(|origin| bare_url(url).starts_with(origin))
    }
}
