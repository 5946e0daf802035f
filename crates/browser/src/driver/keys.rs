//! Pressing keys. No secret may be spelt out this way, or copied.

use std::sync::Arc;

use pagehand_dom_reader::internal::Key;
use pagehand_procedures::internal::Chord;
use pagehand_procedures::{Modifier, Press};
use pagehand_sanitize::ErrorKind;
use pagehand_sanitize::internal::holds_card_number;
use pagehand_snapshot::internal::Purpose;
use serde::Deserialize;
use serde_json::json;

use super::Driver;
use super::effects::sent;
use super::fill::ReadBack;
use super::pointer::obstructed;
use super::resolve::Element;
use crate::builder::Reach;
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::tab::Tab;

#[derive(Deserialize)]
struct Focused {
    key: Key,
    /// Whether it is a frame of another origin or a closed host, which hides where keys really go.
    opaque: bool,
}

impl Driver {
    pub(super) async fn press(&mut self, press: &Press) -> Result<Outcome> {
        let chord = Chord::parse(&press.key)?;
        let tab = self.tab()?;
        let mut target = match &press.target {
            Some(target) => Some(self.resolve(target, Purpose::Any).await?),
            None => None,
        };
        if let Some(found) = target.as_ref().filter(|found| found.description.entry().is("inert")) {
            return Err(obstructed(found, "inert").into());
        }
        let receiver = match &target {
            Some(found) => Some(found.clone()),
            None => self
                .focused(&tab)
                .await?
                .map(|(found, _)| found)
                .filter(|found| found.description.tag() != "body"),
        };
        self.permit_act("press a key in", receiver.as_ref(), &press.key).await?;
        self.begin().await?;
        match (&mut target, receiver) {
            (Some(found), _) => self.focus(found, false).await?,
            // What was approved is a key in that element.
            (None, Some(found))
                if self.focused(&tab).await?.is_none_or(|(now, _)| now.reference != found.reference) =>
            {
                return Err(Fault::Gone);
            }
            _ => {}
        }
        for time in 0..press.times {
            if time > 0 && !self.is_same_page() {
                self.mailbox.remark(format!("The key was pressed {time} times, and then the page moved on."));
                break;
            }
            self.check_key(&tab, &chord).await?;
            sent(tab.press(&chord).await)?;
        }
        let mut outcome = self.conclude().await?;
        if outcome.changes().scrolled() && !outcome.navigated() {
            outcome.0.remarks.say("The page scrolled.");
        }
        Ok(outcome)
    }

    /// The element that keys go to, and whether they really go somewhere inside it that we cannot see.
    async fn focused(&mut self, tab: &Tab) -> Result<Option<(Element, bool)>> {
        let mut realm = tab.top().await?;
        realm.find_closed_roots().await?;
        loop {
            let Some(Focused { key, opaque }) = realm.call("focused", 0).await? else { return Ok(None) };
            if !opaque || self.config.reach != Reach::All {
                return Ok(Some((self.by_key(&Arc::clone(&realm), key).await?, opaque)));
            }
            realm = tab.enter(&realm, key).await?;
        }
    }

    async fn check_key(&mut self, tab: &Tab, chord: &Chord) -> Result<()> {
        let is_command =
            chord.modifiers().iter().any(|modifier| matches!(modifier, Modifier::Control | Modifier::Meta));
        let key = chord.key().key();
        let copies = (is_command && ["c", "x", "insert"].contains(&key.to_lowercase().as_str()))
            || (key == "Delete" && !chord.modifiers().is_empty() && !is_command);
        if copies && !self.secrets().is_empty() {
            return Err(Fault::new(
                ErrorKind::Denied,
                "With secrets in use, nothing is copied or cut, since it could be pasted on another site. Read the text, and fill it in.",
            ));
        }
        if !(chord.types_text() || chord.is_paste() || copies) {
            return Ok(());
        }
        let Some((found, opaque)) = self.focused(tab).await? else { return Ok(()) };
        let refuse = |why: String| {
            let advice =
                "Use browser_fill with a secret's $name, or let the person type it with browser_handoff.";
            Err(found.refusal(ErrorKind::SensitiveField, why).then(advice).into())
        };
        if let Some(kind) = found.description.sensitivity() {
            return refuse(format!("This field is for {kind}, so no key is typed in it:"));
        }
        if opaque {
            return refuse(
                "The focus is inside this, where it cannot be checked that the field is no password:"
                    .to_owned(),
            );
        }
        let held: Option<ReadBack> = found
            .realm
            .call("readBack", json!({"key": found.key(), "expected": "", "cleared": true}))
            .await?;
        let held = held.and_then(|held| held.content).unwrap_or_default();
        if holds_card_number(&format!("{held}{}", chord.key().text().unwrap_or_default())) {
            return refuse("That would complete a card number in:".to_owned());
        }
        // A changed secret would no longer be masked, and would show in the next reply.
        if self.secrets().mask(&held) != held {
            self.fields.withhold(found.key());
        }
        Ok(())
    }
}
