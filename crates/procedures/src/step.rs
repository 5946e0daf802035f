//! The steps of a batch or a procedure.

mod condition;
mod parse;
mod validate;

use pagehand_sanitize::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

pub use self::condition::Condition;
#[cfg(test)]
pub(crate) use self::parse::{Each, Repeat};
pub(crate) use self::parse::{parse_list, schemas, shape_list};
pub(crate) use self::validate::{check_count, validate_list};
use self::validate::{check_is_step, too_many_steps};
use crate::action::is_default;
use crate::mistake::invalid;
use crate::{Action, Click, Rows, Target, limits, template};

/// An action or a loop, either of which may be optional or have a condition. Its strings are literal, but for the
/// placeholders of the [names](Self::named) that steps of the same run give.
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
    pub(crate) condition: Option<Condition>,
    pub(crate) name: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "action", rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "most steps are actions, so a box would save nothing")]
pub(crate) enum Body {
    Repeat {
        times: u32,
        steps: Vec<Step>,
        #[serde(skip_serializing_if = "Option::is_none")]
        next: Option<Target>,
    },
    Each {
        #[serde(flatten)]
        source: Source,
        steps: Vec<Step>,
    },
    #[serde(untagged)]
    Act(Action),
}

/// What an `each` goes through.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Source {
    Values(Vec<String>),
    Rows(Box<Rows>),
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
        Self::of(Body::Repeat { times, steps, next })
    }

    /// Runs `steps` for each of `values`, for which `<<name>>` stands in them.
    pub fn each_value(
        name: impl Into<String>,
        values: impl IntoIterator<Item = impl Into<String>>,
        steps: impl IntoIterator<Item = impl Into<Step>>,
    ) -> Self {
        let source = Source::Values(values.into_iter().map(Into::into).collect());
        Self::of(Body::Each { source, steps: steps.into_iter().map(Into::into).collect() }).named(name)
    }

    /// Runs `steps` for each of `rows`, which are read before the first round. In the steps, `<<name.Header>>` stands for
    /// the row's cell under that header.
    pub fn each_row(
        name: impl Into<String>,
        rows: Rows,
        steps: impl IntoIterator<Item = impl Into<Step>>,
    ) -> Self {
        let source = Source::Rows(Box::new(rows));
        Self::of(Body::Each { source, steps: steps.into_iter().map(Into::into).collect() }).named(name)
    }

    fn of(body: Body) -> Self {
        Self { body, optional: false, condition: None, name: None }
    }

    /// Skips the step unless `condition` holds. In JSON this is `if`.
    #[must_use]
    pub fn only_if(self, condition: impl Into<Condition>) -> Self {
        Self { condition: Some(condition.into()), ..self }
    }

    /// Lets `<<name>>` in later steps stand for the text that this step, a read, gives. In JSON this is `as`.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Lets the run go on if this step's target is missing or cannot be operated, its wait times out, or
    /// its page comes with a status of 400 or more.
    #[must_use]
    pub fn optional(mut self) -> Self {
        self.optional = true;
        self
    }

    /// The step's action, unless it is a loop.
    pub fn action(&self) -> Option<&Action> {
        match &self.body {
            Body::Act(action) => Some(action),
            Body::Repeat { .. } | Body::Each { .. } => None,
        }
    }

    /// The steps of a loop.
    pub(crate) fn inner(&self) -> &[Step] {
        match &self.body {
            Body::Act(_) => &[],
            Body::Repeat { steps, .. } | Body::Each { steps, .. } => steps,
        }
    }

    /// What the step itself does: its action, a repeat's click on `next`, or the reading of an each's rows.
    pub(crate) fn own_action(&self) -> Option<Action> {
        match &self.body {
            Body::Act(action) => Some(action.clone()),
            Body::Repeat { next, .. } => next.clone().map(|next| Click::new(next).into()),
            Body::Each { source: Source::Rows(rows), .. } => Some((**rows).clone().into()),
            Body::Each { source: Source::Values(_), .. } => None,
        }
    }

    /// The names that these steps, and those inside them, give to values.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn names_in(steps: &[Step]) -> Vec<String> {
        steps
            .iter()
            .flat_map(|step| step.name.clone().into_iter().chain(Self::names_in(step.inner())))
            .collect()
    }

    /// Every action that a run of these steps could come to, with the label of its step.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn actions_in(steps: &[Step]) -> Vec<(String, Action)> {
        fn gather(steps: &[Step], parent: &StepPath, found: &mut Vec<(String, Action)>) {
            for (index, step) in steps.iter().enumerate() {
                found.extend(step.own_action().map(|action| (parent.child(index).label(), action)));
                gather(step.inner(), &parent.child(index), found);
            }
        }
        let mut found = Vec::new();
        gather(steps, &StepPath::default(), &mut found);
        found
    }

    /// One line of JSON that is ready for `store_procedure`: `<<` and `{{` in its strings are escaped.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn to_history_json(&self) -> String {
        self.to_template(&[]).to_string()
    }

    /// `variables` are the names that other steps give.
    pub(crate) fn to_template(&self, variables: &[String]) -> Value {
        let mut step = serde_json::to_value(self).unwrap_or_default();
        template::escape_strings(
            &mut step,
            &[variables, &Self::names_in(std::slice::from_ref(self))].concat(),
        );
        step
    }
}

impl<A: Into<Action>> From<A> for Step {
    fn from(action: A) -> Self {
        Self::of(Body::Act(action.into()))
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Written<'a> {
            #[serde(flatten)]
            body: &'a Body,
            #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
            name: &'a Option<String>,
            #[serde(rename = "if", skip_serializing_if = "Option::is_none")]
            condition: &'a Option<Condition>,
            #[serde(skip_serializing_if = "is_default")]
            optional: bool,
        }
        Written { body: &self.body, name: &self.name, condition: &self.condition, optional: self.optional }
            .serialize(serializer)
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
