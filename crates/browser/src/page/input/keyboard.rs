//! Key presses and inserted text.

use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::input::{
    DispatchKeyEventParams, DispatchKeyEventReturns, DispatchKeyEventType, ImeSetCompositionParams,
    InsertTextParams,
};
use futures_util::future::{try_join, try_join_all};
use pagehand_procedures::Modifier;
use pagehand_procedures::internal::{Chord, KeyStroke};

use super::{Input, Release, editing_command};
use crate::fault::Result;
use crate::page::State;

/// How long Enter stays down for the navigation that it has asked for to begin.
const MAX_ENTER_HOLD: Duration = Duration::from_millis(150);

impl Input {
    pub(crate) async fn press(&self, chord: &Chord) -> Result<()> {
        if chord.key().key() != "Enter" {
            return self.press_key(chord.modifiers(), chord.key()).await;
        }
        // A person's Enter is still down when its form is sent. A page may take the release for one more edit, and then
        // ask whether to leave.
        let (down, release) = self.hold_key(chord.modifiers(), chord.key());
        let state = self.tab.state();
        let press = async {
            down.await?;
            if state.read(|state| state.settle.expects_navigation()) {
                tokio::time::timeout(MAX_ENTER_HOLD, state.until(State::is_navigating)).await.ok();
            }
            release.send().await
        };
        state.unless_interrupted(press).await
    }

    /// Holds a key down for a time. The page sees one `keydown`, and no repeats.
    pub(crate) async fn press_for(&self, chord: &Chord, hold: Duration) -> Result<()> {
        let (down, release) = self.hold_key(chord.modifiers(), chord.key());
        let press = async {
            down.await?;
            tokio::time::sleep(hold).await;
            self.restart_settling();
            release.send().await
        };
        self.tab.state().unless_interrupted(press).await
    }

    /// Presses the key of each character in turn, without waiting for the page in between.
    pub(crate) async fn type_chars(&self, characters: &[char]) -> Result<()> {
        let presses = characters.iter().map(|&character| self.press_key(&[], &KeyStroke::of_char(character)));
        try_join_all(presses).await.map(drop)
    }

    /// Presses a key several times, without waiting for the page in between.
    pub(crate) async fn press_repeatedly(&self, chord: &Chord, times: usize) -> Result<()> {
        try_join_all((0..times).map(|_| self.press_key(chord.modifiers(), chord.key()))).await.map(drop)
    }

    /// Inserts text at once. No key event comes with it.
    pub(crate) async fn insert_text(&self, text: &str) -> Result<()> {
        self.tab.call(InsertTextParams::new(text)).await.map(drop)
    }

    /// Composes text and commits it, as an input method does.
    pub(crate) async fn compose(&self, text: &str) -> Result<()> {
        self.restart_settling();
        let end = text.encode_utf16().count() as i64;
        self.tab.cdp().send(ime_key(DispatchKeyEventType::RawKeyDown));
        self.tab.cdp().send(ImeSetCompositionParams::new(text, end, end));
        self.tab.cdp().send(InsertTextParams::new(text));
        self.tab.call(ime_key(DispatchKeyEventType::KeyUp)).await.map(drop)
    }

    /// Presses the `Process` key, by which an input method tells widgets that listen for keys that it has typed.
    pub(crate) async fn press_ime_key(&self) -> Result<()> {
        self.tab.cdp().send(ime_key(DispatchKeyEventType::RawKeyDown));
        self.tab.call(ime_key(DispatchKeyEventType::KeyUp)).await.map(drop)
    }

    /// The events are sent at once, so that they keep their order.
    fn press_key<'a>(
        &'a self,
        modifiers: &'a [Modifier],
        stroke: &KeyStroke,
    ) -> impl Future<Output = Result<()>> + use<'a> {
        let (down, release) = self.hold_key(modifiers, stroke);
        let up = release.send();
        self.tab.state().unless_interrupted(async { try_join(down, up).await.map(drop) })
    }

    fn hold_key<'a>(
        &'a self,
        modifiers: &'a [Modifier],
        stroke: &KeyStroke,
    ) -> (impl Future<Output = Result<DispatchKeyEventReturns>> + use<'a>, Release<'a, DispatchKeyEventParams>)
    {
        self.restart_settling();
        let shift = if stroke.needs_shift() { Modifier::Shift.bit() } else { 0 };
        let bits = self.press_modifiers(modifiers) | shift;
        let text = stroke.text().map(str::to_owned);
        let kind =
            if text.is_some() { DispatchKeyEventType::KeyDown } else { DispatchKeyEventType::RawKeyDown };
        let down = self.tab.cdp().call(DispatchKeyEventParams {
            unmodified_text: text.clone(),
            text,
            commands: editing_command(stroke.key(), bits, cfg!(target_os = "macos"))
                .map(|command| vec![command]),
            ..key(kind, stroke, bits)
        });
        (down, Release::new(self, key(DispatchKeyEventType::KeyUp, stroke, bits), modifiers))
    }

    /// Returns the mask of the modifiers that are then held.
    pub(super) fn press_modifiers(&self, modifiers: &[Modifier]) -> i64 {
        let mut bits = 0;
        for modifier in modifiers {
            bits |= modifier.bit();
            self.tab.cdp().send(key(DispatchKeyEventType::RawKeyDown, &modifier.stroke(), bits));
        }
        bits
    }

    pub(super) fn release_modifiers(&self, modifiers: &[Modifier]) {
        for (index, modifier) in modifiers.iter().enumerate().rev() {
            let still_held = modifiers[..index].iter().fold(0, |bits, modifier| bits | modifier.bit());
            self.tab.cdp().send(key(DispatchKeyEventType::KeyUp, &modifier.stroke(), still_held));
        }
    }
}

fn ime_key(kind: DispatchKeyEventType) -> DispatchKeyEventParams {
    DispatchKeyEventParams {
        key: Some("Process".to_owned()),
        windows_virtual_key_code: Some(229),
        ..DispatchKeyEventParams::new(kind)
    }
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
