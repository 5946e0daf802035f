//! The time limit of one action, which stands still while a person is asked or a browser starts.

use std::time::{Duration, Instant};

use tokio::sync::watch;

/// What is kept back from waiting, for taking the reply.
const RESERVE: Duration = Duration::from_secs(1);

/// Clones share it. It holds no span while it is suspended.
#[derive(Clone)]
pub(super) struct Deadline(watch::Sender<Option<Span>>);

#[derive(Clone, Copy)]
struct Span {
    end: Instant,
    reserve: Duration,
}

impl Deadline {
    pub(super) fn after(limit: Duration) -> Self {
        Self(watch::Sender::new(Some(Span { end: Instant::now() + limit, reserve: RESERVE.min(limit / 4) })))
    }

    /// When to stop waiting for the page, so as to answer in time.
    pub(super) fn wait_until(&self) -> Instant {
        self.0.borrow().map_or_else(Instant::now, |span| span.end - span.reserve)
    }

    pub(super) fn has_passed(&self) -> bool {
        self.0.borrow().is_some_and(|span| span.end <= Instant::now())
    }

    pub(super) async fn suspended<T>(&self, work: impl Future<Output = T>) -> T {
        let (span, started) = (self.0.send_replace(None), Instant::now());
        let result = work.await;
        self.0.send_replace(span.map(|span| Span { end: span.end + started.elapsed(), ..span }));
        result
    }

    pub(super) async fn passed(&self) {
        let mut changes = self.0.subscribe();
        loop {
            let span = *changes.borrow_and_update();
            match span {
                Some(span) if tokio::time::timeout_at(span.end.into(), changes.changed()).await.is_err() => {
                    return;
                }
                Some(_) => {}
                None => _ = changes.changed().await,
            }
        }
    }
}
