//! A context that was recorded as its row's key.
//!
//! A context that a person or a model wrote may be any of the row's words. A recorded one is the row's first items, and
//! counts nowhere else: "Ana" is not the row of "Ana Maria", nor that of Ben, whose manager she is.

use pagehand_sanitize::internal::as_read;

use super::{CELL, Locator, has_digit};
use crate::description::Description;
use crate::words::{find_words, is_bare_number};

/// The attribute that marks a recorded context, with the number of its items.
const KEY: &str = ":key";

/// What an item of a row is made of. One that is nearer to a number may stand before the key, and only count the rows.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Number,
    Id,
    Words,
}

impl Form {
    fn of(text: &str) -> Self {
        if is_bare_number(text.trim_matches(['#', '.'])) {
            Self::Number
        } else if has_digit(text) {
            Self::Id
        } else {
            Self::Words
        }
    }
}

impl Locator {
    /// Gives it this context, which is marked if it is the key of `element`'s row.
    pub(super) fn in_context(mut self, context: String, element: &Description) -> Self {
        self.attributes.remove(KEY);
        let key = key_of(element);
        if let Some(count) = (1..=key.len()).find(|&count| key[..count].join(" ") == context) {
            self.attributes.insert(KEY.to_owned(), count.to_string());
        }
        Self { context, ..self }
    }

    /// Leaves only the row's first item in a recorded context, for a row that this alone tells from the others. The next
    /// is then a cell like any other, whose value may change.
    pub(crate) fn by_first_item(self, element: &Description) -> Self {
        let first = element.fingerprint.context.texts().next();
        match key_of(element)
            .first()
            .filter(|&&item| Some(item) == first && self.attributes.contains_key(KEY))
        {
            Some(&item) => self.in_context(item.to_owned(), element),
            None => self,
        }
    }

    /// The items of `element`'s row that the context has to be, or `None` if it may be any of the row's words.
    pub(super) fn items_to_match<'a>(&self, element: &'a Description) -> Option<Vec<&'a str>> {
        if self.attributes.contains_key(CELL) {
            return Some(name_of_row(element).into_iter().collect());
        }
        let mut key = key_of(element);
        if key.is_empty() || self.context.is_empty() || !self.attributes.contains_key(KEY) {
            return None;
        }
        let start = self.context.split(' ').next().unwrap_or_default();
        let is_counter = |item: &str| Form::of(item) < Form::of(start);
        if !self.begins(&key) && is_counter(key[0]) {
            key.remove(0);
        }
        Some(key)
    }

    /// Whether the context is as many of the first `items` as were recorded, or has been cut down to one word that is the
    /// first. With parameters it need only begin in the first, since each value is then checked to be a whole item.
    pub(super) fn begins(&self, items: &[&str]) -> bool {
        let Some(first) = items.first().map(|first| as_read(first)) else { return false };
        let context = as_read(&self.context);
        if !self.parameters.context.is_empty() {
            return find_words(&as_read(&items.join(" ")), &context).is_some_and(|at| at < first.len());
        }
        let count = self.attributes.get(KEY).and_then(|count| count.parse().ok()).unwrap_or(1);
        items.get(..count).is_some_and(|recorded| as_read(&recorded.join(" ")) == context)
            || (context == first && !self.context.contains(' '))
    }
}

fn key_of(element: &Description) -> Vec<&str> {
    if element.in_dialog_row { Vec::new() } else { element.fingerprint.context.stable_items() }
}

/// What a cell's row is called. Its other items are cells too, whose values may change.
pub(super) fn name_of_row(element: &Description) -> Option<&str> {
    element.fingerprint.context.texts().find(|item| item.contains(char::is_alphabetic))
}
