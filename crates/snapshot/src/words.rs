//! Where words and numbers begin and end, in text that has been folded as a reader compares it.

use std::collections::BTreeSet;

use pagehand_sanitize::internal::{as_read, is_unspaced};

/// What holds the digits of one number together, as in `1,200.50` or `09:17`.
const JOINERS: [char; 3] = ['.', ',', ':'];

/// How a record's items have some words, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    /// As whole items.
    Items,
    /// As a run of whole words.
    Words,
}

/// Whether a cut at this byte falls inside a number.
pub(crate) fn splits_number(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    let (ends, starts) = (|text: &str| text.ends_with(is_digit), |text: &str| text.starts_with(is_digit));
    (ends(before) && (starts(after) || after.strip_prefix(JOINERS).is_some_and(starts)))
        || (starts(after) && before.strip_suffix(JOINERS).is_some_and(ends))
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

pub(crate) fn is_bare_number(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_numeric)
}

/// The words and whole numbers of a text, folded.
pub(crate) fn words(text: &str) -> BTreeSet<String> {
    let text = as_read(text);
    let parts =
        |(at, c): (usize, char)| if c.is_alphanumeric() || splits_number(&text, at) { c } else { ' ' };
    text.char_indices().map(parts).collect::<String>().split_whitespace().map(str::to_owned).collect()
}

/// Where `text` first has `words` as a run of whole words. Both have been folded.
pub fn find_words(text: &str, words: &str) -> Option<usize> {
    let is_edge = |at: usize| {
        let in_word = |c: char| c.is_alphanumeric() && !is_unspaced(c);
        !(splits_number(text, at) || (text[..at].ends_with(in_word) && text[at..].starts_with(in_word)))
    };
    let mut places = text.match_indices(words).map(|(at, _)| at);
    places.find(|&at| !words.is_empty() && is_edge(at) && is_edge(at + words.len()))
}

/// How `items` have `wanted`, if they do. A bare number is only ever a whole item. Parts of `wanted` with ` · ` between
/// them, as the list writes a context, need not follow each other.
pub(crate) fn mention(items: &[&str], wanted: &str) -> Option<Mention> {
    // The list ends a context that it has cut with an ellipsis, perhaps inside a word.
    let wanted =
        wanted.strip_suffix('…').map_or(wanted, |cut| cut.rsplit_once(' ').map_or(cut, |(whole, _)| whole));
    let items: Vec<_> = items.iter().map(|item| as_read(item)).collect();
    let text = as_read(&items.join(" "));
    let of_part = |part: &str| {
        let part = as_read(part);
        let bare = |text: &str| text.trim_matches(['#', '.', ':', '(', ')']).to_owned();
        if text == part || items.iter().any(|item| bare(item) == bare(&part)) {
            return Some(Mention::Items);
        }
        (find_words(&text, &part).is_some() && !is_bare_number(&part)).then_some(Mention::Words)
    };
    wanted.split(" · ").map(of_part).collect::<Option<Vec<_>>>()?.into_iter().max()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_is_named_by_whole_words_and_a_number_by_a_whole_item() {
        let row = ["#72", "Aspirin 300mg", "09:17", "Qty 30", "鈴木 健"];
        for (wanted, expected) in [
            ("72", Some(Mention::Items)),
            ("٧٢", Some(Mention::Items)),
            ("鈴木健", Some(Mention::Items)),
            ("72 · Qty 30", Some(Mention::Items)),
            ("aspirin", Some(Mention::Words)),
            ("300mg 09:17", Some(Mention::Words)),
            ("Aspirin 300mg 09:1…", Some(Mention::Items)),
            ("17", None),
            ("30", None),
            ("Aspirin 30", None),
            ("Aspirin · Codeine", None),
            ("300mg 09", None),
        ] {
            assert_eq!(mention(&row, wanted), expected, "{wanted}");
        }
    }

    #[test]
    fn a_number_is_one_word() {
        assert!(words("Due 09:17, for 1,200.50.").into_iter().eq(["09:17", "1,200.50", "due", "for"]));
    }
}
