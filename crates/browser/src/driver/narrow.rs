//! Narrows a target's candidates by its `in`, `column` and `nth`.

use pagehand_dom_reader::internal::{Key, Scope};
use pagehand_procedures::Target;
use pagehand_snapshot::EntryState;
use pagehand_snapshot::internal::{Description, best_mentioning};

use super::context::Context;
use super::frames::Frame;
use crate::fault::Result;
use crate::page::Tab;

/// The most places with a record's words that are followed up.
const MAX_PLACES: usize = 50;

/// Keeps the candidates that lie in the target's record and column.
pub(super) async fn by_place(
    cx: &mut Context<'_>,
    tab: &Tab,
    target: &Target,
    mut found: Vec<Description>,
) -> Result<Vec<Description>> {
    if found.is_empty() || (target.wanted_record().is_none() && target.wanted_column().is_none()) {
        return Ok(found);
    }
    let frames = cx.inspector.frames(tab).await?;
    if let Some(words) = target.wanted_record() {
        let mut kept = keys_of(best_mentioning(&found, |element| element.mention_in_record(words)));
        if kept.is_empty() {
            let (keys, places) = (keys_of(&found), showing(cx, tab, &frames, words).await?);
            for Frame { realm, .. } in &frames {
                kept.extend(realm.keys_within(&keys, &places).await?);
            }
        }
        found.retain(|element| kept.contains(&element.key()));
    }
    if let Some(header) = target.wanted_column() {
        let (keys, headers, mut kept) =
            (keys_of(&found), showing(cx, tab, &frames, header).await?, Vec::new());
        for Frame { realm, .. } in &frames {
            kept.extend(realm.keys_under(&keys, &headers).await?);
        }
        found.retain(|element| kept.contains(&element.key()));
    }
    Ok(found)
}

/// The cells at which the target's record and column meet.
pub(super) async fn cells(cx: &mut Context<'_>, tab: &Tab, target: &Target) -> Result<Vec<Description>> {
    let frames = cx.inspector.frames(tab).await?;
    let places = showing(cx, tab, &frames, target.wanted_record().unwrap_or_default()).await?;
    let headers = showing(cx, tab, &frames, target.wanted_column().unwrap_or_default()).await?;
    let mut keys = Vec::new();
    for Frame { realm, .. } in &frames {
        keys.extend(realm.cells_at(&places, &headers).await?);
    }
    Ok(cx
        .inspector
        .query(tab, &frames, |_| Scope::Elements { keys: keys.clone(), fresh: false })
        .await?
        .found)
}

/// Keeps the one of `matches` that the target's `nth` names, if it has one.
pub(super) fn by_position<'a>(target: &Target, matches: Vec<&'a Description>) -> Vec<&'a Description> {
    let Some(nth) = target.wanted_position() else { return matches };
    let steps = (nth.unsigned_abs() as usize).saturating_sub(1);
    if nth > 0 { matches.into_iter().nth(steps) } else { matches.into_iter().nth_back(steps) }
        .into_iter()
        .collect()
}

/// The smallest elements that show some words best.
async fn showing(cx: &mut Context<'_>, tab: &Tab, frames: &[Frame], words: &str) -> Result<Vec<Key>> {
    let found = cx.inspector.query(tab, frames, |_| Scope::Text { text: words.to_owned() }).await?.found;
    let shown = found.iter().filter(|element| element.is_shown() && !element.entry().is(EntryState::Inert));
    let best = best_mentioning(shown, |element| element.mention_in_text(words));
    let mut keys =
        keys_of(best.iter().copied().filter(|outer| !best.iter().any(|inner| inner.lies_in(outer))));
    // Words that stand in more places than these name no record.
    if keys.len() > MAX_PLACES {
        keys.clear();
    }
    Ok(keys)
}

fn keys_of<'a>(elements: impl IntoIterator<Item = &'a Description>) -> Vec<Key> {
    elements.into_iter().map(Description::key).collect()
}
