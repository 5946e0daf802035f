//! Tables and elements as data. Their text is the page's, with nothing masked.

use std::collections::{BTreeMap, HashMap};

use pagehand_dom_reader::Node;
use pagehand_dom_reader::internal::{Grid, datum, gaps_of, raw_links, tables_in};
use pagehand_sanitize::{Error, ErrorKind};
use serde::Serialize;

use crate::driver::data::Found;
use crate::output::Table;

/// An element that a selector matched. As JSON it has `text`, `links`, `attributes` and `shown`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Match {
    text: String,
    links: Vec<String>,
    attributes: BTreeMap<String, String>,
    shown: bool,
}

impl Table {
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
