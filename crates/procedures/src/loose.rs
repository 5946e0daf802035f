//! Brings JSON, as models and people write it, into the shape that a schema asks for.
//!
//! No error repeats a value, except one that should have been a word from a fixed list.

use pagehand_sanitize::Error;
use serde::de::DeserializeOwned;
use serde_json::{Map, Number, Value};

use crate::mistake::{excerpt, invalid, unknown};
use crate::{Modifier, limits, template};

/// How strings are meant.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Strings {
    Literal,
    /// A string with a placeholder may stand for a number, a boolean or a word, but not for a list or
    /// an object. So the structure is settled before any value is put in.
    Templates,
    /// Templates, each replaced by a value that fits its place, so that the rest can be checked.
    Samples,
}

/// Refuses JSON that holds too many values, before it is parsed.
pub fn check_json_size(json: &str) -> Result<(), Error> {
    let (mut values, mut is_in_string, mut is_escaped) = (0, false, false);
    for byte in json.bytes() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b'{' if !is_in_string => values += 1,
            _ => {}
        }
    }
    if values <= limits::JSON_VALUES {
        return Ok(());
    }
    let (values, steps) = (limits::JSON_VALUES, limits::STEPS);
    Err(invalid(format!(
        "There are more than {values} values. A batch or a procedure has {steps} steps at most."
    )))
}

/// Reads what [`conform`] has shaped.
pub(crate) fn typed<T: DeserializeOwned>(value: impl Into<Value>) -> Result<T, Error> {
    serde_json::from_value(value.into()).map_err(|error| invalid(format!("{error}.")))
}

/// Converts `value`, which errors call `name`, to the type that `schema` gives.
pub(crate) fn conform(name: &str, value: Value, schema: &Value, strings: Strings) -> Result<Value, Error> {
    let kind = schema["type"].as_str().unwrap_or_default();
    let value = match (kind, value) {
        ("object", value) => return conform_object(object(name, value)?, schema, strings).map(Value::Object),
        ("array", value) => return conform_list(name, value, schema, strings),
        (_, Value::String(text)) if strings != Strings::Literal => {
            match (template::literal(&text), strings) {
                (Some(literal), Strings::Samples) => Value::String(literal),
                (None, Strings::Samples) => sample(name, schema),
                (Some(_), _) => Value::String(text),
                (None, _) => return Ok(Value::String(text)),
            }
        }
        (_, value) => value,
    };
    match kind {
        "integer" => integer(name, &value, schema),
        "number" => {
            number(&value).map(Value::Number).ok_or_else(|| invalid(format!("{name} must be a number.")))
        }
        "boolean" => {
            boolean(&value).map(Value::Bool).ok_or_else(|| invalid(format!("{name} must be true or false.")))
        }
        _ => string(name, value, schema),
    }
}

fn sample(name: &str, schema: &Value) -> Value {
    match schema["type"].as_str() {
        Some("boolean") => true.into(),
        _ if name == "url" => "example.com".into(),
        _ => schema["enum"].get(0).cloned().unwrap_or(1.into()),
    }
}

/// An object, or a string that holds one.
pub(crate) fn object(name: &str, value: Value) -> Result<Map<String, Value>, Error> {
    match value {
        Value::Object(object) => Some(object),
        Value::Null => Some(Map::new()),
        Value::String(text) if text.trim().is_empty() => Some(Map::new()),
        Value::String(text) => check_json_size(&text).map(|()| serde_json::from_str(&text).ok())?,
        Value::Array(items) if items.is_empty() => Some(Map::new()),
        _ => None,
    }
    .ok_or_else(|| invalid(format!("{name} must be a JSON object.")))
}

pub(crate) fn conform_object(
    given: Map<String, Value>,
    schema: &Value,
    strings: Strings,
) -> Result<Map<String, Value>, Error> {
    let required = || schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let mut shaped = Map::new();
    for (mut key, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
        if key == "index" && schema["properties"].get("ref").is_some() {
            key = "ref".into();
        }
        let value = match (schema["properties"].get(&key), &schema["additionalProperties"]) {
            (Some(property), _) => {
                let optional = !required().any(|name| name == key);
                if optional && is_blank(&value, property) {
                    continue;
                }
                let value = conform(&key, value, property, strings)?;
                if optional && value.as_object().is_some_and(Map::is_empty) {
                    continue;
                }
                value
            }
            (None, Value::Bool(true)) => value,
            (None, entry @ Value::Object(_)) => conform(&excerpt(&key), value, entry, strings)?,
            // The `browse` tool offers every argument to every action, and models fill in blanks.
            (None, _) if value == "" => continue,
            (None, _) => {
                let known = schema["properties"].as_object().into_iter().flat_map(Map::keys);
                return Err(unknown("argument", &key, known.map(String::as_str)));
            }
        };
        if shaped.get(&key).is_some_and(|earlier| *earlier != value) {
            return Err(invalid("index is another name for ref: give only one of them."));
        }
        shaped.insert(key, value);
    }
    match required().find(|name| !shaped.contains_key(*name)) {
        Some(missing) => Err(invalid(format!("{missing} is missing."))),
        None => Ok(shaped),
    }
}

/// Whether a value only fills the place of an argument that was not meant to be given.
fn is_blank(value: &Value, schema: &Value) -> bool {
    match value {
        Value::String(text) => text.is_empty() && schema["minLength"] != 0,
        Value::Array(items) => items.is_empty() && schema.get("minItems").is_some(),
        _ => false,
    }
}

fn conform_list(name: &str, value: Value, schema: &Value, strings: Strings) -> Result<Value, Error> {
    let items = match value {
        Value::Array(items) => items,
        Value::String(text) => match check_json_size(&text).map(|()| serde_json::from_str(&text))? {
            Ok(items) => items,
            Err(error) if schema["items"]["type"] == "object" && text.trim_start().starts_with('[') => {
                return Err(invalid(format!("{name} is not valid JSON: {error}.")));
            }
            Err(_) => vec![Value::String(text)],
        },
        lone => vec![lone],
    };
    if let Some(length) = schema["maxItems"].as_u64()
        && schema["minItems"] == length
        && items.len() as u64 != length
    {
        return Err(invalid(format!("{name} must be a list of {length} items.")));
    }
    // Steps are read one by one later, so that their errors carry the step's number.
    if schema["items"]["additionalProperties"] == true {
        return crate::step::check_count(items.len()).map(|()| Value::Array(items));
    }
    let name = format!("{name} item");
    items.into_iter().map(|item| conform(&name, item, &schema["items"], strings)).collect()
}

fn integer(name: &str, value: &Value, schema: &Value) -> Result<Value, Error> {
    let (least, most) = (schema["minimum"].as_i64().unwrap_or(i32::MIN.into()), schema["maximum"].as_i64());
    let bracketed = value.as_str().and_then(|text| text.trim().strip_prefix('[')?.strip_suffix(']'));
    let number = match bracketed {
        Some(inner) if name == "ref" => inner.trim().parse().ok(),
        _ => number(value),
    };
    let exact = |float: f64| (float.fract() == 0.0 && float.abs() < 9e15).then_some(float as i64);
    number
        .and_then(|number| number.as_i64().or_else(|| exact(number.as_f64()?)))
        .filter(|whole| (least..=most.unwrap_or(i64::MAX)).contains(whole))
        .map(Value::from)
        .ok_or_else(|| match most {
            Some(most) if most < u32::MAX.into() => {
                invalid(format!("{name} must be a whole number from {least} to {most}."))
            }
            _ => invalid(format!("{name} must be a whole number, such as 12.")),
        })
}

fn number(value: &Value) -> Option<Number> {
    match value {
        Value::Number(number) => Some(number.clone()),
        Value::String(text) => {
            text.trim().parse().ok().or_else(|| Number::from_f64(text.trim().parse().ok()?))
        }
        _ => None,
    }
}

fn boolean(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.as_str()?.trim().to_ascii_lowercase().parse().ok())
}

fn string(name: &str, value: Value, schema: &Value) -> Result<Value, Error> {
    let text = match value {
        Value::String(text) => text,
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => return Err(invalid(format!("{name} must be a string."))),
    };
    let Some(words) = schema["enum"].as_array() else { return Ok(Value::String(text)) };
    let words = || words.iter().filter_map(Value::as_str);
    let meant = Modifier::from_name(text.trim()).map_or(text.trim(), |modifier| modifier.name());
    let word = words().find(|word| word.eq_ignore_ascii_case(meant));
    word.map(Value::from).ok_or_else(|| unknown(&format!("value for {name}:"), &text, words()))
}
