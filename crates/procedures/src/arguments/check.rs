//! Checks of single arguments. Each takes the argument's name for its error.

use pagehand_sanitize::Error;

use crate::limits;
use crate::mistake::{check_length, invalid};

/// The largest coordinate: far beyond any page, and small enough that sums of coordinates stay exact.
const MAX_PIXELS: f64 = 1e7;

pub(crate) fn url(url: &str) -> Result<(), Error> {
    not_blank("url", url)?;
    check_length("url", url, limits::VALUE_CHARS)
}

pub(crate) fn required_text(name: &str, text: &str) -> Result<(), Error> {
    not_blank(name, text)?;
    check_length(name, text, limits::STRING_CHARS)
}

fn not_blank(name: &str, text: &str) -> Result<(), Error> {
    if text.trim().is_empty() { Err(invalid(format!("{name} is empty."))) } else { Ok(()) }
}

pub(crate) fn optional_text(name: &str, text: &Option<String>) -> Result<(), Error> {
    check_length(name, text.as_deref().unwrap_or(""), limits::STRING_CHARS)
}

pub(crate) fn list(name: &str, items: &[String]) -> Result<(), Error> {
    if !(1..=limits::LIST_ITEMS).contains(&items.len()) {
        return Err(invalid(format!("{name} must have from 1 to {} items.", limits::LIST_ITEMS)));
    }
    items.iter().try_for_each(|item| check_length(&format!("{name} item"), item, limits::STRING_CHARS))
}

pub(crate) fn count(name: &str, value: u32, max: u32) -> Result<(), Error> {
    if !(1..=max).contains(&value) {
        return Err(invalid(format!("{name} must be a whole number from 1 to {max}.")));
    }
    Ok(())
}

pub(crate) fn hold(hold_ms: u64) -> Result<(), Error> {
    if hold_ms > limits::HOLD_MS {
        return Err(invalid(format!("hold_ms must be at most {}.", limits::HOLD_MS)));
    }
    Ok(())
}

pub(crate) fn pixels(name: &str, pair: [f64; 2]) -> Result<(), Error> {
    if !pair.iter().all(|value| value.abs() <= MAX_PIXELS) {
        return Err(invalid(format!("{name} must be within {MAX_PIXELS} pixels.")));
    }
    Ok(())
}
