//! Parts of a text that keep each record whole: its start, and what is new in it.

use super::{Markdown, Passage, PassageKind};
use crate::structure::is_figure;

/// The longest line that is taken for the label of a figure under it, in characters.
const MAX_LABEL_CHARS: usize = 80;
/// The start of a record does not look like one. So few passages after the last record may be such a start.
const MAX_PASSAGES_IN_FRAGMENT: usize = 3;

impl Markdown {
    /// The records and passages that fit in `max_chars`, and whether that leaves any out. With `is_unfinished`, the
    /// last may be only a part of one, and is left out too. A first passage that is too long is cut.
    #[doc(hidden)]
    pub fn head(&self, max_chars: usize, is_unfinished: bool) -> (Self, bool) {
        let limit = self.text.char_indices().nth(max_chars).map_or(self.text.len(), |(at, _)| at);
        let mut groups: Vec<_> = self.passages.chunk_by(Passage::shares_record).collect();
        let is_record = |group: &&[Passage]| group[0].record.is_some() || group[0].kind == PassageKind::Row;
        let after_record = groups.iter().rev().take(MAX_PASSAGES_IN_FRAGMENT + 1).position(is_record);
        if let Some(count) = after_record.filter(|_| is_unfinished) {
            groups.truncate((groups.len() - count.max(1)).max(1));
        }
        let mut passages: Vec<Passage> = Vec::new();
        for group in groups {
            let fits = group.iter().all(|passage| passage.bytes.end <= limit);
            let start = group[0].bytes.start;
            if fits {
                passages.extend_from_slice(group);
                continue;
            }
            // Prose that would leave much of the room unused is cut instead.
            if passages.is_empty() || (!is_record(&group) && start < limit / 2) {
                let end = self.text[..limit.max(start)]
                    .rfind([' ', '\n'])
                    .filter(|&end| end > (start + limit) / 2)
                    .unwrap_or(limit.max(start));
                passages.push(Passage { bytes: start..end, controls: Vec::new(), ..group[0].clone() });
                let fence = if group[0].kind == PassageKind::Code { "\n```" } else { "" };
                return (
                    Self { text: format!("{}…{fence}", &self.text[..end]), passages, ..Self::default() },
                    true,
                );
            }
            break;
        }
        let is_cut = passages.len() < self.passages.len();
        let text = self.text[..passages.last().map_or(0, |last| last.bytes.end)].to_owned();
        (Self { text, passages, ..Self::default() }, is_cut)
    }

    /// The records and passages in which something is new, each row under its table's header.
    pub(super) fn new_passages(&self) -> Self {
        let mut is_wanted: Vec<_> = self.passages.iter().map(|passage| passage.is_new).collect();
        self.extend_to_records(&mut is_wanted);
        let mut header = None;
        for (index, passage) in self.passages.iter().enumerate() {
            let lead = match passage.kind {
                PassageKind::Row => header,
                PassageKind::Prose if passage.record.is_none() && is_figure(self.words_of(passage)) => {
                    index.checked_sub(1).filter(|&before| self.is_label(&self.passages[before]))
                }
                _ => None,
            };
            if let Some(lead) = lead.filter(|_| is_wanted[index]) {
                is_wanted[lead] = true;
            }
            header = self.header_after(index, header);
        }
        let mut news = Self::default();
        for (passage, _) in self.passages.iter().zip(is_wanted).filter(|(_, is_wanted)| *is_wanted) {
            news.text.extend((!news.text.is_empty()).then_some('\n'));
            let start = news.text.len();
            news.text.push_str(self.words_of(passage));
            news.passages.push(Passage { bytes: start..news.text.len(), ..passage.clone() });
        }
        news
    }

    /// The header row that holds after the passage at `index`, if `header` held before it.
    pub(super) fn header_after(&self, index: usize, header: Option<usize>) -> Option<usize> {
        let passage = &self.passages[index];
        match passage.kind {
            PassageKind::HeaderRow => Some(index),
            // The first row of a table with no header has the rule under it.
            PassageKind::Row if self.words_of(passage).contains('\n') => None,
            _ => header,
        }
    }

    /// Chooses all of each record of which a part is chosen.
    pub(super) fn extend_to_records(&self, is_chosen: &mut [bool]) {
        let mut rest = is_chosen;
        for group in self.passages.chunk_by(Passage::shares_record) {
            let (these, later) = rest.split_at_mut(group.len());
            let is_any = these.contains(&true);
            these.fill(is_any);
            rest = later;
        }
    }

    fn words_of(&self, passage: &Passage) -> &str {
        &self.text[passage.bytes.clone()]
    }

    fn is_label(&self, passage: &Passage) -> bool {
        let words = self.words_of(passage);
        matches!(passage.kind, PassageKind::Prose | PassageKind::Heading(_))
            && passage.record.is_none()
            && passage.controls.is_empty()
            && words.chars().count() <= MAX_LABEL_CHARS
            && !is_figure(words)
    }
}

impl Passage {
    pub(super) fn shares_record(&self, next: &Self) -> bool {
        self.record.is_some() && self.record == next.record
    }
}
