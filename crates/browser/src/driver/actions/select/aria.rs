//! Choosing in a list that a page draws itself: open it, find the option, click it, and tidy up.

use std::time::Instant;

use pagehand_dom_reader::internal::Key;
use pagehand_procedures::Direction;
use pagehand_procedures::internal::Chord;
use pagehand_sanitize::internal::Destination;
use pagehand_sanitize::{Draft, Error, ErrorKind};

use super::UNCHECKED;
use super::search::Search;
use crate::driver::interaction::{Checked, Interaction, sent};
use crate::driver::resolve::{self, Element};
use crate::driver::rules::options;
use crate::driver::{pointer, typing};
use crate::fault::{Fault, Result};
use crate::page::calls::{HitOptions, ListOption, ListStage, OptionDetails};

/// A list, and what has been done to it so far.
struct Widget<'a> {
    list: Element,
    /// The field that filters its options.
    search: Option<Element>,
    destination: Destination<'a>,
    /// Whether we have opened it.
    opened: bool,
    /// Whether it says that it takes several options.
    multiple: bool,
    clicked: Vec<Clicked>,
    remarks: Draft,
}

struct Clicked {
    key: Key,
    label: String,
    first_line: String,
}

pub(super) async fn select(
    act: &mut Interaction<'_>,
    mut list: Element,
    search: Option<Element>,
    destination: Destination<'_>,
    wanted: &[String],
) -> Result<Checked> {
    resolve::verify(act, &mut list).await?;
    let mut widget = Widget {
        list,
        search,
        destination,
        opened: false,
        multiple: false,
        clicked: Vec::new(),
        remarks: Draft::new(),
    };
    let mut checked = Ok(());
    for wanted in wanted {
        if checked.is_ok() && act.is_same_page() {
            checked = choose(act, &mut widget, wanted).await?;
        }
    }
    if checked.is_ok() && act.is_same_page() {
        checked = check_choices(&mut widget).await?;
    }
    // An open list would cover what is to be operated next. Of namesakes, one is still to be clicked.
    if widget.opened && !is_ambiguous(&checked) && act.is_same_page() {
        sent(close(act, &widget.list).await)?;
    }
    if widget.multiple {
        widget.remarks.say("This list takes several options, and keeps those that were chosen before.");
    }
    Ok(checked.map(|()| widget.remarks))
}

fn is_ambiguous<T>(result: &Result<T, Error>) -> bool {
    result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Ambiguous)
}

async fn choose(
    act: &mut Interaction<'_>,
    widget: &mut Widget<'_>,
    written: &str,
) -> Result<Result<(), Error>> {
    let secrets = act.secrets();
    let wanted = widget.destination.expand(written, secrets)?;
    let mut seen = open(act, widget).await?;
    let search = match &widget.search {
        Some(field) if !options::has_match(&seen, wanted.expose()) => {
            Some(Search::prepare(act, field, widget.destination.check_typing(written, secrets)?).await?)
        }
        Some(_) | None => None,
    };
    let clicked = find_and_click(act, widget, search.as_ref(), [written, wanted.expose()], &mut seen).await;
    if !act.is_same_page() {
        return clicked.map(|_| Ok(()));
    }
    // The page is asked about a secret only if it has been typed there.
    let may_ask = !wanted.has_secret() || search.is_some();
    let is_token = may_ask && clicked.is_ok() && shows_token(&widget.list, wanted.expose()).await?;
    // Unless it now stands for the choice, or for namesakes to choose among, the text of the search is taken back.
    if let (Some(field), Some(search)) = (&mut widget.search, &search) {
        match &clicked {
            Ok(Ok(true)) if !is_token || !search.stands(field).await? => search.keep(act, field).await?,
            Ok(option) if is_ambiguous(option) && !search.has_secret() => {}
            Ok(_) => search.take_back(act, field).await?,
            Err(_) => _ = search.take_back(act, field).await,
        }
    }
    Ok(match clicked? {
        Ok(true) => Ok(()),
        // Many lists stop offering what has been chosen.
        Ok(false) if is_token => {
            widget.remarks.say(format!("{} was already chosen.", act.quote(written)));
            Ok(())
        }
        Ok(false) => Err(options::not_found(&seen, written, secrets)),
        Err(error) => Err(error),
    })
}

/// Says whether there was such an option. `seen` starts as the options that show, and gains all that come.
async fn find_and_click(
    act: &mut Interaction<'_>,
    widget: &mut Widget<'_>,
    search: Option<&Search>,
    [written, wanted]: [&str; 2],
    seen: &mut Vec<ListOption>,
) -> Result<Result<bool, Error>> {
    let mut shown = seen.clone();
    if let (Some(field), Some(search)) = (&mut widget.search, search) {
        search.begin(act, field).await?;
        shown = options_of(&widget.list, ListStage::Opened).await?;
        seen.splice(0..0, shown.clone());
    }
    shown = scroll_to_option(act, &widget.list, shown, wanted, seen).await?;
    let option = options::find(&shown, wanted, written, act.secrets());
    if let Ok(Some(index)) = option {
        click_option(act, widget, &shown[index]).await?;
    }
    Ok(option.map(|index| index.is_some()))
}

/// Returns the options that show, after a click on the list if none did.
async fn open(act: &mut Interaction<'_>, widget: &mut Widget<'_>) -> Result<Vec<ListOption>> {
    let list = &mut widget.list;
    resolve::refresh(act, list).await?;
    let mut shown =
        options_of(list, if widget.opened { ListStage::Opened } else { ListStage::Closed }).await?;
    if shown.is_empty() && list.description.entry().is("expanded") {
        shown = options_of(list, ListStage::FoundOpen).await?;
    }
    if shown.is_empty() {
        let mut visible = typing::visible_part(act, list).await?;
        pointer::click(act, &mut visible, HitOptions::TYPE).await?;
        act.settle().await?;
        widget.opened = true;
        resolve::refresh(act, list).await?;
        shown = options_of(list, ListStage::Opened).await?;
    }
    Ok(shown)
}

async fn close(act: &mut Interaction<'_>, list: &Element) -> Result<()> {
    if !list.realm.is_list_open(list.key()).await? {
        return Ok(());
    }
    if list.realm.escape_closes_list_only(list.key()).await? {
        act.input.press(&Chord::parse("Escape")?).await?;
    } else {
        // Escape might close the dialog too, and lose all that has been entered in it.
        act.input.blur(&list.realm).await?;
    }
    act.settle().await?;
    if !act.is_same_page() || !list.realm.is_list_open(list.key()).await? {
        return Ok(());
    }
    let mut visible = typing::visible_part(act, list).await?;
    match pointer::click(act, &mut visible, HitOptions::TYPE).await {
        // The choice stands, and the reply shows that the list is open.
        Err(fault) if fault.is(ErrorKind::Covered) || fault.is(ErrorKind::NotOperable) => Ok(()),
        other => other,
    }
}

async fn click_option(act: &mut Interaction<'_>, widget: &mut Widget<'_>, option: &ListOption) -> Result<()> {
    let mut key = option.key.ok_or(Fault::Gone)?;
    let list = &widget.list;
    let OptionDetails { multiple, is_displayed, may_be_highlight, first_line } =
        list.realm.option_details(list.key(), key).await?;
    widget.multiple |= multiple;
    // In a list of several choices, another click would take the choice back. Not all such lists say what they are.
    let is_marked = option.selected && !may_be_highlight;
    if (multiple && (is_marked || is_displayed)) || (is_marked && is_displayed) {
        return Ok(());
    }
    click(act, list, option).await?;
    if may_be_highlight && act.is_same_page() && !list.realm.displays_words(list.key(), &first_line).await? {
        // A highlight would have stayed. If the mark is gone, it was a choice, which the click took back.
        let shown = open(act, widget).await?;
        let Some(again) = shown.iter().find(|now| now.label == option.label && !now.selected) else {
            widget.remarks.say(UNCHECKED);
            return Ok(());
        };
        click(act, &widget.list, again).await?;
        key = again.key.unwrap_or(key);
    }
    widget.clicked.push(Clicked { key, label: option.label.clone(), first_line });
    Ok(())
}

async fn click(act: &mut Interaction<'_>, list: &Element, option: &ListOption) -> Result<()> {
    let key = option.key.ok_or(Fault::Gone)?;
    let mut element = resolve::by_key(act, &list.realm, key).await?;
    if let Err(fault) = pointer::click(act, &mut element, HitOptions::CLICK).await {
        // Under the pointer a style sheet may add a hint to the option's name, such as "Press to select".
        let is_same = |now: &ListOption| now.key == option.key && now.label == option.label;
        if !fault.is(ErrorKind::StaleRef) || !options_of(list, ListStage::Opened).await?.iter().any(is_same) {
            return Err(fault);
        }
        let mut element = resolve::by_key(act, &list.realm, key).await?;
        pointer::click(act, &mut element, HitOptions::CLICK).await?;
    }
    act.settle().await
}

/// A long list may draw only the options in view. Returns those that show at last, and adds the others to `seen`.
async fn scroll_to_option(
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

/// Checks that the list shows every option that was clicked as chosen.
async fn check_choices(widget: &mut Widget<'_>) -> Result<Result<(), Error>> {
    let list = &widget.list;
    for (index, Clicked { key, label, first_line }) in widget.clicked.iter().rev().enumerate() {
        let message = match list.realm.shows_choice(list.key(), *key, label, first_line).await? {
            Some(true) => continue,
            Some(false) if index == 0 => "The option was clicked, but this does not show it as chosen:",
            Some(false) => "This does not show all of the options as chosen. It may take only one:",
            None => {
                widget.remarks.say(UNCHECKED);
                break;
            }
        };
        return Ok(Err(list.error(ErrorKind::NotOperable, message)));
    }
    Ok(Ok(()))
}

async fn options_of(list: &Element, stage: ListStage) -> Result<Vec<ListOption>> {
    list.realm.options(list.key(), stage).await
}

async fn shows_token(list: &Element, label: &str) -> Result<bool> {
    list.realm.shows_token(list.key(), label).await
}
