//! Makes lines, paragraphs and tables of a page's glyphs.
//!
//! Lines keep the order in which they were drawn, since that follows the columns of an article. Within a line, and
//! across the cells of a table, only the place counts.

use std::collections::BTreeMap;

use super::words::{Piece, text_of};

/// In ems: what is this far above or below is on another line, and this far in another paragraph.
const LINE_GAP: f64 = 0.6;
const PARAGRAPH_GAP: f64 = 1.7;
/// The least room between two cells, and the most between two rows of one table.
const CELL_GAP: f64 = 1.2;
const ROW_GAP: f64 = 4.0;
/// So many lines under each other, with so many glyphs each, are a column of prose.
const MIN_PROSE_LINES: usize = 4;
const MIN_PROSE_GLYPHS: usize = 20;
const MAX_COLUMNS: usize = 40;
/// How many lines at its height a span may join.
const MAX_CANDIDATES: usize = 16;

#[derive(Debug, PartialEq)]
pub(super) enum Block {
    Paragraph(String),
    Table(Vec<Vec<String>>),
    /// What could not be read.
    Unread(&'static str),
}

/// Glyphs that were drawn side by side. It is never empty.
type Span = Vec<Piece>;

struct Line {
    /// The place of its first span, as wide as all of them.
    place: Piece,
    spans: Vec<Span>,
    is_prose: bool,
}

struct Cell {
    start: f64,
    end: f64,
    text: String,
}

/// A line whose words have been put together.
struct Row {
    place: Piece,
    cells: Vec<Cell>,
}

pub(super) fn lay_out(pieces: Vec<Piece>) -> Vec<Block> {
    let rows: Vec<_> = lines_of(spans_of(pieces)).into_iter().map(row_of).collect();
    let (mut blocks, mut rest, mut last) = (Vec::new(), &rows[..], None::<&Row>);
    while let Some(row) = rest.first() {
        let run = &rest[..table_length(rest)];
        if let Some(table) = table_of(run) {
            blocks.push(Block::Table(table));
        } else {
            for row in run {
                let text = row.cells.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(" ");
                let goes_on = last
                    .replace(row)
                    .is_some_and(|last| distance(&last.place, &row.place).abs() <= PARAGRAPH_GAP);
                match blocks.last_mut() {
                    Some(Block::Paragraph(paragraph)) if goes_on => paragraph.extend(["\n", &text]),
                    _ => blocks.push(Block::Paragraph(text)),
                }
            }
        }
        (rest, last) = (&rest[run.len()..], run.last().or(Some(row)));
    }
    blocks
}

/// How far `later` stands below `earlier`, in ems.
fn distance(earlier: &Piece, later: &Piece) -> f64 {
    if earlier.angle == later.angle {
        (earlier.baseline - later.baseline) / earlier.size.max(later.size)
    } else {
        f64::INFINITY
    }
}

fn place_of(span: &Span) -> Piece {
    Piece { end: span.iter().map(|piece| piece.end).fold(f64::MIN, f64::max), ..span[0].clone() }
}

fn spans_of(pieces: Vec<Piece>) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for piece in pieces {
        let is_space = piece.text.trim().is_empty();
        let follows = |last: &Piece| {
            // An accent steps back, and has no width.
            let back =
                if piece.end - piece.start < 0.05 * piece.size { piece.size } else { 0.1 * piece.size };
            let is_second_space = is_space && last.text.trim().is_empty();
            distance(last, &piece).abs() <= LINE_GAP
                && !is_second_space
                && (last.start - back..=last.end + 0.3 * piece.size).contains(&piece.start)
        };
        match spans.last_mut() {
            Some(span) if span.last().is_some_and(follows) => span.push(piece),
            _ if is_space => {}
            _ => spans.push(vec![piece]),
        }
    }
    spans
}

fn lines_of(spans: Vec<Span>) -> Vec<Line> {
    // First each stretch of a line that was drawn at once.
    let mut drawn: Vec<Line> = Vec::new();
    for span in spans {
        let line = Line { place: place_of(&span), spans: vec![span], is_prose: false };
        match drawn.last_mut() {
            Some(last) if distance(&last.place, &line.place).abs() <= LINE_GAP => last.join(line),
            _ => drawn.push(line),
        }
    }
    let is_under = |a: &Line, b: &Line| {
        (0.0..ROW_GAP).contains(&distance(&a.place, &b.place))
            && a.place.start < b.place.end
            && b.place.start < a.place.end
    };
    for column in drawn.chunk_by_mut(is_under) {
        let glyphs: usize = column.iter().flat_map(|line| &line.spans).map(Vec::len).sum();
        let is_prose = column.len() >= MIN_PROSE_LINES && glyphs >= MIN_PROSE_GLYPHS * column.len();
        column.iter_mut().for_each(|line| line.is_prose = is_prose);
    }

    let (mut lines, mut by_height) = (Vec::<Line>::new(), BTreeMap::new());
    for line in drawn {
        let Piece { angle, start, end, baseline, size, .. } = line.place;
        let key = |height: f64, number| (angle, height as i64, number);
        let near = by_height.range(key(baseline - size, 0)..=key(baseline + size, usize::MAX));
        let earlier = near.take(MAX_CANDIDATES).map(|(_, &number)| number).find(|&number: &usize| {
            let Line { place, is_prose, .. } = &lines[number];
            let touches = start < place.end + LINE_GAP * size && place.start < end + LINE_GAP * size;
            let shift = (place.baseline - baseline).abs() / size.min(place.size);
            (touches && shift <= LINE_GAP) || (shift <= LINE_GAP / 2.0 && !is_prose && !line.is_prose)
        });
        match earlier {
            Some(number) => lines[number].join(line),
            None => {
                by_height.insert(key(baseline, lines.len()), lines.len());
                lines.push(line);
            }
        }
    }
    lines
}

impl Line {
    fn join(&mut self, other: Self) {
        self.place.start = self.place.start.min(other.place.start);
        self.place.end = self.place.end.max(other.place.end);
        self.spans.extend(other.spans);
    }
}

fn row_of(Line { place, mut spans, .. }: Line) -> Row {
    spans.sort_by(|a, b| a[0].start.total_cmp(&b[0].start));
    // Bold is sometimes the same words twice.
    spans.dedup_by(|b, a| {
        b[0].start - a[0].start < 0.1 * a[0].size
            && a.iter().map(|piece| &piece.text).eq(b.iter().map(|piece| &piece.text))
    });
    let mut groups: Vec<(f64, Vec<Piece>)> = Vec::new();
    for span in spans {
        let Piece { start, end, size, .. } = place_of(&span);
        match groups.last_mut() {
            Some((reach, pieces)) if start - *reach < CELL_GAP * size => {
                // Words that lie over others are no part of them.
                if start < *reach - size / 2.0 {
                    pieces.push(Piece { text: " ".to_owned(), ..span[0].clone() });
                }
                *reach = reach.max(end);
                pieces.extend(span);
            }
            _ => groups.push((end, span)),
        }
    }
    let cell =
        |(end, pieces): (f64, Vec<Piece>)| Cell { start: pieces[0].start, end, text: text_of(&pieces) };
    Row { place, cells: groups.into_iter().map(cell).collect() }
}

/// How many of the first rows may be one table, and at least one. A row of one cell goes on with a cell above it.
fn table_length(rows: &[Row]) -> usize {
    let (mut length, mut full) = (1, &rows[0]);
    for (index, pair) in rows.windows(2).enumerate().take_while(|_| rows[0].cells.len() > 1) {
        let row = &pair[1];
        let covered =
            full.cells.iter().filter(|cell| cell.start < row.place.end && row.place.start < cell.end).count();
        if distance(&pair[0].place, &row.place).abs() > ROW_GAP
            || (row.cells.len() == 1 && (covered > 1 || index > length + 2))
        {
            break;
        }
        if row.cells.len() > 1 {
            (length, full) = (index + 2, row);
        }
    }
    length
}

/// Each cell under the column that it overlaps. A cell that spans several, as a title does, goes under the first.
fn table_of(rows: &[Row]) -> Option<Vec<Vec<String>>> {
    let mut cells: Vec<_> = rows.iter().flat_map(|row| &row.cells).collect();
    cells.sort_by(|a, b| (a.end - a.start).total_cmp(&(b.end - b.start)));
    let mut columns: Vec<(f64, f64)> = Vec::new();
    for cell in cells.into_iter().take_while(|_| rows.len() > 1) {
        let is_full = columns.len() == MAX_COLUMNS;
        let mut under = columns.iter_mut().filter(|(start, end)| cell.start <= *end && *start <= cell.end);
        match (under.next(), under.next()) {
            (Some(column), None) => *column = (column.0.min(cell.start), column.1.max(cell.end)),
            (Some(_), Some(_)) => {}
            (None, _) if is_full => return None,
            (None, _) => columns.push((cell.start, cell.end)),
        }
    }
    columns.sort_by(|a, b| a.0.total_cmp(&b.0));
    let filled = |row: &Row| {
        let mut texts = vec![Vec::new(); columns.len()];
        for cell in &row.cells {
            texts[columns.iter().position(|(_, end)| cell.start <= *end).unwrap_or(0)]
                .push(cell.text.as_str());
        }
        texts.iter().map(|texts| texts.join(" ")).collect()
    };
    (columns.len() > 1).then(|| rows.iter().map(filled).collect())
}
