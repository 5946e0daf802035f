//! What a key press can do to text, and so which checks it needs.

use pagehand_procedures::Modifier;
use pagehand_procedures::internal::Chord;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KeyEffect {
    /// It copies or cuts, on some system.
    Copies,
    /// It types a character, or pastes.
    Inserts,
    Other,
}

pub(crate) fn effect_of(chord: &Chord) -> KeyEffect {
    let is_command =
        chord.modifiers().iter().any(|modifier| matches!(modifier, Modifier::Control | Modifier::Meta));
    let copies = match chord.key().key().to_lowercase().as_str() {
        "c" | "x" | "insert" => is_command,
        // Shift+Delete cuts.
        "delete" => !chord.modifiers().is_empty() && !is_command,
        _ => false,
    };
    if copies {
        KeyEffect::Copies
    } else if chord.types_text() || chord.is_paste() {
        KeyEffect::Inserts
    } else {
        KeyEffect::Other
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_copy_or_insert_is_known() {
        for (effect, chords) in [
            (
                KeyEffect::Copies,
                &["Control+c", "Meta+X", "Control+Shift+c", "Control+Insert", "Shift+Delete"][..],
            ),
            (KeyEffect::Inserts, &["c", "Shift+a", "Space", "Control+v", "Shift+Insert"]),
            (KeyEffect::Other, &["Enter", "Tab", "Delete", "Control+Delete", "Control+a", "Alt+c"]),
        ] {
            for chord in chords {
                assert_eq!(effect_of(&Chord::parse(chord).unwrap()), effect, "{chord}");
            }
        }
    }
}
