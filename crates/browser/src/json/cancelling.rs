//! The requests under way, so that another request can end them.

use std::collections::HashMap;
use std::sync::Mutex;

use pagehand_sanitize::{Error, ErrorKind};
use serde_json::Value;
use tokio::sync::oneshot::{self, error::TryRecvError};

use crate::task::lock;

/// What a `cancel` may name a request by.
#[derive(Clone, Default)]
pub(super) struct Tags {
    pub(super) id: Option<Value>,
    pub(super) session: Option<u64>,
}

#[derive(Default)]
pub(super) struct UnderWay(Mutex<Table>);

#[derive(Default)]
struct Table {
    last: u64,
    requests: HashMap<u64, (Tags, oneshot::Sender<()>)>,
}

/// Takes a request out of the table, however it ends.
struct Listed<'a>(&'a UnderWay, u64);

impl Tags {
    /// Whether a request with these tags is one that `wanted` names.
    pub(super) fn is_among(&self, wanted: &Self) -> bool {
        (wanted.id.is_some() && self.id == wanted.id)
            || (wanted.session.is_some() && self.session == wanted.session)
    }
}

impl UnderWay {
    /// Runs a request until it ends or is cancelled. A cancel may come while the request is making its response. Then
    /// `too_late` gets that response, and decides what becomes of it.
    pub(super) async fn run(
        &self,
        tags: Tags,
        request: impl Future<Output = Result<Value, Error>>,
        too_late: impl FnOnce(Value) -> Result<Value, Error>,
    ) -> Result<Value, Error> {
        let (cancel, mut is_cancelled) = oneshot::channel();
        let _listed = {
            let mut table = lock(&self.0);
            table.last += 1;
            let key = table.last;
            table.requests.insert(key, (tags, cancel));
            Listed(self, key)
        };
        let response = tokio::select! {
            biased;
            _ = &mut is_cancelled => Err(cancelled()),
            response = request => response,
        }?;
        match is_cancelled.try_recv() {
            Err(TryRecvError::Empty) => Ok(response),
            Ok(()) | Err(TryRecvError::Closed) => too_late(response),
        }
    }

    /// Says how many it ended.
    pub(super) fn cancel(&self, wanted: &Tags) -> usize {
        lock(&self.0).requests.extract_if(|_, (tags, _)| tags.is_among(wanted)).count()
    }
}

impl Drop for Listed<'_> {
    fn drop(&mut self) {
        lock(&self.0.0).requests.remove(&self.1);
    }
}

pub(super) fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "The request was cancelled. Input that was already sent has its effect.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_cancel_during_the_last_poll_is_not_lost() {
        let (under_way, tags) = (UnderWay::default(), Tags { id: Some(1.into()), session: None });
        let request = async { Ok(under_way.cancel(&tags).into()) };
        let response = under_way.run(tags.clone(), request, |_| Err(cancelled())).await;
        assert_eq!(response.unwrap_err().kind(), ErrorKind::Cancelled);
        assert!(under_way.run(tags, async { Ok(Value::Null) }, |_| Err(cancelled())).await.is_ok());
    }
}
