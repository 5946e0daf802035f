//! Boxes that stand side by side, and the tables that they make where they line up under a header.

use super::{Cell, Content, Record, Structure, is_figure};
use crate::dom::{Bounds, Display, Node};
use crate::markdown::table::Part;
use crate::visible::{Step, Walk};

/// Two columns are labels and their values.
const MIN_COLUMNS: usize = 3;
const MAX_CELL_CHARS: usize = 150;
const MAX_CELL_ITEMS: usize = 3;
/// The height of a line of text, in pixels.
const MAX_LINE_HEIGHT: i32 = 36;
/// How far edges may differ and still line up, in pixels.
const SLACK: i32 = 4;
/// A box with nothing in it that is narrower than this is a gap, and no cell.
const MIN_EMPTY_WIDTH: i32 = 16;
/// How much text may stand between two rows of one table, as the title of a group does.
const MAX_CHARS_BETWEEN_ROWS: usize = 60;

struct Row<'a> {
    cells: Vec<Node<'a>>,
    /// Whether an element holds these cells and no others.
    has_element: bool,
}

impl Structure {
    pub(super) fn find_rows(&mut self, root: Node<'_>) {
        let (mut rows, mut walk) = (Vec::new(), Walk::new(root));
        while let Some(step) = walk.next() {
            let Step::Enter(node) = step else { continue };
            let is_declared = Part::of(node) == Some(Part::Row) && !self.content(node).has_heading;
            if is_declared
                || node.tag() == "pre"
                || self.content(node).items < 2
                || self.add_rows_in(node, &mut rows)
            {
                walk.skip_inside();
            }
        }
        let runs: Vec<_> = rows.chunk_by(|above, below| self.continues(above, below)).collect();
        for run in runs {
            let start =
                (0..run.len().min(2)).find(|&first| self.has_header(&run[first..])).unwrap_or(run.len());
            for row in run[..start].iter().filter(|row| !row.has_element) {
                self.add_loose_record(&row.cells);
            }
            for (number, Row { cells, .. }) in run[start..].iter().enumerate() {
                let cell = |column| Cell { column, columns: cells.len(), is_header: number == 0 };
                self.cells.extend(cells.iter().enumerate().map(|(column, node)| (node.id, cell(column))));
            }
        }
    }

    /// Whether the boxes in an element make one line.
    pub(super) fn is_line(&self, element: Node<'_>) -> bool {
        self.boxes_in(element).is_some_and(|boxes| boxes.len() > 1 && are_side_by_side(&boxes))
    }

    /// Whether a box stands on one line with its parent's own words, as a flex container lays out a sentence.
    pub(crate) fn is_in_sentence(&self, element: Node<'_>) -> bool {
        let parent = element.rendered_parent().filter(|&parent| self.content(parent).has_running_text);
        let boxes = element.data().bounds.zip(parent.and_then(|parent| parent.data().bounds));
        boxes.is_some_and(|(own, outer)| {
            own.width < outer.width && own.height <= MAX_LINE_HEIGHT && outer.height < own.height * 3 / 2
        })
    }

    /// Says whether `element` is a row, or a grid of them.
    fn add_rows_in<'a>(&mut self, element: Node<'a>, rows: &mut Vec<Row<'a>>) -> bool {
        let Some(boxes) = self.boxes_in(element).filter(|boxes| boxes.len() > 1) else { return false };
        if !are_side_by_side(&boxes) {
            let lines: Vec<_> = boxes.chunk_by(|&left, &right| is_beside(left, right)).collect();
            let is_grid = lines[0].len() > 1
                && lines.windows(2).all(|pair| line_up(pair[0], pair[1]))
                && boxes.iter().all(|&cell| self.fits_cell(cell) && self.content(cell).items <= 1)
                && element.tag() != "dl";
            rows.extend(
                lines.iter().filter(|_| is_grid).map(|line| Row { cells: line.to_vec(), has_element: false }),
            );
            return is_grid;
        }
        if let Some(lines) = self.across_columns(&boxes) {
            self.reading_orders.insert(element.id, lines.iter().flatten().map(|cell| cell.id).collect());
            rows.extend(lines.into_iter().map(|cells| Row { cells, has_element: false }));
            return true;
        }
        let is_row = boxes.len() >= MIN_COLUMNS && boxes.iter().all(|&cell| self.fits_cell(cell));
        rows.extend(is_row.then_some(Row { cells: boxes, has_element: true }));
        is_row
    }

    /// The lines of `columns`, if one of those holds labels and another their values.
    fn across_columns<'a>(&self, columns: &[Node<'a>]) -> Option<Vec<Vec<Node<'a>>>> {
        let columns: Vec<_> = columns.iter().map(|&column| self.boxes_in(column)).collect::<Option<_>>()?;
        let count = columns[0].len();
        let is_plain = |cell: &Node<'_>| self.fits_cell(*cell) && self.content(*cell).items == 1;
        if count < 2 || columns.iter().any(|column| column.len() != count || !column.iter().all(is_plain)) {
            return None;
        }
        let texts: Vec<Vec<_>> =
            columns.iter().map(|column| column.iter().map(|&cell| text_of(cell)).collect()).collect();
        let has_column =
            |holds: fn(&str) -> bool| texts.iter().any(|column| column.iter().all(|text| holds(text)));
        let is_labelled = has_column(|text| text.ends_with([':', '：']))
            || (has_column(is_figure) && has_column(|text| !is_figure(text)));
        let lines: Vec<Vec<_>> =
            (0..count).map(|line| columns.iter().map(|column| column[line]).collect()).collect();
        (is_labelled && lines.iter().all(|line| are_side_by_side(line))).then_some(lines)
    }

    /// The children of an element that are boxes, unless it has text outside them too.
    fn boxes_in<'a>(&self, element: Node<'a>) -> Option<Vec<Node<'a>>> {
        let (mut boxes, mut waiting) = (Vec::new(), element.laid_out_children().rev().collect::<Vec<_>>());
        while let Some(child) = waiting.pop() {
            let is_empty = self.content(child).items == 0;
            match child.data().bounds {
                Some(bounds)
                    if !is_empty || (bounds.width >= MIN_EMPTY_WIDTH && !covers(bounds, element)) =>
                {
                    boxes.push(child)
                }
                _ if child.display() == Display::Contents => waiting.extend(child.laid_out_children().rev()),
                _ if is_empty => {}
                _ => return None,
            }
        }
        Some(boxes)
    }

    fn fits_cell(&self, cell: Node<'_>) -> bool {
        let Content { chars, items, controls, has_heading, is_complex, .. } = self.content(cell);
        chars <= MAX_CELL_CHARS && items <= MAX_CELL_ITEMS.max(controls) && !has_heading && !is_complex
    }

    fn continues(&self, above: &Row<'_>, below: &Row<'_>) -> bool {
        let end =
            above.cells.iter().map(|&cell| self.content(cell)).map(|cell| cell.offset + cell.chars).max();
        let between = self.content(below.cells[0]).offset.saturating_sub(end.unwrap_or(0));
        between <= MAX_CHARS_BETWEEN_ROWS && line_up(&above.cells, &below.cells)
    }

    /// A header has only words, over a column of figures or over rows that are built otherwise.
    fn has_header(&self, rows: &[Row<'_>]) -> bool {
        let [header, body @ ..] = rows else { return false };
        let texts: Vec<_> = header.cells.iter().map(|&cell| text_of(cell)).collect();
        let is_worded = texts.iter().filter(|text| !text.is_empty()).count()
            >= MIN_COLUMNS.max(texts.len() / 2)
            && texts.iter().all(|text| !is_figure(text));
        if body.is_empty() || !is_worded {
            return false;
        }
        let has_digits = |text: &str| text.contains(char::is_numeric);
        let is_over_figures = |(column, title): (usize, &String)| {
            let mut below =
                body.iter().map(|row| text_of(row.cells[column])).filter(|text| !text.is_empty()).peekable();
            !title.is_empty()
                && !has_digits(title)
                && below.peek().is_some()
                && below.all(|text| has_digits(&text))
        };
        let build = |row: &Row<'_>| {
            let parts = [row.cells[1].rendered_parent(), Some(row.cells[1])].into_iter().flatten();
            let classes: Vec<_> = parts.map(|part| part.attribute("class").map(str::to_owned)).collect();
            (classes, row.cells[1].ancestors().nth(1).map(|holder| holder.id))
        };
        let stands_out = matches!(body, [first, second, ..] if build(first) == build(second) && build(header) != build(first));
        stands_out || texts.iter().enumerate().any(is_over_figures)
    }

    fn add_loose_record(&mut self, cells: &[Node<'_>]) {
        if let [first, .., last] = cells
            && cells.iter().any(|&cell| self.content(cell).own_chars > 0)
        {
            let is_pair = cells.len() == 2 && self.is_label(*first);
            self.records.insert(first.id, Record { last: last.id, is_pair });
        }
    }
}

fn text_of(cell: Node<'_>) -> String {
    cell.text_inside(MAX_CELL_CHARS)
}

/// Whether an empty box is a layer over its parent, and not a part of it.
fn covers(bounds: Bounds, parent: Node<'_>) -> bool {
    parent.data().bounds.is_some_and(|whole| bounds.width >= whole.width - SLACK)
}

fn are_side_by_side(boxes: &[Node<'_>]) -> bool {
    boxes.windows(2).all(|pair| is_beside(pair[0], pair[1]))
}

/// In either direction of writing. An empty cell may have no height.
fn is_beside(one: Node<'_>, other: Node<'_>) -> bool {
    one.data().bounds.zip(other.data().bounds).is_some_and(|(a, b)| {
        let is_apart = a.right() <= b.x.saturating_add(SLACK) || b.right() <= a.x.saturating_add(SLACK);
        let overlap = a.bottom().min(b.bottom()).saturating_sub(a.y.max(b.y));
        is_apart && (overlap > 0 || (overlap == 0 && a.height.min(b.height) == 0))
    })
}

fn line_up(above: &[Node<'_>], below: &[Node<'_>]) -> bool {
    let is_under = |(a, b): (&Node<'_>, &Node<'_>)| {
        a.data().bounds.zip(b.data().bounds).is_some_and(|(a, b)| {
            // A scroll bar narrows the body of a table, and not its header.
            let slack = (SLACK + a.width.min(b.width) / 8).unsigned_abs();
            a.x.abs_diff(b.x) <= slack || a.right().abs_diff(b.right()) <= slack
        })
    };
    above.len() == below.len() && above.iter().zip(below).all(is_under)
}
