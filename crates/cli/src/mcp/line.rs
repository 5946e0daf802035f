//! Reads one line from an MCP client. A request that gets no answer leaves the client waiting, so one that cannot
//! be read gets an error, under its own id wherever that can be found.

use pagehand::Reply;
use pagehand::dom_reader::internal::repair_surrogates;
use pagehand::procedures::internal::check_json_size;
use rmcp::model::{ClientJsonRpcMessage, RequestId};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

/// A longer line is answered with an error.
const MAX_BYTES: usize = 16 << 20;
/// How much of each end of a broken line is searched for its id.
const EDGE_BYTES: usize = 256;

// The error codes of JSON-RPC 2.0.
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

/// The bytes of a line. Of one that is too long, the middle is dropped.
#[derive(Default)]
pub(super) struct Line {
    bytes: Vec<u8>,
    is_cut: bool,
}

pub(super) enum Verdict {
    Message(Box<ClientJsonRpcMessage>),
    Answer(Value),
    /// A blank line, or a notification that cannot be read.
    Ignore,
}

/// The members that say what kind of message it is. The others are skipped, and take no memory.
#[derive(Deserialize)]
struct Envelope<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    method: Option<String>,
}

impl Line {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > MAX_BYTES {
            self.bytes.drain(EDGE_BYTES..self.bytes.len() - EDGE_BYTES);
            self.is_cut = true;
        }
    }

    pub(super) fn judge(self) -> Verdict {
        let broken = |code, words: &str| Verdict::Answer(error(id_at_an_edge(&self.bytes), code, words));
        if self.is_cut {
            return broken(INVALID_REQUEST, "The message is longer than 16 MiB.");
        }
        let Ok(text) = str::from_utf8(&self.bytes) else {
            return broken(PARSE_ERROR, "The message is not UTF-8.");
        };
        let text = repair_surrogates(text.trim_start_matches('\u{feff}').trim());
        if text.is_empty() {
            return Verdict::Ignore;
        }
        match serde_json::from_str(&text) {
            Ok(envelope) if text.starts_with('{') => judge_object(&text, envelope),
            Err(cause) if !cause.is_data() => {
                broken(PARSE_ERROR, &format!("The message is not JSON: {cause}."))
            }
            _ => broken(INVALID_REQUEST, "A message is one JSON object, whose method is a string."),
        }
    }
}

fn judge_object(text: &str, Envelope { id, method }: Envelope<'_>) -> Verdict {
    let has_id = id.is_some();
    let id = id.and_then(|id| serde_json::from_str::<RequestId>(id.get()).ok());
    let cause = match check_json_size(text) {
        Err(refusal) if id.is_some() && method.as_deref() == Some("tools/call") => {
            let mut result = Reply::from(refusal).to_mcp();
            result["resultType"] = "complete".into();
            return Verdict::Answer(json!({"jsonrpc": "2.0", "id": id, "result": result}));
        }
        Err(refusal) => refusal.message().to_owned(),
        Ok(()) => match serde_json::from_str(text) {
            // A request that cannot be read may still pass for a notification, which would get no answer.
            Ok(ClientJsonRpcMessage::Notification(_)) if has_id => {
                "The id or the params are not valid.".to_owned()
            }
            Ok(message) => return Verdict::Message(Box::new(message)),
            Err(cause) if cause.is_data() => "The message is not valid JSON-RPC 2.0.".to_owned(),
            Err(cause) => format!("The message cannot be read: {cause}."),
        },
    };
    let is_response =
        id.is_some() && method.is_none() && (text.contains("\"result\"") || text.contains("\"error\""));
    let error = error(id, INVALID_REQUEST, &cause);
    match method {
        Some(_) if !has_id => Verdict::Ignore,
        // Our own request fails, so that its call does not wait for ever.
        None if is_response => serde_json::from_value(error).map_or(Verdict::Ignore, Verdict::Message),
        _ => Verdict::Answer(error),
    }
}

fn error(id: Option<RequestId>, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

/// The id of a message that cannot be parsed. Clients write it before `params`, or as the last member.
fn id_at_an_edge(bytes: &[u8]) -> Option<RequestId> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(EDGE_BYTES)]);
    let tail = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(EDGE_BYTES)..]);
    let id_after = |key: &str| Some(key.trim_start().strip_prefix(':')?.to_owned());
    let first = || {
        let members = head.trim_start().strip_prefix('{')?.split(['{', '[']).next()?;
        serde_json::from_str(id_after(members.split_once("\"id\"")?.1)?.split_once(',')?.0).ok()
    };
    let last =
        || serde_json::from_str(id_after(tail.rsplit_once("\"id\"")?.1)?.trim_end().strip_suffix('}')?).ok();
    first().or_else(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(bytes: impl AsRef<[u8]>) -> Value {
        let mut line = Line::default();
        bytes.as_ref().chunks(1 << 16).for_each(|chunk| line.push(chunk));
        match line.judge() {
            Verdict::Message(message) => json!({"message": message}),
            Verdict::Answer(answer) => json!([answer["id"], answer["error"]["code"]]),
            Verdict::Ignore => Value::Null,
        }
    }

    #[test]
    fn a_request_that_cannot_be_read_is_answered_under_its_id() {
        let call = |value: &str| {
            format!(r#""method":"tools/call","params":{{"name":"x","arguments":{{"id":{value}}}}}"#)
        };
        let long = format!("\"{}\"", "x".repeat(MAX_BYTES));
        for (line, expected) in [
            ("hello".to_owned(), json!([null, PARSE_ERROR])),
            (r#"{"jsonrpc":"2.0","id":7,"method":"ping""#.to_owned(), json!([7, PARSE_ERROR])),
            (format!(r#"{{{},"jsonrpc":"2.0","id":"a"}}"#, call("NaN")), json!(["a", PARSE_ERROR])),
            (format!(r#"{{{},"jsonrpc":"2.0","id":8}}"#, call(&long)), json!([8, INVALID_REQUEST])),
            (format!(r#"{{"id":9,"jsonrpc":"2.0",{}}}"#, call("1e999")), json!([9, INVALID_REQUEST])),
            (
                format!(r#"{{"id":9,{}}}"#, call(&("[".repeat(500) + &"]".repeat(500)))),
                json!([9, INVALID_REQUEST]),
            ),
            (r#"{"id":1,"method":"ping"}"#.to_owned(), json!([1, INVALID_REQUEST])),
            (r#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#.to_owned(), json!([null, INVALID_REQUEST])),
            (r#"[{"jsonrpc":"2.0","id":1,"method":"ping"}]"#.to_owned(), json!([null, INVALID_REQUEST])),
            ("{}".to_owned(), json!([null, INVALID_REQUEST])),
            (" \r\n".to_owned(), Value::Null),
            (r#"{"method":"notifications/x"}"#.to_owned(), Value::Null),
        ] {
            assert_eq!(judge(&line), expected, "{line:.200}");
        }
        assert_eq!(judge(b"{\"id\":3,\"method\":\"\xff\"}"), json!([3, PARSE_ERROR]));
    }

    #[test]
    fn half_an_emoji_is_repaired_and_a_broken_response_fails_its_request() {
        let call = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"x","arguments":{"v":"a\ud83d"}}}"#;
        assert_eq!(judge(call)["message"]["params"]["arguments"]["v"], "a\u{fffd}");
        assert_eq!(judge(r#"{"id":4,"result":{}}"#)["message"]["error"]["code"], INVALID_REQUEST);
    }
}
