//! What a run says of the control that comes nearest to a locator which has found nothing.

use super::{Locator, Parameters};
use crate::description::Description;

/// Why a control that may be the one meant was not taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NearMiss {
    /// It is in the wanted record, and says something else. Its own locator can replace the step's.
    Renamed,
    /// The same, but the step's locator has parameters, which must be kept.
    RenamedBesideParameters,
    /// Its row has the context's words, but does not begin with them.
    WordsAfterKey,
    /// It has the name, but not this attribute, which holds a parameter.
    OtherAttribute(String),
}

impl Locator {
    /// `None` for a control of another record or another kind, which must not be offered in this one's place.
    #[doc(hidden)]
    pub fn near_miss(&self, element: &Description) -> Option<NearMiss> {
        if element.entry.role != self.role {
            return None;
        }
        if !self.is_namesake(element) {
            let is_candidate = !element.entry.name.is_empty()
                && !self.name.is_empty()
                && self.is_in_context(element)
                && self.matches_parameters(element);
            let has_parameters = self.parameters != Parameters::default();
            return is_candidate.then_some(if has_parameters {
                NearMiss::RenamedBesideParameters
            } else {
                NearMiss::Renamed
            });
        }
        if !self.is_in_context(element) {
            return self.has_context_words(element).then_some(NearMiss::WordsAfterKey);
        }
        let differs = |name: &&String| !name.starts_with(':') && !self.shares(name, element);
        self.parameters.attributes.iter().find(differs).cloned().map(NearMiss::OtherAttribute)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Refs;
    use crate::testing::page;

    fn recorded() -> Locator {
        let mut refs = Refs::new();
        refs.issue(&page(&[(1, "button", "Flag", "Ana|Lunch"), (2, "button", "Flag", "Ben|Tax")]), &[]);
        refs.locator(1).unwrap()
    }

    fn with_value(value: &str) -> Locator {
        let mut locator = Locator { context: value.into(), ..recorded() };
        locator.bind(Parameters { context: vec![value.into()], ..Parameters::default() });
        locator
    }

    #[test]
    fn only_a_control_of_the_wanted_record_is_offered_and_it_comes_first() {
        let now = page(&[(1, "button", "Flag", "Ben|Tax"), (2, "button", "Unflag", "Ana|Lunch")]);
        let misses = |locator: Locator| [0, 1].map(|index| locator.near_miss(&now[index]));
        assert_eq!(recorded().nearest(&now)[0].key.0, 2);
        assert_eq!(misses(recorded()), [None, Some(NearMiss::Renamed)]);
        assert_eq!(misses(with_value("Ana")), [None, Some(NearMiss::RenamedBesideParameters)]);
        assert_eq!(misses(with_value("Cy")), [None, None]);
        assert_eq!(misses(with_value("Tax")), [Some(NearMiss::WordsAfterKey), None]);
    }

    #[test]
    fn an_attribute_that_a_parameter_gives_is_named() {
        let links = page(&[(1, "a href=/issues/4?priority=2", "High", "")]);
        let mut locator = Locator::of(&links[0], false);
        locator.attributes.insert("href".into(), "/issues/4?priority=3".into());
        locator.bind(Parameters { name: true, attributes: ["href".into()].into(), ..Parameters::default() });
        assert_eq!(locator.near_miss(&links[0]), Some(NearMiss::OtherAttribute("href".into())));
    }
}
