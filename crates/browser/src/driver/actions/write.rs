//! Typing at the caret or over some words, and keeping the rest.

use pagehand_procedures::Write;
use pagehand_sanitize::internal::quoted;
use pagehand_sanitize::{Draft, ErrorKind, Untrusted};
use pagehand_snapshot::internal::Purpose;

use crate::driver::context::Context;
use crate::driver::element::Element;
use crate::driver::interaction::{Checked, Interaction, remark, sent};
use crate::driver::policy::Request;
use crate::driver::refs;
use crate::driver::resolve;
use crate::driver::rules::typing::strokes_of_text;
use crate::driver::rules::{caret, questions};
use crate::driver::typing::{Interrupted, Typist};
use crate::driver::{editing, typing};
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::page::calls::{CaretContext, FieldKind, Obstacle};

pub(super) async fn write(cx: &mut Context<'_>, write: &Write) -> Result<Outcome> {
    let target = target_of(cx, write).await?;
    let (mut element, field) = typing::field_in(cx, target.clone()).await?;
    let written = write.value.as_deref().unwrap_or_default();
    if !field.kind.takes_text() {
        let advice = "Give a textbox or an editor as the target, or use browser_fill.";
        return Err(element.error(ErrorKind::NotOperable, "This has no caret:").then(advice).into());
    }
    if field.readonly && write.value.is_some() {
        return Err(element.obstructed(Obstacle::Readonly));
    }
    if field.is_part && field.is_proxy && write.over.is_none() {
        let error =
            target.error(ErrorKind::NotOperable, "The caret cannot be put into this part of an editor:");
        return Err(error.then("Give over, with the words to write in place of.").into());
    }
    typing::destination(cx, &element, &field).check_typing(written, cx.secrets())?;
    let phrase = if write.submit { "write and submit in" } else { "write in" };
    let detail = questions::of_write(write.over.as_deref().map(|words| cx.quote(words)), written);
    let mut act = Interaction::begin(cx, Request::new(phrase, &element).with(written).detail(detail)).await?;

    refs::verify(&mut act, &mut element).await?;
    act.inspector.refs.note_typing(&element.description, written);
    let part = Some(&target).filter(|_| field.is_part);
    let had_caret = element.realm.holds_caret(part.unwrap_or(&element).key()).await?;
    if write.target.is_some() {
        editing::reach(&mut act, &mut element, false).await?;
    } else if !had_caret {
        // What was approved is text in that element.
        return Err(Fault::Gone);
    }
    let (mut typist, text) = Typist::begin(&mut act, element, written).await?;
    let holds_secret = typist.holds_earlier_secret(&act);
    let placed = match &write.over {
        Some(_) if holds_secret || field.kind == FieldKind::Terminal => {
            let message = "What this holds cannot be read, so no words can be selected in it:";
            Err(typist.current().error(ErrorKind::NotOperable, message).then("Use browser_fill.").into())
        }
        Some(words) => editing::select_words(&mut act, &typist, &words.replace("\r\n", "\n")).await,
        None if !had_caret => editing::move_to_end(&act, &typist, part).await,
        None => Ok(()),
    };
    placed.inspect_err(|_| typist.unredact(&mut act))?;
    let mut checked = match type_and_check(&mut act, &mut typist, &text, write).await {
        Err(fault) if fault.is_page_moving_on() => Ok(Draft::new()),
        checked => checked?,
    };
    if write.submit && checked.is_ok() && act.is_same_page() {
        match typist.press(&act, "Enter").await {
            Err(Fault::Error(error)) => {
                checked = Err(error.context("The text is in, but was not submitted. "))
            }
            pressed => sent(pressed)?,
        }
    }
    act.finish_checked(checked).await
}

async fn target_of(cx: &mut Context<'_>, write: &Write) -> Result<Element> {
    if let Some(target) = &write.target {
        return resolve::target(cx, target, Purpose::Write).await;
    }
    match typing::focused(cx).await? {
        Some((element, true)) => {
            let message =
                "The focus is inside this, where it cannot be checked that the field is no password:";
            Err(element
                .error(ErrorKind::SensitiveField, message)
                .then("Let the person type it with browser_handoff.")
                .into())
        }
        Some((element, false))
            if element.description.tag() != "body" || element.entry.role() == "textbox" =>
        {
            Ok(element)
        }
        _ => Err(Fault::new(
            ErrorKind::NotOperable,
            "Nothing has the focus. Give a target, or click a field first.",
        )),
    }
}

async fn type_and_check(
    act: &mut Interaction<'_>,
    typist: &mut Typist<'_>,
    text: &str,
    write: &Write,
) -> Result<Checked> {
    let field = typist.current().clone();
    let before = field.realm.caret_context(field.key()).await?.unwrap_or_default();
    let kind = typist.field.kind;
    if write.value.as_deref().is_none_or(str::is_empty) {
        return Ok(Ok(show_caret(act, typist, Some(before))));
    }
    if !typist.has_secret && caret::completes_card_number(&before, text) {
        return Err(field.error(ErrorKind::SensitiveField, "That would complete a card number in:").into());
    }
    // A changed secret would no longer be masked, and would show in the next reply.
    if caret::splits_secret(&before, act.secrets()) {
        act.inspector.redactions.redact(field.key());
        typist.newly_redacted.clear();
    }
    if kind == FieldKind::CodeEditor {
        editing::insert_exactly(act, typist, text).await?;
    } else if let Err(Interrupted { arrived }) =
        typist.type_strokes(act, &strokes_of_text(text), true).await?
    {
        return Ok(Err(typist.interruption(arrived, text)));
    }
    act.settle().await?;
    if !act.is_same_page() {
        return Ok(Ok(Draft::new()));
    }
    if kind == FieldKind::Terminal {
        return Ok(Ok(remark(
            "The text was sent, and could not be checked: this does not show what it holds.",
        )));
    }
    typist.follow_successor(act).await?;
    let now = typist.current().realm.caret_context(typist.current().key()).await?;
    if now.as_ref().is_some_and(|now| now.before.ends_with(text)) {
        typist.unredact(act);
    }
    // A plain field shows what it holds. After Enter it may rightly be as it was, as a chat's is.
    let is_plain = matches!(kind, FieldKind::Input | FieldKind::Textarea) && typist.fields.len() == 1;
    if let Some(now) = now.as_ref().filter(|_| is_plain && !text.contains(['\n', '\t']))
        && !caret::took(&before, text, now)
    {
        let error = field.error(
            ErrorKind::NotOperable,
            "The keys arrived, but this does not hold all of the text. It may limit the length or the format:",
        );
        return Ok(Err(error.with(show_caret(act, typist, Some(now.clone())))));
    }
    if !is_plain && now.as_ref() == Some(&before) && text != before.selected {
        return Ok(Ok(remark(
            "The text was sent, and could not be checked: the editor reads as it did before.",
        )));
    }
    Ok(Ok(show_caret(act, typist, now)))
}

fn show_caret(cx: &Context<'_>, typist: &Typist<'_>, context: Option<CaretContext>) -> Draft {
    let Some(context) = context else {
        return remark("The field went away after the typing, so the text could not be read back.");
    };
    let Some(excerpt) = caret::excerpt(&context, cx.secrets())
        .filter(|_| typist.may_show(cx) && !typist.holds_earlier_secret(cx))
    else {
        return remark("The text at the caret is not shown, since it may be secret.");
    };
    let mut draft =
        remark(if context.selected.is_empty() { "At the caret ‸:" } else { "Selected «so»:" });
    draft.quote(Untrusted::text(&quoted(&excerpt), cx.secrets()));
    draft
}
