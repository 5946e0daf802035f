//! Takes out of a record what it may not hold. These are pure functions.

use std::collections::HashSet;
use std::sync::Arc;

use pagehand_sanitize::internal::{
    clean_address, holds_card_number, is_token, percent_decode, without_credentials,
};
use pagehand_sanitize::{FieldHints, Secrets, clean_url};
use serde_json::Value;

pub(super) const MASK: &str = "***";
/// The arguments that hold what is to be typed. A `text` does so only in the answer to a dialog.
const TYPED_ARGUMENTS: [&str; 5] = ["value", "params", "key", "option", "options"];

#[derive(Clone, Default)]
pub(super) struct Redactor {
    /// The secrets, and the values that a person typed or a sensitive field held.
    pub(super) masks: Secrets,
    /// The names of the fields that held those.
    pub(super) names: Arc<HashSet<String>>,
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
            (masked != value).then_some(masked)
        }
    }

    /// A request's body. What needs no mask keeps its spelling.
    pub(super) fn body(&self, content_type: &str, body: &str) -> String {
        let boundary = content_type.split_once("boundary=").and_then(|(_, rest)| rest.split(';').next());
        let structured = if let Some(boundary) = boundary {
            self.multipart(body, &format!("--{}", boundary.trim_matches([' ', '"'])))
        } else if let Ok(mut json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(body) {
            if self.json("", &mut json) { json.to_string() } else { body.to_owned() }
        } else if content_type.contains("urlencoded") || !body.contains(char::is_whitespace) {
            self.form(body)
        } else {
            body.to_owned()
        };
        self.text(&structured)
    }

    /// A call's arguments. With `hides_typing`, what was to be typed is left out, since it may be a password.
    pub(super) fn arguments(&self, arguments: &mut Value, hides_typing: bool) {
        match arguments {
            Value::String(text) if holds_card_number(text) => MASK.clone_into(text),
            Value::String(text) => *text = self.text(&without_credentials(text)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.arguments(item, hides_typing)),
            Value::Object(fields) => {
                let answers_dialog = fields.contains_key("accept");
                for (key, value) in fields {
                    let is_typed =
                        TYPED_ARGUMENTS.contains(&key.as_str()) || (key == "text" && answers_dialog);
                    match value {
                        _ if is_typed && hides_typing => *value = MASK.into(),
                        Value::String(url) if key == "url" => {
                            *url = self.url(&clean_address(url, &self.masks))
                        }
                        _ => self.arguments(value, hides_typing),
                    }
                }
            }
            Value::Number(number) => {
                let masked = self.text(&number.to_string());
                if masked != number.to_string() {
                    *arguments = masked.into();
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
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
            ("text/xml", "<p a=1>tr0ub4dor&amp;3</p>", "<p a=1>$password</p>"),
        ] {
            assert_eq!(redactor().body(kind, body), wanted);
        }
    }

    #[test]
    fn arguments_lose_passwords_in_addresses_and_after_a_refusal_all_typing() {
        let steps = json!([{"url": "https://ana:plum@a.test/?q=1"}, {"url": "ana:plum@a.test"}, {"text": "Password", "value": "plum"}]);
        let redacted = |hides_typing| {
            let mut steps = steps.clone();
            redactor().arguments(&mut steps, hides_typing);
            steps
        };
        assert_eq!(
            (&redacted(false)[0]["url"], &redacted(false)[2]),
            (&json!("https://a.test/?q=1"), &steps[2])
        );
        assert!(!redacted(true).to_string().contains("plum"), "{}", redacted(true));
        assert_eq!(redacted(true)[2]["text"], "Password");
    }
}
