//! From JSON to steps.

use std::sync::LazyLock;

use pagehand_sanitize::Error;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Body, Step, StepPath, check_is_step};
use crate::action::{conform_arguments, take_action_name};
use crate::loose::{self, Strings, typed};
use crate::mistake::unknown;
use crate::{Action, Target, schema};

/// Runs steps again and again, as on each page of results.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Repeat {
    /// The most rounds to run.
    #[cfg_attr(test, schemars(range(min = 1, max = crate::limits::ROUNDS)))]
    times: u32,
    /// The steps of one round.
    #[cfg_attr(test, schemars(with = "Vec<Step>"))]
    steps: Vec<Value>,
    /// Clicked between rounds. The repeat ends when it is missing, is disabled or changes nothing.
    next: Option<Target>,
}

static SCHEMAS: LazyLock<Vec<(&str, Value)>> = LazyLock::new(|| {
    let actions = schema::actions().filter(|(name, _)| check_is_step(name).is_ok());
    let mut schemas: Vec<_> = actions.map(|(name, schema)| (name, schema.clone())).collect();
    schemas.push(("repeat", schema::of_repeat().clone()));
    for (_, schema) in &mut schemas {
        let description = "Go on if the target is missing or cannot be operated, or a wait times out.";
        schema["properties"]["optional"] = json!({"type": "boolean", "description": description});
    }
    schemas
});

/// The name of each kind of step, and the schema of everything in it but `action`.
pub(crate) fn schemas() -> impl Iterator<Item = (&'static str, &'static Value)> {
    SCHEMAS.iter().map(|(name, schema)| (*name, schema))
}

/// Reads steps whose strings are literal. They are not validated yet.
pub(crate) fn parse_list(steps: Vec<Value>) -> Result<Vec<Step>, Error> {
    if steps.is_empty() {
        return Ok(Vec::new());
    }
    build(shape_list(steps, Strings::Literal)?, &StepPath::default())
}

/// Gives each step its one spelling: no aliases, blanks or JSON inside strings, and `action` first.
pub(crate) fn shape_list(steps: Vec<Value>, strings: Strings) -> Result<Vec<Value>, Error> {
    shape(steps, strings, &StepPath::default())
}

fn shape(steps: Vec<Value>, strings: Strings, parent: &StepPath) -> Result<Vec<Value>, Error> {
    parent.check_list(steps.len())?;
    let shape_with_inside = |(index, step)| {
        let place = parent.child(index);
        let mut step = shape_one(step, strings).map_err(|error| place.locate_error(error))?;
        if let Some(Value::Array(inner)) = step.get_mut("steps") {
            *inner = shape(std::mem::take(inner), strings, &place)?;
        }
        Ok(Value::Object(step))
    };
    steps.into_iter().enumerate().map(shape_with_inside).collect()
}

fn shape_one(step: Value, strings: Strings) -> Result<Map<String, Value>, Error> {
    let mut step = loose::object("A step", step)?;
    let name = take_action_name(&mut step)?;
    check_is_step(&name)?;
    let Some((_, schema)) = schemas().find(|(known, _)| *known == name) else {
        return Err(unknown("action", &name, schemas().map(|(name, _)| name)));
    };
    let mut step = conform_arguments(step, schema, strings)?;
    step.shift_insert(0, "action".into(), name.into());
    Ok(step)
}

fn build(shaped: Vec<Value>, parent: &StepPath) -> Result<Vec<Step>, Error> {
    let build_one = |(index, step)| {
        let place = parent.child(index);
        let locate_error = |error| place.locate_error(error);
        let mut arguments = loose::object("A step", step)?;
        let optional = arguments.shift_remove("optional") == Some(Value::Bool(true));
        let body = match take_action_name(&mut arguments)?.as_str() {
            "repeat" => {
                let Repeat { times, steps, next } = typed(arguments).map_err(locate_error)?;
                Body::Repeat { times, steps: build(steps, &place)?, next }
            }
            name => Body::Act(Action::from_conformed(name, arguments).map_err(locate_error)?),
        };
        Ok(Step { body, optional })
    };
    shaped.into_iter().enumerate().map(build_one).collect()
}
