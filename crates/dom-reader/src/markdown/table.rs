//! Tables: which ones hold data, and their rows as pipe tables.

use super::PassageKind;
use super::line::Line;
use crate::dom::{Display, Node};
use crate::visible::{Step, Walk};

/// Spans add no empty cells past this column.
const MAX_SPANNED_COLUMNS: usize = 40;

/// A cell with more bytes of text than this, in several blocks, is a part of a page and no datum.
const MAX_DATUM_BYTES: usize = 600;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Table,
    RowGroup,
    Row,
    Cell,
}

impl Part {
    pub(crate) fn of(node: Node<'_>) -> Option<Self> {
        match (node.explicit_role(), node.tag()) {
            (Some("grid" | "table" | "treegrid"), _) => Some(Self::Table),
            (Some("rowgroup"), _) => Some(Self::RowGroup),
            (Some("row"), _) => Some(Self::Row),
            (Some("cell" | "columnheader" | "gridcell" | "rowheader"), _) => Some(Self::Cell),
            (_, "table") => Some(Self::Table),
            (_, "tbody" | "tfoot" | "thead") => Some(Self::RowGroup),
            (_, "tr") => Some(Self::Row),
            (_, "td" | "th") => Some(Self::Cell),
            _ => None,
        }
    }
}

/// A plain table with which an ARIA grid lays out its header, or some of its rows.
struct Pane<'a> {
    table: Node<'a>,
    columns: usize,
    has_header: bool,
}

impl Pane<'_> {
    /// Whether the panes go on one another's columns, and do not stand side by side.
    fn are_stacked(panes: &[Self], columns: usize) -> bool {
        panes.iter().all(|pane| pane.columns == 0 || pane.columns == columns)
            && panes.iter().filter(|pane| pane.has_header).count() <= 1
    }
}

/// A table of data that is being written.
pub(crate) struct Table {
    columns: usize,
    /// Whether its first row names its columns, and whether that row has been written.
    is_titled: bool,
    has_begun: bool,
    cells: Vec<Line>,
    /// For each column, how many rows from this one on a cell covers.
    covered: Vec<usize>,
}

impl Table {
    pub(super) fn with_header(columns: usize) -> Self {
        Self { columns, is_titled: true, has_begun: false, cells: Vec::new(), covered: Vec::new() }
    }

    /// Starts a table, unless `root` only lays a page out.
    ///
    /// The survey ends at a table inside, unless that is a [`Pane`]. So no node is surveyed more than twice.
    pub(crate) fn survey(root: Node<'_>) -> Option<Self> {
        if root.is_presentational() {
            return None;
        }
        let (mut columns, mut in_row, mut has_header_cell) = (0, 0, false);
        let (mut cells, mut bytes, mut blocks) = (0, 0, 0);
        let (mut cell, mut has_head) = (None, false);
        let (mut panes, mut open_pane) = (Vec::new(), None::<Pane<'_>>);
        for step in Walk::new(root) {
            let node = match step {
                Step::Enter(node) => node,
                Step::Leave(node) => {
                    cell = cell.filter(|&cell| cell != node);
                    panes.extend(open_pane.take_if(|pane| pane.table == node));
                    continue;
                }
            };
            match Part::of(node) {
                Some(Part::Table) if node != root => {
                    let is_plain = matches!(node.explicit_role(), None | Some("none"));
                    if root.tag() == "table" || cell.is_some() || open_pane.is_some() || !is_plain {
                        return None;
                    }
                    open_pane = Some(Pane { table: node, columns: 0, has_header: false });
                }
                _ if cell.is_some() => {
                    bytes += node.text().trim().len();
                    blocks += usize::from(matches!(node.display(), Display::Block | Display::ListItem));
                    blocks += usize::from(node.tag() == "br");
                    let is_section = node.tag() == "pre" || node.is_frame() || node.heading_level().is_some();
                    if is_section || (bytes > MAX_DATUM_BYTES && blocks > 2) {
                        return None;
                    }
                }
                Some(Part::Row) => in_row = 0,
                Some(Part::RowGroup) => has_head |= node.tag() == "thead",
                Some(Part::Cell) => {
                    (cell, bytes, blocks) = (Some(node), 0, 0);
                    cells += 1;
                    // A last cell often spans far more columns than there are, to be sure of them all.
                    columns = columns.max(in_row + 1);
                    let is_header = node.tag() == "th" || node.explicit_role() == Some("columnheader");
                    if let Some(pane) = &mut open_pane {
                        pane.columns = pane.columns.max(in_row + 1);
                        pane.has_header |= is_header && node.attribute("scope") != Some("row");
                    }
                    in_row += if in_row < MAX_SPANNED_COLUMNS { span(node, "colspan") } else { 1 };
                    has_header_cell |= is_header;
                }
                _ => {}
            }
        }
        let is_data = Pane::are_stacked(&panes, columns) && cells > 1 && (columns > 1 || has_header_cell);
        is_data.then_some(Self { is_titled: has_header_cell || has_head, ..Self::with_header(columns) })
    }

    /// Adds the next cell of the row. Content that is in no cell has no `node`.
    pub(super) fn cell(&mut self, content: Line, node: Option<Node<'_>>) {
        while self.covered.get(self.cells.len()).is_some_and(|&rows| rows > 0) {
            self.cells.push(Line::default());
        }
        let first = self.cells.len();
        self.cells.push(content);
        if let Some(node) = node.filter(|_| first < MAX_SPANNED_COLUMNS) {
            let end = first + span(node, "colspan");
            self.cells.resize_with(end, Line::default);
            self.covered.resize(self.covered.len().max(end), 0);
            let to_the_end = node.integer("rowspan") == Some(0);
            self.covered[first..end].fill(if to_the_end { usize::MAX } else { span(node, "rowspan") });
        }
    }

    /// Ends the row. The first one that is not empty is the header, since a pipe table needs one.
    pub(super) fn end_row(&mut self) -> Option<(PassageKind, Line)> {
        self.covered.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
        let mut cells = std::mem::take(&mut self.cells);
        let last = cells.iter().rposition(|cell| !cell.text.is_empty())?;
        cells.truncate(self.columns.max(last + 1));
        let is_header = !std::mem::replace(&mut self.has_begun, true);
        if is_header && cells.len() < self.columns {
            cells.resize_with(self.columns, Line::default);
        }
        let mut row = Line::default();
        for cell in &cells {
            row.push_markup("| ");
            row.append(cell);
            if !cell.text.is_empty() {
                row.text.push(' ');
            }
        }
        row.push_markup("|");
        if is_header {
            row.text.push('\n');
            row.push_markup(&format!("{}|", "|---".repeat(cells.len())));
        }
        Some((if is_header && self.is_titled { PassageKind::HeaderRow } else { PassageKind::Row }, row))
    }

    pub(super) fn end_row_group(&mut self) {
        self.covered.clear();
    }
}

fn span(cell: Node<'_>, name: &str) -> usize {
    let (aria, most) = if name == "colspan" {
        ("aria-colspan", MAX_SPANNED_COLUMNS / 2)
    } else {
        ("aria-rowspan", usize::MAX)
    };
    cell.integer(name).or(cell.integer(aria)).map_or(1, |span| (span.max(1) as usize).min(most))
}
