//! The names that `as` gives to values during a run: `<<name>>`, `<<row.Header>>`, and either with `|url`.
//!
//! Only a name that a step has given is a placeholder, and all other text stays as it is.

use std::ops::Range;

use pagehand_sanitize::internal::percent_encode;
use pagehand_sanitize::{Error, ErrorKind, Secrets};
use serde_json::Value;

use crate::mistake::{excerpt, invalid};
use crate::table::column_named;
use crate::template::{Syntax, is_reserved, names_element};
use crate::{Action, By, limits};

/// The arguments in which a secret's placeholder stands for the secret.
const TYPED: [&str; 4] = ["value", "option", "options", "url"];
const MAX_PLACEHOLDER_BYTES: usize = 500;

/// A placeholder in a string.
pub(crate) struct Mention<'a> {
    pub(crate) bytes: Range<usize>,
    name: &'a str,
    header: Option<&'a str>,
    is_for_url: bool,
}

/// The placeholders in `text` that have one of `names`.
pub(crate) fn mentions<'a>(text: &'a str, names: &[String]) -> Vec<Mention<'a>> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find("<<").map(|at| from + at).filter(|_| !names.is_empty()) {
        let rest = &text[start + 2..];
        let inside = rest[..rest.floor_char_boundary(MAX_PLACEHOLDER_BYTES)]
            .split_once(">>")
            .map(|(inside, _)| inside);
        from = start + 1;
        let Some(inside) = inside else { continue };
        let path = inside.trim_end().strip_suffix("|url").unwrap_or(inside).trim();
        let (name, header) = path.split_once('.').map_or((path, None), |(name, header)| (name, Some(header)));
        if names.iter().any(|known| known == name) {
            from = start + inside.len() + 4;
            found.push(Mention {
                bytes: start..from,
                name,
                header,
                is_for_url: inside.trim_end().ends_with("|url"),
            });
        }
    }
    found
}

/// Whether any string in `value` has a placeholder with one of `names`.
pub(crate) fn is_mentioned_in(value: &Value, names: &[String]) -> bool {
    match value {
        Value::String(text) => !mentions(text, names).is_empty(),
        Value::Array(items) => items.iter().any(|item| is_mentioned_in(item, names)),
        Value::Object(fields) => fields.values().any(|inner| is_mentioned_in(inner, names)),
        Value::Null | Value::Bool(_) | Value::Number(_) => false,
    }
}

/// What a name stands for.
#[derive(Clone)]
pub(crate) enum Bound {
    /// One of the `values` that the caller wrote.
    Given(String),
    /// Text from a page.
    Read(String),
    Row {
        headers: Vec<String>,
        cells: Vec<String>,
    },
}

/// The values of a run's names, and how much they may still expand to.
#[derive(Clone)]
pub(crate) struct Variables {
    /// Every name that the run's steps give, whether or not it has a value yet.
    names: Vec<String>,
    values: Vec<(String, Bound)>,
    room: usize,
}

/// An action with the values put in.
pub(crate) struct Expanded {
    pub(crate) action: Action,
    pub(crate) has_page_text: bool,
}

impl Variables {
    pub(crate) fn new(names: Vec<String>) -> Self {
        Self { names, values: Vec::new(), room: limits::EXPANSION_CHARS }
    }

    pub(crate) fn set(&mut self, name: &str, value: Option<Bound>) {
        self.values.retain(|(known, _)| known != name);
        self.values.extend(value.map(|value| (name.to_owned(), value)));
    }

    /// Puts the values in, in one pass, so that none is read as a placeholder.
    pub(crate) fn expand(&mut self, action: &Action, secrets: &Secrets) -> Result<Expanded, Error> {
        let mut json = if self.names.is_empty() { Value::Null } else { serde_json::json!(action) };
        if !is_mentioned_in(&json, &self.names) {
            return Ok(Expanded { action: action.clone(), has_page_text: false });
        }
        let mut expansion = Expansion { is_dialog: action.name() == "dialog", secrets, has_page_text: false };
        self.expand_value("", &mut json, &mut expansion)?;
        let mut expanded = Action::parse("browse", json)?;
        // A value is matched as whole words, as a parameter is.
        for (target, written) in expanded.targets_mut().into_iter().zip(action.arguments().targets()) {
            target.has_parameter = written.has_parameter || target.by() != written.by();
            if matches!(written.by(), By::Locator(_)) && json_of(target.by()) == json_of(written.by()) {
                *target.by_mut() = written.by().clone();
            }
        }
        Ok(Expanded { action: expanded, has_page_text: expansion.has_page_text })
    }

    fn expand_value(
        &mut self,
        key: &str,
        value: &mut Value,
        expansion: &mut Expansion<'_>,
    ) -> Result<(), Error> {
        match value {
            Value::String(text) => *text = self.expand_text(key, text, expansion)?,
            Value::Array(items) => {
                items.iter_mut().try_for_each(|item| self.expand_value(key, item, expansion))?
            }
            Value::Object(fields) => {
                fields.iter_mut().try_for_each(|(key, inner)| self.expand_value(key, inner, expansion))?
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
        Ok(())
    }

    fn expand_text(&mut self, key: &str, text: &str, expansion: &mut Expansion<'_>) -> Result<String, Error> {
        // `own` is the same with nothing of the page's in it.
        let (mut whole, mut own, mut end) = (String::new(), String::new(), 0);
        for Mention { bytes, name, header, is_for_url } in mentions(text, &self.names) {
            let (value, is_from_page) = self.value_of(name, header)?;
            let value = if is_for_url { percent_encode(value, is_reserved) } else { value.to_owned() };
            self.room = self.room.checked_sub(value.chars().count()).ok_or_else(|| {
                invalid(format!("The names expand to more than {} characters.", limits::EXPANSION_CHARS))
            })?;
            own.extend([&text[end..bytes.start], if is_from_page { " " } else { &value }]);
            whole.push_str(&text[end..bytes.start]);
            // Only the caller's own value may be a whole selector or a whole pattern.
            let is_whole = bytes.len() == text.len() && !is_from_page;
            if is_whole { Syntax::Plain } else { Syntax::of(key) }.push(&mut whole, &value);
            (end, expansion.has_page_text) = (bytes.end, expansion.has_page_text || is_from_page);
        }
        whole.push_str(&text[end..]);
        own.push_str(&text[end..]);
        let is_typed = TYPED.contains(&key) || expansion.is_dialog;
        if is_typed && expansion.secrets.named_in(&whole).ne(expansion.secrets.named_in(&own)) {
            let message = "A value from the page spells a secret's placeholder, and is not used.";
            return Err(Error::new(ErrorKind::Denied, message));
        }
        // An empty string counts as absent, which would point the step at something else.
        if end > 0 && whole.trim().is_empty() && names_element(key) && !expansion.is_dialog {
            return Err(Error::new(
                ErrorKind::NotFound,
                format!("{} is empty, and names no element.", excerpt(text)),
            ));
        }
        Ok(whole)
    }

    /// With whether it came from a page.
    fn value_of(&self, name: &str, header: Option<&str>) -> Result<(&str, bool), Error> {
        let bound = self.values.iter().find(|(known, _)| known == name).map(|(_, bound)| bound);
        match (bound, header) {
            (Some(Bound::Given(text)), None) => Ok((text, false)),
            (Some(Bound::Read(text)), None) => Ok((text, true)),
            (Some(Bound::Row { headers, cells }), Some(header)) => {
                let column = column_named(headers, header)
                    .map_err(|error| invalid(error.message()).with(error.details()))?;
                Ok((cells.get(column).map_or("", String::as_str), true))
            }
            (Some(Bound::Row { .. }), None) => {
                Err(invalid(format!("{name} is a row. Name its column, as in <<{name}.Title>>.")))
            }
            (Some(Bound::Given(_) | Bound::Read(_)), Some(_)) => {
                Err(invalid(format!("{name} is a text, and has no columns.")))
            }
            (None, _) => Err(invalid(format!(
                "{name} has no value here: the step that gives it has not run, or has ended."
            ))),
        }
    }
}

struct Expansion<'a> {
    is_dialog: bool,
    secrets: &'a Secrets,
    has_page_text: bool,
}

/// A locator without what a run's parameters have marked in it.
fn json_of(by: &By) -> Option<Value> {
    if let By::Locator(locator) = by { Some(serde_json::json!(locator)) } else { None }
}

impl std::fmt::Debug for Variables {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Variables").field(&self.names).finish()
    }
}
