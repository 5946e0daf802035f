//! Key names, and the events that a US keyboard sends for them.
//!
//! `key` and `code` follow the UI Events [key](https://www.w3.org/TR/uievents-key/) and
//! [code](https://www.w3.org/TR/uievents-code/) values.

use pagehand_sanitize::Error;

use crate::Modifier;
use crate::mistake::{invalid, unknown};

/// A key, with the modifiers that are held for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chord {
    modifiers: Vec<Modifier>,
    key: KeyStroke,
}

impl Chord {
    /// Reads `Enter`, `Control+a`, `ctrl+shift+ArrowLeft`, `Shift++` or any single character.
    ///
    /// Names may be in any case. `Control+A` means `Control+a`, and `Shift+a` types `A`.
    /// `ControlOrMeta` is Meta when this program runs on macOS, and Control elsewhere.
    ///
    /// # Errors
    ///
    /// `InvalidInput`, with the nearest name.
    pub fn parse(chord: &str) -> Result<Self, Error> {
        let mut rest = if chord.trim().is_empty() { chord } else { chord.trim() };
        let mut modifiers = Vec::new();
        while let Some((name, after)) = rest.split_once('+').filter(|(name, _)| !name.is_empty()) {
            let modifier = Modifier::from_name(name.trim())
                .ok_or_else(|| unknown("modifier", name, Modifier::ALL.map(Modifier::name)))?;
            if !modifiers.contains(&modifier) {
                modifiers.push(modifier);
            }
            rest = after.trim_start();
        }
        if rest.is_empty() {
            return Err(invalid("key is missing. Name one, as in Enter or Control+a."));
        }
        let mut key = KeyStroke::of_name(rest).ok_or_else(|| {
            let names =
                NAMED.iter().map(|&(name, _)| name).chain(["Space"]).chain(Modifier::ALL.map(Modifier::name));
            unknown("key", rest, names).then("To type text, use fill.")
        })?;
        let is_shortcut = modifiers.iter().any(|&modifier| modifier != Modifier::Shift);
        if let Some(character) = only_char(&key.key).filter(|_| key.location == 0) {
            if modifiers.contains(&Modifier::Shift) {
                key = KeyStroke::of_char(shifted(character));
            } else if is_shortcut {
                key = KeyStroke::of_char(character.to_ascii_lowercase());
            }
        }
        if is_shortcut {
            key.text = None;
        }
        Ok(Self { modifiers, key })
    }

    /// The modifiers as they were written, each once. See also [`KeyStroke::needs_shift`].
    pub fn modifiers(&self) -> &[Modifier] {
        &self.modifiers
    }

    /// The key that is pressed while they are held.
    pub fn key(&self) -> &KeyStroke {
        &self.key
    }

    /// Whether the chord types a printable character. Enter and Tab do not.
    pub fn types_text(&self) -> bool {
        self.key.text().is_some_and(|text| !text.contains(char::is_control))
    }

    /// Whether the chord pastes on some system: `v` with Control or Meta, or Shift+Insert.
    pub fn is_paste(&self) -> bool {
        let held = |modifier| self.modifiers.contains(&modifier);
        match self.key.code() {
            "KeyV" => held(Modifier::Control) || held(Modifier::Meta),
            "Insert" => held(Modifier::Shift),
            _ => false,
        }
    }
}

/// What the keyboard events of one key say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyStroke {
    key: String,
    code: String,
    key_code: u32,
    text: Option<String>,
    location: u32,
    needs_shift: bool,
}

impl KeyStroke {
    /// The key that types `character`. One that is not on a US keyboard has no code and key code 0.
    pub fn of_char(character: char) -> Self {
        let upper = character.to_ascii_uppercase();
        let digit = SHIFTED_DIGITS.iter().position(|&symbol| symbol == character);
        let symbol = SYMBOLS.iter().find(|&&(plain, shifted, ..)| character == plain || character == shifted);
        let (code, key_code, needs_shift) = match (character, digit, symbol) {
            ('\n' | '\r', ..) => {
                return Self { text: Some("\r".into()), ..Self::silent("Enter", "Enter", 13) };
            }
            ('\t', ..) => return Self::silent("Tab", "Tab", 9),
            (' ', ..) => ("Space".into(), 32, false),
            ('a'..='z' | 'A'..='Z', ..) => (format!("Key{upper}"), upper.into(), character == upper),
            ('0'..='9', ..) => (format!("Digit{character}"), character.into(), false),
            (_, Some(digit), _) => (format!("Digit{digit}"), 48 + digit as u32, true),
            (_, _, Some(&(plain, _, code, key_code))) => (code.into(), key_code, character != plain),
            _ => (String::new(), 0, false),
        };
        let text = (!character.is_control()).then(|| character.to_string());
        Self { text, needs_shift, ..Self::silent(character, code, key_code) }
    }

    /// `KeyboardEvent.key`.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// `KeyboardEvent.code`: the physical key.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The Windows virtual key code, which is `KeyboardEvent.keyCode`.
    pub fn key_code(&self) -> u32 {
        self.key_code
    }

    /// What the keystroke types: `"\r"` for Enter, and nothing in a chord with Control, Alt or Meta.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// `KeyboardEvent.location`: 1 for a left-hand modifier, 3 for the number pad, otherwise 0.
    pub fn location(&self) -> u32 {
        self.location
    }

    /// Whether a person holds Shift to type it.
    pub fn needs_shift(&self) -> bool {
        self.needs_shift
    }

    fn silent(key: impl Into<String>, code: impl Into<String>, key_code: u32) -> Self {
        Self { key: key.into(), code: code.into(), key_code, text: None, location: 0, needs_shift: false }
    }

    fn of_name(name: &str) -> Option<Self> {
        if let Some(character) = only_char(name) {
            return (!character.is_control() || "\n\r\t".contains(character))
                .then(|| Self::of_char(character));
        }
        let lower = name.to_ascii_lowercase().replace(['_', ' '], "");
        let name = match lower.as_str() {
            "enter" | "return" => return Some(Self::of_char('\r')),
            "space" | "spacebar" => return Some(Self::of_char(' ')),
            "plus" => return Some(Self::of_char('+')),
            "esc" => "Escape",
            "del" => "Delete",
            "ins" => "Insert",
            "up" => "ArrowUp",
            "down" => "ArrowDown",
            "left" => "ArrowLeft",
            "right" => "ArrowRight",
            "pgup" => "PageUp",
            "pgdn" => "PageDown",
            name => name,
        };
        if let Some(&(name, key_code)) = NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            return Some(Self::silent(name, name, key_code));
        }
        if let Some(number @ 1..=24) = name.strip_prefix('f').and_then(|number| number.parse::<u32>().ok()) {
            return Some(Self::silent(format!("F{number}"), format!("F{number}"), 111 + number));
        }
        if let Some(digit @ '0'..='9') = name.strip_prefix("numpad").and_then(only_char) {
            let (code, key_code) = (format!("Numpad{digit}"), u32::from(digit) + 48);
            return Some(Self { code, key_code, location: 3, ..Self::of_char(digit) });
        }
        let by_code = |key: &Self| !key.needs_shift && key.code.eq_ignore_ascii_case(name);
        Modifier::from_name(name)
            .map(Modifier::stroke)
            .or_else(|| ('!'..='~').map(Self::of_char).find(by_code))
    }
}

impl Modifier {
    /// The left-hand key of this name.
    ///
    /// No part of the public API.
    #[doc(hidden)]
    pub fn stroke(self) -> KeyStroke {
        let key_code = match self {
            Self::Alt => 18,
            Self::Control => 17,
            Self::Meta => 91,
            Self::Shift => 16,
        };
        KeyStroke { location: 1, ..KeyStroke::silent(self.name(), format!("{}Left", self.name()), key_code) }
    }
}

fn only_char(text: &str) -> Option<char> {
    let mut characters = text.chars();
    characters.next().filter(|_| characters.next().is_none())
}

fn shifted(character: char) -> char {
    match (character.to_digit(10), SYMBOLS.iter().find(|symbol| symbol.0 == character)) {
        (Some(digit), _) => SHIFTED_DIGITS[digit as usize],
        (_, Some(symbol)) => symbol.1,
        _ => character.to_ascii_uppercase(),
    }
}

const SHIFTED_DIGITS: [char; 10] = [')', '!', '@', '#', '$', '%', '^', '&', '*', '('];

/// What a key types alone and with Shift, its code and its key code.
const SYMBOLS: [(char, char, &str, u32); 11] = [
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];

/// Keys whose code is their name, with their key codes.
const NAMED: [(&str, u32); 20] = [
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Pause", 19),
    ("CapsLock", 20),
    ("Escape", 27),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("PrintScreen", 44),
    ("Insert", 45),
    ("Delete", 46),
    ("ContextMenu", 93),
    ("NumLock", 144),
    ("ScrollLock", 145),
];
