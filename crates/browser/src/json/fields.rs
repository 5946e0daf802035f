//! Reads an object key by key. Serde's own messages would quote the values that they reject, and a value
//! may be a secret.

use std::collections::BTreeMap;

use pagehand_sanitize::internal::{clip, quoted};
use pagehand_sanitize::{Error, ErrorKind};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

pub(super) struct Fields {
    /// What errors call the object.
    name: &'static str,
    left: BTreeMap<String, Box<RawValue>>,
    /// The keys that were asked for.
    known: Vec<&'static str>,
}

/// What a key can hold.
pub(super) trait Field: DeserializeOwned {
    const WORDS: &str;
}

macro_rules! fields {
    ($($kind:ty => $words:literal,)*) => {$(
        impl Field for $kind {
            const WORDS: &str = $words;
        }
    )*};
}

fields! {
    bool => "true or false",
    u64 => "a whole number",
    f64 => "a number",
    String => "a string",
    Vec<String> => "a list of strings",
    BTreeMap<String, String> => "an object of strings",
    Value => "JSON of whole characters, less than 128 levels deep",
    Box<RawValue> => "JSON",
}

impl Fields {
    pub(super) fn parse(name: &'static str, text: &str) -> Result<Self, Error> {
        let left = serde_json::from_str(text).map_err(|error| {
            let (line, column) = (error.line(), error.column().max(1));
            invalid(format!(
                "A JSON object is needed for {name}. This one is wrong at line {line}, column {column}."
            ))
        })?;
        Ok(Self { name, left, known: Vec::new() })
    }

    pub(super) fn take<T: Field>(&mut self, key: &'static str) -> Result<Option<T>, Error> {
        self.known.push(key);
        let Some(raw) = self.left.remove(key) else { return Ok(None) };
        serde_json::from_str(raw.get()).map_err(|_| invalid(format!("{key} must be {}.", T::WORDS)))
    }

    /// Takes a key that is missing or null, and says whether it was.
    pub(super) fn skip_if_absent(&mut self, key: &'static str) -> bool {
        self.left.get(key).is_none_or(|raw| raw.get() == "null") && self.take::<Value>(key).is_ok()
    }

    pub(super) fn need<T: Field>(&mut self, key: &'static str) -> Result<T, Error> {
        self.take(key)?.ok_or_else(|| invalid(format!("{key} is missing from {}.", self.name)))
    }

    /// Takes the one key that is left, and refuses any other.
    pub(super) fn last<T: Field>(mut self, key: &'static str) -> Result<T, Error> {
        let value = self.need(key)?;
        self.finish().map(|()| value)
    }

    /// A key's number, without taking it.
    pub(super) fn peek(&self, key: &str) -> Option<u64> {
        self.left.get(key)?.get().parse().ok()
    }

    /// A missing object is an empty one.
    pub(super) fn object(&mut self, key: &'static str) -> Result<Self, Error> {
        Self::parse(key, self.take::<Box<RawValue>>(key)?.as_deref().map_or("{}", RawValue::get))
    }

    /// Refuses any key that was not asked for.
    pub(super) fn finish(self) -> Result<(), Error> {
        let Some(key) = self.left.keys().next() else { return Ok(()) };
        let (key, known) = (quoted(&clip(key, 100)), self.known.join(", "));
        Err(invalid(format!("Unknown key {key} in {}. Use: {known}.", self.name)))
    }
}

pub(super) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}

pub(super) fn needs_feature(what: &str, feature: &str) -> Error {
    invalid(format!("{what} needs pagehand to be built with its {feature} feature."))
}
