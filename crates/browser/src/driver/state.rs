//! What the driver keeps for the call under way, and from one call to the next.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use pagehand_dom_reader::internal::Key;
use pagehand_procedures::Step;
use pagehand_procedures::internal::Recording;
use pagehand_snapshot::internal::SeenNavigation;
use pagehand_snapshot::{Changes, Locator, Refs};

use super::element::Element;
use crate::output::Rows;
use crate::page::Tab;

/// Of the call under way. Each call begins with a new one.
#[derive(Default)]
pub(super) struct CallState {
    /// The navigation that its caller has been told of.
    pub(super) seen_navigation: Arc<Mutex<SeenNavigation>>,
    /// What the history will say for its refs.
    pub(super) ref_locators: RefLocators,
    /// The whole address of its last `open`, if that was given a path.
    pub(super) opened_path: Option<String>,
    /// Whether it has come as far as sending input.
    pub(super) has_acted: bool,
}

/// What one call leaves for the next.
#[derive(Default)]
pub(super) struct CarriedOver {
    /// What changed between two actions, until an outcome has told of it.
    pub(super) unreported: Changes,
    /// The controls of the menu or the dialog that the last action opened.
    pub(super) just_opened: HashSet<Key>,
    /// The last rows that a model asked for, kept for the next of their pages.
    pub(super) last_rows: Option<(pagehand_procedures::Rows, Rows)>,
}

/// How the page stood just before an action.
#[derive(Clone)]
pub(super) struct Baseline {
    pub(super) tab: Arc<Tab>,
    pub(super) document: u64,
    pub(super) url: String,
    /// Whether the page scripts remember how the page looked. If not, the reply shows it as a new page.
    pub(super) is_remembered: bool,
    /// Whether controls that come into the viewport count as changes.
    pub(super) includes_viewport: bool,
    /// Whether an address has turned out to be a download, which leaves the page as it was.
    pub(super) is_download: bool,
}

impl Baseline {
    pub(super) fn is_same_document(&self, tab: &Arc<Tab>) -> bool {
        Arc::ptr_eq(tab, &self.tab) && tab.document() == self.document
    }
}

/// The locators of the refs that one call names. They are taken before it runs, since it may leave the page.
#[derive(Default)]
pub(super) struct RefLocators {
    pub(super) checked: HashMap<u32, Locator>,
    pub(super) unchecked: HashMap<u32, Locator>,
    /// The elements that refs have named, and whose locators wait for [`check_pending`].
    pub(super) pending: Vec<Element>,
}

impl RefLocators {
    pub(super) fn of(steps: &[Step], refs: &Refs) -> Self {
        let named = steps.iter().flat_map(Recording::references);
        let unchecked = named.filter_map(|reference| Some((reference, refs.locator(reference)?))).collect();
        Self { unchecked, ..Self::default() }
    }

    /// Leaves an element to be checked with the action's baseline, so that both use one survey of the page.
    pub(super) fn check_later(&mut self, element: &Element) {
        self.pending.push(element.clone());
    }

    pub(super) fn get(&self, reference: u32) -> Option<Locator> {
        self.checked.get(&reference).or(self.unchecked.get(&reference)).cloned()
    }
}
