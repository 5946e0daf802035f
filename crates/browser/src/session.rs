//! The typed API.

mod actions;
mod observer;
mod person;
mod requests;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Instant;

use pagehand_procedures::{Action, Store};
use pagehand_sanitize::{Error, ErrorKind};
use pagehand_snapshot::internal::Party;
use tokio::sync::{Mutex, MutexGuard};
use tokio::task::AbortHandle;
use tracing::Instrument;

use self::observer::SessionObserver;
pub use self::requests::Request;
use crate::action::Runnable;
use crate::approval::Approver;
use crate::chromium::Supervisor;
use crate::config::ContextConfig;
use crate::driver::{ActionFilter, Driver, Person, Services};
use crate::event::Events;
use crate::output::{Notice, Output, Typed};
use crate::person::{Handoff, Inviter};
use crate::task::lock;
use crate::trace;

/// One agent's page, with its refs and its history.
///
/// Clones share it, and their calls take turns. Its tabs close when the last clone is dropped.
///
/// Every action ends within the browser's [timeout](crate::Builder::timeout). Every call may be cancelled
/// at any point: the session stays usable and no key or button stays down, though input that was
/// already sent has its effect. No action is ever sent twice.
///
/// ```no_run
/// use pagehand::{ErrorKind, Target};
///
/// # async fn pay(session: pagehand::Session) -> Result<(), pagehand::Error> {
/// session.open("https://example.com/invoices").await?.error_for_status()?;
/// match session.click(Target::text("Pay").role("button")).await {
///     Ok(outcome) => println!("The page now says: {}", outcome.text()),
///     Err(error) if error.kind() == ErrorKind::NotFound => println!("Nothing is due."),
///     Err(error) => return Err(error),
/// }
/// # Ok(())
/// # }
/// ```
///
/// # Errors
///
/// Each call fails with an [`Error`] whose [kind](Error::kind) a program can act on, and whose text
/// says what to do next.
#[derive(Clone)]
pub struct Session(Arc<Shared>);

struct Shared {
    id: u64,
    driver: Mutex<Driver>,
    handoff: Arc<Handoff>,
    last_used: std::sync::Mutex<Instant>,
    idle_task: OnceLock<AbortHandle>,
}

/// The host's callbacks and its store, which all sessions of a browser share.
#[derive(Clone)]
pub(crate) struct Hooks {
    pub(crate) approver: Option<Arc<dyn Approver>>,
    pub(crate) store: Arc<dyn Store>,
    pub(crate) inviter: Inviter,
}

impl Session {
    /// Does any action, with any of its [arguments](crate::action), and gives its own type of result. The
    /// other methods are short for this one.
    pub async fn run<A: Runnable>(&self, action: A) -> Result<A::Output, Error> {
        self.typed(action.into()).await
    }

    /// The session's actions, decisions, navigations and blocks from now on.
    pub fn events(&self) -> Events {
        self.0.handoff.events.subscribe()
    }

    /// Takes the notices that no [`Outcome`](crate::Outcome), [`Run`](crate::Run) or
    /// [`Reply`](crate::Reply) has carried yet.
    pub fn take_notices(&self) -> Vec<Notice> {
        self.0.handoff.notices.take()
    }

    /// A number that no other session in this process has. It is the `session` of its `tracing` spans.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    pub(crate) fn new(supervisor: Arc<Supervisor>, hooks: Hooks, is_private: bool) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let handoff =
            Handoff::new(Arc::clone(&supervisor.config), supervisor.blocklist.clone(), hooks.inviter);
        let services = Services {
            config: Arc::clone(&supervisor.config),
            supervisor,
            approver: hooks.approver,
            store: hooks.store,
            notices: Arc::clone(&handoff.notices),
            events: Arc::clone(&handoff.events),
            observer: Arc::new(SessionObserver(Arc::clone(&handoff))),
            person: handoff.clone(),
        };
        let driver = Mutex::new(Driver::new(services, is_private));
        Self(Arc::new(Shared {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            driver,
            handoff,
            last_used: Instant::now().into(),
            idle_task: OnceLock::new(),
        }))
    }

    pub(crate) fn config(&self) -> &ContextConfig {
        &self.0.handoff.config.context
    }

    pub(crate) async fn perform(&self, action: Action, filter: &ActionFilter) -> Result<Output, Error> {
        let span = trace::call(self.id(), &action);
        let performing = async {
            filter.check(&action)?;
            if matches!(action, Action::Resume(_)) {
                self.0.handoff.hand_back(Party::Model)?;
            }
            let mut driver =
                if needs_page(&action) { self.turn().await? } else { self.0.driver.lock().await };
            let _in_use = InUse(&self.0);
            self.0
                .idle_task
                .get_or_init(|| tokio::spawn(release_when_idle(Arc::downgrade(&self.0))).abort_handle());
            Box::pin(driver.run(action, filter)).await
        };
        let result = performing.instrument(span.clone()).await;
        trace::finish(&span, &result);
        result
    }

    /// Waits for the driver, but fails at once if a person has the page or takes it meanwhile.
    async fn turn(&self) -> Result<MutexGuard<'_, Driver>, Error> {
        tokio::select! {
            biased;
            paused = self.0.handoff.takes_page() => Err(paused),
            driver = self.0.driver.lock() => Ok(driver),
        }
    }

    pub(crate) async fn typed<T: Typed>(&self, action: Action) -> Result<T, Error> {
        let other = || {
            Error::new(
                ErrorKind::InvalidInput,
                "The action gave another kind of output. Run it as an Action.",
            )
        };
        T::of(self.perform(action, &ActionFilter::default()).await?).ok_or_else(other)
    }
}

fn needs_page(action: &Action) -> bool {
    match action {
        Action::History(_) | Action::StoreProcedure(_) | Action::EditProcedure(_) => false,
        Action::RunProcedure(run) => run.name.is_some(),
        _ => true,
    }
}

/// Restarts the idle clock when a call ends, however it does.
struct InUse<'a>(&'a Shared);

impl Drop for InUse<'_> {
    fn drop(&mut self) {
        *lock(&self.0.last_used) = Instant::now();
    }
}

async fn release_when_idle(session: Weak<Shared>) {
    while let Some(shared) = session.upgrade() {
        // A call that is under way has the driver, so this waits for its end.
        let mut driver = shared.driver.lock().await;
        let last_used = *lock(&shared.last_used);
        let mut due = shared.handoff.last_attended().unwrap_or(last_used).max(last_used)
            + shared.handoff.config.context.idle;
        if due <= Instant::now() {
            driver.release().await;
            due = Instant::now() + shared.handoff.config.context.idle;
        }
        drop(driver);
        drop(shared);
        tokio::time::sleep_until(due.into()).await;
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if let Some(idle_task) = self.idle_task.get() {
            idle_task.abort();
        }
        self.handoff.close();
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("id", &self.id()).finish_non_exhaustive()
    }
}
