//! Submitting from a field that has just been filled.

use pagehand_procedures::internal::Chord;
use pagehand_sanitize::{Draft, ErrorKind};

use crate::driver::element::Element;
use crate::driver::interaction::{Interaction, remark};
use crate::driver::typing;
use crate::fault::Result;
use crate::page::calls::{Field, FieldKind};

/// The most characters that Enter may add to a textarea and still count as only starting a line.
const MAX_CONTINUATION: usize = 40;

/// Presses Enter. Where that would open a picker, undo a switch or only add a line, it submits the field's form.
pub(super) async fn submit(
    act: &mut Interaction<'_>,
    field: &mut Element,
    Field { kind, is_in_form, .. }: &Field,
) -> Result<Draft> {
    let is_native = field.description.tag() == "input";
    let presses_enter = match kind {
        FieldKind::Select | FieldKind::Color | FieldKind::Slider => false,
        FieldKind::Toggle => is_native,
        _ => true,
    };
    let realm = std::sync::Arc::clone(&field.realm);
    if !presses_enter {
        return submit_form(act, field, *is_in_form).await.map(|()| Draft::new());
    }
    // A field that has just been typed in is known to be the right one, though its row may read otherwise now.
    if !realm.holds_caret(field.key()).await.unwrap_or(false) {
        typing::focus(act, field, false).await?;
    }
    let may_only_add_line = *kind == FieldKind::Textarea && *is_in_form;
    let before = if may_only_add_line { length_of(field).await? } else { None };
    typing::press_in(act, field, "Enter").await?;
    if let Some(before) = before {
        act.settle().await?;
        // A textarea may go on with a list or an indentation after the line break.
        if act.is_same_page()
            && let Some(added @ 1..=MAX_CONTINUATION) =
                length_of(field).await?.and_then(|now| now.checked_sub(before))
        {
            act.input.press_repeatedly(&Chord::parse("Backspace")?, added).await?;
            submit_form(act, field, true).await?;
            return Ok(remark("Enter only adds a line here, so the form was submitted."));
        }
    }
    Ok(Draft::new())
}

async fn submit_form(act: &Interaction<'_>, field: &Element, is_in_form: bool) -> Result<()> {
    act.input.restart_settling();
    if is_in_form && act.input.submit_form(&field.realm, field.key()).await? {
        return Ok(());
    }
    let why = if is_in_form {
        "The button of its form is disabled:"
    } else {
        "It is in no form, so click the button that sends it:"
    };
    Err(field.error(ErrorKind::NotOperable, why).into())
}

async fn length_of(field: &Element) -> Result<Option<usize>> {
    Ok(field.realm.caret_context(field.key()).await?.map(|context| context.length))
}
