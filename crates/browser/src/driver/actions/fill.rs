//! Replacing what a field holds, and checking that it did.

use pagehand_procedures::internal::Chord;
use pagehand_procedures::{Fill, Select};
use pagehand_sanitize::internal::{holds_card_number, quoted, scrub_line};
use pagehand_sanitize::{Draft, ErrorKind, Untrusted, check_typing};
use pagehand_snapshot::internal::Purpose;

use crate::driver::context::Context;
use crate::driver::interaction::{Checked, Interaction, remark, sent};
use crate::driver::policy::Request;
use crate::driver::resolve::{self, Element};
use crate::driver::rules::formats::{self, Misfit};
use crate::driver::rules::read_back::{self, Verdict};
use crate::driver::{pointer, typing};
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::page::calls::{FieldKind, HitOptions, Obstacle};

pub(super) async fn fill(cx: &mut Context<'_>, fill: &Fill) -> Result<Outcome> {
    let element = resolve::target(cx, &fill.target, Purpose::Fill).await?;
    let (mut element, field) = typing::field_in(cx, element).await?;
    let takes_no_text =
        |advice| element.error(ErrorKind::NotOperable, "This takes no text:").then(advice).into();
    match field.kind {
        FieldKind::Select => {
            return super::select::select(cx, &Select::new(element.reference, [&fill.value])).await;
        }
        FieldKind::File => return Err(takes_no_text("Use browser_upload.")),
        FieldKind::Other => {
            return Err(takes_no_text(
                "Fill a textbox, or use browser_click, browser_select or browser_press.",
            ));
        }
        _ if field.readonly => return Err(element.obstructed(Obstacle::Readonly)),
        _ => {}
    }
    check_typing(&fill.value, element.description.sensitivity(), &field.origin, cx.secrets())?;
    let mut act = Interaction::begin(cx, Request::new("fill", &element).with(&fill.value)).await?;
    let checked = if field.kind == FieldKind::Toggle {
        toggle(&mut act, &mut element, &fill.value).await?
    } else {
        replace(&mut act, &mut element, &fill.value).await?
    };
    if fill.submit && checked.is_ok() && act.is_same_page() {
        typing::focus(&mut act, &mut element, false).await?;
        sent(act.input.press(&Chord::parse("Enter")?).await)?;
    }
    act.finish_checked(checked).await
}

async fn replace(act: &mut Interaction<'_>, element: &mut Element, value: &str) -> Result<Checked> {
    let mut visible = typing::visible_part(act, element).await?;
    pointer::hit_point(act, &mut visible, HitOptions::TYPE).await?;
    typing::focus(act, element, true).await?;
    // Focusing may have changed what the field is, and whose.
    let (now, field) = typing::field_in(act, element.clone()).await?;
    let typed = check_typing(value, now.description.sensitivity(), &field.origin, act.secrets())?;
    // A secret that is cut or reformatted would no longer be masked.
    let is_newly_redacted = typed.has_secret() && act.inspector.redactions.redact(element.key());
    let mut expected = typed.expose().replace("\r\n", "\n");
    if matches!(field.kind, FieldKind::Stepped | FieldKind::Color) {
        expected = value_to_set(element, expected.trim()).await?;
        sent(typing::set_value(act, element, Some(&expected), &[]).await)?;
    } else {
        let text =
            if field.kind == FieldKind::Input { formats::single_line(&expected) } else { expected.clone() };
        sent(typing::type_over(act, element, field.kind, &text).await)?;
    }
    act.settle().await?;
    if !act.is_same_page() {
        return Ok(Ok(Draft::new()));
    }
    // A field that has no successor is reported by the reading back.
    resolve::refresh(act, element).await.ok();
    let may_show = !typed.has_secret() && !act.inspector.redactions.is_redacted(element.key());
    let answer = element.realm.read_back(element.key(), &expected, may_show).await;
    let verdict = read_back::judge(&expected, answer.or_else(|fault| sent(Err(fault)).map(|()| None))?);
    if is_newly_redacted && verdict == Verdict::Kept {
        act.inspector.redactions.unredact(element.key());
    }
    Ok(report(act, element, verdict))
}

async fn value_to_set(element: &Element, value: &str) -> Result<String> {
    let sanitized = element.realm.sanitize_value(element.key(), value).await?;
    formats::check_value(&element.description.input_type(), value, sanitized).map_err(|misfit| {
        let (kind, message) = match misfit {
            Misfit::OutOfRange => (
                ErrorKind::NotOperable,
                "The value is outside the range of this field, which is untouched:".into(),
            ),
            Misfit::Nearest(nearest) => (
                ErrorKind::NotOperable,
                format!("The nearest value that this can take is {nearest}, so it is untouched:"),
            ),
            Misfit::Format(example) => {
                (ErrorKind::InvalidInput, format!("Write the value like {example} for this field:"))
            }
        };
        element.error(kind, message).into()
    })
}

fn report(cx: &Context<'_>, element: &Element, verdict: Verdict) -> Checked {
    let show = |content: &str| {
        let shown = if holds_card_number(content) {
            "filled".into()
        } else {
            quoted(&scrub_line(content, 300, cx.secrets()))
        };
        Untrusted::assembled(shown)
    };
    let failure = element.error(ErrorKind::NotOperable, "The value did not stick in:");
    match verdict {
        Verdict::Kept => Ok(Draft::new()),
        Verdict::EndKept => {
            Ok(remark("The editor draws only the end of its text, so only that was read back."))
        }
        Verdict::FieldGone => {
            Ok(remark("The field went away after the typing, so its value could not be read back."))
        }
        Verdict::Reformatted(content) => {
            let mut remarks = remark("The field reformatted the value. It holds:");
            remarks.quote(show(&content));
            Ok(remarks)
        }
        Verdict::Lost(None) => Err(failure.then("It holds something else than was typed.")),
        Verdict::Lost(Some(content)) => {
            let is_quoted = element.entry.value() == Some(&content);
            let failure = if is_quoted { failure } else { failure.then("It holds:").quoting(show(&content)) };
            Err(failure.then("It may limit the length or the format."))
        }
    }
}

async fn toggle(act: &mut Interaction<'_>, element: &mut Element, value: &str) -> Result<Checked> {
    let wanted = formats::parse_checked(value)
        .ok_or_else(|| element.error(ErrorKind::InvalidInput, "Give true or false for:"))?;
    let state = if wanted { "checked" } else { "unchecked" };
    resolve::verify(act, element).await?;
    if element.realm.field(element.key()).await?.checked == wanted && !element.description.entry().is("mixed")
    {
        return Ok(Ok(remark(format!("It was already {state}."))));
    }
    if !wanted && element.entry.role() == "radio" {
        return Err(element
            .error(ErrorKind::NotOperable, "A radio button is unchecked by choosing another:")
            .into());
    }
    pointer::click(act, element, HitOptions::CLICK).await?;
    act.settle().await?;
    if !act.is_same_page() {
        return Ok(Ok(Draft::new()));
    }
    let key = resolve::by_ref(act, element.reference).await.map_or(element.key(), |now| now.key());
    Ok(match element.realm.field(key).await {
        Ok(field) if field.checked == wanted => Ok(Draft::new()),
        Ok(_) => Err(element.error(ErrorKind::NotOperable, format!("This was clicked, but is not {state}:"))),
        Err(Fault::Gone) => Ok(remark("It went away after the click, so its state could not be read back.")),
        Err(fault) => sent(Err(fault)).map(|()| Ok(Draft::new()))?,
    })
}
