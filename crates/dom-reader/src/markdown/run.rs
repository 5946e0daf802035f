//! The inline content of one block.
//!
//! The page's text and our marks are kept apart until the block ends. The text is then scrubbed as
//! a whole, so that elements cannot split a secret, and masking cannot touch a mark.

use pagehand_sanitize::{Secrets, scrub};

use super::line::{Line, fence};
use super::style::{Span, Style};
use crate::dom::Key;

/// Keeps page text from passing for a state of the entry before it.
const AFTER_ENTRY: &str = " ·";

/// Where a run is going.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Prose,
    Heading,
    Cell,
}

#[derive(Default)]
pub(super) struct Run {
    text: String,
    marks: Vec<Mark>,
    /// White space that counts only if more content follows.
    newlines: usize,
    spaces: String,
    /// Whether that white space is only the edge of a box, which punctuation may touch.
    is_edge: bool,
    /// The spans that the content so far ends in, outermost first, each with the index of its opening mark.
    open: Vec<(Span, usize)>,
    /// The spans that have ended, with the indexes of both marks. What follows a script decides what they say.
    closed: Vec<(Span, usize, usize)>,
    /// The index of the mark that opened the inline code that the content so far ends in.
    code_mark: Option<usize>,
    /// The target of a link that has no content yet. It is empty if it is not to be written.
    link: Option<String>,
    /// How many pieces of content were ever added.
    written: usize,
    /// What parts the next text from the content so far, which ends an item of a record or is an entry.
    separator: &'static str,
    /// The entries of controls whose content has yet to begin.
    leads: Vec<EntryText>,
    controls: Vec<Key>,
    has_page_text: bool,
    /// Whether what is added now is new, and whether any of the content is.
    pub(super) is_writing_news: bool,
    is_new: bool,
}

/// A control's entry, ready to be written.
pub(super) struct EntryText {
    pub(super) key: Key,
    /// Its ref and role, which a search passes over.
    pub(super) head: String,
    pub(super) rest: String,
    pub(super) is_new: bool,
}

struct Mark {
    /// Its place in the page's text.
    at: usize,
    text: String,
    kind: MarkKind,
}

#[derive(Clone, Copy, PartialEq)]
enum MarkKind {
    Style,
    /// An address, a ref or a separator.
    Link,
    /// It stands for something on the page, as a checkbox or a notice does.
    Token,
}

impl Run {
    /// Adds page text, folding the white space that `keeps` does not ask for.
    pub(super) fn text(&mut self, text: &str, style: Style, keeps: impl Fn(char) -> bool) {
        for piece in text.split_inclusive(char::is_whitespace) {
            let word = piece.trim_end();
            if !word.is_empty() {
                if std::mem::take(&mut self.is_edge)
                    && word.starts_with([',', '.', ';', ':', '!', '?', ')', '’'])
                    && word.chars().nth(1).is_none_or(|next| !next.is_ascii_digit())
                {
                    self.spaces.clear();
                }
                let parts_items = |c: char| "·•|/›»".contains(c);
                if (self.separator == AFTER_ENTRY && word.chars().all(|c| ",.;:!?)".contains(c)))
                    || word.chars().all(parts_items)
                    || (self.ends_in_text() && self.text.ends_with(parts_items))
                {
                    self.separator = "";
                }
                self.begin(style);
                self.text.push_str(word);
                self.has_page_text = true;
            }
            match piece[word.len()..].chars().next() {
                Some('\n') if keeps('\n') => self.line_break(),
                Some(c @ (' ' | '\t')) if keeps(c) => self.spaces.push(c),
                Some(_) => self.space(),
                None => {}
            }
        }
    }

    /// Indents the next content, if that starts a line.
    pub(super) fn indent(&mut self, columns: usize) {
        if self.is_empty() || self.newlines > 0 {
            self.spaces.extend(std::iter::repeat_n(' ', columns));
        }
    }

    /// Adds a word of our own.
    pub(super) fn token(&mut self, token: String) {
        self.space();
        self.begin(Style::default());
        self.mark(token, MarkKind::Token);
        self.space();
    }

    /// Adds a control's entry.
    pub(super) fn entry(&mut self, EntryText { key, head, rest, is_new }: EntryText) {
        // An entry shows where it begins.
        (self.separator, self.link) = ("", None);
        self.space();
        self.begin(Style::default());
        self.mark(head, MarkKind::Link);
        self.mark(rest, MarkKind::Token);
        self.note_control(key, is_new);
        self.separate_items(AFTER_ENTRY);
    }

    /// Puts an entry before the next content, even if that is in a later block.
    pub(super) fn lead_with(&mut self, entry: EntryText) {
        self.leads.push(entry);
    }

    /// Writes the entries that no content has followed.
    pub(super) fn end_lead(&mut self) {
        for entry in std::mem::take(&mut self.leads) {
            self.entry(entry);
        }
    }

    /// Notes that the content gives a control.
    pub(super) fn note_control(&mut self, key: Key, is_new: bool) {
        self.controls.push(key);
        self.is_new |= is_new;
    }

    /// Puts `separator` before the next text, if there is any.
    pub(super) fn separate_items(&mut self, separator: &'static str) {
        if !self.is_empty() && self.separator.is_empty() {
            self.separator = separator;
        }
        self.space();
    }

    /// Takes back the separator that the last item left.
    pub(super) fn drop_separator(&mut self) {
        self.separator = "";
    }

    pub(super) fn has_page_text(&self) -> bool {
        self.has_page_text
    }

    /// Keeps the words on either side of a box's edge apart.
    pub(super) fn separate_words(&mut self) {
        if self.spaces.is_empty() && !self.text.ends_with(['(', '“']) {
            self.space();
            self.is_edge = true;
        }
    }

    pub(super) fn space(&mut self) {
        self.is_edge = false;
        if self.spaces.is_empty() && self.newlines == 0 && !self.is_empty() {
            self.spaces.push(' ');
        }
    }

    pub(super) fn line_break(&mut self) {
        self.spaces.clear();
        if !self.is_empty() {
            self.newlines = (self.newlines + 1).min(2);
        }
    }

    /// Puts `[url] ` before the next content, even if that is in a later block.
    pub(super) fn open_link(&mut self, url: String) {
        self.link = Some(url);
    }

    /// Ends a link, and gives its URL back if it had no content.
    pub(super) fn close_link(&mut self) -> Option<String> {
        self.link.take()
    }

    /// Whether a link is open that has no content yet.
    pub(super) fn awaits_link_content(&self) -> bool {
        self.link.is_some()
    }

    /// A count that grows whenever content is added.
    pub(super) fn written(&self) -> usize {
        self.written
    }

    /// Ends the block and gives its scrubbed content.
    pub(super) fn finish(&mut self, place: Place, secrets: &Secrets) -> Line {
        self.close(Style::default());
        self.write_span_marks();
        let mut line = Line::default();
        if !self.is_empty() {
            (line.controls, line.is_new) =
                (std::mem::take(&mut self.controls), std::mem::take(&mut self.is_new));
            let push = |line: &mut Line, text: &str| match place {
                Place::Prose => line.push_prose(text),
                Place::Heading => line.text.push_str(text),
                Place::Cell => line.push_cell(text),
            };
            self.scrub(secrets);
            let mut done = 0;
            for mark in &self.marks {
                push(&mut line, &self.text[done..mark.at]);
                done = mark.at;
                let escaped =
                    (place == Place::Cell && mark.text.contains('|')).then(|| mark.text.replace('|', "\\|"));
                let text = escaped.as_ref().unwrap_or(&mark.text);
                if mark.kind == MarkKind::Token { line.text.push_str(text) } else { line.push_markup(text) }
            }
            push(&mut line, &self.text[done..]);
        }
        self.text.clear();
        self.marks.clear();
        self.spaces.clear();
        (self.newlines, self.separator, self.has_page_text) = (0, "", false);
        line
    }

    /// Scrubs the text, and moves each mark to its new place.
    fn scrub(&mut self, secrets: &Secrets) {
        let whole = scrub(&self.text, secrets);
        if whole == self.text {
            return;
        }
        let (mut joined, mut places, mut done) = (String::new(), Vec::new(), 0);
        for mark in &self.marks {
            joined.push_str(&scrub(&self.text[done..mark.at], secrets));
            places.push(joined.len());
            done = mark.at;
        }
        joined.push_str(&scrub(&self.text[done..], secrets));
        if joined == whole {
            self.marks.iter_mut().zip(places).for_each(|(mark, at)| mark.at = at);
        } else {
            self.move_marks_around(&whole);
        }
        self.text = whole;
    }

    /// What was rewritten spans a mark. Marks before and after all the changes keep their places;
    /// links and tokens between them move to the end, and styles are given up.
    fn move_marks_around(&mut self, scrubbed: &str) {
        let (old, new) = (self.text.as_bytes(), scrubbed.as_bytes());
        let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
        let changed = head + 1..old.len() - tail;
        if self.marks.iter().any(|mark| mark.kind == MarkKind::Style && changed.contains(&mark.at)) {
            self.marks.retain(|mark| mark.kind != MarkKind::Style);
        }
        let displaced: Vec<_> = self.marks.extract_if(.., |mark| changed.contains(&mark.at)).collect();
        for mark in self.marks.iter_mut().filter(|mark| mark.at > head) {
            mark.at = new.len() - (old.len() - mark.at);
        }
        let moved = |mark: Mark| Mark { at: new.len(), text: format!(" {}", mark.text.trim()), ..mark };
        self.marks.extend(displaced.into_iter().map(moved));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty() && self.marks.is_empty()
    }

    /// Whether the page's text comes last, and no mark.
    fn ends_in_text(&self) -> bool {
        !self.text.is_empty() && self.marks.last().is_none_or(|mark| mark.at < self.text.len())
    }

    /// Writes what must come between the content so far and more content in `style`.
    fn begin(&mut self, style: Style) {
        if !self.leads.is_empty() {
            let link = self.link.take();
            self.end_lead();
            (self.separator, self.link) = (":", link);
        }
        self.written += 1;
        self.is_new |= self.is_writing_news;
        let separator = std::mem::take(&mut self.separator);
        self.close(if self.newlines > 0 || !separator.is_empty() { Style::default() } else { style });
        let ends_in_colon = self.text.ends_with([':', '：']) && self.ends_in_text();
        if !separator.is_empty() && self.newlines == 0 && !ends_in_colon {
            self.mark(separator.to_owned(), MarkKind::Link);
        }
        self.text.extend(std::iter::repeat_n('\n', std::mem::take(&mut self.newlines)));
        self.text.push_str(&self.spaces);
        self.spaces.clear();
        // A link within inline code is left out, since it would read as part of the code.
        if let Some(url) = self.link.take().filter(|url| !url.is_empty() && self.code_mark.is_none()) {
            let gap = if self.text.ends_with(char::is_alphanumeric) { " " } else { "" };
            self.mark(format!("{gap}[{url}] "), MarkKind::Link);
        }
        for span in style.spans() {
            if self.open.iter().all(|&(open, _)| open != span) {
                self.open.push((span, self.marks.len()));
                self.mark(String::new(), MarkKind::Style);
            }
        }
        if style.code && self.code_mark.is_none() {
            self.code_mark = Some(self.marks.len());
            self.mark(String::new(), MarkKind::Style);
        }
    }

    /// Closes what is open and is no part of `next`.
    fn close(&mut self, next: Style) {
        let kept = self.open.iter().take_while(|&&(open, _)| next.spans().any(|span| span == open)).count();
        let has_same_spans = kept == self.open.len() && kept == next.spans().count();
        if let Some(opening) = self.code_mark.take_if(|_| !(next.code && has_same_spans)) {
            let code = &self.text[self.marks[opening].at..];
            let ticks = fence(code, 1);
            let pad = if code.starts_with('`') || code.ends_with('`') { " " } else { "" };
            self.marks[opening].text = format!("{ticks}{pad}");
            self.mark(format!("{pad}{ticks}"), MarkKind::Style);
        }
        while self.open.len() > kept
            && let Some((span, opening)) = self.open.pop()
        {
            self.closed.push((span, opening, self.marks.len()));
            self.mark(String::new(), MarkKind::Style);
        }
    }

    fn write_span_marks(&mut self) {
        for (span, opening, closing) in self.closed.drain(..) {
            let (start, end) = (self.marks[opening].at, self.marks[closing].at);
            let is_split = self.marks[opening..closing].iter().any(|mark| mark.at > start && mark.at < end);
            let texts = [&self.text[..start], &self.text[start..end], &self.text[end..]];
            let (before, after) = span.marks(texts, is_split);
            (self.marks[opening].text, self.marks[closing].text) = (before.into(), after.into());
        }
    }

    fn mark(&mut self, text: String, kind: MarkKind) {
        self.marks.push(Mark { at: self.text.len(), text, kind });
    }
}
