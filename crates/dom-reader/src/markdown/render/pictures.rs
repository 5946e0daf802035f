//! Images, the labelled marks of charts, and icons that carry meaning.

use super::{Exit, Renderer};
use crate::appearance::Appearance;
use crate::dom::{Facts, Kind, Node};
use crate::icon::{class_name, icon_name, icon_title};
use crate::markdown::blocks::Break;

/// How far up a control, a drawing or `aria-hidden` is looked for.
const MAX_LEVELS: usize = 16;
const MAX_ICONS_IN_CELL: usize = 10;

/// Words of the icons that give a verdict, and so matter wherever they stand.
#[rustfmt::skip]
const VERDICTS: &[&str] = &[
    "alert", "ban", "cancel", "check", "checkmark", "close", "cross", "danger", "done", "error", "exclamation",
    "fail", "failed", "lock", "minus", "no", "ok", "star", "success", "tick", "times", "verified", "warning", "x",
    "xmark", "yes",
];
/// Words of a class that tell a star that counts from one that does not.
const FILLED: &[&str] = &["active", "checked", "fas", "fill", "filled", "full", "on", "solid"];

impl<'a> Renderer<'a> {
    pub(super) fn picture(&mut self, node: Node<'a>) {
        let name = node.name();
        if !name.is_empty() {
            self.words(&format!("![{name}]"));
        }
    }

    /// Writes a mark of a chart on a line of its own, after the name of the chart if that is still due.
    pub(super) fn chart_mark(&mut self, mark: Node<'a>) {
        let is_hidden = || mark.ancestors().take(MAX_LEVELS).any(|around| around.is_true("aria-hidden"));
        if mark.name().is_empty() || is_hidden() {
            return;
        }
        let mut due = vec![mark];
        for (node, exit) in self.exits.iter_mut().rev().take(2 * MAX_LEVELS) {
            if let Exit::Picture(written) = exit
                && std::mem::replace(written, usize::MAX) != usize::MAX
            {
                due.push(*node);
            }
        }
        for node in due.into_iter().rev() {
            self.separate(Break::Line);
            self.picture(node);
        }
        self.separate(Break::Line);
    }

    /// Writes an icon that has a tooltip or gives a verdict. In a cell, any other waits to see whether it is alone.
    pub(super) fn icon(&mut self, icon: Node<'a>) {
        if self.code.is_some() || is_in_control(icon) {
            return;
        }
        if gives_verdict(icon) || element_of(icon).non_blank("title").is_some() {
            self.words(&guess(icon));
        } else if self.in_cell && self.cell_icons.len() < MAX_ICONS_IN_CELL {
            self.cell_icons.push(icon);
        }
    }

    /// Writes the icons of a cell that has nothing else.
    pub(super) fn end_cell_icons(&mut self) {
        let icons = std::mem::take(&mut self.cell_icons);
        if self.run.is_empty() {
            for icon in icons {
                self.words(&guess(icon));
            }
        }
    }
}

/// Whether an element is an icon that has neither words nor a name that is read in its place.
pub(super) fn is_mute_icon(node: Node<'_>) -> bool {
    if !node.appears(Appearance::ICON) || node.is(Facts::INVISIBLE) {
        return false;
    }
    let is_picture = matches!(node.tag(), "svg" | "img") || node.explicit_role() == Some("img");
    let is_named = is_picture && !node.is_true("aria-hidden") && !node.name().is_empty();
    let says = |inner: Node<'_>| {
        is_chart_mark(inner) || !(inner.text().trim().is_empty() || inner.is_glyph() || inner.is_ornament())
    };
    let has_state = node.explicit_role().is_some_and(|role| !matches!(role, "img" | "none"));
    !is_named && !has_state && !node.descendants(|inner| inner.tag() != "title").take(40).any(says)
}

/// Whether an element is a shape, or a group of them, that may say what it stands for.
pub(super) fn is_chart_mark(node: Node<'_>) -> bool {
    let is_labelled = || node.non_blank("aria-label").is_some() || node.child_with_tag("title").is_some();
    let is_drawn = node.is_shape() || node.tag() == "g" || node.explicit_role() == Some("graphics-symbol");
    is_drawn && is_labelled() && !node.is_true("aria-hidden") && !node.is(Facts::INVISIBLE)
}

/// Whether an icon only adorns a link or a button, which the list names.
fn is_in_control(icon: Node<'_>) -> bool {
    icon.ancestors().take(MAX_LEVELS / 2).any(|around| {
        matches!(around.tag(), "button" | "label" | "summary")
            || around.href().is_some()
            || matches!(
                around.explicit_role(),
                Some(
                    "button"
                        | "checkbox"
                        | "combobox"
                        | "link"
                        | "menuitemcheckbox"
                        | "radio"
                        | "switch"
                        | "tab"
                )
            )
    })
}

/// The element whose identifiers name an icon.
fn element_of(icon: Node<'_>) -> Node<'_> {
    icon.rendered_parent().filter(|_| icon.kind() == Kind::Text).unwrap_or(icon)
}

fn name_of(icon: Node<'_>) -> Option<String> {
    let element = element_of(icon);
    let ligature = icon_name(icon).filter(|_| icon.kind() == Kind::Text);
    let verdict =
        || class_words(element).find(|word| word.len() > 2 && VERDICTS.contains(word)).map(str::to_owned);
    // The classes of a drawing give its size and colour, and those of an empty box are all that paints it.
    let painter = || class_name(element).filter(|_| !matches!(element.tag(), "img" | "svg"));
    let name = ligature.or_else(|| icon_name(element)).or_else(verdict).or_else(painter)?;
    let is_filled = name.contains("star") && class_words(element).any(|word| FILLED.contains(&word));
    Some(if is_filled { format!("{name} filled") } else { name })
}

fn class_words(element: Node<'_>) -> impl Iterator<Item = &str> {
    element.attribute("class").unwrap_or_default().split([' ', '-', '_']).take(40)
}

fn gives_verdict(icon: Node<'_>) -> bool {
    name_of(icon).is_some_and(|name| name.split(' ').any(|word| VERDICTS.contains(&word)))
}

/// An icon's title, or else a guess, or else a number that tells it from other icons.
fn guess(icon: Node<'_>) -> String {
    let element = element_of(icon);
    let drawing = icon.rare().and_then(|rare| rare.drawing.clone());
    let code_point = || icon.text().trim().chars().next().map(|glyph| format!("{:x}", u32::from(glyph)));
    match (icon_title(element), name_of(icon), drawing.or_else(code_point)) {
        (Some(title), ..) => format!("[icon: {}]", title.trim()),
        (None, Some(name), _) => format!("[icon: {name}?]"),
        (None, None, Some(number)) => format!("[icon: unknown {number}]"),
        (None, None, None) => "[icon: unknown]".to_owned(),
    }
}
