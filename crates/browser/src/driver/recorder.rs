//! Turns the refs of a call into locators for the history, each checked against the page as it stands.

use pagehand_dom_reader::internal::Scope;
use pagehand_snapshot::Locator;
use pagehand_snapshot::internal::Description;

use super::context::Context;
use super::element::Element;
use super::frames::unless_frame_lost;
use super::inspector::Inspector;
use super::refs;
use super::rules::locators::{may_be_located, scopes_for};
use crate::config::Reach;
use crate::fault::Result;
use crate::page::{LayoutRevision, Realm, Tab};

/// Checks the pending locators, before any input. `layout` is the main frame's.
pub(super) async fn check_pending(cx: &mut Context<'_>, layout: &LayoutRevision) -> Result<()> {
    for element in std::mem::take(&mut cx.call.ref_locators.pending) {
        // An optional step that failed may have left an element of an earlier page.
        unless_frame_lost(check(cx, &element, layout).await)?;
    }
    Ok(())
}

/// Makes the locator of an element that a ref has named find it alone.
async fn check(cx: &mut Context<'_>, element: &Element, layout: &LayoutRevision) -> Result<()> {
    let (known, reference) = (&cx.call.ref_locators, element.reference);
    // An earlier step of the same run may have issued the ref.
    let locator = known.unchecked.get(&reference).cloned().or_else(|| cx.inspector.refs.locator(reference));
    let Some(locator) = locator.filter(|_| !known.checked.contains_key(&reference)) else { return Ok(()) };
    let (tab, mut element) = (cx.tab()?, element.clone());
    let mut namesakes =
        namesakes_of(cx.inspector, &tab, (&element.realm, &element.description), &locator, layout).await?;
    // The page may have drawn the element anew, as it has time to while a person is asked.
    if element.description.is_shown()
        && !namesakes.iter().any(|found| found.key() == element.key())
        && let Ok(successor) = refs::by_ref(cx, reference).await
        && successor.key() != element.key()
    {
        element = successor;
        namesakes =
            namesakes_of(cx.inspector, &tab, (&element.realm, &element.description), &locator, layout)
                .await?;
    }
    let now = namesakes.iter().find(|found| found.key() == element.key()).unwrap_or(&element.description);
    cx.call.ref_locators.checked.insert(reference, locator.singling_out(now, &namesakes));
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
    let [in_row, by_text, all] = scopes_for(locator);
    let scopes = if locator.context.is_empty() { [by_text, in_row, all] } else { [in_row, by_text, all] };
    let mut found = Vec::new();
    for scope in scopes {
        found = inspector.query(tab, &frames, |_| scope.clone()).await?.found;
        if found.iter().any(|candidate| candidate.key() == element.key()) {
            break;
        }
    }
    found.retain(|candidate| may_be_located(locator, candidate));
    Ok(found)
}
