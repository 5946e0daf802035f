//! Writes the records and the tables that [`Structure`](crate::structure::Structure) has found.

use super::Renderer;
use crate::dom::{Node, NodeId};
use crate::markdown::blocks::Break;
use crate::markdown::table::Table;

/// A record that is being written.
pub(super) struct OpenRecord {
    pub(super) first: NodeId,
    last: NodeId,
    is_pair: bool,
    /// How much had been written before it.
    written: usize,
}

impl<'a> Renderer<'a> {
    /// Opens the record or the cell that begins with `node`.
    pub(super) fn open_group(&mut self, node: Node<'a>) {
        if self.code.is_some() || self.is_one_line() {
            return;
        }
        if let Some(cell) = self.structure.cell(node).filter(|cell| cell.column > 0 || !self.in_row) {
            if cell.column == 0 {
                self.break_line(if cell.is_header { Break::Paragraph } else { Break::Line });
                if cell.is_header {
                    self.drawn_table = Some(Table::with_header(cell.columns));
                }
                std::mem::swap(&mut self.table, &mut self.drawn_table);
                (self.in_row, self.in_drawn_row) = (true, true);
            }
            self.in_cell = self.in_drawn_row;
        } else if let Some(record) = self.structure.record_at(node).filter(|_| !self.in_row) {
            self.separate(Break::Line);
            if self.records.is_empty() {
                self.blocks.open_record();
            }
            let written = self.run.written();
            self.records.push(OpenRecord {
                first: node.id,
                last: record.last,
                is_pair: record.is_pair,
                written,
            });
        }
    }

    /// Closes the record or the cell that ends with `node`.
    pub(super) fn close_group(&mut self, node: Node<'a>) {
        if let Some(cell) = self.structure.cell(node).filter(|_| self.in_drawn_row) {
            self.end_cell(Some(node));
            if cell.column + 1 == cell.columns {
                self.end_row();
                std::mem::swap(&mut self.table, &mut self.drawn_table);
                self.in_drawn_row = false;
            }
        } else if self.records.pop_if(|record| record.last == node.id).is_some() {
            self.run.drop_separator();
            self.separate(Break::Line);
            if self.records.is_empty() {
                self.blocks.close_record();
            }
        }
    }

    /// Whether blocks are only the items of one line here. Plain Markdown keeps their lines.
    pub(super) fn is_in_record(&self) -> bool {
        self.options.entries.is_some() && !self.records.is_empty()
    }

    pub(super) fn separate_items(&mut self) {
        let follows_label =
            self.records.last().is_some_and(|record| record.is_pair && self.run.written() > record.written);
        self.run.separate_items(if follows_label { ":" } else { " ·" });
    }
}
