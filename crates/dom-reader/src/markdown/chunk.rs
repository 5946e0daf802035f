//! Cutting Markdown into pieces that join to the whole.

use pagehand_sanitize::{Error, ErrorKind};

use super::{Markdown, PassageKind};

const JOINER: char = '\u{200d}';

/// A piece of a [`Markdown`] text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk {
    text: String,
    offset: usize,
    total: usize,
    next_offset: Option<usize>,
}

impl Chunk {
    /// The chunk's text. Unless the chunk is the last, it keeps the line breaks at its end.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the chunk starts in the whole text, in characters.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The length of the whole text, in characters.
    pub fn total(&self) -> usize {
        self.total
    }

    /// Where the next chunk starts, unless this is the last.
    pub fn next_offset(&self) -> Option<usize> {
        self.next_offset
    }
}

impl Markdown {
    /// At most `limit` characters, from the character `offset` on.
    ///
    /// A chunk ends between blocks if that leaves it at least half full, or else at the end of a
    /// line, of a word, or of a character as a reader sees it.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidInput`] if `limit` is 0 or `offset` is past the end.
    pub fn chunk(&self, offset: usize, limit: usize) -> Result<Chunk, Error> {
        let total = self.text.chars().count();
        if limit == 0 {
            return Err(Error::new(ErrorKind::InvalidInput, "`limit` must be at least 1."));
        }
        if offset > total {
            let message =
                format!("`offset` {offset} is past the end: the text has {total} characters. Read from 0.");
            return Err(Error::new(ErrorKind::InvalidInput, message));
        }
        let start = byte_at(&self.text, offset);
        let most = start + byte_at(&self.text[start..], limit);
        let end = if most == self.text.len() { most } else { self.best_end(start, most) };
        let text = self.text[start..end].to_owned();
        let next_offset = (end < self.text.len()).then(|| offset + text.chars().count());
        Ok(Chunk { text, offset, total, next_offset })
    }

    fn best_end(&self, start: usize, most: usize) -> usize {
        let window = &self.text[start..most];
        let half = start + window.len() / 2;
        let begun = &self.passages[..self.passages.partition_point(|passage| passage.bytes.start <= most)];
        let block_end = || {
            let mut pairs = begun.windows(2).rev().take_while(|pair| pair[1].bytes.start > half);
            let leads = |kind| matches!(kind, PassageKind::Heading(_) | PassageKind::HeaderRow);
            pairs
                .find(|pair| !leads(pair[0].kind) && !pair[0].shares_record(&pair[1]))
                .map(|pair| pair[1].bytes.start)
        };
        // A line that no chunk can hold is cut in any case, and must not leave the chunk before it nearly empty.
        let is_endless = |end: usize| {
            self.text[end..].bytes().take(window.len()).filter(|&byte| byte != b'\n').count() == window.len()
        };
        let line_end = || {
            let end = start + window.rfind('\n').filter(|&at| !window[..at].trim().is_empty())? + 1;
            (end - start > window.len() / 8 || !is_endless(end)).then_some(end)
        };
        let word_end = || window.rfind(' ').map(|at| start + at + 1).filter(|&end| end > half);
        let cluster_end =
            || (start + 1..=most).rev().find(|&end| is_between_clusters(&self.text, start, end));
        block_end().or_else(line_end).or_else(word_end).or_else(cluster_end).unwrap_or(most)
    }
}

fn byte_at(text: &str, chars: usize) -> usize {
    text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at)
}

/// Whether a cut at `at` parts no emoji sequence, flag, or letter and its accent.
fn is_between_clusters(text: &str, start: usize, at: usize) -> bool {
    let Some((before, after)) = text.split_at_checked(at) else { return false };
    let is_flag_half = |c: &char| ('\u{1f1e6}'..='\u{1f1ff}').contains(c);
    let splits_flag = after.chars().next().is_some_and(|c| is_flag_half(&c))
        && before[start..].chars().rev().take_while(is_flag_half).count() % 2 == 1;
    !(splits_flag || before.ends_with(JOINER) || after.starts_with(extends_cluster))
}

fn extends_cluster(c: char) -> bool {
    matches!(
        c,
        JOINER
            | '\u{300}'..='\u{36f}'
            | '\u{1ab0}'..='\u{1aff}'
            | '\u{1dc0}'..='\u{1dff}'
            | '\u{20d0}'..='\u{20ff}'
            | '\u{3099}'..='\u{309a}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{1f3fb}'..='\u{1f3ff}'
    )
}
