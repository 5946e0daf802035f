//! Replacing what a field holds, and checking that it did.

mod activate;
mod slider;
mod submit;

use pagehand_procedures::Fill;
use pagehand_sanitize::internal::{holds_card_number, quoted, scrub_line};
use pagehand_sanitize::{Draft, ErrorKind, Untrusted};
use pagehand_snapshot::EntryState;
use pagehand_snapshot::internal::{Amount, Purpose};

use crate::driver::context::Context;
use crate::driver::element::Element;
use crate::driver::interaction::{Checked, Interaction, remark, sent};
use crate::driver::policy::Request;
use crate::driver::refs;
use crate::driver::resolve;
use crate::driver::rules::formats::{self, Misfit};
use crate::driver::rules::read_back::{self, Remedies, Remedy, Verdict};
use crate::driver::rules::typing::{Stroke, strokes_of_text};
use crate::driver::typing::{Interrupted, Typist};
use crate::driver::{editing, pointer, typing};
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::page::calls::{Field, FieldKind, HitOptions, Obstacle};

pub(super) async fn fill(cx: &mut Context<'_>, fill: &Fill) -> Result<Outcome> {
    let target = resolve::target(cx, &fill.target, Purpose::Fill).await?;
    let (mut element, mut field) = typing::field_in(cx, target.clone()).await?;
    let takes_no_text =
        |advice| element.error(ErrorKind::NotOperable, "This takes no text:").then(advice).into();
    match field.kind {
        FieldKind::File => return Err(takes_no_text("Use browser_upload.")),
        FieldKind::Other if field.is_cell => {}
        FieldKind::Other => {
            return Err(takes_no_text(
                "Fill a textbox, or use browser_click, browser_select or browser_press.",
            ));
        }
        _ if field.readonly => return Err(element.obstructed(Obstacle::Readonly)),
        _ if field.is_part => {
            let error = target
                .error(ErrorKind::NotOperable, "This is only a part of an editor, so nothing was done:");
            let advice =
                "To replace some words, call browser_write with over. To replace the whole document, fill:";
            return Err(error.then(advice).quoting(element.entry.line()).into());
        }
        FieldKind::Select => {}
        _ => _ = typing::destination(cx, &element, &field).check_typing(&fill.value, cx.secrets())?,
    }
    let mut value = value_for(&element, &field, &fill.value)?;
    let phrase = if fill.submit { "fill and submit" } else { "fill" };
    let mut act = Interaction::begin(cx, Request::new(phrase, &element).with(&fill.value)).await?;
    act.inspector.refs.note_typing(&element.description, &fill.value);
    if field.kind == FieldKind::Other {
        match activate::open_editor(&mut act, &mut element).await {
            Err(Fault::Error(error)) => return act.finish_checked(Err(error)).await,
            Err(fault) if fault.is_page_moving_on() => {
                let error = element.error(
                    ErrorKind::NotOperable,
                    "The page moved on, and nothing was typed, after a click on:",
                );
                return act.finish_checked(Err(error)).await;
            }
            opened => opened?,
        }
        field = element.realm.field(element.key()).await?;
        value = value_for(&element, &field, &fill.value)?;
    }
    let mut checked = match field.kind {
        FieldKind::Select => {
            super::select::select_native(&mut act, &mut element, &field, &[value], false).await?
        }
        FieldKind::Toggle => toggle(&mut act, &mut element, &value).await?,
        FieldKind::Slider => slider::slide_to(&mut act, &mut element, &value).await?,
        _ => replace(&mut act, &mut element, &value).await?,
    };
    if fill.submit
        && act.is_same_page()
        && let Ok(remarks) = &mut checked
    {
        match submit::submit(&mut act, &mut element, &field).await {
            Ok(more) => _ = remarks.append(more),
            Err(Fault::Error(error)) => {
                checked = Err(error.context("The value is in, but was not submitted. "))
            }
            Err(fault) => sent(Err(fault))?,
        }
    }
    act.finish_checked(checked).await
}

/// A number as a field for numbers takes it. Any other value stays as it is.
fn value_for(element: &Element, field: &Field, value: &str) -> Result<String> {
    let Some(amount) = Amount::parse(value).filter(|amount| field.is_numeric && !amount.has_unit()) else {
        return Ok(value.to_owned());
    };
    let number = amount.as_given(field.decimal_mark).map_err(|[one, other]| {
        let (one, other) = (one.as_str(), other.as_str());
        let message = format!("In this page's language that may be {one} or {other}, so this is untouched:");
        element
            .error(ErrorKind::InvalidInput, message)
            .then("Write it with no groups, and not with three decimals.")
    })?;
    // The browser's own fields take only a decimal point. Leading zeros may be a code's.
    let is_strict =
        field.kind == FieldKind::Slider || matches!(&*element.description.input_type(), "number" | "range");
    Ok(if is_strict && value.trim().parse::<f64>().is_err() { number.as_str() } else { value }.to_owned())
}

/// Leaves `element` as the field in which the typing ended.
async fn replace(act: &mut Interaction<'_>, element: &mut Element, value: &str) -> Result<Checked> {
    editing::reach(act, element, true).await?;
    let (mut typist, mut expected) = Typist::begin(act, element.clone(), value).await?;
    let (mut typed, mut remedies) = (expected.clone(), Remedies::default());
    let verdict = loop {
        match send_value(act, &mut typist, &mut typed).await {
            Err(Fault::Error(error)) if error.kind() == ErrorKind::NotOperable => return Ok(Err(error)),
            entered => sent(entered)?,
        }
        act.settle().await?;
        if !act.is_same_page() {
            return Ok(Ok(Draft::new()));
        }
        for field in &mut typist.fields {
            // A field that has no successor is reported by the reading back.
            refs::follow(act, field).await.ok();
        }
        *element = typist.current().clone();
        let is_plain = matches!(typist.field.kind, FieldKind::Input | FieldKind::Textarea);
        if !is_plain {
            expected.clone_from(&typed);
        }
        let verdict = match check(act, &typist, &expected).await {
            Err(fault) if fault.is_page_moving_on() => Verdict::FieldGone,
            verdict => verdict?,
        };
        let remedy = remedies.next(&verdict, &expected, typist.field.decimal_mark);
        element.is_being_changed = true;
        match remedy.filter(|_| is_plain && typist.fields.len() == 1) {
            Some(Remedy::Click) if !typist.has_secret => {
                if activate::click(act, element, 1).await? {
                    (typist, _) = Typist::begin(act, element.clone(), value).await?;
                }
            }
            Some(Remedy::Notation(other)) => typed = other,
            Some(Remedy::SlowKeys) => (typist.is_slow, typed) = (true, expected.clone()),
            Some(Remedy::Click) | None => break verdict,
        }
        typing::focus(act, element, true).await?;
    };
    if verdict == Verdict::Kept {
        typist.unredact(act);
    }
    Ok(report(act, &typist.fields[0], verdict))
}

/// Sends the input. It changes `value` into what the field should hold then.
async fn send_value(act: &mut Interaction<'_>, typist: &mut Typist<'_>, value: &mut String) -> Result<()> {
    let mut strokes = strokes_of_text(value);
    // A terminal takes the first key for itself. In an editor that key is replaced with all the rest.
    if typist.field.may_be_terminal && matches!(strokes.first(), Some(Stroke::Key(' '..))) {
        _ = typist.type_strokes(act, &strokes[..1], false).await?;
        typist.field = typist.current().realm.field(typist.current().key()).await?;
        strokes.remove(0);
    }
    match typist.field.kind {
        FieldKind::Stepped | FieldKind::Color => {
            *value = value_to_set(typist.current(), value.trim()).await?;
            return typing::set_value(act, typist.current(), Some(value), &[]).await;
        }
        FieldKind::Editor | FieldKind::CodeEditor => return editing::replace_all(act, typist, value).await,
        FieldKind::Input => return typist.type_over_selection(act, &formats::single_line(value)).await,
        FieldKind::Section => return fill_sections(act, typist, value).await,
        FieldKind::Terminal => {}
        _ => return typist.type_over_selection(act, value).await,
    }
    let typed = typist.type_strokes(act, &strokes, false).await?;
    typed.map_err(|Interrupted { arrived }| typist.interruption(arrived, value).into())
}

/// Types each part of a date or a time into its own section.
async fn fill_sections(act: &mut Interaction<'_>, typist: &mut Typist<'_>, value: &mut String) -> Result<()> {
    let (keys, maxima): (Vec<_>, Vec<_>) =
        typist.field.group.iter().map(|member| (member.key, member.max)).unzip();
    let parts: Vec<String> =
        formats::split_into_sections(value, &maxima).into_iter().map(str::to_owned).collect();
    if parts.is_empty() {
        return typist.press(act, "Delete").await;
    }
    *value = parts.join(" ");
    for (index, part) in parts.iter().enumerate() {
        if let Some(&section) = keys.get(index).filter(|_| index > 0) {
            let realm = std::sync::Arc::clone(&typist.current().realm);
            if act.input.focus(&realm, section, false).await?.is_some() || !typist.follow_focus(act).await? {
                return Err(typist.interruption(parts[..index].concat().len(), value).into());
            }
        }
        // A section of words, such as AM and PM, is set by its first letter.
        let length = if part.starts_with(char::is_alphabetic) { 1 } else { usize::MAX };
        let strokes: Vec<_> = part.chars().take(length).map(Stroke::Key).collect();
        if let Err(Interrupted { arrived }) = typist.type_strokes(act, &strokes, false).await? {
            return Err(typist.interruption(parts[..index].concat().len() + arrived, value).into());
        }
    }
    Ok(())
}

async fn check(act: &Interaction<'_>, typist: &Typist<'_>, expected: &str) -> Result<Verdict> {
    let (realm, may_show, kind) = (&typist.current().realm, typist.may_show(act), typist.field.kind);
    if kind == FieldKind::Terminal {
        return Ok(Verdict::Unreadable);
    }
    if kind == FieldKind::CodeEditor
        && !expected.is_empty()
        && let Some(document) =
            editing::whole_document(act, typist.current()).await?.filter(|whole| !whole.is_cut)
    {
        let is_kept = document.text == expected;
        return Ok(if is_kept {
            Verdict::Kept
        } else {
            Verdict::Lost(Some(document.text).filter(|_| may_show))
        });
    }
    let keys: Vec<_> = typist.fields.iter().map(Element::key).collect();
    let held = realm.read_back(&keys, expected, may_show).await?;
    Ok(read_back::judge(expected, held, typist.field.is_proxy, typist.field.decimal_mark))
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
            Misfit::NoSuchTime => (
                ErrorKind::InvalidInput,
                "There is no such date or time (a month comes before its day), so this field is untouched:"
                    .into(),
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
        Verdict::Regrouped => Ok(remark("The field holds the value, in other groups.")),
        Verdict::Unreadable => {
            Ok(remark("The text was sent, and could not be checked: this does not show what it holds."))
        }
        Verdict::Reformatted(content) => {
            let mut remarks = remark("The field reformatted the value. It holds:");
            remarks.quote(show(&content));
            Ok(remarks)
        }
        Verdict::Unchanged => {
            Err(failure.then("It holds what it did before, and may limit the length or the format."))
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
    refs::verify(act, element).await?;
    if element.realm.field(element.key()).await?.checked == wanted
        && !element.description.entry().is(EntryState::Mixed)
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
    let key = refs::by_ref(act, element.reference).await.map_or(element.key(), |now| now.key());
    Ok(match element.realm.field(key).await {
        Ok(field) if field.checked == wanted => Ok(Draft::new()),
        Ok(_) => Err(element.error(ErrorKind::NotOperable, format!("This was clicked, but is not {state}:"))),
        Err(Fault::Gone) => Ok(remark("It went away after the click, so its state could not be read back.")),
        Err(fault) => sent(Err(fault)).map(|()| Ok(Draft::new()))?,
    })
}
