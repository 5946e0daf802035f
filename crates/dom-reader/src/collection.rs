//! The rows of a table or of a list of like cards, gathered from one view or from many.

mod find;

use std::collections::HashMap;
use std::sync::Arc;

use crate::data::{Grid, PROMISED_ROWS, column_names};
use crate::gap::Gap;

/// Longer overlaps are found only if they are exact.
const MAX_INEXACT_OVERLAP: usize = 300;

/// One row or card. Its text is raw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Each cell under its header, or in a card under the path that leads to it.
    cells: Vec<(Arc<str>, String)>,
    link: String,
}

/// Like records, in their order on screen.
#[derive(Clone, Debug, Default)]
pub struct Collection {
    /// The rows or cards.
    pub records: Vec<Record>,
    /// What could not be read among them.
    pub gaps: Vec<Gap>,
    /// How many other tables stand beside it.
    pub other_tables: usize,
    /// A table's headers. Cards have none.
    headers: Vec<String>,
    footer: Vec<Vec<String>>,
    /// What finds the same collection in a later view.
    shape: u64,
}

/// How a view of a list follows the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overlap {
    /// How many records end the earlier view and begin the later.
    pub count: usize,
    /// Whether the records repeat so that another count fits as well.
    pub is_doubtful: bool,
}

impl Overlap {
    /// `None` if the views share nothing. A few records may have changed between them.
    pub fn of(earlier: &[Record], later: &[Record]) -> Option<Self> {
        let most = earlier.len().min(later.len());
        let pairs = |count: usize| earlier[earlier.len() - count..].iter().zip(later);
        let mut exact = (1..=most).rev().filter(|&count| pairs(count).all(|(a, b)| a == b));
        if let Some(count) = exact.next() {
            let is_doubtful = exact.next().is_some_and(|other| other > 2 && 2 * other >= count);
            return Some(Self { count, is_doubtful });
        }
        let is_close = |&count: &usize| 10 * pairs(count).filter(|(a, b)| a == b).count() >= 7 * count;
        let count = (1..=most.min(MAX_INEXACT_OVERLAP)).rev().find(is_close)?;
        Some(Self { count, is_doubtful: false })
    }
}

impl Record {
    /// The longest text among its cells.
    pub fn longest_text(&self) -> &str {
        self.cells.iter().map(|(_, text)| text.as_str()).max_by_key(|text| text.len()).unwrap_or_default()
    }
}

impl Collection {
    /// Whether the page has more records than it draws.
    pub fn is_partly_drawn(&self) -> bool {
        self.gaps.iter().any(is_about_rows)
    }

    /// Adds a later view, whose first records take the place of the last `overlap`.
    pub fn extend(&mut self, later: &Self, overlap: usize) {
        self.records.truncate(self.records.len().saturating_sub(overlap));
        self.records.extend_from_slice(&later.records);
        self.footer.clone_from(&later.footer);
        for gap in &later.gaps {
            let is_known = self.gaps.contains(gap) || (is_about_rows(gap) && self.is_partly_drawn());
            if !is_known {
                self.gaps.push(gap.clone());
            }
        }
    }

    /// Takes back the gaps for rows that were not drawn, since they have all been reached.
    pub fn mark_reached(&mut self) {
        self.gaps.retain(|gap| !is_about_rows(gap));
    }

    /// Declares something that was not read.
    pub fn declare(&mut self, reason: &str) {
        let gap = Gap::new(reason);
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    /// The records as one table. Parts of a card that vary in number, such as labels, share a cell.
    pub fn grid(&self) -> Grid {
        // Each column's place, and how many parts each record that has any has there.
        let mut places: HashMap<&str, (usize, Option<usize>)> = self
            .headers
            .iter()
            .enumerate()
            .map(|(place, header)| (header.as_str(), (place, Some(1))))
            .collect();
        let mut keys: Vec<&str> = self.headers.iter().map(String::as_str).collect();
        let mut grouped = Vec::with_capacity(self.records.len());
        for record in &self.records {
            let mut parts: HashMap<&str, Vec<&str>> = HashMap::new();
            record.cells.iter().for_each(|(key, text)| parts.entry(key).or_default().push(text));
            for (key, _) in &record.cells {
                let count = Some(parts[&**key].len());
                let known = places.entry(key).or_insert_with(|| {
                    keys.push(key);
                    (keys.len() - 1, count)
                });
                known.1 = known.1.filter(|_| known.1 == count);
            }
            grouped.push(parts);
        }
        // Cards that are all built otherwise would make a column of each part.
        let (own, rest) = keys.split_at(keys.len().min(self.headers.len().max(find::MAX_CARD_COLUMNS)));
        let row = |parts: &HashMap<&str, Vec<&str>>| {
            let mut cells = Vec::new();
            for key in own {
                let texts = parts.get(key).map_or(&[][..], Vec::as_slice);
                match places[key].1 {
                    Some(count) => {
                        cells.extend((0..count).map(|at| texts.get(at).copied().unwrap_or("").to_owned()))
                    }
                    None => cells.push(texts.join(", ")),
                }
            }
            if !rest.is_empty() {
                let mut others: Vec<_> =
                    parts.iter().filter(|(key, _)| places[**key].0 >= own.len()).collect();
                others.sort_by_key(|(key, _)| places[**key].0);
                cells.push(others.iter().map(|(_, texts)| texts.join(", ")).collect::<Vec<_>>().join(", "));
            }
            cells
        };
        let mut rows: Vec<_> = grouped.iter().map(row).collect();
        let titles = if self.headers.is_empty() {
            take_labels(&mut rows)
        } else {
            own.iter().map(|&key| key.to_owned()).chain(rest.first().map(|_| String::new())).collect()
        };
        let width = titles.len();
        let mut footer = self.footer.clone();
        rows.iter_mut().chain(&mut footer).for_each(|row| row.resize(width, String::new()));
        let links = self.records.iter().map(|record| record.link.clone()).collect();
        Grid { headers: column_names(&[titles], width), rows, footer, links }
    }
}

fn is_about_rows(gap: &Gap) -> bool {
    gap.is_undrawn() || gap.reason().ends_with(PROMISED_ROWS)
}

/// Makes a column that always has the same words and a colon the title of the next. Other columns get no title.
fn take_labels(rows: &mut [Vec<String>]) -> Vec<String> {
    let mut titles = vec![String::new(); rows.first().map_or(0, Vec::len)];
    for column in (0..titles.len().saturating_sub(1)).rev() {
        let first = rows[0][column].clone();
        if let Some(label) = first.strip_suffix([':', '：'])
            && titles[column + 1].is_empty()
            && rows.iter().all(|row| row[column] == first)
        {
            label.trim().clone_into(&mut titles[column + 1]);
            titles.remove(column);
            rows.iter_mut().for_each(|row| _ = row.remove(column));
        }
    }
    titles
}

#[cfg(all(test, feature = "html"))]
mod tests;
