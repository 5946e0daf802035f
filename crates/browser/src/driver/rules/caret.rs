//! Where some words are in a text, which keys take a caret there, and what a reply shows around a caret.

use std::ops::Range;

use pagehand_sanitize::Secrets;
use pagehand_sanitize::internal::{holds_card_number, strip_invisible};

use crate::page::calls::CaretContext;

/// How many characters on either side of the caret, and of a selection's ends, a reply shows.
const SHOWN: usize = 60;
/// From this many lines on, the caret is moved by pages.
const MANY_LINES: usize = 80;
/// The most presses of one key between two looks at the caret.
const MAX_PRESSES: usize = 500;

/// The bytes of `text` at which `words` stand, or else how often they do.
///
/// The text is searched as the model would be shown it, so that no search can probe a secret.
pub(crate) fn find_once(text: &str, words: &str, secrets: &Secrets) -> Result<Range<usize>, usize> {
    let masked = secrets.mask(text);
    let shown: Vec<_> = masked.match_indices(words).map(|(at, _)| at).collect();
    let &[shown_at] = shown.as_slice() else { return Err(shown.len()) };
    let is_that = |&(at, _): &(usize, &str)| secrets.mask(&text[..at]) == masked[..shown_at];
    text.match_indices(words).find(is_that).map(|(at, _)| at..at + words.len()).ok_or(0)
}

/// The same range in UTF-16 code units, as the DOM counts.
pub(crate) fn to_utf16(text: &str, range: Range<usize>) -> Range<usize> {
    let units = |bytes: usize| text[..bytes].encode_utf16().count();
    units(range.start)..units(range.end)
}

/// Chooses the keys that move a caret through a document. Wrapped and folded lines make each move a guess, so it
/// is asked again from wherever the caret has come to.
#[derive(Default)]
pub(crate) struct Navigator {
    lines_per_page: Option<usize>,
    /// Where the caret was when one page key was tried.
    tried_page_from: Option<usize>,
}

impl Navigator {
    /// The next key and how often to press it, or `None` at the goal. Positions are bytes of `document`.
    pub(crate) fn next(
        &mut self,
        document: &str,
        caret: usize,
        goal: usize,
    ) -> Option<(&'static str, usize)> {
        let between = |a: usize, b: usize| &document[a.min(b)..a.max(b)];
        if let Some(from) = self.tried_page_from.take() {
            self.lines_per_page = Some(between(from, caret).matches('\n').count());
        }
        let (way, is_forward) = (between(caret, goal), caret < goal);
        let lines = way.matches('\n').count();
        let (keys, times) = match self.lines_per_page {
            _ if way.is_empty() => return None,
            // An arrow key moves over a letter with its accents, or a whole emoji, so only ASCII can be counted on.
            _ if lines == 0 || way.len() < 8 => {
                (["ArrowLeft", "ArrowRight"], way.chars().filter(char::is_ascii).count().max(1))
            }
            None if lines >= MANY_LINES => {
                self.tried_page_from = Some(caret);
                (["PageUp", "PageDown"], 1)
            }
            Some(page @ 1..) if lines >= 2 * page => (["PageUp", "PageDown"], lines / page - 1),
            _ => (["ArrowUp", "ArrowDown"], lines),
        };
        Some((keys[usize::from(is_forward)], times.min(MAX_PRESSES)))
    }
}

/// Whether typing at the caret would make a card number of the digits around it.
pub(crate) fn completes_card_number(CaretContext { before, after, .. }: &CaretContext, typed: &str) -> bool {
    holds_card_number(&format!("{before}{typed}{after}"))
        && !holds_card_number(before)
        && !holds_card_number(after)
}

/// Whether the caret, or an end of the selection, lies inside a secret.
pub(crate) fn splits_secret(
    CaretContext { before, selected, after, .. }: &CaretContext,
    secrets: &Secrets,
) -> bool {
    [before, selected, after].map(|part| secrets.mask(part)).concat()
        != secrets.mask(&format!("{before}{selected}{after}"))
}

/// Whether a plain field took `typed`, judging by how it stood before and after. It may have reformatted it.
pub(crate) fn took(before: &CaretContext, typed: &str, after: &CaretContext) -> bool {
    let letters = |text: &str| {
        text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>()
    };
    let expected = format!("{}{typed}", before.before);
    let end = &expected[expected.floor_char_boundary(expected.len().saturating_sub(1000))..];
    let is_unchanged = before == after && typed != before.selected;
    !is_unchanged
        && letters(&format!("{}{}{}", after.before, after.selected, after.after)).contains(&letters(end))
}

/// The text around the caret, which is marked `‸`, or around a selection, which is marked `«so»`. `None` if a
/// secret or a card number lies there.
pub(crate) fn excerpt(context: &CaretContext, secrets: &Secrets) -> Option<String> {
    let CaretContext { before, selected, after, .. } = context;
    let whole = format!("{before}{selected}{after}");
    if secrets.mask(&whole) != whole || holds_card_number(&whole) {
        return None;
    }
    let head = |text: &str| match text.char_indices().nth(SHOWN) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text.to_owned(),
    };
    let tail = |text: &str| match text.char_indices().nth_back(SHOWN) {
        Some((at, character)) => format!("…{}", &text[at + character.len_utf8()..]),
        None => text.to_owned(),
    };
    let marked = if selected.is_empty() { "‸".to_owned() } else { format!("«{}»", head(selected)) };
    Some(strip_invisible(&format!("{}{marked}{}", tail(before), head(after))).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrets() -> Secrets {
        let mut secrets = Secrets::none();
        secrets.insert("pin", "tr0ub4dor", ["example.com"]).unwrap();
        secrets
    }

    #[test]
    fn words_must_stand_exactly_once_and_no_search_looks_into_a_secret() {
        let find = |words| find_once("é tr0ub4dor red red dor", words, &secrets());
        assert_eq!([find("red"), find("dog"), find("tr0"), find("$pin")], [Err(2), Err(0), Err(0), Err(0)]);
        assert_eq!(find("dor"), Ok(21..24));
        assert_eq!(to_utf16("👋é x", 7..8), 4..5);
    }

    #[test]
    fn the_caret_reaches_any_place_in_a_long_document_in_few_moves() {
        let lines: Vec<_> =
            (0..5000).map(|number| format!("{} = {number};", "x".repeat(number % 9))).collect();
        let document = lines.join("\n");
        let start_of = |line: usize| lines[..line].iter().map(|line| line.len() + 1).sum::<usize>();
        for (goal, page) in
            [(0, 40), (3, 40), (start_of(70) + 5, 40), (start_of(4321) + 2, 40), (start_of(900), 0)]
        {
            let (mut navigator, mut caret, mut moves) = (Navigator::default(), 0, 0);
            while let Some((key, times)) = navigator.next(&document, caret, goal) {
                let line = document[..caret].matches('\n').count();
                let to_line = |to: usize| start_of(to) + (caret - start_of(line)).min(lines[to].len());
                caret = match key {
                    "ArrowRight" => caret + times,
                    "ArrowLeft" => caret - times,
                    "ArrowDown" => to_line(line + times),
                    "ArrowUp" => to_line(line - times),
                    "PageDown" => to_line(line + times * page),
                    _ => to_line(line - times * page),
                };
                moves += 1;
                assert!(moves < 7, "{goal} {page}");
            }
            assert_eq!(caret, goal);
        }
    }

    #[test]
    fn text_that_was_reformatted_was_taken_and_text_that_was_cut_was_not() {
        let holding =
            |text: &str| CaretContext { before: text.into(), length: text.len(), ..CaretContext::default() };
        assert!(took(&holding("(555) "), "1234567", &holding("(555) 123-4567")));
        assert!(!took(&holding("ab"), "cdef", &holding("abcd")));
        assert!(!took(&holding("abc"), "abc", &holding("abca")));
        assert!(!took(&holding("ab"), "b", &holding("ab")));
    }

    #[test]
    fn what_stands_on_both_sides_of_the_caret_counts() {
        let at = |before: &str, after: &str| CaretContext {
            before: before.into(),
            after: after.into(),
            ..CaretContext::default()
        };
        assert!(
            splits_secret(&at("tr0ub", "4dor"), &secrets())
                && !splits_secret(&at("tr0ub4dor", "!"), &secrets())
        );
        assert!(
            completes_card_number(&at("4111 1111 ", " 1111"), "1111")
                && !completes_card_number(&at("4111 ", ""), "1111")
        );
    }

    #[test]
    fn an_excerpt_marks_the_caret_and_shows_no_half_of_a_secret() {
        let shown = |before: &str, selected: &str, after: &str| {
            let context = CaretContext {
                before: before.into(),
                selected: selected.into(),
                after: after.into(),
                length: 0,
            };
            excerpt(&context, &secrets())
        };
        assert_eq!(shown("red ", "hen", "\nowl").unwrap(), "red «hen»\nowl");
        assert_eq!(shown(&"é".repeat(99), "", "").unwrap(), format!("…{}‸", "é".repeat(SHOWN)));
        assert_eq!([shown("tr0ub", "", "4dor"), shown("4111 1111", " 1111", " 1111")], [None, None]);
    }
}
