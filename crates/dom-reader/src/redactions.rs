//! Which fields' values may leave the page.

use std::collections::HashSet;

use pagehand_sanitize::Secrets;
use pagehand_sanitize::internal::holds_card_number;

use crate::dom::{Dom, Facts, Key};

/// A field, what it holds, and whether the collector cut that short.
pub type FieldValue = (Key, String, bool);

/// The fields of a session whose values are redacted. A field that looked sensitive once stays redacted.
#[derive(Debug, Default)]
pub struct Redactions {
    sensitive: HashSet<Key>,
    /// Those of them that the page or the host made so, and not a secret that was typed into them.
    asking: HashSet<Key>,
    /// Fields that held a secret. Once edited, the rest of the secret could no longer be masked.
    held_secrets: HashSet<Key>,
}

impl Redactions {
    /// Whether a field has been seen to hold a secret, so that what it holds now may be a part of one.
    pub fn has_held_secret(&self, field: Key) -> bool {
        self.held_secrets.contains(&field)
    }

    /// Whether a field is known to be sensitive.
    pub fn is_redacted(&self, field: Key) -> bool {
        self.sensitive.contains(&field)
    }

    /// Whether a field is meant for a password, a code or a card, whatever has been typed into it.
    pub fn asks_for_secret(&self, field: Key) -> bool {
        self.asking.contains(&field)
    }

    /// Makes a field sensitive, and says whether that is new.
    pub fn redact(&mut self, field: Key) -> bool {
        self.sensitive.insert(field)
    }

    /// Undoes [`redact`](Self::redact).
    pub fn unredact(&mut self, field: Key) {
        self.sensitive.remove(&field);
    }

    /// Forgets the fields of pages that have been left.
    pub fn retain(&mut self, is_alive: impl Fn(Key) -> bool) {
        self.sensitive.retain(|&key| is_alive(key));
        self.asking.retain(|&key| is_alive(key));
        self.held_secrets.retain(|&key| is_alive(key));
    }

    /// Marks a capture's sensitive fields, and gives those whose values may be asked for.
    pub fn readable_fields(&mut self, dom: &mut Dom) -> Vec<Key> {
        for key in dom.nodes().filter_map(|node| node.key().filter(|_| node.sensitivity().is_some())) {
            self.sensitive.insert(key);
            self.asking.insert(key);
        }
        dom.mark_sensitive(|key| self.is_redacted(key));
        let filled = dom.nodes().filter(|node| node.is(Facts::FILLED)).filter_map(|node| node.key());
        filled.filter(|&key| !self.is_redacted(key)).collect()
    }

    /// Puts values into a capture, except a card number or the edited remains of a secret.
    pub fn fill_in(&mut self, dom: &mut Dom, values: Vec<FieldValue>, secrets: &Secrets) {
        if let Some((_, cut, _)) = values.iter().find(|(.., is_cut)| *is_cut) {
            let limit = cut.encode_utf16().count();
            dom.declare(format!("the rest of any field's value that passes the limit of {limit} characters"));
        }
        dom.set_values(values.into_iter().filter_map(|(key, value, _)| {
            let holds_secret = secrets.mask(&value) != value;
            if holds_secret {
                self.held_secrets.insert(key);
            }
            let may_show = self.held_secrets.contains(&key) == holds_secret && !holds_card_number(&value);
            may_show.then_some((key, value))
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Capture, Markdown};

    fn field(kind: &str) -> Dom {
        let input = format!(r#"[0,2,{},"input",{{"key":1,"a":["type","{kind}"]}}]"#, Facts::FILLED.bits());
        let nodes = format!(r#"[[-1,17,0,"https://example.com/"],{input}]"#);
        let answer =
            format!(r#"{{"ok":{{"title":"","nodes":{nodes},"subjects":[],"limits":[],"lastKey":1}}}}"#);
        Capture::decode(&answer).unwrap().dom
    }

    #[test]
    fn a_field_that_was_sensitive_is_never_asked_about_again() {
        let mut redactions = Redactions::default();
        let readable =
            ["text", "password", "text"].map(|kind| redactions.readable_fields(&mut field(kind)).len());
        assert_eq!(readable, [1, 0, 0]);
    }

    #[test]
    fn a_redacted_field_does_not_ask_for_a_secret() {
        let mut redactions = Redactions::default();
        redactions.redact(Key(1));
        let asks = ["text", "password", "text"].map(|kind| {
            redactions.readable_fields(&mut field(kind));
            redactions.asks_for_secret(Key(1))
        });
        assert_eq!(asks, [false, true, true]);
    }

    #[test]
    fn an_edited_secret_and_a_card_number_are_not_shown() {
        let (mut redactions, mut secrets) = (Redactions::default(), Secrets::none());
        secrets.insert("pin", "tr0ub4dor", ["example.com"]).unwrap();
        let shown = ["plain", "4111 1111 1111 1111", "tr0ub4dor", "tr0ub4do"].map(|value| {
            let mut dom = field("text");
            redactions.fill_in(&mut dom, vec![(Key(1), value.into(), false)], &secrets);
            Markdown::of(dom.root(), &secrets).to_string()
        });
        assert_eq!(shown, ["[plain]", "[filled]", "[$pin]", "[filled]"]);
    }
}
