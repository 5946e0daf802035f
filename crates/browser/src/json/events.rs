//! The `events` request: what has happened in a session since it was last asked.

use std::time::Duration;

use futures_util::FutureExt;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use crate::{Event, Events};

/// All that is waiting. If nothing is, it waits up to `wait` for the first. `session` is the bridge's own number.
pub(super) async fn take(events: &Mutex<Events>, session: u64, wait: Duration) -> Value {
    let taking = async {
        let mut events = events.lock().await;
        let first = events.next().await;
        first.into_iter().chain(std::iter::from_fn(|| events.next().now_or_never().flatten())).collect()
    };
    let taken: Vec<_> =
        tokio::time::timeout(wait, tokio::task::unconstrained(taking)).await.unwrap_or_default();
    let renumbered = |event: Event| {
        let mut data = json!(event);
        data["session"] = session.into();
        if let Event::Decision { question, .. } = event {
            data["question"] = super::question_data(&question, session);
        }
        data
    };
    taken.into_iter().map(renumbered).collect()
}
