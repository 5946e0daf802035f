//! Selects and replaces text in editors.
//!
//! A code editor draws only some of its lines, and changes what is typed into it. So it is read by asking what it
//! would copy, moved through by keys, and given text as a paste. The system's clipboard is not involved.

use std::time::Instant;

use pagehand_procedures::Direction;
use pagehand_procedures::internal::Chord;
use pagehand_sanitize::{Error, ErrorKind};

use super::element::Element;
use super::interaction::Interaction;
use super::rules::caret::{self, Navigator};
use super::typing::Typist;
use super::{pointer, typing};
use crate::fault::Result;
use crate::page::calls::{EditedText, FieldKind, HitOptions};

/// How often the caret may be looked at on its way to some words.
const MAX_MOVES: usize = 60;
/// How many keys are sent between two looks at the clock. An editor draws a whole screen anew for a page key.
const KEYS_AT_ONCE: usize = 4;

/// Brings a field into view, refuses it if it is covered, and focuses it. With `select`, its value is selected.
///
/// A field that gives way to its editor as it is focused becomes that editor.
pub(super) async fn reach(act: &mut Interaction<'_>, field: &mut Element, select: bool) -> Result<()> {
    let mut visible = typing::visible_part(act, field).await?;
    pointer::hit_point(act, &mut visible, HitOptions::TYPE).await?;
    match typing::focus(act, field, select).await {
        Err(fault) if fault.is(ErrorKind::NotOperable) => {
            *field = typing::successor_of(act, field).await?.ok_or(fault)?;
            typing::focus(act, field, select).await
        }
        focused => focused,
    }
}

/// Replaces all that the focused editor holds.
pub(super) async fn replace_all(act: &Interaction<'_>, typist: &Typist<'_>, text: &str) -> Result<()> {
    let editor = typist.current();
    // In a block editor, select-all on a block that is empty or already selected takes in the other blocks.
    if typist.field.is_proxy || !typist.field.is_blank {
        if !typist.field.is_proxy {
            act.input.move_caret_to_end(&editor.realm, editor.key(), None).await?;
            editor.realm.next_frame().await?;
        }
        typist.press(act, shortcuts(editor).await?.select_all).await?;
        // An editor keeps a selection of its own, and learns of a new one a moment later.
        editor.realm.next_paint().await?;
    }
    if text.is_empty() { typist.press(act, "Delete").await } else { insert_exactly(act, typist, text).await }
}

/// Puts text in the place of the focused editor's selection, with no indenting and no closing of brackets.
pub(super) async fn insert_exactly(act: &Interaction<'_>, typist: &Typist<'_>, text: &str) -> Result<()> {
    let editor = typist.current();
    if typist.field.kind == FieldKind::CodeEditor
        && act.input.paste(&editor.realm, editor.key(), text).await?
    {
        act.input.restart_settling();
        return Ok(());
    }
    typist.insert(act, text).await?;
    // What listens for keys, as a list of suggestions does, would not notice the text.
    act.input.press_ime_key().await
}

/// The whole document of the focused code editor, if it tells. The caret is left at the end.
pub(super) async fn whole_document(act: &Interaction<'_>, editor: &Element) -> Result<Option<EditedText>> {
    if !editor.realm.holds_caret(editor.key()).await.unwrap_or(false) {
        return Ok(None);
    }
    let shortcuts = shortcuts(editor).await?;
    press(act, shortcuts.select_all, 1).await?;
    let document = selection(act, editor).await;
    // With all of it selected, the next key would replace the document.
    press(act, shortcuts.end, 1).await?;
    document
}

/// Puts the caret at the end of the focused field, or of a `part` of the focused editor.
pub(super) async fn move_to_end(
    act: &Interaction<'_>,
    typist: &Typist<'_>,
    part: Option<&Element>,
) -> Result<()> {
    let editor = typist.current();
    match typist.field.kind {
        FieldKind::Terminal | FieldKind::Section => return Ok(()),
        FieldKind::CodeEditor if part.is_none() => typist.press(act, shortcuts(editor).await?.end).await?,
        _ => _ = act.input.move_caret_to_end(&editor.realm, editor.key(), part.map(Element::key)).await?,
    }
    editor.realm.next_paint().await.map(drop)
}

/// Selects words that stand exactly once in the focused field or editor.
pub(super) async fn select_words(act: &mut Interaction<'_>, typist: &Typist<'_>, words: &str) -> Result<()> {
    let editor = typist.current();
    let is_code = typist.field.kind == FieldKind::CodeEditor;
    if is_code && let Some(document) = whole_document(act, editor).await? {
        let range = find_once(act, editor, &document, words)?;
        return select_by_keys(act, editor, &document.text, range.start, words).await;
    }
    let mut text = editor.realm.edited_text(editor.key()).await?;
    // An editor that does not tell its document may draw the words once it is scrolled.
    if is_code || typist.field.kind == FieldKind::Editor {
        let (scroller, mut to) =
            (editor.realm.find_scroller(Some(editor.key()), false).await?.key, Direction::Top);
        while !act.secrets().mask(&text.text).contains(words) && has_time(act) {
            if !pointer::scroll_once(act, &editor.realm, scroller, to).await? && to == Direction::Down {
                break;
            }
            (to, text) = (Direction::Down, editor.realm.edited_text(editor.key()).await?);
        }
    }
    let range = caret::to_utf16(&text.text, find_once(act, editor, &text, words)?);
    if !act.input.select_range(&editor.realm, editor.key(), range.start, range.end).await? {
        return Err(not_selected(editor).into());
    }
    editor.realm.next_paint().await.map(drop)
}

fn find_once(
    act: &Interaction<'_>,
    editor: &Element,
    text: &EditedText,
    words: &str,
) -> Result<std::ops::Range<usize>, Error> {
    if text.is_cut {
        return Err(editor.error(
            ErrorKind::InvalidInput,
            "This holds more than the 5,000,000 characters that are searched:",
        ));
    }
    caret::find_once(&text.text, words, act.secrets()).map_err(|count| {
        let words = act.quote(words);
        match count {
            0 => editor
                .error(ErrorKind::NotFound, format!("{words} is not in this, so nothing was typed:"))
                .then("Give the words exactly as they stand there."),
            _ => editor
                .error(
                    ErrorKind::Ambiguous,
                    format!("{words} stands {count} times in this, so nothing was typed:"),
                )
                .then("Give more of the words around it."),
        }
    })
}

/// Extends a selection from the start of the document to `start`. What the editor would copy then tells where
/// the caret is. From there it selects `words`, and checks that too.
async fn select_by_keys(
    act: &Interaction<'_>,
    editor: &Element,
    document: &str,
    start: usize,
    words: &str,
) -> Result<()> {
    let shortcuts = shortcuts(editor).await?;
    press(act, shortcuts.start, 1).await?;
    let mut is_there = extend_selection(act, editor, document, start).await?;
    if is_there && start > 0 {
        press(act, "ArrowRight", 1).await?;
    }
    is_there = is_there && extend_selection(act, editor, &document[start..], words.len()).await?;
    if !is_there {
        let error = if has_time(act) { not_selected(editor) } else { not_reached(editor) };
        press(act, shortcuts.end, 1).await?;
        return Err(error.into());
    }
    Ok(())
}

/// Selects the first `length` bytes of `text`, which starts at the caret. Says whether it got there.
async fn extend_selection(
    act: &Interaction<'_>,
    editor: &Element,
    text: &str,
    length: usize,
) -> Result<bool> {
    let (mut navigator, mut caret) = (Navigator::default(), 0);
    for _ in 0..MAX_MOVES {
        let Some((key, times)) = navigator.next(text, caret, length) else { return Ok(true) };
        for sent in (0..times).step_by(KEYS_AT_ONCE) {
            if !has_time(act) {
                return Ok(false);
            }
            press(act, &format!("Shift+{key}"), KEYS_AT_ONCE.min(times - sent)).await?;
        }
        match selection(act, editor).await? {
            Some(selected) if text.starts_with(&selected.text) => caret = selected.text.len(),
            _ => break,
        }
    }
    Ok(false)
}

fn has_time(act: &Interaction<'_>) -> bool {
    Instant::now() < act.deadline.wait_until()
}

async fn selection(act: &Interaction<'_>, editor: &Element) -> Result<Option<EditedText>> {
    editor.realm.next_frame().await?;
    act.input.copy_selection(&editor.realm, editor.key()).await
}

fn not_selected(editor: &Element) -> Error {
    let error = editor.error(
        ErrorKind::NotOperable,
        "The words are there, but could not be selected, so nothing was typed in:",
    );
    error.then("They may be folded away. Click them, or fill the whole text.")
}

fn not_reached(editor: &Element) -> Error {
    let error = editor.error(
        ErrorKind::Timeout,
        "The words are there, but too far down to be reached in time, so nothing was typed in:",
    );
    error.then("Use the editor's own search, or fill the whole text.")
}

async fn press(act: &Interaction<'_>, chord: &str, times: usize) -> Result<()> {
    act.input.press_repeatedly(&Chord::parse(chord)?, times).await
}

struct Shortcuts {
    select_all: &'static str,
    start: &'static str,
    end: &'static str,
}

/// The shortcuts of the system that the browser runs on.
async fn shortcuts(editor: &Element) -> Result<Shortcuts> {
    Ok(if editor.realm.is_mac().await? {
        Shortcuts { select_all: "Meta+a", start: "Meta+ArrowUp", end: "Meta+ArrowDown" }
    } else {
        Shortcuts { select_all: "Control+a", start: "Control+Home", end: "Control+End" }
    })
}
