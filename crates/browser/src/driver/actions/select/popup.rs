//! Opening, scrolling, clicking in and closing the popup of a list that a page draws itself.

use std::time::Instant;

use pagehand_procedures::Direction;
use pagehand_procedures::internal::Chord;
use pagehand_sanitize::ErrorKind;
use pagehand_snapshot::EntryState;

use crate::driver::element::Element;
use crate::driver::interaction::Interaction;
use crate::driver::refs;
use crate::driver::rules::options;
use crate::driver::{pointer, typing};
use crate::fault::{Fault, Result};
use crate::page::calls::{HitOptions, ListOption, ListStage};

/// Returns the options that show, after a click on the list if none did. `opened` says whether we have opened it.
pub(super) async fn open(
    act: &mut Interaction<'_>,
    list: &mut Element,
    opened: &mut bool,
) -> Result<Vec<ListOption>> {
    refs::refresh(act, list).await?;
    let mut shown = options_of(list, if *opened { ListStage::Opened } else { ListStage::Closed }).await?;
    if shown.is_empty() && list.description.entry().is(EntryState::Expanded) {
        shown = options_of(list, ListStage::FoundOpen).await?;
    }
    if shown.is_empty() {
        let mut visible = typing::visible_part(act, list).await?;
        pointer::click(act, &mut visible, HitOptions::TYPE).await?;
        act.settle().await?;
        (*opened, list.is_being_changed) = (true, true);
        refs::refresh(act, list).await?;
        shown = options_of(list, ListStage::Opened).await?;
    }
    Ok(shown)
}

pub(super) async fn close(act: &mut Interaction<'_>, list: &Element) -> Result<()> {
    if !list.realm.is_list_open(list.key()).await? {
        return Ok(());
    }
    // Otherwise Escape might close a dialog too, and lose all that has been entered in it.
    if list.realm.escape_closes_list_only(list.key()).await? {
        act.input.press(&Chord::parse("Escape")?).await?;
        if has_closed(act, list).await? {
            return Ok(());
        }
    }
    act.input.blur(&list.realm).await?;
    if has_closed(act, list).await? {
        return Ok(());
    }
    let mut visible = typing::visible_part(act, list).await?;
    match pointer::click(act, &mut visible, HitOptions::TYPE).await {
        // The choice stands, and the reply shows that the list is open.
        Err(fault) if fault.is(ErrorKind::Covered) || fault.is(ErrorKind::NotOperable) => Ok(()),
        other => other,
    }
}

async fn has_closed(act: &mut Interaction<'_>, list: &Element) -> Result<bool> {
    act.settle().await?;
    Ok(!act.is_same_page() || !list.realm.is_list_open(list.key()).await?)
}

pub(super) async fn click(act: &mut Interaction<'_>, list: &Element, option: &ListOption) -> Result<()> {
    let key = option.key.ok_or(Fault::Gone)?;
    let mut element = refs::by_key(act, &list.realm, key).await?;
    if let Err(fault) = pointer::click(act, &mut element, HitOptions::CLICK).await {
        // Under the pointer a style sheet may add a hint to the option's name, such as "Press to select".
        let is_same = |now: &ListOption| now.key == option.key && now.label == option.label;
        if !fault.is(ErrorKind::StaleRef) || !options_of(list, ListStage::Opened).await?.iter().any(is_same) {
            return Err(fault);
        }
        let mut element = refs::by_key(act, &list.realm, key).await?;
        pointer::click(act, &mut element, HitOptions::CLICK).await?;
    }
    act.settle().await
}

/// A long list may draw only the options in view. Returns those that show at last, and adds the others to `seen`.
pub(super) async fn scroll_to_option(
    act: &mut Interaction<'_>,
    list: &Element,
    mut shown: Vec<ListOption>,
    wanted: &str,
    seen: &mut Vec<ListOption>,
) -> Result<Vec<ListOption>> {
    let first = shown.first().and_then(|option| option.key);
    if first.is_none() || options::has_match(&shown, wanted) {
        return Ok(shown);
    }
    let scroller = list.realm.find_scroller(first, false).await?;
    let mut to = Direction::Top;
    while !scroller.is_page
        && !options::has_match(&shown, wanted)
        && Instant::now() < act.deadline.wait_until()
    {
        if !pointer::scroll_once(act, &list.realm, scroller.key, to).await? && to == Direction::Down {
            break;
        }
        to = Direction::Down;
        shown = options_of(list, ListStage::Opened).await?;
        seen.extend(shown.iter().take(options::MAX_LISTED).cloned());
    }
    Ok(shown)
}

pub(super) async fn options_of(list: &Element, stage: ListStage) -> Result<Vec<ListOption>> {
    list.realm.options(list.key(), stage).await
}
