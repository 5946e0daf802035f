//! Choosing options: in a native list, among the suggestions of a `datalist`, or in an ARIA one by opening it and clicking.

mod aria;
mod datalist;
mod popup;
mod search;

use pagehand_procedures::Select;
use pagehand_sanitize::{Draft, ErrorKind};
use pagehand_snapshot::internal::Purpose;

use crate::driver::context::Context;
use crate::driver::element::Element;
use crate::driver::interaction::{Checked, Interaction, remark, sent};
use crate::driver::policy::Request;
use crate::driver::refs;
use crate::driver::resolve;
use crate::driver::rules::options;
use crate::driver::{pointer, typing};
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::page::calls::{Field, FieldKind, HitOptions, ListOption, ListStage, Mark};

const UNCHECKED: &str = "The choice was sent, and could not be checked, since the list does not show it. Do not send it again unless the page shows that it is missing.";

pub(super) async fn select(cx: &mut Context<'_>, select: &Select) -> Result<Outcome> {
    let mut outer = resolve::target(cx, &select.target, Purpose::Select).await?;
    // A list with no markup has no name, and is known by the words before it.
    if !outer.description.is_control()
        && let Some(key) = outer.realm.control_after(outer.key()).await?
    {
        outer = refs::by_key(cx, &outer.realm, key).await?;
    }
    let (inner, field) = typing::field_in(cx, outer.clone()).await?;
    let is_list = |element: &Element| matches!(element.entry.role(), "combobox" | "listbox");
    let mut list = if is_list(&outer) && !is_list(&inner) { outer } else { inner.clone() };
    if matches!(list.entry.role(), "link" | "checkbox" | "radio" | "switch" | "slider" | "file") {
        let error = list.error(ErrorKind::NotOperable, "This has no options:");
        return Err(error.then("Use browser_click or browser_fill.").into());
    }
    let destination = typing::destination(cx, &inner, &field);
    for option in &select.options {
        destination.expand(option, cx.secrets())?;
    }
    let mut act =
        Interaction::begin(cx, Request::new("choose in", &list).with(&select.options.join(", "))).await?;
    let checked = if field.kind == FieldKind::Select {
        select_native(&mut act, &mut list, &field, &select.options, select.keeps_others).await?
    } else if field.kind == FieldKind::Input
        && !field.readonly
        && inner.realm.suggestions(inner.key()).await?.is_some()
    {
        datalist::select(&mut act, inner, destination, &select.options).await?
    } else {
        let search = Some(inner).filter(|_| field.kind == FieldKind::Input && !field.readonly);
        aria::select(&mut act, list, search, destination, select).await?
    };
    act.finish_checked(checked).await
}

pub(super) async fn select_native(
    act: &mut Interaction<'_>,
    list: &mut Element,
    field: &Field,
    wanted: &[String],
    keeps_others: bool,
) -> Result<Checked> {
    if wanted.len() != 1 && !field.multiple {
        return Err(list.error(ErrorKind::InvalidInput, "This takes exactly one option:").into());
    }
    pointer::hit_point(act, list, HitOptions::TYPE).await?;
    typing::focus(act, list, false).await?;
    let (secrets, before) = (act.secrets(), list.realm.options(list.key(), ListStage::Closed).await?);
    let is_chosen = |option: &ListOption| option.mark == Mark::Ticked;
    let mut chosen: Vec<_> = (0..before.len())
        .filter(|&index| keeps_others && field.multiple && is_chosen(&before[index]))
        .collect();
    for wanted in wanted {
        let label = typing::destination(act, list, field).expand(wanted, secrets)?;
        let label = options::completed(&before, label.expose()).unwrap_or(label.expose());
        let found = options::find(&before, label, wanted, secrets)?;
        chosen.push(found.ok_or_else(|| options::not_found(&before, wanted, secrets))?);
    }
    if before.iter().enumerate().all(|(index, option)| is_chosen(option) == chosen.contains(&index)) {
        return Ok(Ok(remark("That was already chosen.")));
    }
    sent(typing::set_value(act, list, None, &chosen).await)?;
    act.settle().await?;
    if !act.is_same_page() {
        return Ok(Ok(Draft::new()));
    }
    // The page may have added or removed options, so they are compared by label.
    let is_kept = |now: &[ListOption]| {
        let expected = before.iter().enumerate().filter(|(index, _)| chosen.contains(index));
        now.iter()
            .filter(|option| is_chosen(option))
            .map(|option| &option.label)
            .eq(expected.map(|(_, option)| &option.label))
    };
    // It may have drawn the list anew. One that has no successor is reported below.
    refs::follow(act, list).await.ok();
    let failure = list.error(ErrorKind::NotOperable, "The page did not keep the choice in:");
    Ok(match list.realm.options(list.key(), ListStage::Closed).await {
        Ok(now) if is_kept(&now) => Ok(Draft::new()),
        Ok(now) if now.first().is_some_and(|first| is_chosen(first) && options::is_prompt(first)) => {
            act.failure_if_unchanged = Some(failure);
            Ok(remark("The list went back to its first option after the choice, as a menu of actions does."))
        }
        Ok(_) => Err(failure),
        Err(Fault::Gone) => Ok(remark(UNCHECKED)),
        Err(fault) => sent(Err(fault)).map(|()| Ok(Draft::new()))?,
    })
}
