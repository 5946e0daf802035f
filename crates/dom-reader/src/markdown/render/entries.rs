//! Writes each control's entry where the control stands.

use super::{Exit, Renderer};
use crate::dom::{Facts, Node};
use crate::markdown::blocks::Break;
use crate::markdown::entries::{EntryParts, Placement};
use crate::markdown::run::EntryText;
use crate::markdown::table::Part;

/// The entry of a control that holds more text than this has a line of its own.
const MAX_LED_CHARS: usize = 500;
/// How far up the block that a link's line belongs to is looked for.
const MAX_LEVELS: usize = 8;

impl<'a> Renderer<'a> {
    /// Writes the entry of a control whose box has been opened. Says whether what is in it is still to be read.
    pub(super) fn enter_control(&mut self, node: Node<'a>, placement: Placement<'a>) -> bool {
        if placement.entry.is_plain_link() && self.is_in_running_text(node) {
            self.run.note_control(placement.key, placement.entry.is_new());
            self.enter_inline(node);
            return true;
        }
        let content = self.structure.content(node);
        let leads = !placement.is_whole && !placement.has_name && content.chars <= MAX_LED_CHARS;
        let Some(entry) = self.begin_entry(placement) else { return false };
        if self.table.is_some() && !self.in_row && !placement.is_whole && Part::of(node) != Some(Part::Row) {
            self.after_table.push(entry);
        } else if self.code.is_none() && (leads || (self.in_row && !self.in_cell)) {
            self.run.lead_with(entry);
            self.exits.push((node, Exit::Led));
        } else {
            self.add_entry(entry);
            if !placement.is_whole && !self.is_part_of_line() {
                self.separate(Break::Line);
            }
        }
        self.given_addresses.extend(node.destination());
        if let Some(gap) = node.gap(self.secrets) {
            self.notice(gap);
        } else if node.is_field() && !placement.has_value {
            self.control(node);
        }
        !placement.is_whole || self.code.is_some()
    }

    /// Starts a line for an entry that has no words beside it, and gives its text.
    fn begin_entry(
        &mut self,
        Placement { key, entry, has_name, has_value, is_whole }: Placement<'a>,
    ) -> Option<EntryText> {
        let is_alone = !self.is_part_of_line() && !self.run.has_page_text();
        let Some((head, rest)) =
            entry.write(EntryParts { name: has_name, value: has_value, context: is_whole && is_alone })
        else {
            self.run.note_control(key, false);
            return None;
        };
        if is_alone {
            self.separate(Break::Line);
        }
        Some(EntryText { key, head, rest, is_new: entry.is_new() })
    }

    fn add_entry(&mut self, entry: EntryText) {
        match &mut self.code {
            Some(code) => code.entries.push(entry),
            None => self.run.entry(entry),
        }
    }

    fn is_part_of_line(&self) -> bool {
        self.is_one_line() || self.in_row || self.code.is_some() || self.is_in_record()
    }

    /// Writes the entries in something that paints nothing until it is pointed at. Says whether they say all its text.
    pub(super) fn unpainted_controls(&mut self, outer: Node<'a>) -> bool {
        let is_silent = |node: Node<'a>| node.text().trim().is_empty() || node.is(Facts::INVISIBLE);
        let plan = &self.plan;
        let inside: Vec<_> = outer.descendants(|node| plan.placement(node).is_none()).collect();
        let has_no_other_text = inside.iter().all(|&node| is_silent(node) || self.plan.is_said(node));
        let placements: Vec<_> = inside.into_iter().filter_map(|node| self.plan.placement(node)).collect();
        for &placement in placements.iter().filter(|placement| placement.is_whole) {
            if let Some(entry) = self.begin_entry(placement) {
                self.add_entry(entry);
            }
        }
        has_no_other_text && !placements.is_empty()
    }

    fn is_in_running_text(&self, link: Node<'a>) -> bool {
        let has_words_beside = || {
            let block = link.ancestors().take(MAX_LEVELS).find(|around| around.is_block());
            !link.is_block() && block.is_some_and(|block| self.structure.content(block).has_running_text)
        };
        self.is_part_of_line() || has_words_beside()
    }
}
