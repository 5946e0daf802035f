//! The parts of a locator that a run's parameters have filled in.
//!
//! Such a part says which element is meant this time. All else was recorded for another value.

use std::collections::{BTreeSet, HashSet};

use pagehand_sanitize::internal::{as_read, fold, percent_decode};

use super::{Locator, has_digit, surroundings, words};
use crate::context::KEY_ITEMS;
use crate::description::Description;
use crate::words::{is_bare_number, splits_number};

/// What a redesign adds to a name without changing it.
const DECORATION: &[char] = &[' ', ':', '*', '›', '»', '‹', '«', '→', '←', '…', '✓', '✔'];
/// What parts one item from the next within a run of text.
const SEPARATORS: &[char] = &['(', ')', '[', ']', '|', '·', '•', ':', '—', '–', '"', '“', '”'];
/// With fewer rows, different names may as well be different verbs.
const MIN_NAMED_ROWS: usize = 3;

/// Which parts of a [`Locator`] hold a parameter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parameters {
    /// Whether the role does.
    pub role: bool,
    /// Whether the name does.
    pub name: bool,
    /// Whether the label does.
    pub label: bool,
    /// The values that stand in the context.
    pub context: Vec<String>,
    /// The names of the attributes that do.
    pub attributes: BTreeSet<String>,
    /// Whether the path does.
    pub path: bool,
}

impl Locator {
    /// Says which parts came from a run's parameters.
    #[doc(hidden)]
    pub fn bind(&mut self, parameters: Parameters) {
        if parameters.name {
            self.name = fold(&self.name);
        }
        self.parameters = parameters;
    }

    pub(super) fn matches_parameters(&self, element: &Description) -> bool {
        let Parameters { role, name, label, context, attributes, path } = &self.parameters;
        let has_attribute = |name: &String| match (self.attributes.get(name), element.attributes.get(name)) {
            (Some(wanted), Some(found)) => {
                percent_decode(wanted).eq_ignore_ascii_case(&percent_decode(found))
            }
            // What tells twins apart is no attribute of the element, and is always checked.
            _ => name.starts_with(':'),
        };
        (!role || element.entry.role == self.role)
            && (!name || is_same_name(&self.name, &element.entry.name))
            && (!label
                || is_same_name(&self.label, &element.label)
                || is_same_name(&self.label, &element.entry.name))
            && (!path || element.path == self.path)
            && attributes.iter().all(has_attribute)
            && context.iter().all(|value| {
                let texts = self.items_to_match(element).unwrap_or_else(|| surroundings(element));
                stands_alone(value, &self.context, &texts)
            })
    }

    /// Whether a parameter gives the element's `href` or `id`, so that the recorded row is another record's.
    pub(super) fn is_known_by_address(&self) -> bool {
        self.parameters.context.is_empty()
            && ["href", "id"].iter().any(|name| self.parameters.attributes.contains(*name))
    }

    /// Whether an attribute names the record that the locator was recorded with, and not the one that it means now.
    pub(super) fn is_of_another_value(&self, attribute: &str) -> bool {
        self.parameters != Parameters::default()
            && !self.parameters.attributes.contains(attribute)
            && matches!(attribute, "href" | "id" | "data-testid")
    }

    /// Whether a value names something outside the part of the page that it chooses in, as a label called "Help"
    /// names a link in the footer.
    pub(super) fn lies_elsewhere(&self, element: &Description) -> bool {
        let only_in = |one: &str, other: &str, tags: &[&str]| {
            one.split(" > ").any(|tag| tags.contains(&tag) && !other.split(" > ").any(|same| same == tag))
        };
        self.parameters.name
            && !self.path.is_empty()
            && (only_in(&self.path, &element.path, &["form", "dialog", "table"])
                || only_in(&element.path, &self.path, &["header", "nav", "footer"])
                    && self.path.starts_with("main")
                    && !element.path.starts_with("main"))
    }

    /// Whether an element has the name that a parameter gives, and that name says which row it is in. The recorded
    /// context is then the row of another value, and no part of what is meant.
    pub(super) fn names_its_own_row(&self, element: &Description, shown: &[&Description]) -> bool {
        let row = &element.fingerprint.context;
        if !self.parameters.name || !self.parameters.context.is_empty() || !self.is_namesake(element) {
            return false;
        }
        let Some(first) = row.texts().next().filter(|_| !element.in_dialog_row) else { return false };
        let (name, first) = (words(&element.entry.name), words(first));
        if !first.is_empty() && first.is_subset(&name) {
            return true;
        }
        let is_peer = |other: &&&Description| {
            other.entry.role == element.entry.role
                && other.path == element.path
                && !other.fingerprint.context.is_empty()
        };
        let peers: Vec<_> = shown.iter().filter(is_peer).collect();
        let names: HashSet<_> = peers.iter().map(|peer| &peer.entry.name).collect();
        let rows: HashSet<_> = peers.iter().map(|peer| peer.fingerprint.context.texts().next()).collect();
        peers.len() >= MIN_NAMED_ROWS && names.len() == peers.len() && rows.len() == peers.len()
    }
}

fn is_same_name(wanted: &str, found: &str) -> bool {
    let plain = |name: &str| fold(name).trim_matches(DECORATION).to_lowercase();
    wanted == found || (plain(wanted) == plain(found) && !plain(wanted).is_empty())
}

/// Whether `value` is a whole item of one of `texts`, and not the start of a longer one, as "Ana" is of "Ana Maria".
///
/// An item ends with its text, at a separator, or at the word that `context` has there. An id, which is one word with
/// a digit, ends at any space.
fn stands_alone(value: &str, context: &str, texts: &[&str]) -> bool {
    let (value, context) = (as_read(value), as_read(context));
    let (lead, trail) = context.split_once(&value).unwrap_or_default();
    let (word_before, word_after) = (lead.split_whitespace().next_back(), trail.split_whitespace().next());
    let is_id = has_digit(&value) && !value.contains(' ');
    // A bare number may be any row's quantity, so it counts only where a key can stand, or among its recorded words.
    let is_bare = is_bare_number(&value) && word_before.is_none() && word_after.is_none();
    let texts = &texts[..if is_bare { texts.len().min(KEY_ITEMS) } else { texts.len() }];
    // A value may run over several texts, as a first and a last name do in cells of their own.
    let lines = texts.iter().map(|text| as_read(text)).collect::<Vec<_>>().join("\n");
    let is_item = |(at, _): (usize, &str)| {
        let (before, after) = (&lines[..at], &lines[at + value.len()..]);
        let starts = before.is_empty()
            || before.ends_with('\n')
            || before.trim_end().ends_with(SEPARATORS)
            || before.ends_with(" - ")
            || (is_id && before.ends_with([' ', '#']))
            || word_before.is_some_and(|word| before.trim_end().ends_with(word));
        let ends = after.is_empty()
            || after.starts_with('\n')
            || after.trim_start().starts_with(SEPARATORS)
            || after.starts_with(" - ")
            || (is_id
                && after.trim_start_matches([',', '.', '?']).chars().next().is_none_or(char::is_whitespace))
            || word_after.is_some_and(|word| after.trim_start().starts_with(word));
        starts && ends && !splits_number(&lines, at) && !splits_number(&lines, at + value.len())
    };
    value.is_empty() || lines.replace('\n', " ").match_indices(&value).any(is_item)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::locator::Located;
    use crate::testing::{Control, page, seeded};

    fn key(locator: &Locator, now: &[Description]) -> Option<u64> {
        match locator.locate(now) {
            Located::Found(element) | Located::Healed(element) => Some(element.key.0),
            Located::Ambiguous(_) | Located::Missing(_) => None,
        }
    }

    /// The locator of the first control, with a parameter for its name.
    fn named(controls: &[Description], value: &str) -> Locator {
        let mut locator = Locator { name: value.into(), ..Locator::of(&controls[0], false) };
        locator.bind(Parameters { name: true, ..Parameters::default() });
        locator
    }

    fn finds_name(controls: &[Control<'_>], value: &str) -> Option<u64> {
        key(&named(&page(controls), value), &page(controls))
    }

    #[test]
    fn a_name_must_be_the_value_but_for_its_decoration() {
        let links = [(1, "button", "Go", ""), (2, "button", "C++", ""), (3, "a href=/r", "Rust ›", "")];
        assert_eq!(
            ["C++", "C", "C#", " rust"].map(|value| finds_name(&links, value)),
            [Some(2), None, None, Some(3)]
        );
    }

    #[test]
    fn a_recorded_row_binds_a_verb_and_not_a_name() {
        let people =
            [(1, "button", "Ana", "Design"), (2, "button", "Ben", "Sales"), (3, "button", "Cy", "Law")];
        assert_eq!(finds_name(&people, "Ben"), Some(2));
        let posts = [(1, "button", "Edit Spring", "Spring"), (2, "button", "Edit Winter", "Winter")];
        assert_eq!(finds_name(&posts, "Edit Winter"), Some(2));
        let verbs =
            [(1, "button", "Pay", "INV-1"), (2, "button", "Pay", "INV-2"), (3, "button", "Refund", "INV-3")];
        assert_eq!(finds_name(&verbs, "Refund"), None);
    }

    #[test]
    fn a_value_does_not_name_a_link_outside_the_recorded_form() {
        let mut controls = page(&[(1, "a href=/1", "docs", ""), (2, "a href=/help", "Help", "")]);
        (controls[0].path, controls[1].path) = ("main > form".into(), "footer".into());
        let locator = named(&controls, "Help");
        assert_eq!([key(&locator, &controls), key(&locator, &controls[1..])], [None, Some(2)]);
    }

    #[test]
    fn an_address_outranks_the_recorded_name_and_row() {
        let links = page(&[(1, "a href=/p/1", "Order 1", "Ana"), (2, "a href=/p/a%20b", "Order 2", "Ben")]);
        let finds = |href: &str| {
            let mut locator = Locator::of(&links[0], true);
            locator.attributes.insert("href".into(), href.into());
            locator.bind(Parameters { attributes: ["href".into()].into(), ..Parameters::default() });
            key(&locator, &links)
        };
        assert_eq!(["/p/1", "/p/a b", "/p/3"].map(finds), [Some(1), Some(2), None]);
    }

    #[test]
    fn a_value_in_the_context_is_a_whole_item() {
        for (value, context, row, expected) in [
            ("Ana", "Ana", "Ana|Design", true),
            ("Ana", "Ana", "Ana Maria", false),
            ("Ana", "Ana", "Ben|reports to Ana", false),
            ("Ana", "Ana", "ana@example.com", false),
            ("Ana", "Ana", "Ana (away)", true),
            ("Ana Silva", "Ana Silva", "Ana|Silva", true),
            ("Ana", "Delete Ana?", "Delete Ana?", true),
            ("Ana", "Delete Ana?", "Delete Ana Maria?", false),
            ("C", "C", "C++", false),
            ("INV-204", "INV-204", "INV-204 Acme Ltd", true),
            ("204", "204", "INV-204 Acme Ltd", false),
            ("INV-20", "INV-20", "INV-204|20", false),
        ] {
            let texts: Vec<_> = row.split('|').collect();
            assert_eq!(stands_alone(value, context, &texts), expected, "{value} in {row}");
        }
    }

    const VALUES: [&str; 7] = ["Ana", "Ana Maria", "Ben", "C", "C++", "INV-20", "INV-204"];

    proptest! {
        #![proptest_config(seeded(256))]

        /// Records are drawn in any order, and the attributes of the recorded one pass to any other.
        #[test]
        fn only_the_value_decides(
            records in prop::sample::subsequence(VALUES.to_vec(), 1..6).prop_shuffle(),
            value in prop::sample::select(VALUES.to_vec()),
            attributes in prop::sample::subsequence(vec!["href=/p/N", "id=xN", "data-testid=tN", "name=nN"], 0..=4),
            shift in 0..5_usize,
            in_row in any::<bool>(),
            is_redesigned in any::<bool>(),
        ) {
            let draw = |shift: usize, role: &str| {
                let tag = |index: usize| {
                    let letter = ["a", "b", "c", "d", "e"][(index + shift) % records.len()];
                    format!("a role={role} {}", attributes.join(" ").replace('N', letter)).trim_end().to_owned()
                };
                let tags: Vec<_> = (0..records.len()).map(tag).collect();
                let controls = tags.iter().zip(&records).zip(1..).map(|((tag, &record), key)| {
                    if in_row { (key, tag.as_str(), "Open", record) } else { (key, tag.as_str(), record, "") }
                });
                page(&controls.collect::<Vec<_>>())
            };
            let (then, now) = (draw(0, "link"), draw(shift, if is_redesigned { "button" } else { "link" }));
            let mut locator = named(&then, value);
            if in_row {
                locator = Locator { context: value.into(), ..Locator::of(&then[0], true) };
                locator.bind(Parameters { context: vec![value.into()], ..Parameters::default() });
            }
            let expected = records.iter().position(|&record| record == value).map(|index| index as u64 + 1);
            prop_assert_eq!(key(&locator, &now), expected);
        }
    }
}
