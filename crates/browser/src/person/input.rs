//! What a person's mouse and keyboard can say to the page. It is passed on, and never kept.

use std::fmt;
use std::time::Duration;

use chromiumoxide_cdp::cdp::browser_protocol::input::{
    DispatchKeyEventParams, DispatchKeyEventType, DispatchMouseEventParams, DispatchMouseEventType,
    InsertTextParams, MouseButton,
};
use chromiumoxide_cdp::cdp::browser_protocol::page::{
    HandleJavaScriptDialogParams, NavigateToHistoryEntryParams, ReloadParams,
};
use chromiumoxide_types::Command;
use serde::Deserialize;

use super::page_calls::{ask_focused_frame, in_time};
use crate::page::{Tab, editing_command};

const MAX_ROUTING: Duration = Duration::from_secs(2);

/// One thing that a person does, for [`Seat::send`](super::Seat::send).
///
/// Fields have the meaning that they have in the DOM's events. Points are in the CSS pixels of a
/// [`Frame`](super::Frame). As JSON it has a `kind`: `{"kind": "text", "text": "…"}`.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Input {
    /// The mouse moved, or one of its buttons did.
    Mouse {
        /// What happened.
        phase: Phase,
        /// From the left.
        x: f64,
        /// From the top.
        y: f64,
        /// The button that moved: 0 is the left one, 1 the middle one, 2 the right one.
        button: u8,
        /// The buttons that are down, as a sum: 1 is the left one, 2 the right one, 4 the middle one.
        buttons: u8,
        /// 2 for the second click of a double click.
        clicks: u8,
        /// The keys that are held.
        #[serde(default)]
        modifiers: Modifiers,
    },
    /// The wheel turned.
    Wheel {
        /// From the left.
        x: f64,
        /// From the top.
        y: f64,
        /// How far to the right.
        dx: f64,
        /// How far down.
        dy: f64,
    },
    /// A key went down or came up. One that stands for a character types it.
    Key {
        /// Whether it went down.
        down: bool,
        /// Its meaning, such as `a` or `Enter`.
        key: String,
        /// Its place, such as `KeyA`.
        code: String,
        /// Its Windows virtual key code, such as 13 for `Enter`.
        key_code: u8,
        /// The keys that are held.
        #[serde(default)]
        modifiers: Modifiers,
    },
    /// Text came from an input method, and is inserted at the caret.
    Text {
        /// The text.
        text: String,
    },
    /// Text was pasted. The page gets a `paste` event, and the text is inserted unless it cancels that.
    Paste {
        /// The text.
        text: String,
    },
    /// The open [dialog](super::Status::dialog) was answered.
    Dialog {
        /// Whether with OK.
        accept: bool,
        /// The answer to a prompt.
        text: Option<String>,
    },
    /// The open `sign_in` dialog was answered. Any [`Input::Dialog`] cancels it.
    Credentials {
        /// The user name.
        user: String,
        /// The password.
        password: String,
    },
    /// The back button.
    Back,
    /// The reload button.
    Reload,
}

/// What a mouse did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Phase {
    /// It moved.
    Move,
    /// A button went down.
    Down,
    /// A button came up.
    Up,
}

/// Which modifier keys are held. Set fields on the default, which has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Modifiers {
    /// Alt, or Option.
    pub alt: bool,
    /// Control.
    pub control: bool,
    /// Command, or the Windows key.
    pub meta: bool,
    /// Shift.
    pub shift: bool,
}

impl Modifiers {
    fn bits(self) -> i64 {
        [self.shift, self.meta, self.control, self.alt]
            .into_iter()
            .fold(0, |bits, held| bits << 1 | i64::from(held))
    }
}

impl Input {
    /// Whether it is a click or a key that can open a native list or picker.
    pub(super) fn may_open_chooser(&self) -> bool {
        match self {
            Self::Mouse { phase, button, .. } => *phase == Phase::Up && *button == 0,
            Self::Key { down, key, .. } => {
                *down && [" ", "Enter", "F4", "ArrowDown", "ArrowUp"].contains(&key.as_str())
            }
            Self::Wheel { .. }
            | Self::Text { .. }
            | Self::Paste { .. }
            | Self::Dialog { .. }
            | Self::Credentials { .. }
            | Self::Back
            | Self::Reload => false,
        }
    }

    /// Sends it, and waits no longer than it takes to keep the next input behind it.
    pub(super) async fn deliver(self, tab: &Tab) {
        // A search for an open chooser would overtake the key that opens or closes it.
        let is_escape = matches!(&self, Self::Key { down: true, key, .. } if key == "Escape");
        let must_wait = is_escape || self.may_open_chooser();
        self.dispatch(tab, must_wait).await;
    }

    /// Sends it, and waits until the page has handled a key or a text.
    #[cfg(feature = "live-view")]
    pub(super) async fn deliver_and_wait(self, tab: &Tab) {
        self.dispatch(tab, true).await;
    }

    async fn dispatch(self, tab: &Tab, must_wait: bool) {
        let cdp = tab.cdp();
        match self {
            Self::Mouse { phase, x, y, button, buttons, clicks, modifiers } => {
                let (kind, button) = match phase {
                    Phase::Move => (DispatchMouseEventType::MouseMoved, (buttons & 1 == 1).then_some(0)),
                    Phase::Down => (DispatchMouseEventType::MousePressed, Some(button)),
                    Phase::Up => (DispatchMouseEventType::MouseReleased, Some(button)),
                };
                let sent = cdp.call(DispatchMouseEventParams {
                    button: Some(match button {
                        Some(0) => MouseButton::Left,
                        Some(1) => MouseButton::Middle,
                        Some(2) => MouseButton::Right,
                        _ => MouseButton::None,
                    }),
                    buttons: Some(buttons.into()),
                    click_count: Some(clicks.into()),
                    modifiers: Some(modifiers.bits()),
                    ..DispatchMouseEventParams::new(kind, x, y)
                });
                // While Chromium finds out which frame a click is for, a key would overtake it.
                if phase != Phase::Move {
                    tokio::time::timeout(MAX_ROUTING, tab.state().unless_interrupted(sent)).await.ok();
                }
            }
            Self::Wheel { x, y, dx, dy } => cdp.send(DispatchMouseEventParams {
                delta_x: Some(dx),
                delta_y: Some(dy),
                ..DispatchMouseEventParams::new(DispatchMouseEventType::MouseWheel, x, y)
            }),
            Self::Key { down, key, code, key_code, modifiers } => {
                send(tab, key_event(down, key, code, key_code, modifiers), must_wait).await;
            }
            Self::Text { text } => send(tab, InsertTextParams::new(text), must_wait).await,
            Self::Paste { text } => {
                // A page takes the text itself where it spreads a code over a row of boxes.
                let offer = ask_focused_frame(tab, |realm| realm.paste_for_person(&text));
                if let Some((_, false)) = in_time(tab, tab.state().unless_interrupted(offer)).await {
                    send(tab, InsertTextParams::new(text), must_wait).await;
                }
            }
            Self::Credentials { user, password } => tab.answer_challenge(Some((user, password))),
            Self::Dialog { .. } if tab.state().read(|state| state.dialog.is_none()) => {
                tab.answer_challenge(None)
            }
            Self::Dialog { accept, text } => {
                cdp.send(HandleJavaScriptDialogParams { accept, prompt_text: text })
            }
            Self::Reload => cdp.send(ReloadParams::default()),
            Self::Back => {
                let Ok(history) = tab.history().await else { return };
                let earlier = history.entries.iter().take(history.current_index as usize).next_back();
                match earlier.filter(|entry| pagehand_sanitize::internal::may_load(&entry.url)) {
                    Some(entry) => cdp.send(NavigateToHistoryEntryParams::new(entry.id)),
                    // Closing a pop-up shows its opener again.
                    None if tab.state().read(|state| state.is_popup) => drop(tab.close()),
                    None => {}
                }
            }
        }
    }
}

async fn send(tab: &Tab, command: impl Command, must_wait: bool) {
    let sent = tab.cdp().call(command);
    if must_wait {
        in_time(tab, tab.state().unless_interrupted(sent)).await;
    }
}

fn key_event(down: bool, key: String, code: String, key_code: u8, held: Modifiers) -> DispatchKeyEventParams {
    // Windows reports AltGr as Control with Alt.
    let is_shortcut = held.meta || (held.control && !held.alt);
    let text = match key.as_str() {
        _ if !down || is_shortcut => None,
        "Enter" => Some("\r".to_owned()),
        _ => (key.chars().count() == 1).then(|| key.clone()),
    };
    let command =
        editing_command(&key, held.bits(), cfg!(target_os = "macos")).filter(|_| down && text.is_none());
    let kind = match text {
        Some(_) => DispatchKeyEventType::KeyDown,
        None if down => DispatchKeyEventType::RawKeyDown,
        None => DispatchKeyEventType::KeyUp,
    };
    DispatchKeyEventParams {
        key: Some(key),
        code: Some(code),
        windows_virtual_key_code: Some(key_code.into()),
        modifiers: Some(held.bits()),
        commands: command.map(|command| vec![command]),
        text,
        ..DispatchKeyEventParams::new(kind)
    }
}

/// Shows its kind alone, since it may be part of a password.
impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Mouse { .. } => "Mouse",
            Self::Wheel { .. } => "Wheel",
            Self::Key { .. } => "Key",
            Self::Text { .. } => "Text",
            Self::Paste { .. } => "Paste",
            Self::Dialog { .. } => "Dialog",
            Self::Credentials { .. } => "Credentials",
            Self::Back => "Back",
            Self::Reload => "Reload",
        })
    }
}
