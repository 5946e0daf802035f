//! Takes out of a record what it may not hold. These are pure functions.

use std::collections::HashSet;
use std::sync::Arc;

use pagehand_sanitize::internal::{
    clean_address, holds_card_number, is_token, mask_tokens, percent_decode, without_credentials,
};
use pagehand_sanitize::{FieldHints, Secrets, clean_url};
use serde_json::Value;

pub(super) const MASK: &str = "***";
/// The arguments that hold what is to be typed. A `text` does so in the answer to a dialog, and may be meant to
/// wherever a step that types has no `value`.
const TYPED_ARGUMENTS: [&str; 5] = ["value", "params", "key", "option", "options"];
/// How deep bodies may lie in one another's values. Anything deeper is masked whole.
const MAX_NESTING: usize = 6;

/// What is left out of a call's arguments, since it may be a password.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hidden {
    Nothing,
    /// What was to be typed.
    Typing,
    /// Every text, in a call that was not understood.
    AllText,
}

#[derive(Clone, Default)]
pub(super) struct Redactor {
    /// The secrets, and the values that a person typed or a sensitive field held.
    pub(super) masks: Secrets,
    /// The names of the fields that held those.
    pub(super) names: Arc<HashSet<String>>,
    /// How many bodies lie around the one that is being looked at.
    pub(super) depth: usize,
}

impl Redactor {
    pub(super) fn text(&self, text: &str) -> String {
        self.masks.mask(text).into_owned()
    }

    pub(super) fn url(&self, url: &str) -> String {
        let (url, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
        let url = match url.split_once('?') {
            Some((path, query)) => format!("{path}?{}{fragment}", self.form(query)),
            None => format!("{url}{fragment}"),
        };
        clean_url(&url, &self.masks)
    }

    /// The same that also masks `values`.
    pub(super) fn also_masking(&self, values: &[String]) -> Self {
        // A shorter one would match all over a reply.
        let values = values.iter().map(String::as_str).filter(|value| value.chars().count() >= 4);
        Self { masks: self.masks.clone().also_masking(MASK, values), ..self.clone() }
    }

    /// The value of a parameter, a header or a key of JSON, if it may not stand as it is.
    pub(super) fn named(&self, name: &str, value: &str) -> Option<String> {
        let masked = self.text(value);
        let is_private = self.names.contains(name)
            || is_token(name, "")
            || FieldHints::new("text").name(name).sensitivity().is_some()
            || holds_card_number(value);
        // A secret's placeholder says more than a mask, and gives nothing away.
        let is_placeholder =
            masked != value && self.masks.names().any(|name| masked.strip_prefix('$') == Some(name));
        if is_private && !is_placeholder && !value.is_empty() {
            Some(MASK.to_owned())
        } else {
            Some(self.nested(value)).filter(|masked| masked != value)
        }
    }

    /// A value that may itself be JSON, a form or an address.
    fn nested(&self, value: &str) -> String {
        if !value.contains(['{', '[', '=', ':', '.', ' ']) {
            return self.text(value);
        }
        match self.depth < MAX_NESTING {
            true => Self { depth: self.depth + 1, ..self.clone() }.body("", value),
            false => MASK.to_owned(),
        }
    }

    /// A request's body. What needs no mask keeps its spelling.
    pub(super) fn body(&self, content_type: &str, body: &str) -> String {
        let boundary = content_type.split_once("boundary=").and_then(|(_, rest)| rest.split(';').next());
        let structured = if let Some(boundary) = boundary {
            self.multipart(body, &format!("--{}", boundary.trim_matches([' ', '"'])))
        } else if let Ok(mut json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(body) {
            if self.json("", &mut json) { json.to_string() } else { body.to_owned() }
        } else if content_type.contains("urlencoded") || is_form(body) {
            self.form(body)
        } else {
            mask_tokens(body, &self.masks)
        };
        self.text(&structured)
    }

    /// Masks the arguments of the call or the step called `name`, and returns the texts that it has `hidden`.
    pub(super) fn arguments(&self, name: &str, arguments: &mut Value, hidden: Hidden) -> Vec<String> {
        match arguments {
            Value::String(text) if hidden == Hidden::AllText => {
                return vec![std::mem::replace(text, MASK.into())];
            }
            Value::String(text) if holds_card_number(text) => MASK.clone_into(text),
            Value::String(text) => *text = self.text(&without_credentials(text)),
            Value::Array(items) => {
                return items.iter_mut().flat_map(|item| self.arguments("", item, hidden)).collect();
            }
            Value::Object(fields) => {
                let name = fields.get("action").and_then(Value::as_str).unwrap_or(name);
                let types_text =
                    name == "dialog" || (matches!(name, "fill" | "write") && !fields.contains_key("value"));
                let mut texts = Vec::new();
                for (key, value) in fields {
                    let is_typed = TYPED_ARGUMENTS.contains(&key.as_str()) || (key == "text" && types_text);
                    match value {
                        _ if is_typed && hidden != Hidden::Nothing => {
                            texts.extend(self.arguments("", value, Hidden::AllText));
                            *value = MASK.into();
                        }
                        Value::String(url) if key == "url" => {
                            *url = self.url(&clean_address(url, &self.masks))
                        }
                        Value::String(_) if key == "action" => {
                            drop(self.arguments("", value, Hidden::Nothing))
                        }
                        _ => texts.extend(self.arguments("", value, hidden)),
                    }
                }
                return texts;
            }
            Value::Number(number) => {
                let (digits, masked) = (number.to_string(), self.text(&number.to_string()));
                // A ref is short, and a code is not.
                if hidden == Hidden::AllText && digits.len() >= 4 {
                    *arguments = MASK.into();
                    return vec![digits];
                } else if masked != digits {
                    *arguments = masked.into();
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
        Vec::new()
    }

    fn form(&self, form: &str) -> String {
        let decoded = |part: &str| percent_decode(&part.replace('+', " ")).into_owned();
        let pair = |pair: &str| {
            let (name, value) = pair.split_once('=')?;
            let masked = self.named(&decoded(name), &decoded(value))?;
            let encoded: String = url::form_urlencoded::byte_serialize(masked.as_bytes()).collect();
            Some(format!("{name}={}", encoded.replace("%24", "$")))
        };
        form.split('&').map(|raw| pair(raw).unwrap_or_else(|| raw.to_owned())).collect::<Vec<_>>().join("&")
    }

    fn multipart(&self, body: &str, delimiter: &str) -> String {
        let part = |part: &str| {
            let (head, value) = part.split_once("\r\n\r\n")?;
            let name = head.split_once(" name=\"")?.1.split('"').next()?;
            Some(format!(
                "{head}\r\n\r\n{}\r\n",
                self.named(name, value.strip_suffix("\r\n").unwrap_or(value))?
            ))
        };
        body.split(delimiter)
            .map(|raw| part(raw).unwrap_or_else(|| raw.to_owned()))
            .collect::<Vec<_>>()
            .join(delimiter)
    }

    /// Says whether it changed anything. The parser has limited the depth.
    fn json(&self, key: &str, value: &mut Value) -> bool {
        let masked = match value {
            Value::Object(fields) => {
                return fields
                    .iter_mut()
                    .filter_map(|(key, value)| self.json(key, value).then_some(()))
                    .count()
                    > 0;
            }
            Value::Array(items) => {
                return items.iter_mut().filter_map(|item| self.json(key, item).then_some(())).count() > 0;
            }
            Value::String(text) => self.named(key, text),
            Value::Number(number) => self.named(key, &number.to_string()),
            Value::Null | Value::Bool(_) => None,
        };
        masked.map(|masked| *value = masked.into()).is_some()
    }
}

/// Whether a text begins as a form's encoding does, and not as an address or a sentence.
fn is_form(text: &str) -> bool {
    !text.contains(char::is_whitespace)
        && text.split_once('=').is_some_and(|(name, _)| !name.contains(['/', '?', '<', '"']))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn redactor() -> Redactor {
        let mut secrets = Secrets::none();
        secrets.insert("password", "tr0ub4dor&3", ["example.com"]).unwrap();
        Redactor {
            masks: secrets.also_masking(MASK, ["dear diary"]),
            names: Arc::new(["q7".to_owned()].into()),
            depth: 0,
        }
    }

    #[test]
    fn a_body_of_any_kind_loses_its_private_values_and_keeps_the_rest() {
        let part = |name, value| {
            format!("--b\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
        };
        let multipart = |value| format!("{}{}--b--\r\n", part("title", "Tea"), part("otp", value));
        for (kind, body, wanted) in [
            (
                "application/x-www-form-urlencoded",
                "user=a%20b&pw=tr0ub4dor%263&user%5Bpassword%5D=x&q7=1&note=Dear+diary%2C+hi&n=4111111111111111",
                "user=a%20b&pw=$password&user%5Bpassword%5D=***&q7=***&note=***%2C+hi&n=***",
            ),
            (
                "text/plain",
                r#"{"a": [{"cvc": 123, "n": 1}], "p": "tr0ub4dor\u00263"}"#,
                r#"{"a":[{"cvc":"***","n":1}],"p":"$password"}"#,
            ),
            ("application/json", r#"{ "price": 1.50 }"#, r#"{ "price": 1.50 }"#),
            ("multipart/form-data; boundary=b", &multipart("481516"), &multipart("***")),
            (
                "",
                "variables=%7B%22access_token%22%3A%22abc%22%7D&n=1",
                "variables=%7B%22access_token%22%3A%22***%22%7D&n=1",
            ),
            (
                "",
                r#"{"batch":[{"body":"csrf_token=abc&n=1"}]}"#,
                r#"{"batch":[{"body":"csrf_token=***&n=1"}]}"#,
            ),
            (
                "",
                r#"{"to":"/in?token=abc","q":"me(t: \"eyJa.eyJb.c\")"}"#,
                r#"{"to":"/in?token=***","q":"me(t: \"***\")"}"#,
            ),
            ("text/xml", "<p a=1>tr0ub4dor&amp;3</p>", "<p a=1>$password</p>"),
        ] {
            assert_eq!(redactor().body(kind, body), wanted);
        }
    }

    #[test]
    fn arguments_lose_passwords_in_addresses_and_after_a_refusal_all_typing() {
        let steps = json!([{"url": "https://ana:plum@a.test/?q=1"}, {"url": "ana:plum@a.test"}, {"text": "Password", "value": "plum"}]);
        let redacted = |hidden| {
            let mut steps = steps.clone();
            redactor().arguments("batch", &mut steps, hidden);
            steps
        };
        let (whole, refused) = (redacted(Hidden::Nothing), redacted(Hidden::Typing));
        assert_eq!((&whole[0]["url"], &whole[2]), (&json!("https://a.test/?q=1"), &steps[2]));
        assert!(!refused.to_string().contains("plum"), "{refused}");
        assert_eq!(refused[2]["text"], "Password");
    }

    #[test]
    fn a_password_under_the_wrong_key_is_hidden_too() {
        for (name, mut arguments, hidden) in [
            ("fill", json!({"ref": 3, "content": "plum"}), Hidden::AllText),
            ("write", json!({"text": "plum"}), Hidden::Typing),
        ] {
            assert_eq!(redactor().arguments(name, &mut arguments, hidden), ["plum"]);
            assert!(!arguments.to_string().contains("plum"), "{arguments}");
        }
    }
}
