//! Which columns and rows of a table `columns` and `where` ask for.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use pagehand_sanitize::internal::{as_read, quoted};
use pagehand_sanitize::{Error, ErrorKind, Secrets, Untrusted};
use pagehand_snapshot::internal::{Amount, find_words};

use crate::mistake::excerpt;

/// The header of the column that has the address of each row's first link. It is there only when it is asked for.
pub const LINK_COLUMN: &str = "link";

/// The column that `name` means: the one that is called so, or else the only one whose header has those words.
///
/// # Errors
///
/// `NotFound` or `Ambiguous`, quoting the headers.
pub fn column_named(headers: &[String], name: &str) -> Result<usize, Error> {
    let words = as_read(name);
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|header| header == name, &|header| as_read(header) == words, &|header| {
            find_words(&as_read(header), &words).is_some()
        }];
    let all = |test: &dyn Fn(&str) -> bool| -> Vec<_> {
        (0..headers.len()).filter(|&column| test(&headers[column])).collect()
    };
    let (kind, count) = match tests.into_iter().map(all).find(|columns| !columns.is_empty()).as_deref() {
        Some(&[column]) => return Ok(column),
        Some(_) => (ErrorKind::Ambiguous, "Several columns are"),
        None => (ErrorKind::NotFound, "No column is"),
    };
    let listed: Vec<_> = headers.iter().map(|header| quoted(header)).collect();
    let error = Error::new(kind, format!("{count} called {}. The headers are:", excerpt(name)));
    Err(error.quoting(Untrusted::line(&listed.join(", "), 2000, &Secrets::none())))
}

/// Keeps the rows that meet every filter. Returns how many went only because a cell of theirs could not be compared.
///
/// # Errors
///
/// As [`column_named`].
pub fn filter_rows(
    headers: &[String],
    rows: &mut Vec<Vec<String>>,
    filters: &BTreeMap<String, String>,
    decimal_mark: Option<char>,
) -> Result<usize, Error> {
    let mut tests = Vec::new();
    for (header, condition) in filters {
        let column = column_named(headers, header)?;
        let cells = || rows.iter().map(|row| row[column].as_str());
        tests.extend(conditions_in(condition).map(|condition| (column, Test::of(condition, cells()))));
    }
    let mut unjudged = 0;
    rows.retain(|row| {
        let verdicts: Vec<_> =
            tests.iter().map(|(column, test)| test.is_met_by(&row[*column], decimal_mark)).collect();
        unjudged += usize::from(verdicts.contains(&None) && !verdicts.contains(&Some(false)));
        verdicts.iter().all(|verdict| *verdict == Some(true))
    });
    Ok(unjudged)
}

/// A column's conditions: one to a line, or the two ends of a range such as `>10 <60`.
fn conditions_in(text: &str) -> impl Iterator<Item = &str> {
    let split = text.lines().map(str::trim).flat_map(|line| {
        let second = line.find(" <").or_else(|| line.find(" >")).filter(|_| line.starts_with(['<', '>']));
        <[_; 2]>::from(line.split_at(second.unwrap_or(line.len())))
    });
    split.filter(|condition| !condition.is_empty())
}

enum Test {
    /// The cell has these words.
    Words(String),
    /// The cell is, or lists, just these words. Where any cell does, `Paid` is not met by `Not paid`.
    Item(String),
    Not(Box<Test>),
    Compare(&'static [Ordering], String),
}

impl Test {
    fn of<'a>(condition: &str, mut cells: impl Iterator<Item = &'a str>) -> Self {
        use Ordering::{Equal, Greater, Less};
        const OPERATORS: [(&str, &[Ordering]); 5] = [
            (">=", &[Greater, Equal]),
            ("<=", &[Less, Equal]),
            (">", &[Greater]),
            ("<", &[Less]),
            ("=", &[Equal]),
        ];

        let condition = as_read(condition);
        if let Some(words) = condition.strip_prefix("!=") {
            return Self::Not(Box::new(Self::Item(words.trim().to_owned())));
        }
        let comparison =
            OPERATORS.iter().find_map(|(sign, orders)| Some((*orders, condition.strip_prefix(sign)?.trim())));
        match comparison {
            Some((orders, operand)) => Self::Compare(orders, operand.to_owned()),
            None if cells.any(|cell| lists(&as_read(cell), &condition)) => Self::Item(condition),
            None => Self::Words(condition),
        }
    }

    /// `None` if the cell holds something of another kind than the operand.
    fn is_met_by(&self, cell: &str, decimal_mark: Option<char>) -> Option<bool> {
        let cell = as_read(cell);
        match self {
            Self::Words(words) => Some(find_words(&cell, words).is_some()),
            Self::Item(words) => {
                Some(lists(&cell, words) || compare(&cell, words, decimal_mark) == Some(Ordering::Equal))
            }
            Self::Not(test) => test.is_met_by(&cell, decimal_mark).map(|is_met| !is_met),
            Self::Compare(orders, operand) => match compare(&cell, operand, decimal_mark) {
                Some(order) => Some(orders.contains(&order)),
                None if cell.is_empty() || *orders == [Ordering::Equal] => {
                    Some(*orders == [Ordering::Equal] && cell == *operand)
                }
                None => None,
            },
        }
    }
}

fn lists(cell: &str, words: &str) -> bool {
    cell == words || cell.split(", ").any(|item| item == words)
}

/// Numbers compare by size. A date or a time compares if both are written alike, with the largest unit first.
fn compare(cell: &str, operand: &str, decimal_mark: Option<char>) -> Option<Ordering> {
    if let Some(wanted) = Amount::parse(operand) {
        let found = Amount::parse(cell).filter(|found| !wanted.has_unit() || found.has_unit_of(&wanted))?;
        return found.on_page(decimal_mark).to_f64().partial_cmp(&wanted.on_page(None).to_f64());
    }
    let shape = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "0");
    let start = cell.get(..operand.len())?;
    let is_ordered = ["0000-00", "0000/00", "00:00"].iter().any(|first| shape(operand).starts_with(first));
    (is_ordered && shape(start) == shape(operand)).then(|| start.cmp(operand))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cells that are kept, and how many could not be compared.
    fn kept(cells: &[&str], condition: &str, mark: Option<char>) -> (String, usize) {
        let mut rows: Vec<_> = cells.iter().map(|cell| vec![(*cell).to_owned()]).collect();
        let filters = [("a".to_owned(), condition.to_owned())].into();
        let unjudged = filter_rows(&["A".to_owned()], &mut rows, &filters, mark).unwrap();
        (rows.concat().join("|"), unjudged)
    }

    #[test]
    fn words_are_whole_and_a_cell_that_says_just_those_wins() {
        assert_eq!(kept(&["Paid", "Not paid", "Unpaid", "late, paid"], "paid", None).0, "Paid|late, paid");
        assert_eq!(kept(&["Fix login", "Logins", "login form"], "Login", None).0, "Fix login|login form");
        assert_eq!(kept(&["Open", "Reopened", ""], "!=open", None).0, "Reopened|");
        assert_eq!(kept(&["Open", "Open again"], "=Open", None).0, "Open");
        assert_eq!(kept(&["17", "09:17", "117"], "17", None).0, "17");
    }

    #[test]
    fn numbers_and_dates_compare_by_size_and_the_rest_is_counted() {
        assert_eq!(
            kept(&["100", "3", "$1,200.50", "", "n/a", "٤٠"], ">30", None),
            ("100|$1,200.50|٤٠".into(), 1)
        );
        assert_eq!(kept(&["1.200", "2,5"], ">=1000", Some(',')).0, "1.200");
        assert_eq!(kept(&["3 kg", "900 g"], "<5 kg", None), ("3 kg".into(), 1));
        assert_eq!(
            kept(&["2027-01-05 09:00", "2026-12-31", "5.1.2027"], ">2027-01-01", None),
            ("2027-01-05 09:00".into(), 1)
        );
        assert_eq!(kept(&["02.01.2026"], ">01.01.2027", None), (String::new(), 1));
    }

    #[test]
    fn every_condition_on_a_column_holds() {
        let stock = ["5", "20", "59", "60"];
        let twice = crate::Rows::new().filter("A", ">10").filter("A", "<60");
        for range in [&twice.filters["A"], ">10 <60", "<= 59 > 5"] {
            assert_eq!(kept(&stock, range, None), ("20|59".into(), 0), "{range}");
        }
        assert_eq!(kept(&["a < b", "a"], "=a < b", None).0, "a < b");
    }

    #[test]
    fn a_header_is_found_by_its_words_if_only_one_has_them() {
        let headers = ["Price ▲", "Net price", "No", "No (2)"].map(str::to_owned);
        let found = ["net", "no", "price", "Sum"]
            .map(|name| column_named(&headers, name).map_err(|error| error.kind()));
        assert_eq!(found, [Ok(1), Ok(2), Err(ErrorKind::Ambiguous), Err(ErrorKind::NotFound)]);
    }
}
