//! How the eye groups a page: into records, and into tables that no markup declares.
//!
//! `content` measures each element, `rows` finds boxes that stand side by side, and `records` judges which elements
//! are told as one. All of it goes by shape and by boxes, and by no word of any language.

mod content;
mod records;
mod rows;

use std::collections::HashMap;

pub(crate) use self::content::Content;
use self::content::Contents;
pub use self::content::is_figure;
pub(crate) use self::records::is_list;
use crate::dom::{Node, NodeId};

/// The structure of the part of a page that is being read.
pub(crate) struct Structure {
    contents: Contents,
    /// By their first element.
    records: HashMap<NodeId, Record>,
    cells: HashMap<NodeId, Cell>,
    /// The cells of each element that holds them column by column, row by row.
    reading_orders: HashMap<NodeId, Vec<NodeId>>,
}

/// A row, a card, a list item or a label with its value. It is one element, or several that follow each other.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub(crate) last: NodeId,
    /// Whether it is a label and its value.
    pub(crate) is_pair: bool,
}

/// A box in a table that only its layout makes one. The table's first row is its header.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub(crate) column: usize,
    pub(crate) columns: usize,
    pub(crate) is_header: bool,
}

impl Structure {
    pub(crate) fn of(root: Node<'_>) -> Self {
        let mut structure = Self {
            contents: Contents::of(root),
            records: HashMap::new(),
            cells: HashMap::new(),
            reading_orders: HashMap::new(),
        };
        structure.find_rows(root);
        structure.find_records(root);
        structure
    }

    pub(crate) fn content(&self, node: Node<'_>) -> Content {
        self.contents.get(node)
    }

    /// The record that begins with `node`. Only a pair lies inside another.
    pub(crate) fn record_at(&self, node: Node<'_>) -> Option<Record> {
        self.records.get(&node.id).copied()
    }

    pub(crate) fn cell(&self, node: Node<'_>) -> Option<Cell> {
        self.cells.get(&node.id).copied()
    }

    /// What is read in the place of an element's children, if the eye does not follow their order.
    pub(crate) fn reading_order(&self, node: Node<'_>) -> Option<&[NodeId]> {
        self.reading_orders.get(&node.id).map(Vec::as_slice)
    }
}
