//! The requests that no input has started: polls, and those that a server keeps open until it has news.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

/// How long a request made with no action behind it is remembered.
const POLL_MEMORY: Duration = Duration::from_secs(15);
/// A request that no input started, and that is still open after this long when an action begins, is a long poll.
const LONG_POLL: Duration = Duration::from_secs(1);
pub(super) const MAX_TRACKED: usize = 2000;

/// What one document has asked for by itself.
#[derive(Debug, Default)]
pub(super) struct Background {
    /// How often each kind of request was made, and when last.
    polls: HashMap<u64, (u32, Instant)>,
    /// Every request that is open. One that no input has started has its endpoint and its start.
    open: HashMap<String, Option<(u64, Instant)>>,
    long_polls: HashSet<u64>,
}

impl Background {
    pub(super) fn begin_action(&mut self, now: Instant) {
        let old = self.open.values().flatten().filter(|(_, since)| now >= *since + LONG_POLL);
        self.long_polls.extend(old.map(|(endpoint, _)| endpoint).take(MAX_TRACKED - self.long_polls.len()));
    }

    pub(super) fn opened(&mut self, id: &str, what: &str, follows_input: bool, now: Instant) {
        if self.open.len() < MAX_TRACKED {
            self.open.insert(id.to_owned(), (!follows_input).then(|| (endpoint(what), now)));
        }
    }

    pub(super) fn closed(&mut self, id: &str) {
        self.open.remove(id);
    }

    pub(super) fn has_open_requests(&self) -> bool {
        !self.open.is_empty()
    }

    /// Whether a request is one more round of polling. Each that is made while no action runs counts as one.
    pub(super) fn is_poll(&mut self, what: &str, is_acting: bool, now: Instant) -> bool {
        if self.polls.len() >= MAX_TRACKED {
            self.polls.clear();
        }
        let recent = self.polls.get(&signature(what)).filter(|(_, last)| now < *last + POLL_MEMORY);
        let seen = recent.map_or(0, |(count, _)| *count);
        if is_acting && seen < 2 {
            return self.long_polls.contains(&endpoint(what));
        }
        self.polls.insert(signature(what), (seen.saturating_add(1), now));
        true
    }
}

/// Two rounds of polling differ only in a timestamp or another long number.
pub(super) fn signature(request: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    for run in request.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run.len() < 10 || !run[0].is_ascii_digit() {
            run.hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// A request without the values in its query. The body counts, since one address may serve a whole API.
fn endpoint(request: &str) -> u64 {
    let Some((path, rest)) = request.split_once('?') else { return signature(request) };
    let (query, body) = rest.split_once(' ').unwrap_or((rest, ""));
    let names: Vec<_> = query.split('&').filter_map(|pair| pair.split('=').next()).collect();
    signature(&format!("{path}?{} {body}", names.join("&")))
}
