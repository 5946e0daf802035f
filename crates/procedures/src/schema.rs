//! The JSON Schemas of the types. They describe the tools, and drive the reading of arguments.
//!
//! A test derives them into `schema/derived.json`, so that `schemars` is no part of the public API and
//! no user has to build it.

#[cfg(test)]
pub(crate) mod derive;

use std::sync::LazyLock;

use serde_json::{Map, Value};

static DERIVED: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("schema/derived.json")).unwrap_or_default());

/// Each action's name and the schema of its arguments, in the order of the enum.
pub(crate) fn actions() -> impl Iterator<Item = (&'static str, &'static Value)> {
    DERIVED["actions"].as_object().into_iter().flatten().map(|(name, schema)| (name.as_str(), schema))
}

pub(crate) fn of_action(name: &str) -> &'static Value {
    &DERIVED["actions"][name]
}

pub(crate) fn of_repeat() -> &'static Value {
    &DERIVED["repeat"]
}

pub(crate) fn of_each() -> &'static Value {
    &DERIVED["each"]
}

pub(crate) fn of_condition() -> &'static Value {
    &DERIVED["condition"]
}

/// A procedure in a file, with its record of runs.
pub(crate) fn of_entry() -> &'static Value {
    &DERIVED["entry"]
}

/// Calls `change` on a schema and then on each schema inside it.
pub(crate) fn visit(schema: &mut Value, change: &mut impl FnMut(&mut Map<String, Value>)) {
    let Some(schema) = schema.as_object_mut() else { return };
    change(schema);
    for (keyword, inner) in schema {
        match (keyword.as_str(), inner) {
            ("properties", Value::Object(properties)) => {
                properties.values_mut().for_each(|one| visit(one, change))
            }
            ("oneOf", Value::Array(choices)) => choices.iter_mut().for_each(|one| visit(one, change)),
            ("items" | "additionalProperties", inner) => visit(inner, change),
            _ => {}
        }
    }
}

/// Takes a property out of an object's schema.
pub(crate) fn remove_property(schema: &mut Map<String, Value>, name: &str) -> Option<Value> {
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|other| other != name);
        if required.is_empty() {
            schema.shift_remove("required");
        }
    }
    schema.get_mut("properties")?.as_object_mut()?.shift_remove(name)
}
