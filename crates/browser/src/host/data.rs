//! Tables and elements as data. Their text is the page's, with nothing masked.

use std::collections::{BTreeMap, HashMap};

use pagehand_dom_reader::internal::{Grid, datum, gaps_of, raw_links, tables_in};
use pagehand_dom_reader::{Gap, Node};
use pagehand_sanitize::{Error, ErrorKind, Secrets, Untrusted};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cells::Row;
use crate::driver::data::Found;

/// A table as it is shown. A cell that spans others fills each of them, so every row is as long as the headers.
///
/// A cell is its visible text. One with none gives its fields' values, its pictures' words, or `true` or `false`
/// for a checkbox.
#[derive(Clone, Debug)]
pub struct Table {
    grid: Grid,
    gaps: Vec<Gap>,
}

/// An element that a selector matched. As JSON it has `text`, `links`, `attributes` and `shown`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Match {
    text: String,
    links: Vec<String>,
    attributes: BTreeMap<String, String>,
    shown: bool,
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

    pub(super) fn among(found: &[Found]) -> Result<Self, Error> {
        let mut tables: Vec<Node<'_>> = Vec::new();
        for table in found.iter().flat_map(|found| found.dom.subjects()).flat_map(tables_in) {
            if !tables.contains(&table) {
                tables.push(table);
            }
        }
        match tables[..] {
            [table] => Ok(Self { grid: Grid::of(table)?, gaps: gaps_of(table) }),
            [] => Err(Error::new(ErrorKind::NotFound, "The selector finds no table that is shown.")),
            _ => Err(Error::new(
                ErrorKind::Ambiguous,
                format!("The selector finds {} tables. Narrow it to one.", tables.len()),
            )),
        }
    }
}

impl Match {
    /// What it shows, as a [table's](Table) cell does. One that is not shown has none.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The absolute addresses of the links that it is or shows.
    pub fn links(&self) -> &[String] {
        &self.links
    }

    /// An attribute as it is written, if it was asked for and the element has it.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str)
    }

    /// Whether a person can see it, scrolling if need be.
    pub fn is_shown(&self) -> bool {
        self.shown
    }

    pub(super) fn all(found: &Found, names: &[String]) -> Vec<Self> {
        let nodes: HashMap<_, _> =
            found.dom.subjects().filter_map(|node| Some((node.key()?, node))).collect();
        let one = |(key, values): &(_, Vec<Option<String>>)| {
            let node = nodes.get(key).copied();
            Self {
                text: node.map(datum).unwrap_or_default(),
                links: node.map(raw_links).unwrap_or_default(),
                attributes: names
                    .iter()
                    .zip(values)
                    .filter_map(|(name, value)| Some((name.clone(), value.clone()?)))
                    .collect(),
                shown: node.is_some_and(Node::is_shown),
            }
        };
        found.matches.iter().map(one).collect()
    }
}
