//! The output of a run, kept whole and handed out a page at a time.
//!
//! It has what the reading steps gave, and a line for each step, in order. Steps that only did as they were told
//! share one line, and have none after a repeat's first round. No line shows what was typed, or more of a URL than
//! its host. Unless a reading step follows it, the last step that changed the page also gives what it did.

use std::collections::HashSet;
use std::fmt;

use pagehand_sanitize::internal::{clip, first_chars};
use pagehand_sanitize::{Draft, Error, Untrusted};

use super::{Order, StepReport, StepResult, StepStatus};
use crate::mistake::invalid;
use crate::{Action, limits};

/// The record of a run: a line for each step, with what the step read.
#[derive(Clone)]
pub struct Transcript {
    pieces: Vec<Piece>,
    /// The length of all the pieces, in characters. Offsets count the same way.
    total: usize,
    steps_run: usize,
    steps: Vec<StepReport>,
    failure: Option<Error>,
    quiet: Option<QuietSteps>,
    notes_on_nothing: HashSet<String>,
}

/// The steps in the last piece, if they only did as they were told.
#[derive(Clone)]
struct QuietSteps {
    first: String,
    actions: Vec<Tally>,
}

/// How often an action came with one outcome.
#[derive(Clone)]
struct Tally {
    name: &'static str,
    outcome: &'static str,
    count: usize,
}

impl fmt::Display for QuietSteps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted = |&Tally { name, count, .. }: &Tally| {
            if count > 1 { format!("{name} ×{count}") } else { name.to_owned() }
        };
        let by_outcome = self.actions.chunk_by(|a, b| a.outcome == b.outcome);
        let parts = by_outcome
            .map(|alike| alike.iter().map(counted).collect::<Vec<_>>().join(", ") + alike[0].outcome);
        f.write_str(&parts.collect::<Vec<_>>().join("; "))
    }
}

#[derive(Clone)]
struct Piece {
    content: Content,
    chars: usize,
}

#[derive(Clone)]
enum Content {
    /// A step's line or its notes, which are never split.
    Whole(Draft),
    /// What a reading step gave.
    Text(String),
}

impl Transcript {
    /// Why the run stopped early. It has the kind of the step's own error, and names the step.
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// How many actions succeeded, in all rounds, with the clicks on `next`.
    pub fn steps_run(&self) -> usize {
        self.steps_run
    }

    /// What became of each step in each round, in order.
    pub fn steps(&self) -> &[StepReport] {
        &self.steps
    }

    /// The output from `offset` on: a line for each step, with what it read and its notes. Steps that only did as they
    /// were told share a line, and after a repeat's first round have none.
    ///
    /// Sealed, it has `room` characters at most, and ends with `total=N next_offset=M` when more
    /// remains. Text is cut at a line end where there is one. Every page makes progress, so it passes a
    /// `room` that is too small for one step's line or notes. The [failure](Self::failure) is not in it.
    ///
    /// # Errors
    ///
    /// `InvalidInput` if `offset` is past the end.
    pub fn page(&self, offset: usize, room: usize) -> Result<Draft, Error> {
        if offset > 0 && offset >= self.total {
            return Err(invalid(format!(
                "offset {offset} is past the end of the output, total={}.",
                self.total
            )));
        }
        // Markers, and look-alikes that get rewritten, add to the length by an amount known only afterwards.
        let mut budget = room.min(self.total);
        loop {
            let (mut draft, end) = self.slice(offset, budget.max(1));
            if end < self.total {
                draft.say(format!("total={} next_offset={end}", self.total));
            }
            let excess = draft.char_count().saturating_sub(room);
            if excess == 0 || budget <= 1 {
                return Ok(draft);
            }
            budget = budget.min(end - offset);
            budget -= excess.min(budget.div_ceil(4));
        }
    }

    /// About `budget` characters from `offset`, and where they end.
    fn slice(&self, offset: usize, budget: usize) -> (Draft, usize) {
        let (mut draft, mut start, mut end) = (Draft::new(), 0, offset);
        for piece in &self.pieces {
            let (skip, stop) = (offset.saturating_sub(start), start + piece.chars);
            start = stop;
            if stop <= offset {
                continue;
            }
            let (left, is_first) = (budget.saturating_sub(end - offset), end == offset);
            match &piece.content {
                Content::Whole(whole) if is_first || piece.chars <= left => {
                    draft.append(whole.clone());
                    end = stop;
                }
                Content::Whole(_) => {}
                Content::Text(text) => {
                    let shown = cut(&text[first_chars(text, skip).len()..], left);
                    draft.quote(Untrusted::assembled(shown.to_owned()));
                    end += shown.chars().count();
                }
            }
            if end < stop {
                break;
            }
        }
        (draft, end)
    }

    pub(super) fn new() -> Self {
        Self {
            pieces: Vec::new(),
            total: 0,
            steps_run: 0,
            steps: Vec::new(),
            failure: None,
            quiet: None,
            notes_on_nothing: HashSet::new(),
        }
    }

    /// Records a success, and says whether all of its output could be kept.
    pub(super) fn add_result(&mut self, order: &Order, mut result: StepResult) -> bool {
        self.steps_run += 1;
        self.note_status(order, if result.changed { StepStatus::Done } else { StepStatus::Unchanged });
        if order.has_page_text {
            result.notes = result.notes.all_quoted();
        }
        // What a reading says of finding nothing is the same in every round.
        let has_found_nothing = result.output.as_deref() == Some("") && order.is_repetition();
        if result.output.as_deref() == Some("") && !result.notes.has_quote() {
            let is_new = self.notes_on_nothing.insert(result.notes.seal());
            if has_found_nothing && !is_new {
                result.notes = Draft::new();
            }
        }
        let outcome = match &result.output {
            Some(text) if text.is_empty() => ": nothing",
            Some(_) => ":",
            None if !result.changed && !matches!(order.action(), Action::Wait(_)) => ": nothing changed",
            None => "",
        };
        // Where `next` changed nothing, the line on the repeat's end says so.
        let is_plain = outcome.is_empty() || order.position.is_next;
        let is_quiet = (result.output.is_none() || has_found_nothing)
            && result.notes.is_empty()
            && !order.position.is_next;
        match is_plain && result.notes.is_empty() && order.is_repetition() {
            true => {}
            false if is_quiet => self.add_quiet_step(order, outcome),
            false => self.add_line(order, outcome),
        }
        let mut text = result.output.unwrap_or_default();
        let kept = first_chars(&text, limits::OUTPUT_CHARS.saturating_sub(self.total)).len();
        let is_whole = kept == text.len();
        text.truncate(kept);
        if !is_quiet {
            self.add(text.chars().count(), Content::Text(text));
            self.add_whole(result.notes);
        }
        is_whole && self.total <= limits::OUTPUT_CHARS
    }

    /// Steps with one `outcome` share a line, and so do the rounds that change nothing and find nothing. The caller has
    /// their arguments, so the line gives only their actions.
    fn add_quiet_step(&mut self, order: &Order, outcome: &'static str) {
        let (name, is_repetition) = (order.action().name(), order.is_repetition());
        let is_alike =
            |tally: &Tally| tally.outcome == outcome || (is_repetition && !tally.outcome.is_empty());
        let Some(mut quiet) = self.quiet.take().filter(|quiet| quiet.actions.iter().all(is_alike)) else {
            self.add_line(order, outcome);
            self.quiet =
                Some(QuietSteps { first: order.label(), actions: vec![Tally { name, outcome, count: 1 }] });
            return;
        };
        let mut earlier = quiet.actions.iter_mut().rev().take(if is_repetition { usize::MAX } else { 1 });
        match earlier.find(|tally| (tally.name, tally.outcome) == (name, outcome)) {
            Some(tally) => tally.count += 1,
            None => quiet.actions.push(Tally { name, outcome, count: 1 }),
        }
        self.total -= self.pieces.pop().map_or(0, |piece| piece.chars);
        self.say(format!("{} to {}: {quiet}", quiet.first, order.label()));
        self.quiet = Some(quiet);
    }

    /// Says which rows an `each` will go through, by the start of each.
    pub(super) fn add_rows(&mut self, order: &Order, rows: &[Vec<String>], notes: Draft) {
        const MAX_NAMED: usize = 50;

        self.steps_run += 1;
        self.note_status(order, StepStatus::Done);
        let start = |row: &Vec<String>| {
            let cells = row.iter().filter(|cell| {
                cell.contains(char::is_alphanumeric) && !matches!(cell.as_str(), "true" | "false")
            });
            clip(cells.map(String::as_str).next().unwrap_or_default(), 40).into_owned()
        };
        let starts: Vec<_> = rows.iter().take(MAX_NAMED).map(start).collect();
        let mut draft = Draft::new();
        let count = if rows.len() == 1 { "1 row".to_owned() } else { format!("{} rows", rows.len()) };
        draft.say(format!("{}: each found {count}{}", order.label(), if rows.is_empty() { "" } else { ":" }));
        draft.quote(Untrusted::assembled(starts.join(" · "))).append(notes);
        self.add_whole(draft);
    }

    pub(super) fn add_skip(&mut self, order: &Order, why: &str) {
        self.note_status(order, StepStatus::Skipped);
        self.add_line(order, &format!(": {why}"));
    }

    fn note_status(&mut self, order: &Order, status: StepStatus) {
        self.steps.push(StepReport { label: order.label(), action: order.name(), status });
    }

    pub(super) fn add_failure(&mut self, order: &Order, error: Error) {
        self.note_status(order, StepStatus::Failed);
        self.add_line(order, ": failed");
        // An error repeats its caller's words, which here are a page's.
        let error = if order.has_page_text { error.quoted_under("It failed:") } else { error };
        let mut error = error.context(order.error_prefix());
        if order.quotes_page() {
            error = error.then("The step was:").quoting(Untrusted::assembled(order.summary()));
        }
        let advice = "The run stopped there. What the earlier steps did is not undone.";
        self.failure = Some(error.then(advice));
    }

    fn add_line(&mut self, order: &Order, outcome: &str) {
        let (line, mut draft) = (format!("{}: {}{outcome}", order.label(), order.summary()), Draft::new());
        match order.quotes_page() {
            true => draft.quote(Untrusted::assembled(line)),
            false => draft.say(line),
        };
        self.add_whole(draft);
    }

    pub(super) fn say(&mut self, line: String) {
        let mut draft = Draft::new();
        draft.say(line);
        self.add_whole(draft);
    }

    fn add_whole(&mut self, draft: Draft) {
        self.add(draft.char_count(), Content::Whole(draft));
    }

    fn add(&mut self, chars: usize, content: Content) {
        if chars > 0 {
            self.quiet = None;
            self.total += chars;
            self.pieces.push(Piece { content, chars });
        }
    }
}

impl fmt::Debug for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transcript")
            .field("total", &self.total)
            .field("steps_run", &self.steps_run)
            .field("failure", &self.failure)
            .finish_non_exhaustive()
    }
}

/// The start of `text`, of `chars` characters at most: up to a line end, if one is in its second half.
fn cut(text: &str, chars: usize) -> &str {
    let start = first_chars(text, chars);
    match start.rfind('\n') {
        Some(end) if start.len() < text.len() && end >= start.len() / 2 => &start[..=end],
        _ => start,
    }
}
