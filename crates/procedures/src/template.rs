//! Placeholders in one string: `<<name>>`, `{{name}}` and the `|url` filter.
//!
//! A doubled opener, `<<<<` or `{{{{`, is the opener itself. Closers need no escape.

use std::fmt::Write;

use pagehand_sanitize::Error;
use pagehand_sanitize::internal::percent_encode;
use serde_json::Value;

use crate::limits;
use crate::mistake::{excerpt, invalid, unknown};

/// The language of the string that a value lands in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Syntax {
    Plain,
    Css,
    Regex,
}

#[derive(Debug, PartialEq)]
enum Piece<'a> {
    Text(&'a str),
    Placeholder { name: &'a str, url: bool },
}

/// The values of parameters, and how much they may still expand to.
pub(crate) struct Bindings<'a> {
    values: Vec<(&'a str, &'a str)>,
    room: usize,
}

impl<'a> Bindings<'a> {
    pub(crate) fn new(values: Vec<(&'a str, &'a str)>) -> Self {
        Self { values, room: limits::EXPANSION_CHARS }
    }

    /// Puts the values in, in one pass, so that none is read as a template.
    ///
    /// A value inside a selector or a regular expression is escaped, and matches only itself. One that
    /// is the whole string is taken as written: there is nothing around it to break out of.
    pub(crate) fn expand(&mut self, template: &str, syntax: Syntax) -> Result<String, Error> {
        let pieces = parse(template)?;
        let syntax = if pieces.len() == 1 { Syntax::Plain } else { syntax };
        let mut text = String::new();
        for piece in pieces {
            match piece {
                Piece::Text(literal) => text.push_str(literal),
                Piece::Placeholder { name, url } => {
                    let value = self.take(name)?;
                    let value = if url { &percent_encode(value, is_reserved) } else { value };
                    match syntax {
                        Syntax::Plain => text.push_str(value),
                        Syntax::Css => push_css(&mut text, value),
                        Syntax::Regex => text.push_str(&regex::escape(value)),
                    }
                }
            }
        }
        Ok(text)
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

/// Makes every string in `value` a template that says just that string.
pub(crate) fn escape_strings(value: &mut Value) {
    match value {
        Value::String(text) => *text = text.replace("<<", "<<<<").replace("{{", "{{{{"),
        Value::Array(items) => items.iter_mut().for_each(escape_strings),
        Value::Object(fields) => fields.values_mut().for_each(escape_strings),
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
fn is_reserved(c: char) -> bool {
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
