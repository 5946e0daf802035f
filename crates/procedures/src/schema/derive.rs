//! Derives the schemas from the types, and checks that `derived.json` holds them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{DERIVED, remove_property, visit};
use crate::file::Entry;
use crate::procedure::Definition;
use crate::step::{Condition, Each, Repeat};
use crate::{Action, Step, Tool};

#[test]
fn the_derived_schemas_are_current() {
    let variants = derive::<Action>()["oneOf"].as_array().unwrap().clone();
    let actions: Map<_, _> = variants.into_iter().map(|variant| untag(variant).unwrap()).collect();
    let derived = json!({"actions": actions, "repeat": derive::<Repeat>(), "each": derive::<Each>(),
 "condition": derive::<Condition>(), "entry": derive::<Entry<Definition>>()});
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/schema/derived.json");
        return std::fs::write(path, format!("{derived:#}\n")).unwrap();
    }
    // As text, since the order of arguments counts too.
    assert!(format!("{derived}") == format!("{}", *DERIVED), "run this test with UPDATE_SCHEMA=1");
}

#[test]
fn every_action_has_a_tool() {
    let tools = Tool::all();
    let names: Vec<_> = tools.iter().map(|tool| tool.name().trim_start_matches("browser_")).collect();
    assert_eq!(names, super::actions().map(|(name, _)| name).collect::<Vec<_>>());
}

#[test]
fn the_locator_here_has_the_fields_of_the_real_one() {
    let fields = json!(Locator::default());
    let fields: Vec<_> = fields.as_object().unwrap().keys().map(|name| format!("`{name}`")).collect();
    let refusal = serde_json::from_value::<crate::Locator>(json!({"other": 1})).unwrap_err().to_string();
    assert!(refusal.ends_with(&format!("one of {}", fields.join(", "))), "{refusal}");
}

// Stands for `crate::Locator`, which another crate defines.
#[derive(Default, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Locator {
    /// Its ARIA role, as the numbered list shows it.
    role: String,
    /// Its accessible name.
    name: String,
    /// The text of its label, where that differs from the name.
    label: String,
    /// The row, card, dialog or heading that tells it from others of the same name.
    context: String,
    /// Attributes that tend to survive a redesign, such as `name` and `data-testid`.
    attributes: BTreeMap<String, String>,
    /// The tags around it, outermost first.
    path: String,
}

/// Only the outline, which is all that a tool list has room for. The file schema has every action.
impl JsonSchema for Step {
    fn schema_name() -> Cow<'static, str> {
        "Step".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "object",
            "properties": {"action": {"type": "string"}},
            "required": ["action"],
            "additionalProperties": true,
        })
    }
}

/// The schema of `T` with nothing to look up: no `$ref`, no `null` and plain `enum` lists.
fn derive<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    visit(&mut schema, &mut simplify);
    schema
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
