//! Gets text and values into fields, for every action that types.

use pagehand_procedures::internal::Chord;

use super::context::Context;
use super::interaction::Interaction;
use super::resolve::{self, Element};
use crate::fault::{Fault, Result};
use crate::page::calls::{Field, FieldKind, Obstacle};

/// The field that an element is, or wraps.
pub(super) async fn field_in(cx: &mut Context<'_>, element: Element) -> Result<(Element, Field)> {
    let field = element.realm.field(element.key()).await?;
    let element = if field.key == element.key() {
        element
    } else {
        resolve::by_key(cx, &element.realm, field.key).await?
    };
    Ok((element, field))
}

/// Where a person would point at a field. A combobox may hide its input behind what it draws.
pub(super) async fn visible_part(cx: &mut Context<'_>, field: &Element) -> Result<Element> {
    match field.realm.visible_part(field.key()).await {
        Ok(Some(part)) => resolve::by_key(cx, &field.realm, part).await,
        Ok(None) | Err(Fault::Gone) => Ok(field.clone()),
        Err(fault) => Err(fault),
    }
}

/// Verifies an element and gives it the focus. With `select`, its content is selected too.
pub(super) async fn focus(act: &mut Interaction<'_>, element: &mut Element, select: bool) -> Result<()> {
    resolve::verify(act, element).await?;
    match act.input.focus(&element.realm, element.key(), select).await? {
        Some(obstacle) => Err(element.obstructed(obstacle)),
        None => Ok(()),
    }
}

/// Types over what is selected in the focused field.
pub(super) async fn type_over(
    act: &mut Interaction<'_>,
    field: &mut Element,
    kind: FieldKind,
    text: &str,
) -> Result<()> {
    guard_keys(act, field).await?;
    if kind == FieldKind::Editor {
        // An editor keeps a selection of its own, and learns of a new one a moment later.
        let select_all = if field.realm.is_mac().await? { "Meta+a" } else { "Control+a" };
        act.input.press(&Chord::parse(select_all)?).await?;
        field.realm.next_paint().await?;
    }
    // The last character is a key press, which wakes what listens for keys. Not so in an editor: it
    // may have put its caret anywhere by then, and would answer a bracket with another.
    let mut last =
        text.chars().next_back().filter(|last| kind != FieldKind::Editor && matches!(last, ' '..='~'));
    let start = &text[..text.len() - usize::from(last.is_some())];
    if !start.is_empty() {
        act.input.insert_text(start).await?;
    }
    if last.is_some() && follow_rerendered(act, field).await? {
        act.input.insert_text(text).await?;
        last = None;
    }
    match last {
        Some(last) => act.input.type_char(last).await?,
        None if text.is_empty() => act.input.press(&Chord::parse("Delete")?).await?,
        None => act.input.press_ime_key().await?,
    }
    act.check_delivery(field).await
}

/// If the typing so far had the field re-rendered, which loses the caret, selects all of its successor.
async fn follow_rerendered(act: &mut Interaction<'_>, field: &mut Element) -> Result<bool> {
    if field.realm.detached(&[field.key()]).await?.is_empty() || resolve::refresh(act, field).await.is_err() {
        return Ok(false);
    }
    focus(act, field, true).await?;
    guard_keys(act, field).await.map(|()| true)
}

async fn guard_keys(act: &Interaction<'_>, field: &Element) -> Result<()> {
    let is_focused = act.input.guard_keys(&field.realm, field.key()).await?;
    if is_focused { Ok(()) } else { Err(field.obstructed(Obstacle::Unfocusable)) }
}

/// Sets a value or options that cannot be typed, so that the page hears of them exactly once.
///
/// The value is set silently. One arrow key then steps it away unheard and the opposite key steps it back, so
/// that the browser itself fires a trusted `input` and `change`. Where no key steps it, a script fires them.
pub(super) async fn set_value(
    act: &Interaction<'_>,
    field: &Element,
    value: Option<&str>,
    options: &[usize],
) -> Result<()> {
    let (input, realm, key) = (&act.input, &field.realm, field.key());
    if input.set_silently(realm, key, value, options).await? {
        for [away, back] in [["ArrowUp", "ArrowDown"], ["ArrowDown", "ArrowUp"]] {
            input.press(&Chord::parse(away)?).await?;
            if input.has_stepped(realm, key).await? {
                let heard = input.press(&Chord::parse(back)?).await;
                drop(input.release_guard(realm));
                return heard;
            }
        }
        drop(input.release_guard(realm));
    }
    input.dispatch_change(realm, key).await.map(drop)
}
