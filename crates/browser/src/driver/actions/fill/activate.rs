//! Fields and cells that take text only after a click.

use std::time::Duration;

use pagehand_procedures::Button;
use pagehand_sanitize::ErrorKind;

use crate::driver::element::Element;
use crate::driver::interaction::Interaction;
use crate::driver::{pointer, typing};
use crate::fault::Result;
use crate::page::calls::HitOptions;

/// Clicks an element `count` times. Says whether it has handed the focus to a new field, which it then becomes.
pub(super) async fn click(act: &mut Interaction<'_>, element: &mut Element, count: u8) -> Result<bool> {
    element.realm.note_earlier_fields(element.key()).await?;
    let point = pointer::approach(act, element, HitOptions::TYPE).await?;
    act.input.click(point, (Button::Left, count, Duration::ZERO), &[]).await?;
    act.check_delivery(element).await?;
    act.settle().await?;
    let successor = typing::successor_of(act, element).await?;
    Ok(successor.map(|successor| *element = successor).is_some())
}

/// Opens a cell's editor by a click, or else by a double click. `cell` becomes the editor.
pub(super) async fn open_editor(act: &mut Interaction<'_>, cell: &mut Element) -> Result<()> {
    for count in [1, 2] {
        if click(act, cell, count).await? {
            return Ok(());
        }
        cell.is_being_changed = true;
    }
    Err(cell
        .error(ErrorKind::NotOperable, "This cell was clicked and double-clicked, and opened no editor:")
        .into())
}
