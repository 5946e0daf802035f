//! A name for a control that has none, from its icon, class or id.

use pagehand_dom_reader::{Kind, Node};

/// Prefixes of icon sets, which say that the rest of a class is the icon's name.
const ICON_SETS: &[&str] = &[
    "icon",
    "icons",
    "ico",
    "fa",
    "bi",
    "mdi",
    "glyphicon",
    "lucide",
    "octicon",
    "ti",
    "ri",
    "pi",
    "feather",
    "ion",
    "codicon",
];
/// Words that tell how a thing looks or what state it is in, but not what it is.
const NOISE: &[&str] = &[
    "btn",
    "button",
    "svg",
    "img",
    "png",
    "gif",
    "jpg",
    "jpeg",
    "webp",
    "fas",
    "far",
    "fab",
    "fw",
    "solid",
    "regular",
    "outline",
    "outlined",
    "fill",
    "filled",
    "sm",
    "md",
    "lg",
    "xl",
    "xs",
    "js",
    "ui",
    "css",
    "active",
    "selected",
    "focus",
    "focused",
    "hover",
    "disabled",
    "clicked",
    "is",
    "has",
    "primary",
    "secondary",
    "default",
    "wrapper",
    "container",
    "root",
    "flex",
    "inline",
    "block",
    "cursor",
    "pointer",
    "ng",
    "form",
    "control",
    "mui",
    "html",
    "index",
    "id",
    "only",
];
/// Words that tell the two halves of a pair apart, where their icons differ by a letter or a rotation.
const DIRECTIONS: &[&str] = &["up", "down", "prev", "previous", "next", "increment", "decrement"];

pub(crate) fn guess_name(control: Node<'_>) -> Option<String> {
    let inside = || control.descendants(|_| true).filter(|node| node.kind() == Kind::Element).take(12);
    let words_of = |name| control.attribute(name).and_then(words_in);
    if control.is_field() || control.tag() == "input" {
        return words_of("name")
            .or_else(|| words_of("id"))
            .or_else(|| words_of("data-testid"))
            .or_else(|| words_of("src"))
            .or_else(|| class_name(control));
    }
    let icon = || inside().find_map(icon_name).map(|icon| with_direction(icon, control));
    (control.scroll().is_none().then(icon).flatten())
        .or_else(|| words_of("data-testid"))
        .or_else(|| words_of("id"))
        .or_else(|| words_of("name"))
        .or_else(|| inside().take(if control.scroll().is_some() { 1 } else { 4 }).find_map(class_name))
}

fn icon_name(node: Node<'_>) -> Option<String> {
    let of_a_set = |class: &&str| class.split(['-', '_']).any(|word| ICON_SETS.contains(&word));
    let file = match node.tag() {
        "use" => node.attribute("href"),
        "img" => node.attribute("src"),
        _ => None,
    };
    (node.attribute("data-icon").and_then(words_in))
        .or_else(|| classes(node).filter(of_a_set).filter_map(words_in).last())
        .or_else(|| file.and_then(words_in))
}

fn with_direction(icon: String, control: Node<'_>) -> String {
    let is_direction = |word: &&str| DIRECTIONS.contains(word);
    match classes(control).filter_map(|class| class.rsplit(['-', '_']).next()).find(is_direction) {
        Some(direction) if !icon.split(' ').any(|word| is_direction(&word)) => format!("{icon} {direction}"),
        _ => icon,
    }
}

fn class_name(node: Node<'_>) -> Option<String> {
    classes(node).find_map(words_in)
}

fn classes(node: Node<'_>) -> impl Iterator<Item = &str> {
    node.attribute("class").unwrap_or("").split_whitespace().take(16)
}

/// The meaningful words of an identifier. Hashes and sizes have digits, and are dropped.
fn words_in(identifier: &str) -> Option<String> {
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
        (word.len() > 1 || lone_letter)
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
            ("css-1x9f3k", None),
            ("btn-primary", None),
            ("button-icon-only", None),
            ("ui-id-4", None),
        ] {
            assert_eq!(words_in(identifier).as_deref(), words, "{identifier}");
        }
    }
}
