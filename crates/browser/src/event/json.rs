//! Events as data.

use std::time::{Duration, SystemTime};

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Download, Event};

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (kind, own) = match self {
            Self::Action { name, target, step, .. } => {
                ("action", json!({"name": name, "target": target, "step": step}))
            }
            Self::Finished { name, error, took, .. } => {
                let error = error.map(|kind| kind.code());
                ("finished", json!({"name": name, "error": error, "took_ms": milliseconds(*took)}))
            }
            Self::RunStarted { name, .. } => ("run_started", json!({"name": name})),
            Self::RunFinished { name, error, .. } => {
                ("run_finished", json!({"name": name, "error": error.map(|kind| kind.code())}))
            }
            Self::Decision { question, allowed, asked, .. } => {
                ("decision", json!({"question": question, "allowed": allowed, "asked": asked}))
            }
            Self::Navigation { url, .. } => ("navigation", json!({"url": url})),
            Self::Blocked { url, .. } => ("blocked", json!({"url": url})),
            Self::Control { holder, .. } => ("control", json!({"holder": holder})),
            Self::Download { download, .. } => ("download", download.to_json()),
            Self::Missed(count) => ("missed", json!({"count": count})),
        };
        let meta = self.meta().map(|meta| {
            json!({"time": timestamp(meta.time), "session": meta.session, "call": meta.call, "by": meta.by})
        });
        let parts = [json!({"kind": kind}), meta.unwrap_or_default(), own];
        serializer.collect_map(parts.iter().filter_map(Value::as_object).flatten())
    }
}

impl Download {
    fn to_json(&self) -> Value {
        match self {
            Self::Began(name) => json!({"state": "began", "name": name}),
            Self::Saved(path) => json!({"state": "saved", "path": path.to_string_lossy()}),
            Self::Cancelled(name) => json!({"state": "cancelled", "name": name}),
            Self::Failed(reason) => json!({"state": "failed", "reason": reason}),
        }
    }
}

/// RFC 3339 in UTC, to the millisecond.
pub(crate) fn timestamp(time: SystemTime) -> String {
    format!("{:.3}", jiff::Timestamp::try_from(time).unwrap_or_default())
}

pub(crate) fn milliseconds(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
