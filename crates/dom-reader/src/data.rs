//! Parts of a page as plain data, for a program. Nothing here is masked or scrubbed, so none of it is for a model.

use std::collections::{HashMap, HashSet};

use pagehand_sanitize::{Error, ErrorKind, Secrets};

use crate::dom::{Facts, Node};
use crate::gap::Gap;
use crate::markdown::table::Part;
use crate::visible::{Step, Walk};

/// HTML's own limit on a `colspan`. No row is wider either.
const MAX_COLUMNS: usize = 1000;
/// The most that a table may hold once its spans are filled in. A cell counts 32 bytes more than its text.
const MAX_BYTES: usize = 128 << 20;
const CELL_BYTES: usize = 32;
pub(crate) const PROMISED_ROWS: &str = "more rows, which the table does not draw now";

/// A table with its spans filled in, so that every row has a cell for every column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    /// A distinct name for each column.
    pub headers: Vec<String>,
    /// The rows of the body.
    pub rows: Vec<Vec<String>>,
    /// The rows of `<tfoot>`.
    pub footer: Vec<Vec<String>>,
    /// For each row of the body, the address of its first link, or nothing.
    pub links: Vec<String>,
}

/// A row as it was authored.
struct Row<'a> {
    group: Option<Node<'a>>,
    cells: Vec<Node<'a>>,
}

/// For each column, the cell that covers it.
type Slots<'a> = Vec<Option<Node<'a>>>;

/// What an element shows: its text, or else the value of its fields and the words of its pictures.
/// A checkbox is `true` or `false`, and a sensitive field is empty.
pub fn datum(node: Node<'_>) -> String {
    let text = node.visible_text(usize::MAX);
    if !text.is_empty() {
        return text;
    }
    let parts = node.shown_descendants().filter_map(|node| match (node.tag(), node.explicit_role()) {
        ("input", _) if matches!(node.input_type(), "checkbox" | "radio") => {
            Some(if node.is(Facts::CHECKED) { "true" } else { "false" })
        }
        (_, Some("checkbox" | "switch")) => node.attribute("aria-checked"),
        ("img", _) | (_, Some("img" | "image")) => node.attribute("aria-label").or(node.attribute("alt")),
        _ => node.value(),
    });
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The true addresses of the links that an element is or shows, each once.
pub fn raw_links(node: Node<'_>) -> Vec<String> {
    let mut seen = HashSet::new();
    let all = std::iter::once(node).chain(node.shown_descendants()).filter_map(Node::destination);
    all.filter(|url| seen.insert(*url)).map(str::to_owned).collect()
}

/// The address of the first link in these elements that leads to a page, or nothing.
pub(crate) fn first_link(nodes: &[Node<'_>]) -> String {
    let all = nodes.iter().flat_map(|&node| std::iter::once(node).chain(node.shown_descendants()));
    all.filter_map(Node::destination).find(|url| url.starts_with("http")).unwrap_or_default().to_owned()
}

/// The outermost tables that an element is or shows.
pub fn tables_in(node: Node<'_>) -> Vec<Node<'_>> {
    let is_table = |node| Part::of(node) == Some(Part::Table);
    node.descendants(|node| !is_table(node)).filter(|&node| is_table(node) && node.is_shown()).collect()
}

/// What could not be read in a table: its own gaps, and the rows that `aria-rowcount` promises and it does not draw.
pub fn gaps_of(table: Node<'_>) -> Vec<Gap> {
    let secrets = Secrets::none();
    let inside = table.shown_descendants().filter_map(|node| node.gap(&secrets));
    let mut gaps: Vec<_> = inside.chain(table.dom.limit_gaps(&secrets)).collect();
    let promised = table.integer("aria-rowcount").and_then(|count| usize::try_from(count).ok());
    let missing = promised.unwrap_or(0).saturating_sub(authored_rows(table).len());
    if missing > 0 && !gaps.iter().any(Gap::is_undrawn) {
        gaps.push(Gap::new(format!("{missing} {PROMISED_ROWS}")));
    }
    gaps
}

impl Grid {
    /// The rows that an HTML or ARIA table shows.
    pub fn of(table: Node<'_>) -> Result<Self, Error> {
        let rows = authored_rows(table);
        let header_rows = count_header_rows(&rows);
        let slots = place(&rows)?;
        // A last cell often spans far more columns than there are, to be sure of them all.
        let last_start = |row: &Slots<'_>| {
            (0..row.len())
                .rfind(|&column| row[column].is_some() && (column == 0 || row[column - 1] != row[column]))
        };
        let width = slots.iter().filter_map(last_start).max().map_or(0, |column| column + 1);

        let (mut texts, mut bytes, mut filled) = (HashMap::new(), 0, Vec::new());
        for row in &slots {
            let mut cells = Vec::with_capacity(width);
            for column in 0..width {
                let cell = row.get(column).copied().flatten();
                let text = cell.map_or("", |cell| texts.entry(cell.id).or_insert_with(|| datum(cell)));
                bytes += text.len() + CELL_BYTES;
                if bytes > MAX_BYTES {
                    return Err(too_large());
                }
                cells.push(text.to_owned());
            }
            filled.push(cells);
        }

        let mut grid = Self { headers: column_names(&filled[..header_rows], width), ..Self::default() };
        for (row, cells) in rows.iter().zip(&filled).skip(header_rows) {
            let repeats_header = row.is_all_headers() && filled[..header_rows].contains(cells);
            if repeats_header {
                continue;
            }
            if row.is_in("tfoot") {
                grid.footer.push(cells.clone());
            } else {
                grid.rows.push(cells.clone());
                grid.links.push(first_link(&row.cells));
            }
        }
        Ok(grid)
    }
}

impl Row<'_> {
    fn is_in(&self, tag: &str) -> bool {
        self.group.is_some_and(|group| group.tag() == tag)
    }

    /// Empty cells do not count, since the corner of a header is often a plain one.
    fn is_all_headers(&self) -> bool {
        let is_header = |cell: &Node<'_>| match cell.explicit_role() {
            Some(role) => role == "columnheader",
            None => cell.tag() == "th" && cell.attribute("scope") != Some("row"),
        };
        self.cells.iter().any(is_header)
            && self.cells.iter().all(|cell| is_header(cell) || datum(*cell).is_empty())
    }
}

fn authored_rows(table: Node<'_>) -> Vec<Row<'_>> {
    let (mut rows, mut group, mut walk) = (Vec::<Row<'_>>::new(), None, Walk::new(table));
    while let Some(step) = walk.next() {
        match step {
            Step::Leave(node) => group = group.filter(|&group| group != node),
            Step::Enter(node) if node.is_unpainted() => walk.skip_inside(),
            Step::Enter(node) => match Part::of(node) {
                Some(Part::RowGroup) => group = Some(node),
                Some(Part::Row) if node.is(Facts::INVISIBLE) => walk.skip_inside(),
                Some(Part::Row) => rows.push(Row { group, cells: Vec::new() }),
                Some(Part::Cell) => {
                    if let Some(row) = rows.last_mut() {
                        row.cells.push(node);
                    }
                    walk.skip_inside();
                }
                // An ARIA grid may lay its rows out with tables, which are then no tables of their own.
                Some(Part::Table) | None => {}
            },
        }
    }
    rows.retain(|row| !row.cells.is_empty());
    rows
}

/// The rows of `<thead>`, or else the first rows that hold only headers.
fn count_header_rows(rows: &[Row<'_>]) -> usize {
    let in_head = rows.iter().take_while(|row| row.is_in("thead")).count();
    // Below the header, a row of one header cell is the title of a section.
    let is_header = |(index, row): &(usize, &Row<'_>)| {
        row.is_all_headers() && row.group == rows[0].group && (*index == 0 || row.cells.len() > 1)
    };
    if in_head > 0 { in_head } else { rows.iter().enumerate().take_while(is_header).count() }
}

/// Gives each cell its columns, as HTML's table model does. A span ends with its row group.
fn place<'a>(rows: &[Row<'a>]) -> Result<Vec<Slots<'a>>, Error> {
    let span = |cell: Node<'_>, html, aria| {
        cell.integer(html).or(cell.integer(aria)).and_then(|n| usize::try_from(n).ok())
    };
    // For each column, its cell and how many rows from this one on that covers.
    let mut covering: Vec<Option<(Node<'a>, usize)>> = Vec::new();
    let (mut placed, mut slots) = (Vec::with_capacity(rows.len()), 0);
    for (index, row) in rows.iter().enumerate() {
        if index > 0 && rows[index - 1].group != row.group {
            covering.clear();
        }
        let mut column = 0;
        for &cell in &row.cells {
            let declared =
                cell.integer("aria-colindex").and_then(|index| usize::try_from(index).ok()?.checked_sub(1));
            column = column.max(declared.unwrap_or(0));
            while covering.get(column).is_some_and(Option::is_some) {
                column += 1;
            }
            if column >= MAX_COLUMNS {
                let message = format!("The table has more than {MAX_COLUMNS} columns.");
                return Err(Error::new(ErrorKind::InvalidInput, message));
            }
            let end = (column + span(cell, "colspan", "aria-colspan").unwrap_or(1).max(1)).min(MAX_COLUMNS);
            let height = match span(cell, "rowspan", "aria-rowspan") {
                Some(0) => usize::MAX,
                height => height.unwrap_or(1),
            };
            covering.resize(covering.len().max(end), None);
            covering[column..end].fill(Some((cell, height)));
            column = end;
        }
        while covering.pop_if(|slot| slot.is_none()).is_some() {}
        slots += covering.len();
        if slots > MAX_BYTES / CELL_BYTES {
            return Err(too_large());
        }
        placed.push(covering.iter().map(|slot| slot.map(|(cell, _)| cell)).collect());
        for slot in &mut covering {
            *slot = slot.filter(|&(_, height)| height > 1).map(|(cell, height)| (cell, height - 1));
        }
    }
    Ok(placed)
}

/// The headers above each column, joined by ` / `. A column with none has its number, and a repeat ` (2)`.
pub(crate) fn column_names(header_rows: &[Vec<String>], width: usize) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |column: usize| {
        let mut parts: Vec<_> =
            header_rows.iter().map(|row| row[column].as_str()).filter(|part| !part.is_empty()).collect();
        parts.dedup();
        let plain = if parts.is_empty() { (column + 1).to_string() } else { parts.join(" / ") };
        let (mut name, mut number) = (plain.clone(), 1);
        while !taken.insert(name.clone()) {
            number += 1;
            name = format!("{plain} ({number})");
        }
        name
    };
    (0..width).map(name).collect()
}

fn too_large() -> Error {
    Error::new(ErrorKind::InvalidInput, "The table holds more than 128 MiB once its spans are filled in.")
}

#[cfg(all(test, feature = "html"))]
mod tests {
    use super::*;
    use crate::Dom;

    fn grid(html: &str) -> Result<Grid, Error> {
        let dom = Dom::from_html(html.as_bytes(), None)?;
        Grid::of(tables_in(dom.root())[0])
    }

    fn lines(html: &str) -> Vec<String> {
        let Grid { headers, rows, footer, .. } = grid(html).unwrap();
        let footer = footer.iter().map(|row| format!("footer {}", row.join("|")));
        [headers].iter().chain(&rows).map(|row| row.join("|")).chain(footer).collect()
    }

    #[test]
    fn a_span_fills_every_cell_that_it_covers() {
        let html = "<table><thead><tr><th rowspan=2>Item<th colspan=2>Price<tr><th>Net<th>Gross\
            <tbody><tr><td rowspan=0>Tea<td>1<td>2<tr><td colspan=99>free<tbody><tr><td>Jam<td>3\
            <tfoot><tr><th>Sum<td>4<td>2</table>";
        let wanted =
            ["Item|Price / Net|Price / Gross", "Tea|1|2", "Tea|free|free", "Jam|3|", "footer Sum|4|2"];
        assert_eq!(lines(html), wanted);
    }

    #[test]
    fn every_column_gets_a_name_of_its_own_and_no_data_is_taken_for_one() {
        assert_eq!(
            lines("<table><tr><td><th>A<th>A<tr><th colspan=3>Fruit<tr><td><th>A<th>A"),
            ["1|A|A (2)", "Fruit|Fruit|Fruit"]
        );
        assert_eq!(lines("<table><tr><th>Name<td>Ada<tr><th>Born<td>1815"), ["1|2", "Name|Ada", "Born|1815"]);
    }

    #[test]
    fn an_aria_grid_keeps_its_column_numbers_and_hidden_rows_stay_out() {
        let html = "<div role=grid><div role=row><b role=columnheader>A</b><b role=columnheader>B</b></div>\
            <div role=row><i role=gridcell aria-colindex=2><img alt=Paid></i></div>\
            <div role=row hidden><i role=gridcell>no</i></div>\
            <div role=row><i role=gridcell aria-colspan=2><input type=checkbox checked></i></div></div>";
        assert_eq!(lines(html), ["A|B", "|Paid", "true|true"]);
    }

    #[test]
    fn a_table_inside_a_cell_is_that_cells_text() {
        assert_eq!(lines("<table><tr><th>A<tr><td><table><tr><td>x<td>y</table></table>"), ["A", "x y"]);
    }

    #[test]
    fn spans_cannot_make_a_small_page_a_huge_table() {
        let error = grid(&format!("<table>{}", "<tr><td colspan=999>a<td>b".repeat(5000))).unwrap_err();
        assert!(error.message().contains("128 MiB"), "{error}");
        assert!(grid("<table><tr><td colspan=1000>a<td>b").unwrap_err().message().contains("1000 columns"));
    }
}
