//! The state of controls, as their markup gives it.

use pagehand_sanitize::internal::fold;

use super::tree::{Element, Tree};
use crate::dom::{Facts, Node};

/// <https://html.spec.whatwg.org/#category-label>
pub(super) fn is_labelable(node: Node<'_>) -> bool {
    matches!(node.tag(), "button" | "input" | "meter" | "output" | "progress" | "select" | "textarea")
        && node.input_type() != "hidden"
}

pub(super) fn facts(element: &Element, in_disabled_fieldset: bool) -> Facts {
    let tag = element.tag.as_str();
    let mut facts = Facts::empty();
    let is_checkable = element.has_keyword("type", "checkbox") || element.has_keyword("type", "radio");
    let is_checked = tag == "input" && is_checkable && element.has("checked");
    facts.set(Facts::CHECKED, is_checked || (tag == "option" && element.has("selected")));
    let can_disable =
        matches!(tag, "button" | "fieldset" | "input" | "optgroup" | "option" | "select" | "textarea");
    facts.set(Facts::DISABLED, can_disable && (element.has("disabled") || in_disabled_fieldset));
    let draws_dots = element.attribute("style").is_some_and(|style| {
        let after = style.split_once("-webkit-text-security").map(|(_, after)| after);
        after.is_some_and(|after| !after.trim_start_matches([':', ' ']).starts_with("none"))
    });
    let is_editable =
        ["", "true", "plaintext-only"].iter().any(|state| element.has_keyword("contenteditable", state));
    facts.set(Facts::EDITABLE, is_editable);
    let takes_text = is_editable || matches!(tag, "input" | "textarea");
    facts.set(Facts::WAS_PASSWORD, takes_text && (element.has_keyword("type", "password") || draws_dots));
    facts
}

/// The value of `field`, which was made from the element at `index`.
pub(super) fn value(field: Node<'_>, tree: &Tree, index: usize) -> String {
    match field.tag() {
        "textarea" => tree.text_inside(index),
        "select" => chosen_labels(field, tree, index).join(", "),
        _ if field.input_type() == "file" => String::new(),
        _ => tree.element(index).and_then(|input| input.attribute("value")).unwrap_or_default().into(),
    }
}

/// <https://html.spec.whatwg.org/#selectedness-setting-algorithm>
fn chosen_labels(select: Node<'_>, tree: &Tree, index: usize) -> Vec<String> {
    let mut chosen: Vec<_> = tree.all(index, "option").filter(|(_, option)| option.has("selected")).collect();
    if select.attribute("multiple").is_none() {
        let first =
            || tree.all(index, "option").find(|(_, option)| !option.has("disabled") && !select.is_list_box());
        chosen = chosen.pop().or_else(first).into_iter().collect();
    }
    let label = |(index, option): (usize, &Element)| {
        let non_blank = option.attribute("label").filter(|label| !label.is_empty());
        non_blank.map_or_else(|| fold(&tree.text_inside(index)), fold)
    };
    chosen.into_iter().map(label).collect()
}
