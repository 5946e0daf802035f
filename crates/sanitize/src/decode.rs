//! Text files as people save them.

use crate::Error;

/// Decodes UTF-8 or UTF-16 of either byte order, with or without a byte order mark.
///
/// # Errors
///
/// Anything else is invalid input. The message gives the offset of the first bad byte, and no content.
pub fn decode_text(bytes: &[u8]) -> Result<String, Error> {
    match bytes {
        [0xef, 0xbb, 0xbf, ..] => utf8(bytes, 3),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err(undecodable(0)),
        [0xff, 0xfe, ..] => utf16(bytes, 2, u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(bytes, 2, u16::from_be_bytes),
        // UTF-8 text has no zero bytes, while UTF-16 has one in each ASCII character.
        _ if !bytes.contains(&0) => utf8(bytes, 0),
        _ if zeros(bytes, 1) >= zeros(bytes, 0) => utf16(bytes, 0, u16::from_le_bytes),
        _ => utf16(bytes, 0, u16::from_be_bytes),
    }
}

fn zeros(bytes: &[u8], parity: usize) -> usize {
    bytes.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count()
}

fn utf8(bytes: &[u8], start: usize) -> Result<String, Error> {
    str::from_utf8(&bytes[start..])
        .map(str::to_owned)
        .map_err(|error| undecodable(start + error.valid_up_to()))
}

fn utf16(bytes: &[u8], start: usize, unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let (pairs, odd) = bytes[start..].as_chunks();
    let mut text = String::with_capacity(pairs.len());
    let mut offset = start;
    for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let c = c.ok().filter(|&c| c != '\0').ok_or_else(|| undecodable(offset))?;
        offset += 2 * c.len_utf16();
        text.push(c);
    }
    if odd.is_empty() { Ok(text) } else { Err(undecodable(offset)) }
}

fn undecodable(offset: usize) -> Error {
    Error::invalid(format!("The file is not UTF-8 or UTF-16 text (at byte {offset}). Save it as UTF-8."))
}
