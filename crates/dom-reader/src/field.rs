//! Fields, and which of them are sensitive.

use pagehand_sanitize::{FieldHints, Sensitivity};

use crate::dom::{Facts, Node};

impl Node<'_> {
    /// Whether the node holds a value that a person enters: a `<textarea>`, a `<select>`, or an `<input>`
    /// other than a button, a checkbox, a radio button or a hidden one.
    pub fn is_field(self) -> bool {
        match self.tag() {
            "select" | "textarea" => true,
            "input" => !matches!(
                self.input_type(),
                "button" | "checkbox" | "hidden" | "image" | "radio" | "reset" | "submit"
            ),
            _ => false,
        }
    }

    /// What a field or an editing host holds, if that is something that a model may not see.
    ///
    /// It is judged by its attributes and its labels, never by its value. A field that was once a
    /// password stays sensitive.
    pub fn sensitivity(self) -> Option<Sensitivity> {
        let was_password = self.is(Facts::WAS_PASSWORD);
        if !(self.is_field() || self.is(Facts::EDITABLE) || was_password) {
            return None;
        }
        // The collector's `field-context.js` gives the attributes that start with a colon.
        match self.attribute(":declared") {
            Some("sensitive") => return Some(Sensitivity::Password),
            Some(_) => return was_password.then_some(Sensitivity::Password),
            None => {}
        }
        let hint = |name| self.attribute(name).unwrap_or_default();
        let authored = self.authored_label();
        let non_blank = [&authored, hint("aria-label"), hint("title")];
        let kind = if self.tag() == "input" {
            self.input_type()
        } else if self.is_field() {
            self.tag()
        } else {
            "text"
        };
        // Pages put `new-password` on any plain field, since it alone keeps the browser's suggestions away.
        let autocomplete = Some(hint("autocomplete"))
            .filter(|&tokens| tokens != "new-password" || !self.is_plainly_no_password(kind));
        let hints = FieldHints::new(kind)
            .autocomplete(autocomplete.unwrap_or_default())
            .name(hint("name"))
            .id(hint("id"))
            .neighbours(hint(":neighbours"))
            .box_captions(self.attribute(":box-captions"))
            .placeholder(self.non_blank("placeholder").unwrap_or(hint("aria-placeholder")));
        // Each label is judged alone, so that a harmless one cannot drown another out.
        let mut labels = non_blank.iter().filter(|label| !label.is_empty()).peekable();
        let judged = match labels.peek() {
            Some(_) => labels.find_map(|label| hints.label(label).sensitivity()),
            None => hints.sensitivity(),
        };
        judged.or(was_password.then_some(Sensitivity::Password))
    }

    /// Whether a field searches a list, and so takes no password.
    fn is_plainly_no_password(self, kind: &str) -> bool {
        kind != "password"
            && (self.explicit_role() == Some("combobox") || self.attribute("aria-autocomplete").is_some())
    }
}
