//! A name for a control that has none: from the words beside it or in it, or else from its icon, class or id.

use pagehand_dom_reader::internal::{Facts, class_name, icon_name, icon_title, words_in};
use pagehand_dom_reader::{Kind, Node};
use pagehand_sanitize::Secrets;

use crate::context::is_dialog;

/// Words that tell the two halves of a pair apart, where their icons differ by a letter or a rotation.
const DIRECTIONS: &[&str] = &["up", "down", "prev", "previous", "next", "increment", "decrement"];

const MAX_CAPTION_CHARS: usize = 100;

/// The words that label a control to the eye, though no markup says so. They are raw.
pub(crate) fn name_from_caption(control: Node<'_>) -> Option<String> {
    let caption = control.caption()?;
    // A checkbox that leads a row selects the record, and must not take the name of the record's text.
    let leads = |row: Node<'_>| {
        row.descendants(|_| true).find(|&node| node == caption || node == control) != Some(caption)
    };
    if control.role() == "checkbox" && control.row().is_some_and(|row| !is_dialog(row) && leads(row)) {
        return None;
    }
    let text = caption.visible_text(MAX_CAPTION_CHARS);
    Some(text.trim_end_matches([':', '*', ' ']).to_owned()).filter(|text| !text.is_empty())
}

/// The first words in a list's button, or the placeholder that a style sheet puts in an editor. They are raw, and
/// change when the control gets a value.
pub(crate) fn name_from_prompt(control: Node<'_>) -> Option<String> {
    let is_prompt = |node: &Node<'_>| match control.role() {
        "combobox" => node.is_shown(),
        "textbox" => node.is(Facts::GENERATED),
        _ => false,
    };
    if control.is_field() || control.sensitivity().is_some() {
        return None;
    }
    let texts = control.descendants(|_| true).take(40).filter(|node| !node.is_glyph());
    let first = texts.filter(|node| node.text().contains(char::is_alphanumeric)).find(is_prompt)?;
    Some(first.text().to_owned())
}

/// What the author has called the icon in a control. It is raw.
pub(crate) fn name_from_icon_title(control: Node<'_>) -> Option<String> {
    let holds_data = control.scroll().is_some() || control.is(Facts::EDITABLE) || control.is_field();
    icon_title(control).filter(|_| !holds_data && !matches!(control.role(), "grid" | "listbox" | "tree"))
}

/// The words of a control's icon, id or class. They are raw.
pub(crate) fn name_from_identifiers(control: Node<'_>, secrets: &Secrets) -> Option<String> {
    // A guess takes its words apart, so a secret among them has to be found first.
    let mut identifiers = ["id", "class", "name"].into_iter().filter_map(|name| control.attribute(name));
    if identifiers.any(|raw| secrets.mask(raw) != raw) {
        return None;
    }
    let inside = || control.descendants(|_| true).filter(|node| node.kind() == Kind::Element).take(12);
    let words_of = |name| {
        control.attribute(name).filter(|&words| name != "id" || !is_generated(words)).and_then(words_in)
    };
    if control.is_field() || control.tag() == "input" {
        return words_of("name")
            .or_else(|| words_of("id"))
            .or_else(|| words_of("data-testid"))
            .or_else(|| words_of("src"))
            .or_else(|| class_name(control));
    }
    let icon = || icon_name(control).map(|icon| with_direction(icon, control));
    (control.scroll().is_none().then(icon).flatten())
        .or_else(|| words_of("data-testid"))
        .or_else(|| words_of("id"))
        .or_else(|| words_of("name"))
        .or_else(|| inside().take(if control.scroll().is_some() { 1 } else { 4 }).find_map(class_name))
}

/// Whether an id has a long serial number in it, or one of React's: `:r1:`, `«r1»` or `_r_1_`.
fn is_generated(id: &str) -> bool {
    id.as_bytes().windows(3).any(|three| three.iter().all(u8::is_ascii_digit))
        || [":r", "«r", "_r_", "_R_"].iter().any(|mark| id.contains(mark))
}

fn with_direction(icon: String, control: Node<'_>) -> String {
    let is_direction = |word: &&str| DIRECTIONS.contains(word);
    let classes = control.attribute("class").unwrap_or("").split_whitespace().take(16);
    match classes.filter_map(|class| class.rsplit(['-', '_']).next()).find(is_direction) {
        Some(direction) if !icon.split(' ').any(|word| is_direction(&word)) => format!("{icon} {direction}"),
        _ => icon,
    }
}
