//! Running steps, as a state machine that a driver feeds with results.

mod frame;
mod order;
mod report;
mod transcript;

use std::time::Duration;

use pagehand_sanitize::{Error, ErrorKind, Secrets};

use self::frame::{Frame, Rounds};
use self::order::Position;
pub use self::order::{Order, PageTurn, StepResult};
pub use self::report::{StepReport, StepStatus};
pub use self::transcript::Transcript;
use crate::mistake::invalid;
use crate::step::{self, Body, Source, StepPath};
use crate::variables::{Bound, Expanded, Variables};
use crate::{Action, Click, Condition, Snapshot, Step, limits};

/// How long a step waits for its target.
const PATIENCE: Duration = Duration::from_secs(5);
/// How long an optional step waits for its target. An optional wait may set a longer `timeout_ms`.
const OPTIONAL_PATIENCE: Duration = Duration::from_secs(2);
/// How long a repeat waits for its `next`.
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
    /// The list of steps itself, then each loop under way. Empty once the run has ended.
    stack: Vec<Frame>,
    /// What is to be done next.
    order: Option<Order>,
    variables: Variables,
    transcript: Transcript,
    secrets: Secrets,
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
        let variables = Variables::new(Step::names_in(&steps));
        let stack =
            vec![Frame::new(StepPath::default(), steps, Rounds::Repeat { times: 1, next: None }, false)];
        let mut replay =
            Self { stack, order: None, variables, transcript: Transcript::new(), secrets: Secrets::none() };
        replay.advance();
        Ok(replay)
    }

    /// Masks these secrets where the transcript names a step's target, and keeps page text from naming them.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn masking(mut self, secrets: Secrets) -> Self {
        if let Some(order) = &mut self.order {
            order.secrets = secrets.clone();
        }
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
                None if frame.has_rounds_left() && frame.steps.first().is_some_and(is_dialog) => {
                    return true;
                }
                None => {}
            }
        }
        false
    }

    /// The next action to run, or `None` when the run has ended. It stays the same until it is reported.
    pub fn order(&self) -> Option<Order> {
        self.order.clone()
    }

    /// Takes the result of the current order. After the run has ended, it does nothing.
    pub fn report(&mut self, result: Result<StepResult, Error>) {
        let Some(order) = self.order.take() else { return };
        match result {
            Ok(result) if order.condition.is_some() => self.decide(&order, result.changed),
            Ok(result) => self.succeed(&order, result),
            Err(error) => self.recover(&order, error),
        }
        self.advance();
    }

    /// Ends the run. One that still had steps to go counts as failed, with `Timeout`.
    pub fn finish(mut self) -> Transcript {
        if let Some(order) = self.order.take() {
            self.fail(&order, Error::new(ErrorKind::Timeout, "The run was stopped before this step."));
        }
        self.transcript
    }

    fn decide(&mut self, order: &Order, holds: bool) {
        let Some(frame) = self.stack.last_mut() else { return };
        if holds {
            frame.has_met_condition = true;
        } else {
            frame.next_step();
            self.transcript.add_skip(order, "skipped, since that does not hold");
        }
    }

    fn succeed(&mut self, order: &Order, mut result: StepResult) {
        let Some(frame) = self.stack.last_mut() else { return };
        let step = frame.steps.get(frame.index);
        match (step, &result.output) {
            (Some(Step { body: Body::Each { .. }, .. }), _) => {
                let (headers, rows) = result.rows.take().unwrap_or_default();
                self.transcript.add_rows(order, &rows, result.notes);
                let bound = |cells| Bound::Row { headers: headers.clone(), cells };
                return self.enter_each(order, rows.into_iter().map(bound).collect());
            }
            (Some(Step { name: Some(name), .. }), Some(text)) => {
                self.variables.set(name, Some(Bound::Read(text.trim().to_owned())));
            }
            _ => {}
        }
        let is_stuck = order.position.is_next && !result.changed;
        if !self.transcript.add_result(order, result) {
            let limit = limits::OUTPUT_CHARS;
            let error = invalid(format!("The output has passed {limit} characters, and is cut there."));
            self.fail(order, error.then("Read less in each step, with a selector or find."));
        } else if is_stuck {
            self.end_loop("next led to no new page");
        } else if order.position.is_next {
            frame.start_round(&mut self.variables);
        } else {
            frame.next_step();
        }
    }

    fn recover(&mut self, order: &Order, error: Error) {
        let absence = match (error.kind(), error.status()) {
            (ErrorKind::NotFound, _) if order.condition.is_some() => {
                return self.decide(order, order.condition.as_ref().is_some_and(|condition| condition.gone));
            }
            _ if order.condition.is_some() => return self.fail(order, error),
            (_, Some(status)) if !order.position.is_next => format!("status {status}"),
            (ErrorKind::NotFound, _) => "not found".to_owned(),
            (ErrorKind::NotOperable, _) => "not operable".to_owned(),
            (ErrorKind::Timeout, _) if matches!(order.action, Action::Wait(_)) => "timed out".to_owned(),
            _ => return self.fail(order, error),
        };
        if order.position.is_next {
            return self.end_loop(&format!("next was {absence}"));
        }
        let optional_loop = self.stack.iter().rposition(|frame| frame.optional);
        let Some(frame) = self.stack.last_mut() else { return };
        if frame.steps[frame.index].optional {
            frame.next_step();
            self.transcript.add_skip(order, &format!("skipped, {absence}"));
        } else if let Some(depth) = optional_loop {
            self.transcript.add_skip(order, &absence);
            self.stack.truncate(depth + 1);
            self.end_loop("it is optional, and the rest of it was skipped");
        } else {
            self.fail(order, error);
        }
    }

    fn fail(&mut self, order: &Order, error: Error) {
        self.stack.clear();
        self.transcript.add_failure(order, error);
    }

    /// Enters and leaves loops until an order is due, or the run has ended.
    fn advance(&mut self) {
        while let Some(frame) = self.stack.last_mut().filter(|_| self.order.is_none()) {
            let Some(step) = frame.steps.get(frame.index).cloned() else {
                match &frame.rounds {
                    Rounds::Repeat { next: Some(next), .. } if frame.has_rounds_left() => {
                        let click = Click::new(next.clone()).into();
                        self.issue(click, NEXT_PATIENCE, None);
                    }
                    _ if frame.has_rounds_left() => frame.start_round(&mut self.variables),
                    Rounds::Repeat { next: Some(_), .. } => {
                        self.end_loop("times was reached, and there may be more")
                    }
                    Rounds::Repeat { next: None, .. } => self.end_loop("times was reached"),
                    Rounds::Each { .. } => self.end_loop("there were no more"),
                }
                continue;
            };
            let patience = if step.optional { OPTIONAL_PATIENCE } else { PATIENCE };
            match (step.condition.filter(|_| !frame.has_met_condition), step.body) {
                (Some(condition), _) => {
                    self.issue(
                        Snapshot::new().target(condition.target.clone()).into(),
                        Duration::ZERO,
                        Some(condition),
                    );
                }
                (None, Body::Act(mut action)) => {
                    match &mut action {
                        Action::Wait(wait) if step.optional && wait.ms.is_none() => {
                            wait.timeout_ms.get_or_insert(OPTIONAL_PATIENCE.as_secs() * 1000);
                        }
                        // A value is its words, with no addresses.
                        Action::Read(read) if step.name.is_some() => _ = read.links.get_or_insert(false),
                        _ => {}
                    }
                    self.issue(action, patience, None);
                }
                (None, Body::Each { source: Source::Rows(rows), .. }) => {
                    self.issue((*rows).into(), patience, None)
                }
                (None, Body::Each { source: Source::Values(values), .. }) => {
                    let order = self.order_for(Snapshot::new().into(), patience, None);
                    self.enter_each(&order, values.into_iter().map(Bound::Given).collect());
                }
                (None, Body::Repeat { times, steps, next }) => {
                    let place = frame.place.child(frame.index);
                    self.stack.push(Frame::new(place, steps, Rounds::Repeat { times, next }, step.optional));
                }
            }
        }
    }

    /// An order at the current place, with its placeholders as they were written.
    fn order_for(&self, action: Action, patience: Duration, condition: Option<Condition>) -> Order {
        let rounds = self.stack.iter().skip(1).map(|frame| frame.round).collect();
        let step = self.stack.last().and_then(|frame| frame.steps.get(frame.index));
        let place = self
            .stack
            .last()
            .map(|frame| if step.is_some() { frame.place.child(frame.index) } else { frame.place.clone() });
        let position = Position { place: place.unwrap_or_default(), rounds, is_next: step.is_none() };
        let is_for_each = condition.is_none() && matches!(step, Some(Step { body: Body::Each { .. }, .. }));
        Order {
            action,
            patience,
            position,
            condition,
            is_for_each,
            has_page_text: false,
            secrets: self.secrets.clone(),
        }
    }

    /// Makes an action the next order, with the values of its placeholders put in.
    fn issue(&mut self, action: Action, patience: Duration, condition: Option<Condition>) {
        let mut order = self.order_for(action, patience, condition);
        if self.transcript.steps_run() >= limits::ACTIONS_PER_RUN {
            return self.fail(&order, too_many_actions());
        }
        match self.variables.expand(&order.action, &self.secrets) {
            Ok(Expanded { action, has_page_text }) => {
                if let (Some(condition), Some(target)) = (&mut order.condition, action.target()) {
                    condition.target = target.clone();
                }
                self.order = Some(Order { action, has_page_text, ..order });
            }
            Err(error) => self.recover(&order, error),
        }
    }

    fn enter_each(&mut self, order: &Order, values: Vec<Bound>) {
        let Some(frame) = self.stack.last_mut() else { return };
        let (step, place) = (frame.steps[frame.index].clone(), frame.place.child(frame.index));
        if values.is_empty() {
            return frame.next_step();
        }
        // A loop that would be cut short does not begin.
        if self.transcript.steps_run() + values.len() * step.inner().len() > limits::ACTIONS_PER_RUN {
            return self.fail(order, too_many_actions());
        }
        let rounds = Rounds::Each { name: step.name.clone().unwrap_or_default(), values };
        let frame = Frame::new(place, step.inner().to_vec(), rounds, step.optional);
        frame.bind(&mut self.variables);
        self.stack.push(frame);
    }

    fn end_loop(&mut self, reason: &str) {
        if let (Some(ended), Some(outer)) = (self.stack.pop(), self.stack.last_mut()) {
            outer.next_step();
            let kind = match &ended.rounds {
                Rounds::Repeat { .. } => "repeat",
                Rounds::Each { name, .. } => {
                    self.variables.set(name, None);
                    "each"
                }
            };
            self.transcript.say(format!(
                "{}: {kind} ended at round {}: {reason}",
                ended.place.label(),
                ended.round
            ));
        }
    }
}

fn too_many_actions() -> Error {
    invalid(format!(
        "The run would pass its limit of {} actions. Go through fewer rows.",
        limits::ACTIONS_PER_RUN
    ))
}
