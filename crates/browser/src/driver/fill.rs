//! Replacing what a field holds, and checking that it did.

use chromiumoxide_cdp::cdp::browser_protocol::input::InsertTextParams;
use pagehand_dom_reader::internal::Key;
use pagehand_procedures::internal::Chord;
use pagehand_procedures::{Fill, Select};
use pagehand_sanitize::internal::{holds_card_number, quoted, scrub_line};
use pagehand_sanitize::{Draft, Error, ErrorKind, Typed, Untrusted, check_typing};
use pagehand_snapshot::internal::{Purpose, is_reformatting};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::Driver;
use super::effects::sent;
use super::pointer::{Intent, obstructed};
use super::resolve::Element;
use crate::fault::{Fault, Result};
use crate::output::Outcome;
use crate::tab::Tab;

#[derive(Deserialize)]
pub(super) struct Field {
    key: Key,
    pub(super) kind: Kind,
    pub(super) readonly: bool,
    pub(super) multiple: bool,
    checked: bool,
    /// The origin of its own frame.
    pub(super) origin: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Kind {
    Line,
    Lines,
    Editor,
    /// A date, a time or a range, which the arrow keys step.
    Stepped,
    Color,
    Toggle,
    Select,
    File,
    Other,
}

#[derive(Deserialize)]
pub(super) struct ReadBack {
    same: bool,
    /// Whether it is an editor that draws only the end of its text, and that end is right.
    partly: bool,
    pub(super) content: Option<String>,
}

impl Driver {
    pub(super) async fn fill(&mut self, fill: &Fill) -> Result<Outcome> {
        let found = self.resolve(&fill.target, Purpose::Fill).await?;
        let (mut found, field) = self.field_in(found).await?;
        let not_a_field =
            |advice| found.refusal(ErrorKind::NotOperable, "This takes no text:").then(advice).into();
        match field.kind {
            Kind::Select => return self.select(&Select::new(found.reference, [&fill.value])).await,
            Kind::File => return Err(not_a_field("Use browser_upload.")),
            Kind::Other => {
                return Err(not_a_field(
                    "Fill a textbox, or use browser_click, browser_select or browser_press.",
                ));
            }
            _ if field.readonly => return Err(obstructed(&found, "readonly").into()),
            _ => {}
        }
        check_typing(&fill.value, found.description.sensitivity(), &field.origin, self.secrets())?;
        self.permit_act("fill", Some(&found), &fill.value).await?;
        let tab = self.begin().await?;
        let checked = if field.kind == Kind::Toggle {
            self.toggle(&mut found, &fill.value).await?
        } else {
            let mut face = self.face_of(&found).await?;
            self.aim(&mut face, Intent::TYPE).await?;
            self.focus(&mut found, true).await?;
            // Only now is it known what the field is, and whose.
            let (now, field) = self.field_in(found.clone()).await?;
            let typed =
                check_typing(&fill.value, now.description.sensitivity(), &field.origin, self.secrets())?;
            // A secret that is cut or reformatted would no longer be masked.
            let is_veiled = typed.has_secret() && self.fields.withhold(found.key());
            let expected = self.enter(&tab, &mut found, field.kind, &typed).await?;
            self.settle().await?;
            if self.is_same_page() {
                // A field that has no successor is reported by the reading.
                self.renew(&mut found).await.ok();
            }
            let checked = self.read_back(&found, &expected, typed.has_secret()).await?;
            if is_veiled && checked.as_ref().is_ok_and(Draft::is_empty) {
                self.fields.release(found.key());
            }
            checked
        };
        if fill.submit && checked.is_ok() && self.is_same_page() {
            self.focus(&mut found, false).await?;
            sent(tab.press(&Chord::parse("Enter")?).await)?;
        }
        self.conclude_checked(checked).await
    }

    /// Concludes an action whose result was checked. A failure comes with what did change.
    pub(super) async fn conclude_checked(&mut self, checked: Result<Draft, Error>) -> Result<Outcome> {
        let mut outcome = self.conclude().await?;
        match checked {
            Ok(remarks) => _ = outcome.0.remarks.append(remarks),
            Err(error) if outcome.changed_anything() || !outcome.notices().is_empty() => {
                return Err(error.with(outcome.draft()).into());
            }
            Err(error) => return Err(error.into()),
        }
        Ok(outcome)
    }

    /// The field that an element is, or stands for.
    pub(super) async fn field_in(&mut self, found: Element) -> Result<(Element, Field)> {
        let field: Field = found.realm.call("field", found.key()).await?;
        Ok((
            if field.key == found.key() { found } else { self.by_key(&found.realm, field.key).await? },
            field,
        ))
    }

    /// Where a person would point at a field. A combobox may hide its input behind what it draws.
    pub(super) async fn face_of(&mut self, found: &Element) -> Result<Element> {
        match found.realm.call::<Option<Key>, _>("face", found.key()).await {
            Ok(Some(face)) => self.by_key(&found.realm, face).await,
            Ok(None) | Err(Fault::Gone) => Ok(found.clone()),
            Err(fault) => Err(fault),
        }
    }

    /// Looks at an element again after our own input, or at its successor if that had it drawn anew.
    /// Its ref is not issued again, which would keep its change out of the reply.
    pub(super) async fn renew(&mut self, found: &mut Element) -> Result<()> {
        let is_sensitive = self.fields.withholds(found.key());
        match self.describe(&found.realm, vec![found.key()], false).await?.pop() {
            Some(now) => found.description = now,
            None => *found = self.by_ref(found.reference).await?,
        }
        if is_sensitive {
            self.fields.withhold(found.key());
        }
        Ok(())
    }

    /// Gives an element the focus, once it has been verified.
    pub(super) async fn focus(&mut self, found: &mut Element, select: bool) -> Result<()> {
        *found = self.by_ref(found.reference).await?;
        match found
            .realm
            .call::<Option<String>, _>("focus", json!({"key": found.key(), "select": select}))
            .await?
        {
            Some(obstacle) => Err(obstructed(found, &obstacle).into()),
            None => Ok(()),
        }
    }

    /// Replaces the content of the focused field. Gives what the field should hold then.
    async fn enter(&mut self, tab: &Tab, found: &mut Element, kind: Kind, typed: &Typed) -> Result<String> {
        let text = typed.expose().replace("\r\n", "\n");
        if matches!(kind, Kind::Stepped | Kind::Color) {
            let value = self.normalise(found, text.trim()).await?;
            sent(self.place(tab, found, Some(&value), &[]).await)?;
            return Ok(value);
        }
        // In a field of one line, a line break would submit the form.
        let entered = if kind == Kind::Line {
            text.trim_end_matches('\n').replace(['\n', '\r'], " ")
        } else {
            text.clone()
        };
        sent(self.type_into(found, kind, &entered).await)?;
        Ok(text)
    }

    /// Types over what is selected in the focused field.
    pub(super) async fn type_into(&mut self, found: &mut Element, kind: Kind, text: &str) -> Result<()> {
        let tab = self.tab()?;
        guard_keys(found).await?;
        if kind == Kind::Editor {
            // An editor keeps a selection of its own, and learns of a new one a moment later.
            let is_mac = found.realm.call("isMac", 0).await?;
            tab.press(&Chord::parse(if is_mac { "Meta+a" } else { "Control+a" })?).await?;
            found.realm.call::<IgnoredAny, _>("frames", 0).await?;
        }
        // The last character is a key press, which wakes what listens for keys. Not so in an editor: it
        // may have put its caret anywhere by then, and would answer a bracket with another.
        let has_key =
            kind != Kind::Editor && text.ends_with(|last: char| last.is_ascii_graphic() || last == ' ');
        let (start, mut last) = text.split_at(text.len() - usize::from(has_key));
        if !start.is_empty() {
            tab.call(InsertTextParams::new(start)).await?;
        }
        if has_key && self.follow_redrawn(found).await? {
            tab.call(InsertTextParams::new(text)).await?;
            last = "";
        }
        match text {
            "" => tab.press(&Chord::parse("Delete")?).await?,
            _ => tab.type_text(last).await?,
        }
        self.check_delivery(found).await
    }

    /// If the typing so far had the field drawn anew, which loses the caret, selects all of its successor.
    async fn follow_redrawn(&mut self, found: &mut Element) -> Result<bool> {
        let missing: Vec<Key> = found.realm.call("missing", [found.key()]).await?;
        if missing.is_empty() || self.renew(found).await.is_err() {
            return Ok(false);
        }
        self.focus(found, true).await?;
        guard_keys(found).await.map(|()| true)
    }

    async fn normalise(&self, found: &Element, value: &str) -> Result<String> {
        let kind = found.description.input_type();
        let normal: Option<String> =
            found.realm.call("normalise", json!({"key": found.key(), "value": value})).await?;
        let is_number = |text: &str| text.parse::<f64>().is_ok_and(f64::is_finite);
        let format = match (kind.as_str(), normal) {
            (_, None) => {
                return Err(found
                    .refusal(
                        ErrorKind::NotOperable,
                        "The value is outside the range of this field, which is untouched:",
                    )
                    .into());
            }
            ("range", Some(normal)) if normal.parse::<f64>() == value.parse() => return Ok(normal),
            ("range", Some(normal)) if is_number(value) && is_number(&normal) => {
                let message =
                    format!("The nearest value that this can take is {normal}, so it is untouched:");
                return Err(found.refusal(ErrorKind::NotOperable, message).into());
            }
            ("range", _) => "7",
            ("color", Some(normal)) if normal.eq_ignore_ascii_case(value) => return Ok(normal),
            ("color", _) => "#336699",
            (_, Some(normal)) if normal.is_empty() == value.is_empty() => return Ok(normal),
            ("time", _) => "09:30",
            ("month", _) => "2027-03",
            ("week", _) => "2027-W11",
            ("datetime-local", _) => "2027-03-15T09:30",
            _ => "2027-03-15",
        };
        Err(found
            .refusal(ErrorKind::InvalidInput, format!("Write the value like {format} for this field:"))
            .into())
    }

    /// Sets a value or options that cannot be typed, so that the page hears of them exactly once.
    pub(super) async fn place(
        &self,
        tab: &Tab,
        found: &Element,
        value: Option<&str>,
        options: &[usize],
    ) -> Result<()> {
        let (realm, key) = (&found.realm, found.key());
        if realm.call("place", json!({"key": key, "value": value, "options": options})).await? {
            for [away, back] in [["ArrowUp", "ArrowDown"], ["ArrowDown", "ArrowUp"]] {
                tab.press(&Chord::parse(away)?).await?;
                if realm.call("stepped", key).await? {
                    let heard = tab.press(&Chord::parse(back)?).await;
                    drop(realm.call::<IgnoredAny, _>("unguard", 0));
                    return heard;
                }
            }
            drop(realm.call::<IgnoredAny, _>("unguard", 0));
        }
        realm.call::<IgnoredAny, _>("announce", key).await.map(drop)
    }

    async fn read_back(
        &mut self,
        found: &Element,
        expected: &str,
        has_secret: bool,
    ) -> Result<Result<Draft, Error>> {
        let mut remarks = Draft::new();
        if !self.is_same_page() {
            return Ok(Ok(remarks));
        }
        let cleared = !has_secret && !self.fields.withholds(found.key());
        let asked = found
            .realm
            .call("readBack", json!({"key": found.key(), "expected": expected, "cleared": cleared}))
            .await;
        let held = |content: &str| {
            let shown = if holds_card_number(content) {
                "filled".to_owned()
            } else {
                quoted(&scrub_line(content, 300, self.secrets()))
            };
            Untrusted::assembled(shown)
        };
        let failure = found.refusal(ErrorKind::NotOperable, "The value did not stick in:");
        match asked.or_else(|fault| sent(Err(fault)).map(|()| None))? {
            Some(ReadBack { same: true, .. }) => {}
            Some(ReadBack { partly: true, .. }) => {
                _ = remarks.say("The editor draws only the end of its text, so only that was read back.")
            }
            None => {
                _ = remarks.say("The field went away after the typing, so its value could not be read back.")
            }
            Some(ReadBack { content: Some(content), .. }) if is_reformatting(expected, &content) => {
                remarks.say("The field reformatted the value. It holds:").quote(held(&content));
            }
            Some(ReadBack { content: Some(content), .. }) => {
                let failure = match found.entry.value() {
                    Some(shown) if shown == content => failure,
                    _ => failure.then("It holds:").quoting(held(&content)),
                };
                return Ok(Err(failure.then("It may limit the length or the format.")));
            }
            Some(_) => return Ok(Err(failure.then("It holds something else than was typed."))),
        }
        Ok(Ok(remarks))
    }

    async fn toggle(&mut self, found: &mut Element, value: &str) -> Result<Result<Draft, Error>> {
        let wanted = match value.trim().to_ascii_lowercase().as_str() {
            "true" | "on" | "yes" | "checked" | "1" => true,
            "false" | "off" | "no" | "unchecked" | "0" => false,
            _ => return Err(found.refusal(ErrorKind::InvalidInput, "Give true or false for:").into()),
        };
        let state = if wanted { "checked" } else { "unchecked" };
        let mut remarks = Draft::new();
        *found = self.by_ref(found.reference).await?;
        let field: Field = found.realm.call("field", found.key()).await?;
        if field.checked == wanted && !found.description.entry().is("mixed") {
            remarks.say(format!("It was already {state}."));
            return Ok(Ok(remarks));
        }
        if !wanted && found.entry.role() == "radio" {
            return Err(found
                .refusal(ErrorKind::NotOperable, "A radio button is unchecked by choosing another:")
                .into());
        }
        self.tap(found, Intent::OPERATE).await?;
        self.settle().await?;
        if !self.is_same_page() {
            return Ok(Ok(remarks));
        }
        let key = self.by_ref(found.reference).await.map_or(found.key(), |now| now.key());
        match found.realm.call::<Field, _>("field", key).await {
            Ok(field) if field.checked != wanted => {
                return Ok(Err(
                    found.refusal(ErrorKind::NotOperable, format!("This was clicked, but is not {state}:"))
                ));
            }
            Ok(_) => {}
            Err(Fault::Gone) => {
                _ = remarks.say("It went away after the click, so its state could not be read back.")
            }
            Err(fault) => sent(Err(fault))?,
        }
        Ok(Ok(remarks))
    }
}

async fn guard_keys(found: &Element) -> Result<()> {
    let is_focused = found.realm.call("guardKeys", found.key()).await?;
    if is_focused { Ok(()) } else { Err(obstructed(found, "unfocusable").into()) }
}
