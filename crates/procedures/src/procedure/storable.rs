//! What a procedure must not hold: the value of a secret, or a URL that has lost its token.
//!
//! Neither is checked when a procedure is built, since one that an earlier release stored must still open.

use pagehand_sanitize::internal::is_masked_url;
use pagehand_sanitize::{Error, ErrorKind, Secrets};
use serde_json::Value;

use crate::mistake::invalid;
use crate::step::StepPath;

const WAY_OUT: &str = "Make that part a parameter, or open the page that links to it and click the link.";

/// Checks the JSON of a procedure, or of the new parts of one, before it is stored.
///
/// # Errors
///
/// `Denied` for a secret's value in any part, and `InvalidInput` for a masked URL. Neither quotes a secret.
pub fn check_storable(parts: &Value, secrets: &Secrets) -> Result<(), Error> {
    for (part, value) in parts.as_object().into_iter().flatten() {
        if mask_json(value, secrets) != *value {
            let message = format!(
                "The value of a secret stands in {part}, and a procedure may be shared. Write the secret's $name \
                 where it is to be typed, and make it a parameter anywhere else."
            );
            return Err(Error::new(ErrorKind::Denied, message));
        }
    }
    let mut defaults = list(&parts["params"]).iter().filter_map(|param| param["default"].as_str());
    if defaults.any(|default| default.contains("://") && is_masked_url(default)) {
        return Err(invalid(
            "A default is a URL of which a part is masked. Leave it out, and give the URL in each run.",
        ));
    }
    check_urls(list(&parts["steps"]), &StepPath::default(), &|url| {
        is_masked_url(url) || secrets.mentions(url)
    })
}

/// Refuses steps that would open a URL with the mask in place of its token.
pub(super) fn check_urls_are_whole(steps: &[Value], parent: &StepPath) -> Result<(), Error> {
    check_urls(steps, parent, &is_masked_url)
}

fn check_urls(steps: &[Value], parent: &StepPath, is_masked: &dyn Fn(&str) -> bool) -> Result<(), Error> {
    for (index, step) in steps.iter().enumerate() {
        let place = parent.child(index);
        if step["url"].as_str().is_some_and(is_masked) {
            let problem = "Part of its URL is masked, and a stored procedure cannot know what stood there.";
            return Err(place.locate_error(invalid(problem).then(WAY_OUT)));
        }
        check_urls(list(&step["steps"]), &place, is_masked)?;
    }
    Ok(())
}

/// The JSON of a procedure, or of any part of one, with placeholders in place of secrets.
pub fn mask_json(value: &Value, secrets: &Secrets) -> Value {
    match value {
        Value::String(text) => mask_template(text, secrets).into(),
        Value::Array(items) => items.iter().map(|item| mask_json(item, secrets)).collect(),
        Value::Object(fields) => {
            let masked = |(key, value): (&String, &Value)| match (key.as_str(), value) {
                ("action", _) => (key.clone(), value.clone()),
                // Only here are the keys not our own words.
                ("attributes", Value::Object(attributes)) => {
                    let all = attributes
                        .iter()
                        .map(|(name, value)| (mask_template(name, secrets), mask_json(value, secrets)));
                    (key.clone(), all.collect())
                }
                _ => (key.clone(), mask_json(value, secrets)),
            };
            fields.iter().map(masked).collect()
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => value.clone(),
    }
}

/// In a template, a secret's own `<<` and `{{` are doubled.
fn mask_template(text: &str, secrets: &Secrets) -> String {
    let masked = secrets.mask(text);
    let literal = masked.replace("<<<<", "<<").replace("{{{{", "{{");
    let again = secrets.mask(&literal);
    if again == literal { masked.into_owned() } else { again.into_owned() }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
