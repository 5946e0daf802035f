//! JSON Schemas derived from the types. They describe the tools, and drive the reading of arguments.

use std::sync::LazyLock;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::Action;

/// Each action's name and the schema of its arguments, in the order of the enum.
static ACTIONS: LazyLock<Vec<(String, Value)>> = LazyLock::new(|| {
    let variants = derive::<Action>()["oneOf"].as_array().cloned().unwrap_or_default();
    variants.into_iter().filter_map(untag).collect()
});

pub(crate) fn actions() -> impl Iterator<Item = (&'static str, &'static Value)> {
    ACTIONS.iter().map(|(name, schema)| (name.as_str(), schema))
}

pub(crate) fn of_action(name: &str) -> &'static Value {
    actions().find(|(other, _)| *other == name).map_or(&Value::Null, |(_, schema)| schema)
}

/// The schema of `T` with nothing to look up: no `$ref`, no `null` and plain `enum` lists.
pub(crate) fn derive<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    visit(&mut schema, &mut simplify);
    schema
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

fn untag(mut variant: Value) -> Option<(String, Value)> {
    let tag = remove_property(variant.as_object_mut()?, "action")?;
    Some((tag["const"].as_str()?.to_owned(), variant))
}

fn simplify(schema: &mut Map<String, Value>) {
    // `anyOf` and lists of types only ever come from an `Option`.
    if let Some(Value::Array(choices)) = schema.shift_remove("anyOf")
        && let Some(Value::Object(inner)) = choices.into_iter().next()
    {
        for (keyword, value) in inner {
            schema.entry(keyword).or_insert(value);
        }
    }
    if let Some(first) = schema.get("type").and_then(|types| types.get(0)).cloned() {
        schema.insert("type".into(), first);
    }
    let choices = schema.get("oneOf").and_then(Value::as_array);
    let constants: Option<Vec<Value>> =
        choices.and_then(|choices| choices.iter().map(|choice| choice.get("const").cloned()).collect());
    if let Some(constants) = constants {
        schema.shift_remove("oneOf");
        schema.insert("type".into(), json!("string"));
        schema.insert("enum".into(), Value::Array(constants));
    }
    for keyword in ["title", "format", "default"] {
        schema.shift_remove(keyword);
    }
}
