//! Where a message ends, and whom it is for. The fuzzer includes this file, so it uses no other of this crate.

use std::io;

use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};

/// The longest message that is taken from a browser, in bytes.
pub(crate) const MAX_MESSAGE: usize = 128 << 20;
/// Enough of a message to hold its id.
const HEAD: usize = 64;

#[derive(Debug)]
pub(crate) enum Incoming<'a> {
    Answer {
        id: u32,
        result: &'a RawValue,
    },
    Refusal {
        id: u32,
        reason: String,
    },
    /// It cannot be decoded, but its start still names its call.
    Malformed {
        id: u32,
    },
    Event {
        session: &'a str,
        method: &'a str,
        params: &'a RawValue,
    },
    Unknown,
}

/// Reads up to a zero byte. Of a message of `longest` bytes or more, only the start is kept, so that
/// its call fails alone.
#[cfg_attr(not(any(unix, test)), expect(dead_code, reason = "only Unix has the pipe"))]
pub(crate) async fn read_message(
    reader: &mut (impl AsyncBufRead + Unpin),
    longest: usize,
) -> io::Result<Option<String>> {
    let mut message = Vec::new();
    reader.take(longest as u64).read_until(0, &mut message).await?;
    if message.pop_if(|last| *last == 0).is_some() {
        return Ok(Some(text_of(message)));
    }
    if message.len() < longest {
        return Ok(None);
    }
    let start = text_of(message[..HEAD.min(longest)].to_vec());
    while message.last().is_some_and(|&last| last != 0) {
        message.clear();
        reader.take(1 << 20).read_until(0, &mut message).await?;
    }
    Ok(Some(start))
}

pub(crate) fn text_of(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into_owned())
}

pub(crate) fn classify(message: &str) -> Incoming<'_> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Fields<'a> {
        id: Option<u32>,
        method: Option<&'a str>,
        session_id: Option<&'a str>,
        #[serde(borrow)]
        params: Option<&'a RawValue>,
        #[serde(borrow)]
        result: Option<&'a RawValue>,
        error: Option<Failure>,
    }
    #[derive(Deserialize)]
    struct Failure {
        #[serde(default)]
        message: String,
    }

    match serde_json::from_str(message) {
        Ok(Fields { id: Some(id), result: Some(result), .. }) => Incoming::Answer { id, result },
        Ok(Fields { id: Some(id), error, .. }) => {
            Incoming::Refusal { id, reason: error.map(|error| error.message).unwrap_or_default() }
        }
        Ok(Fields { method: Some(method), params: Some(params), session_id, .. }) => {
            Incoming::Event { session: session_id.unwrap_or(""), method, params }
        }
        Ok(_) => Incoming::Unknown,
        Err(_) => {
            let id = message.strip_prefix("{\"id\":").and_then(|rest| rest.split_once(',')?.0.parse().ok());
            id.map_or(Incoming::Unknown, |id| Incoming::Malformed { id })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn messages_end_at_a_zero_byte() {
        let mut bytes = &b"{}\0\xff\0half"[..];
        assert_eq!(read_message(&mut bytes, 99).await.unwrap().as_deref(), Some("{}"));
        assert_eq!(read_message(&mut bytes, 99).await.unwrap().as_deref(), Some("\u{fffd}"));
        assert_eq!(read_message(&mut bytes, 99).await.unwrap(), None);
    }

    #[tokio::test]
    async fn a_message_that_is_too_long_still_names_its_call_and_the_next_is_whole() {
        let stream = format!("{{\"id\":7,\"result\":\"{}\"}}\0{{}}\0", "x".repeat(500));
        let mut bytes = stream.as_bytes();
        let start = read_message(&mut bytes, 99).await.unwrap().unwrap();
        assert!(matches!(classify(&start), Incoming::Malformed { id: 7 }));
        assert_eq!(read_message(&mut bytes, 99).await.unwrap().as_deref(), Some("{}"));
    }
}
