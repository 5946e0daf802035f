//! Text files as people save them.

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::Error;

/// Decodes UTF-8 or UTF-16 of either byte order, with or without a byte order mark.
///
/// # Errors
///
/// Anything else is invalid input. The message gives the offset of the first bad byte, and no content.
pub fn decode_text(bytes: &[u8]) -> Result<String, Error> {
    // The mark of UTF-32 would otherwise pass for that of UTF-16.
    if matches!(bytes, [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..]) {
        return Err(undecodable(0));
    }
    let (encoding, start) = Encoding::for_bom(bytes).unwrap_or_else(|| (sniff(bytes), 0));
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let capacity = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
    let mut text = String::with_capacity(capacity.unwrap_or_default());
    let (result, _) = decoder.decode_to_string_without_replacement(&bytes[start..], &mut text, true);
    // A NUL in UTF-16 is the sign of a binary file, or of UTF-32 with no mark.
    let nul = if encoding == UTF_8 { None } else { text.find('\0') };
    if result == DecoderResult::InputEmpty && nul.is_none() {
        return Ok(text);
    }
    let valid = &text[..nul.unwrap_or(text.len())];
    Err(undecodable(start + if encoding == UTF_8 { valid.len() } else { 2 * valid.encode_utf16().count() }))
}

/// The encoding of text with no byte order mark. UTF-8 has no zero bytes, while UTF-16 has one in each ASCII
/// character.
fn sniff(bytes: &[u8]) -> &'static Encoding {
    let zeros = |parity: usize| bytes.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        (0, 0) => UTF_8,
        (even, odd) if odd >= even => UTF_16LE,
        _ => UTF_16BE,
    }
}

fn undecodable(offset: usize) -> Error {
    Error::invalid(format!("The file is not UTF-8 or UTF-16 text (at byte {offset}). Save it as UTF-8."))
}
