//! The editing commands that keys stand for.
//!
//! On macOS the system, and not the browser, turns most editing keys into commands, and a synthetic key never
//! reaches the system. So the command is sent with the key. It runs unless the page cancels the key.

use pagehand_procedures::Modifier::{Alt, Control, Meta, Shift};

/// Blink's name for what a key does with a mask of modifiers, where the browser would not know.
///
/// The chords of macOS work everywhere, since a person at a Mac may be watching a browser on Linux. On macOS those of
/// other systems work too, since models and stored procedures use them.
pub(crate) fn editing_command(key: &str, modifiers: i64, is_macos: bool) -> Option<String> {
    let (has_shift, held) = (modifiers & Shift.bit() != 0, modifiers & !Shift.bit());
    let (is_meta, is_alt) = (held == Meta.bit(), held == Alt.bit());
    let (is_control, is_plain) = (is_macos && held == Control.bit(), is_macos && held == 0);
    let key = if key.len() == 1 { key.to_ascii_lowercase() } else { key.to_owned() };
    let command = match key.as_str() {
        "a" if !has_shift && (is_meta || held == Control.bit()) => "selectAll",
        "c" if !has_shift && (is_meta || is_control) => "copy",
        "x" if !has_shift && (is_meta || is_control) => "cut",
        "v" if !has_shift && (is_meta || is_control) => "paste",
        "z" if !has_shift && (is_meta || is_control) => "undo",
        "z" if is_meta || is_control => "redo",
        "y" if !has_shift && is_control => "redo",
        "Backspace" if is_meta => "deleteToBeginningOfLine",
        "Backspace" if is_alt || is_control => "deleteWordBackward",
        "Backspace" if is_plain => "deleteBackward",
        "Delete" if is_alt || is_control => "deleteWordForward",
        "Delete" if is_plain && !has_shift => "deleteForward",
        "ArrowLeft" if is_meta => "moveToBeginningOfLine",
        "ArrowRight" if is_meta => "moveToEndOfLine",
        "ArrowLeft" if is_alt || is_control => "moveWordLeft",
        "ArrowRight" if is_alt || is_control => "moveWordRight",
        "ArrowUp" if is_meta => "moveToBeginningOfDocument",
        "ArrowDown" if is_meta => "moveToEndOfDocument",
        "Home" if is_meta || is_control => "moveToBeginningOfDocument",
        "End" if is_meta || is_control => "moveToEndOfDocument",
        "Home" if is_plain => "moveToBeginningOfLine",
        "End" if is_plain => "moveToEndOfLine",
        _ => return None,
    };
    let selects = has_shift && command.starts_with("move");
    Some(format!("{command}{}", if selects { "AndModifySelection" } else { "" }))
}

#[cfg(test)]
mod tests {
    use pagehand_procedures::internal::Chord;

    use super::*;

    #[test]
    fn macos_gets_a_command_for_each_editing_key_and_other_systems_only_for_its_chords() {
        for (chord, on_macos, elsewhere) in [
            ("Meta+a", "selectAll", "selectAll"),
            ("Meta+Shift+z", "redo", "redo"),
            ("Control+z", "undo", ""),
            ("Control+End", "moveToEndOfDocument", ""),
            ("Shift+Home", "moveToBeginningOfLineAndModifySelection", ""),
            ("Alt+Backspace", "deleteWordBackward", "deleteWordBackward"),
            ("Control+Shift+ArrowLeft", "moveWordLeftAndModifySelection", ""),
            ("Control+Alt+ArrowLeft", "", ""),
            ("a", "", ""),
        ] {
            let parsed = Chord::parse(chord).unwrap();
            let modifiers = parsed.modifiers().iter().map(|modifier| modifier.bit()).sum();
            let command =
                |is_macos| editing_command(parsed.key().key(), modifiers, is_macos).unwrap_or_default();
            assert_eq!([command(true), command(false)], [on_macos, elsewhere], "{chord}");
        }
    }
}
