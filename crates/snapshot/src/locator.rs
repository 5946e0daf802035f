//! A description of an element that outlives the page it was taken from.
//!
//! A step looks for its locator in this way:
//!
//! 1. A part that holds a parameter must match. In `context` the value must be a whole item, so "Ana" is not "Ana
//!    Maria", and a bare number must be one of the row's first two. An `href`, `id` or `data-testid` that was
//!    recorded beside it belongs to another value, and cannot stand in for it. It only helps to choose among
//!    several that match.
//! 2. Only elements whose row has every word of `context` count. With no row, the heading and the landmark serve.
//! 3. One with the same role and name is the target. Among several, the label, then `data-testid`, `name` and
//!    `href`, then `path` decide.
//! 4. Failing that, it heals to an element of a like role (a link for a button, say) that has the same words in its
//!    name or label. A field may also heal by its `data-testid` or `name`, unless a number in its name has changed.
//!    Nothing is pressed that now says something else. There must be exactly one. The reply says that it healed;
//!    the stored procedure is not changed.
//! 5. Otherwise the run stops on that page. The error names the step and lists the nearest controls with their
//!    refs, so that the agent can finish by hand and call `edit_procedure`.
//!
//! In a run, several links with the same text and the same address count as one, as the pagers above and below a
//! list do. For a repeat's `next`, so do two like buttons.

mod key;
mod near_miss;
mod parameters;
mod twins;

use std::collections::BTreeMap;

use pagehand_sanitize::Secrets;
use serde::{Deserialize, Serialize};

pub use self::near_miss::NearMiss;
pub use self::parameters::Parameters;
use crate::description::Description;
use crate::state::EntryState;
use crate::words::words;

/// What an element meant when it was recorded, from the most durable fact to the least.
///
/// ```
/// # use pagehand_snapshot::Locator;
/// let mut locator = Locator::named("Delete");
/// locator.context = "INV-204".into();
/// assert_eq!(serde_json::to_string(&locator)?, r#"{"name":"Delete","context":"INV-204"}"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Locator {
    /// The element's ARIA role, as the numbered list shows it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub role: String,
    /// The element's accessible name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The text of the element's label, where that differs from the name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub label: String,
    /// The row, card, dialog or heading that tells the element from others of the same name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub context: String,
    /// Attributes that tend to survive a redesign, such as `name` and `data-testid`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, String>,
    /// The tags around the element, outermost first.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    #[serde(skip)]
    parameters: Parameters,
}

/// What a [`Locator`] finds on today's page.
#[derive(Debug)]
#[non_exhaustive]
pub enum Located<'a> {
    /// One element has its role, name and context.
    Found(&'a Description),
    /// None has, but one is clearly the same control after a redesign.
    Healed(&'a Description),
    /// Several fit equally.
    Ambiguous(Vec<&'a Description>),
    /// None fits. These come nearest.
    Missing(Vec<&'a Description>),
}

/// The attribute that says where a cell stands in its row. Such a cell is found whatever it holds.
const CELL: &str = ":cell";
/// The attribute that says that the numbers in a link's name count something, and so may change.
const COUNTS: &str = ":counts";
const MAX_CANDIDATES: usize = 5;
/// A control in the wanted record is nearer than one with a few more of the wanted words in another.
const IN_RECORD_WEIGHT: f64 = 5.0;

impl Locator {
    /// The context is recorded only where the name does not say which record is meant, so that a
    /// name can be made a parameter.
    pub(crate) fn of(element: &Description, shares_name: bool) -> Self {
        if let Some((cell, key)) = element.cell.clone().zip(key::name_of_row(element)) {
            let (role, attributes) = (element.entry.role.to_owned(), [(CELL.to_owned(), cell)].into());
            return Self {
                role,
                context: key.to_owned(),
                attributes,
                path: element.path.clone(),
                ..Self::default()
            };
        }
        let row = element.fingerprint.context.stable_text();
        let acts_on_its_row = family(element.entry.role) != "field"
            && !element.attributes.contains_key("href")
            && !element.in_dialog_row;
        let context = match (row.is_empty(), shares_name) {
            (false, _) if shares_name || acts_on_its_row => row,
            (true, true) => {
                element.entry.context.clone().unwrap_or_default().trim_end_matches('…').to_owned()
            }
            _ => String::new(),
        };
        let locator = Self {
            role: element.entry.role.to_owned(),
            name: element.entry.name.clone(),
            label: if element.label == element.entry.name { String::new() } else { element.label.clone() },
            attributes: element.attributes.clone(),
            path: element.path.clone(),
            ..Self::default()
        };
        locator.in_context(context, element)
    }

    /// Looks among the controls of a page. The wrong element is worse than none, so a part that holds a
    /// parameter must match, and neither a position nor an id ever counts alone.
    #[doc(hidden)]
    pub fn locate<'a>(&self, controls: &'a [Description]) -> Located<'a> {
        let shown: Vec<_> = controls.iter().filter(|element| is_operable(element)).collect();
        let mut allowed = shown.clone();
        allowed.retain(|element| self.matches_parameters(element) && self.has_recorded_text(element));
        let candidates: Vec<_> =
            allowed.iter().copied().filter(|element| self.is_in_context(element)).collect();
        let mut exact = candidates.clone();
        exact.retain(|element| self.is_namesake(element) && !self.lies_elsewhere(element));
        match self.by_position(self.narrow(exact)).as_slice() {
            [] => {}
            [one] => return Located::Found(one),
            several => return Located::Ambiguous(several.to_vec()),
        }
        let mut similar: Vec<_> =
            candidates.into_iter().filter(|element| self.is_redesigned_as(element)).collect();
        if similar.is_empty() {
            similar.extend(allowed.into_iter().filter(|element| self.names_its_own_row(element, &shown)));
        }
        // Where the recorded form or list is still there, a namesake outside it is another thing.
        if shown.iter().any(|element| element.entry.role == self.role && element.path == self.path) {
            similar.retain(|element| !self.lies_elsewhere(element));
        }
        match similar.as_slice() {
            [one] if !self.has_position() => Located::Healed(one),
            [] | [_] => Located::Missing(self.nearest(controls)),
            _ => Located::Ambiguous(similar),
        }
    }

    /// The locator as the history shows it: with placeholders for secrets, and without what was recorded
    /// for another value of its parameters.
    #[doc(hidden)]
    #[must_use]
    pub fn for_history(&self, secrets: &Secrets) -> Self {
        let mask = |text: &String| secrets.mask(text).into_owned();
        let attributes = self.attributes.iter().filter(|(name, _)| !self.is_of_another_value(name));
        Self {
            role: mask(&self.role),
            name: mask(&self.name),
            label: mask(&self.label),
            context: mask(&self.context),
            attributes: attributes.map(|(name, value)| (mask(name), mask(value))).collect(),
            path: mask(&self.path),
            parameters: Parameters::default(),
        }
    }

    /// The same for a person's click on a link such as "Issues 45", whose address has none of its numbers. It then
    /// also finds a link to that very address with other numbers.
    #[doc(hidden)]
    #[must_use]
    pub fn allowing_a_count(mut self) -> Self {
        let (numbers, others): (Vec<_>, Vec<_>) =
            words(&self.name).into_iter().partition(|word| has_digit(word));
        let is_count = |href: &String| numbers.iter().all(|number| !href.contains(number.as_str()));
        let ends_in_number = self.name.trim_end_matches([')', '+']).ends_with(char::is_numeric);
        if ends_in_number && !others.is_empty() && self.attributes.get("href").is_some_and(is_count) {
            self.attributes.insert(COUNTS.to_owned(), String::new());
        }
        self
    }

    /// The controls that are most like this locator, for a person or a model to choose from.
    #[doc(hidden)]
    pub fn nearest<'a>(&self, controls: &'a [Description]) -> Vec<&'a Description> {
        let wanted = words(&format!("{} {} {}", self.name, self.label, self.context));
        let likeness = |element: &Description| {
            let attributes = element.attributes.values().cloned().collect::<Vec<_>>().join(" ");
            let shared =
                words(&format!("{} {attributes} {}", element.entry.name, element.fingerprint.context.text()))
                    .intersection(&wanted)
                    .count();
            let spelling =
                strsim::jaro_winkler(&element.entry.name.to_lowercase(), &self.name.to_lowercase());
            let identifiers =
                ["data-testid", "href", "id", "name"].iter().filter(|name| self.shares(name, element));
            (shared + identifiers.count()) as f64
                + if !self.context.is_empty() && self.is_in_context(element) { IN_RECORD_WEIGHT } else { 0.0 }
                + spelling
                + f64::from(u8::from(family(element.entry.role) == family(&self.role)))
        };
        let mut ranked: Vec<_> = controls.iter().map(|element| (likeness(element), element)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(MAX_CANDIDATES).map(|(_, element)| element).collect()
    }

    /// A locator that knows only some words, for finding what comes [`nearest`](Self::nearest) to them.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    fn is_in_context(&self, element: &Description) -> bool {
        self.is_known_by_address()
            || match self.items_to_match(element) {
                Some(key) => self.begins(&key),
                None => self.has_context_words(element),
            }
    }

    fn has_context_words(&self, element: &Description) -> bool {
        self.context.is_empty() || words(&self.context).is_subset(&words(&surroundings(element).join(" ")))
    }

    fn is_namesake(&self, element: &Description) -> bool {
        let has_name = match self.attributes.get(CELL) {
            Some(cell) => element.cell.as_ref() == Some(cell),
            None => element.entry.name.to_lowercase() == self.name.to_lowercase(),
        };
        has_name && (self.role.is_empty() || element.entry.role == self.role)
    }

    /// Keeps those of several namesakes that the less durable facts agree with.
    fn narrow<'a>(&self, mut same_name_elements: Vec<&'a Description>) -> Vec<&'a Description> {
        let mut prefer = |agrees: &dyn Fn(&Description) -> bool| {
            if same_name_elements.iter().any(|element| agrees(element)) {
                same_name_elements.retain(|element| agrees(element));
            }
        };
        prefer(&|element| self.parameters.name && element.entry.name == self.name);
        prefer(&|element| !self.label.is_empty() && element.label == self.label);
        // "Ana" is also in the row of "Ana Maria".
        prefer(&|element| {
            !self.context.is_empty() && element.fingerprint.context.stable_text() == self.context
        });
        prefer(&|element| !self.context.is_empty() && element.fingerprint.context.text() == self.context);
        for name in ["data-testid", "name", "href"] {
            prefer(&|element| self.shares(name, element));
        }
        // The address that was recorded for another value still shows what kind of link is meant.
        let shape = |attributes: &BTreeMap<String, String>| {
            attributes.get("href").map(|href| href.replace(|c: char| c.is_ascii_digit(), ""))
        };
        let recorded = shape(&self.attributes).filter(|_| self.is_of_another_value("href"));
        prefer(&|element| recorded.is_some() && shape(&element.attributes) == recorded);
        // Rows differ by their text, and never by where they stand.
        if self.context.is_empty() {
            prefer(&|element| !self.path.is_empty() && element.path == self.path);
        }
        same_name_elements
    }

    fn is_redesigned_as(&self, element: &Description) -> bool {
        let kind = family(&self.role);
        let (old, new) = (words(&self.name), words(&element.entry.name));
        // A stored name may be one that a guess gave from the control's identifiers, or that held a ligature.
        if kind == family(element.entry.role) && element.aliases.iter().any(|alias| words(alias) == old) {
            return !old.is_empty();
        }
        if kind != family(element.entry.role) || self.attributes.contains_key(CELL) {
            return false;
        }
        // The address of another record goes with another number in the name.
        let may_renumber = self.is_known_by_address()
            || (self.attributes.contains_key(COUNTS) && self.shares("href", element));
        let differs = |word: &String| !(may_renumber && has_digit(word));
        let says_the_same = !old.symmetric_difference(&new).any(differs);
        // A link that a parameter gives the address of leads there, whatever it says.
        if self.parameters.name
            || (self.is_known_by_address() && (says_the_same || self.shares("href", element)))
        {
            return true;
        }
        let has_same_label = !element.label.is_empty()
            && [&self.name, &self.label].iter().any(|text| words(text) == words(&element.label));
        let has_same_id = ["data-testid", "href"].iter().any(|name| self.shares(name, element));
        // Nothing is pressed that now says something else. A field only takes the value that it is given.
        let is_same_field = kind == "field"
            && !old.symmetric_difference(&new).any(|word| has_digit(word))
            && (has_same_id || self.shares("name", element));
        (says_the_same && (!old.is_empty() || has_same_id)) || has_same_label || is_same_field
    }

    fn shares(&self, attribute: &str, element: &Description) -> bool {
        self.attributes.get(attribute).is_some_and(|value| element.attributes.get(attribute) == Some(value))
    }
}

fn is_operable(element: &Description) -> bool {
    element.is_shown && !element.entry.is(EntryState::Inert)
}

fn has_digit(word: &str) -> bool {
    word.contains(char::is_numeric)
}

/// The texts of the row, which says which record the element is. Only a control with no row goes by its heading
/// or landmark.
fn surroundings(element: &Description) -> Vec<&str> {
    let mut texts: Vec<_> = element.fingerprint.context.texts().collect();
    if texts.is_empty() || element.in_dialog_row {
        texts.extend([element.fingerprint.heading.as_str(), &element.landmark]);
    }
    texts
}

/// Roles that a redesign swaps for each other.
fn family(role: &str) -> &str {
    match role {
        "button" | "link" | "clickable" | "menuitem" | "tab" => "button",
        "textbox" | "searchbox" | "combobox" | "spinbutton" | "listbox" => "field",
        "checkbox" | "switch" => "checkbox",
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Refs;
    use crate::testing::{Control, page};

    /// Records the first control of `then`, and says what that finds in `now`.
    fn replay(then: &[Control<'_>], now: &[Control<'_>]) -> String {
        let mut refs = Refs::new();
        refs.issue(&page(then), &[]);
        match refs.locator(1).unwrap().locate(&page(now)) {
            Located::Found(element) => format!("found {}", element.key.0),
            Located::Healed(element) => format!("healed {}", element.key.0),
            Located::Ambiguous(all) => format!("ambiguous {}", all.len()),
            Located::Missing(_) => "missing".to_owned(),
        }
    }

    #[test]
    fn ids_and_order_do_not_matter() {
        let now = [(1, "button id=go", "Delete all", ""), (2, "button id=other", "Find", "")];
        assert_eq!(replay(&[(1, "button id=go", "Find", "")], &now), "found 2");
        assert_eq!(replay(&[(1, "button id=go", "Find", "")], &now[..1]), "missing");
    }

    #[test]
    fn a_twin_is_found_by_its_row_or_not_at_all() {
        let then = [(1, "button", "Delete", "Ana"), (2, "button", "Delete", "Ben")];
        let now = [
            (1, "button", "Delete", "Ana Maria"),
            (2, "button", "Delete", "Ben"),
            (3, "button", "Delete", "Ana"),
        ];
        assert_eq!(replay(&then, &now), "found 3");
        assert_eq!(replay(&then, &now[1..2]), "missing");
        assert_eq!(replay(&then[..1], &now[1..2]), "missing");
    }

    #[test]
    fn a_cell_after_the_key_may_change_and_one_that_is_part_of_it_may_not() {
        let order = |key, row| (key, "button", "Order", row);
        let now = [order(1, "Assam|7.50"), order(2, "Sencha|8.00")];
        assert_eq!(replay(&[order(1, "Sencha|7.50"), order(2, "Assam|5.25")], &now), "found 2");
        assert_eq!(replay(&[order(1, "Sencha|7.50"), order(2, "Sencha|5.25")], &now), "missing");
    }

    #[test]
    fn of_links_with_a_parameters_name_the_one_like_the_recorded_is_meant() {
        let mut locator =
            Locator::of(&page(&[(1, "a href=https://example.com/?user=2", "ana", "")])[0], false);
        locator.name = "ben".into();
        locator.bind(Parameters { name: true, ..Parameters::default() });
        let now = page(&[
            (1, "a href=https://example.com/ben", "ben", ""),
            (2, "a href=https://example.com/?user=31", "ben", ""),
        ]);
        assert!(matches!(locator.locate(&now), Located::Found(element) if element.key.0 == 2));
    }

    #[test]
    fn one_clear_match_heals_unless_it_is_pressed_and_says_something_else() {
        assert_eq!(
            replay(&[(1, "button", "Next", "")], &[(4, "a href=https://example.com/2", "Next ›", "")]),
            "healed 4"
        );
        assert_eq!(
            replay(
                &[(1, "input name=q aria-label=Lot", "", "")],
                &[(4, "input name=q aria-label=Parcel", "", "")]
            ),
            "healed 4"
        );
        assert_eq!(
            replay(
                &[(1, "button data-testid=go", "Find", "")],
                &[(4, "button data-testid=go", "Find all", "")]
            ),
            "missing"
        );
    }

    #[test]
    fn a_count_in_a_link_may_change_where_that_was_allowed_and_the_address_is_the_same() {
        let link = |markup, name| page(&[(1, markup, name, "")]);
        let (list, other) = ("a href=https://example.com/issues", "a href=https://example.com/ana/issues");
        let heals = |locator: &Locator, markup, name| {
            matches!(locator.locate(&link(markup, name)), Located::Healed(_))
        };
        let plain = Locator::of(&link(list, "Issues 45")[0], false);
        let counting = plain.clone().allowing_a_count();
        assert!(heals(&counting, list, "Issues 46") && heals(&counting, list, "Issues"));
        assert!(!heals(&plain, list, "Issues 46"));
        assert!(!heals(&counting, other, "Issues 46") && !heals(&counting, list, "Closed issues 46"));
        for (markup, name) in
            [(list, "Sell 100 shares"), ("a href=https://example.com/45", "Issue 45"), ("button", "Pay 45")]
        {
            let locator = Locator::of(&link(markup, name)[0], false);
            assert_eq!(locator.clone().allowing_a_count(), locator);
        }
    }

    #[test]
    fn doubt_stops() {
        assert_eq!(
            replay(
                &[(1, "button data-testid=go", "Save", "")],
                &[(4, "button data-testid=go", "Delete", "")]
            ),
            "missing"
        );
        assert_eq!(
            replay(&[(1, "button", "Find", "")], &[(1, "button", "Find", ""), (2, "button", "Find", "")]),
            "ambiguous 2"
        );
        assert_eq!(
            replay(&[(1, "button", "Find", "")], &[(1, "button", "Find!", ""), (2, "div", "Find", "")]),
            "ambiguous 2"
        );
    }
}
