//! What a list of steps has to keep to, as far as that can be told before it runs.

use pagehand_sanitize::internal::is_relative_address;
use pagehand_sanitize::{Error, parse_address};

use super::{Body, Source, Step, StepPath};
use crate::action::{Usage, usage_of};
use crate::arguments::check;
use crate::mistake::invalid;
use crate::procedure::check_name;
use crate::variables::is_mentioned_in;
use crate::{Action, limits};

/// Refuses a list that is too long, before any copy of it is made.
pub(crate) fn check_count(steps: usize) -> Result<(), Error> {
    if steps > limits::STEPS { Err(invalid(too_many_steps())) } else { Ok(()) }
}

pub(super) fn too_many_steps() -> String {
    format!("There are more than {} steps. Split them up.", limits::STEPS)
}

/// Checks every step, every address that a step opens, and the limits on the whole.
pub(crate) fn validate_list(steps: &[Step]) -> Result<(), Error> {
    let actions = count_actions(steps, &StepPath::default(), &mut 0, &Step::names_in(steps))?;
    if actions > limits::ACTIONS_PER_RUN {
        let limit = limits::ACTIONS_PER_RUN;
        return Err(invalid(format!(
            "These steps could run {actions} actions, and the limit is {limit}. Lower times."
        )));
    }
    Ok(())
}

/// Validates `steps`, and gives the most actions that they could run.
fn count_actions(
    steps: &[Step],
    parent: &StepPath,
    written: &mut usize,
    variables: &[String],
) -> Result<usize, Error> {
    parent.check_list(steps.len())?;
    *written += steps.len();
    if *written > limits::STEPS {
        return Err(invalid(too_many_steps()));
    }
    let mut actions = 0;
    for (index, step) in steps.iter().enumerate() {
        let place = parent.child(index);
        validate_step(step, variables).map_err(|error| place.locate_error(error))?;
        actions += match &step.body {
            Body::Act(_) => 1,
            // The rows are counted once they have been read.
            Body::Each { source: Source::Rows(_), steps } => {
                1 + count_actions(steps, &place, written, variables)?
            }
            Body::Each { source: Source::Values(values), steps } => {
                values.len() * count_actions(steps, &place, written, variables)?
            }
            Body::Repeat { times, steps, next } => {
                let rounds = *times as usize;
                rounds * count_actions(steps, &place, written, variables)?
                    + if next.is_some() { rounds - 1 } else { 0 }
            }
        };
    }
    Ok(actions)
}

fn validate_step(step: &Step, variables: &[String]) -> Result<(), Error> {
    match (&step.name, &step.body) {
        (Some(name), Body::Each { .. } | Body::Act(Action::Read(_))) => check_name("as", name, "_-")?,
        (Some(_), _) => return Err(invalid("Only a read and an each take as.")),
        (None, _) => {}
    }
    if let Some(condition) = &step.condition {
        condition.validate()?;
    }
    match &step.body {
        Body::Each { source: Source::Values(values), .. } => check::list("values", values),
        Body::Each { source: Source::Rows(rows), .. } => Action::from((**rows).clone()).validate(),
        // It is checked once it has its values.
        Body::Act(action)
            if !variables.is_empty() && is_mentioned_in(&serde_json::json!(action), variables) =>
        {
            check_is_step(action.name())
        }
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

pub(super) fn check_is_step(name: &str) -> Result<(), Error> {
    if usage_of(name) == Some(Usage::Standalone) {
        return Err(invalid(format!("{name} cannot be a step. Call it by itself.")));
    }
    Ok(())
}
