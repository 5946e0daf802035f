//! Finished text that knows which of its bytes are markup.

use std::ops::Range;

use crate::dom::Key;

#[derive(Default)]
pub(super) struct Line {
    pub(super) text: String,
    pub(super) markup: Vec<Range<usize>>,
    /// The controls that it gives, as entries or as links.
    pub(super) controls: Vec<Key>,
    /// Whether any of it has just come or changed.
    pub(super) is_new: bool,
}

impl Line {
    pub(super) fn push_markup(&mut self, markup: &str) {
        if !markup.is_empty() {
            self.markup.push(self.text.len()..self.text.len() + markup.len());
            self.text.push_str(markup);
        }
    }

    pub(super) fn append(&mut self, other: &Line) {
        let base = self.text.len();
        self.markup.extend(other.markup.iter().map(|mark| base + mark.start..base + mark.end));
        self.text.push_str(&other.text);
        self.controls.extend(&other.controls);
        self.is_new |= other.is_new;
    }

    /// Adds page text, escaping what would begin a block at the start of a line.
    pub(super) fn push_prose(&mut self, text: &str) {
        for part in text.split_inclusive('\n') {
            let starts_line = self.text.is_empty() || self.text.ends_with('\n');
            match starts_line.then(|| block_mark(part)).flatten() {
                Some(at) => {
                    self.text.push_str(&part[..at]);
                    self.push_markup("\\");
                    self.text.push_str(&part[at..]);
                }
                None => self.text.push_str(part),
            }
        }
    }

    /// Adds page text to a table cell.
    pub(super) fn push_cell(&mut self, text: &str) {
        for (index, part) in text.split('|').enumerate() {
            if index > 0 {
                self.push_markup("\\");
                self.text.push('|');
            }
            self.text.push_str(part);
        }
    }
}

/// The shortest run of backticks, of at least `least`, that is longer than any in `code`.
pub(super) fn fence(code: &str, least: usize) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// Where a backslash keeps `line` from reading as a heading, item, quote, row, rule or fence.
fn block_mark(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches(' ');
    let start = line.len() - rest.len();
    let rest = rest.trim_end();
    let ends_word = |after: &str| after.is_empty() || after.starts_with([' ', '\t']);
    let is_rule = |mark: char| rest.len() >= 3 && rest.chars().all(|c| c == mark || c == ' ');
    let is_mark = match rest.chars().next()? {
        '#' => ends_word(rest.trim_start_matches('#')),
        mark @ ('-' | '*') => rest[1..].starts_with([' ', '\t']) || is_rule(mark),
        '+' => rest[1..].starts_with([' ', '\t']),
        mark @ ('_' | '=') => is_rule(mark),
        '>' | '|' => true,
        '`' | '~' => rest.starts_with("```") || rest.starts_with("~~~"),
        '0'..='9' => {
            let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let is_item = after.strip_prefix(['.', ')']).is_some_and(|text| text.starts_with([' ', '\t']));
            return is_item.then_some(start + rest.len() - after.len());
        }
        _ => false,
    };
    is_mark.then_some(start)
}
