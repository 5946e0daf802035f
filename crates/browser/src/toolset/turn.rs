//! Which of the calls of one turn may run.

use pagehand_sanitize::{Error, ErrorKind};
use serde_json::Value;

use super::{Reply, Shape};

/// None runs if the turn was cut off or refused. Once one that acts has failed, only those that look still run.
pub(crate) struct Turn {
    unfinished: Option<Error>,
    has_failed: bool,
}

impl Turn {
    pub(crate) fn of(shape: Shape, said: &Value) -> Self {
        Self { unfinished: shape.unfinished(said), has_failed: false }
    }

    /// Passes a call on, unless it may not run. `acts` is whether it does more than look.
    pub(crate) fn admit<T>(&self, call: Result<T, Error>, acts: bool) -> Result<T, Error> {
        match (&self.unfinished, call) {
            (Some(unfinished), _) => Err(unfinished.clone()),
            (None, Ok(_)) if acts && self.has_failed => Err(Error::new(
                ErrorKind::InvalidInput,
                "This was not run, since an earlier call of the same turn failed. Call it again if it still applies.",
            )),
            (None, call) => call,
        }
    }

    pub(crate) fn note(&mut self, reply: &Reply, acts: bool) {
        self.has_failed |= acts && reply.error().is_some();
    }
}
