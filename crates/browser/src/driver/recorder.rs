//! Turns the refs of a call into locators for the history, each checked against the page as it stands.

use std::collections::HashMap;

use pagehand_dom_reader::internal::Scope;
use pagehand_procedures::Step;
use pagehand_procedures::internal::Recording;
use pagehand_snapshot::internal::Description;
use pagehand_snapshot::{Locator, Refs};

use super::context::Context;
use super::inspector::{Inspector, unless_frame_lost};
use super::resolve::{self, Element};
use crate::config::Reach;
use crate::fault::Result;
use crate::page::{LayoutRevision, Realm, Tab};

/// The locators of the refs that one call names. They are taken before it runs, since it may leave the page.
#[derive(Default)]
pub(super) struct RefLocators {
    checked: HashMap<u32, Locator>,
    unchecked: HashMap<u32, Locator>,
    /// The elements that refs have named, and whose locators wait for [`check_pending`].
    pending: Vec<Element>,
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

/// Checks the pending locators, before any input. `layout` is the main frame's.
pub(super) async fn check_pending(cx: &mut Context<'_>, layout: &LayoutRevision) -> Result<()> {
    for element in std::mem::take(&mut cx.inspector.ref_locators.pending) {
        // An optional step that failed may have left an element of an earlier page.
        unless_frame_lost(check(cx, &element, layout).await)?;
    }
    Ok(())
}

/// Makes the locator of an element that a ref has named find it alone.
async fn check(cx: &mut Context<'_>, element: &Element, layout: &LayoutRevision) -> Result<()> {
    let (known, reference) = (&cx.inspector.ref_locators, element.reference);
    // An earlier step of the same run may have issued the ref.
    let locator = known.unchecked.get(&reference).cloned().or_else(|| cx.inspector.refs.locator(reference));
    let Some(locator) = locator.filter(|_| !known.checked.contains_key(&reference)) else { return Ok(()) };
    let (tab, mut element) = (cx.tab()?, element.clone());
    let mut namesakes =
        namesakes_of(cx.inspector, &tab, (&element.realm, &element.description), &locator, layout).await?;
    // The page may have drawn the element anew, as it has time to while a person is asked.
    if element.description.is_shown()
        && !namesakes.iter().any(|found| found.key() == element.key())
        && let Ok(successor) = resolve::by_ref(cx, reference).await
        && successor.key() != element.key()
    {
        element = successor;
        namesakes =
            namesakes_of(cx.inspector, &tab, (&element.realm, &element.description), &locator, layout)
                .await?;
    }
    let now = namesakes.iter().find(|found| found.key() == element.key()).unwrap_or(&element.description);
    cx.inspector.ref_locators.checked.insert(reference, locator.singling_out(now, &namesakes));
    Ok(())
}

/// The cheapest search that finds the element finds those that are like it too.
pub(super) async fn namesakes_of(
    inspector: &mut Inspector,
    tab: &Tab,
    (realm, element): (&Realm, &Description),
    locator: &Locator,
    layout: &LayoutRevision,
) -> Result<Vec<Description>> {
    if !element.is_shown() {
        return Ok(Vec::new());
    }
    let context = &tab.setup().config.context;
    if context.reach == Reach::Page {
        let name = locator.name.trim_end_matches('…').to_owned();
        let scope = Scope::Namesakes { key: element.key(), name };
        let capture = inspector.capture_at(realm, &scope, layout).await?;
        let found = Description::all(&capture, &context.secrets);
        if capture.total == 1 && found.is_empty() {
            return Ok(vec![element.clone()]);
        }
        if capture.total == found.len() && found.iter().any(|candidate| candidate.key() == element.key()) {
            return Ok(found);
        }
    }
    let frames = inspector.frames(tab).await?;
    let [in_row, by_text, all] = resolve::scopes_for(locator);
    let scopes = if locator.context.is_empty() { [by_text, in_row, all] } else { [in_row, by_text, all] };
    let mut found = Vec::new();
    for scope in scopes {
        found = inspector.query(tab, &frames, |_| scope.clone()).await?.found;
        if found.iter().any(|candidate| candidate.key() == element.key()) {
            break;
        }
    }
    found.retain(|candidate| resolve::may_be_located(locator, candidate));
    Ok(found)
}
