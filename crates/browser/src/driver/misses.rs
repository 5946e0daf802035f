//! The errors for a target that finds no element, or several.

use super::context::Context;
use super::element::lines;
use super::inspector::QueryResult;
use super::rules::locators::MAX_SEARCHED;
use crate::fault::Fault;
use crate::page::Tab;
use pagehand_dom_reader::internal::{ControlQuery, Scope};
use pagehand_procedures::{By, Target};
use pagehand_sanitize::{Draft, Error, ErrorKind, Untrusted};
use pagehand_snapshot::internal::{Description, NearMiss};
use pagehand_snapshot::{Entry, Locator};

/// The most elements that an `ambiguous` error lists.
const MAX_LISTED: usize = 12;

pub(super) async fn ambiguous(
    cx: &mut Context<'_>,
    tab: &Tab,
    message: &str,
    several: &[&Description],
) -> Fault {
    let listed: Vec<_> = several.iter().take(MAX_LISTED).copied().cloned().collect();
    match cx.inspector.issue_refs(tab, &listed).await {
        Ok(entries) => Error::new(ErrorKind::Ambiguous, message)
            .quoting(lines(&entries))
            .then("Choose one by its ref, or add in with the words of its record.")
            .into(),
        Err(fault) => fault,
    }
}

pub(super) async fn not_found(cx: &mut Context<'_>, tab: &Tab, target: &Target) -> Fault {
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
pub(super) async fn with_nearest(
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
        let first = nearest.first().filter(|_| is_recorded);
        match first.and_then(|control| Some((control, like.near_miss(control)?))) {
            Some((control, NearMiss::Renamed)) => {
                let reference = cx.inspector.refs.entry_of(control.key()).map(Entry::reference);
                let locator = reference.and_then(|reference| cx.inspector.refs.locator(reference));
                let edit = serde_json::json!({"locator": locator}).to_string();
                draft
                    .say("If the first is meant, give the step this target:")
                    .quote(Untrusted::text(&edit, cx.secrets()))
            }
            Some((_, NearMiss::RenamedBesideParameters)) => {
                draft.say("If the first is meant, give the step's locator its name.")
            }
            Some((_, NearMiss::WordsAfterKey)) => draft.say(
                "A recorded context must begin with its row's first item. For other words, use text and in.",
            ),
            Some((_, NearMiss::OtherAttribute(name))) => {
                draft.say(format!("The first has that name, but not the locator's {}.", cx.quote(&name)))
            }
            None => &mut draft,
        };
        for gap in gaps.iter().take(3) {
            draft.quote(Untrusted::assembled(gap.to_string()));
        }
        Ok::<_, Fault>(draft)
    };
    error.with(nearest.await.unwrap_or_default()).then("Call browser_snapshot to see what is there.").into()
}

/// The caller's own words for a target.
pub(super) fn quote_target(cx: &Context<'_>, target: &Target) -> String {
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
