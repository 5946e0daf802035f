//! The actions that involve a person, and finding again what one has picked.

use std::sync::Arc;

use pagehand_procedures::{Handoff, Pick};
use pagehand_sanitize::ErrorKind;
use pagehand_snapshot::{BrowserElementReference, Entry};

use crate::driver::context::Context;
use crate::driver::outcome;
use crate::driver::refs;
use crate::driver::services::MAX_PERSON_WAIT;
use crate::fault::{Fault, Result};
use crate::output::{Outcome, Output, Picks, Report};
use crate::page::calls::Candidates;

pub(super) async fn handoff(cx: &mut Context<'_>, handoff: &Handoff) -> Result<Output> {
    cx.tabs.current()?;
    cx.deadline
        .suspended(Arc::clone(&cx.services.person).ask_to_take_over(handoff.reason.as_deref()))
        .await?;
    Ok(Report::saying(
        "The person has the page. Tell them what to do there, and call browser_resume when they are done.",
    ))
}

/// For a call of its own, the session has taken the page back before this runs.
pub(super) async fn resume(cx: &mut Context<'_>) -> Result<Outcome> {
    let person = &cx.services.person;
    if cx.options.waits_for_hand_back {
        cx.deadline.suspended(tokio::time::timeout(MAX_PERSON_WAIT, person.hands_back())).await.ok();
    }
    person.check_agent_has_page()?;
    cx.tabs.sync();
    if cx.tabs.current().is_err() {
        return Ok(Outcome::saying("No page is open now. Call browser_open."));
    }
    outcome::of_current_tab(cx).await
}

pub(super) async fn pick(cx: &mut Context<'_>, pick: &Pick) -> Result<Picks> {
    cx.tab()?;
    Ok(cx.deadline.suspended(Arc::clone(&cx.services.person).ask_to_pick(pick.prompt.as_deref())).await?)
}

pub(in crate::driver) async fn relocate(
    cx: &mut Context<'_>,
    reference: &BrowserElementReference,
) -> Result<Entry> {
    let refuse =
        |kind, words: &str| Err(Fault::new(kind, format!("{words} Ask for a new pick, or take a snapshot.")));
    cx.tabs.sync();
    let tab = cx.tab()?;
    if !reference.is_from(&tab.url(), cx.secrets()) {
        return refuse(ErrorKind::StaleRef, "The element was picked on another page.");
    }
    let realm = tab.enter_main_frame().await?;
    realm.refresh_cdp_facts().await?;
    let first_words = reference.text().split(' ').take_while(|&word| word != "[unread:").take(8);
    let longest_word = first_words.max_by_key(|word| word.len()).unwrap_or_default();
    let Candidates { captures, is_complete } =
        realm.reference_candidates(reference.path(), longest_word).await?;
    let subjects = captures.iter().flat_map(|capture| capture.dom.subjects());
    let alike: Vec<_> = subjects.filter(|&node| reference.describes(node, cx.secrets())).collect();
    let in_place: Vec<_> = alike.iter().filter(|node| node.selector() == Some(reference.path())).collect();
    let key = match (in_place.as_slice(), alike.as_slice()) {
        ([one], _) => one.key(),
        (_, [one]) if is_complete => one.key(),
        (_, []) => {
            return refuse(ErrorKind::StaleRef, "The element is gone, or no longer means what it did.");
        }
        _ => return refuse(ErrorKind::Ambiguous, "The element has moved, and others may be just like it."),
    };
    let description =
        cx.inspector.describe_one(&realm, key.ok_or(Fault::Gone)?, true).await?.ok_or(Fault::Gone)?;
    Ok(refs::with_ref(cx, &tab, &description).await?.entry)
}
