//! What a person's key means for a recording.

use crate::Modifier;
use crate::keys::Chord;

/// What kind of element a key goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    /// A field of one line, which Enter may submit, and which may offer suggestions.
    Line,
    /// A field for a number, which Enter may submit, and which the arrow keys step.
    Number,
    /// Any other field, for which every plain key is an edit: a text area, an editor, a date or a list.
    Field,
    /// A checkbox, a switch or a radio button.
    Toggle,
    /// Any other control.
    Control,
    /// The page itself.
    Page,
}

/// What becomes of a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeyUse {
    /// Nothing: it moves the focus, scrolls, or is only held.
    Ignored,
    /// What the field holds afterwards is recorded.
    Edit,
    /// It flips the toggle.
    Flip,
    /// It is a step of its own, with this chord.
    Command(String),
    /// It is a character that went to no field. It may be part of a password, so it is never recorded.
    Loose,
}

impl KeyUse {
    /// `key` is as in the DOM's events.
    pub fn of(key: &str, held: &[Modifier], focus: Focus) -> Self {
        let holds = |modifier| held.contains(&modifier);
        // Windows reports AltGr as Control with Alt, and on a Mac Option types characters.
        let is_shortcut = holds(Modifier::Meta) || (holds(Modifier::Control) && !holds(Modifier::Alt));
        let is_character = key.chars().count() == 1;
        let is_editing = !is_character || "acvxyzACVXYZ".contains(key);
        let is_in_field = matches!(focus, Focus::Line | Focus::Number | Focus::Field);
        let command = || {
            let names = held.iter().map(|modifier| modifier.name());
            let chord = names.chain([if key == " " { "Space" } else { key }]).collect::<Vec<_>>().join("+");
            if Chord::parse(&chord).is_ok() { Self::Command(chord) } else { Self::Ignored }
        };
        match (key, focus) {
            ("Tab" | "Shift" | "Control" | "Alt" | "AltGraph" | "Meta" | "CapsLock", _) => Self::Ignored,
            ("Escape", _) | ("Enter", Focus::Number) | ("Enter" | "ArrowDown" | "ArrowUp", Focus::Line) => {
                command()
            }
            _ if is_shortcut && (key == "Enter" || !is_editing) => command(),
            _ if is_in_field => Self::Edit,
            _ if is_shortcut => Self::Ignored,
            (" ", Focus::Toggle) => Self::Flip,
            (" ", Focus::Control) => command(),
            (" " | "ArrowDown" | "ArrowUp", Focus::Page) | ("PageDown" | "PageUp" | "Home" | "End", _) => {
                Self::Ignored
            }
            _ if is_character => Self::Loose,
            _ => command(),
        }
    }
}
