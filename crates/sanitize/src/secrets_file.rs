//! The secrets file.
//!
//! It is read as raw JSON, one level at a time: serde's own messages quote the values that they reject,
//! and a number must keep its digits as they were written.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::decode::decode_text;
use crate::{Error, SecretFields, Secrets};

const FORMAT: &str = r#"The format is {"password": {"value": "…", "hosts": ["example.com"]}}."#;

type Object<'a> = BTreeMap<String, &'a RawValue>;

impl Secrets {
    /// Reads `{"password": {"value": "…", "hosts": ["example.com"]}}`, in UTF-8 or UTF-16.
    ///
    /// A value may be a number, and `hosts` a single string. A secret may also have
    /// [`fields`](SecretFields): `"sensitive"` or `"any"`. In place of `value` it may have a [`totp`](Self::insert_totp) seed.
    ///
    /// # Errors
    ///
    /// Invalid input for anything else. A message gives the line and column, and never a value.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Error> {
        let text = decode_text(bytes)?;
        let entries: Object = serde_json::from_str(&text).map_err(|error| {
            let problem = if error.is_data() { "It is not a JSON object." } else { "It is not valid JSON." };
            malformed(error.line(), error.column().max(1), problem)
        })?;
        let offset = |entry: &RawValue| entry.get().as_ptr().addr() - text.as_ptr().addr();
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|(_, entry)| offset(entry));
        let mut secrets = Self::none();
        for (name, entry) in entries {
            add_entry(&mut secrets, &name, entry).map_err(|error| {
                let before = &text[..offset(entry)];
                let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
                malformed(before.matches('\n').count() + 1, column, error.message())
            })?;
        }
        Ok(secrets)
    }
}

fn add_entry(secrets: &mut Secrets, name: &str, entry: &RawValue) -> Result<(), Error> {
    let mut fields: Object = serde_json::from_str(entry.get())
        .map_err(|_| Error::invalid(r#"A secret is an object with "value" and "hosts"."#))?;
    let is_seed = !fields.contains_key("value");
    let value = fields.remove(if is_seed { "totp" } else { "value" }).and_then(string_or_number);
    let value =
        value.ok_or_else(|| Error::invalid(r#"A secret needs "value", a string, or else "totp"."#))?;
    let hosts =
        fields.remove("hosts").and_then(strings).filter(|hosts| hosts.iter().any(|host| !host.is_empty()));
    let hosts =
        hosts.ok_or_else(|| Error::invalid(r#"A secret needs "hosts", a list of at least one host."#))?;
    let kept_to =
        match fields.remove("fields").map(|raw| string_or_number(raw).unwrap_or_default()).as_deref() {
            None => None,
            Some("sensitive") => Some(SecretFields::Sensitive),
            Some("any") => Some(SecretFields::Any),
            Some(_) => return Err(Error::invalid(r#"A secret's "fields" is "sensitive" or "any"."#)),
        };
    if !fields.is_empty() {
        return Err(Error::invalid(
            r#"A secret has no keys but "value" (or else "totp"), "hosts" and "fields"."#,
        ));
    }
    if is_seed { secrets.insert_totp(name, value, hosts) } else { secrets.insert(name, value, hosts) }?;
    kept_to.map_or(Ok(()), |kept_to| secrets.set_fields(name, kept_to))
}

fn string_or_number(raw: &RawValue) -> Option<String> {
    let is_number = raw.get().starts_with(|c: char| c.is_ascii_digit() || c == '-');
    if is_number { Some(raw.get().to_owned()) } else { serde_json::from_str(raw.get()).ok() }
}

fn strings(raw: &RawValue) -> Option<Vec<String>> {
    serde_json::from_str(raw.get()).or_else(|_| serde_json::from_str(raw.get()).map(|one| vec![one])).ok()
}

fn malformed(line: usize, column: usize, problem: &str) -> Error {
    Error::invalid(format!("The secrets file is wrong at line {line}, column {column}. {problem} {FORMAT}"))
}
