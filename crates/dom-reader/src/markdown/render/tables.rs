//! The rows and cells of tables.

use super::{Exit, Renderer};
use crate::dom::Node;
use crate::markdown::blocks::Break;
use crate::markdown::run::Place;
use crate::markdown::table::{Part, Table};

impl<'a> Renderer<'a> {
    pub(super) fn enter_table_part(&mut self, node: Node<'a>, part: Part) -> bool {
        // Rows that are read on their own make a table too.
        let starts_table = part == Part::Table || (node == self.root && part != Part::Cell);
        if starts_table
            && self.table.is_none()
            && let Some(table) = Table::survey(node)
        {
            self.block(node, Break::Paragraph, Exit::Table);
            self.table = Some(table);
        }
        match part {
            _ if self.table.is_none() => return false,
            Part::Table => {}
            Part::RowGroup => self.exits.push((node, Exit::RowGroup)),
            Part::Row if !self.in_row => {
                self.block(node, Break::Line, Exit::Row);
                self.in_row = true;
            }
            Part::Cell if self.in_row => {
                self.end_cell(None);
                self.exits.push((node, Exit::Cell));
                self.in_cell = true;
            }
            Part::Row | Part::Cell => return false,
        }
        true
    }

    pub(super) fn end_table(&mut self) {
        self.table = None;
        for entry in std::mem::take(&mut self.after_table) {
            self.break_line(Break::Line);
            self.run.entry(entry);
        }
    }

    /// Ends a cell, or else makes one of whatever lay between two cells.
    pub(super) fn end_cell(&mut self, cell: Option<Node<'a>>) {
        self.end_cell_icons();
        self.in_cell = false;
        let content = self.run.finish(Place::Cell, self.secrets);
        if let Some(table) = self.table.as_mut().filter(|_| cell.is_some() || !content.text.is_empty()) {
            table.cell(content, cell);
        }
    }

    pub(super) fn end_row(&mut self) {
        self.in_row = false;
        if let Some((kind, row)) = self.table.as_mut().and_then(Table::end_row) {
            self.blocks.write(kind, &row);
        }
    }
}
