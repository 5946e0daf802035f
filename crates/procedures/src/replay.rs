//! Running steps, as a state machine that a driver feeds with results.

mod order;
mod transcript;

use std::time::Duration;

use pagehand_sanitize::{Error, ErrorKind, Secrets};

use self::order::Position;
pub use self::order::{Order, PageTurn, StepResult};
pub use self::transcript::Transcript;
use crate::mistake::invalid;
use crate::step::{self, Body, StepPath};
use crate::{Action, Click, Step, Target, limits};

const PATIENCE: Duration = Duration::from_secs(5);
const OPTIONAL_PATIENCE: Duration = Duration::from_secs(2);
const NEXT_PATIENCE: Duration = Duration::from_secs(1);

/// A run of steps. It decides what comes next, and leaves the doing to its driver.
///
/// The driver takes an [`Order`] from [`order`](Replay::order), runs it, and gives the result to
/// [`report`](Replay::report), until there is no order left.
///
/// ```
/// use pagehand_procedures::{Action, Click, Error, ErrorKind, Reload, Replay, Step, StepResult, Target};
///
/// let banner = Step::from(Click::new(Target::text("Reject all"))).optional();
/// let mut replay = Replay::new([banner, Reload::new().into()])?;
/// while let Some(order) = replay.order() {
///     replay.report(match order.action() {
///         Action::Click(_) => Err(Error::new(ErrorKind::NotFound, "There is no such button.")),
///         _ => Ok(StepResult::done()),
///     });
/// }
/// let transcript = replay.finish();
/// assert!(transcript.failure().is_none());
/// assert_eq!(transcript.steps_run(), 1);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay {
    /// The list of steps itself, then each repeat under way. Empty once the run has ended.
    stack: Vec<Frame>,
    transcript: Transcript,
    secrets: Secrets,
}

#[derive(Clone, Debug)]
struct Frame {
    place: StepPath,
    steps: Vec<Step>,
    /// The step to run. Just past the last, it stands for the click on `next`.
    index: usize,
    round: u32,
    times: u32,
    next: Option<Target>,
    optional: bool,
}

impl Replay {
    /// Starts a run.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if a step is wrong or a limit is passed, and `Denied` if a step would
    /// open a forbidden scheme. Each names the step.
    pub fn new(steps: impl IntoIterator<Item = impl Into<Step>>) -> Result<Self, Error> {
        let steps: Vec<Step> = steps.into_iter().map(Into::into).collect();
        step::validate_list(&steps)?;
        let whole = Frame {
            place: StepPath::default(),
            steps,
            index: 0,
            round: 1,
            times: 1,
            next: None,
            optional: false,
        };
        let mut replay = Self { stack: vec![whole], transcript: Transcript::new(), secrets: Secrets::none() };
        replay.advance();
        Ok(replay)
    }

    /// Masks these secrets where the transcript names a step's target.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn masking(self, secrets: Secrets) -> Self {
        Self { secrets, ..self }
    }

    /// The index of the step under way in the list that the run began with, or `None` when the run has ended.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn outermost_index(&self) -> Option<usize> {
        self.stack.first().map(|whole| whole.index)
    }

    /// Whether the run has failed.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn has_failed(&self) -> bool {
        self.transcript.failure().is_some()
    }

    /// Whether a `dialog` step may come right after the current order.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn expects_dialog(&self) -> bool {
        let is_dialog = |step: &Step| matches!(step.action(), Some(Action::Dialog(_)));
        for frame in self.stack.iter().rev() {
            match frame.steps.get(frame.index + 1) {
                Some(following) => return is_dialog(following),
                None if frame.round < frame.times && frame.steps.first().is_some_and(is_dialog) => {
                    return true;
                }
                None => {}
            }
        }
        false
    }

    /// The next action to run, or `None` when the run has ended. It stays the same until it is reported.
    pub fn order(&self) -> Option<Order> {
        let frame = self.stack.last()?;
        let rounds = self.stack[1..].iter().map(|frame| frame.round).collect();
        let Some(step) = frame.steps.get(frame.index) else {
            let position = Position { place: frame.place.clone(), rounds, is_next: true };
            return Some(Order {
                action: Click::new(frame.next.clone()?).into(),
                patience: NEXT_PATIENCE,
                position,
                secrets: self.secrets.clone(),
            });
        };
        let mut action = step.action()?.clone();
        if let (Action::Wait(wait), true) = (&mut action, step.optional)
            && wait.ms.is_none()
        {
            wait.timeout_ms.get_or_insert(OPTIONAL_PATIENCE.as_secs() * 1000);
        }
        let patience = if step.optional { OPTIONAL_PATIENCE } else { PATIENCE };
        Some(Order {
            action,
            patience,
            position: Position { place: frame.place.child(frame.index), rounds, is_next: false },
            secrets: self.secrets.clone(),
        })
    }

    /// Takes the result of the current order. After the run has ended, it does nothing.
    pub fn report(&mut self, result: Result<StepResult, Error>) {
        let Some(order) = self.order() else { return };
        match result {
            Ok(result) => self.succeed(&order, result),
            Err(error) => self.recover(&order, error),
        }
        self.advance();
    }

    /// Ends the run. One that still had steps to go counts as failed, with `Timeout`.
    pub fn finish(mut self) -> Transcript {
        if let Some(order) = self.order() {
            self.fail(&order, Error::new(ErrorKind::Timeout, "The run was stopped before this step."));
        }
        self.transcript
    }

    fn succeed(&mut self, order: &Order, result: StepResult) {
        let is_stuck = order.position.is_next && !result.changed;
        if !self.transcript.add_result(order, result) {
            let limit = limits::OUTPUT_CHARS;
            let error = invalid(format!("The output has passed {limit} characters, and is cut there."));
            self.fail(order, error.then("Read less in each step, with a selector or find."));
        } else if is_stuck {
            self.end_repeat("next led to no new page");
        } else if let Some(frame) = self.stack.last_mut() {
            if order.position.is_next { frame.start_round() } else { frame.index += 1 }
        }
    }

    fn recover(&mut self, order: &Order, error: Error) {
        let absence = match error.kind() {
            ErrorKind::NotFound => "not found",
            ErrorKind::NotOperable => "not operable",
            ErrorKind::Timeout if matches!(order.action, Action::Wait(_)) => "timed out",
            _ => return self.fail(order, error),
        };
        if order.position.is_next {
            return self.end_repeat(&format!("next was {absence}"));
        }
        let optional_repeat = self.stack.iter().rposition(|frame| frame.optional);
        let Some(frame) = self.stack.last_mut() else { return };
        if frame.steps[frame.index].optional {
            frame.index += 1;
            self.transcript.add_line(order, &format!(": skipped, {absence}"));
        } else if let Some(depth) = optional_repeat {
            self.transcript.add_line(order, &format!(": {absence}"));
            self.stack.truncate(depth + 1);
            self.end_repeat("it is optional, and the rest of it was skipped");
        } else {
            self.fail(order, error);
        }
    }

    fn fail(&mut self, order: &Order, error: Error) {
        self.stack.clear();
        self.transcript.add_failure(order, error);
    }

    /// Enters and leaves repeats until an action is due, or the run has ended.
    fn advance(&mut self) {
        while let Some(frame) = self.stack.last_mut() {
            match frame.steps.get(frame.index) {
                Some(Step { body: Body::Act(_), .. }) => return,
                Some(&Step { body: Body::Repeat { times, ref steps, ref next }, optional }) => {
                    let (place, steps, next) = (frame.place.child(frame.index), steps.clone(), next.clone());
                    self.stack.push(Frame { place, steps, index: 0, round: 1, times, next, optional });
                }
                None if frame.round < frame.times && frame.next.is_some() => return,
                None if frame.round < frame.times => frame.start_round(),
                None if frame.next.is_some() => self.end_repeat("times was reached, and there may be more"),
                None => self.end_repeat("times was reached"),
            }
        }
    }

    fn end_repeat(&mut self, reason: &str) {
        if let (Some(ended), Some(outer)) = (self.stack.pop(), self.stack.last_mut()) {
            outer.index += 1;
            self.transcript.say(format!(
                "{}: repeat ended at round {}: {reason}",
                ended.place.label(),
                ended.round
            ));
        }
    }
}

impl Frame {
    fn start_round(&mut self) {
        self.round += 1;
        self.index = 0;
    }
}
