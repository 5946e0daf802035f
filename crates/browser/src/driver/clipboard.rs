//! A session's own clipboard. The browser has one for all its contexts, which with a window is the person's too.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::task::lock;

/// A text for each media type.
type Copied = BTreeMap<String, String>;

#[derive(Default)]
pub(crate) struct Clipboard(Mutex<Copied>);

impl Clipboard {
    /// Takes a report of `clipboard.js`.
    pub(crate) fn set(&self, report: &str) {
        *lock(&self.0) = serde_json::from_str(report).unwrap_or_default();
    }

    pub(super) fn get(&self) -> Copied {
        lock(&self.0).clone()
    }

    pub(super) fn clear(&self) {
        lock(&self.0).clear();
    }
}
