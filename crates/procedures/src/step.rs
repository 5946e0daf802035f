//! The steps of a batch or a procedure.

mod parse;

use pagehand_sanitize::internal::is_relative_address;
use pagehand_sanitize::{Error, parse_address};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

#[cfg(test)]
pub(crate) use self::parse::Repeat;
pub(crate) use self::parse::{parse_list, schemas, shape_list};
use crate::action::{Usage, is_default, usage_of};
use crate::mistake::invalid;
use crate::{Action, Target, limits, template};

/// An action or a repeat, either of which may be optional. Its strings are literal.
///
/// ```
/// use pagehand_procedures::{Batch, Click, Read, Step, Target};
///
/// let batch = Batch::new([
///     Step::from(Click::new(Target::text("Reject all"))).optional(),
///     Step::repeat(10, [Read::new().target(Target::selector("#rows"))], Some(Target::text("Next"))),
/// ]);
/// assert_eq!(serde_json::json!(batch)["steps"][1]["next"]["text"], "Next");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub(crate) body: Body,
    pub(crate) optional: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub(crate) enum Body {
    Repeat {
        times: u32,
        steps: Vec<Step>,
        #[serde(skip_serializing_if = "Option::is_none")]
        next: Option<Target>,
    },
    #[serde(untagged)]
    Act(Action),
}

impl Step {
    /// Runs `steps` up to `times` times. Between rounds it clicks `next`, and it ends early when that is
    /// missing, is disabled or changes nothing.
    pub fn repeat(
        times: u32,
        steps: impl IntoIterator<Item = impl Into<Step>>,
        next: Option<Target>,
    ) -> Self {
        let steps = steps.into_iter().map(Into::into).collect();
        Self { body: Body::Repeat { times, steps, next }, optional: false }
    }

    /// Lets the run go on if this step's target is missing or cannot be operated, or its wait times out.
    #[must_use]
    pub fn optional(mut self) -> Self {
        self.optional = true;
        self
    }

    /// The step's action, unless it is a repeat.
    pub fn action(&self) -> Option<&Action> {
        match &self.body {
            Body::Act(action) => Some(action),
            Body::Repeat { .. } => None,
        }
    }

    /// One line of JSON that is ready for `store_procedure`: `<<` and `{{` in its strings are escaped.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn to_history_json(&self) -> String {
        self.to_template().to_string()
    }

    pub(crate) fn to_template(&self) -> Value {
        let mut step = serde_json::to_value(self).unwrap_or_default();
        template::escape_strings(&mut step);
        step
    }
}

impl<A: Into<Action>> From<A> for Step {
    fn from(action: A) -> Self {
        Self { body: Body::Act(action.into()), optional: false }
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Written<'a> {
            #[serde(flatten)]
            body: &'a Body,
            #[serde(skip_serializing_if = "is_default")]
            optional: bool,
        }
        Written { body: &self.body, optional: self.optional }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut steps =
            parse_list(vec![Value::deserialize(deserializer)?]).map_err(serde::de::Error::custom)?;
        validate_list(&steps).map_err(serde::de::Error::custom)?;
        Ok(steps.remove(0))
    }
}

/// Where a step stands: `3`, or `3.1` for the first step inside the third.
#[derive(Clone, Debug, Default)]
pub(crate) struct StepPath(Vec<usize>);

impl StepPath {
    pub(crate) fn child(&self, index: usize) -> Self {
        Self([self.0.as_slice(), &[index + 1]].concat())
    }

    pub(crate) fn label(&self) -> String {
        format!("step {}", self.0.iter().map(usize::to_string).collect::<Vec<_>>().join("."))
    }

    pub(crate) fn locate_error(&self, error: Error) -> Error {
        if self.0.is_empty() { error } else { error.context(format!("{}: ", self.label())) }
    }

    /// Checks the list of steps that stands here.
    fn check_list(&self, length: usize) -> Result<(), Error> {
        let mistake = match length {
            0 => "steps is missing or empty.".into(),
            _ if length > limits::STEPS => too_many_steps(),
            _ if self.0.len() > limits::NESTING => format!("Repeats nest {} deep at most.", limits::NESTING),
            _ => return Ok(()),
        };
        Err(self.locate_error(invalid(mistake)))
    }
}

/// Refuses a list that is too long, before any copy of it is made.
pub(crate) fn check_count(steps: usize) -> Result<(), Error> {
    if steps > limits::STEPS { Err(invalid(too_many_steps())) } else { Ok(()) }
}

fn too_many_steps() -> String {
    format!("There are more than {} steps. Split them up.", limits::STEPS)
}

/// Checks every step, every address that a step opens, and the limits on the whole.
pub(crate) fn validate_list(steps: &[Step]) -> Result<(), Error> {
    let actions = count_actions(steps, &StepPath::default(), &mut 0)?;
    if actions > limits::ACTIONS_PER_RUN {
        let limit = limits::ACTIONS_PER_RUN;
        return Err(invalid(format!(
            "These steps could run {actions} actions, and the limit is {limit}. Lower times."
        )));
    }
    Ok(())
}

/// Validates `steps`, and gives the most actions that they could run.
fn count_actions(steps: &[Step], parent: &StepPath, written: &mut usize) -> Result<usize, Error> {
    parent.check_list(steps.len())?;
    *written += steps.len();
    if *written > limits::STEPS {
        return Err(invalid(too_many_steps()));
    }
    let mut actions = 0;
    for (index, step) in steps.iter().enumerate() {
        let place = parent.child(index);
        validate_body(&step.body).map_err(|error| place.locate_error(error))?;
        actions += match &step.body {
            Body::Act(_) => 1,
            Body::Repeat { times, steps, next } => {
                let rounds = *times as usize;
                rounds * count_actions(steps, &place, written)? + if next.is_some() { rounds - 1 } else { 0 }
            }
        };
    }
    Ok(actions)
}

fn validate_body(body: &Body) -> Result<(), Error> {
    match body {
        Body::Act(action) => {
            check_is_step(action.name())?;
            action.validate()?;
            if let Some(address) =
                action.arguments().address().filter(|address| !is_relative_address(address))
            {
                parse_address(address)?;
            }
            Ok(())
        }
        Body::Repeat { times: 1..=limits::ROUNDS, next: Some(next), .. } => next.validate(),
        Body::Repeat { times: 1..=limits::ROUNDS, next: None, .. } => Ok(()),
        Body::Repeat { .. } => {
            Err(invalid(format!("times must be a whole number from 1 to {}.", limits::ROUNDS)))
        }
    }
}

fn check_is_step(name: &str) -> Result<(), Error> {
    if usage_of(name) == Some(Usage::Standalone) {
        return Err(invalid(format!("{name} cannot be a step. Call it by itself.")));
    }
    Ok(())
}
