//! Recent console errors and failed requests.

use std::collections::{HashMap, VecDeque};

use pagehand_sanitize::Secrets;
use pagehand_sanitize::internal::{mask_tokens, scrub_line};

/// How many lines the log keeps. The oldest are dropped.
const MAX_LINES: usize = 50;
/// A longer line is cut to this many characters.
const MAX_LINE: usize = 300;
/// How much of a message is searched for secrets, in bytes. What lies past it is never shown.
const MAX_MESSAGE: usize = 100_000;
const MAX_REQUESTS: usize = 1000;

#[derive(Default)]
pub(crate) struct Log {
    /// Each line, already scrubbed, with how often it came in a row.
    lines: VecDeque<(String, usize)>,
    dropped: usize,
    /// What each running request is for, since its failure does not say.
    requests: HashMap<String, String>,
}

impl Log {
    /// Adds a message of the page's as one line, with its secrets and tokens masked.
    pub(super) fn add(&mut self, raw: &str, secrets: &Secrets) {
        let masked = mask_tokens(&raw[..raw.floor_char_boundary(MAX_MESSAGE)], secrets);
        let line = scrub_line(&masked, MAX_LINE, secrets);
        match self.lines.back_mut() {
            Some((last, count)) if *last == line => *count += 1,
            _ => self.lines.push_back((line, 1)),
        }
        if self.lines.len() > MAX_LINES {
            self.dropped += self.lines.pop_front().map_or(0, |(_, count)| count);
        }
    }

    pub(super) fn request_started(&mut self, id: &str, url: String) {
        if self.requests.len() >= MAX_REQUESTS {
            self.requests.clear();
        }
        self.requests.insert(id.to_owned(), url);
    }

    pub(super) fn request_ended(&mut self, id: &str) -> Option<String> {
        self.requests.remove(id)
    }

    /// The oldest first.
    pub(crate) fn lines(&self) -> Vec<String> {
        let dropped = (self.dropped > 0)
            .then(|| format!("[unread: {} older lines, past the limit of {MAX_LINES}]", self.dropped));
        let lines = self
            .lines
            .iter()
            .map(|(line, count)| if *count > 1 { format!("{line} (×{count})") } else { line.clone() });
        dropped.into_iter().chain(lines).collect()
    }
}
