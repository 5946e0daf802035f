//! From a tool call to an [`Action`].

use pagehand_sanitize::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::Action;
use crate::loose::{self, Strings};
use crate::mistake::{invalid, unknown};
use crate::schema;

const ALIASES: [(&str, &str); 4] =
    [("navigate", "open"), ("type", "fill"), ("key", "press"), ("extract", "read")];

impl Action {
    /// Reads and [validates](Action::validate) a tool call.
    ///
    /// `tool` is a tool's name with or without `browser_`, one of the aliases `navigate`, `type`,
    /// `key` and `extract`, or `browse` with an `action` argument.
    ///
    /// Arguments are taken as they were meant: `null` and `""` count as absent, `"12"` is 12, `"[12]"`
    /// is ref 12, `"true"` is true, a number or boolean stands for its text, a lone item for a list
    /// of one, and a string of JSON for the object or list in it.
    ///
    /// # Errors
    ///
    /// `InvalidInput`, naming the nearest valid name for an unknown tool, argument or word. It never
    /// repeats a fill's value. A procedure to be stored that opens a forbidden scheme is `Denied`.
    pub fn parse(tool: &str, arguments: Value) -> Result<Self, Error> {
        let mut arguments = loose::object("The arguments", arguments)?;
        let name = match tool {
            "browse" => canonical_name("action", &take_action_name(&mut arguments)?)?,
            _ => canonical_name("tool", tool)?,
        };
        let arguments = conform_arguments(arguments, schema::of_action(name), Strings::Literal)?;
        let action = Self::from_conformed(name, arguments)?;
        action.validate()?;
        Ok(action)
    }
}

impl<'de> Deserialize<'de> for Action {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse("browse", Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

/// Takes `action` out of a step, without `browser_` and with aliases resolved.
pub(crate) fn take_action_name(step: &mut Map<String, Value>) -> Result<String, Error> {
    match step.shift_remove("action") {
        Some(Value::String(name)) => Ok(resolve_alias(&name).to_owned()),
        _ => Err(invalid(r#"action is missing. Name it, as in {"action": "click", "text": "Next"}."#)),
    }
}

fn canonical_name(what: &str, given: &str) -> Result<&'static str, Error> {
    let names = || schema::actions().map(|(name, _)| name);
    let given = resolve_alias(given);
    names().find(|name| *name == given).ok_or_else(|| unknown(what, given, names()))
}

fn resolve_alias(name: &str) -> &str {
    let name = name.trim();
    let name = name.strip_prefix("browser_").unwrap_or(name);
    ALIASES.iter().find(|(alias, _)| *alias == name).map_or(name, |(_, name)| name)
}

/// An action's name and its aliases.
pub(crate) fn spellings(name: &str) -> Vec<&str> {
    let aliases = ALIASES.iter().filter(|(_, meant)| *meant == name).map(|(alias, _)| *alias);
    std::iter::once(name).chain(aliases).collect()
}

/// Brings the arguments of an action into the shape of its schema.
pub(crate) fn conform_arguments(
    mut arguments: Map<String, Value>,
    schema: &Value,
    strings: Strings,
) -> Result<Map<String, Value>, Error> {
    // A list that is given as `option` is meant as `options`.
    if schema["properties"].get("option").is_some() && arguments.get("option").is_some_and(Value::is_array) {
        let list = arguments.shift_remove("option").unwrap_or_default();
        let is_blank = |given: &Value| given.is_null() || given == "" || *given == Value::Array(Vec::new());
        match arguments.get("options") {
            Some(given) if !is_blank(given) && !is_blank(&list) => {
                return Err(invalid("Give option or options, not both."));
            }
            Some(given) if !is_blank(given) => {}
            _ => _ = arguments.insert("options".into(), list),
        }
    }
    loose::conform_object(arguments, schema, strings)
}
