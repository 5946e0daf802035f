//! Which element, or which option, a piece of text means.

use pagehand_sanitize::internal::{as_read, fold, strip_invisible};

use crate::description::Description;
use crate::state::EntryState;
use crate::words::{Mention, splits_number};

/// The roles that take a value which is not plain text.
#[rustfmt::skip]
const FILLED_OTHERWISE: &[&str] = &[
    "checkbox", "color", "date", "datetime", "file", "listbox", "menuitemcheckbox", "menuitemradio", "month", "radio",
    "slider", "switch", "time", "week",
];

/// What a target is wanted for. Of equal matches, one that suits the purpose wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// Any element will do.
    #[default]
    Any,
    /// It is to be read, with all that is in it.
    Look,
    /// It is to be clicked.
    Click,
    /// It is to take a value.
    Fill,
    /// Text is to be typed at its caret. An editor is also named by the words in it.
    Write,
    /// An option of it is to be chosen.
    Select,
}

impl Purpose {
    pub(crate) fn suits(self, role: &str) -> bool {
        let takes_text = matches!(role, "textbox" | "searchbox" | "combobox" | "spinbutton");
        match self {
            Self::Any | Self::Look => true,
            Self::Click => !takes_text,
            Self::Write => takes_text,
            Self::Fill => takes_text || FILLED_OTHERWISE.contains(&role),
            Self::Select => matches!(role, "combobox" | "listbox"),
        }
    }
}

/// How well a text matches, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Exact,
    AnyCase,
    /// The same to a reader, who passes over accents and the like.
    Folded,
    WholeWords,
    Part,
}

/// What counts against a match, the weightiest first. The least rank is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The words are only in what a scroller or an editor holds, and are no name.
    is_in_content: bool,
    /// A value is to be entered, and it is no field.
    takes_no_value: bool,
    is_partial: bool,
    is_plain_text: bool,
    is_inert: bool,
    fit: Fit,
    is_unsuited: bool,
    /// An open combobox shares its name with its list.
    is_list: bool,
    is_locked: bool,
}

/// The elements that `text` means best: an exact match beats a partial one, and a control beats
/// plain text. More than one is ambiguous. With no text, `found` is only narrowed by role.
pub fn best_matches<'a>(
    found: &'a [Description],
    text: Option<&str>,
    role: Option<&str>,
    purpose: Purpose,
) -> Vec<&'a Description> {
    let of_role = found.iter().filter(|element| role.is_none_or(|role| has_role(element, role)));
    let Some(text) = text.map(|text| fold(&strip_invisible(text))) else {
        let all: Vec<_> = of_role.collect();
        let any_shown = all.iter().any(|element| element.is_shown);
        return all.into_iter().filter(|element| element.is_shown || !any_shown).collect();
    };
    let takes_value = matches!(purpose, Purpose::Fill | Purpose::Write | Purpose::Select);
    let ranked: Vec<_> = of_role
        .clone()
        .filter(|element| element.is_shown)
        .filter_map(|element| {
            // What a scroller or an editor holds is content, and names nothing.
            let content =
                (element.entry.scroll.is_none() && element.entry.role != "textbox").then_some(&element.text);
            let named = [&element.entry.name, &element.label, &element.placeholder]
                .into_iter()
                .chain(content)
                .filter_map(|name| fit(name, &text))
                .min();
            // Where a field has a name of its own, a click on the words of its caption means those words.
            let aliases =
                element.aliases.iter().filter(|_| takes_value || element.entry.is(EntryState::Guessed));
            let named = aliases.filter_map(|alias| fit(alias, &text)).chain(named).min();
            // Words in such content can still be pointed at, where nothing else has them.
            let may_point = purpose == Purpose::Click && element.sensitivity.is_none();
            let fit = named.or_else(|| fit(&element.text, &text).filter(|_| may_point))?;
            let unsuited = !element.is_control || !purpose.suits(element.entry.role);
            // Only a field can be filled, however well a heading beside it matches.
            // A group may be one field in sections, as a date is.
            let is_group = element.is_control && element.entry.role == "group";
            let useless = unsuited && takes_value && !is_group;
            let is_locked = takes_value
                && (element.entry.is(EntryState::Disabled) || element.entry.is(EntryState::ReadOnly));
            let rank = Rank {
                is_in_content: named.is_none(),
                takes_no_value: useless,
                is_partial: fit > Fit::Folded,
                is_plain_text: !element.is_control,
                is_inert: element.entry.is(EntryState::Inert),
                fit,
                is_unsuited: unsuited,
                is_list: element.entry.role == "listbox",
                is_locked,
            };
            Some((rank, element))
        })
        .collect();
    if purpose == Purpose::Write && ranked.iter().all(|(rank, _)| rank.takes_no_value) {
        let in_editors = editor_parts_holding(of_role.collect(), &text);
        if !in_editors.is_empty() {
            return in_editors;
        }
    }
    let best = ranked.iter().map(|(rank, _)| *rank).min();
    let equals: Vec<_> =
        ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, element)| element).collect();
    // A card matches through the link inside it, and the link is what was meant. To be looked at, a wrapper with the same
    // role and name serves better, since it holds both.
    let gives_way = |element: &Description, other: &Description| {
        let is_namesake = (element.entry.role, &element.entry.name) == (other.entry.role, &other.entry.name);
        if purpose == Purpose::Look && is_namesake && element.is_control {
            element.lies_in(other)
        } else {
            other.lies_in(element)
        }
    };
    equals.iter().copied().filter(|element| !equals.iter().any(|other| gives_way(element, other))).collect()
}

/// Those of `found` that have some words best, by `mention`.
pub fn best_mentioning<'a>(
    found: impl IntoIterator<Item = &'a Description>,
    mention: impl Fn(&Description) -> Option<Mention>,
) -> Vec<&'a Description> {
    let ranked: Vec<_> = found.into_iter().filter_map(|element| Some((mention(element)?, element))).collect();
    let best = ranked.iter().map(|&(rank, _)| rank).min();
    ranked.into_iter().filter(|&(rank, _)| Some(rank) == best).map(|(_, element)| element).collect()
}

/// Whether `text` is all of an element's name, label, placeholder or text, in any case.
pub fn is_called(element: &Description, text: &str) -> bool {
    let text = fold(&strip_invisible(text));
    names_of(element).any(|name| fit(name, &text).is_some_and(|fit| fit <= Fit::Folded))
}

/// Whether one of those has `text` as whole words. Scripts that put no spaces between words always do.
pub fn shows_whole_words(element: &Description, text: &str) -> bool {
    let is_spaced = |c: char| c.is_lowercase() || c.is_uppercase() || c.is_numeric();
    let text = fold(&strip_invisible(text));
    !text.contains(is_spaced)
        || names_of(element).any(|name| fit(name, &text).is_some_and(|fit| fit <= Fit::WholeWords))
}

fn names_of(element: &Description) -> impl Iterator<Item = &String> {
    [&element.entry.name, &element.label, &element.placeholder, &element.text].into_iter()
}

/// The innermost editors, or blocks of editors, whose content holds `text`.
fn editor_parts_holding<'a>(found: Vec<&'a Description>, text: &str) -> Vec<&'a Description> {
    let editors: Vec<_> =
        found.iter().filter(|element| element.entry.role == "textbox").map(|editor| editor.key).collect();
    let is_in_editor =
        |element: &Description| editors.iter().any(|key| *key == element.key || element.inside.contains(key));
    let mut parts = found;
    parts.retain(|element| element.is_shown && is_in_editor(element) && fit(&element.text, text).is_some());
    parts
        .iter()
        .copied()
        .filter(|outer| !parts.iter().any(|inner| inner.inside.contains(&outer.key)))
        .collect()
}

/// The options that `wanted` means: by label, then by value, then by label in any case. Each option
/// is its label and its value.
pub fn best_option(options: &[(&str, &str)], wanted: &str) -> Vec<usize> {
    let label = fold(&strip_invisible(wanted));
    let rank = |(option, value): &(&str, &str)| match fit(&fold(&strip_invisible(option)), &label) {
        Some(Fit::Exact) => Some(0),
        _ if *value == wanted => Some(1),
        Some(Fit::AnyCase) => Some(2),
        Some(Fit::Folded) => Some(3),
        _ => None,
    };
    let best = options.iter().filter_map(rank).min();
    (0..options.len()).filter(|&index| best.is_some() && rank(&options[index]) == best).collect()
}

fn has_role(element: &Description, role: &str) -> bool {
    let role = role.trim().to_ascii_lowercase();
    element.entry.role == role || (role == "textbox" && element.entry.role == "searchbox")
}

fn fit(text: &str, wanted: &str) -> Option<Fit> {
    if text == wanted {
        return Some(Fit::Exact);
    }
    // A label's colon and asterisk are no part of what it says.
    let says = |text: &str, wanted: &str| {
        let marks = [':', '*', ' '];
        !text.is_empty() && text.trim_end_matches(marks) == wanted.trim_end_matches(marks)
    };
    let (read, wanted_read) = (as_read(text), as_read(wanted));
    if says(&read, &wanted_read) {
        return Some(if says(&text.to_lowercase(), &wanted.to_lowercase()) {
            Fit::AnyCase
        } else {
            Fit::Folded
        });
    }
    let (text, wanted) = (read, wanted_read);
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let fits = text.match_indices(&wanted).filter_map(|(at, found)| {
        let (before, after) = (&text[..at], &text[at + found.len()..]);
        if splits_number(&text, at) || splits_number(&text, at + found.len()) {
            return None;
        }
        Some(if before.ends_with(in_word) || after.starts_with(in_word) {
            Fit::Part
        } else {
            Fit::WholeWords
        })
    });
    fits.min().filter(|_| !wanted.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Control, page};

    fn keys(controls: &[Control<'_>], text: &str, purpose: Purpose) -> Vec<u64> {
        best_matches(&page(controls), Some(text), None, purpose).iter().map(|element| element.key.0).collect()
    }

    #[test]
    fn exact_beats_partial_and_a_control_beats_text() {
        let controls = [(1, "button", "Save all", ""), (2, "p", "Save", ""), (3, "button", "save", "")];
        assert_eq!(keys(&controls, "Save", Purpose::Click), [3]);
        assert_eq!(keys(&controls[..2], "Save", Purpose::Click), [2]);
        assert_eq!(keys(&controls, "all", Purpose::Click), [1]);
    }

    #[test]
    fn a_wrapper_with_the_same_name_is_read_and_what_it_wraps_is_clicked() {
        let mut found = page(&[(1, "div", "Food", ""), (2, "div", "Food", "")]);
        found[1].inside = vec![found[0].key];
        let key = |purpose| {
            best_matches(&found, Some("Food"), None, purpose).iter().map(|it| it.key.0).sum::<u64>()
        };
        assert_eq!([Purpose::Look, Purpose::Click].map(key), [1, 2]);
    }

    #[test]
    fn equal_matches_are_all_given() {
        assert_eq!(
            keys(&[(1, "button", "Twin", ""), (2, "button", "Twin", "")], "Twin", Purpose::Click),
            [1, 2]
        );
    }

    #[test]
    fn the_purpose_tells_a_field_from_its_button() {
        let controls = [(1, "input aria-label=Search", "", ""), (2, "button", "Search", "")];
        assert_eq!(keys(&controls, "Search", Purpose::Fill), [1]);
        assert_eq!(keys(&controls, "Search", Purpose::Click), [2]);
    }

    #[test]
    fn a_whole_name_whole_words_and_part_of_a_word_are_told_apart() {
        let found = page(&[(1, "button", "Build tools 東京都", "")]);
        let judge = |text| (is_called(&found[0], text), shows_whole_words(&found[0], text));
        let expected = [(true, true), (false, true), (false, false), (false, true)];
        assert_eq!(["build tools 東京都", "tools", "ui", "東京"].map(judge), expected);
    }

    #[test]
    fn part_of_a_number_is_no_match() {
        assert!(keys(&[(1, "button", "Order 700", "")], "Order 70", Purpose::Click).is_empty());
    }

    #[test]
    fn an_option_goes_by_its_label_before_its_value() {
        let options = [("1", "2"), ("Extra\u{a0} large", "1")];
        assert_eq!(best_option(&options, "1"), [0]);
        assert_eq!(best_option(&options, "2"), [0]);
        assert_eq!(best_option(&options, "extra large"), [1]);
        assert!(best_option(&options, "Extra").is_empty());
    }
}
