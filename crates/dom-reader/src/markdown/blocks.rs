//! Lays finished lines out, inside their list items and quotes.

use super::line::Line;
use super::{Markdown, Passage, PassageKind};

/// Containers deeper than this add no more indentation.
const MAX_INDENTS: usize = 10;

/// The lines of a list item make one passage until it has this many bytes.
const MAX_JOINED_BYTES: usize = 1_000;

/// What separates two blocks.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Break {
    #[default]
    Line,
    Paragraph,
}

#[derive(Default)]
pub(super) struct Blocks {
    markdown: Markdown,
    containers: Vec<Container>,
    /// How many of the containers have had a line.
    begun: usize,
    /// How many of the containers are list items, where blocks have no blank lines between them.
    items: usize,
    blank_line: bool,
    /// The number of the item that is being written, and of the one that the last passage is in.
    group: usize,
    last_group: usize,
    /// How many records have begun, and whether the last is open.
    records: usize,
    is_in_record: bool,
}

enum Container {
    Quote,
    /// The marker starts its first line, and as many spaces start the others.
    Item(String),
}

impl Blocks {
    /// Asks for at least this much between the last block and the next.
    pub(super) fn separate(&mut self, gap: Break) {
        self.blank_line |= gap == Break::Paragraph && self.items == 0;
    }

    /// The passages from here on are told together.
    pub(super) fn open_record(&mut self) {
        (self.records, self.is_in_record) = (self.records + 1, true);
    }

    pub(super) fn close_record(&mut self) {
        self.is_in_record = false;
    }

    pub(super) fn open_quote(&mut self) {
        self.containers.push(Container::Quote);
    }

    pub(super) fn open_item(&mut self, marker: String) {
        self.group += 1;
        self.continue_item(marker);
    }

    /// Opens an item that a search returns together with the last, as a definition with its term.
    pub(super) fn continue_item(&mut self, marker: String) {
        self.items += 1;
        self.containers.push(Container::Item(marker));
    }

    pub(super) fn close(&mut self) {
        if let Some(Container::Item(_)) = self.containers.pop() {
            self.items -= 1;
        }
        self.begun = self.begun.min(self.containers.len());
    }

    pub(super) fn write(&mut self, kind: PassageKind, line: &Line) {
        if line.text.trim().is_empty() {
            return;
        }
        let blank_line = std::mem::take(&mut self.blank_line);
        if !self.markdown.text.is_empty() {
            self.markdown.text.push('\n');
            if blank_line {
                self.prefix(self.begun, true);
                self.markdown.text.push('\n');
            }
        }
        let start = self.markdown.text.len();
        let (mut marks, mut done) = (line.markup.iter().peekable(), 0);
        for part in line.text.split_inclusive('\n') {
            self.prefix(self.containers.len(), part == "\n");
            self.begun = self.containers.len();
            let base = self.markdown.text.len();
            while let Some(mark) = marks.next_if(|mark| mark.start < done + part.len()) {
                self.markdown.markup.push(base + mark.start - done..base + mark.end - done);
            }
            self.markdown.text.push_str(part);
            done += part.len();
        }
        self.add_passage(Passage {
            bytes: start..self.markdown.text.len(),
            kind,
            record: self.is_in_record.then_some(self.records),
            controls: line.controls.clone(),
            is_new: line.is_new,
        });
    }

    pub(super) fn finish(self) -> Markdown {
        self.markdown
    }

    fn add_passage(&mut self, passage: Passage) {
        let group = if self.items > 0 { self.group } else { 0 };
        let joins = group != 0 && group == self.last_group && passage.kind == PassageKind::Prose;
        self.last_group = group;
        match self.markdown.passages.last_mut() {
            Some(last)
                if joins
                    && (last.kind, last.record) == (passage.kind, passage.record)
                    && last.bytes.len() < MAX_JOINED_BYTES =>
            {
                last.bytes.end = passage.bytes.end;
                last.controls.extend(passage.controls);
                last.is_new |= passage.is_new;
            }
            _ => self.markdown.passages.push(passage),
        }
    }

    /// Starts a line that is inside the first `depth` containers.
    fn prefix(&mut self, depth: usize, is_blank: bool) {
        let text = &mut self.markdown.text;
        let start = text.len();
        let outer = depth.saturating_sub(1).min(MAX_INDENTS - 1);
        for index in (0..outer).chain(depth.checked_sub(1)) {
            match &self.containers[index] {
                Container::Quote => text.push_str("> "),
                Container::Item(marker) if index >= self.begun => text.push_str(marker),
                Container::Item(marker) => text.extend(std::iter::repeat_n(' ', marker.len())),
            }
        }
        if is_blank {
            text.truncate(start + text[start..].trim_end().len());
        }
        if text.len() > start {
            self.markdown.markup.push(start..text.len());
        }
    }
}
