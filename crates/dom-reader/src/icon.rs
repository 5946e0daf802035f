//! What an icon may stand for, going by its title, its ligature and its identifiers.

use crate::dom::{Kind, Node};

/// How many nodes of an icon, or of a control that holds one, are looked at.
const MAX_ICON_NODES: usize = 12;

/// Prefixes of icon sets, which say that the rest of a class is the icon's name.
#[rustfmt::skip]
const ICON_SETS: &[&str] = &[
    "icon", "icons", "ico", "fa", "bi", "mdi", "glyphicon", "lucide", "octicon", "ti", "ri", "pi",
    "feather", "ion", "codicon", "material", "symbols",
];
/// Words that tell how a thing looks or what state it is in, but not what it is.
#[rustfmt::skip]
const NOISE: &[&str] = &[
    "btn", "button", "svg", "img", "png", "gif", "jpg", "jpeg", "webp", "fas", "far", "fab", "fw",
    "solid", "regular", "outline", "outlined", "fill", "filled", "sm", "md", "lg", "xl", "xs", "js", "ui",
    "css", "active", "selected", "focus", "focused", "hover", "disabled", "clicked", "is", "has",
    "primary", "secondary", "default", "wrapper", "container", "root", "flex", "inline", "block",
    "cursor", "pointer", "ng", "form", "control", "mui", "html", "index", "id", "only",
    "notranslate", "rounded", "sharp",
];

/// What the author has called an icon in `root`, even one that is hidden from assistive technology.
pub fn icon_title(root: Node<'_>) -> Option<String> {
    root.descendants(|_| true).take(MAX_ICON_NODES).find_map(|node| match node.tag() {
        "title" => Some(node.rendered_children().map(Node::text).collect::<String>())
            .filter(|title| !title.trim().is_empty()),
        _ => node.non_blank("aria-label").or(node.non_blank("title")).map(str::to_owned),
    })
}

/// The name that an icon in `root` has in its set.
pub fn icon_name(root: Node<'_>) -> Option<String> {
    let inside = || root.descendants(|_| true).filter(|node| node.kind() == Kind::Element || node.is_glyph());
    let ligature = |node: Node<'_>| {
        let is_word = node.is_glyph() && node.text().is_ascii();
        is_word.then(|| node.text().trim().replace(['_', '-'], " "))
    };
    (inside().take(MAX_ICON_NODES).find_map(ligature))
        .or_else(|| inside().take(MAX_ICON_NODES).find_map(name_in_set))
}

fn name_in_set(node: Node<'_>) -> Option<String> {
    let file = match node.tag() {
        "use" => node.attribute("href"),
        "img" => node.attribute("src"),
        _ => None,
    };
    (node.attribute("data-icon").and_then(words_in))
        .or_else(|| classes(node).filter(|class| is_of_set(class)).filter_map(words_in).last())
        .or_else(|| node.attribute("data-testid").filter(|id| id.ends_with("Icon")).and_then(words_in))
        .or_else(|| file.and_then(words_in))
}

fn is_of_set(identifier: &str) -> bool {
    identifier.split(['-', '_']).any(|word| ICON_SETS.contains(&word))
}

/// The words of the first of an element's classes that has any.
pub fn class_name(node: Node<'_>) -> Option<String> {
    classes(node).find_map(words_in)
}

fn classes(node: Node<'_>) -> impl Iterator<Item = &str> {
    node.attribute("class").unwrap_or("").split_whitespace().take(16)
}

/// The meaningful words of an identifier. Hashes and sizes have digits, and are dropped.
pub fn words_in(identifier: &str) -> Option<String> {
    let mut words = Vec::new();
    for part in identifier.split(|c: char| !c.is_alphanumeric()).take(12) {
        let part = part.trim_end_matches(|c: char| c.is_ascii_digit());
        if part.contains(|c: char| c.is_ascii_digit()) {
            continue;
        }
        let mut word = String::new();
        for c in part.chars() {
            if c.is_uppercase() && word.ends_with(char::is_lowercase) {
                words.push(std::mem::take(&mut word));
            }
            word.push(c);
        }
        words.push(word);
    }
    let lone_letter = identifier.chars().count() == 1;
    let telling = |word: &String| {
        (word.len() > 1 || lone_letter || (word == "x" && is_of_set(identifier)))
            && !ICON_SETS.contains(&word.as_str())
            && !NOISE.contains(&word.as_str())
    };
    let words: Vec<_> = words.iter().map(|word| word.to_lowercase()).filter(telling).take(4).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

#[cfg(test)]
mod tests {
    use super::words_in;

    #[test]
    fn identifiers_become_words() {
        for (identifier, words) in [
            ("icon-trash", Some("trash")),
            ("fa-arrow-left", Some("arrow left")),
            ("DeleteOutlinedIcon", Some("delete")),
            ("close_24px.svg", Some("close")),
            ("q", Some("q")),
            ("bi-x-circle", Some("x circle")),
            ("space-x-2", Some("space")),
            ("css-1x9f3k", None),
            ("btn-primary", None),
            ("button-icon-only", None),
            ("ui-id-4", None),
        ] {
            assert_eq!(words_in(identifier).as_deref(), words, "{identifier}");
        }
    }
}
