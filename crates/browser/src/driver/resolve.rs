//! From a target to the one element that it means, or to an error that says why not.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pagehand_dom_reader::internal::{ControlQuery, Key, Scope};
use pagehand_procedures::{By, Target};
use pagehand_sanitize::{Draft, Error, ErrorKind, Untrusted};
use pagehand_snapshot::internal::{Description, Located, Purpose, best_matches, shows_whole_words};
use pagehand_snapshot::{Entry, Locator};

use super::context::Context;
use super::inspector::{Frame, QueryResult};
use super::{narrow, policy, recorder, settle};
use crate::fault::{Fault, Result};
use crate::output::Notice;
use crate::page::calls::Obstacle;
use crate::page::{Realm, Tab};

/// The most elements that an `ambiguous` error lists.
const MAX_LISTED: usize = 12;
/// How many controls are searched for a redesigned target, or for those nearest to a missing one.
const MAX_SEARCHED: usize = 1500;
/// How long a step waits for its exact target before it takes a redesigned one.
const HEALING_DELAY: Duration = Duration::from_millis(750);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// An element, with the ref by which it is verified again before any input.
#[derive(Clone)]
pub(super) struct Element {
    pub(super) realm: Arc<Realm>,
    pub(super) reference: u32,
    /// The element as it was last seen.
    pub(super) description: Description,
    /// The element as the model was shown it.
    pub(super) entry: Entry,
    /// The text by which the element was found. The pointer goes to these words.
    pub(super) words: Option<String>,
    /// Whether a search found it while it was hidden, when it had no name that could be verified.
    pub(super) was_found_hidden: bool,
    /// Whether this action has verified it and then sent it input, so that its changes are our own doing.
    pub(super) is_being_changed: bool,
    /// The target that is asked again if the page moves before the input.
    question: Option<(Target, Purpose)>,
}

impl Element {
    pub(super) fn key(&self) -> Key {
        self.description.key()
    }

    /// An error that quotes this element.
    pub(super) fn error(&self, kind: ErrorKind, message: impl Into<String>) -> Error {
        Error::new(kind, message).quoting(self.entry.line())
    }

    pub(super) fn obstructed(&self, obstacle: Obstacle) -> Fault {
        let (why, advice) = match obstacle {
            Obstacle::Disabled => ("is disabled", "Something else on the page may enable it."),
            Obstacle::Readonly => {
                ("is read-only", "If a picker or a list sets it, click it or use browser_select.")
            }
            Obstacle::Inert => ("is inert", "A dialog or a menu may have to be closed first."),
            Obstacle::Hidden => ("is hidden", "Open what holds it first."),
            Obstacle::NoPointerEvents => {
                ("takes no pointer input", "It may be disabled. Call browser_snapshot.")
            }
            Obstacle::Unfocusable => {
                ("did not keep the focus", "Click it, or call browser_snapshot to see what took its place.")
            }
            Obstacle::Unreachable => ("cannot be brought into view", "Open what holds it, or scroll to it."),
        };
        self.error(ErrorKind::NotOperable, format!("This {why}, so nothing was done:")).then(advice).into()
    }
}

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
        cx.inspector.ref_locators.check_later(&element);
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

/// The same before a click. A text that now finds another element of the same name is taken to mean that one.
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

/// Looks at an element again after our own input, or at its successor if that had it re-rendered.
/// Its ref is not issued again, which would keep its change out of the reply.
pub(super) async fn refresh(cx: &mut Context<'_>, element: &mut Element) -> Result<()> {
    let is_redacted = cx.inspector.redactions.is_redacted(element.key());
    match cx.inspector.describe_one(&element.realm, element.key(), false).await? {
        Some(now) => element.description = now,
        None => verify(cx, element).await?,
    }
    if is_redacted {
        cx.inspector.redactions.redact(element.key());
    }
    Ok(())
}

/// The element of a ref, if it still means what the model was shown.
pub(super) async fn by_ref(cx: &mut Context<'_>, reference: u32) -> Result<Element> {
    look_up(cx, reference, false).await
}

async fn look_up(cx: &mut Context<'_>, reference: u32, may_be_hidden: bool) -> Result<Element> {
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
        None => {
            realm.refresh_cdp_facts().await?;
            let mut query = ControlQuery::new(0, MAX_SEARCHED);
            query.find = Some(shown.name().trim_end_matches('…').to_owned()).filter(|_| !shown.is("guessed"));
            let namesakes = cx.inspector.describe(&realm, &Scope::Controls(query)).await?;
            match cx.inspector.refs.follow(reference, &namesakes) {
                Some(successor) => successor.clone(),
                None => {
                    let like = cx.inspector.refs.locator(reference).unwrap_or_default();
                    return Err(with_nearest(cx, &tab, stale("is gone from the page"), &like, false).await);
                }
            }
        }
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
    let is_just_opened = |found: &&Description| cx.inspector.just_opened.contains(&found.key());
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

/// The searches for a locator's element, the narrowest first. Its context may be a heading, and its name a guess or
/// the text of something that is no control.
pub(super) fn scopes_for(locator: &Locator) -> [Scope; 3] {
    let name = locator.name.trim_end_matches('…');
    let all = ControlQuery::new(0, MAX_SEARCHED);
    let mut in_row = all.clone();
    in_row.find = Some(format!("{name} {}", locator.context.trim_end_matches('…')));
    [Scope::Controls(in_row), Scope::Text { text: name.to_owned() }, Scope::Controls(all)]
}

pub(super) fn may_be_located(locator: &Locator, candidate: &Description) -> bool {
    candidate.is_control() || locator.role == candidate.entry().role()
}

async fn ambiguous(cx: &mut Context<'_>, tab: &Tab, message: &str, several: &[&Description]) -> Fault {
    let listed: Vec<_> = several.iter().take(MAX_LISTED).copied().cloned().collect();
    match cx.inspector.issue_refs(tab, &listed).await {
        Ok(entries) => Error::new(ErrorKind::Ambiguous, message)
            .quoting(lines(&entries))
            .then("Choose one by its ref, or add in with the words of its record.")
            .into(),
        Err(fault) => fault,
    }
}

async fn not_found(cx: &mut Context<'_>, tab: &Tab, target: &Target) -> Fault {
    let like = match target.by() {
        By::Locator(locator) => (**locator).clone(),
        By::Selector(words) | By::Text(words) => Locator::named(words),
        _ => Locator::default(),
    };
    let error = Error::new(ErrorKind::NotFound, format!("Nothing matches {}.", quote_target(cx, target)));
    with_nearest(cx, tab, error, &like, matches!(target.by(), By::Locator(_))).await
}

/// Adds to an error the controls that are most like the one that is missing, and what could not be looked into. If the
/// missing one `is_recorded`, it adds the edit that would accept the nearest.
async fn with_nearest(
    cx: &mut Context<'_>,
    tab: &Tab,
    error: Error,
    like: &Locator,
    is_recorded: bool,
) -> Fault {
    let nearest = async {
        let frames = cx.inspector.frames(tab).await?;
        let scope = |_| Scope::Controls(ControlQuery::new(0, MAX_SEARCHED / 3));
        let QueryResult { found, gaps, .. } = cx.inspector.query(tab, &frames, scope).await?;
        let nearest: Vec<_> = like.nearest(&found).into_iter().cloned().collect();
        let mut draft = Draft::new();
        if !nearest.is_empty() {
            draft
                .say("The nearest controls now:")
                .quote(lines(&cx.inspector.issue_refs(tab, &nearest).await?));
        }
        if let Some(control) = nearest.first().filter(|control| control.entry().role() == like.role)
            && is_recorded
        {
            let reference = cx.inspector.refs.entry_of(control.key()).map(Entry::reference);
            let locator = reference.and_then(|reference| cx.inspector.refs.locator(reference));
            let edit = serde_json::json!({"locator": locator}).to_string();
            draft
                .say("If the first is meant, give the step this target:")
                .quote(Untrusted::text(&edit, cx.secrets()));
        }
        for gap in gaps.iter().take(3) {
            draft.quote(Untrusted::assembled(gap.to_string()));
        }
        Ok::<_, Fault>(draft)
    };
    error.with(nearest.await.unwrap_or_default()).then("Call browser_snapshot to see what is there.").into()
}

/// The caller's own words for a target.
fn quote_target(cx: &Context<'_>, target: &Target) -> String {
    let own = match target.by() {
        By::Selector(selector) => format!("selector {}", cx.quote(selector)),
        By::Text(text) => format!("text {}", cx.quote(text)),
        By::Cell => "a cell".to_owned(),
        _ => return "the target".to_owned(),
    };
    let narrowing = [
        ("with role", target.wanted_role()),
        ("in", target.wanted_record()),
        ("under", target.wanted_column()),
    ];
    let words = narrowing.into_iter().filter_map(|(key, words)| Some(format!(" {key} {}", cx.quote(words?))));
    [own]
        .into_iter()
        .chain(words)
        .chain(target.wanted_position().map(|nth| format!(" as number {nth}")))
        .collect()
}

pub(super) fn lines(entries: &[Entry]) -> Untrusted {
    Untrusted::lines(entries.iter().map(Entry::line))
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
