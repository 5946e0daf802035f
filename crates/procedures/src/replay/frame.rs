//! How far a run has come in one list of steps.

use crate::step::StepPath;
use crate::variables::{Bound, Variables};
use crate::{Step, Target};

#[derive(Clone)]
pub(super) struct Frame {
    pub(super) place: StepPath,
    pub(super) steps: Vec<Step>,
    /// The step to run. Just past the last, it stands for the click on `next`.
    pub(super) index: usize,
    /// Whether that step's `if` has been found to hold.
    pub(super) has_met_condition: bool,
    /// From 1.
    pub(super) round: u32,
    pub(super) rounds: Rounds,
    pub(super) optional: bool,
}

#[derive(Clone)]
pub(super) enum Rounds {
    Repeat { times: u32, next: Option<Target> },
    Each { name: String, values: Vec<Bound> },
}

impl Frame {
    pub(super) fn new(place: StepPath, steps: Vec<Step>, rounds: Rounds, optional: bool) -> Self {
        Self { place, steps, index: 0, has_met_condition: false, round: 1, rounds, optional }
    }

    pub(super) fn next_step(&mut self) {
        (self.index, self.has_met_condition) = (self.index + 1, false);
    }

    pub(super) fn has_rounds_left(&self) -> bool {
        match &self.rounds {
            Rounds::Repeat { times, .. } => self.round < *times,
            Rounds::Each { values, .. } => (self.round as usize) < values.len(),
        }
    }

    pub(super) fn start_round(&mut self, variables: &mut Variables) {
        (self.round, self.index) = (self.round + 1, 0);
        self.bind(variables);
    }

    /// Gives an each's name the value of this round. What an earlier round has read is no longer there to be used.
    pub(super) fn bind(&self, variables: &mut Variables) {
        for name in Step::names_in(&self.steps) {
            variables.set(&name, None);
        }
        if let Rounds::Each { name, values } = &self.rounds {
            variables.set(name, values.get(self.round as usize - 1).cloned());
        }
    }
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Frame")
            .field("index", &self.index)
            .field("round", &self.round)
            .finish_non_exhaustive()
    }
}
