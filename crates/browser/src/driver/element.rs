//! The element that a target has led to.

use crate::fault::Fault;
use crate::page::Realm;
use crate::page::calls::Obstacle;
use pagehand_dom_reader::internal::Key;
use pagehand_procedures::Target;
use pagehand_sanitize::{Error, ErrorKind, Untrusted};
use pagehand_snapshot::Entry;
use pagehand_snapshot::internal::{Description, Purpose};
use std::sync::Arc;

/// An element, with the ref by which it is verified again before any input.
#[derive(Clone)]
pub(super) struct Element {
    pub(super) realm: Arc<Realm>,
    pub(super) reference: u32,
    /// The element as it was last seen.
    pub(super) description: Description,
    /// The element as the model was shown it.
    pub(super) entry: Entry,
    /// The text by which the element was found. The pointer goes to these words.
    pub(super) words: Option<String>,
    /// Whether a search found it while it was hidden, when it had no name that could be verified.
    pub(super) was_found_hidden: bool,
    /// Whether this action has verified it and then sent it input, so that its changes are our own doing.
    pub(super) is_being_changed: bool,
    /// The target that is asked again if the page moves before the input.
    pub(super) question: Option<(Target, Purpose)>,
}

impl Element {
    pub(super) fn key(&self) -> Key {
        self.description.key()
    }

    /// An error that quotes this element.
    pub(super) fn error(&self, kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::new(kind, message).quoting(self.entry.line())
    }

    pub(super) fn obstructed(&self, obstacle: Obstacle) -> Fault {
        let (why, advice) = match obstacle {
            Obstacle::Disabled => ("is disabled", "Something else on the page may enable it."),
            Obstacle::Readonly => {
                ("is read-only", "If a picker or a list sets it, click it or use browser_select.")
            }
            Obstacle::Inert => ("is inert", "A dialog or a menu may have to be closed first."),
            Obstacle::Hidden => ("is hidden", "Open what holds it first."),
            Obstacle::NoPointerEvents => {
                ("takes no pointer input", "It may be disabled. Call browser_snapshot.")
            }
            Obstacle::Unfocusable => {
                ("did not keep the focus", "Click it, or call browser_snapshot to see what took its place.")
            }
            Obstacle::Unreachable => ("cannot be brought into view", "Open what holds it, or scroll to it."),
        };
        self.error(ErrorKind::NotOperable, format!("This {why}, so nothing was done:")).then(advice).into()
    }
}

pub(super) fn lines(entries: &[Entry]) -> Untrusted {
    Untrusted::lines(entries.iter().map(Entry::line))
}
