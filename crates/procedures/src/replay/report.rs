//! What became of each step, as data.

use serde::Serialize;

/// One step in one round of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StepReport {
    pub(super) label: String,
    pub(super) action: &'static str,
    pub(super) status: StepStatus,
}

/// How a step ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StepStatus {
    /// It read the page, or changed it.
    Done,
    /// It was done, and the page stayed as it was.
    Unchanged,
    /// Its condition did not hold, or it was optional and could not be done.
    Skipped,
    /// It ended the run.
    Failed,
}

impl StepReport {
    /// Such as `step 3` or `step 3.1 (round 2)`.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The name of its action, such as `click`. It is `if` where a condition decided, and `each` for the reading of rows.
    pub fn action(&self) -> &str {
        self.action
    }

    /// How it ended.
    pub fn status(&self) -> StepStatus {
        self.status
    }
}
