//! What one model has been shown, and what it has yet to be told.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use pagehand_procedures::internal::Recording;
use pagehand_procedures::{Action, Step};
use pagehand_sanitize::internal::refs_in;
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::internal::SeenNavigation;

use crate::output::NoticeQueue;
use crate::task::lock;

/// It belongs to a toolset and its clones.
#[derive(Debug, Default)]
pub(crate) struct Conversation {
    refs: Mutex<HashSet<u32>>,
    pub(super) navigation: Arc<Mutex<SeenNavigation>>,
    /// What happened between two of the model's calls, and went to a call of the host's.
    pub(crate) missed: NoticeQueue,
}

impl Conversation {
    pub(crate) fn note_reply(&self, text: &str) {
        lock(&self.refs).extend(refs_in(text));
    }

    /// A number that no reply has shown is a guess, or is from another session, where it meant another element.
    /// Those of the `host` count too, since it may have put a typed call's result into the prompt.
    pub(crate) fn check_refs(&self, action: &Action, host: &Self) -> Result<(), Error> {
        let named: Vec<_> = match action {
            Action::Batch(batch) => batch.steps.iter().flat_map(Recording::references).collect(),
            action => Recording::references(&Step::from(action.clone())),
        };
        let is_shown = |reference| [self, host].iter().any(|told| lock(&told.refs).contains(reference));
        let Some(unknown) = named.iter().find(|reference| !is_shown(*reference)) else { return Ok(()) };
        let message = format!(
            "No reply has shown ref {unknown}, so nothing was done. Call browser_snapshot for the refs."
        );
        Err(Error::new(ErrorKind::NotFound, message))
    }

    pub(crate) fn forget(&self) {
        lock(&self.refs).clear();
        *lock(&self.navigation) = SeenNavigation::default();
    }
}
