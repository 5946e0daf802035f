//! The untrusted boundary: the only way from page text to a reply.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use crate::Secrets;
use crate::forgery::escape_markers;
use crate::text::{first_chars, scrub, scrub_line, strip_invisible};

/// The most characters in a reply, unless the caller asks for more.
pub const REPLY_LIMIT: usize = 20_000;

/// Characters that a pair of markers adds to a quote, with their line breaks.
const MARKERS: usize = "<untrusted-page 0123456789abcdef>\n\n</untrusted-page 0123456789abcdef>".len();

/// Text that came from a page. Only a sealed [`Draft`] turns it into a string.
///
/// It has no `Display`, and `Debug` gives only its length, so it cannot slip into a prompt by `format!`.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Untrusted(String);

impl Untrusted {
    /// Takes page text of any number of lines through [`scrub`].
    pub fn text(raw: &str, secrets: &Secrets) -> Self {
        Self(scrub(raw, secrets))
    }

    /// Like [`Untrusted::text`], but folded to one line and cut to `max_chars`, the last of which is then `…`.
    ///
    /// Secrets are masked before the cut, so that it cannot leave half of one behind.
    pub fn line(raw: &str, max_chars: usize, secrets: &Secrets) -> Self {
        Self(scrub_line(raw, max_chars, secrets))
    }

    /// Takes text that the caller laid out from pieces that were each scrubbed.
    ///
    /// It is not masked again, so that a secret such as `12` does not corrupt `[12] button`.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn assembled(text: String) -> Self {
        Self(text)
    }

    /// The text, for a caller that cuts it into pieces and [assembles](Self::assembled) those again.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn disassembled(self) -> String {
        self.0
    }

    /// Joins pieces by line breaks, skipping the empty ones.
    pub fn lines(pieces: impl IntoIterator<Item = Untrusted>) -> Self {
        let pieces: Vec<_> =
            pieces.into_iter().filter(|piece| !piece.is_empty()).map(|piece| piece.0).collect();
        Self(pieces.join("\n"))
    }

    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The length in characters.
    pub fn char_count(&self) -> usize {
        self.0.chars().count()
    }
}

impl fmt::Debug for Untrusted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Untrusted({} characters)", self.char_count())
    }
}

/// A reply being composed from our own words and quotes from a page.
///
/// ```
/// use pagehand_sanitize::{Draft, Secrets, Untrusted};
///
/// let title = Untrusted::line("  Your\n invoices ", 80, &Secrets::none());
/// let reply = Draft::new().say("The title is:").quote(title).seal();
/// let lines: Vec<_> = reply.lines().collect();
/// assert!(lines[1].starts_with("<untrusted-page ") && lines[3].starts_with("</untrusted-page "));
/// assert_eq!([lines[0], lines[2]], ["The title is:", "Your invoices"]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// No part is empty, and no two neighbours are of one kind.
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
enum Part {
    Own(String),
    Quote(Untrusted),
}

impl Draft {
    /// An empty reply.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a line or paragraph of our own words. An empty one is skipped.
    pub fn say(&mut self, words: impl Into<String>) -> &mut Self {
        self.push(Part::Own(words.into()))
    }

    /// Adds page text. An empty quote is skipped, and adjacent ones share a pair of markers.
    pub fn quote(&mut self, text: Untrusted) -> &mut Self {
        self.push(Part::Quote(text))
    }

    /// Adds all of another draft.
    pub fn append(&mut self, other: Draft) -> &mut Self {
        other.parts.into_iter().fold(self, Self::push)
    }

    /// The same, in the same order, with fewer markers: two quotes share a pair if each line between them `is_label`.
    /// Advice stays outside, where it cannot pass for page text.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn with_labels_quoted(self, is_label: impl Fn(&str) -> bool) -> Self {
        let (mut joined, between) = (Self::new(), 1..self.parts.len().saturating_sub(1));
        for (index, part) in self.parts.into_iter().enumerate() {
            match part {
                Part::Own(words) if between.contains(&index) && words.lines().all(&is_label) => {
                    joined.quote(Untrusted(words))
                }
                part => joined.push(part),
            };
        }
        joined
    }

    /// The same with our own words inside the boundary too.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    #[must_use]
    pub fn all_quoted(self) -> Self {
        let mut quoted = Self::new();
        for Part::Own(text) | Part::Quote(Untrusted(text)) in self.parts {
            quoted.quote(Untrusted(text));
        }
        quoted
    }

    /// Rewrites our own words, and leaves page text as it is.
    pub(crate) fn reword(&mut self, rewrite: impl Fn(&str) -> String) {
        for part in &mut self.parts {
            if let Part::Own(words) = part {
                *words = rewrite(words);
            }
        }
    }

    /// Whether it holds page text.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn has_quote(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Quote(_)))
    }

    /// Whether nothing was added.
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// The length of the sealed text in characters, markers included, before any cap.
    pub fn char_count(&self) -> usize {
        sealed_length(&self.blocks())
    }

    /// The reply, within [`REPLY_LIMIT`].
    pub fn seal(&self) -> String {
        self.seal_within(REPLY_LIMIT)
    }

    /// The reply, within `max_chars`, with each quote between markers that carry a fresh random ID.
    ///
    /// The cap is a last guard, and no substitute for paging. It cuts the longest quotes first and our
    /// own words last, keeps the markers balanced, and ends the reply with an `[unread: …]` notice.
    pub fn seal_within(&self, max_chars: usize) -> String {
        let mut blocks = self.blocks();
        if sealed_length(&blocks) > max_chars {
            let notice = format!("[unread: the reply limit of {max_chars} characters was reached]");
            shrink(&mut blocks, max_chars.saturating_sub(notice.len() + 1));
            blocks.push(Block::new(first_chars(&notice, max_chars), false));
        }
        let id = fresh_id();
        let lines: Vec<_> = blocks.into_iter().map(|block| block.render(id)).collect();
        lines.join("\n")
    }

    fn push(&mut self, part: Part) -> &mut Self {
        match (self.parts.last_mut(), part) {
            (_, Part::Own(text) | Part::Quote(Untrusted(text))) if text.is_empty() => {}
            (Some(Part::Own(last)), Part::Own(text))
            | (Some(Part::Quote(Untrusted(last))), Part::Quote(Untrusted(text))) => {
                last.push('\n');
                last.push_str(&text);
            }
            (_, part) => self.parts.push(part),
        }
        self
    }

    fn blocks(&self) -> Vec<Block> {
        let block = |part: &Part| match part {
            Part::Own(text) => Block::new(text, false),
            Part::Quote(Untrusted(text)) => Block::new(text, true),
        };
        self.parts.iter().map(block).collect()
    }
}

/// A part that holds no marker, even across the seams of its pieces.
struct Block {
    text: String,
    chars: usize,
    quoted: bool,
}

impl Block {
    fn new(raw: &str, quoted: bool) -> Self {
        let text = escape_markers(&strip_invisible(raw)).into_owned();
        Self { chars: text.chars().count(), text, quoted }
    }

    /// What this takes of a reply if cut to `max_chars`, with the line break after it. An empty block goes.
    fn cost(&self, max_chars: usize) -> usize {
        match max_chars {
            0 => 0,
            _ => self.chars.min(max_chars) + 1 + if self.quoted { MARKERS } else { 0 },
        }
    }

    fn cut(&mut self, max_chars: usize) {
        self.text.truncate(first_chars(&self.text, max_chars).len());
        self.chars = self.chars.min(max_chars);
    }

    fn render(self, id: u64) -> String {
        match self.quoted {
            true => format!("<untrusted-page {id:016x}>\n{}\n</untrusted-page {id:016x}>", self.text),
            false => self.text,
        }
    }
}

fn sealed_length(blocks: &[Block]) -> usize {
    blocks.iter().map(|block| block.cost(usize::MAX)).sum::<usize>().saturating_sub(1)
}

/// Cuts the blocks until their sealed length is at most `room`.
fn shrink(blocks: &mut Vec<Block>, room: usize) {
    let fits = |level: &usize| {
        let cost = |block: &Block| block.cost(if block.quoted { *level } else { usize::MAX });
        blocks.iter().map(cost).sum::<usize>() <= room + 1
    };
    // The greatest length that every quote may keep, found bit by bit.
    let level =
        (0..usize::BITS).rev().fold(0, |level, bit| Some(level | 1 << bit).filter(fits).unwrap_or(level));
    let mut left = room + 1;
    blocks.retain_mut(|block| {
        block.cut(if block.quoted { level } else { left.saturating_sub(1) });
        left = left.saturating_sub(block.cost(block.chars));
        block.chars > 0
    });
    // Own words that a dropped quote kept apart could now join into a marker.
    blocks.dedup_by(|next, last| {
        let adjacent = !next.quoted && !last.quoted;
        if adjacent {
            last.text.push('\n');
            last.text.push_str(&next.text);
        }
        adjacent
    });
    for block in blocks {
        *block = Block::new(&block.text, block.quoted);
    }
}

fn fresh_id() -> u64 {
    getrandom::u64().unwrap_or_else(|_| RandomState::new().hash_one(()))
}
