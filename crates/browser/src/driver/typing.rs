//! Gets text and values into fields, for every action that types.

use pagehand_dom_reader::internal::Key;
use pagehand_procedures::internal::Chord;
use pagehand_sanitize::internal::Destination;
use pagehand_sanitize::{Error, ErrorKind};

use super::context::Context;
use super::element::Element;
use super::interaction::Interaction;
use super::policy::{self, Request};
use super::refs;
use super::rules::typing::{self, Stroke};
use crate::config::Reach;
use crate::fault::{Fault, Result};
use crate::page::calls::{Delivery, Field, FieldKind, Focused, Obstacle};

/// The field that an element is, or stands for.
pub(super) async fn field_in(cx: &mut Context<'_>, element: Element) -> Result<(Element, Field)> {
    let field = element.realm.field(element.key()).await?;
    let element = if field.key == element.key() {
        element
    } else {
        refs::by_key(cx, &element.realm, field.key).await?
    };
    Ok((element, field))
}

/// What decides which text a field may take.
pub(super) fn destination<'a>(cx: &Context<'_>, element: &Element, field: &'a Field) -> Destination<'a> {
    Destination {
        sensitivity: element.description.sensitivity(),
        asks_for_secret: cx.inspector.redactions.asks_for_secret(element.key()),
        origin: &field.origin,
    }
}

/// Where a person would point at a field. A combobox or an editor may hide its input behind what it draws.
pub(super) async fn visible_part(cx: &mut Context<'_>, field: &Element) -> Result<Element> {
    match field.realm.visible_part(field.key()).await {
        Ok(Some(part)) => refs::by_key(cx, &field.realm, part).await,
        Ok(None) | Err(Fault::Gone) => Ok(field.clone()),
        Err(fault) => Err(fault),
    }
}

/// Verifies an element and gives it the focus. With `select`, its content is selected too.
pub(super) async fn focus(act: &mut Interaction<'_>, element: &mut Element, select: bool) -> Result<()> {
    refs::verify(act, element).await?;
    match act.input.focus(&element.realm, element.key(), select).await? {
        Some(obstacle) => Err(element.obstructed(obstacle)),
        None => Ok(()),
    }
}

/// The field that `element` has shown in answer to the focus or a click, and has handed the focus to.
pub(super) async fn successor_of(cx: &mut Context<'_>, element: &Element) -> Result<Option<Element>> {
    match element.realm.focused_successor().await? {
        Some(key) => refs::by_key(cx, &element.realm, key).await.map(Some),
        None => Ok(None),
    }
}

/// The element that keys go to, and whether they really go somewhere inside it that we cannot see.
pub(super) async fn focused(cx: &mut Context<'_>) -> Result<Option<(Element, bool)>> {
    let tab = cx.tab()?;
    let mut realm = tab.enter_main_frame().await?;
    realm.find_closed_roots().await?;
    loop {
        let Some(Focused { key, opaque }) = realm.focused_element().await? else { return Ok(None) };
        if !opaque || cx.config().reach != Reach::All {
            return Ok(Some((refs::by_key(cx, &realm, key).await?, opaque)));
        }
        realm = tab.enter_frame(&realm, key).await?;
    }
}

/// The fields that some text has gone into. The page may pass the focus on while it is typed.
pub(super) struct Typist<'a> {
    /// The one that has the focus is last.
    pub(super) fields: Vec<Element>,
    pub(super) field: Field,
    /// The text as the caller wrote it, with placeholders for secrets. Each field has to be allowed to take it.
    written: &'a str,
    pub(super) has_secret: bool,
    /// Whether the page draws a frame after each key.
    pub(super) is_slow: bool,
    /// The fields that are redacted only since a secret was typed into them.
    pub(super) newly_redacted: Vec<Key>,
}

/// The typing ended early, since the focus went somewhere that it may not follow.
pub(super) struct Interrupted {
    /// How many characters of the text arrived.
    pub(super) arrived: usize,
}

impl<'a> Typist<'a> {
    /// Begins to type in an element that has the focus. Returns the text, with its secrets put in.
    pub(super) async fn begin(
        cx: &mut Context<'_>,
        element: Element,
        written: &'a str,
    ) -> Result<(Self, String)> {
        // Focusing may have changed what the field is, and whose.
        let (element, field) = field_in(cx, element).await?;
        let typed = destination(cx, &element, &field).check_typing(written, cx.secrets())?;
        let mut typist = Self {
            fields: Vec::new(),
            field,
            written,
            has_secret: typed.has_secret(),
            is_slow: false,
            newly_redacted: Vec::new(),
        };
        typist.push_field(cx, element);
        Ok((typist, typed.expose().replace("\r\n", "\n")))
    }

    pub(super) fn current(&self) -> &Element {
        self.fields.last().expect("a typist begins in a field")
    }

    /// Whether what the fields hold may leave the page.
    pub(super) fn may_show(&self, cx: &Context<'_>) -> bool {
        !self.has_secret && !self.fields.iter().any(|field| cx.inspector.redactions.is_redacted(field.key()))
    }

    /// Whether the field may hold a secret, or a part of one, from before this text.
    pub(super) fn holds_earlier_secret(&self, cx: &Context<'_>) -> bool {
        let (redactions, key) = (&cx.inspector.redactions, self.current().key());
        redactions.has_held_secret(key)
            || (redactions.is_redacted(key) && !self.newly_redacted.contains(&key))
    }

    /// Follows the focus if the field has been replaced, or if it is a block, from which an editor moves on.
    pub(super) async fn follow_successor(&mut self, cx: &mut Context<'_>) -> Result<()> {
        let field = self.current();
        if self.field.kind == FieldKind::Editor || !field.realm.detached(&[field.key()]).await?.is_empty() {
            self.follow_focus(cx).await?;
        }
        Ok(())
    }

    /// For when one field holds the secret whole, so that it is masked by its value, or none of it was typed.
    pub(super) fn unredact(&self, cx: &mut Context<'_>) {
        if let ([field], [_]) = (self.newly_redacted.as_slice(), self.fields.as_slice()) {
            cx.inspector.redactions.unredact(*field);
        }
    }

    fn push_field(&mut self, cx: &mut Context<'_>, element: Element) {
        // A secret that is cut, regrouped or spread over boxes would no longer be masked. A terminal keeps none.
        if self.has_secret
            && self.field.kind != FieldKind::Terminal
            && cx.inspector.redactions.redact(element.key())
        {
            self.newly_redacted.push(element.key());
        }
        self.fields.push(element);
    }

    /// Moves on to the field that has the focus now, if it takes text and the rules allow this text in it.
    pub(super) async fn follow_focus(&mut self, cx: &mut Context<'_>) -> Result<bool> {
        let Some((element, false)) = focused(cx).await? else { return Ok(false) };
        if element.key() == self.current().key() {
            return Ok(true);
        }
        let field = element.realm.field(element.key()).await?;
        let is_allowed = destination(cx, &element, &field).check_typing(self.written, cx.secrets()).is_ok();
        if !is_allowed || field.key != element.key() || !field.kind.takes_text() || field.readonly {
            return Ok(false);
        }
        self.field = field;
        self.push_field(cx, element);
        Ok(true)
    }

    /// Inserts text at once, with no key events.
    pub(super) async fn insert(&self, act: &Interaction<'_>, text: &str) -> Result<()> {
        guard_keys(act, self.current()).await?;
        insert_text(act, self.current(), text).await?;
        act.check_delivery(self.current()).await
    }

    pub(super) async fn press(&self, act: &Interaction<'_>, chord: &str) -> Result<()> {
        press_in(act, self.current(), chord).await
    }

    /// Types at the caret. It follows the focus to the next box or section, to the block that Enter makes, and,
    /// with `follows_successor`, to the element that takes the place of a re-rendered one.
    pub(super) async fn type_strokes(
        &mut self,
        act: &mut Interaction<'_>,
        strokes: &[Stroke<'_>],
        follows_successor: bool,
    ) -> Result<Result<(), Interrupted>> {
        let mut unsent = strokes.len();
        let typed = self.send_strokes(act, strokes, follows_successor, &mut unsent).await;
        if unsent > 0 && typed.as_ref().is_err_and(Fault::is_page_moving_on) {
            act.services
                .notices
                .remark("The page moved on during the typing, so the end of the text was not typed.");
        }
        typed
    }

    async fn send_strokes(
        &mut self,
        act: &mut Interaction<'_>,
        strokes: &[Stroke<'_>],
        follows_successor: bool,
        unsent: &mut usize,
    ) -> Result<Result<(), Interrupted>> {
        let (mut done, mut arrived) = (0, 0);
        while let Some(stroke) = strokes.get(done) {
            let field = self.current().clone();
            if !act.input.guard_keys(&field.realm, field.key()).await.or_else(not_if_gone)? {
                let was_sent_on = done > 0 && strokes[done - 1].may_move_focus();
                let was_replaced =
                    follows_successor && !field.realm.detached(&[field.key()]).await?.is_empty();
                let next_in_group = self.field.group.get(1).map(|member| member.key);
                let may_leave = was_sent_on || was_replaced || next_in_group.is_some();
                if !(may_leave && self.follow_focus(act).await?) || self.current().key() == field.key() {
                    return Ok(Err(Interrupted { arrived }));
                }
                if strokes[..done].last() == Some(&Stroke::Key('\t')) {
                    policy::approve_act(act, Request::new("write in", self.current()).with(self.written))
                        .await?;
                }
                if !was_sent_on && !was_replaced {
                    if next_in_group != Some(self.current().key()) {
                        self.fields.pop();
                        return Ok(Err(Interrupted { arrived }));
                    }
                    act.input.focus(&field.realm, self.current().key(), true).await?;
                }
                continue;
            }
            // Where the focus may move, or a secret would follow it, the page is looked at after each key.
            let is_paced = self.is_slow || !self.field.group.is_empty();
            let is_careful = is_paced || self.has_secret || self.field.kind == FieldKind::Editor;
            let keys = typing::leading_keys(&strokes[done..], if is_careful { 1 } else { usize::MAX });
            *unsent = strokes.len() - done - keys.len().max(1);
            match stroke {
                Stroke::Insert(text) => insert_text(act, &field, text).await?,
                Stroke::Key(_) => act.input.type_chars(&keys).await?,
            }
            let report = act.input.release_guard(&field.realm).await?;
            let count = if report.delivery == Delivery::Stopped {
                report.keys.min(keys.len())
            } else {
                keys.len().max(1)
            };
            if report.delivery != Delivery::Stopped {
                act.judge_delivery(report.delivery, Some(&field))?;
            } else if count == 0 && field.realm.holds_caret(field.key()).await.or_else(not_if_gone)? {
                return Ok(Err(Interrupted { arrived }));
            }
            arrived += strokes[done..done + count].iter().map(Stroke::len).sum::<usize>();
            done += count;
            *unsent = strokes.len() - done;
            // A widget passes the focus on, or turns "- " into a list, when it next renders.
            let is_tab = strokes[..done].last() == Some(&Stroke::Key('\t'));
            if is_paced || is_tab || (self.field.kind == FieldKind::Editor && stroke.may_restructure()) {
                field.realm.next_frame().await?;
            }
        }
        Ok(Ok(()))
    }

    /// Replaces what is selected in a plain field.
    pub(super) async fn type_over_selection(&mut self, act: &mut Interaction<'_>, text: &str) -> Result<()> {
        if text.is_empty() {
            return self.press(act, "Delete").await;
        }
        let strokes = typing::strokes_of_value(text);
        let Err(Interrupted { arrived }) = self.type_strokes(act, &strokes, false).await? else {
            return Ok(());
        };
        if self.fields.len() > 1 {
            return Err(self.interruption(arrived, text).into());
        }
        // The field was re-rendered or replaced, or lost the focus, between two keys. Replacing it all again does no harm.
        let field = &mut self.fields[0];
        if let Some(successor) = successor_of(act, field).await? {
            let kind = successor.realm.field(successor.key()).await?;
            destination(act, &successor, &kind).check_typing(self.written, act.secrets())?;
            *field = successor;
        }
        refs::refresh(act, field).await?;
        focus(act, field, true).await?;
        if self.has_secret {
            act.inspector.redactions.redact(field.key());
        }
        self.insert(act, text).await
    }

    /// The error for text of which only the start has arrived.
    pub(super) fn interruption(&self, arrived: usize, text: &str) -> Error {
        let how_much = match arrived {
            0 => "nothing was typed".to_owned(),
            _ if self.has_secret => "only a part of the text was typed".to_owned(),
            _ => format!("only the first {arrived} of {} characters were typed", text.chars().count()),
        };
        let error =
            self.current().error(ErrorKind::NotOperable, format!("The focus moved away, so {how_much}, in:"));
        error.then("Call browser_snapshot before you type again.")
    }
}

async fn insert_text(act: &Interaction<'_>, field: &Element, text: &str) -> Result<()> {
    if !typing::is_composed(text) {
        return act.input.insert_text(text).await;
    }
    act.input.compose(text).await?;
    // An editor takes in a composition only a moment after its end.
    field.realm.next_paint().await.map(drop)
}

fn not_if_gone(fault: Fault) -> Result<bool> {
    if matches!(fault, Fault::Gone) { Ok(false) } else { Err(fault) }
}

/// Types over what is selected in a plain field that has the focus. `text` has been approved for it.
pub(super) async fn type_over(act: &mut Interaction<'_>, element: &mut Element, text: &str) -> Result<()> {
    let masked = act.secrets().mask(text);
    let (mut typist, _) = Typist::begin(act, element.clone(), &masked).await?;
    typist.type_over_selection(act, text).await?;
    *element = typist.current().clone();
    Ok(())
}

/// Presses a key in the field that has the focus.
pub(super) async fn press_in(act: &Interaction<'_>, field: &Element, chord: &str) -> Result<()> {
    guard_keys(act, field).await?;
    act.input.press(&Chord::parse(chord)?).await?;
    act.check_delivery(field).await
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
