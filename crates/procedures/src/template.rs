//! Placeholders in one string: `<<name>>`, `{{name}}` and the `|url` filter.
//!
//! A doubled opener, `<<<<` or `{{{{`, is the opener itself. Closers need no escape.
//!
//! So `<<<name>>>` is the value inside `<…>`. Spaces may surround the name. `|url` percent-encodes all but
//! `A-Z a-z 0-9 - . _ ~`.

use std::fmt::Write;

use pagehand_sanitize::Error;
use pagehand_sanitize::internal::percent_encode;
use serde_json::Value;

use crate::limits;
use crate::mistake::{excerpt, invalid, unknown};
use crate::variables::mentions;

/// The language of the string that a value lands in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Syntax {
    Plain,
    Css,
    Regex,
}

impl Syntax {
    /// That of the argument with this name.
    pub(crate) fn of(key: &str) -> Self {
        match key {
            "selector" => Self::Css,
            "regex" => Self::Regex,
            _ => Self::Plain,
        }
    }

    /// Appends `value` so that it matches only itself.
    pub(crate) fn push(self, text: &mut String, value: &str) {
        match self {
            Self::Plain => text.push_str(value),
            Self::Css => push_css(text, value),
            Self::Regex => text.push_str(&regex::escape(value)),
        }
    }
}

/// Whether the argument with this name is a part of a target.
pub(crate) fn names_element(key: &str) -> bool {
    matches!(key, "selector" | "text" | "role" | "locator" | "in" | "column")
}

#[derive(Debug, PartialEq)]
enum Piece<'a> {
    Text(&'a str),
    Placeholder { name: &'a str, url: bool },
}

/// The values of parameters, and how much they may still expand to.
pub(crate) struct Bindings<'a> {
    values: Vec<(&'a str, &'a str)>,
    /// The names that get their values during the run. Their placeholders are left as they are.
    variables: Vec<String>,
    room: usize,
}

impl<'a> Bindings<'a> {
    pub(crate) fn new(values: Vec<(&'a str, &'a str)>, variables: Vec<String>) -> Self {
        Self { values, variables, room: limits::EXPANSION_CHARS }
    }

    /// Puts the values in, in one pass, so that none is read as a template.
    ///
    /// A value inside a selector or a regular expression is escaped, and matches only itself. One that
    /// is the whole string is taken as written: there is nothing around it to break out of.
    pub(crate) fn expand(&mut self, template: &str, syntax: Syntax) -> Result<String, Error> {
        let pieces = parse(template)?;
        let syntax = if pieces.len() == 1 { Syntax::Plain } else { syntax };
        let (mut text, mut kept) = (String::new(), 0);
        for piece in pieces {
            match piece {
                Piece::Text(literal) => text.push_str(literal),
                Piece::Placeholder { name, url } if self.is_variable(name) => {
                    text.extend(["<<", name, if url { "|url>>" } else { ">>" }]);
                    kept += 1;
                }
                Piece::Placeholder { name, url } => {
                    let value = self.take(name)?;
                    let value = if url { &percent_encode(value, is_reserved) } else { value };
                    syntax.push(&mut text, value);
                }
            }
        }
        if mentions(&text, &self.variables).len() != kept {
            return Err(invalid(
                "A value spells the placeholder of a name that as gives. Choose another name.",
            ));
        }
        Ok(text)
    }

    fn is_variable(&self, path: &str) -> bool {
        self.variables.iter().any(|name| path.split('.').next() == Some(name))
    }

    /// The values that stand in a template that has been expanded.
    pub(crate) fn values_in(&self, template: &str) -> Vec<String> {
        let value = |piece| match piece {
            Piece::Text(_) => None,
            Piece::Placeholder { name, url } => {
                let (_, value) = self.values.iter().find(|(known, _)| *known == name)?;
                Some(if url { percent_encode(value, is_reserved) } else { (*value).to_owned() })
            }
        };
        parse(template).unwrap_or_default().into_iter().filter_map(value).collect()
    }

    fn take(&mut self, name: &str) -> Result<&'a str, Error> {
        let Some(&(_, value)) = self.values.iter().find(|(known, _)| *known == name) else {
            let error = unknown("parameter", name, self.values.iter().map(|(name, _)| *name));
            return Err(error.then("Declare it in params, or write <<<< or {{{{ for the marks themselves."));
        };
        self.room = self.room.checked_sub(value.chars().count()).ok_or_else(|| {
            invalid(format!("The parameters expand to more than {} characters.", limits::EXPANSION_CHARS))
        })?;
        Ok(value)
    }
}

/// What `template` says, if it is well formed and has no placeholder.
pub(crate) fn literal(template: &str) -> Option<String> {
    let text = |piece| match piece {
        Piece::Text(text) => Some(text),
        Piece::Placeholder { .. } => None,
    };
    parse(template).ok()?.into_iter().map(text).collect()
}

/// Makes every string in `value` a template that says just that string, but for the placeholders of `variables`.
pub(crate) fn escape_strings(value: &mut Value, variables: &[String]) {
    let escape = |text: &str| text.replace("<<", "<<<<").replace("{{", "{{{{");
    match value {
        Value::String(text) => {
            let (mut template, mut end) = (String::new(), 0);
            for mention in mentions(text, variables) {
                template
                    .extend([escape(&text[end..mention.bytes.start]).as_str(), &text[mention.bytes.clone()]]);
                end = mention.bytes.end;
            }
            *text = template + &escape(&text[end..]);
        }
        Value::Array(items) => items.iter_mut().for_each(|item| escape_strings(item, variables)),
        Value::Object(fields) => fields.values_mut().for_each(|inner| escape_strings(inner, variables)),
        _ => {}
    }
}

fn parse(template: &str) -> Result<Vec<Piece<'_>>, Error> {
    let mut pieces = Vec::new();
    let mut rest = template;
    while let Some(start) = rest.as_bytes().windows(2).position(|pair| pair == b"<<" || pair == b"{{") {
        let (opener, closer) = if rest[start..].starts_with('<') { ("<<", ">>") } else { ("{{", "}}") };
        let after = rest[start..].trim_start_matches(&opener[..1]);
        let run = rest.len() - start - after.len();
        // Each four marks are two literal ones, an odd one is literal too, and two left over open.
        pieces.push(Piece::Text(&rest[..start + run / 4 * 2 + run % 2]));
        rest = after;
        if run % 4 >= 2 {
            let unclosed = || {
                invalid(format!(
                    "{opener} is not closed by {closer}. Write {opener}{opener} for the marks themselves."
                ))
            };
            let (inside, after) = rest.split_once(closer).ok_or_else(unclosed)?;
            pieces.push(placeholder(inside)?);
            rest = after;
        }
    }
    pieces.push(Piece::Text(rest));
    pieces.retain(|piece| *piece != Piece::Text(""));
    Ok(pieces)
}

fn placeholder(inside: &str) -> Result<Piece<'_>, Error> {
    let (name, filter) =
        inside.split_once('|').map_or((inside, None), |(name, filter)| (name, Some(filter.trim())));
    match filter {
        None | Some("url") => Ok(Piece::Placeholder { name: name.trim(), url: filter.is_some() }),
        Some(filter) => {
            Err(invalid(format!("Unknown filter {}. The only filter is \"url\".", excerpt(filter))))
        }
    }
}

/// Whether `c` is not among the unreserved characters of RFC 3986.
pub(crate) fn is_reserved(c: char) -> bool {
    !c.is_ascii_alphanumeric() && !"-._~".contains(c)
}

/// Appends `value` with hex escapes, which mean the same in a quoted string and in an identifier.
fn push_css(selector: &mut String, value: &str) {
    for (index, character) in value.chars().enumerate() {
        let starts_name = index == 0 && selector.ends_with(['#', '.', '=']);
        let is_plain = match character {
            '0'..='9' | '-' => !starts_name,
            _ => character.is_alphabetic() || character == '_',
        };
        if is_plain {
            selector.push(character);
        } else {
            let _ = write!(selector, "\\{:x} ", u32::from(character));
        }
    }
}
