//! Tables as data.

use std::ops::Deref;

use pagehand_dom_reader::Gap;
use pagehand_dom_reader::internal::Grid;
use pagehand_procedures as action;
use pagehand_procedures::internal::{LINK_COLUMN, column_named, filter_rows};
use pagehand_sanitize::internal::scrub_line;
use pagehand_sanitize::{Error, ErrorKind, Secrets, Untrusted, clean_url};
use serde::de::DeserializeOwned;

use super::PageInfo;
use super::cells::Row;
use super::paging::Paging;

/// A table as it is shown. A cell that spans others fills each of them, so every row is as long as the headers.
///
/// A cell is its visible text. One with none gives its fields' values, its pictures' words, or `true` or `false`
/// for a checkbox.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) grid: Grid,
    pub(crate) gaps: Vec<Gap>,
}

/// The rows of a table or of a list of cards, with secrets masked. It has the methods of its [`Table`].
///
/// ```no_run
/// # async fn late(session: pagehand::Session) -> Result<(), pagehand::Error> {
/// let rows = session.rows().filter("Days", ">30").columns(["No", "Days"]).await?;
/// let late: Vec<(String, u32)> = rows.deserialize()?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Rows {
    pub(crate) page: PageInfo,
    pub(crate) table: Table,
    pub(crate) remark: String,
    pub(super) paging: Paging,
    pub(super) text: String,
}

impl Table {
    /// A distinct name for each column. Headers above one another are joined by ` / `, a repeat ends in ` (2)`,
    /// and a column with no header has its number, from 1.
    pub fn headers(&self) -> &[String] {
        &self.grid.headers
    }

    /// The rows of the body.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.grid.rows
    }

    /// The rows of `<tfoot>`, such as totals.
    pub fn footer(&self) -> &[Vec<String>] {
        &self.grid.footer
    }

    /// What in it could not be read, such as rows that the page draws only when they are scrolled to.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// Each row of the body as a `T`: a struct or a map by the headers, or a tuple or a list by position.
    ///
    /// A cell can be text, a number, `true` or `false`, or a variant's name, and an empty one is `None`. A number
    /// has no unit and no separator of thousands, whose meaning depends on the language: take those as text.
    ///
    /// # Errors
    ///
    /// `InvalidInput`, which names the row and the column that do not fit.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<Vec<T>, Error> {
        let row = |(index, cells): (usize, &Vec<String>)| {
            T::deserialize(Row { headers: self.headers(), cells }).map_err(|error| {
                let said = format!("{error}. The columns are: {}", self.headers().join(", "));
                let message =
                    format!("Row {} of the table does not fit {}:", index + 1, std::any::type_name::<T>());
                Error::new(ErrorKind::InvalidInput, message).quoting(Untrusted::line(
                    &said,
                    1000,
                    &Secrets::none(),
                ))
            })
        };
        self.rows().iter().enumerate().map(row).collect()
    }
}

impl Deref for Rows {
    type Target = Table;

    fn deref(&self) -> &Table {
        &self.table
    }
}

impl Rows {
    /// The rows and columns of a raw table that `wanted` asks for.
    pub(crate) fn chosen(
        page: PageInfo,
        Table { mut grid, gaps }: Table,
        wanted: &action::Rows,
        decimal_mark: Option<char>,
        secrets: &Secrets,
    ) -> Result<Self, Error> {
        // Cells are masked first, or a filter could tell a secret.
        let cells = grid.rows.iter_mut().chain(&mut grid.footer).chain([&mut grid.headers]).flatten();
        mask_cells(cells.collect(), secrets);
        let (width, count) = (grid.headers.len(), grid.rows.len());
        let has_own_links = grid.headers.iter().any(|header| header == LINK_COLUMN);
        grid.headers.extend((!has_own_links).then(|| LINK_COLUMN.to_owned()));
        for (row, link) in grid.rows.iter_mut().zip(&grid.links) {
            row.push(if link.is_empty() { String::new() } else { clean_url(link, secrets) });
        }
        let unjudged = filter_rows(&grid.headers, &mut grid.rows, &wanted.filters, decimal_mark)?;
        let columns: Vec<_> = if wanted.columns.is_empty() {
            (0..width).collect()
        } else {
            wanted.columns.iter().map(|name| column_named(&grid.headers, name)).collect::<Result<_, _>>()?
        };
        let pick =
            |row: &Vec<String>| columns.iter().map(|&at| row.get(at).cloned().unwrap_or_default()).collect();
        let grid = Grid {
            headers: pick(&grid.headers),
            rows: grid.rows.iter().map(pick).collect(),
            footer: grid.footer.iter().filter(|_| wanted.filters.is_empty()).map(pick).collect(),
            links: grid.rows.iter().map(|row| row[width].clone()).collect(),
        };
        let mut remark = match wanted.filters.is_empty() {
            true => format!("Rows: {count}."),
            false => format!("Rows: {} of {count}.", grid.rows.len()),
        };
        if unjudged > 0 {
            remark += &format!(" {unjudged} were left out only since a cell could not be compared.");
        }
        Ok(Self { page, table: Table { grid, gaps }, remark, paging: Paging::default(), text: String::new() })
    }

    /// As many rows from `offset` on as fit in `budget` characters.
    pub(crate) fn cut(mut self, offset: usize, budget: usize, secrets: &Secrets) -> Self {
        let Table { grid, gaps } = &mut self.table;
        let rows = std::mem::take(&mut grid.rows).into_iter().zip(std::mem::take(&mut grid.links)).collect();
        let (rows, paging) =
            Paging::cut(rows, offset, budget, |(row, _): &(Vec<_>, _)| line(row).chars().count());
        (grid.rows, grid.links) = rows.into_iter().unzip();
        grid.footer.retain(|_| paging.next_offset.is_none());
        let lines = [&grid.headers].into_iter().chain(&grid.rows).map(|row| line(row));
        let footer = grid.footer.iter().map(|row| format!("footer: {}", line(row)));
        let gaps = gaps.iter().take(12).map(|gap| secrets.mask(&gap.to_string()).into_owned());
        self.text = lines.chain(footer).chain(gaps).collect::<Vec<_>>().join("\n");
        secrets.blank_across_lines(&mut self.text);
        Self { paging, ..self }
    }

    /// The headers and the rows, with the column of links.
    pub(crate) fn with_links(&self) -> (Vec<String>, Vec<Vec<String>>) {
        let Grid { mut headers, mut rows, links, .. } = self.table.grid.clone();
        if !headers.iter().any(|header| header == LINK_COLUMN) {
            headers.push(LINK_COLUMN.to_owned());
            rows.iter_mut().zip(links).for_each(|(row, link)| row.push(link));
        }
        (headers, rows)
    }

    /// How many rows pass the filters.
    pub fn total(&self) -> usize {
        self.paging.total
    }

    /// Where the next rows start. Only a model's call is cut.
    pub fn next_offset(&self) -> Option<usize> {
        self.paging.next_offset
    }
}

/// Masks the secrets in each cell, and those that are spread over several.
fn mask_cells(cells: Vec<&mut String>, secrets: &Secrets) {
    let lines: Vec<_> = cells.iter().map(|cell| scrub_line(cell, usize::MAX, secrets)).collect();
    let mut all = lines.join("\n");
    secrets.blank_across_lines(&mut all);
    for (cell, line) in cells.into_iter().zip(all.split('\n')) {
        line.clone_into(cell);
    }
}

fn line(cells: &[String]) -> String {
    cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | ")
}
