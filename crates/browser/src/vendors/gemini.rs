//! The requests and results of Gemini's `computerUse` tool.

mod functions;

use pagehand_sanitize::internal::clip;
use pagehand_sanitize::{Error, ErrorKind};
use serde_json::{Value, json};

use super::advice::Names;
use super::executor::{Call, Executor, join};
use super::screen::MAX_URL_CHARS;
use crate::toolset::shape::gemini::{function_response, user};
use crate::toolset::{Shape, ToolCall, Turn};

/// A picture shows no tabs and no native date picker.
pub(super) const BESIDE: &[&str] = &["browser_fill", "browser_upload", "browser_tabs"];

/// The two vocabularies have only `navigate` in common, so the rest is said in plain words.
pub(super) const NAMES: Names = &[
    ("browser_open", "navigate"),
    ("Call browser_snapshot", "Look at the screenshot"),
    ("Call browser_read to see", "Look at the screenshot to see"),
    ("browser_click", "a click"),
    ("browser_press", "a key"),
];

pub(super) fn definition() -> Value {
    json!({"computerUse": {"environment": "ENVIRONMENT_BROWSER"}})
}

pub(super) async fn answer(executor: &Executor, said: &Value) -> Result<Vec<Value>, Error> {
    let (mut parts, mut turn) = (Vec::new(), Turn::of(Shape::Gemini, said));
    for ToolCall { id, name, mut arguments } in Shape::Gemini.written_calls(said)? {
        let concern = concern(arguments.as_object_mut().and_then(|all| all.shift_remove("safety_decision")));
        let is_predefined = !name.starts_with("browser_") && !name.ends_with("_procedure");
        let mut call = if is_predefined {
            let screen = if arguments.get("x").is_some() { executor.screen().await } else { None };
            Call { name: &name, steps: functions::translate(&name, &arguments, screen), concern: None }
        } else {
            Call::ordinary(&name, arguments)
        };
        match concern {
            Ok(concern) => call.concern = concern,
            Err(blocked) => call.steps = Err(blocked),
        }
        let done = executor.call(&mut turn, call).await;
        let (mut reply, mut url) = (join(done.steps, executor.budget()), None);
        if is_predefined {
            let view = executor.view().await?;
            if let Some(caveat) = view.caveat {
                reply.text = format!("{}\n{caveat}", reply.text).trim_start().to_owned();
            }
            (reply.images, url) = (vec![view.image], Some(view.url));
        }
        let mut part = function_response((&id, &reply));
        let response = &mut part["functionResponse"]["response"];
        if let Some(url) = url {
            response["url"] = clip(&url, MAX_URL_CHARS).into();
        }
        if done.is_acknowledged {
            response["safety_acknowledgement"] = "true".into();
        }
        parts.push(part);
    }
    Ok(if parts.is_empty() { parts } else { vec![user(parts)] })
}

/// Why a `safety_decision` wants a person, if it does. One that cannot be read does.
fn concern(decision: Option<Value>) -> Result<Option<String>, Error> {
    let Some(decision) = decision.filter(|decision| !decision.is_null()) else { return Ok(None) };
    match decision["decision"].as_str() {
        Some("regular" | "allowed") => Ok(None),
        Some("blocked") => {
            Err(Error::new(ErrorKind::Denied, "The vendor's safety check has blocked this call."))
        }
        _ => Ok(Some(decision["explanation"].as_str().unwrap_or("No reason is given.").to_owned())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decision_that_is_not_known_to_allow_needs_a_person() {
        let of = |decision: &str| concern(Some(json!({"decision": decision, "explanation": "It pays."})));
        assert_eq!((concern(None).unwrap(), of("regular").unwrap()), (None, None));
        for decision in ["require_confirmation", "something_new"] {
            assert_eq!(of(decision).unwrap().unwrap(), "It pays.");
        }
        assert!(concern(Some(json!(true))).unwrap().is_some());
        assert_eq!(of("blocked").unwrap_err().kind(), ErrorKind::Denied);
    }
}
