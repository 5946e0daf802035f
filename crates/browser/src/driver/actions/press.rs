//! Pressing keys. No secret may be spelt out this way, or copied.

use std::sync::Arc;
use std::time::Duration;

use pagehand_procedures::Press;
use pagehand_procedures::internal::Chord;
use pagehand_sanitize::ErrorKind;
use pagehand_sanitize::internal::holds_card_number;
use pagehand_snapshot::EntryState;

use crate::driver::context::Context;
use crate::driver::element::Element;
use crate::driver::interaction::{Interaction, remark, sent};
use crate::driver::policy::{self, Request};
use crate::driver::resolve;
use crate::driver::rules::keys::{self, KeyEffect};
use crate::driver::rules::questions;
use crate::driver::typing;
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::page::calls::{Delivery, Obstacle};

pub(super) async fn press(cx: &mut Context<'_>, press: &Press) -> Result<Outcome> {
    let chord = Chord::parse(&press.key)?;
    let mut receiver = match resolve::optional(cx, press.target.as_ref()).await? {
        Some(target) if target.description.entry().is(EntryState::Inert) => {
            return Err(target.obstructed(Obstacle::Inert));
        }
        Some(target) => Some(target),
        None => typing::focused(cx)
            .await?
            .map(|(element, _)| element)
            .filter(|element| element.description.tag() != "body"),
    };
    let request = Request::new("press a key in", receiver.as_ref()).with(&press.key);
    let mut act = Interaction::begin(cx, request.detail(questions::of_times(press.times))).await?;
    if let Some(receiver) = &mut receiver {
        if press.target.is_some() {
            typing::focus(&mut act, receiver, false).await?;
        } else if typing::focused(&mut act).await?.is_none_or(|(now, _)| now.reference != receiver.reference)
        {
            // What was approved is a key in that element.
            return Err(Fault::Gone);
        }
    }
    for pressed in 0..press.times {
        if pressed > 0 && !act.is_same_page() {
            act.services
                .notices
                .remark(format!("The key was pressed {pressed} times, and then the page moved on."));
            break;
        }
        check_key(&mut act, &chord).await?;
        sent(press_once(&act, &chord, Duration::from_millis(press.hold_ms), receiver.as_ref()).await)?;
    }
    let outcome = act.finish().await?;
    let has_scrolled = outcome.changes().scrolled() && !outcome.navigated();
    Ok(if has_scrolled { outcome.with_remarks(remark("The page scrolled.")) } else { outcome })
}

async fn press_once(
    act: &Interaction<'_>,
    chord: &Chord,
    hold: Duration,
    receiver: Option<&Element>,
) -> Result<()> {
    let realm = match receiver {
        Some(receiver) => Arc::clone(&receiver.realm),
        None => act.input.tab().enter_main_frame().await?,
    };
    act.input.watch_input(&realm, None).await?;
    if chord.is_paste() {
        let copy = act.services.clipboard.get();
        if copy.is_empty() {
            act.services
                .notices
                .remark("The clipboard is empty: a session pastes only what it has copied itself.");
        }
        act.input.own_clipboard(&realm, &copy).await?;
    }
    if hold.is_zero() {
        act.input.press(chord).await?;
    } else {
        act.input.press_for(chord, hold).await?;
    }
    match act.input.release_guard(&realm).await?.delivery {
        // Keys are often pressed in a frame or a native picker, and the reply shows what they did there.
        Delivery::Unobservable => Ok(()),
        delivery => act.judge_delivery(delivery, receiver),
    }
}

/// Refuses a key that would copy while there are secrets, or type into a sensitive field.
async fn check_key(cx: &mut Context<'_>, chord: &Chord) -> Result<()> {
    match keys::effect_of(chord) {
        KeyEffect::Other => return Ok(()),
        KeyEffect::Copies if !cx.secrets().is_empty() => {
            return Err(policy::denied(
                "With secrets in use, nothing is copied or cut, since it could be pasted on another site. Read the text, and fill it in.",
            ));
        }
        KeyEffect::Copies | KeyEffect::Inserts => {}
    }
    let pasted = if chord.is_paste() { cx.services.clipboard.get() } else { Default::default() };
    if pasted.values().any(|text| cx.secrets().mask(text) != *text) {
        return Err(policy::denied(
            "What the page has copied holds a secret, and is not pasted. Use its $name.",
        ));
    }
    let Some((element, is_opaque)) = typing::focused(cx).await? else { return Ok(()) };
    let refuse = |why: &str| {
        let advice =
            "Use browser_fill with a secret's $name, or let the person type it with browser_handoff.";
        Err(element.error(ErrorKind::SensitiveField, why).then(advice).into())
    };
    if let Some(kind) = element.description.sensitivity() {
        return refuse(&format!("This field is for {kind}, so no key is typed in it:"));
    }
    if is_opaque {
        return refuse("The focus is inside this, where it cannot be checked that the field is no password:");
    }
    let held = element.realm.read_back(&[element.key()], "", true).await?;
    let held = held.and_then(|held| held.content).unwrap_or_default();
    let added = pasted.get("text/plain").map(String::as_str).or(chord.key().text()).unwrap_or_default();
    if holds_card_number(&format!("{held}{added}")) {
        return refuse("That would complete a card number in:");
    }
    // A changed secret would no longer be masked, and would show in the next reply.
    if cx.secrets().mask(&held) != held {
        cx.inspector.redactions.redact(element.key());
    }
    Ok(())
}
