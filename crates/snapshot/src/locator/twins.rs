//! Making a locator find one element alone, where others have its role and name.
//!
//! What no part of a locator can say goes among its attributes, under names that no attribute has. Unlike
//! real attributes, these must always match.

use super::{Located, Locator, is_operable};
use crate::description::Description;

/// The heading above the element.
const HEADING: &str = ":heading";
/// The text that the element shows, where that is not its name.
const TEXT: &str = ":text";
/// Where the element stands among its twins, in reading order: `2 of 3`.
const POSITION: &str = ":position";
const MAX_TEXT_BYTES: usize = 100;

impl Locator {
    /// Adds the least that makes the locator find `element` alone. `controls` hold all that have its name.
    #[doc(hidden)]
    #[must_use]
    pub fn singling_out(self, element: &Description, controls: &[Description]) -> Self {
        if !is_operable(element) {
            return self;
        }
        let mut page: Vec<_> = controls.iter().filter(|other| other.key != element.key).cloned().collect();
        page.push(element.clone());
        let is_alone = |locator: &Self| matches!(locator.locate(&page), Located::Found(found) if found.key == element.key);
        // The element may have changed since it was listed.
        let fresh = Self::of(element, !self.context.is_empty());
        let row = &element.fingerprint.context;
        let contexts =
            [row.stable_text(), row.text(), element.fingerprint.heading.clone(), element.landmark.clone()];
        let in_context = contexts.into_iter().filter(|context| !context.is_empty());
        let placed = fresh.clone().in_context(row.stable_text(), element);
        let texts = [(HEADING, &element.fingerprint.heading), (TEXT, &element.text)];
        let with_text = texts.into_iter().filter(|(_, text)| (1..=MAX_TEXT_BYTES).contains(&text.len()));
        let mut attempts = std::iter::once(self)
            .chain(in_context.map(|context| fresh.clone().in_context(context, element)))
            .chain(with_text.map(|(name, text)| placed.clone().with(name, text.clone())))
            .chain([placed.clone()]);
        attempts.find(is_alone).unwrap_or_else(|| match placed.locate(&page) {
            Located::Ambiguous(twins) => {
                let twins = in_reading_order(twins);
                let index = twins.iter().position(|twin| twin.key == element.key).unwrap_or(twins.len());
                placed.clone().with(POSITION, format!("{} of {}", index + 1, twins.len()))
            }
            // No position is the zeroth, so this finds nothing, and not the other element.
            Located::Found(_) | Located::Healed(_) | Located::Missing(_) => {
                placed.clone().with(POSITION, "0 of 0".into())
            }
        })
    }

    pub(super) fn has_recorded_text(&self, element: &Description) -> bool {
        [(HEADING, &element.fingerprint.heading), (TEXT, &element.text)]
            .into_iter()
            .all(|(name, text)| self.attributes.get(name).is_none_or(|wanted| wanted == text))
    }

    pub(super) fn has_position(&self) -> bool {
        self.attributes.contains_key(POSITION)
    }

    /// The twin that has the recorded id, or else that at the recorded position if there are as many as there were.
    pub(super) fn by_position<'a>(&self, mut twins: Vec<&'a Description>) -> Vec<&'a Description> {
        let Some(position) = self.attributes.get(POSITION) else { return twins };
        if !self.is_of_another_value("id") && twins.iter().any(|twin| self.shares("id", twin)) {
            twins.retain(|twin| self.shares("id", twin));
            if twins.len() == 1 {
                return twins;
            }
        }
        let count = twins.len();
        let numbered = in_reading_order(twins).into_iter().zip(1..);
        numbered
            .filter(|(_, number)| *position == format!("{number} of {count}"))
            .map(|(twin, _)| twin)
            .collect()
    }

    fn with(mut self, name: &str, value: String) -> Self {
        self.attributes.insert(name.to_owned(), value);
        self
    }
}

/// The order of the list depends on what is scrolled into view, and this does not.
fn in_reading_order(mut twins: Vec<&Description>) -> Vec<&Description> {
    twins.sort_by_key(|twin| (twin.entry.rect.y.round() as i64, twin.entry.rect.x.round() as i64, twin.key));
    twins
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{page, seeded};

    fn recorded(index: usize, controls: &[Description]) -> Locator {
        Locator::of(&controls[index], false).singling_out(&controls[index], controls)
    }

    fn key(locator: &Locator, now: &[Description]) -> Option<u64> {
        match locator.locate(now) {
            Located::Found(element) | Located::Healed(element) => Some(element.key.0),
            Located::Ambiguous(_) | Located::Missing(_) => None,
        }
    }

    #[test]
    fn the_text_that_told_twins_apart_must_match() {
        let list = "div role=combobox aria-label=Pick";
        let then = page(&[(1, list, "Tags", ""), (2, list, "Owners", "")]);
        let locator = recorded(1, &then);
        assert_eq!(locator.attributes[TEXT], "Owners");
        assert_eq!(key(&locator, &page(&[(1, list, "Owners", ""), (2, list, "Tags", "")])), Some(1));
        assert_eq!(key(&locator, &then[..1]), None);
    }

    #[test]
    fn a_position_counts_only_among_as_many_twins_and_after_an_id() {
        let twins = page(&[(1, "button", "Add", ""), (2, "button", "Add", ""), (3, "button", "Add", "")]);
        let second = recorded(1, &twins[..2]);
        assert_eq!([1, 2, 3].map(|count| key(&second, &twins[..count])), [None, Some(2), None]);
        let with_ids = |a, b| page(&[(1, a, "Add", ""), (2, b, "Add", "")]);
        let locator = recorded(1, &with_ids("button id=a", "button id=b"));
        assert_eq!(key(&locator, &with_ids("button id=b", "button id=a")), Some(1));
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn a_recorded_locator_finds_its_element_alone(
            drawn in prop::collection::vec((0..4_usize, 0..2_usize, 0..4_usize), 1..7),
        ) {
            let tags = ["button", "button name=x", "a href=/a", "div role=combobox aria-label=Add"];
            let controls = drawn.iter().zip(1..).map(|(&(tag, text, row), key)| {
                (key, tags[tag], ["Add", "add"][text], ["", "Ana", "Ana Maria", "Ben"][row])
            });
            let controls = page(&controls.collect::<Vec<_>>());
            for (index, element) in controls.iter().enumerate() {
                prop_assert_eq!(key(&recorded(index, &controls), &controls), Some(element.key.0));
            }
        }
    }
}
