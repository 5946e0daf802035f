//! The start of a page as a reply shows it: Markdown in which controls stand on lines of their own.

use std::collections::HashMap;

use pagehand_sanitize::Secrets;

use super::render::{self, Addresses, Options};
use crate::dom::{Key, Node};

/// Precedes a control's key in the rendered text. Page text cannot hold it, since scrubbing removes it.
pub(super) const CONTROL_MARK: char = '\0';

/// One line of an [`outline`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OutlineLine {
    /// Markdown.
    Text(String),
    /// The place of a control's entry.
    Control(Key),
}

/// Reads `node` with short addresses, each given once, or else with none.
///
/// `entries` holds the words that each control's entry will show. Those are not repeated in the text. A control in a
/// table's row or in code gets no line, since that would break them.
pub fn outline(
    node: Node<'_>,
    entries: &HashMap<Key, String>,
    has_addresses: bool,
    secrets: &Secrets,
) -> Vec<OutlineLine> {
    let addresses = if has_addresses { Addresses::Short } else { Addresses::None };
    let options = Options { addresses, entries: Some(entries) };
    let mut markdown = render::render(node, options, secrets);
    secrets.blank_across_lines(&mut markdown.text);
    let line = |line: &str| match line.split_once(CONTROL_MARK) {
        Some((_, letters)) => OutlineLine::Control(key_from_letters(letters)),
        None => OutlineLine::Text(line.to_owned()),
    };
    markdown.text.lines().map(line).collect()
}

/// A key in control characters, which no secret can be mistaken for.
pub(super) fn key_in_letters(key: Key) -> String {
    format!("{:o}", key.0).bytes().map(|digit| char::from(digit - b'0' + 1)).collect()
}

fn key_from_letters(letters: &str) -> Key {
    Key(letters.bytes().fold(0, |key: u64, letter| key << 3 | u64::from(letter.wrapping_sub(1) & 7)))
}
