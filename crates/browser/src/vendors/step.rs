//! What a vendor's call is translated into.

use pagehand_procedures::internal::limits;
use pagehand_procedures::{Action, Click, Drag, Hover, Target};
use pagehand_sanitize::Error;

use super::input::invalid;

/// How many characters a vendor's tool reads at once. It is what Anthropic's `read_page` promises.
pub(super) const READ_LIMIT: usize = 50_000;

/// A point of the viewport, in CSS pixels.
pub(super) type Point = [f64; 2];

/// One of our actions, or something that becomes one only with what came before it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Step {
    Run(Box<Action>),
    /// Makes a tab the current one, unless it is.
    EnterTab(u32),
    /// Lists the controls that have some of these words.
    Find(String),
    MouseDown(Point),
    MouseMove(Point),
    MouseUp(Point),
}

impl Step {
    pub(super) fn run(action: impl Into<Action>) -> Self {
        Self::Run(Box::new(action.into()))
    }

    /// Whether it does more than look.
    pub(super) fn acts(&self) -> bool {
        match self {
            Self::Run(action) => !action.is_reading(),
            Self::EnterTab(_) | Self::Find(_) => false,
            Self::MouseDown(_) | Self::MouseMove(_) | Self::MouseUp(_) => true,
        }
    }

    /// The action that a person is told of, if they are asked about this step.
    pub(super) fn preview(&self) -> Option<Action> {
        match *self {
            Self::Run(ref action) => Some((**action).clone()),
            Self::MouseDown([x, y]) | Self::MouseUp([x, y]) => Some(Click::at(x, y).into()),
            Self::MouseMove([x, y]) => Some(Hover::at(x, y).into()),
            Self::EnterTab(_) | Self::Find(_) => None,
        }
    }
}

/// Checks all the steps of one call, so that none runs if a later one is malformed.
pub(super) fn validate(steps: Vec<Step>) -> Result<Vec<Step>, Error> {
    if steps.len() > limits::STEPS {
        return Err(invalid(format!("One call may have {} actions or keys at most.", limits::STEPS)));
    }
    steps.iter().filter_map(Step::preview).try_for_each(|action| action.validate())?;
    Ok(steps)
}

pub(super) fn drag([x, y]: Point, via: &[Point], [to_x, to_y]: Point) -> Result<Drag, Error> {
    if via.len() > limits::LIST_ITEMS {
        return Err(invalid(format!(
            "A drag may pass {} points at most between its ends.",
            limits::LIST_ITEMS
        )));
    }
    let drag = Drag::to(Target::viewport(), Target::viewport());
    Ok(drag.position(x, y).to_position(to_x, to_y).via(via.iter().copied()))
}

/// Each step as JSON: an action as in a batch, and any other in its `Debug` form.
#[cfg(test)]
pub(super) fn written(steps: Result<Vec<Step>, Error>) -> serde_json::Value {
    let write = |step| match step {
        Step::Run(action) => serde_json::json!(action),
        other => format!("{other:?}").into(),
    };
    match steps.and_then(validate) {
        Ok(steps) => steps.into_iter().map(write).collect(),
        Err(error) => error.message().into(),
    }
}
