//! Where a recorded locator is looked for.

use pagehand_dom_reader::internal::{ControlQuery, Scope};
use pagehand_snapshot::Locator;
use pagehand_snapshot::internal::Description;

/// How many controls are searched for a redesigned target, or for those nearest to a missing one.
pub(crate) const MAX_SEARCHED: usize = 1500;

/// The searches for a locator's element, the narrowest first. Its context may be a heading, and its name a guess or
/// the text of something that is no control.
pub(crate) fn scopes_for(locator: &Locator) -> [Scope; 3] {
    let name = locator.name.trim_end_matches('…');
    let all = ControlQuery::new(0, MAX_SEARCHED);
    let mut in_row = all.clone();
    in_row.find = Some(format!("{name} {}", locator.context.trim_end_matches('…')));
    [Scope::Controls(in_row), Scope::Text { text: name.to_owned() }, Scope::Controls(all)]
}

pub(crate) fn may_be_located(locator: &Locator, candidate: &Description) -> bool {
    candidate.is_control() || locator.role == candidate.entry().role()
}
