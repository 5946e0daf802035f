//! What a host can audit or display.

use std::time::Duration;

use pagehand_sanitize::ErrorKind;
use pagehand_snapshot::Holder;
use tokio::sync::broadcast;

use crate::approval::Question;
use crate::task::lock;

/// How many events wait for a slow reader.
const BACKLOG: usize = 1024;

/// Something that happened in a session. No event holds a secret's value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// An action began, alone or as a step.
    #[non_exhaustive]
    Action {
        /// Its name, such as `click`.
        name: &'static str,
        /// Its target or address, if it has one.
        target: Option<String>,
        /// Its place in a batch or a procedure, such as `step 3`.
        step: Option<String>,
    },
    /// An action ended.
    #[non_exhaustive]
    Finished {
        /// Its name.
        name: &'static str,
        /// Why it failed, if it did.
        error: Option<ErrorKind>,
        /// How long it took.
        took: Duration,
    },
    /// The policy or a person decided whether an action may go on.
    #[non_exhaustive]
    Decision {
        /// What was to be done.
        question: Question,
        /// The decision.
        allowed: bool,
        /// Whether it was put to the approver.
        asked: bool,
    },
    /// A tab has a new address.
    #[non_exhaustive]
    Navigation {
        /// The address, without credentials or tokens.
        url: String,
    },
    /// The fence stopped a request.
    #[non_exhaustive]
    Blocked {
        /// The address, without credentials or tokens.
        url: String,
    },
    /// The page has changed hands.
    #[non_exhaustive]
    Control {
        /// Who has it now.
        holder: Holder,
    },
    /// The reader fell more than 1,024 events behind, and missed this many.
    Missed(u64),
}

/// The events of one session, from the moment at which they were asked for.
///
/// ```no_run
/// use pagehand::Event;
///
/// # async fn audit(session: pagehand::Session) {
/// let mut events = session.events();
/// while let Some(event) = events.next().await {
///     if let Event::Decision { question, allowed, .. } = event {
///         println!("{question} {allowed}");
///     }
/// }
/// # }
/// ```
#[derive(Debug)]
pub struct Events(broadcast::Receiver<Event>);

impl Events {
    /// The next event, or `None` once the session has been dropped. Cancel safe.
    pub async fn next(&mut self) -> Option<Event> {
        match self.0.recv().await {
            Ok(event) => Some(event),
            Err(broadcast::error::RecvError::Lagged(count)) => Some(Event::Missed(count)),
            Err(broadcast::error::RecvError::Closed) => None,
        }
    }
}

/// It costs nothing until somebody listens.
#[derive(Debug, Default)]
pub(crate) struct Publisher(std::sync::Mutex<Option<broadcast::Sender<Event>>>);

impl Publisher {
    pub(crate) fn subscribe(&self) -> Events {
        Events(lock(&self.0).get_or_insert_with(|| broadcast::Sender::new(BACKLOG)).subscribe())
    }

    pub(crate) fn publish(&self, event: impl FnOnce() -> Event) {
        let sender = lock(&self.0).clone();
        if let Some(sender) = sender {
            sender.send(event()).ok();
        }
    }

    pub(crate) fn close(&self) {
        lock(&self.0).take();
    }
}
