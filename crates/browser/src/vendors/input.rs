//! Reads the arguments of a vendor's call. An error names the argument, and never repeats what was to be typed.

use pagehand_procedures::Modifier;
use pagehand_procedures::internal::Chord;
use pagehand_sanitize::internal::{clip, quoted};
use pagehand_sanitize::{Error, ErrorKind};
use serde_json::Value;

/// The longest wait, and the longest that a key is held.
const MAX_SECONDS: f64 = 30.0;

/// An object of arguments. `null` counts as absent, and an argument that is not asked for is passed over.
#[derive(Clone, Copy)]
pub(super) struct Input<'a>(pub(super) &'a Value);

impl<'a> Input<'a> {
    /// Reads an argument with one of the other methods, if it is there.
    pub(super) fn optional<T>(
        self,
        name: &str,
        read: impl FnOnce(Self, &str) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        (!self.0[name].is_null()).then(|| read(self, name)).transpose()
    }

    pub(super) fn text(self, name: &str) -> Result<&'a str, Error> {
        self.get(name, "a string", Value::as_str)
    }

    pub(super) fn number(self, name: &str) -> Result<f64, Error> {
        self.get(name, "a number", Value::as_f64)
    }

    pub(super) fn flag(self, name: &str) -> Result<bool, Error> {
        self.get(name, "true or false", Value::as_bool)
    }

    pub(super) fn object(self, name: &str) -> Result<Self, Error> {
        self.get(name, "an object", |value| value.is_object().then_some(Self(value)))
    }

    pub(super) fn texts(self, name: &str) -> Result<Vec<&'a str>, Error> {
        self.get(name, "a list of strings", |value| value.as_array()?.iter().map(Value::as_str).collect())
    }

    /// A whole number from 1 to `max`.
    pub(super) fn count(self, name: &str, max: u32) -> Result<u32, Error> {
        let is_valid = |number: &f64| number.fract() == 0.0 && (1.0..=f64::from(max)).contains(number);
        let wanted = format!("a whole number from 1 to {max}");
        self.get(name, &wanted, |value| value.as_f64().filter(is_valid).map(|number| number as u32))
    }

    /// A number of seconds, in milliseconds.
    pub(super) fn milliseconds(self, name: &str) -> Result<u64, Error> {
        let wanted = format!("from 0 to {MAX_SECONDS} seconds");
        let seconds =
            self.get(name, &wanted, |value| value.as_f64().filter(|it| (0.0..=MAX_SECONDS).contains(it)))?;
        Ok((seconds * 1000.0).round() as u64)
    }

    /// `x` and `y`.
    pub(super) fn point(self) -> Result<[f64; 2], Error> {
        Ok([self.number("x")?, self.number("y")?])
    }

    /// `up`, `down`, `left` or `right`, as one step right and down.
    pub(super) fn direction(self, name: &str) -> Result<[f64; 2], Error> {
        self.get(name, "up, down, left or right", |value| match value.as_str()? {
            "up" => Some([0.0, -1.0]),
            "down" => Some([0.0, 1.0]),
            "left" => Some([-1.0, 0.0]),
            "right" => Some([1.0, 0.0]),
            _ => None,
        })
    }

    /// Reads an argument, which is to be `wanted`.
    pub(super) fn get<T>(
        self,
        name: &str,
        wanted: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<T, Error> {
        match &self.0[name] {
            Value::Null => Err(invalid(format!("{name} is missing. Give {wanted}."))),
            value => read(value).ok_or_else(|| invalid(format!("{name} must be {wanted}."))),
        }
    }
}

/// Keys that are pressed together, such as `["CTRL", "A"]`, as a chord. A capital letter names its key, without Shift.
pub(super) fn chord(keys: &[&str]) -> String {
    let name = |key: &&str| if key.len() == 1 { key.to_ascii_lowercase() } else { (*key).to_owned() };
    keys.iter().map(name).collect::<Vec<_>>().join("+")
}

/// The modifiers in a chord that has no other key, such as `ctrl+shift`.
pub(super) fn modifiers(chord: &str) -> Result<Vec<Modifier>, Error> {
    if chord.trim().is_empty() {
        return Ok(Vec::new());
    }
    Ok(Chord::parse(&format!("{chord}+a"))?.modifiers().to_vec())
}

pub(super) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidInput, message)
}

/// The error for a name that the vendor's tool does not have. `what` is such as `an action`.
pub(super) fn unknown(name: &str, what: &str) -> Error {
    invalid(format!("{} is not {what} that this browser knows.", quoted(&clip(name, 100))))
}
