//! Pressing keys. No secret may be spelt out this way, or copied.

use pagehand_procedures::Press;
use pagehand_procedures::internal::Chord;
use pagehand_sanitize::ErrorKind;
use pagehand_sanitize::internal::holds_card_number;

use crate::config::Reach;
use crate::driver::context::Context;
use crate::driver::interaction::{Interaction, remark, sent};
use crate::driver::policy::{self, Request};
use crate::driver::resolve::{self, Element};
use crate::driver::rules::keys::{self, KeyEffect};
use crate::driver::typing;
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::page::calls::{Focused, Obstacle};

pub(super) async fn press(cx: &mut Context<'_>, press: &Press) -> Result<Outcome> {
    let chord = Chord::parse(&press.key)?;
    let mut receiver = match resolve::optional(cx, press.target.as_ref()).await? {
        Some(target) if target.description.entry().is("inert") => {
            return Err(target.obstructed(Obstacle::Inert));
        }
        Some(target) => Some(target),
        None => focused(cx)
            .await?
            .map(|(element, _)| element)
            .filter(|element| element.description.tag() != "body"),
    };
    let mut act =
        Interaction::begin(cx, Request::new("press a key in", receiver.as_ref()).with(&press.key)).await?;
    if let Some(receiver) = &mut receiver {
        if press.target.is_some() {
            typing::focus(&mut act, receiver, false).await?;
        } else if focused(&mut act).await?.is_none_or(|(now, _)| now.reference != receiver.reference) {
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
        sent(act.input.press(&chord).await)?;
    }
    let outcome = act.finish().await?;
    let has_scrolled = outcome.changes().scrolled() && !outcome.navigated();
    Ok(if has_scrolled { outcome.with_remarks(remark("The page scrolled.")) } else { outcome })
}

/// The element that keys go to, and whether they really go somewhere inside it that we cannot see.
pub(super) async fn focused(cx: &mut Context<'_>) -> Result<Option<(Element, bool)>> {
    let tab = cx.tab()?;
    let mut realm = tab.enter_main_frame().await?;
    realm.find_closed_roots().await?;
    loop {
        let Some(Focused { key, opaque }) = realm.focused_element().await? else { return Ok(None) };
        if !opaque || cx.config().reach != Reach::All {
            return Ok(Some((resolve::by_key(cx, &realm, key).await?, opaque)));
        }
        realm = tab.enter_frame(&realm, key).await?;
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
    let Some((element, is_opaque)) = focused(cx).await? else { return Ok(()) };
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
    let held = element.realm.read_back(element.key(), "", true).await?;
    let held = held.and_then(|held| held.content).unwrap_or_default();
    if holds_card_number(&format!("{held}{}", chord.key().text().unwrap_or_default())) {
        return refuse("That would complete a card number in:");
    }
    // A changed secret would no longer be masked, and would show in the next reply.
    if cx.secrets().mask(&held) != held {
        cx.inspector.redactions.redact(element.key());
    }
    Ok(())
}
