//! From a ref to its element, as long as that still means what the model was shown.

use super::context::Context;
use super::element::{Element, lines};
use super::misses::with_nearest;
use super::rules::locators::MAX_SEARCHED;
use crate::fault::{Fault, Result};
use crate::page::{Realm, Tab};
use pagehand_dom_reader::internal::{ControlQuery, Key, Scope};
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::internal::Description;
use pagehand_snapshot::{Entry, EntryState};

/// Checks that an element still means what the model was shown, and follows it if it has been re-rendered.
pub(super) async fn verify(cx: &mut Context<'_>, element: &mut Element) -> Result<()> {
    if element.is_being_changed
        && let Some(now) = cx.inspector.describe_one(&element.realm, element.key(), false).await?
    {
        element.description = now;
        return Ok(());
    }
    let (now, is_being_changed) = (by_ref(cx, element.reference).await?, element.is_being_changed);
    *element =
        Element { words: element.words.take(), question: element.question.take(), is_being_changed, ..now };
    Ok(())
}

/// As [`follow`], for an element that is still needed.
pub(super) async fn refresh(cx: &mut Context<'_>, element: &mut Element) -> Result<()> {
    if follow(cx, element).await? { Ok(()) } else { verify(cx, element).await }
}

/// Looks at an element again after our own input, or at its successor if that had it re-rendered, and says whether it
/// found either. It issues no ref, which would keep a change out of the reply.
pub(super) async fn follow(cx: &mut Context<'_>, element: &mut Element) -> Result<bool> {
    let is_redacted = cx.inspector.redactions.is_redacted(element.key());
    let now = match cx.inspector.describe_one(&element.realm, element.key(), false).await? {
        Some(now) => Some(now),
        None => successor_of(cx, &element.realm, element.reference, &element.entry).await?,
    };
    let Some(now) = now else { return Ok(false) };
    element.description = now;
    if is_redacted {
        cx.inspector.redactions.redact(element.key());
    }
    Ok(true)
}

/// The element of a ref, if it still means what the model was shown.
pub(super) async fn by_ref(cx: &mut Context<'_>, reference: u32) -> Result<Element> {
    look_up(cx, reference, false).await
}

pub(super) async fn look_up(cx: &mut Context<'_>, reference: u32, may_be_hidden: bool) -> Result<Element> {
    if !cx.inspector.refs.was_issued(reference) {
        let message = format!("There is no ref {reference}. Call browser_snapshot for the refs.");
        return Err(Fault::new(ErrorKind::NotFound, message));
    }
    let left = || {
        let message =
            format!("Ref {reference} is from a page that is no longer shown. Call browser_snapshot.");
        Fault::new(ErrorKind::StaleRef, message)
    };
    let tab = cx.tabs.current().map_err(|_| left())?;
    tab.check_readable()?;
    let (key, shown) =
        cx.inspector.refs.get(reference).map(|(key, entry)| (key, entry.clone())).ok_or_else(left)?;
    let realm = tab.realm_of(key).ok_or_else(left)?;
    let mut now = cx.inspector.describe_one(&realm, key, false).await?;
    if now.as_ref().is_some_and(|now| !cx.inspector.refs.still_holds(reference, now)) {
        realm.refresh_cdp_facts().await?;
        now = cx.inspector.describe_one(&realm, key, true).await?;
    }
    let stale = |what: &str| {
        let message = format!("Ref {reference} {what}, and nothing was done. It was:");
        Error::new(ErrorKind::StaleRef, message).quoting(shown.line())
    };
    let description = match now {
        Some(now) if cx.inspector.refs.still_holds(reference, &now) => now,
        Some(now) if !now.is_shown() && may_be_hidden => now,
        Some(now) if !now.is_shown() => {
            let hidden = Error::new(ErrorKind::NotOperable, "This is hidden now:").quoting(shown.line());
            return Err(hidden.then("Open what holds it, or call browser_snapshot.").into());
        }
        Some(now) => {
            let in_its_place = cx.inspector.refs.issue_placed(std::slice::from_ref(&now));
            let error = stale("no longer means what it did").then("What stands there now:");
            return Err(error
                .quoting(lines(&in_its_place))
                .then("Use that ref if it is what you want.")
                .into());
        }
        None => match successor_of(cx, &realm, reference, &shown).await? {
            Some(successor) => successor,
            None => {
                let like = cx.inspector.refs.locator(reference).unwrap_or_default();
                return Err(with_nearest(cx, &tab, stale("is gone from the page"), &like, false).await);
            }
        },
    };
    Ok(Element {
        realm,
        reference,
        description,
        entry: shown,
        words: None,
        was_found_hidden: false,
        is_being_changed: false,
        question: None,
    })
}

/// The one re-rendering of an element that is gone. It takes over the ref.
async fn successor_of(
    cx: &mut Context<'_>,
    realm: &Realm,
    reference: u32,
    shown: &Entry,
) -> Result<Option<Description>> {
    realm.refresh_cdp_facts().await?;
    let mut query = ControlQuery::new(0, MAX_SEARCHED);
    query.find =
        Some(shown.name().trim_end_matches('…').to_owned()).filter(|_| !shown.is(EntryState::Guessed));
    let namesakes = cx.inspector.describe(realm, &Scope::Controls(query)).await?;
    Ok(cx.inspector.refs.follow(reference, &namesakes).cloned())
}

/// An element that a script has pointed out.
pub(super) async fn by_key(cx: &mut Context<'_>, realm: &Realm, key: Key) -> Result<Element> {
    let tab = cx.tab()?;
    let description = cx.inspector.describe_one(realm, key, false).await?.ok_or(Fault::Gone)?;
    with_ref(cx, &tab, &description).await
}

pub(super) async fn with_ref(cx: &mut Context<'_>, tab: &Tab, description: &Description) -> Result<Element> {
    let entry =
        cx.inspector.issue_refs(tab, std::slice::from_ref(description)).await?.pop().ok_or(Fault::Gone)?;
    let realm = tab.realm_of(description.key()).ok_or(Fault::Navigated)?;
    Ok(Element {
        realm,
        reference: entry.reference(),
        description: description.clone(),
        entry,
        words: None,
        was_found_hidden: false,
        is_being_changed: false,
        question: None,
    })
}
