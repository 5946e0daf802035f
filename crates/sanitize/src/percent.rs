//! Percent-encoding.

use std::borrow::Cow;

use percent_encoding::{percent_decode_str, percent_encode_byte};

/// Encodes the UTF-8 bytes of each character that `needs_encoding`.
pub fn percent_encode(text: &str, needs_encoding: impl Fn(char) -> bool) -> String {
    let mut encoded = String::with_capacity(text.len());
    for c in text.chars() {
        match needs_encoding(c) {
            true => encoded.extend(c.encode_utf8(&mut [0; 4]).bytes().map(percent_encode_byte)),
            false => encoded.push(c),
        }
    }
    encoded
}

/// Decodes once. A `%` that starts no escape stays.
pub fn percent_decode(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

/// Reads a byte that was percent-encoded `times` times: `%41`, `%2541`.
pub(crate) fn percent_byte(text: &[u8], times: usize) -> Option<(u8, usize)> {
    let digits = (1..times).try_fold(text.strip_prefix(b"%")?, |rest, _| rest.strip_prefix(b"25"))?;
    Some((u8::try_from(hex(digits.get(..2)?)?).ok()?, 2 * times + 1))
}

/// Reads a character whose UTF-8 bytes were each percent-encoded `times` times.
pub(crate) fn percent_utf8(text: &[u8], times: usize) -> Option<(char, usize)> {
    let (lead, step) = percent_byte(text, times)?;
    let mut buffer = [0; 4];
    let bytes = buffer.get_mut(..lead.leading_ones() as usize)?;
    for (index, byte) in bytes.iter_mut().enumerate() {
        *byte = percent_byte(text.get(index * step..)?, times)?.0;
    }
    Some((str::from_utf8(bytes).ok()?.chars().next()?, bytes.len() * step))
}

pub(crate) fn hex(digits: &[u8]) -> Option<u32> {
    digits
        .iter()
        .try_fold(0_u32, |value, &digit| Some(value.checked_mul(16)? + char::from(digit).to_digit(16)?))
}
