//! How to turn the wheel so that a panel moves by most of its view, and never by more.
//!
//! Panels scale the wheel's delta, round it to rows, or count only the turns. So the delta stays small and the
//! same, and what is planned is the number of turns, from what the earlier ones were seen to do.

/// The fraction of the view that one step covers.
const STEP: f64 = 0.85;
/// The bounds of one turn's delta, in CSS pixels. The upper one is a notch of a real wheel.
const MIN_DELTA: f64 = 4.0;
const MAX_DELTA: f64 = 120.0;
/// After this many turns, the rounding of a single one no longer spoils their average.
const TRUSTED_TURNS: u32 = 4;
const MAX_TURNS: f64 = 30.0;

/// What has been learnt of how one panel answers the wheel.
#[derive(Debug)]
pub(in crate::driver) struct Pace {
    view: f64,
    delta: f64,
    turns: u32,
    distance: f64,
    is_delta_reduced: bool,
}

impl Pace {
    /// `view` is the panel's extent in the direction of travel. `known` is a delta that has served before.
    pub(in crate::driver) fn new(view: f64, known: Option<f64>) -> Self {
        let delta =
            known.filter(|delta| *delta <= MAX_DELTA).unwrap_or(view / 5.0).clamp(MIN_DELTA, MAX_DELTA);
        Self { view, delta, turns: 0, distance: 0.0, is_delta_reduced: false }
    }

    pub(in crate::driver) fn delta(&self) -> f64 {
        self.delta
    }

    /// How many turns to make next, in a step that has `covered` this distance. Zero ends the step.
    pub(in crate::driver) fn next_turns(&self, covered: f64) -> u32 {
        if self.turns == 0 {
            return 1;
        }
        let per_turn = self.distance / f64::from(self.turns);
        let fitting = ((self.view * STEP - covered) / per_turn).clamp(0.0, MAX_TURNS) as u32;
        let turns = if self.turns < TRUSTED_TURNS { fitting.div_ceil(2) } else { fitting };
        turns.max((covered == 0.0).into())
    }

    pub(in crate::driver) fn record(&mut self, turns: u32, distance: f64) {
        self.turns += turns;
        self.distance += distance;
    }

    /// For a panel that did not move, and may want a whole notch. Says whether there is a larger delta to try.
    pub(in crate::driver) fn increase_delta(&mut self) -> bool {
        let is_possible = self.turns == 0 && self.delta < MAX_DELTA && !self.is_delta_reduced;
        if is_possible {
            self.delta = MAX_DELTA;
        }
        is_possible
    }

    /// For a panel that moved by more than its view. Says whether there is a smaller delta to try.
    pub(in crate::driver) fn reduce_delta(&mut self) -> bool {
        let is_possible = self.delta > MIN_DELTA;
        if is_possible {
            let delta = (self.delta / 4.0).max(MIN_DELTA);
            *self = Self { delta, is_delta_reduced: true, ..Self::new(self.view, None) };
        }
        is_possible
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The distance of each of ten steps, on a panel that stands at `position(turns, delta)`.
    fn steps(view: f64, position: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let (mut pace, mut made) = (Pace::new(view, None), 0.0);
        let step = |_| {
            let mut covered = 0.0;
            while let turns @ 1.. = pace.next_turns(covered) {
                let distance = position(made + f64::from(turns), pace.delta()) - position(made, pace.delta());
                made += f64::from(turns);
                covered += distance;
                pace.record(turns, distance);
            }
            covered
        };
        (0..10).map(step).collect()
    }

    #[test]
    fn a_step_covers_much_of_the_view_and_never_more() {
        let panels: [fn(f64, f64) -> f64; 5] = [
            |turns, delta| turns * delta,
            |turns, delta| turns * delta * 3.0,
            |turns, _| turns * 50.0,
            |turns, delta| turns * (delta / 30.0).round() * 30.0,
            |turns, delta| (turns * delta / 23.0).floor() * 23.0,
        ];
        for (index, panel) in panels.into_iter().enumerate() {
            for view in [150.0, 200.0, 333.0, 800.0] {
                let steps = steps(view, panel);
                assert!(
                    steps.iter().all(|step| (view * 0.4..=view).contains(step)),
                    "{index} {view} {steps:?}"
                );
            }
        }
    }

    #[test]
    fn the_search_for_a_delta_ends() {
        let mut pace = Pace::new(200.0, None);
        assert!(pace.increase_delta() && !pace.increase_delta());
        assert_eq!(std::iter::from_fn(|| pace.reduce_delta().then_some(())).take(9).count(), 3);
        assert!(!pace.increase_delta());
    }
}
