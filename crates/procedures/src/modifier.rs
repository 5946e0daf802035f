//! The keys that are held for another.

use serde::{Deserialize, Serialize};

/// A key that is held while another is pressed, or during a click.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Modifier {
    /// Alt, or Option.
    Alt,
    /// Control.
    Control,
    /// Command, or the Windows key.
    Meta,
    /// Shift.
    Shift,
}

impl Modifier {
    pub(crate) const ALL: [Self; 4] = [Self::Alt, Self::Control, Self::Meta, Self::Shift];

    /// The modifier's bit in the `modifiers` mask of the DevTools protocol.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn bit(self) -> i64 {
        match self {
            Self::Alt => 1,
            Self::Control => 2,
            Self::Meta => 4,
            Self::Shift => 8,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Alt => "Alt",
            Self::Control => "Control",
            Self::Meta => "Meta",
            Self::Shift => "Shift",
        }
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "alt" | "option" => Self::Alt,
            "control" | "ctrl" => Self::Control,
            "meta" | "cmd" | "command" | "super" | "win" => Self::Meta,
            "shift" => Self::Shift,
            "controlormeta" if cfg!(target_os = "macos") => Self::Meta,
            "controlormeta" => Self::Control,
            _ => return None,
        })
    }
}
