//! Choosing in a list that a page draws itself: open it, find the option, click it, and tidy up.

use std::time::Instant;

use pagehand_dom_reader::internal::Key;
use pagehand_procedures::Direction;
use pagehand_procedures::internal::Chord;
use pagehand_sanitize::{Draft, Error, ErrorKind, check_typing};

use super::UNCHECKED;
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
    origin: &'a str,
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
    origin: &str,
    wanted: &[String],
) -> Result<Checked> {
    resolve::verify(act, &mut list).await?;
    let mut widget = Widget {
        list,
        search,
        origin,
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
    wanted: &str,
) -> Result<Result<(), Error>> {
    let secrets = act.secrets();
    let mut shown = open(act, widget).await?;
    let mut seen = shown.clone();
    let mut before_search = None;
    if let Some(search) = &mut widget.search
        && !options::has_match(&shown, wanted)
    {
        let typed = check_typing(wanted, search.description.sensitivity(), widget.origin, secrets)?;
        before_search = Some(search_text(act, search).await?);
        search_for(act, search, typed.expose()).await?;
        shown = options_of(&widget.list, ListStage::Opened).await?;
        seen.splice(0..0, shown.clone());
    }
    shown = scroll_to_option(act, &widget.list, shown, wanted, &mut seen).await?;
    let option = options::find(&shown, wanted, wanted, secrets);
    if let Ok(Some(index)) = option {
        click_option(act, widget, &shown[index]).await?;
    }
    if !act.is_same_page() {
        return Ok(Ok(()));
    }
    // Unless it now stands for the choice, the text of the search is taken back.
    if let (Some(search), Some(before)) = (&mut widget.search, before_search)
        && !is_ambiguous(&option)
        && (!matches!(option, Ok(Some(_))) || shows_token(&widget.list, wanted).await?)
        && search_text(act, search).await? == wanted
    {
        search_for(act, search, &before).await?;
    }
    Ok(match option {
        Ok(Some(_)) => Ok(()),
        // Many lists stop offering what has been chosen.
        Ok(None) if shows_token(&widget.list, wanted).await? => {
            widget.remarks.say(format!("{} was already chosen.", act.quote(wanted)));
            Ok(())
        }
        Ok(None) => Err(options::not_found(&seen, wanted, secrets)),
        Err(error) => Err(error),
    })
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

pub(super) async fn search_text(act: &Interaction<'_>, search: &Element) -> Result<String> {
    let may_show = !act.inspector.redactions.is_redacted(search.key());
    let held = search.realm.read_back(&[search.key()], "", may_show).await?;
    Ok(held.and_then(|held| held.content).unwrap_or_default())
}

pub(super) async fn search_for(act: &mut Interaction<'_>, search: &mut Element, text: &str) -> Result<()> {
    resolve::refresh(act, search).await?;
    typing::focus(act, search, true).await?;
    typing::type_over(act, search, text).await?;
    act.settle().await
}

async fn click_option(act: &mut Interaction<'_>, widget: &mut Widget<'_>, option: &ListOption) -> Result<()> {
    let key = option.key.ok_or(Fault::Gone)?;
    let OptionDetails { multiple, first_line } = widget.list.realm.option_details(key).await?;
    widget.multiple |= multiple;
    // In a list of several choices, another click would take the choice back.
    if !(multiple && option.selected) {
        let mut element = resolve::by_key(act, &widget.list.realm, key).await?;
        pointer::click(act, &mut element, HitOptions::CLICK).await?;
        act.settle().await?;
        widget.clicked.push(Clicked { key, label: option.label.clone(), first_line });
    }
    Ok(())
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
