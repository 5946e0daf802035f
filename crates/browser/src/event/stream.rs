//! Hands each event to each reader, and lets no reader hold a session up.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll, Waker};
use std::time::SystemTime;

use futures_util::Stream;

use super::{Actor, Event, EventMeta};
use crate::task::lock;

/// How many events wait for a slow reader.
const BACKLOG: usize = 1024;

/// The events of one session, from the moment at which they were asked for. It is a `Stream` too.
///
/// ```no_run
/// # async fn audit(session: pagehand::Session) {
/// let mut events = session.events();
/// while let Some(event) = events.next().await {
///     println!("{}", pagehand::serde_json::json!(event));
/// }
/// # }
/// ```
#[derive(Debug)]
pub struct Events(Arc<Mutex<Queue>>);

#[derive(Debug, Default)]
struct Queue {
    events: VecDeque<Event>,
    missed: u64,
    is_closed: bool,
    waker: Option<Waker>,
}

impl Events {
    /// The next event, or `None` once the session has been dropped. Cancel safe.
    pub async fn next(&mut self) -> Option<Event> {
        std::future::poll_fn(|context| Pin::new(&mut *self).poll_next(context)).await
    }
}

impl Stream for Events {
    type Item = Event;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Event>> {
        let mut queue = lock(&self.0);
        if queue.missed > 0 {
            return Poll::Ready(Some(Event::Missed(std::mem::take(&mut queue.missed))));
        }
        if queue.events.is_empty() && !queue.is_closed {
            queue.waker = Some(context.waker().clone());
            return Poll::Pending;
        }
        Poll::Ready(queue.events.pop_front())
    }
}

/// It costs nothing until somebody listens.
#[derive(Debug)]
pub(crate) struct Publisher {
    pub(crate) session: u64,
    readers: Mutex<Vec<Weak<Mutex<Queue>>>>,
    call: Mutex<Option<(u64, Actor)>>,
}

/// While it lives, events belong to one call.
pub(crate) struct DuringCall<'a>(&'a Publisher);

impl Publisher {
    pub(crate) fn new(session: u64) -> Self {
        Self { session, readers: Mutex::default(), call: Mutex::default() }
    }

    pub(crate) fn subscribe(&self) -> Events {
        let queue = Arc::default();
        lock(&self.readers).push(Arc::downgrade(&queue));
        Events(queue)
    }

    pub(crate) fn during_call(&self, call: u64, by: Actor) -> DuringCall<'_> {
        *lock(&self.call) = Some((call, by));
        DuringCall(self)
    }

    /// Whether the call under way is this actor's.
    pub(crate) fn is_call_by(&self, actor: Actor) -> bool {
        lock(&self.call).is_some_and(|(_, by)| by == actor)
    }

    /// An event of the call under way, or else of the page.
    pub(crate) fn publish(&self, event: impl FnOnce(EventMeta) -> Event) {
        self.publish_by(None, event);
    }

    /// The same, where it may be known that another than the caller is behind it.
    pub(crate) fn publish_by(&self, by: Option<Actor>, event: impl FnOnce(EventMeta) -> Event) {
        let readers: Vec<_> = {
            let mut readers = lock(&self.readers);
            readers.retain(|reader| reader.strong_count() > 0);
            readers.iter().filter_map(Weak::upgrade).collect()
        };
        if readers.is_empty() {
            return;
        }
        let (call, caller) = lock(&self.call).unzip();
        // The host's own `handoff` and `pick` actions ask for a person as the model's do.
        let by = by.filter(|&by| by != Actor::Model).or(caller).or(by).unwrap_or(Actor::Page);
        let event = event(EventMeta { time: SystemTime::now(), session: self.session, call, by });
        for reader in readers {
            change(&reader, |queue| {
                if queue.events.len() == BACKLOG {
                    queue.events.pop_front();
                    queue.missed += 1;
                }
                queue.events.push_back(event.clone());
            });
        }
    }

    pub(crate) fn close(&self) {
        let readers = std::mem::take(&mut *lock(&self.readers));
        for reader in readers.iter().filter_map(Weak::upgrade) {
            change(&reader, |queue| queue.is_closed = true);
        }
    }
}

/// Changes a queue, and wakes its reader once the lock is free.
fn change(queue: &Mutex<Queue>, change: impl FnOnce(&mut Queue)) {
    let waker = {
        let mut queue = lock(queue);
        change(&mut queue);
        queue.waker.take()
    };
    if let Some(waker) = waker {
        waker.wake();
    }
}

impl Drop for DuringCall<'_> {
    fn drop(&mut self) {
        *lock(&self.0.call) = None;
    }
}

#[cfg(test)]
mod tests {
    use futures_util::StreamExt;

    use super::*;

    #[tokio::test]
    async fn a_slow_reader_is_told_how_many_it_missed_and_gets_the_rest_before_the_end() {
        let publisher = Publisher::new(7);
        let events = publisher.subscribe();
        for number in 0..BACKLOG + 2 {
            let _call = (number == 2).then(|| publisher.during_call(1, Actor::Model));
            publisher.publish(|meta| Event::Navigation { url: number.to_string(), meta });
        }
        publisher.close();
        let events: Vec<_> = events.collect().await;
        assert_eq!((events.len(), &events[0]), (BACKLOG + 1, &Event::Missed(2)));
        let who = |event: &Event| event.meta().map(|meta| (meta.session, meta.call, meta.by));
        assert_eq!(
            [who(&events[1]), who(&events[2])],
            [Some((7, Some(1), Actor::Model)), Some((7, None, Actor::Page))]
        );
    }
}
