//! Turns the refs of a call into locators for the history, each checked against the page as it stands.

use std::collections::HashMap;

use pagehand_dom_reader::internal::Scope;
use pagehand_procedures::Step;
use pagehand_procedures::internal::Recording;
use pagehand_snapshot::internal::Description;
use pagehand_snapshot::{Locator, Refs};

use super::context::Context;
use super::resolve::{self, Element};
use crate::config::Reach;
use crate::fault::Result;
use crate::page::LayoutRevision;

/// The locators of the refs that one call names. They are taken before it runs, since it may leave the page.
#[derive(Default)]
pub(super) struct RefLocators {
    checked: HashMap<u32, Locator>,
    unchecked: HashMap<u32, Locator>,
}

impl RefLocators {
    pub(super) fn of(steps: &[Step], refs: &Refs) -> Self {
        let named = steps.iter().flat_map(Recording::references);
        let unchecked = named.filter_map(|reference| Some((reference, refs.locator(reference)?))).collect();
        Self { checked: HashMap::new(), unchecked }
    }

    pub(super) fn get(&self, reference: u32) -> Option<Locator> {
        self.checked.get(&reference).or(self.unchecked.get(&reference)).cloned()
    }
}

/// Makes the locator of an element that a ref has named find it alone.
pub(super) async fn check(cx: &mut Context<'_>, element: &Element, layout: &LayoutRevision) -> Result<()> {
    let (known, reference) = (&cx.inspector.ref_locators, element.reference);
    // An earlier step of the same run may have issued the ref.
    let locator = known.unchecked.get(&reference).cloned().or_else(|| cx.inspector.refs.locator(reference));
    let Some(locator) = locator.filter(|_| !known.checked.contains_key(&reference)) else { return Ok(()) };
    let namesakes = if element.description.is_shown() {
        namesakes_of(cx, element, &locator, layout).await?
    } else {
        Vec::new()
    };
    let now = namesakes.iter().find(|found| found.key() == element.key()).unwrap_or(&element.description);
    cx.inspector.ref_locators.checked.insert(reference, locator.singling_out(now, &namesakes));
    Ok(())
}

/// The cheapest search that finds the element finds those that are like it too.
async fn namesakes_of(
    cx: &mut Context<'_>,
    element: &Element,
    locator: &Locator,
    layout: &LayoutRevision,
) -> Result<Vec<Description>> {
    if cx.config().reach == Reach::Page {
        let name = locator.name.trim_end_matches('…').to_owned();
        let scope = Scope::Namesakes { key: element.key(), name };
        let capture = cx.inspector.capture_at(&element.realm, &scope, layout).await?;
        let found = Description::all(&capture, cx.secrets());
        if capture.total == found.len() && found.iter().any(|candidate| candidate.key() == element.key()) {
            return Ok(found);
        }
    }
    let tab = cx.tab()?;
    let frames = cx.inspector.frames(&tab).await?;
    let [in_row, by_text, all] = resolve::scopes_for(locator);
    let scopes = if locator.context.is_empty() { [by_text, in_row, all] } else { [in_row, by_text, all] };
    let mut found = Vec::new();
    for scope in scopes {
        found = cx.inspector.query(&tab, &frames, |_| scope.clone()).await?.found;
        if found.iter().any(|candidate| candidate.key() == element.key()) {
            break;
        }
    }
    found.retain(|candidate| resolve::may_be_located(locator, candidate));
    Ok(found)
}
