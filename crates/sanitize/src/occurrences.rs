//! Finding a secret in text, however a page has encoded it.
//!
//! Encodings mix freely (a URL may escape one character and not the next), so the text is read one
//! character at a time in every way that it can be, and compared with a few spellings of the secret.

use std::mem;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};

use crate::percent::{hex, percent_byte, percent_utf8};
use crate::spread::Spread;
use crate::text::{fold, quoted, strip_invisible};

/// A secret with fewer characters turns up in ordinary text by chance.
const SHORT: usize = 4;

/// The most bytes of white space that one space in a secret stands for, which keeps a search linear.
pub(crate) const MAX_GAP_BYTES: usize = 256;

/// Finds the occurrences of one secret, in any encoding.
#[derive(Clone)]
pub(crate) struct SecretMatcher {
    spellings: Vec<Spelling>,
    spread: Option<Spread>,
    /// The bytes at which an occurrence can start.
    starts: [bool; 256],
    is_short: bool,
}

#[derive(Clone, PartialEq)]
struct Spelling {
    /// A space stands for any run of white space.
    chars: Vec<char>,
    any_case: bool,
}

impl SecretMatcher {
    pub(crate) fn of(value: &str) -> Self {
        let visible = strip_invisible(value);
        let is_short = visible.trim().chars().count() < SHORT;
        let mut spellings = Vec::new();
        let mut add = |text: &str, any_case: bool| {
            let chars = fold(text).chars().map(|c| if any_case { lower(c) } else { c }).collect();
            let spelling = Spelling { chars, any_case };
            if !spelling.chars.is_empty() && !spellings.contains(&spelling) {
                spellings.push(spelling);
            }
        };
        // A one-line field drops line breaks, and some letters change in number with their case.
        for text in [
            value,
            &visible,
            &visible.replace(['\n', '\t'], ""),
            &value.to_uppercase(),
            &value.to_lowercase(),
        ] {
            add(text, true);
        }
        // Escaped spellings are found when they are encoded once more, as JSON in a URL is.
        let json = quoted(value);
        let json = &json[1..json.len() - 1];
        for text in [json, &ascii_json(json), &html_escape::encode_quoted_attribute(value)] {
            add(text, true);
        }
        if !is_short {
            base64_spellings(value.as_bytes()).iter().for_each(|text| add(text, false));
        }
        let spread = Spread::of(&visible);
        let starts = std::array::from_fn(|byte| {
            spellings.iter().any(|spelling| spelling.may_start(byte as u8))
                || spread.as_ref().is_some_and(|spread| spread.may_start(byte as u8))
        });
        Self { spellings, spread, starts, is_short }
    }

    /// The secret's occurrences in `text`, from left to right, each as long as it can be.
    pub(crate) fn find(&self, text: &str) -> Vec<Range<usize>> {
        let (mut found, mut search, mut at) = (Vec::new(), Search::default(), 0);
        while let Some(skipped) =
            text.as_bytes()[at..].iter().position(|&byte| self.starts[usize::from(byte)])
        {
            let start = at + skipped;
            let candidates =
                self.spellings.iter().filter(|spelling| spelling.may_start(text.as_bytes()[start]));
            let end = candidates.filter_map(|spelling| search.longest(spelling, text, start)).max();
            let end = end.filter(|&end| !self.is_short || is_whole_word(text, start..end));
            let end = end.or_else(|| self.spread.as_ref()?.end(text, start));
            found.extend(end.map(|end| start..end));
            at = end.unwrap_or(start + 1);
        }
        found
    }
}

impl Spelling {
    fn may_start(&self, byte: u8) -> bool {
        match byte {
            b'%' | b'&' | b'\\' => true,
            0..0x80 => self.accepts(self.chars[0], char::from(byte)),
            0x80..0xc0 => false,
            _ => !self.chars[0].is_ascii(),
        }
    }

    fn accepts(&self, wanted: char, c: char) -> bool {
        match wanted {
            ' ' => c.is_whitespace() || c == '+',
            // A query decoder turns an unescaped plus into a space.
            '+' => c == '+' || c == ' ',
            _ => wanted == c || (self.any_case && wanted == lower(c)),
        }
    }
}

/// The offsets that a match may have reached: several, because `%25` is one character or three.
#[derive(Default)]
struct Search {
    reached: Vec<usize>,
    next: Vec<usize>,
}

impl Search {
    fn longest(&mut self, spelling: &Spelling, text: &str, start: usize) -> Option<usize> {
        self.reached.clear();
        self.reached.push(start);
        for &wanted in &spelling.chars {
            let gap_end = self.reached.last()? + MAX_GAP_BYTES;
            while let Some(at) = self.reached.pop() {
                decodings(&text[at..], &mut |c, length| {
                    if spelling.accepts(wanted, c) {
                        self.next.push(at + length);
                        // No blank has two readings, so a run of them is walked once.
                        if wanted == ' ' && at < gap_end {
                            self.reached.push(at + length);
                        }
                    }
                });
            }
            if self.next.is_empty() {
                return None;
            }
            self.next.sort_unstable();
            self.next.dedup();
            mem::swap(&mut self.reached, &mut self.next);
        }
        self.reached.last().copied()
    }
}

/// Reports each character that the start of `text` can stand for, with its length there.
fn decodings(text: &str, report: &mut impl FnMut(char, usize)) {
    let Some(first) = text.chars().next() else { return };
    report(first, first.len_utf8());
    let mut offer = |reading: Option<(char, usize)>| {
        if let Some((c, length)) = reading {
            report(c, length);
        }
    };
    match first {
        '%' => {
            for times in 1..=3 {
                offer(
                    percent_byte(text.as_bytes(), times).map(|(latin1, length)| (char::from(latin1), length)),
                );
                offer(percent_utf8(text.as_bytes(), times));
            }
        }
        '&' => offer(character_reference(text)),
        '\\' => offer(backslash_escape(text)),
        _ => {}
    }
}

fn character_reference(text: &str) -> Option<(char, usize)> {
    const MAX_REFERENCE_BYTES: usize = "&CounterClockwiseContourIntegral;".len();
    let length = text.bytes().take(MAX_REFERENCE_BYTES).position(|byte| byte == b';')? + 1;
    let c = match &text.as_bytes()[1..length - 1] {
        [b'#', b'x' | b'X', digits @ ..] => char::from_u32(hex(digits)?)?,
        [b'#', digits @ ..] => char::from_u32(str::from_utf8(digits).ok()?.parse().ok()?)?,
        name => {
            let entities = &html_escape::NAMED_ENTITIES;
            entities[entities.binary_search_by_key(&name, |entity| entity.0).ok()?].1.chars().next()?
        }
    };
    Some((c, length))
}

/// Reads an escape of JSON, JavaScript or Markdown.
fn backslash_escape(text: &str) -> Option<(char, usize)> {
    let bytes = text.as_bytes();
    let unit = |at: usize| u16::try_from(hex(bytes.get(at..at + 6)?.strip_prefix(b"\\u")?)?).ok();
    match *bytes.get(1)? {
        b'u' => {
            let c = char::decode_utf16([unit(0)?, unit(6).unwrap_or(0)]).next()?.ok()?;
            Some((c, 6 * c.len_utf16()))
        }
        b'x' => Some((char::from_u32(hex(bytes.get(2..4)?)?)?, 4)),
        b'n' | b'r' | b't' | b'f' => Some((' ', 2)),
        byte => byte.is_ascii_punctuation().then_some((char::from(byte), 2)),
    }
}

pub(crate) fn lower(c: char) -> char {
    if c.is_ascii() { c.to_ascii_lowercase() } else { c.to_lowercase().next().unwrap_or(c) }
}

fn ascii_json(json: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escape).collect()
}

/// For each place in a three-byte group where `value` can start: the digits that depend on it alone,
/// and those with the ending that they have when nothing follows.
fn base64_spellings(value: &[u8]) -> Vec<String> {
    let mut spellings = Vec::new();
    for (engine, offset) in [STANDARD, URL_SAFE].iter().flat_map(|engine| (0..3).map(move |n| (engine, n))) {
        let encoded = engine.encode([&[0, 0][..offset], value].concat());
        let (start, end) = ((offset * 8).div_ceil(6), (offset + value.len()) * 8 / 6);
        let with_ending = &encoded[start..];
        spellings.extend(
            [&encoded[start..end], with_ending.trim_end_matches('='), with_ending].map(str::to_owned),
        );
    }
    spellings
}

/// Whether a match is not part of a longer word or number.
pub(crate) fn is_whole_word(text: &str, range: Range<usize>) -> bool {
    let joined_at = |at: usize| {
        let after_escape =
            at.checked_sub(3).is_some_and(|from| percent_byte(&text.as_bytes()[from..], 1).is_some());
        text[..at].ends_with(is_word_char)
            && text[at..].starts_with(is_word_char)
            && !(at == range.start && after_escape)
    };
    !joined_at(range.start) && !joined_at(range.end)
}

/// Scripts that put no spaces between words have no case either, and so do not count.
fn is_word_char(c: char) -> bool {
    c.is_numeric() || c.is_lowercase() || c.is_uppercase()
}
