//! From JSON to steps.

use std::sync::LazyLock;

use pagehand_sanitize::Error;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Body, Source, Step, StepPath, check_is_step};
use crate::action::{conform_arguments, take_action_name};
use crate::loose::{self, Strings, typed};
use crate::mistake::{invalid, unknown};
use crate::{Action, Rows, Target, schema};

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

/// Runs steps for each of some values, or of some rows.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct Each {
    /// The values to go through.
    values: Option<Vec<String>>,
    /// Or the rows, which are read before the first round.
    rows: Option<Rows>,
    /// The steps of one round.
    #[cfg_attr(test, schemars(with = "Vec<Step>"))]
    steps: Vec<Value>,
}

static SCHEMAS: LazyLock<Vec<(&str, Value)>> = LazyLock::new(|| {
    let actions = schema::actions().filter(|(name, _)| check_is_step(name).is_ok());
    let mut schemas: Vec<_> = actions.map(|(name, schema)| (name, schema.clone())).collect();
    schemas.push(("repeat", schema::of_repeat().clone()));
    schemas.push(("each", schema::of_each().clone()));
    for (name, schema) in &mut schemas {
        if matches!(*name, "each" | "read") {
            let description =
                "A name for the round's value, or for the text that is read. <<name>> stands for it.";
            schema["properties"]["as"] = json!({"type": "string", "description": description});
        }
        schema["properties"]["if"] = schema::of_condition().clone();
        let description = "Go on if the target is missing or cannot be operated, a wait times out, or the page is an error.";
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
    // `"rows": {}` means the main table, and is no blank.
    let has_rows = name == "each" && step.get("rows").is_some_and(Value::is_object);
    let mut step = conform_arguments(step, schema, strings)?;
    if has_rows {
        step.entry("rows").or_insert(json!({}));
    }
    step.shift_insert(0, "action".into(), name.into());
    Ok(step)
}

fn build(shaped: Vec<Value>, parent: &StepPath) -> Result<Vec<Step>, Error> {
    let build_one = |(index, step)| {
        let place = parent.child(index);
        let locate_error = |error| place.locate_error(error);
        let mut arguments = loose::object("A step", step)?;
        let optional = arguments.shift_remove("optional") == Some(Value::Bool(true));
        let condition = arguments.shift_remove("if").map(typed).transpose().map_err(locate_error)?;
        let name = arguments.shift_remove("as").map(typed).transpose().map_err(locate_error)?;
        let body = match take_action_name(&mut arguments)?.as_str() {
            "repeat" => {
                let Repeat { times, steps, next } = typed(arguments).map_err(locate_error)?;
                Body::Repeat { times, steps: build(steps, &place)?, next }
            }
            "each" => {
                let Each { values, rows, steps } = typed(arguments).map_err(locate_error)?;
                let source = match (values, rows) {
                    (Some(values), None) => Source::Values(values),
                    (None, Some(rows)) => Source::Rows(Box::new(rows)),
                    _ => return Err(locate_error(invalid("each needs exactly one of values and rows."))),
                };
                Body::Each { source, steps: build(steps, &place)? }
            }
            name => Body::Act(Action::from_conformed(name, arguments).map_err(locate_error)?),
        };
        Ok(Step { body, optional, condition, name })
    };
    shaped.into_iter().enumerate().map(build_one).collect()
}
