//! What a person has typed, and what sensitive fields hold. It is kept in memory, only to be masked.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use pagehand_sanitize::{FieldHints, Secrets};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::redact::{MASK, Redactor};
use crate::cdp::decode;
use crate::config::SessionSecrets;

/// The most values, and the most names of fields, that are kept for masking.
const MAX_VALUES: usize = 1000;
/// A shorter value would match all over a page. It is masked by its field's name, and with its neighbours.
const MIN_CHARS: usize = 3;

#[derive(Default)]
pub(super) struct Entered {
    /// Each value with its field, the oldest first.
    values: VecDeque<(String, String)>,
    /// The names under which those fields are sent.
    names: HashSet<String>,
    /// With the version of the secrets that it was made from.
    cached: Option<(usize, Redactor)>,
}

/// What `entered-values.js` says of one field.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Report {
    field: String,
    value: String,
    is_typed: bool,
    kind: String,
    label: String,
    autocomplete: String,
    name: String,
    id: String,
    placeholder: String,
}

impl Entered {
    pub(super) fn note(&mut self, report: &str, is_person: bool, secrets: &Secrets) {
        let Ok(report) = serde_json::from_str::<Report>(report) else { return };
        let hints = FieldHints::new(&report.kind)
            .label(&report.label)
            .autocomplete(&report.autocomplete)
            .name(&report.name)
            .id(&report.id)
            .placeholder(&report.placeholder);
        if !(is_person && report.is_typed) && hints.sensitivity().is_none() {
            return;
        }
        self.cached = None;
        if !report.name.is_empty() && self.names.len() < MAX_VALUES {
            self.names.insert(report.name);
        }
        // Each key makes a new value of the last. One that was sent or cleared meanwhile stays.
        let last = self.values.iter().rposition(|(field, _)| *field == report.field);
        if let Some(last) = last.filter(|&last| is_edit(&self.values[last].1, &report.value)) {
            self.values.remove(last);
        }
        // A secret is better shown by its name.
        if !secrets.names().any(|name| secrets.mask(&report.value).strip_prefix('$') == Some(name)) {
            self.push(report.field, report.value);
        }
    }

    /// Notes a person's answer to a prompt.
    pub(super) fn note_dialog(&mut self, closed: &RawValue) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Closed {
            user_input: String,
        }

        if let Some(Closed { user_input }) =
            decode(closed).filter(|closed: &Closed| !closed.user_input.is_empty())
        {
            self.cached = None;
            self.push(String::new(), user_input);
        }
    }

    pub(super) fn redactor(&mut self, secrets: &SessionSecrets) -> Redactor {
        let version = secrets.version();
        self.cached.take_if(|(made_from, _)| *made_from != version);
        let (_, redactor) = self.cached.get_or_insert_with(|| {
            let values: Vec<_> = self.values.iter().map(|(_, value)| value.as_str()).collect();
            let is_short = |value: &str| value.chars().count() < MIN_CHARS;
            // A code is often typed into a row of boxes, and sent as one value.
            let joined: Vec<_> =
                values.chunk_by(|a, b| is_short(a) && is_short(b)).map(<[_]>::concat).collect();
            let long = joined.iter().map(String::as_str).filter(|value| !is_short(value));
            let masks = Secrets::clone(secrets).also_masking(MASK, long);
            (version, Redactor { masks, names: Arc::new(self.names.clone()), depth: 0 })
        });
        redactor.clone()
    }

    fn push(&mut self, field: String, value: String) {
        if self.values.len() == MAX_VALUES {
            self.values.pop_front();
        }
        self.values.push_back((field, value));
    }
}

/// Whether `new` keeps all but one character of `old`, at its start and its end.
fn is_edit(old: &str, new: &str) -> bool {
    let start = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count();
    let end = old.chars().rev().zip(new.chars().rev()).take_while(|(a, b)| a == b).count();
    (start + end).min(new.chars().count()) + 1 >= old.chars().count()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn masked(reports: &[(&str, &str, &str)], is_person: bool, text: &str) -> String {
        let (mut entered, mut secrets) = (Entered::default(), Secrets::none());
        secrets.insert("pin", "tr0ub4dor", ["example.com"]).unwrap();
        for (field, kind, value) in reports {
            let report = json!({"field": field, "kind": kind, "value": value, "isTyped": true});
            entered.note(&report.to_string(), is_person, &secrets);
        }
        entered.redactor(&secrets.into()).text(text)
    }

    #[test]
    fn each_message_of_a_person_is_masked_but_not_each_of_its_beginnings() {
        let typed = ["t", "th", "the", "them", "theme", "o", "ot", "ott", "otte", "otter"]
            .map(|value| ("a", "text", value));
        assert_eq!(masked(&typed, true, "the theme of an otter"), "the *** of an ***");
        assert_eq!(masked(&typed, false, "the theme"), "the theme");
    }

    #[test]
    fn a_row_of_boxes_is_masked_as_one_code() {
        let typed = [("a", "text", "4"), ("b", "text", "8"), ("c", "text", "1"), ("d", "text", "5")];
        assert_eq!(masked(&typed, true, "page=4&c=4815"), "page=4&c=***");
    }

    #[test]
    fn a_sensitive_field_is_masked_whoever_filled_it_and_a_secret_keeps_its_name() {
        let typed =
            [("a", "password", "hunter22"), ("b", "password", "tr0ub4do"), ("b", "password", "tr0ub4dor")];
        assert_eq!(masked(&typed, false, "hunter22 tr0ub4dor"), "*** $pin");
    }
}
