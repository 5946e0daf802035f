//! Real input. A press and its release are queued together, or the release is left to a guard, so
//! that a cancelled call leaves nothing held down.

use std::time::Instant;

use chromiumoxide_cdp::cdp::browser_protocol::input::{
    CancelDraggingParams, DispatchDragEventParams, DispatchDragEventType, DispatchKeyEventParams,
    DispatchKeyEventType, DispatchMouseEventParams, DispatchMouseEventType, DragData, InsertTextParams,
    MouseButton, SetInterceptDragsParams,
};
use futures_util::future::try_join_all;
use pagehand_procedures::internal::{Chord, KeyStroke};
use pagehand_procedures::{Button, Modifier};
use serde::{Deserialize, Serialize};

use super::Tab;
use crate::fault::Result;

/// A point of the top page's viewport, in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
}

/// The left button, held down. Dropping it lets go.
pub(crate) struct Grip<'a> {
    tab: &'a Tab,
    at: Point,
    /// What the page put into an HTML5 drag, once that has begun.
    data: Option<DragData>,
    is_held: bool,
}

impl Tab {
    pub(crate) async fn move_mouse(&self, to: Point) -> Result<()> {
        self.call(mouse(DispatchMouseEventType::MouseMoved, to)).await.map(drop)
    }

    pub(crate) async fn click(
        &self,
        at: Point,
        button: Button,
        count: u8,
        modifiers: &[Modifier],
    ) -> Result<()> {
        let (button, mask) = match button {
            Button::Right => (MouseButton::Right, 2),
            Button::Middle => (MouseButton::Middle, 4),
            _ => (MouseButton::Left, 1),
        };
        self.state.quietly(|state| state.settle.renew(Instant::now()));
        let (bits, _) = self.hold(modifiers);
        let mut events = Vec::new();
        for number in 1..=count {
            for (kind, buttons) in
                [(DispatchMouseEventType::MousePressed, mask), (DispatchMouseEventType::MouseReleased, 0)]
            {
                let (button, click_count) = (Some(button.clone()), Some(number.into()));
                events.push(self.cdp.call(DispatchMouseEventParams {
                    button,
                    buttons: Some(buttons),
                    click_count,
                    modifiers: Some(bits),
                    ..mouse(kind, at)
                }));
            }
        }
        self.let_go(modifiers);
        self.state.guard(try_join_all(events)).await.map(drop)
    }

    pub(crate) async fn wheel(&self, at: Point, dx: f64, dy: f64) -> Result<()> {
        self.call(DispatchMouseEventParams {
            delta_x: Some(dx),
            delta_y: Some(dy),
            ..mouse(DispatchMouseEventType::MouseWheel, at)
        })
        .await
        .map(drop)
    }

    pub(crate) async fn press(&self, chord: &Chord) -> Result<()> {
        self.strike(chord.modifiers(), chord.key()).await
    }

    /// Types text as a paste or an input method does, but for its last character, which is a key
    /// press so that widgets which listen for keys wake up.
    pub(crate) async fn type_text(&self, text: &str) -> Result<()> {
        let last = text.chars().next_back().filter(|last| last.is_ascii_graphic() || *last == ' ');
        let start = &text[..text.len() - last.map_or(0, char::len_utf8)];
        if !start.is_empty() {
            self.call(InsertTextParams::new(start)).await?;
        }
        match last {
            Some(last) => self.strike(&[], &KeyStroke::of_char(last)).await,
            None => {
                // This is how a keyboard's own input method announces itself.
                let process = |kind| DispatchKeyEventParams {
                    key: Some("Process".to_owned()),
                    windows_virtual_key_code: Some(229),
                    ..DispatchKeyEventParams::new(kind)
                };
                self.cdp.send(process(DispatchKeyEventType::RawKeyDown));
                self.call(process(DispatchKeyEventType::KeyUp)).await.map(drop)
            }
        }
    }

    pub(crate) async fn grip(&self, at: Point) -> Result<Grip<'_>> {
        self.state.quietly(|state| state.drag = None);
        self.cdp.send(SetInterceptDragsParams::new(true));
        let grip = Grip { tab: self, at, data: None, is_held: true };
        self.call(grip.event(DispatchMouseEventType::MousePressed)).await?;
        Ok(grip)
    }

    async fn strike(&self, modifiers: &[Modifier], stroke: &KeyStroke) -> Result<()> {
        self.state.quietly(|state| state.settle.renew(Instant::now()));
        let (mut bits, is_command) = self.hold(modifiers);
        bits |= if stroke.needs_shift() { Modifier::Shift.bit() } else { 0 };
        let kind = if stroke.text().is_some() {
            DispatchKeyEventType::KeyDown
        } else {
            DispatchKeyEventType::RawKeyDown
        };
        // On macOS these shortcuts belong to the menu bar, which synthetic keys never reach.
        let command = match stroke.key() {
            "a" if is_command => Some("selectAll"),
            _ if !modifiers.contains(&Modifier::Meta) => None,
            "c" => Some("copy"),
            "x" => Some("cut"),
            "v" => Some("paste"),
            "z" => Some("undo"),
            _ => None,
        };
        let text = stroke.text().map(str::to_owned);
        let commands = command.map(|command| vec![command.to_owned()]);
        let down = self.cdp.call(DispatchKeyEventParams {
            unmodified_text: text.clone(),
            text,
            commands,
            ..key(kind, stroke, bits)
        });
        let up = self.cdp.call(key(DispatchKeyEventType::KeyUp, stroke, bits));
        self.let_go(modifiers);
        self.state.guard(try_join_all([down, up])).await.map(drop)
    }

    /// Presses modifier keys. Gives their mask, and whether they make a letter a command.
    fn hold(&self, modifiers: &[Modifier]) -> (i64, bool) {
        let mut bits = 0;
        for modifier in modifiers {
            bits |= modifier.bit();
            self.cdp.send(key(DispatchKeyEventType::RawKeyDown, &modifier.stroke(), bits));
        }
        (bits, matches!(modifiers, [Modifier::Control | Modifier::Meta]))
    }

    fn let_go(&self, modifiers: &[Modifier]) {
        for (index, modifier) in modifiers.iter().enumerate().rev() {
            let still_held = modifiers[..index].iter().fold(0, |bits, modifier| bits | modifier.bit());
            self.cdp.send(key(DispatchKeyEventType::KeyUp, &modifier.stroke(), still_held));
        }
    }
}

impl Grip<'_> {
    pub(crate) async fn move_to(&mut self, to: Point) -> Result<()> {
        self.at = to;
        if self.data.is_none() {
            self.data = self
                .tab
                .state
                .quietly(|state| state.drag.take())
                .and_then(|data| serde_json::from_value(data).ok());
            self.drag(DispatchDragEventType::DragEnter).await?;
        }
        match self.data {
            Some(_) => self.drag(DispatchDragEventType::DragOver).await,
            None => self.tab.call(self.event(DispatchMouseEventType::MouseMoved)).await.map(drop),
        }
    }

    pub(crate) async fn release(mut self) -> Result<()> {
        self.tab.state.quietly(|state| state.settle.renew(Instant::now()));
        self.drag(DispatchDragEventType::Drop).await?;
        self.is_held = false;
        self.tab.call(self.event(DispatchMouseEventType::MouseReleased)).await.map(drop)
    }

    async fn drag(&self, kind: DispatchDragEventType) -> Result<()> {
        let Some(data) = self.data.clone() else { return Ok(()) };
        self.tab.call(DispatchDragEventParams::new(kind, self.at.x, self.at.y, data)).await.map(drop)
    }

    fn event(&self, kind: DispatchMouseEventType) -> DispatchMouseEventParams {
        let buttons = Some((kind != DispatchMouseEventType::MouseReleased).into());
        let click_count = (kind != DispatchMouseEventType::MouseMoved).then_some(1);
        DispatchMouseEventParams {
            button: Some(MouseButton::Left),
            buttons,
            click_count,
            ..mouse(kind, self.at)
        }
    }
}

impl Drop for Grip<'_> {
    fn drop(&mut self) {
        if self.is_held {
            self.tab.cdp.send(CancelDraggingParams {});
            self.tab.cdp.send(self.event(DispatchMouseEventType::MouseReleased));
        }
        self.tab.cdp.send(SetInterceptDragsParams::new(false));
    }
}

fn mouse(kind: DispatchMouseEventType, at: Point) -> DispatchMouseEventParams {
    DispatchMouseEventParams::new(kind, at.x, at.y)
}

fn key(kind: DispatchKeyEventType, stroke: &KeyStroke, modifiers: i64) -> DispatchKeyEventParams {
    DispatchKeyEventParams {
        key: Some(stroke.key().to_owned()),
        code: Some(stroke.code().to_owned()),
        windows_virtual_key_code: Some(stroke.key_code().into()),
        location: Some(stroke.location().into()),
        modifiers: Some(modifiers),
        ..DispatchKeyEventParams::new(kind)
    }
}
