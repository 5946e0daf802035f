//! The `if` of a step.

use pagehand_sanitize::Error;
use serde::{Deserialize, Serialize};

use crate::Target;
use crate::action::is_default;
use crate::mistake::unknown;

const STATES: [&str; 8] =
    ["checked", "unchecked", "selected", "expanded", "collapsed", "pressed", "disabled", "enabled"];

/// What has to hold for a step to run. The page is looked at once, with no wait.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Condition {
    /// What has to be shown.
    #[serde(flatten)]
    pub target: Target,
    /// The opposite has to hold: the target is not shown, or not in that state.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
    /// The state that the target has to be in: checked, unchecked, selected, expanded, collapsed, pressed, disabled or
    /// enabled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub state: Option<String>,
}

impl Condition {
    /// Holds if the target is not shown, or not in its [state](Self::state).
    #[must_use]
    pub fn gone(self) -> Self {
        Self { gone: true, ..self }
    }

    /// Holds only if the target is in this state.
    #[must_use]
    pub fn state(self, state: impl Into<String>) -> Self {
        Self { state: Some(state.into()), ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        match self.state.as_deref().filter(|state| !STATES.contains(state)) {
            Some(state) => Err(unknown("state", state, STATES)),
            None => self.target.validate(),
        }
    }
}

/// Holds if the target is shown.
impl From<Target> for Condition {
    fn from(target: Target) -> Self {
        Self { target, gone: false, state: None }
    }
}
