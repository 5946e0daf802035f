//! Searching Markdown for the passages that mention something.

use std::collections::HashSet;
use std::ops::Range;

use pagehand_sanitize::internal::{as_read, fold_for_reader};

use super::{Markdown, Passage, PassageKind};
use crate::gap::Gap;

/// How much of the section under a matching heading is given, in characters.
const MAX_SECTION_CHARS: usize = 3_000;

/// Longer prose and longer code are cut to windows around their hits.
const MAX_PROSE_BYTES: usize = 1_500;
const MAX_CODE_BYTES: usize = 6_000;

/// How far a window reaches on each side of a hit, in bytes.
const MARGIN: usize = 200;

impl Markdown {
    /// Only the passages that hold `needle`, each under its heading path.
    ///
    /// Case, accents, white space and the style of quotation marks do not matter, and links and other markup
    /// do not interrupt a match. URLs and markup are searched only if the text has no match.
    ///
    /// A passage is a paragraph, a record, a table row with its header row, or a code block; a
    /// huge one is cut to the parts around its hits. A matching heading brings its section, up to
    /// about 3,000 characters. The gaps come last, because what was not read was not searched.
    /// [`Markdown::hits`] is 0 if nothing matched, as it is for a blank needle.
    pub fn find(&self, needle: &str) -> Markdown {
        let mut search = Search { source: self, needle: as_read(needle), skips_markup: true };
        let mut hits = search.hits();
        if !hits.contains(&true) {
            search.skips_markup = false;
            hits = search.hits();
        }
        let mut excerpt = Excerpt::new(&search, &hits);
        self.extend_to_records(&mut excerpt.is_chosen);
        let mut index = 0;
        while index < self.passages.len() {
            index = excerpt.consider(index);
        }
        excerpt.finish()
    }
}

struct Search<'a> {
    source: &'a Markdown,
    needle: String,
    skips_markup: bool,
}

impl Search<'_> {
    /// For each passage, whether it matches.
    fn hits(&self) -> Vec<bool> {
        let mut folded = String::new();
        let matches = |passage: &Passage| {
            folded.clear();
            self.fold(passage, |c, _| folded.push(c));
            !self.needle.is_empty() && folded.contains(&self.needle)
        };
        self.source.passages.iter().map(matches).collect()
    }

    /// The bytes around each hit in a passage, merged where they meet.
    fn windows(&self, passage: &Passage, within: Range<usize>) -> Vec<Range<usize>> {
        let (mut folded, mut places) = (String::new(), Vec::new());
        self.fold(passage, |c, at| {
            folded.push(c);
            places.resize(folded.len(), at);
        });
        let text = &self.source.text;
        let edge = if passage.kind == PassageKind::Code { '\n' } else { ' ' };
        let mut windows: Vec<Range<usize>> = Vec::new();
        for (at, hit) in folded.match_indices(&self.needle) {
            let first = places[at].clamp(within.start, within.end);
            let last = text.ceil_char_boundary(places[at + hit.len() - 1] + 1).clamp(first, within.end);
            let mut start = text.floor_char_boundary(first.saturating_sub(MARGIN)).max(within.start);
            let mut end = text.ceil_char_boundary(last + MARGIN).min(within.end);
            if start > within.start {
                start += text[start..first].find(edge).map_or(0, |at| at + 1);
            }
            if end < within.end {
                end = text[last..end].rfind(edge).map_or(end, |at| last + at);
            }
            match windows.last_mut() {
                Some(previous) if start <= previous.end + 1 => previous.end = previous.end.max(end),
                _ => windows.push(start..end),
            }
        }
        windows
    }

    /// Gives the characters of a passage as they are compared, each with its place in the source.
    fn fold(&self, passage: &Passage, mut emit: impl FnMut(char, usize)) {
        let base = passage.bytes.start;
        let mut markup = if self.skips_markup { self.source.markup_in(&passage.bytes) } else { &[] };
        let counts = |&(at, _): &(usize, char)| {
            while markup.first().is_some_and(|mark| mark.end <= base + at) {
                markup = &markup[1..];
            }
            markup.first().is_none_or(|mark| base + at < mark.start)
        };
        let chars = self.source.text[passage.bytes.clone()].char_indices().filter(counts);
        fold_for_reader(chars, |c, at| emit(c, base + at));
    }
}

/// The result of a search, as it is put together.
struct Excerpt<'a> {
    search: &'a Search<'a>,
    hits: &'a [bool],
    /// The passages that match, with the others of their records.
    is_chosen: Vec<bool>,
    out: Markdown,
    /// The headings above the passage that is being considered, with their levels.
    path: Vec<(usize, u8)>,
    header_row: Option<usize>,
    /// The last passage that was copied.
    copied: Option<usize>,
    /// A place in the source, in bytes and in characters.
    counted: (usize, usize),
}

impl<'a> Excerpt<'a> {
    fn new(search: &'a Search<'a>, hits: &'a [bool]) -> Self {
        let out = Markdown { hits: hits.iter().filter(|&&hit| hit).count(), ..Markdown::default() };
        Self {
            search,
            hits,
            is_chosen: hits.to_vec(),
            out,
            path: Vec::new(),
            header_row: None,
            copied: None,
            counted: (0, 0),
        }
    }

    /// Copies a passage if it matches, and says which to consider next.
    fn consider(&mut self, index: usize) -> usize {
        self.pass(index);
        if !self.is_chosen[index] {
            return index + 1;
        }
        let Passage { kind, record, .. } = self.search.source.passages[index];
        let header_row = self.header_row.filter(|_| kind == PassageKind::Row);
        let leads: Vec<_> = self.path.iter().map(|&(heading, _)| heading).chain(header_row).collect();
        for next in leads.into_iter().chain([index]) {
            if self.copied.is_none_or(|copied| copied < next) {
                self.copy(next);
            }
        }
        match kind {
            PassageKind::Heading(level) if record.is_none() => self.section(index + 1, level),
            _ => index + 1,
        }
    }

    /// Keeps track of the heading path and the header row.
    fn pass(&mut self, index: usize) {
        let source = self.search.source;
        if let Passage { kind: PassageKind::Heading(level), record, .. } = source.passages[index] {
            self.path.retain(|&(_, above)| above < level);
            // A record's heading is over nothing else.
            self.path.extend(record.is_none().then_some((index, level)));
        }
        self.header_row = source.header_after(index, self.header_row);
    }

    /// Copies the passages from `first` to the next heading of `level`, as far as there is room.
    fn section(&mut self, first: usize, level: u8) -> usize {
        let source = self.search.source;
        let mut room = MAX_SECTION_CHARS;
        for (index, passage) in source.passages.iter().enumerate().skip(first) {
            if matches!(passage.kind, PassageKind::Heading(next) if next <= level) {
                return index;
            }
            let length = source.text[passage.bytes.clone()].chars().count();
            if length > room {
                let offset = self.chars_before(passage.bytes.start);
                self.note(
                    &Gap::new(format!("the rest of this section: read without find from offset={offset}")),
                    2,
                );
                return index;
            }
            room -= length;
            self.pass(index);
            self.append(index, |this| this.copy_bytes(passage.bytes.clone()));
        }
        source.passages.len()
    }

    fn copy(&mut self, index: usize) {
        let passage = &self.search.source.passages[index];
        let most = if passage.kind == PassageKind::Code { MAX_CODE_BYTES } else { MAX_PROSE_BYTES };
        self.append(index, |this| match passage.kind {
            _ if passage.bytes.len() <= most => this.copy_bytes(passage.bytes.clone()),
            PassageKind::HeaderRow => this.copy_bytes(passage.bytes.clone()),
            PassageKind::Heading(_) | PassageKind::Prose | PassageKind::Code | PassageKind::Row => {
                this.copy_windows(passage, this.hits[index])
            }
        });
    }

    /// Copies the parts of a huge passage that are around its hits, or else its start.
    fn copy_windows(&mut self, passage: &Passage, is_hit: bool) {
        let text = &self.search.source.text;
        let Range { start, end } = passage.bytes;
        let is_code = passage.kind == PassageKind::Code;
        let mut body = start..end;
        if is_code {
            body.start += text[start..end].find('\n').map_or(0, |at| at + 1);
            body.end = text[body.start..end].rfind('\n').map_or(end, |at| body.start + at);
        }
        let mut windows = if is_hit { self.search.windows(passage, body.clone()) } else { Vec::new() };
        if windows.is_empty() {
            windows.push(body.start..text.floor_char_boundary(body.start + MARGIN).min(body.end));
        }
        let space = if is_code { "\n" } else { " " };
        self.copy_bytes(start..body.start);
        let mut done = body.start;
        for window in windows {
            if window.start > done {
                self.out.text.extend([if done > body.start { space } else { "" }, "…", space]);
            }
            done = window.end;
            self.copy_bytes(window);
        }
        if done < body.end {
            self.out.text.extend([space, "…"]);
        }
        self.copy_bytes(body.end..end);
    }

    /// Adds the passage that `write` makes of the one at `index`.
    fn append(&mut self, index: usize, write: impl FnOnce(&mut Self)) {
        let source = self.search.source;
        let passage = &source.passages[index];
        match self.copied.map(|copied| (copied, &source.passages[copied])) {
            Some((copied, last)) if copied + 1 == index && !self.ends_with_note() => {
                self.out.text.push_str(&source.text[last.bytes.end..passage.bytes.start]);
            }
            Some(_) if passage.kind == PassageKind::Row && !self.ends_with_note() => self.out.text.push('\n'),
            Some(_) => self.out.text.push_str("\n\n"),
            None => {}
        }
        let start = self.out.text.len();
        write(self);
        self.out.passages.push(Passage { bytes: start..self.out.text.len(), ..passage.clone() });
        self.copied = Some(index);
    }

    fn ends_with_note(&self) -> bool {
        self.out.passages.last().is_some_and(|last| last.bytes.end < self.out.text.len())
    }

    fn copy_bytes(&mut self, bytes: Range<usize>) {
        let source = self.search.source;
        let moved = |at: usize| self.out.text.len() + at - bytes.start;
        self.out
            .markup
            .extend(source.markup_in(&bytes).iter().map(|mark| moved(mark.start)..moved(mark.end)));
        self.out.text.push_str(&source.text[bytes]);
    }

    fn note(&mut self, gap: &Gap, newlines: usize) {
        if !self.out.text.is_empty() {
            self.out.text.push_str(&"\n".repeat(newlines));
        }
        self.out.text.push_str(&gap.to_string());
    }

    fn chars_before(&mut self, byte: usize) -> usize {
        let (counted, chars) = self.counted;
        self.counted = (byte, chars + self.search.source.text[counted..byte].chars().count());
        self.counted.1
    }

    fn finish(mut self) -> Markdown {
        let gaps = &self.search.source.gaps;
        let mut seen = HashSet::new();
        for (index, gap) in gaps.iter().filter(|&gap| seen.insert(gap)).enumerate() {
            self.note(gap, if index == 0 { 2 } else { 1 });
        }
        Markdown { gaps: gaps.clone(), ..self.out }
    }
}
