//! Keeps a pick going beyond its call. Some clients end every call after a minute, and a person may need longer.

use std::time::Duration;

use pagehand::{Action, Reply};
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio::time::timeout;

/// How long one call waits for the person.
pub(super) const CALL_LIMIT: Duration = Duration::from_secs(50);

const STILL_PICKING: &str = "The person is still picking. Call browser_pick again to go on waiting.";

/// The pick whose call has been answered before its end, if there is one. It ends when this is dropped.
#[derive(Default)]
pub(super) struct LongPick(Mutex<JoinSet<Reply>>);

pub(super) fn is_pick(tool: &str, arguments: &Value) -> bool {
    matches!(Action::parse(tool, arguments.clone()), Ok(Action::Pick(_)))
}

impl LongPick {
    /// Waits for the earlier pick, or if there is none for `pick`, and leaves it running after `limit`.
    pub(super) async fn wait(
        &self,
        pick: impl Future<Output = Reply> + Send + 'static,
        limit: Duration,
    ) -> Reply {
        let mut earlier = self.0.lock().await;
        match timeout(limit, earlier.join_next()).await {
            Ok(Some(Ok(reply))) => return reply,
            Ok(Some(Err(_)) | None) => {}
            Err(_) => return Reply::new(STILL_PICKING),
        }
        // It begins in the call's own task, which alone can ask the client to bring the person.
        let mut pick = Box::pin(pick);
        timeout(limit, &mut pick).await.unwrap_or_else(|_| {
            earlier.spawn(pick);
            Reply::new(STILL_PICKING)
        })
    }

    /// The reply of a pick that has ended while no call waited for it.
    pub(super) fn take_ended(&self) -> Option<Reply> {
        self.0.try_lock().ok()?.try_join_next()?.ok()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tokio::sync::oneshot;

    use super::*;

    /// A slot whose first call has run out of time, and the way to end its pick.
    async fn outlasted() -> (LongPick, oneshot::Sender<&'static str>) {
        let (slot, (person, picked)) = (LongPick::default(), oneshot::channel());
        let reply = slot.wait(async { Reply::new(picked.await.unwrap()) }, Duration::ZERO).await;
        assert_eq!(reply.text(), STILL_PICKING);
        (slot, person)
    }

    #[tokio::test]
    async fn later_calls_wait_for_the_same_pick_and_only_then_begin_another() {
        let (slot, person) = outlasted().await;
        let again = async |limit| slot.wait(async { Reply::new("another") }, limit).await.to_string();
        assert_eq!(again(Duration::ZERO).await, STILL_PICKING);
        person.send("the button").unwrap();
        assert_eq!([again(CALL_LIMIT).await, again(CALL_LIMIT).await], ["the button", "another"]);
    }

    #[tokio::test]
    async fn a_pick_that_nobody_waits_for_is_kept_once() {
        let (slot, person) = outlasted().await;
        assert!(slot.take_ended().is_none());
        person.send("the button").unwrap();
        tokio::task::yield_now().await;
        assert_eq!(slot.take_ended().unwrap().text(), "the button");
        assert!(slot.take_ended().is_none());
    }

    #[test]
    fn a_pick_is_known_in_the_folded_tool_too() {
        assert!(is_pick("browser_pick", &json!({})) && is_pick("browse", &json!({"action": "pick"})));
        assert!(!is_pick("browser_click", &json!({"text": "pick"})));
    }
}
