//! The arguments of the actions that give a page's data.

use std::collections::BTreeMap;

use pagehand_sanitize::{Error, Secrets};
use serde::{Deserialize, Serialize};

use super::{Arguments, InHistory, check, targets};
use crate::action::{is_default, target};
use crate::mistake::invalid;
use crate::recording::mask;
use crate::setters::setters;
use crate::{Target, limits};

/// Reads a table, or a list of like cards, as one table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Rows {
    /// The table or the list, or anything in or around it. Default: the page's main one.
    #[serde(flatten, deserialize_with = "target::optional")]
    pub target: Option<Target>,
    /// Only the columns with these headers. `link` is the address of a row's first link.
    #[serde(default, skip_serializing_if = "is_default")]
    pub columns: Vec<String>,
    /// Only rows that have, under each of these headers, these words or a value that meets a comparison such as `>30`.
    #[serde(rename = "where", default, skip_serializing_if = "is_default")]
    pub filters: BTreeMap<String, String>,
    /// Scroll through a list that draws only some of its rows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all: bool,
    /// Click this to go to the next page, until there is none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub next: Option<Target>,
    /// How many rows to skip.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: usize,
}

impl Rows {
    /// The rows that the page's main table or list shows.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps only the rows that meet `condition` under `header`: whole words, or a comparison such as `>30`, `>10 <60`,
    /// `=Open` or `!=Open`. A row must meet every filter, those with the same header too. In JSON this is `where`.
    #[must_use]
    pub fn filter(mut self, header: impl Into<String>, condition: impl Into<String>) -> Self {
        let condition = condition.into();
        let add_line = |earlier: &mut String| *earlier = format!("{earlier}\n{condition}");
        self.filters.entry(header.into()).and_modify(add_line).or_insert(condition);
        self
    }

    setters! {
        target: impl Into<Target> => Some(target.into()),
        columns: impl IntoIterator<Item = impl Into<String>> => columns.into_iter().map(Into::into).collect(),
        all: bool,
        next: impl Into<Target> => Some(next.into()),
        offset: usize,
    }
}

impl Arguments for Rows {
    targets!(target, next);

    fn validate(&self) -> Result<(), Error> {
        if self.columns.len().max(self.filters.len()) > limits::LIST_ITEMS {
            return Err(invalid(format!("columns and where have {} items at most.", limits::LIST_ITEMS)));
        }
        self.columns
            .iter()
            .chain(self.filters.keys())
            .try_for_each(|header| check::required_text("A header", header))?;
        self.filters.values().try_for_each(|words| check::required_text("A condition in where", words))
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        for words in self.columns.iter_mut().chain(self.filters.values_mut()) {
            mask(words, secrets);
        }
        // A step reads all of the rows at once, so only the first call is kept.
        if self.offset > 0 { InHistory::Omitted } else { InHistory::Kept }
    }
}

/// Lists, searches or reads the data that the page has fetched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Responses {
    /// Say which responses hold these words, and where.
    #[serde(default, skip_serializing_if = "is_default")]
    pub find: Option<String>,
    /// Read the response with this number in the list.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(test, schemars(range(max = u32::MAX)))]
    pub id: Option<u32>,
    /// Read only the part at this JSON pointer, such as `/weeks/3`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub path: Option<String>,
    /// How many lines to skip.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: usize,
}

impl Responses {
    /// Lists the responses.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        find: impl Into<String> => Some(find.into()),
        id: u32 => Some(id),
        path: impl Into<String> => Some(path.into()),
        offset: usize,
    }
}

impl Arguments for Responses {
    targets!();

    fn validate(&self) -> Result<(), Error> {
        if self.path.is_some() && self.id.is_none() {
            return Err(invalid("path needs the id of a response."));
        }
        check::optional_text("find", &self.find)?;
        check::optional_text("path", &self.path)
    }

    fn address(&self) -> Option<&str> {
        None
    }

    fn mask_for_history(&mut self, secrets: &Secrets) -> InHistory {
        for words in [&mut self.find, &mut self.path].into_iter().flatten() {
            mask(words, secrets);
        }
        // On another day, another response has that number.
        if self.offset > 0 || self.id.is_some() { InHistory::Omitted } else { InHistory::Kept }
    }
}
