//! Finds controls by a description. No model reads it: its words are looked for, and the rarer ones count for more.

use pagehand_procedures as action;
use pagehand_sanitize::Error;
use pagehand_snapshot::Listing;

use crate::output::{Notice, Output, Snapshot};
use crate::toolset::Toolset;

/// How many words of a description are looked for one by one. Each costs a search of the page.
const MAX_WORDS: usize = 8;
const MAX_MATCHES: usize = 20;

/// The controls that have all the words, or else those that have some.
pub(super) async fn find(toolset: &Toolset, query: &str) -> Result<Output, Error> {
    let search = |words: &str| toolset.run(action::Snapshot::new().find(words).into());
    let words = words_of(query);
    let none = match search(&words.join(" ")).await? {
        Output::Snapshot(none) if none.entries().is_empty() && words.len() > 1 => none,
        found => return Ok(found),
    };
    let mut searches = Vec::new();
    for word in words.iter().take(MAX_WORDS) {
        if let Output::Snapshot(found) = search(word).await? {
            searches.push((found.entries().to_vec(), found.total()));
        }
    }
    let best = best_of(searches, |entry| entry.reference());
    if !best.is_empty() {
        let words = "No control has all of those words. These have some of them, the likeliest first.";
        toolset.session.notify(Notice::Remark(words.to_owned()));
    }
    let count = best.len();
    let budget = toolset.session.config().budget.list();
    Ok(Snapshot { listing: Listing::new(best, none.gaps().to_vec(), 0, count, budget), ..none }.into())
}

/// The words without the quotation marks and commas around them. A sign that stands alone, such as `+`, is a word.
fn words_of(query: &str) -> Vec<&str> {
    let bare = |word| {
        let bare = str::trim_matches(word, |c: char| !c.is_alphanumeric());
        if bare.is_empty() { word } else { bare }
    };
    query.split_whitespace().map(bare).collect()
}

/// Ranks the matches of several searches, each given with its total. A search that has few matches weighs more.
fn best_of<T>(searches: Vec<(Vec<T>, usize)>, key: impl Fn(&T) -> u32) -> Vec<T> {
    let mut scored: Vec<(T, f64)> = Vec::new();
    for (matches, total) in searches {
        let weight = 1.0 / total.max(1) as f64;
        for found in matches {
            match scored.iter_mut().find(|(known, _)| key(known) == key(&found)) {
                Some((_, score)) => *score += weight,
                None => scored.push((found, weight)),
            }
        }
    }
    scored.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    scored.into_iter().take(MAX_MATCHES).map(|(found, _)| found).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_word_beats_a_common_one_and_two_words_beat_one() {
        let (buttons, cart) = ((1..=30).collect(), vec![40, 7]);
        let best = best_of(vec![(buttons, 30), (Vec::new(), 0), (cart, 2)], |number| *number);
        assert_eq!((&best[..4], best.len()), (&[7, 40, 1, 2][..], MAX_MATCHES));
    }

    #[test]
    fn punctuation_around_a_word_is_no_part_of_it() {
        assert_eq!(words_of("the \"Sign-in\" link, or +"), ["the", "Sign-in", "link", "or", "+"]);
    }
}
