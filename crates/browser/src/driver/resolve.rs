//! From a target to the one element that it means, or to an error that says why not.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use pagehand_dom_reader::internal::{ControlQuery, Scope};
use pagehand_procedures::{By, Target};
use pagehand_sanitize::ErrorKind;
use pagehand_snapshot::Locator;
use pagehand_snapshot::internal::{Description, Located, Purpose, best_matches, shows_whole_words};

use super::context::Context;
use super::element::Element;
use super::frames::Frame;
use super::inspector::QueryResult;
use super::misses::{ambiguous, not_found, quote_target};
use super::refs::{look_up, verify, with_ref};
use super::rules::locators::{MAX_SEARCHED, may_be_located, scopes_for};
use super::{narrow, policy, recorder, settle};
use crate::fault::{Fault, Result};
use crate::output::Notice;
use crate::page::Tab;

/// How long a step waits for its exact target before it takes a redesigned one.
const HEALING_DELAY: Duration = Duration::from_millis(750);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Waits for the target to appear, for as long as the call's options say and the page may yet change.
pub(super) async fn target(cx: &mut Context<'_>, target: &Target, purpose: Purpose) -> Result<Element> {
    if let By::Ref(reference) = target.by() {
        // Hovering may bring a control back, and it is verified again before it is clicked.
        let element = look_up(cx, *reference, purpose == Purpose::Click).await?;
        let tab = cx.tab()?;
        if narrow::by_place(cx, &tab, target, vec![element.description.clone()]).await?.is_empty() {
            let message = "This is not in that record or column, so nothing was done:";
            return Err(element.error(ErrorKind::NotFound, message).into());
        }
        cx.call.ref_locators.check_later(&element);
        return Ok(element);
    }
    if *target.by() == By::Viewport {
        return Err(Fault::new(
            ErrorKind::InvalidInput,
            "Only a hover or a drag takes the viewport as its target.",
        ));
    }
    let started = Instant::now();
    let mut until = (started + cx.options.target_wait).min(cx.deadline.wait_until());
    loop {
        let (tab, looked) = (cx.tab()?, Instant::now());
        let is_last = looked >= until;
        let found = if let By::Locator(locator) = target.by() {
            by_locator(cx, &tab, target, locator, is_last || started.elapsed() >= HEALING_DELAY).await
        } else {
            by_query(cx, &tab, target, purpose).await
        };
        match found {
            Ok(Some(element)) if is_last || element.description.is_shown() => {
                let words = if let By::Text(text) = target.by() { Some(text.clone()) } else { None };
                // A person's approval is for the element that they were shown.
                let may_ask_again = words.is_some() && policy::needs_no_approval(cx);
                let question = may_ask_again.then(|| (target.clone(), purpose));
                let was_found_hidden = !element.description.is_shown();
                return Ok(Element { words, was_found_hidden, question, ..element });
            }
            Ok(None) if is_last => return Err(not_found(cx, &tab, target).await),
            Ok(_) => {}
            Err(Fault::Navigated | Fault::Gone) if !is_last => {}
            Err(fault) => return Err(fault),
        }
        // One more look follows, for what the page did as it came to rest.
        if settle::is_at_rest(&tab).await {
            until = Instant::now();
        }
        pause_after_look(cx, looked, until).await;
    }
}

/// Resolves a target that an action may go without.
pub(super) async fn optional(cx: &mut Context<'_>, wanted: Option<&Target>) -> Result<Option<Element>> {
    match wanted {
        Some(wanted) => target(cx, wanted, Purpose::Any).await.map(Some),
        None => Ok(None),
    }
}

/// Resolves the target of a call that only reads, and so takes no baseline.
pub(super) async fn for_reading(cx: &mut Context<'_>, wanted: Option<&Target>) -> Result<Option<Element>> {
    let Some(wanted) = wanted else { return Ok(None) };
    let element = target(cx, wanted, Purpose::Look).await?;
    if matches!(wanted.by(), By::Ref(_)) {
        recorder::check_pending(cx, &element.realm.layout_revision().await?).await?;
    }
    Ok(Some(element))
}

/// Waits between two looks at the page, at least as long as the last took, so that the page keeps half of its time.
pub(super) async fn pause_after_look(cx: &mut Context<'_>, looked: Instant, until: Instant) {
    tokio::time::sleep_until((Instant::now() + POLL_INTERVAL.max(looked.elapsed())).min(until).into()).await;
    cx.tabs.sync();
}

/// [Verifies](verify) an element before a click. A text that now finds another element of the same name is taken to mean that one.
pub(super) async fn verify_or_ask_again(cx: &mut Context<'_>, element: &mut Element) -> Result<()> {
    match verify(cx, element).await {
        Err(fault) if fault.is(ErrorKind::StaleRef) => ask_again(cx, element, fault).await,
        verdict => verdict,
    }
}

/// Looks for the target of an element that has gone `stale`. A ref is no question, and stays stale.
pub(super) async fn ask_again(cx: &mut Context<'_>, element: &mut Element, stale: Fault) -> Result<()> {
    let (wanted, purpose) = element.question.take().ok_or(stale)?;
    let now = Box::pin(target(cx, &wanted, purpose)).await?;
    if (now.entry.role(), now.entry.name()) != (element.entry.role(), element.entry.name()) {
        let message = "The page changed before the input, so nothing was done. The text now finds:";
        return Err(now.error(ErrorKind::NotFound, message).into());
    }
    *element = now;
    Ok(())
}

/// What a selector or a text finds now.
pub(super) async fn search(cx: &mut Context<'_>, tab: &Tab, by: &By) -> Result<QueryResult> {
    let frames = cx.inspector.frames(tab).await?;
    let (frames, scope) = match by {
        By::Selector(selector) => {
            policy::check_selector(selector, cx.secrets())?;
            let (frames, selector) = frames_of_selector(&frames, selector);
            (frames, Scope::Selector { selector: selector.to_owned() })
        }
        By::Text(text) => (&frames[..], Scope::Text { text: text.clone() }),
        _ => (&frames[..], Scope::Controls(ControlQuery::new(0, MAX_SEARCHED))),
    };
    cx.inspector.query(tab, frames, |_| scope.clone()).await
}

async fn by_query(
    cx: &mut Context<'_>,
    tab: &Tab,
    target: &Target,
    purpose: Purpose,
) -> Result<Option<Element>> {
    let text = if let By::Text(text) = target.by() { Some(text.as_str()) } else { None };
    let (found, is_partial, is_cut) = candidates(cx, tab, target).await?;
    let mut best = best_matches(&found, text, target.wanted_role(), purpose);
    // A value that is only part of a word, as "ui" is of "Build", names nothing.
    let value = text.filter(|_| target.has_parameter());
    best.retain(|found| value.is_none_or(|value| shows_whole_words(found, value)));
    // Where not all were looked at, none is known to be the nth.
    if !is_partial {
        best = narrow::by_position(target, best);
    }
    let is_just_opened = |found: &&Description| cx.carried.just_opened.contains(&found.key());
    if best.iter().filter(|found| is_just_opened(found)).count() == 1 {
        best.retain(is_just_opened);
    }
    if cx.options.takes_first_of(&best) {
        best.truncate(1);
    }
    match best.as_slice() {
        [] => Ok(None),
        // Of a selector's very many matches only the first were looked at, so one that has the role need not be alone.
        [one] if !is_cut => with_ref(cx, tab, one).await.map(Some),
        several => {
            let more = if is_partial { " or more" } else { "" };
            let message = format!("{}{more} elements match {}.", several.len(), quote_target(cx, target));
            Err(ambiguous(cx, tab, &message, several).await)
        }
    }
}

/// What a text, a selector or a cell may mean; whether there is more; and whether that may be as good a match.
async fn candidates(
    cx: &mut Context<'_>,
    tab: &Tab,
    target: &Target,
) -> Result<(Vec<Description>, bool, bool)> {
    if *target.by() == By::Cell {
        return Ok((narrow::cells(cx, tab, target).await?, false, false));
    }
    let QueryResult { mut found, mut total, is_cut, .. } = search(cx, tab, target.by()).await?;
    if let (By::Text(text), Some(record)) =
        (target.by(), target.wanted_record().filter(|_| total > found.len()))
    {
        let mut query = ControlQuery::new(0, MAX_SEARCHED);
        query.find = Some(format!("{text} {}", record.replace(['·', '…'], " ")));
        let frames = cx.inspector.frames(tab).await?;
        QueryResult { found, total, .. } =
            cx.inspector.query(tab, &frames, |_| Scope::Controls(query.clone())).await?;
    }
    let is_partial = total > found.len();
    Ok((narrow::by_place(cx, tab, target, found).await?, is_partial, is_cut))
}

async fn by_locator(
    cx: &mut Context<'_>,
    tab: &Tab,
    target: &Target,
    locator: &Locator,
    may_heal: bool,
) -> Result<Option<Element>> {
    let frames = cx.inspector.frames(tab).await?;
    let mut found: Vec<Description> = Vec::new();
    for scope in scopes_for(locator) {
        if !matches!(locator.locate(&found), Located::Found(_) | Located::Ambiguous(_)) {
            let mut more = cx.inspector.query(tab, &frames, |_| scope.clone()).await?.found;
            let known: HashSet<_> = found.iter().map(Description::key).collect();
            more.retain(|candidate| may_be_located(locator, candidate) && !known.contains(&candidate.key()));
            found.append(&mut narrow::by_place(cx, tab, target, more).await?);
        }
    }
    match locator.locate(&found) {
        Located::Found(one) => with_ref(cx, tab, one).await.map(Some),
        Located::Ambiguous(several) if target.wanted_position().is_some() => {
            match narrow::by_position(target, several).first() {
                Some(one) => with_ref(cx, tab, one).await.map(Some),
                None => Ok(None),
            }
        }
        Located::Ambiguous(several)
            if cx.options.takes_first_of(&several)
                && several.iter().all(|it| it.entry().name() == locator.name) =>
        {
            with_ref(cx, tab, several[0]).await.map(Some)
        }
        Located::Healed(one) if may_heal => {
            let element = with_ref(cx, tab, one).await?;
            cx.services.notices.push(Notice::Healed(Box::new(element.entry.clone())));
            Ok(Some(element))
        }
        Located::Ambiguous(several) if may_heal => {
            Err(ambiguous(cx, tab, "Several elements fit the target equally.", &several).await)
        }
        _ => Ok(None),
    }
}

/// `frame(2) …` is matched in the second cross-origin frame alone, and `>>> …` in the main frame.
pub(super) fn frames_of_selector<'a>(frames: &'a [Frame], selector: &'a str) -> (&'a [Frame], &'a str) {
    let numbered = selector.strip_prefix("frame(").and_then(|rest| rest.split_once(") "));
    match numbered.and_then(|(number, rest)| Some((number.parse::<usize>().ok()?, rest))) {
        Some((number, rest)) => (frames.get(number).map_or(&[], std::slice::from_ref), rest),
        None if selector.starts_with(">>>") => (&frames[..1], selector),
        None => (frames, selector),
    }
}
