//! Finding a secret that a page has spread over boxes, cells or blocks, or has written in groups.

use crate::occurrences::{MAX_GAP_BYTES, is_whole_word, lower};

/// With fewer characters, a secret that is spread out turns up in ordinary text by chance.
const MIN_CHARS: usize = 6;
/// The same for one of digits alone, such as a PIN.
const MIN_DIGITS: usize = 4;
/// With fewer characters, it must also begin and end where words do.
const MIN_CHARS_INSIDE_WORDS: usize = 8;

/// A secret's characters in lower case, between any two of which a [gap](is_gap) may stand.
#[derive(Clone)]
pub(crate) struct Spread(Vec<char>);

impl Spread {
    /// `None` for a secret that is too short to be looked for in this way.
    pub(crate) fn of(value: &str) -> Option<Self> {
        let chars: Vec<_> = value.chars().filter(|&c| !is_gap(c)).map(lower).collect();
        // Every pager shows `1 2 3 4`.
        let counts_up = chars.array_windows().all(|&[a, b]| u32::from(a) + 1 == u32::from(b));
        let is_pin = chars.len() >= MIN_DIGITS && chars.iter().all(char::is_ascii_digit) && !counts_up;
        (chars.len() >= MIN_CHARS || is_pin).then_some(Self(chars))
    }

    pub(crate) fn may_start(&self, byte: u8) -> bool {
        match byte {
            0..0x80 => self.0[0] == lower(char::from(byte)),
            0x80..0xc0 => false,
            _ => !self.0[0].is_ascii(),
        }
    }

    /// Where the occurrence that begins at `start` ends, if there is one.
    pub(crate) fn end(&self, text: &str, start: usize) -> Option<usize> {
        let mut at = start;
        for &wanted in &self.0 {
            let max_gap = if at == start { 0 } else { MAX_GAP_BYTES };
            let mut ahead = text[at..].char_indices().take_while(|&(offset, _)| offset <= max_gap);
            let (offset, found) = ahead.find(|&(_, c)| !is_gap(c)).filter(|&(_, c)| lower(c) == wanted)?;
            at += offset + found.len_utf8();
        }
        (self.0.len() >= MIN_CHARS_INSIDE_WORDS || is_whole_word(text, start..at)).then_some(at)
    }
}

/// White space, what has no width, what people group a code by, and the marks that Markdown puts between blocks.
pub(crate) fn is_gap(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '-' | '|' | '`' | '#' | '>' | '·' | '•' | '\u{ad}' | '\u{200b}'
                ..='\u{2015}' | '\u{2060}' | '\u{feff}'
        )
}
