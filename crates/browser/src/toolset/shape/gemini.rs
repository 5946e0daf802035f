//! How Gemini's `generateContent` writes calls and results.
//!
//! Its REST API and its SDK for JavaScript write keys in camel case, and its SDK for Python in snake case. Both are read.

use serde_json::{Value, json};

use super::ToolCall;
use crate::toolset::reply::{Reply, base64};

/// Stands between a function's name, which cannot hold it, and the id of the call.
const ID_MARK: char = '#';

/// The reason for which a turn ended, unless it came to its natural end.
pub(super) fn unfinished(said: &Value) -> Option<&str> {
    let reason = field(candidate(said), "finishReason", "finish_reason")?.as_str()?;
    (!matches!(reason, "STOP" | "FINISH_REASON_UNSPECIFIED")).then_some(reason)
}

pub(super) fn calls(said: &Value) -> Option<Vec<ToolCall>> {
    let candidate = candidate(said);
    let content = candidate.get("content").unwrap_or(candidate);
    let Some(parts) = content["parts"].as_array() else {
        // A prompt that was blocked has no candidate, and an answer that was blocked has no parts.
        let is_empty = field(said, "promptFeedback", "prompt_feedback").is_some()
            || field(candidate, "finishReason", "finish_reason").is_some()
            || content["role"] == "model";
        return is_empty.then(Vec::new);
    };
    let read = |call: &Value| {
        let name = call["name"].as_str()?;
        let id = call["id"].as_str().map_or_else(|| name.to_owned(), |id| format!("{name}{ID_MARK}{id}"));
        ToolCall::new(&id.into(), &call["name"], &call["args"])
    };
    parts.iter().filter_map(|part| field(part, "functionCall", "function_call")).map(read).collect()
}

pub(crate) fn user(parts: Vec<Value>) -> Value {
    json!({"role": "user", "parts": parts})
}

pub(crate) fn function_response((id, reply): (&str, &Reply)) -> Value {
    let mut response = match id.split_once(ID_MARK) {
        Some((name, id)) => json!({"id": id, "name": name}),
        None => json!({"name": id}),
    };
    let key = if reply.error().is_some() { "error" } else { "output" };
    response["response"] = json!({key: reply.text()});
    if !reply.images().is_empty() {
        let images = reply.images().iter();
        response["parts"] = images
            .map(|image| json!({"inlineData": {"mimeType": image.media_type(), "data": base64(image)}}))
            .collect();
    }
    json!({"functionResponse": response})
}

fn candidate(said: &Value) -> &Value {
    said.pointer("/candidates/0").unwrap_or(said)
}

fn field<'a>(object: &'a Value, camel_case: &str, snake_case: &str) -> Option<&'a Value> {
    [&object[camel_case], &object[snake_case]].into_iter().find(|value| !value.is_null())
}

#[cfg(test)]
mod tests {
    use pagehand_sanitize::{Error, ErrorKind};

    use super::*;
    use crate::toolset::Shape;

    #[test]
    fn a_result_names_its_function_and_the_id_that_the_call_had() {
        let parts = json!([
            {"text": "I will look."},
            {"functionCall": {"name": "browser_read"}},
            {"function_call": {"name": "browser_click", "id": "a#1", "args": {"ref": 4}}},
        ]);
        let calls = Shape::Gemini.calls(&json!({"candidates": [{"content": {"parts": parts}}]})).unwrap();
        assert_eq!(calls[1].arguments()["ref"], 4);
        let replies = [Reply::new("Hello"), Error::new(ErrorKind::NotFound, "No.").into()];
        assert_eq!(
            Shape::Gemini.results(calls.iter().map(ToolCall::id).zip(replies)),
            [json!({"role": "user", "parts": [
                {"functionResponse": {"name": "browser_read", "response": {"output": "Hello"}}},
                {"functionResponse": {"id": "a#1", "name": "browser_click", "response": {"error": "error[not_found]: No."}}},
            ]})]
        );
    }

    #[test]
    fn a_turn_that_is_blocked_has_no_calls_and_one_that_is_cut_off_runs_none() {
        for said in [
            json!({"promptFeedback": {"blockReason": "SAFETY"}}),
            json!({"candidates": [{"finishReason": "SAFETY"}]}),
        ] {
            assert_eq!(Shape::Gemini.calls(&said).unwrap(), []);
        }
        let content = json!({"parts": [{"functionCall": {"name": "browser_back"}}]});
        let cut = json!({"candidates": [{"content": content, "finishReason": "MAX_TOKENS"}]});
        assert!(Shape::Gemini.calls(&cut).unwrap_err().message().contains("MAX_TOKENS"));
        for other in
            [json!(7), json!({"role": "assistant", "content": []}), json!({"parts": [{"functionCall": {}}]})]
        {
            assert!(Shape::Gemini.calls(&other).unwrap_err().message().contains("gemini shape"), "{other}");
        }
    }
}
