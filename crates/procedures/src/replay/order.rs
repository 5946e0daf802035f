//! What passes between a replay and its driver.

use std::fmt;
use std::time::Duration;

use pagehand_sanitize::internal::host_of;
use pagehand_sanitize::{Draft, Secrets, Untrusted, parse_address};

use crate::step::StepPath;
use crate::{Action, By, Condition, Target};

/// One action for the driver to run.
#[derive(Clone, Debug)]
pub struct Order {
    pub(super) action: Action,
    pub(super) patience: Duration,
    pub(super) position: Position,
    pub(super) condition: Option<Condition>,
    pub(super) is_for_each: bool,
    /// Whether a value that came from a page stands in the action.
    pub(super) has_page_text: bool,
    pub(super) secrets: Secrets,
}

/// A repeat's click on `next`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageTurn {
    /// How many other repeats lie around the repeat.
    pub depth: usize,
    /// Whether it follows the repeat's first round.
    pub is_first: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Position {
    pub(super) place: StepPath,
    /// The round of each repeat around the step, outermost first.
    pub(super) rounds: Vec<u32>,
    /// Whether this is a repeat's click on `next`.
    pub(super) is_next: bool,
}

impl Order {
    /// The action to run. An optional wait that set no `timeout_ms` has been given 2 seconds.
    pub fn action(&self) -> &Action {
        &self.action
    }

    /// A step's `if`, which the driver is to test in place of running the [action](Self::action). It reports
    /// [`StepResult::done`] if the condition holds, and otherwise [`StepResult::unchanged`].
    pub fn condition(&self) -> Option<&Condition> {
        self.condition.as_ref()
    }

    /// Whether the action reads the rows of an `each`, which the driver reports with [`StepResult::rows`].
    pub fn is_for_each(&self) -> bool {
        self.is_for_each
    }

    pub(super) fn name(&self) -> &'static str {
        match (&self.condition, self.is_for_each) {
            (Some(_), _) => "if",
            (None, true) => "each",
            (None, false) => self.action.name(),
        }
    }

    /// How long to wait for the action's target to appear: 1 second for a repeat's `next`, 2 for an optional
    /// step, and otherwise 5.
    pub fn patience(&self) -> Duration {
        self.patience
    }

    /// `step 3`, `step 3.1 (round 2)`, or for the click on `next`, `step 3 (after round 2)`.
    pub fn label(&self) -> String {
        let place = self.position.place.label();
        self.round().map_or_else(|| place.clone(), |round| format!("{place} ({round})"))
    }

    /// Which click on `next` this is, if it is one.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn page_turn(&self) -> Option<PageTurn> {
        let (round, outer) = self.position.rounds.split_last().filter(|_| self.position.is_next)?;
        Some(PageTurn { depth: outer.len(), is_first: *round == 1 })
    }

    /// Whether this is a repeat's click on `next`, or a step that has run in an earlier round.
    pub(super) fn is_repetition(&self) -> bool {
        self.position.is_next || self.position.rounds.iter().any(|&round| round > 1)
    }

    /// The prefix of the error message if this order fails.
    pub(super) fn error_prefix(&self) -> String {
        let round = self.round().map(|round| format!("{round}: ")).unwrap_or_default();
        let summary = if self.quotes_page() {
            format!(
                "{} {}",
                self.name(),
                if self.has_page_text { "with a value from the page" } else { "on a recorded element" }
            )
        } else {
            self.summary()
        };
        format!("{} ({round}{summary}): ", self.position.place.label())
    }

    /// The action and its target. It leaves out values, and all of a URL but the host.
    pub(super) fn summary(&self) -> String {
        let mut words = vec![self.name().to_owned()];
        let mut action = self.action.clone();
        _ = action.arguments_mut().mask_for_history(&self.secrets);
        for target in action.targets_mut() {
            target.mask(&self.secrets);
        }
        let arguments = action.arguments();
        words.extend(arguments.detail());
        words.extend(arguments.address().and_then(|address| host_of(parse_address(address).ok()?.as_str())));
        let targets: Vec<String> = arguments.targets().into_iter().map(Target::to_string).collect();
        if !targets.is_empty() {
            words.push(targets.join(" to "));
        }
        if let Some(Condition { gone, state, .. }) = &self.condition {
            words.extend(
                gone.then(|| if state.is_some() { "not" } else { "gone" }.to_owned())
                    .into_iter()
                    .chain(state.clone()),
            );
        }
        words.join(" ")
    }

    /// Whether [`Order::summary`] holds words that came from a page.
    pub(super) fn quotes_page(&self) -> bool {
        self.has_page_text
            || self.action.arguments().targets().iter().any(|target| matches!(target.by(), By::Locator(_)))
    }

    fn round(&self) -> Option<String> {
        let rounds: Vec<String> = self.position.rounds.iter().map(u32::to_string).collect();
        let when = if self.position.is_next { "after round" } else { "round" };
        (!rounds.is_empty()).then(|| format!("{when} {}", rounds.join(".")))
    }
}

/// The result of an [`Order`] that succeeded.
#[derive(Clone)]
#[must_use]
pub struct StepResult {
    pub(super) output: Option<String>,
    /// The headers and the rows for an `each`.
    pub(super) rows: Option<(Vec<String>, Vec<Vec<String>>)>,
    pub(super) changed: bool,
    pub(super) notes: Draft,
}

impl StepResult {
    /// The result of a reading step. Give all of `text`: the [`Transcript`](crate::Transcript) does the paging.
    pub fn read(text: Untrusted) -> Self {
        Self { output: Some(text.disassembled()), ..Self::done() }
    }

    /// The rows for an `each`, with a cell for each header. Their secrets have been masked.
    pub fn rows(headers: Vec<String>, rows: Vec<Vec<String>>) -> Self {
        Self { rows: Some((headers, rows)), ..Self::done() }
    }

    /// The result of an action that was done, and may have changed the page.
    pub fn done() -> Self {
        Self { output: None, rows: None, changed: true, notes: Draft::new() }
    }

    /// The result of an action that changed nothing. For a repeat's `next`, that ends the repeat.
    pub fn unchanged() -> Self {
        Self { changed: false, ..Self::done() }
    }

    /// Adds a note to the step's line in the transcript, such as a healed locator, a dialog or a download.
    ///
    /// Keep it short: the notes of a step are never split between pages.
    pub fn noting(mut self, note: Draft) -> Self {
        self.notes.append(note);
        self
    }
}

impl fmt::Debug for StepResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StepResult")
            .field("changed", &self.changed)
            .field("notes", &self.notes)
            .finish_non_exhaustive()
    }
}
